"""A visitor's contenders, trained in the background. A job that stops keeps what it has done."""

import logging
import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

from lab.compare import protocol, training, workers
from lab.compare.contenders import Contender
from lab.compare.folds import Split
from lab.compare.training import Progress, Result
from lab.compare.workers import CancelledError
from lab.learners.descent import DivergedError
from lab.learners.learner import Pace
from lab.text import _, number

LIGHT = 1_000_000  # the work of one round, up to which a turn is over in a moment
INSTANT = 3_000_000  # the work of an exact fit that is done before a process could start
KEPT, SHARED_KEPT = 16, 64  # jobs: a visitor's, and everyone's finished ones on the samples

Key = tuple[Contender, Split, int]


@dataclass(frozen=True)
class Status:
    """A job as it stood at one moment."""

    job: str
    done: bool
    problem: str | None
    contender: Contender
    results: list[Result] = field(compare=False)  # by fold; none unless it has finished
    final: Result | None = field(compare=False)  # trained on all the rows


class Job:
    """One contender on every fold, and then on all the rows."""

    def __init__(self, contender: Contender, split: Split, cap: int) -> None:
        self.contender, self.split, self.cap = contender, split, cap
        self.parts = protocol.parts(split, contender)
        self.progress = [Progress() for _part in self.parts]
        data = split.data
        self.work_a_round, numbers = contender.learner.footprint(
            contender.settings(data, cap), data
        )
        self.memory = 8 * (4 * data.X.size + 12 * len(data.y) * data.outputs + numbers) + 50e6
        self.name, self.cancelled = uuid.uuid4().hex, False
        self.reached = 0  # the furthest round so far, to show
        self.work: Future[None] | None = None
        self.error: type[Exception] | None = None
        if self.memory > workers.BUDGET and not self.instant:
            self.error = MemoryError

    def status(self) -> Status:
        done = self.done  # first, so that it is never newer than the results
        return Status(
            self.name, done, self.problem, self.contender, self.results if done else [], self.final
        )

    @property
    def instant(self) -> bool:
        return self.contender.learner.pace is Pace.AT_ONCE and self.work_a_round <= INSTANT

    @property
    def running(self) -> bool:
        return bool(self.work and not self.work.done())

    @property
    def results(self) -> list[Result]:
        """By fold. Empty until the job is finished."""
        kept = [each.result for each in self.progress if each.result]
        return kept[:-1] if len(kept) > len(self.split.folds) else []

    @property
    def final(self) -> Result | None:
        """Trained on all the rows."""
        return self.progress[-1].result

    @property
    def stopped(self) -> bool:
        """Unfinished, but it can go on."""
        return not self.results and (self.cancelled or self.error is BrokenExecutor)

    @property
    def done(self) -> bool:
        return bool(self.results or self.error or self.cancelled)

    @property
    def share(self) -> float:
        """Of the most that it may have to do."""
        most = self.cap if self.contender.boosts else training.PASSES
        shares = [1 if each.result else max(each.rounds, 0) / most for each in self.progress]
        return 1.0 if self.done else sum(shares) / len(shares)

    @property
    def problem(self) -> str | None:
        if self.error is MemoryError:
            return _("it needs up to {size} GB of memory; leave out some columns").format(
                size=number(self.memory / 1e9, 2)
            )
        if self.error is BrokenExecutor:
            return _("this machine kept stopping its process")
        if self.error is DivergedError:
            return str(DivergedError())
        if self.error:
            return _("it failed on this table")
        return _("cancelled") if self.stopped else None

    def run(self, hands: threading.Semaphore, wanted: Callable[[], bool]) -> None:
        """Until it is finished, or no longer wanted."""
        while wanted() and not (self.error or workers.LIGHT.closed):
            if not (goals := protocol.goals(self.split, self.contender, self.cap, self.progress)):
                return
            turns = {n: self._start(n, goal, hands, wanted) for n, goal in goals.items()}
            for place, turn in turns.items():
                if (error := turn.exception()) is None:
                    self.progress[place] = turn.result()
                elif not isinstance(error, CancelledError):
                    self.fail(error)

    def _start(
        self,
        place: int,
        goal: training.Goal,
        hands: threading.Semaphore,
        wanted: Callable[[], bool],
    ) -> Future[Progress]:
        data = replace(self.split.data, markers=(), table=None)
        own = self.parts[place], self.cap, self.progress[place], goal
        turn = partial(training.turn, self.contender, data, *own)
        if self.instant:
            return workers.HERE.submit(turn)
        lane = workers.LIGHT if self.work_a_round <= LIGHT else workers.HEAVY
        hands.acquire()  # a visitor has only a few turns in the queue, so visitors alternate
        future = lane.submit(turn, self.memory, wanted)

        def ended(turn: Future[Progress]) -> None:
            hands.release()
            self.reached = max(self.reached, 0 if turn.exception() else turn.result().rounds)

        future.add_done_callback(ended)
        return future

    def fail(self, error: BaseException) -> None:
        """Only the kind is kept or logged: an error's words and frames can hold a user's cells."""
        known = (BrokenExecutor, DivergedError, MemoryError)
        self.error = next((kind for kind in known if isinstance(error, kind)), Exception)
        if self.error is Exception:
            logging.getLogger(__name__).error(
                "%s failed: %s", self.contender.kind, type(error).__name__
            )


