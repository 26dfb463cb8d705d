"""The search for a booster's settings. A fold has no say in which trial it gets.

Each fold, and then the final model, holds a race of its own, judged only on its advisers.
The races share their runs, so a trial ends once it is hopeless in all of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from lab.compare import contenders, curves, protocol
from lab.compare.contenders import Contender
from lab.compare.curves import Curve
from lab.compare.folds import Split
from lab.compare.training import CHOOSING, HELD, Goal, Progress
from lab.compare.work import Take, Work, alike, cost
from lab.learners import search

CHECKS = (40, 80, 120, 160, 240, 320, 480, 640)  # the rounds at which a trial may be dropped
HOPE = 2.5  # what a trial may yet gain, as a multiple of its gain in the later half of its rounds


class Pick(NamedTuple):
    """The leader of one race."""

    contender: Contender
    goal: Goal
    advice: float  # its loss on the advisers
    loss: float  # on the fold itself, which had no say


@dataclass(frozen=True, eq=False)
class Trial:
    contender: Contender
    curve: Curve | None  # None if it would not fit in memory
    dropped: bool  # from the final model's race, before its best round was known
    leaders: dict[int, Pick]  # after this trial, by place in `protocol.parts`

    @property
    def best(self) -> Contender:
        """For the final model."""
        return self.leaders[max(self.leaders)].contender

    def losses(self) -> Floats:
        """The score of the search so far, by fold."""
        return np.array([pick.loss for _place, pick in sorted(self.leaders.items())][:-1])


def hopeless(losses: Floats, bar: float) -> bool:
    """Whether, at any check, a curve had levelled out too far above the bar."""
    least = np.minimum.accumulate(losses[1:])  # the first rounds may be worse than none
    return any(
        least[end - 1] - HOPE * (least[end // 2 - 1] - least[end - 1]) > bar
        for end in CHECKS
        if end <= len(least)
    )


def race(
    split: Split, cap: int, progress: Sequence[Progress], place: int, bar: float
) -> Goal | None:
    """The round that this place's advisers choose, or how far they must go. None drops it."""
    runs, weights = protocol.advising(split, progress, place)
    if (goal := protocol.choose(runs, weights, cap)).final:
        # Other races may have run it further. That must not change this one.
        known = min(goal.rounds, protocol.known(runs, cap))
    else:
        known = protocol.known(runs, cap)
        goal = Goal(min(goal.rounds, next((end for end in CHECKS if end > known), cap)))
    if runs and known > 0:
        losses = protocol.together(runs, weights, known)[:, CHOOSING].min(axis=1)
        return None if hopeless(losses, bar) else goal
    return goal


class Search(Work):
    """Trial after trial of one booster. The first is the work of its usual contender."""

    def __init__(self, usual: Work) -> None:
        super().__init__(usual.contender, usual.split, usual.cap)
        self.usual, self.budget = usual, 0  # trials beyond the first
        self.trials: list[Trial] = []

    @property
    def finished(self) -> bool:
        return len(self.trials) > self.budget

    @property
    def share(self) -> float:
        return len(self.trials) / (self.budget + 1)

    def step(self, take: Take) -> None:
        if not self.usual.finished:
            self.usual.advance(take)
            return
        kind, split = self.contender.kind, self.split
        who = contenders.contender(kind, search.settings(kind, len(self.trials)))
        progress = self.progress if self.trials else self.usual.progress
        leaders = dict(self.trials[-1].leaders) if self.trials else {}
        if cost(who, split.data, self.cap).too_large:
            self.trials.append(Trial(who, None, True, leaders))
            return
        further, dropped = dict[int, Goal](), False
        for place in protocol.kept(split):
            bar = leaders[place].advice if self.trials else np.inf
            goal = race(split, self.cap, progress, place, bar)
            dropped = goal is None  # the last place is the final model
            if goal is None:
                continue
            scored, needed = place < len(split.folds), protocol.advisers(split, place)
            if goal.final:
                if self.trials and not protocol.advice(split, progress, place, goal) < bar:
                    continue
                needed = [place] * scored
            if behind := [each for each in needed if not progress[each].has(goal.rounds)]:
                further |= {n: max(further.get(n, Goal(0)), Goal(goal.rounds)) for n in behind}
                continue
            loss = progress[place].at(goal)[HELD] if scored else np.nan
            leaders[place] = Pick(who, goal, protocol.advice(split, progress, place, goal), loss)
        if further:
            take(progress, alike(who, further))
        else:
            self.trials.append(Trial(who, curves.over_folds(split, progress), dropped, leaders))
            self.progress = [Progress() for _part in self.parts]


def winner(trials: Sequence[Trial]) -> Contender:
    """For a line-up. It has the best settings, and is scored as the search that found them."""
    return replace(trials[-1].best, trials=len(trials) - 1)
