"""A contender's model after each round, and that model's answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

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


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model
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
        size = min(BLOCK // X.shape[1] + 1, 20_000)  # a vote holds every tree's answers at once
        blocks = np.split(X, range(size, len(X), size))
        return np.concatenate([self.from_scores(self.model.scores(block)) for block in blocks])

    def staged(self, X: Floats) -> Iterator[Floats]:
        if isinstance(self.model, Ensemble | Vote):
            return map(self.from_scores, self.model.staged_scores(X))
        return iter([self.answers(X)])

    def from_scores(self, scores: Floats) -> Floats:
        if self.model is None or self.model.classes is None:
            return scores
        seen = self.model.classes.astype(int)
        if isinstance(self.model, Vote):
            known = softmax(
                self.calibration[0] * scores + self.calibration[1] * np.log(self.baseline[seen])
            )
        else:
            known = probabilities(scores)
        chances = np.tile(
            self.baseline, (len(scores), 1)
        )  # a class that training lacked keeps a sliver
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

    def calibration_losses(self, data: Dataset, doubt: float) -> Floats:
        """A vote's shares are not chances. The log loss, for each way of making them so.

        As Platt does, doubt every label a little, or a clean split would mean certainty.
        """
        assert isinstance(self.model, Vote)
        shares = self.model.scores(data.X)
        chances = (replace(self, calibration=each).from_scores(shares) for each in CALIBRATIONS)
        return np.array(
            [metrics.log_loss(data.y, p) - doubt * np.log(p.clip(1e-15)).mean() for p in chances]
        )

    def calibrated(self, data: Dataset) -> "Fitted":
        if not (isinstance(self.model, Vote) and data.classes):
            return self
        best = self.calibration_losses(data, 1 / (len(data.y) + 2)).argmin()
        return replace(self, calibration=CALIBRATIONS[best])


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
