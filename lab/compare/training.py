"""Train one contender on its folds, a short turn at a time. This is what a worker process runs.

A learner's step is pure, so a run that is put away between turns goes on exactly as it would have.
Workers start often, so nothing here may import pandas.
"""

import pickle
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import ANSWERS, Ensemble, moves
from algorithms.boosting.vote import Vote
from algorithms.stepping import Stop
from lab.compare.contenders import Contender
from lab.compare.fitted import CALIBRATIONS, Fitted, baseline, begin, loss_of
from lab.data.dataset import Dataset
from lab.learners.exact import NO_MODEL

PASSES = 2_000  # descent's cap; it does not fit noise, so it runs until it converges
TURN = 0.3  # seconds
LONGEST = 3  # folds that share a turn add up their times, but only so many, as others are waiting
NEARLY = 1.5  # a turn may last this many times as long to reach its goal, and spare another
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


class Order(NamedTuple):
    fold: Fold
    before: Progress
    goal: Goal


def turn(contender: Contender, data: Dataset, cap: int, *orders: Order) -> list[Progress]:
    """Each fold nearer to its goal, or at it, just as if it were trained alone."""
    began = time.thread_time()
    runs = {
        place: Run(contender, data, cap, order)
        for place, order in enumerate(orders)
        if not order.before.has(order.goal.rounds)
    }
    allowed = max(TURN * min(len(runs), LONGEST), OVERHEAD * (time.thread_time() - began))
    while going := [run for run in runs.values() if not run.arrived]:
        stepped = time.thread_time()
        states = _step(contender, going)
        each = (time.thread_time() - stepped) / len(going)
        for run, state in zip(going, states, strict=True):
            run.reach(state, each)
        left = each * sum(run.goal.rounds + 1 - len(run.seconds) for run in going)
        if (spent := time.thread_time() - began) > allowed and spent + left > NEARLY * allowed:
            break
    return [_ended(contender, data, cap, order, runs.get(n)) for n, order in enumerate(orders)]


def _step(contender: Contender, runs: Sequence["Run"]) -> list[Any]:
    together = contender.learner.step_together
    if together and all(run.learner is not NO_MODEL for run in runs):
        return [state for state, _record in together([run.state for run in runs])]
    return [run.learner.step(run.state)[0] for run in runs]


def _ended(
    contender: Contender, data: Dataset, cap: int, order: Order, run: "Run | None"
) -> Progress:
    """With its result if it has one, and else put away for the next turn."""
    now, goal = run.progress() if run else order.before, order.goal
    if not (goal.final and now.has(goal.rounds)):
        return replace(now, saved=pickle.dumps(run.saved())) if run else now
    rounds, boosts = min(goal.rounds, now.rounds), contender.boosts
    fitted = run.fitted if run else pickle.loads(now.saved).fitted
    if boosts:
        fitted = replace(fitted.until(rounds), calibration=CALIBRATIONS[goal.calibration])
    capped = rounds > 0.95 * cap if boosts else now.stop is Stop.CAP
    test = data.take(order.fold.test)
    answers = run.judge.answers(fitted) if run and run.judge else fitted.answers(test.X)
    if not boosts and len(answers):
        now = replace(now, losses=np.full((1, 3, 1), loss_of(test, answers)))
    result = Result(fitted, answers, rounds, capped, now.seconds[rounds], contender)
    return replace(now.bare(), result=result)