class Desk:
    """One visitor's jobs. Each of their pages says which it wants, and only those run."""

    shared: ClassVar[dict[Key, Job]] = {}

    def __init__(self) -> None:
        self.jobs: dict[Key, Job] = {}
        self.pages: dict[str, tuple[list[Job], Callable[[], bool]]] = {}
        self.lock, self.hands = threading.Lock(), threading.Semaphore(workers.HANDS)
        # Two long jobs at once keep the hands full, and quick ones do not wait for them.
        self.long, self.quick = ThreadPoolExecutor(2, "jobs"), ThreadPoolExecutor(1, "jobs")

    def ask(
        self,
        line_up: Sequence[Contender],
        split: Split,
        cap: int,
        page: str = "",
        is_open: Callable[[], bool] = lambda: True,
    ) -> list[Job]:
        with self.lock:
            keys = [(each, split, cap * each.boosts) for each in line_up]
            for key, each in zip(keys, line_up, strict=True):
                known = self.jobs.pop(key, None) or self.shared.get(key)
                self.jobs[key] = known or Job(each, split, cap)
            for old in list(self.jobs)[:-KEPT]:
                del self.jobs[old]
            self.pages = {name: own for name, own in self.pages.items() if own[1]()}
            self.pages[page] = (asked := [self.jobs[key] for key in keys]), is_open
            for key, job in zip(keys, asked, strict=True):
                if not (job.done or job.running):
                    job.work = (self.quick if job.instant else self.long).submit(
                        self._run, key, job
                    )
            return asked

    def _wants(self, job: Job) -> bool:
        pages = list(self.pages.values())
        return not job.cancelled and any(job in own and is_open() for own, is_open in pages)

    def _run(self, key: Key, job: Job) -> None:
        try:
            job.run(self.hands, partial(self._wants, job))
        except Exception as error:
            if not workers.LIGHT.closed:  # or the server is stopping
                job.fail(error)
        if job.results and not job.split.data.private:
            self.shared[key] = job
            for old in list(self.shared)[:-SHARED_KEPT]:
                self.shared.pop(old, None)

    def cancel(self) -> None:
        for job in list(self.jobs.values()):
            job.cancelled |= not job.done

    def resume(self) -> None:
        """They go on when they are next asked for."""
        for job in list(self.jobs.values()):
            if job.stopped:
                job.cancelled, job.error = False, None

    def clear(self) -> None:
        self.pages, self.jobs = {}, {}


def progress(jobs: Sequence[Job], patience: float | None = 0) -> float:
    """The share of the work that is done, after waiting this long for all of it."""
    wait([job.work for job in jobs if job.work], patience)
    return sum(job.share for job in jobs) / len(jobs)
