"""Where a scene is built: in the server for a few visitors, and in the workers for a crowd.

The server's threads take turns at Python's lock. While one computes, the thread that sends pages
waits for it after every message, so a crowd's runs must be made elsewhere.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextvars import ContextVar
from dataclasses import replace
from functools import partial, wraps
from typing import Any, TypeVar

from cachetools import TTLCache

from lab import memory, progress
from lab.compare import workers
from lab.data.dataset import Dataset
from lab.text import language
from lab.visit import MEGABYTES

Result = TypeVar("Result")

CROWD, LATELY = 3, 2  # so many visitors, who have each needed a new run within so many seconds
PATIENCE = 0.5  # seconds in which no worker takes a run: all are starting, or held by long ones

may_travel = ContextVar("may_travel", default=False)  # the run needs nothing but its arguments


class Crowd:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.lately: TTLCache[int, None] = TTLCache(CROWD, LATELY)
        self.here: list[int] = []  # the visitor of each run that the server is making
        self.taken = 0.0  # when a worker last began one

    def compute(self, work: Callable[..., Result], data: Dataset, *rest: Any) -> Result:
        """`work(data, *rest)`, wherever it holds up the others least."""
        if not may_travel.get():
            return work(data, *rest)
        visitor = id(memory.own.get())
        with self.lock:
            self.lately[visitor] = None
            if stays := len(self.lately) < CROWD and set(self.here) <= {visitor}:
                self.here.append(visitor)
        if not stays and (sent := self._send(visitor, work, replace(data, table=None), *rest)):
            return sent[0]
        try:
            return work(data, *rest)
        finally:
            self.here.remove(visitor)

    def _send(self, visitor: int, work: Callable[..., Result], *given: Any) -> list[Result]:
        """A worker's result, or none if the server has been booked to make it instead."""
        shares, over = list[float](), threading.Event()

        def hear(share: float) -> None:
            if not shares:
                self.taken = time.monotonic()
            shares.append(share)

        errand = partial(_as_a_visitor, language.get(), partial(work, *given))
        future = workers.LIGHT.submit(errand, 0, lambda: not over.is_set(), hear)
        try:
            while not wait([future], progress.BEAT).done:
                progress.listener.get()(shares[-1] if shares else 0)
                with self.lock:
                    if not (shares or self.here) and time.monotonic() - self.taken > PATIENCE:
                        self.here.append(visitor)
                        return []
            return [future.result()]
        finally:
            over.set()


def _as_a_visitor(spoken: str, work: Callable[[], Result]) -> Result:
    """In a worker. What is remembered of an upload on the way goes when the run ends."""
    language.set(spoken)
    memory.own.set(memory.Memory(MEGABYTES))
    return work()


EVERYONE = Crowd()


def shared_out(work: Callable[..., Result]) -> Callable[..., Result]:
    """For a pure function of a table and of values that can be pickled."""
    return wraps(work)(lambda data, *rest: EVERYONE.compute(work, data, *rest))
