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
WATCHED = 500  # of a fold's training rows, for its training loss
CHOOSING, HELD, TRAINED = range(3)  # losses; the first is held out too, with AdaBoost's doubt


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
    contender: Contender  # with this fold's own settings, if it was tuned

    @property
    def goal(self) -> Goal:
        return Goal(self.rounds, True, CALIBRATIONS.index(self.fitted.calibration))


@dataclass(frozen=True, eq=False)
class Progress:
    """How far a fold has got. Losses and seconds start at round 0."""

    # By round, kind and calibration. A learner that has no rounds to choose has only its last.
    losses: Floats = field(default_factory=lambda: np.empty((0, 3, 1)))
    seconds: list[float] = field(default_factory=list)
    stop: Stop | None = None
    saved: bytes = b""  # only the next turn opens it
    result: Result | None = None

    @property
    def rounds(self) -> int:
        return len(self.seconds) - 1

    def has(self, rounds: int) -> bool:
        return self.stop is not None or self.rounds >= rounds

    def curve(self, rounds: int) -> Floats:
        """The losses up to this round. A run that ended sooner keeps its last model."""
        return self.losses.take(np.arange(rounds + 1), axis=0, mode="clip")

    def at(self, goal: Goal) -> list[float]:
        losses = self.losses[min(goal.rounds, len(self.losses) - 1)]
        return list(losses.take(goal.calibration, axis=1, mode="clip"))

    def bare(self) -> "Progress":
        """It cannot go on after this."""
        return replace(self, saved=b"")


class Saved(NamedTuple):
    moved: dict[str, Any]  # the fields of the learner's state that `start` does not give
    fitted: Fitted
    tally: tuple[int, Floats] | None  # the judge's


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
    answers = fitted.answers((test := data.take(fold.test)).X)
    if not boosts and len(answers):
        now = replace(now, losses=np.full((1, 3, 1), loss_of(test, answers)))
    result = Result(fitted, answers, rounds, capped, now.seconds[rounds], contender)
    return replace(now.bare(), result=result)


def _advance(
    contender: Contender, data: Dataset, fold: Fold, cap: int, before: Progress, goal: Goal
) -> Progress:
    began, boosts = time.thread_time(), contender.boosts
    train, test = data.take(fold.train), data.take(fold.test)
    learner = begin(contender, train, cap if boosts else PASSES)
    saved = pickle.loads(before.saved) if before.saved else Saved({}, baseline(train), None)
    state, fitted = replace(learner.first, **saved.moved), saved.fitted
    setup = time.thread_time() - began
    losses, seconds = [before.losses], list(before.seconds) or [setup]
    judge = Judge(train, test, saved.tally) if boosts and len(test.y) else None
    if judge and not before.seconds:
        losses.append(judge.losses(fitted, 0, last=True))
    while state.stop is None and len(seconds) <= goal.rounds:
        stepped = time.thread_time()
        state, _record = learner.step(state)
        seconds.append(seconds[-1] + time.thread_time() - stepped)
        fitted = replace(fitted, model=learner.model(state))
        if judge:
            losses.append(judge.losses(fitted, len(seconds) - 1, last=state.stop is not None))
        if time.thread_time() - began > max(TURN, OVERHEAD * setup):
            break
    moved = {
        each.name: value
        for each in fields(state)
        if (value := getattr(state, each.name)) is not getattr(learner.first, each.name)
    }
    kept, ways = (
        Saved(moved, fitted, judge.tally if judge else None),
        max(o.shape[2] for o in losses),
    )
    joined = np.concatenate([np.broadcast_to(own, (len(own), 3, ways)) for own in losses])
    return Progress(
        np.where(np.isnan(joined), np.inf, joined), seconds, state.stop, pickle.dumps(kept)
    )


class Judge:
    """Follows a booster's loss on held-out and training rows. It has no say in the training."""

    def __init__(self, train: Dataset, test: Dataset, tally: tuple[int, Floats] | None) -> None:
        seen = train.take(np.random.default_rng(0).permutation(len(train.y))[:WATCHED])
        self.test, self.seen, self.X = test, seen, np.vstack([test.X, seen.X])
        self.doubt = 1 / (len(train.y) + len(test.y) + 2)
        self.tally = tally  # how many rounds have been added up, and their sum
        self.columns: Floats | None = None

    def losses(self, fitted: Fitted, number: int, last: bool) -> Floats:
        """One round of `Progress.losses`. Infinite for a round that is not looked at."""
        if isinstance(model := fitted.model, Ensemble):
            answers = fitted.from_scores(self._sum(model))
        elif not last and number % np.clip(number // 6, 1, 20):  # a vote takes long to judge
            return np.full((1, 3, 1), np.inf)
        elif isinstance(model, Vote) and model.trees and self.test.classes:
            held, seen = np.split(self._shares(model), [len(self.test.y)])
            trained = fitted.calibration_losses(self.seen.y, seen, 0)[1]
            return np.array([[*fitted.calibration_losses(self.test.y, held, self.doubt), trained]])
        else:
            answers = fitted.answers(self.X)
        held_out = loss_of(self.test, answers[: len(self.test.y)])
        return np.array(
            [[[held_out], [held_out], [loss_of(self.seen, answers[len(self.test.y) :])]]]
        )

    def _sum(self, model: Ensemble) -> Floats:
        if self.columns is None:
            self.columns = model.prepare(self.X)
        done, scores = self.tally or (0, model.first_scores(len(self.X)))
        for trees in model.rounds[done:]:
            scores = added(scores, [tree.predict(self.columns) for tree in trees])
        self.tally = len(model.rounds), scores
        return scores

    def _shares(self, vote: Vote) -> Floats:
        done, says = self.tally or (0, np.zeros(1))
        new = replace(vote, trees=vote.trees[done:], says=vote.says[done:])
        self.tally = len(vote.trees), says + sum(new.says) * new.scores(self.X)
        return self.tally[1] / sum(vote.says)
