"""Train one contender on one fold, a short turn at a time. This is what a worker process runs.

A learner's step is pure, so a run that is put away between turns goes on exactly as it would have.
Workers start often, so nothing here may import pandas.
"""

import pickle
import time
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import Ensemble, added
from algorithms.boosting.vote import Vote
from algorithms.stepping import Stop
from lab.compare.contenders import Contender
from lab.compare.fitted import CALIBRATIONS, Fitted, baseline, begin, loss_of
from lab.data.dataset import Dataset

PASSES = 2_000  # descent's cap; it does not fit noise, so it runs until it converges
TURN = 0.3  # seconds
OVERHEAD = 8  # a turn lasts at least this many times as long as it took to pick the run up


@dataclass(frozen=True, eq=False)
class Fold:
    """Places in the dataset."""

    train: Ints
    test: Ints


class Goal(NamedTuple):
    rounds: int
    final: bool = False  # the model at this round is the one to keep
    calibration: int = 0  # AdaBoost's, as a place in CALIBRATIONS


@dataclass(frozen=True, eq=False)
class Result:
    fitted: Fitted
    answers: Floats  # for the fold's test rows
    rounds: int
    capped: bool  # it was still improving when its rounds ran out
    seconds: float


@dataclass(frozen=True, eq=False)
class Progress:
    """How far a fold has got. The two lists start at round 0."""

    losses: list[Floats] = field(default_factory=list)  # a booster's, held out, by calibration
    seconds: list[float] = field(default_factory=list)
    stop: Stop | None = None
    saved: bytes = b""  # only the next turn opens it
    result: Result | None = None

    @property
    def rounds(self) -> int:
        return len(self.seconds) - 1

    def has(self, rounds: int) -> bool:
        return self.stop is not None or self.rounds >= rounds


class Saved(NamedTuple):
    moved: dict[str, Any]  # the fields of the learner's state that `start` does not give
    fitted: Fitted
    scores: Floats | None  # of the test rows


def turn(
    contender: Contender, data: Dataset, fold: Fold, cap: int, before: Progress, goal: Goal
) -> Progress:
    """Nearer to the goal, or at it."""
    now = before if before.has(goal.rounds) else _advance(contender, data, fold, cap, before, goal)
    if not (goal.final and now.has(goal.rounds)):
        return now
    rounds, boosts = min(goal.rounds, now.rounds), contender.boosts
    fitted = pickle.loads(now.saved).fitted
    if boosts:
        fitted = replace(fitted.until(rounds), calibration=CALIBRATIONS[goal.calibration])
    capped = rounds > 0.95 * cap if boosts else now.stop is Stop.CAP
    result = Result(fitted, fitted.answers(data.X[fold.test]), rounds, capped, now.seconds[rounds])
    return replace(now, saved=b"", result=result)


def _advance(
    contender: Contender, data: Dataset, fold: Fold, cap: int, before: Progress, goal: Goal
) -> Progress:
    began, boosts = time.thread_time(), contender.boosts
    train, test = data.take(fold.train), data.take(fold.test)
    learner = begin(contender, train, cap if boosts else PASSES)
    saved = pickle.loads(before.saved) if before.saved else Saved({}, baseline(train), None)
    state, fitted = replace(learner.first, **saved.moved), saved.fitted
    setup = time.thread_time() - began
    losses, seconds = list(before.losses), list(before.seconds) or [setup]
    judge = Judge(test, 1 / (len(data.y) + 2), saved.scores) if boosts and len(test.y) else None
    if judge and not losses:
        losses.append(judge.losses(fitted, 0, last=True))
    while state.stop is None and len(seconds) <= goal.rounds:
        stepped = time.thread_time()
        state, _record = learner.step(state)
        seconds.append(seconds[-1] + time.thread_time() - stepped)
        fitted = replace(fitted, model=learner.model(state))
        if judge:
            losses.append(judge.losses(fitted, len(losses), last=state.stop is not None))
        if time.thread_time() - began > max(TURN, OVERHEAD * setup):
            break
    moved = {
        each.name: value
        for each in fields(state)
        if (value := getattr(state, each.name)) is not getattr(learner.first, each.name)
    }
    kept = Saved(moved, fitted, judge.scores if judge else None)
    return Progress(losses, seconds, state.stop, pickle.dumps(kept))


class Judge:
    """Follows a booster's loss on the test rows. It has no say in the training."""

    def __init__(self, test: Dataset, doubt: float, scores: Floats | None) -> None:
        self.test, self.doubt, self.scores = test, doubt, scores
        self.columns: Floats | None = None

    def losses(self, fitted: Fitted, number: int, last: bool) -> Floats:
        """Infinite for a round that is not looked at."""
        if isinstance(model := fitted.model, Ensemble):
            if self.columns is None:
                self.columns = model.prepare(self.test.X)
            scores = model.first_scores(len(self.columns)) if self.scores is None else self.scores
            self.scores = added(scores, [tree.predict(self.columns) for tree in model.rounds[-1]])
            return np.array([loss_of(self.test, fitted.from_scores(self.scores))])
        # A vote must be counted afresh, so it is counted less and less often.
        if not last and number % np.clip(number // 6, 1, 20):
            return np.array([np.inf])
        if isinstance(model, Vote) and self.test.classes:
            return fitted.calibration_losses(self.test, self.doubt)
        return np.array([loss_of(self.test, fitted.answers(self.test.X))])
