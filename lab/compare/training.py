"""Train one contender on one fold, stopping early on rows that are never scored."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import Ensemble, added
from algorithms.stepping import Stop
from lab.compare import learners
from lab.compare.contenders import BOOSTERS, Contender
from lab.compare.learners import Fitted
from lab.data.dataset import Dataset

PATIENCE = 20
PASSES = 2_000  # descent's cap; it does not fit noise, so it runs until it converges
VOTE_EVERY = 5  # rounds between checks of AdaBoost, whose vote must be counted afresh


class CancelledError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Fold:
    """Places in the dataset. `stop` is the part of `train` kept for early stopping."""

    train: Ints
    stop: Ints
    test: Ints


@dataclass(frozen=True, eq=False)
class Result:
    fitted: Fitted
    answers: Floats  # for the fold's test rows
    rounds: int
    capped: bool  # it was still improving when its rounds ran out
    seconds: float


class Referee:
    """Follows the loss on the stopping rows, and keeps the best fit so far."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.least = data, np.inf
        self.best: tuple[Fitted, int] | None = None
        self.running: tuple[Floats, Floats] | None = None

    def see(self, fitted: Fitted, number: int, last: bool) -> None:
        if isinstance(model := fitted.model, Ensemble):
            columns, scores = self.running or (
                model.prepare(self.data.X),
                model.first_scores(len(self.data.y)),
            )
            self.running = (
                columns,
                added(scores, [tree.predict(columns) for tree in model.rounds[-1]]),
            )
            answers = fitted.from_scores(self.running[1])
        elif last or number % VOTE_EVERY == 0:
            answers = (fitted := fitted.calibrated(self.data)).answers(self.data.X)
        else:
            return
        if (loss := learners.loss(self.data, answers)) < self.least:
            self.least, self.best = loss, (fitted, number)


def train(
    contender: Contender,
    data: Dataset,
    fold: Fold,
    rounds: int,
    cancelled: Callable[[], bool] = bool,
) -> Result:
    if cancelled():
        raise CancelledError
    began, boosts = time.thread_time(), contender.kind in BOOSTERS
    referee = Referee(data.take(fold.stop)) if boosts and len(fold.stop) else None
    rows = np.setdiff1d(fold.train, fold.stop) if referee else fold.train
    for number, (fitted, stop) in enumerate(
        learners.learn(contender, data.take(rows), rounds if boosts else PASSES), 1
    ):
        if cancelled():
            raise CancelledError
        if referee:
            referee.see(fitted, number, stop is not None)
            if referee.best and number - referee.best[1] >= PATIENCE:
                stop = Stop.CONVERGED
                break
    fitted, number = referee.best if referee and referee.best else (fitted, number)
    seconds = time.thread_time() - began
    return Result(fitted, fitted.answers(data.X[fold.test]), number, stop is Stop.CAP, seconds)
