"""Run a visitor's folds in the background, on a few threads that all visitors share."""

import logging
import os
import threading
import uuid
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

from lab.compare import training, worker
from lab.compare.contenders import BOOSTERS, Contender
from lab.compare.folds import Split
from lab.compare.training import CancelledError, Fold, Result
from lab.data.dataset import Dataset, UnsuitableError
from lab.text import _

HANDS = min(os.cpu_count() or 1, 4)  # folds at once, for a visitor with a large table
POOL = ThreadPoolExecutor(HANDS + 1, thread_name_prefix="compare")
LARGE = 1_000_000  # cells; on fewer, a booster's fold is too short to pay for starting a process
QUICK = ("baseline", "least-squares")
KEPT, SHARED_KEPT = 16, 64  # finished jobs: a visitor's, and everyone's on the samples


@dataclass(eq=False, repr=False)
class Job:
    """One contender on every fold."""

    contender: Contender
    futures: list[Future[Result]]
    cancelled: bool = False
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __repr__(self) -> str:
        """For cache keys: it changes when there is something new to draw."""
        return f"Job({self.name}, {self.done})"

    @property
    def done(self) -> bool:
        return all(future.done() for future in self.futures)

    @property
    def errors(self) -> list[BaseException]:
        return [error for future in self.futures if future.done() and (error := future.exception())]

    @property
    def results(self) -> list[Result]:
        """Empty unless every fold has succeeded."""
        return [future.result() for future in self.futures] if self.done and not self.errors else []

    @property
    def stopped(self) -> bool:
        return any(isinstance(error, CancelledError) for error in self.errors)

    @property
    def problem(self) -> str | None:
        if self.stopped:
            return _("cancelled")
        for error in self.errors:
            return (
                str(error) if isinstance(error, UnsuitableError) else _("it failed on this table")
            )
        return None


class Desk:
    """One visitor's jobs. Folds go to the pool a few at a time, so visitors take turns."""

    shared: ClassVar[dict[str, Job]] = {}

    def __init__(self, present: Callable[[], bool] = lambda: True) -> None:
        self.present, self.lock = present, threading.Lock()
        self.jobs: dict[str, Job] = {}
        self.waiting: deque[Callable[[], None]] = deque()
        self.quick: deque[Callable[[], None]] = deque()
        self.running, self.hands = 0, 1

    def ask(
        self,
        line_up: Sequence[Contender],
        data: Dataset,
        split: Split,
        split_key: object,
        rounds: int,
    ) -> list[Job]:
        """What was asked for before is not run again, and what is no longer wanted stops."""
        keys = [repr((each, data, split_key, each.kind in BOOSTERS and rounds)) for each in line_up]
        for key, job in list(self.jobs.items()):
            lapsed = job.stopped and not job.cancelled  # the visitor's connection had dropped
            if lapsed or (key not in keys and (not job.results or len(self.jobs) > KEPT)):
                self.jobs.pop(key).cancelled = True
        self.hands = HANDS if data.X.size > LARGE else 1
        for key, contender in zip(keys, line_up, strict=True):
            if known := self.jobs.get(key) or self.shared.get(key):
                self.jobs[key] = known
                continue
            job = self.jobs[key] = Job(contender, [Future() for _fold in split.folds])
            queue = self.quick if contender.kind in QUICK else self.waiting
            for fold, future in zip(split.folds, job.futures, strict=True):
                work = partial(self._run, key, job, future, data, fold, rounds)
                queue.append(partial(copy_context().run, work))  # in the asker's language
        self._hand_out()
        return [self.jobs[key] for key in keys]

    def _hand_out(self, ended: int = 0) -> None:
        with self.lock:
            self.running -= ended
            # Quick folds go first, and may borrow a hand so as not to wait for a booster's.
            for queue, hands in ((self.quick, self.hands + 1), (self.waiting, self.hands)):
                while queue and self.running < hands:
                    self.running += 1
                    POOL.submit(queue.popleft())

    def _run(
        self, key: str, job: Job, future: Future[Result], data: Dataset, fold: Fold, rounds: int
    ) -> None:
        apart = data.X.size > LARGE and job.contender.kind in BOOSTERS
        train = worker.train if apart else training.train
        try:
            future.set_result(
                train(
                    job.contender, data, fold, rounds, lambda: job.cancelled or not self.present()
                )
            )
        except Exception as error:
            if not isinstance(error, CancelledError | UnsuitableError):
                logging.getLogger(__name__).error(
                    "%s failed: %s", job.contender.kind, type(error).__name__
                )
            future.set_exception(error.with_traceback(None))  # or it keeps the fold's rows alive
        if job.results and not data.private:
            self.shared[key] = job
            for old in list(self.shared)[:-SHARED_KEPT]:
                self.shared.pop(old, None)
        self._hand_out(ended=1)

    def cancel(self) -> None:
        for job in self.jobs.values():
            job.cancelled = not job.done

    def resume(self) -> None:
        self.jobs = {key: job for key, job in self.jobs.items() if job.results}


def progress(jobs: Sequence[Job], patience: float = 0) -> float:
    """The share of folds that have ended, after waiting this long for them all."""
    ended, running = wait({future for job in jobs for future in job.futures}, patience)
    return len(ended) / (len(ended) + len(running))
