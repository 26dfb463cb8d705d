"""A contender's model after each round, and that model's answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.losses import probabilities, softmax
from algorithms.stepping import walk
from lab.compare.contenders import Contender
from lab.data.dataset import Dataset
from lab.learners.exact import NO_MODEL
from lab.learners.learner import Model, Stepper

BLOCK = 200_000  # cells answered at a time, as a model may encode each into 32
# AdaBoost's weights of the vote and of the classes' shares. The first serves if none is chosen.
CALIBRATIONS = [(4.0, 0.0), *product(np.geomspace(0.05, 100, 24).tolist(), (0.0, 0.5, 1.0))]


class Member(NamedTuple):
    contender: Contender
    fitted: "Fitted"


@dataclass(frozen=True, eq=False)
class Mean:
    """The mean of its members' answers: of their numbers, or of their chances."""

    members: tuple[Member, ...]


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model | Mean
    baseline: Floats  # the training mean, or each class's share
    calibration: tuple[float, float] = CALIBRATIONS[0]

    def answers(self, X: Floats) -> Floats:
        """Numbers, or a column of chances for every class of the table."""
        if self.model is None or not len(X):
            return (
                np.tile(self.baseline, (len(X), 1))
                if self.baseline.ndim
                else np.full(len(X), self.baseline)
            )
        if isinstance(self.model, Mean):
            return np.mean([each.fitted.answers(X) for each in self.model.members], axis=0)
        size = min(BLOCK // X.shape[1] + 1, 20_000)  # a vote holds every tree's answers at once
        blocks = np.split(X, range(size, len(X), size))
        return np.concatenate([self.from_scores(self.model.scores(block)) for block in blocks])

    def staged(self, X: Floats) -> Iterator[Floats]:
        if isinstance(self.model, Ensemble | Vote):
            return map(self.from_scores, self.model.staged_scores(X))
        return iter([self.answers(X)])

    def from_scores(self, scores: Floats) -> Floats:
        if self.model is None or isinstance(self.model, Mean) or self.model.classes is None:
            return scores
        seen = self.model.classes.astype(int)
        if isinstance(self.model, Vote):
            sharpness, prior = self.calibration
            scores = np.asfortranarray(scores)  # short rows reduce slowly
            known = softmax(sharpness * scores + prior * np.log(self.baseline[seen]))
        else:
            known = probabilities(scores)
        if len(seen) == len(self.baseline):
            return known
        # A class that training lacked keeps a sliver.
        chances = np.tile(self.baseline, (len(scores), 1))
        chances[:, seen] = known * self.baseline[seen].sum()
        return chances

    def until(self, rounds: int) -> "Fitted":
        """A booster as it was after this many rounds. With none, it is the baseline."""
        if rounds and isinstance(model := self.model, Ensemble):
            return replace(self, model=replace(model, rounds=model.rounds[:rounds]))
        if rounds and isinstance(model := self.model, Vote):
            vote = replace(model, trees=model.trees[:rounds], says=model.says[:rounds])
            return replace(self, model=vote)
        return replace(self, model=None)

    def calibration_losses(self, y: Floats, shares: Floats, doubt: float) -> Floats:
        """A vote's shares are not chances. The log loss, for each way of making them so.

        The second row is plain. The first doubts every label a little, as Platt does, or a clean
        split would mean certainty.
        """
        assert isinstance(self.model, Vote)
        assert self.model.classes is not None
        seen, found = self.model.classes.astype(int), []
        logs, by_class = np.log(self.baseline), np.ascontiguousarray(shares.T)
        for ways in np.array_split(CALIBRATIONS, min(shares.size // 2_000 + 1, len(CALIBRATIONS))):
            sharpness, prior = ways.T[:, :, None, None]
            odds = sharpness * by_class + prior * logs[seen, None]  # by way, class and row
            whole = np.log(np.exp(odds).sum(axis=1, keepdims=True) / self.baseline[seen].sum())
            surprise = np.tile(-logs[:, None], (len(ways), 1, len(y)))
            surprise[:, seen] = np.minimum(whole - odds, -np.log(1e-15))
            plain = surprise[:, y.astype(int), np.arange(len(y))].mean(axis=1)
            found.append([plain + doubt * surprise.mean(axis=(1, 2)), plain])
        return np.hstack(found)

    def calibrated(self, data: Dataset) -> "Fitted":
        if not (isinstance(self.model, Vote) and data.classes):
            return self
        losses = self.calibration_losses(data.y, self.model.scores(data.X), 1 / (len(data.y) + 2))
        return replace(self, calibration=CALIBRATIONS[losses[0].argmin()])


def baseline(data: Dataset) -> Fitted:
    if not data.classes:
        return Fitted(None, np.asarray(data.y.mean()))
    counts = np.bincount(data.y.astype(int), minlength=len(data.classes)).clip(0.5)
    return Fitted(None, counts / counts.sum())


def loss_of(data: Dataset, answers: Floats) -> float:
    return (metrics.log_loss if data.classes else metrics.rmse)(data.y, answers)


def begin(contender: Contender, data: Dataset, rounds: int) -> Stepper:
    if np.ptp(data.y) == 0:
        return NO_MODEL
    return contender.learner.begin(contender.settings(data, rounds), data)


def learn(contender: Contender, data: Dataset, rounds: int) -> Iterator[Fitted]:
    """The fit after each round, or each pass of descent."""
    fitted, (first, step, model) = baseline(data), begin(contender, data, rounds)
    return (replace(fitted, model=model(state)) for state, _record in walk(first, step))
