"""Training that goes on in the background, a few turns at a time, and keeps what it has done."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import BrokenExecutor, Future
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lab.compare import protocol, training, workers
from lab.compare.contenders import Contender
from lab.compare.folds import Split
from lab.compare.training import Goal, Order, Progress
from lab.compare.workers import CancelledError
from lab.data.dataset import Dataset
from lab.learners.descent import DivergedError
from lab.learners.learner import Pace
from lab.text import _, number

LIGHT = 1_000_000  # the work of one round, up to which a turn is over in a moment
SMALL = 200_000  # and up to which folds are quicker in one turn, if their learner can step together
INSTANT = 3_000_000  # the work of an exact fit that is done before a process could start
FIRST_TURNS = 3  # seconds, at most, for which work waits for the slowest to have had its first

Orders = Mapping[int, tuple[Contender, Goal]]  # by place in `protocol.parts`
Take = Callable[[list[Progress], Orders], None]  # a turn on each, which moves its progress on


class Cost(NamedTuple):
    work: float  # of one round
    memory: float  # bytes
    instant: bool

    @property
    def too_large(self) -> bool:
        return self.memory > workers.BUDGET and not self.instant


def cost(contender: Contender, data: Dataset, cap: int) -> Cost:
    work, numbers = contender.learner.footprint(contender.settings(data, cap), data)
    memory = 8 * (4 * data.X.size + 12 * len(data.y) * data.outputs + numbers) + 50e6
    return Cost(work, memory, contender.learner.pace is Pace.AT_ONCE and work <= INSTANT)


def companies(orders: Orders, data: Dataset, cap: int) -> list[list[int]]:
    """The places that share a turn: all of a contender's on a small table, and else none."""
    found: dict[Contender | int, list[int]] = {}
    for place, (who, _goal) in orders.items():
        needs = cost(who, data, cap)
        small = needs.work <= SMALL and needs.memory * len(orders) <= workers.BUDGET
        found.setdefault(who if small and who.learner.step_together else place, []).append(place)
    return list(found.values())


def alike(contender: Contender, goals: Mapping[int, Goal]) -> Orders:
    return {place: (contender, goal) for place, goal in goals.items()}


def warm_up() -> None:
    """Start the processes while the visitor is still looking at their table."""
    for _hand in range(workers.HANDS):
        workers.LIGHT.submit(Progress, 0, lambda: True)


class Line:
    """Those that started together. Each has its first turns before any has more, to be ranked."""

    def __init__(self, works: Iterable["Work"]) -> None:
        self.waiting, self.change = set(works), threading.Condition()
        self.until = time.monotonic() + FIRST_TURNS

    def leave(self, work: "Work", wait: bool = False) -> None:
        with self.change:
            self.waiting.discard(work)
            self.change.notify_all()
            if wait:
                self.change.wait_for(lambda: not self.waiting, self.until - time.monotonic())


class Work:
    """Each kind of work says when it is `finished`, and which turns make its next `step`."""

    quiet = False  # nobody is waiting for it, so it shows no progress

    def __init__(self, contender: Contender, split: Split, cap: int) -> None:
        self.contender, self.split, self.cap = contender, split, cap
        self.parts, self.cost = protocol.parts(split), cost(contender, split.data, cap)
        self.progress = [Progress() for _part in self.parts]
        self.name, self.cancelled, self.began = uuid.uuid4().hex, False, False
        self.lock = threading.Lock()  # for a step, which other work may take on its behalf
        self.future: Future[None] | None = None
        self.error: type[Exception] | None = MemoryError if self.cost.too_large else None

    @property
    def finished(self) -> bool:
        raise NotImplementedError

    def step(self, take: Take) -> None:
        raise NotImplementedError

    @property
    def running(self) -> bool:
        return bool(self.future and not self.future.done())

    @property
    def stopped(self) -> bool:
        """Unfinished, but it can go on."""
        return not self.finished and (self.cancelled or self.error is BrokenExecutor)

    @property
    def done(self) -> bool:
        return bool(self.finished or self.error or self.cancelled)

    @property
    def can_rank(self) -> bool:
        return all(each.rounds >= 0 for each in self.progress[: len(self.split.folds)])

    @property
    def share(self) -> float:
        """Of the most that it may have to do."""
        most = self.cap if self.contender.boosts else training.PASSES
        folds = self.progress[: len(self.split.folds)]
        return sum(max(each.rounds, 0) / most for each in folds) / len(folds)

    @property
    def problem(self) -> str | None:
        if self.error is MemoryError:
            return _("it needs up to {size} GB of memory; leave out some columns").format(
                size=number(self.cost.memory / 1e9, 2)
            )
        if self.error is BrokenExecutor:
            return _("this machine kept stopping its process")
        if self.error is DivergedError:
            return str(DivergedError())
        if self.error:
            return _("it failed on this table")
        return _("cancelled") if self.stopped else None

    def advance(self, take: Take) -> None:
        with self.lock:
            if not self.finished:
                self.step(take)

    def run(self, hands: threading.Semaphore, wanted: Callable[[], bool], line: "Line") -> None:
        """Until it is finished, or no longer wanted."""
        while wanted() and not (self.finished or self.error or workers.LIGHT.closed):
            self.advance(partial(self._take, hands, wanted))
            line.leave(self, wait=not self.cost.instant)

    def _take(
        self,
        hands: threading.Semaphore,
        wanted: Callable[[], bool],
        progress: list[Progress],
        orders: Orders,
    ) -> None:
        data, turns = replace(self.split.data, markers=(), table=None), {}
        for places in map(tuple, companies(orders, data, self.cap)):
            who = orders[places[0]][0]
            own = [Order(self.parts[n], progress[n], orders[n][1]) for n in places]
            turn, needs = (
                partial(training.turn, who, data, self.cap, *own),
                cost(who, data, self.cap),
            )
            if needs.instant:
                turns[places] = workers.HERE.submit(turn)
            else:
                lane = workers.LIGHT if needs.work <= LIGHT else workers.HEAVY
                hands.acquire()  # a visitor queues only a few turns, so visitors alternate
                turns[places] = lane.submit(turn, needs.memory * len(places), wanted)
                turns[places].add_done_callback(lambda _turn: hands.release())
            self.began = True
        for places, future in turns.items():
            if (error := future.exception()) is None:
                for place, now in zip(places, future.result(), strict=True):
                    progress[place] = now
            elif not isinstance(error, CancelledError):
                self.fail(error)

    def fail(self, error: BaseException) -> None:
        """Only the kind is kept or logged: an error's words and frames can hold a user's cells."""
        known = (BrokenExecutor, DivergedError, MemoryError)
        self.error = next((kind for kind in known if isinstance(error, kind)), Exception)
        if self.error is Exception:
            logging.getLogger(__name__).error(
                "%s failed: %s", self.contender.kind, type(error).__name__
            )