class Run:
    """One fold's training, picked up for a turn."""

    def __init__(self, contender: Contender, data: Dataset, cap: int, order: Order) -> None:
        began, boosts, (fold, before, self.goal) = time.thread_time(), contender.boosts, order
        train, test = data.take(fold.train), data.take(fold.test)
        self.learner = begin(contender, train, cap if boosts else PASSES)
        saved = pickle.loads(before.saved) if before.saved else Saved({}, baseline(train), None)
        self.state, self.fitted = replace(self.learner.first, **saved.moved), saved.fitted
        self.losses = [before.losses]
        self.seconds = list(before.seconds) or [time.thread_time() - began]
        self.judge = Judge(train, test, saved.tally) if boosts and len(test.y) else None
        if self.judge and not before.seconds:
            self.losses.append(self.judge.losses(self.fitted, 0, last=True))

    @property
    def arrived(self) -> bool:
        return self.state.stop is not None or len(self.seconds) > self.goal.rounds

    def reach(self, state: Any, seconds: float) -> None:
        self.state, self.fitted = state, replace(self.fitted, model=self.learner.model(state))
        self.seconds.append(self.seconds[-1] + seconds)
        if self.judge and not isinstance(self.fitted.model, Ensemble):
            number, last = len(self.seconds) - 1, state.stop is not None
            self.losses.append(self.judge.losses(self.fitted, number, last))

    def progress(self) -> Progress:
        if self.judge and isinstance(self.fitted.model, Ensemble):
            self.losses += self.judge.catch_up(self.fitted, self.fitted.model)
        ways = max(own.shape[2] for own in self.losses)
        joined = np.concatenate([np.broadcast_to(own, (len(own), 3, ways)) for own in self.losses])
        return Progress(np.where(np.isnan(joined), np.inf, joined), self.seconds, self.state.stop)

    def saved(self) -> Saved:
        moved = {
            each.name: value
            for each in fields(self.state)
            if (value := getattr(self.state, each.name))
            is not getattr(self.learner.first, each.name)
        }
        return Saved(moved, self.fitted, self.judge.tally if self.judge else None)


class Judge:
    """Follows a booster's loss on held-out and training rows. It has no say in the training."""

    def __init__(self, train: Dataset, test: Dataset, tally: tuple[int, Floats] | None) -> None:
        seen = train.take(np.random.default_rng(0).permutation(len(train.y))[:WATCHED])
        self.test, self.seen, self.X = test, seen, np.vstack([test.X, seen.X])
        self.doubt = 1 / (len(train.y) + len(test.y) + 2)
        self.tally = tally  # how many rounds have been added up, and their sum

    def losses(self, fitted: Fitted, number: int, last: bool) -> Floats:
        """One round of `Progress.losses`. Infinite for a round that is not looked at."""
        if not last and number % np.clip(number // 6, 1, 20):  # a vote takes long to judge
            return np.full((1, 3, 1), np.inf)
        if isinstance(model := fitted.model, Vote) and model.trees and self.test.classes:
            held, seen = np.split(self._shares(model), [len(self.test.y)])
            trained = fitted.calibration_losses(self.seen.y, seen, 0)[1]
            return np.array([[*fitted.calibration_losses(self.test.y, held, self.doubt), trained]])
        return self._losses(fitted.answers(self.X))

    def catch_up(self, fitted: Fitted, model: Ensemble) -> list[Floats]:
        """The losses of the rounds that have been added since it last looked, many at a time."""
        done, scores = self.tally or (0, model.first_scores(len(self.X)))
        columns, size, losses = model.prepare(self.X), ANSWERS // scores.size + 1, []
        for first in range(done, len(model.rounds), size):
            staged = moves(model.rounds[first : first + size], columns)
            for own in staged:
                own += scores.T
                scores = own.T
            by_row = staged.swapaxes(0, 1).reshape(scores.shape[1], -1).T
            losses.append(
                self._losses(fitted.from_scores(by_row if model.first.ndim else by_row[:, 0]))
            )
        self.tally = len(model.rounds), scores.copy()
        return losses

    def answers(self, fitted: Fitted) -> Floats:
        """For the held-out rows. If it has added up just these rounds, it need not do so again."""
        model, tally = fitted.model, self.tally
        if isinstance(model, Ensemble) and tally and tally[0] == len(model.rounds):
            held = np.asfortranarray(tally[1][: len(self.test.y)])
            return fitted.from_scores(held if model.first.ndim else held.ravel())
        return fitted.answers(self.test.X)

    def _losses(self, answers: Floats) -> Floats:
        """From the answers for `X` at one round after another."""
        y = np.tile(np.append(self.test.y, self.seen.y), len(answers) // len(self.X))
        misses = metrics.surprise(y, answers) if self.test.classes else (y - answers) ** 2
        held, seen = np.split(misses.reshape(-1, len(self.X)), [len(self.test.y)], axis=1)
        means = np.column_stack([held.mean(axis=1)] * 2 + [seen.mean(axis=1)])[:, :, None]
        return means if self.test.classes else np.sqrt(means)

    def _shares(self, vote: Vote) -> Floats:
        done, says = self.tally or (0, np.zeros(1))
        new = replace(vote, trees=vote.trees[done:], says=vote.says[done:])
        self.tally = len(vote.trees), says + sum(new.says) * new.scores(self.X)
        return self.tally[1] / sum(vote.says)
