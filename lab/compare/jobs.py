"""A visitor's contenders, trained in the background. A job that stops keeps what it has done."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

from cachetools import LRUCache

from lab.compare import curves, protocol, workers
from lab.compare.badges import Badge
from lab.compare.contenders import MEAN, Contender
from lab.compare.curves import Curve, Probe
from lab.compare.folds import Split
from lab.compare.training import Result
from lab.compare.tuning import Search
from lab.compare.work import Line, Take, Work, alike

KEPT, SHARED_KEPT = 24, 64  # jobs: a visitor's, and everyone's finished ones on public tables

Key = tuple[Contender, str, int]


def _key(contender: Contender, split: Split, cap: int) -> Key:
    # A tuned contender's changes are what its search found, not what is trained.
    own = replace(contender, changes=()) if contender.trials else contender
    return own, split.digest, cap * contender.boosts


@dataclass(frozen=True)
class Status:
    """A job as it stood at one moment."""

    job: str
    done: bool
    problem: str | None
    contender: Contender
    results: list[Result] = field(compare=False)  # by fold; none unless it has finished
    final: Result | None = field(compare=False)  # trained on all the rows
    advice: Sequence[float] = field(default=(), compare=False)  # for each of those models


class Job(Work):
    """One contender on every fold, and then on all the rows. A tuned one searches first."""

    def __init__(
        self, contender: Contender, split: Split, cap: int, search: Search | None = None
    ) -> None:
        super().__init__(contender, split, cap)
        self.search, self.places = search, protocol.kept(split)
        self.advice: list[float] = []  # the loss on each place's advisers; the last to be set

    def status(self) -> Status:
        done, finished = self.done, self.finished  # first, so never newer than the results
        kept = (self.results, self.final, self.advice) if done and finished else ([], None, ())
        return Status(self.name, done, self.problem, self.contender, *kept)

    @property
    def finished(self) -> bool:
        return bool(self.advice) or self.contender == MEAN  # which the others' results make

    @property
    def results(self) -> list[Result]:
        """By fold. Empty until the job is finished."""
        kept = (self.progress[n].result for n in self.places[:-1] if self.finished)
        return [each for each in kept if each]

    @property
    def final(self) -> Result | None:
        """Trained on all the rows."""
        return self.progress[-1].result

    @property
    def share(self) -> float:
        if self.search:
            return min(len(self.search.trials) / (self.contender.trials + 2), 1)
        return super().share

    @property
    def curve(self) -> Curve | None:
        """A booster's. If it is tuned, that of the best settings so far."""
        if not self.search:
            return curves.over_folds(self.split, self.progress) if self.contender.boosts else None
        trials = self.search.trials[: self.contender.trials + 1]
        return next((each.curve for each in trials if each.contender == trials[-1].best), None)

    def step(self, take: Take) -> None:
        split, progress, trials = self.split, self.progress, self.contender.trials
        if not self.search:
            take(
                progress,
                alike(self.contender, protocol.goals(split, self.contender, self.cap, progress)),
            )
        elif len(self.search.trials) <= trials:
            with self.search.lock:
                if len(self.search.trials) <= trials:
                    self.search.step(take)
        else:
            leaders = self.search.trials[trials].leaders
            take(progress, {n: leaders[n][:2] for n in self.places if not progress[n].result})
        results = {n: result for n in self.places if (result := progress[n].result)}
        if len(results) == len(self.places):
            self.advice = [
                self.search.trials[trials].leaders[n].advice
                if self.search
                else protocol.advice(split, progress, n, result.goal)
                for n, result in results.items()
            ]


class Desk:
    """One visitor's work. Each of their pages says which it wants, and only that runs."""

    shared: ClassVar[dict[Key, Job]] = {}

    def __init__(self) -> None:
        self.lock, self.hands = threading.RLock(), threading.Semaphore(workers.HANDS)
        # A whole line-up takes turns, so all its curves grow at once. Quick jobs wait for none.
        self.long, self.quick = ThreadPoolExecutor(16, "jobs"), ThreadPoolExecutor(1, "jobs")
        self.clear()

    def clear(self) -> None:
        with self.lock:
            self.pages: dict[str, tuple[list[Work], Callable[[], bool]]] = {}
            self.jobs, self.badges = LRUCache[Key, Job](KEPT), LRUCache[Key, Badge](KEPT)
            self.searches, self.probes = LRUCache[Key, Search](KEPT), LRUCache[Key, Probe](4 * KEPT)

    def job(self, contender: Contender, split: Split, cap: int) -> Job:
        with self.lock:
            if (key := _key(contender, split, cap)) not in self.jobs:
                search = self.search(contender.kind, split, cap) if contender.trials else None
                self.jobs[key] = self.shared.get(key) or Job(contender, split, cap, search)
            return self.jobs[key]

    def search(self, kind: str, split: Split, cap: int) -> Search:
        with self.lock:
            if (key := _key(Contender(kind), split, cap)) not in self.searches:
                self.searches[key] = Search(self.job(Contender(kind), split, cap))
            return self.searches[key]

    def probe(self, contender: Contender, split: Split, rounds: int) -> Probe:
        with self.lock:
            if (key := _key(contender, split, rounds)) not in self.probes:
                self.probes[key] = Probe(contender, split, rounds)
            return self.probes[key]

    def badge(self, contender: Contender, split: Split) -> Badge:
        with self.lock:
            if (key := _key(contender, split, 1)) not in self.badges:
                self.badges[key] = Badge(contender, split, 1)
            return self.badges[key]

    def ask(
        self,
        line_up: Sequence[Contender],
        split: Split,
        cap: int,
        page: str = "",
        is_open: Callable[[], bool] = lambda: True,
        besides: Sequence[Work] = (),
    ) -> list[Job]:
        with self.lock:
            asked = [self.job(each, split, cap) for each in line_up]
            self.pages = {name: own for name, own in self.pages.items() if own[1]()}
            self.pages[page] = [*asked, *besides], is_open
            idle = [
                own for own in dict.fromkeys([*asked, *besides]) if not (own.done or own.running)
            ]
            line = Line(idle)
            for each in idle:
                threads = self.quick if each.cost.instant else self.long
                each.future = threads.submit(self._run, each, line)
            return asked

    def _wants(self, work: Work) -> bool:
        pages = list(self.pages.values())
        return not work.cancelled and any(work in own and is_open() for own, is_open in pages)

    def _run(self, work: Work, line: Line) -> None:
        try:
            work.run(self.hands, partial(self._wants, work), line)
        except Exception as error:
            if not workers.LIGHT.closed:  # or the server is stopping
                work.fail(error)
        line.leave(work)
        if isinstance(work, Job) and work.results and not work.split.data.private:
            self.shared[_key(work.contender, work.split, work.cap)] = work
            for old in list(self.shared)[:-SHARED_KEPT]:
                self.shared.pop(old, None)

    def cancel(self) -> None:
        for own, _is_open in list(self.pages.values()):
            for each in own:
                each.cancelled |= not (each.done or each.quiet)

    def resume(self) -> None:
        """They go on when they are next asked for."""
        with self.lock:
            for each in (*self.jobs.values(), *self.searches.values(), *self.probes.values()):
                if each.cancelled or each.stopped:
                    each.cancelled, each.error = False, None


def progress(works: Sequence[Work], patience: float | None = 0) -> float:
    """The share that is done, after waiting this long for all of it."""
    wait([each.future for each in works if each.future], patience)
    return sum(1 if each.done else each.share for each in works) / len(works)
