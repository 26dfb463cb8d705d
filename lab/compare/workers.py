"""The processes that train, shared by all visitors. Rows reach them by pipe, never by file.

Threads would gain nothing, and slow the pages: `np.add.at` holds Python's lock.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import TypeVar

import loky
import psutil

Answer = TypeVar("Answer")

HANDS = min(loky.cpu_count(), 4)
BUDGET = psutil.virtual_memory().total // 2  # bytes, for all heavy turns together
TRIES = 3
IDLE = 60  # seconds, after which a process ends and its memory goes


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


class Lane:
    """Turns are taken in order of arrival. Each hand has a process of its own to lose."""

    def __init__(self, niceness: int) -> None:
        self.hands = ThreadPoolExecutor(HANDS, "compare")
        self.processes: dict[int, loky.ProcessPoolExecutor] = {}  # by the hand's thread
        self.closed = False
        self.niceness, self.budget = niceness, Budget()

    def submit(
        self, work: Callable[[], Answer], memory: float, wanted: Callable[[], bool]
    ) -> Future[Answer]:
        return self.hands.submit(self._run, work, round(memory), wanted)

    def _run(self, work: Callable[[], Answer], memory: int, wanted: Callable[[], bool]) -> Answer:
        with self.budget.holding(memory):
            for _ in range(TRIES - 1):
                with suppress(BrokenExecutor):
                    return self._try(work, wanted)
            return self._try(work, wanted)

    def _try(self, work: Callable[[], Answer], wanted: Callable[[], bool]) -> Answer:
        if self.closed or not wanted():
            raise CancelledError
        if (hand := threading.get_ident()) not in self.processes:
            self.processes[hand] = loky.ProcessPoolExecutor(
                1,
                timeout=IDLE,
                initializer=_serve,
                initargs=(os.getpid(), self.niceness),
                env={"OPENBLAS_NUM_THREADS": "1"},  # each core has a process already
            )
        try:
            future = self.processes[hand].submit(work)
            while not wait([future], timeout=1).done:
                if self.closed or not (wanted() and threading.main_thread().is_alive()):
                    raise CancelledError
            return future.result()
        except (BrokenExecutor, CancelledError):
            self.processes.pop(hand).shutdown(kill_workers=True)
            raise

    def close(self) -> None:
        self.closed = True
        self.hands.shutdown()
        while self.processes:
            self.processes.popitem()[1].shutdown(kill_workers=True)


def _serve(server: int, niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)  # pages, and a browser on this machine, come first
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()


def _end_with(server: int) -> None:
    """Even with a server that was killed, and so could tell nobody."""
    try:
        process, pause = psutil.Process(server), threading.Event()
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            pause.wait(0.5)
    finally:
        os._exit(1)


# A heavy turn can last minutes, so light ones never queue behind it.
LIGHT, HEAVY = Lane(niceness=4), Lane(niceness=10)
HERE = ThreadPoolExecutor(HANDS + 1, "exact")  # for what is done before a process could start
