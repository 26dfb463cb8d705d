"""The processes that train for Compare, and build a crowd's scenes. All visitors share them.

Rows reach them by pipe, never by file.
Threads would gain nothing, and slow the pages: `np.add.at` holds Python's lock.
"""

import gc
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import count
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

import loky
import psutil

from lab import progress

Answer = TypeVar("Answer")

HANDS = min(loky.cpu_count(), 4)
BUDGET = psutil.virtual_memory().total // 2  # bytes, for all heavy turns together
TRIES = 3
IDLE = 60  # seconds, after which a process ends and its memory goes
SILENCE = 1  # seconds without a word, after which unwanted work is killed


class CancelledError(Exception):
    pass


class Budget:
    def __init__(self) -> None:
        self.used, self.queue, self.change = 0.0, threading.Lock(), threading.Condition()

    @contextmanager
    def holding(self, size: float) -> Iterator[None]:
        with self.queue, self.change:  # in order, or small claims would starve a large one
            self.change.wait_for(lambda: not self.used or self.used + size <= BUDGET)
            self.used += size
        try:
            yield
        finally:
            with self.change:
                self.used -= size
                self.change.notify()


class Process:
    """A worker, and a line on which it says how far it has got and is told whether to go on."""

    def __init__(self, niceness: int) -> None:
        self.line, self.far_end = Pipe()
        self.pool = loky.ProcessPoolExecutor(
            1,
            timeout=IDLE,
            initializer=_serve,
            initargs=(os.getpid(), niceness, self.far_end),
            env={"OPENBLAS_NUM_THREADS": "1"},  # each core has a process already
        )

    def attend(
        self, work: Callable[[], Answer], wanted: Callable[[], bool], hear: progress.Listener
    ) -> Answer | Exception:
        """Raises if the process is lost, or must be ended because unwanted work does not stop."""
        future, begun = self.pool.submit(_attempt, work), False
        future.add_done_callback(lambda _future: self.far_end.send(None))
        while True:
            if not self.line.poll(SILENCE):
                if (begun and not wanted()) or not threading.main_thread().is_alive():
                    raise CancelledError
            elif (share := self.line.recv()) is None:
                return future.result()
            else:
                begun = True
                hear(share)
                self.line.send(wanted())

    def end(self) -> None:
        self.pool.shutdown(kill_workers=True)


class Lane:
    """Turns are taken in order of arrival. Each hand has a process of its own to lose."""

    def __init__(self, niceness: int) -> None:
        self.hands = ThreadPoolExecutor(HANDS, "compare")
        self.processes: dict[int, Process] = {}  # by the hand's thread
        self.closed = False
        self.niceness, self.budget = niceness, Budget()

    def submit(
        self,
        work: Callable[[], Answer],
        memory: float,
        wanted: Callable[[], bool],
        hear: progress.Listener = lambda _share: None,
    ) -> Future[Answer]:
        """`hear` is given 0 as the work begins, and then its progress."""
        once = partial(self._try, work, lambda: not self.closed and wanted(), hear)
        return self.hands.submit(self._run, once, round(memory))

    def _run(self, once: Callable[[], Answer], memory: int) -> Answer:
        with self.budget.holding(memory) if memory else nullcontext():
            for _ in range(TRIES - 1):
                with suppress(BrokenExecutor):
                    return once()
            return once()

    def _try(
        self, work: Callable[[], Answer], wanted: Callable[[], bool], hear: progress.Listener
    ) -> Answer:
        if not wanted():
            raise CancelledError
        if (hand := threading.get_ident()) not in self.processes:
            self.processes[hand] = Process(self.niceness)
        try:
            answer = self.processes[hand].attend(work, wanted, hear)
        except (BrokenExecutor, CancelledError):
            self.processes.pop(hand).end()
            raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self.closed = True
        self.hands.shutdown()
        while self.processes:
            self.processes.popitem()[1].end()


_line: ContextVar["Connection[Any, Any]"] = ContextVar("line")  # in a worker


def _serve(server: int, niceness: int, line: "Connection[Any, Any]") -> None:
    if sys.platform != "win32":
        os.nice(niceness)  # pages, and a browser on this machine, come first
    _line.set(line)
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()


def _report(share: float) -> None:
    _line.get().send(share)
    if not _line.get().recv():
        raise CancelledError


def _attempt(work: Callable[[], Answer]) -> Answer | Exception:
    """An error is returned: loky would keep one that is raised, and the rows in its frames."""
    context = copy_context()
    context.run(progress.listener.set, progress.paced(_report))
    try:
        _report(0)
        return context.run(work)
    except Exception as error:
        vars(error)["place"] = "".join(traceback.format_tb(error.__traceback__))
        return error.with_traceback(None)


def _end_with(server: int) -> None:
    """Even with a server that was killed, and so could tell nobody."""
    try:
        process, pause, ticks = psutil.Process(server), threading.Event(), count(1)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            pause.wait(0.5)
            if next(ticks) % 60 == 0:
                gc.collect()  # a cycle may hold rows of a turn that is over
    finally:
        os._exit(1)


# A heavy turn can last minutes, so light ones never queue behind it.
LIGHT, HEAVY = Lane(niceness=4), Lane(niceness=10)
HERE = ThreadPoolExecutor(HANDS + 1, "exact")  # for what is done before a process could start
