"""A loss is a value, a gradient and a Hessian for each row, and the best constant score."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .arrays import Floats, Labels

RAREST = 1e-15  # the share of a class whose rows all weigh nothing


class Loss(Protocol):
    def value(self, y: Floats, scores: Floats) -> Floats: ...
    def gradient(self, y: Floats, scores: Floats) -> Floats: ...
    def hessian(self, y: Floats, scores: Floats) -> Floats: ...
    def best_constant(self, y: Floats, weights: Floats | None = None) -> Floats: ...


class SquaredError:
    """½(y − ŷ)²: with the half, the negative gradient is the residual."""

    def value(self, y: Floats, scores: Floats) -> Floats:
        return (scores - y) ** 2 / 2

    def gradient(self, y: Floats, scores: Floats) -> Floats:
        return scores - y

    def hessian(self, y: Floats, scores: Floats) -> Floats:
        return np.ones_like(scores)

    def best_constant(self, y: Floats, weights: Floats | None = None) -> Floats:
        return np.asarray(np.average(y, weights=weights))


class Robust(ABC):
    """A loss that grows only linearly for large residuals, so that an outlier pulls little."""

    @abstractmethod
    def best_shift(self, residuals: Floats, weights: Floats | None = None) -> float:
        """The constant to add to these rows' scores."""

    def hessian(self, y: Floats, scores: Floats) -> Floats:
        return np.zeros_like(scores)

    def best_constant(self, y: Floats, weights: Floats | None = None) -> Floats:
        return np.asarray(np.median(y) if weights is None else quantile(y, 0.5, weights))


class AbsoluteError(Robust):
    def value(self, y: Floats, scores: Floats) -> Floats:
        return np.abs(y - scores)

    def gradient(self, y: Floats, scores: Floats) -> Floats:
        return np.where(y >= scores, -1.0, 1.0)

    def best_shift(self, residuals: Floats, weights: Floats | None = None) -> float:
        return quantile(residuals, 0.5, weights)


@dataclass(frozen=True)
class Huber(Robust):
    """Squared for residuals up to δ, and absolute beyond."""

    delta: float = 1.0

    def value(self, y: Floats, scores: Floats) -> Floats:
        near = np.minimum(np.abs(y - scores), self.delta)
        return np.asarray(near * (np.abs(y - scores) - near / 2))

    def gradient(self, y: Floats, scores: Floats) -> Floats:
        return np.clip(scores - y, -self.delta, self.delta)

    def hessian(self, y: Floats, scores: Floats) -> Floats:
        return np.where(np.abs(y - scores) <= self.delta, 1.0, 0.0)

    def best_shift(self, residuals: Floats, weights: Floats | None = None) -> float:
        """One step from the median, as Friedman takes it."""
        median = quantile(residuals, 0.5, weights)
        pulls = np.clip(residuals - median, -self.delta, self.delta)
        return median + float(np.average(pulls, weights=weights))


@dataclass(frozen=True)
class Quantile(Robust):
    """Too low a score costs α for each unit, and too high a score 1 − α."""

    alpha: float

    def value(self, y: Floats, scores: Floats) -> Floats:
        return (scores - y) * self.gradient(y, scores)

    def gradient(self, y: Floats, scores: Floats) -> Floats:
        return np.where(y >= scores, -self.alpha, 1 - self.alpha)

    def best_constant(self, y: Floats, weights: Floats | None = None) -> Floats:
        return np.asarray(
            np.quantile(y, self.alpha) if weights is None else quantile(y, self.alpha, weights)
        )

    def best_shift(self, residuals: Floats, weights: Floats | None = None) -> float:
        return quantile(residuals, self.alpha, weights)


class LogLoss:
    """Two classes. y is 0 or 1, and the score is the log-odds of 1."""

    def value(self, y: Floats, scores: Floats) -> Floats:
        return np.maximum(scores, 0) - y * scores + np.log1p(np.exp(-np.abs(scores)))

    def gradient(self, y: Floats, scores: Floats) -> Floats:
        return sigmoid(scores) - y

    def hessian(self, y: Floats, scores: Floats) -> Floats:
        p = sigmoid(scores)
        return p * (1 - p)

    def best_constant(self, y: Floats, weights: Floats | None = None) -> Floats:
        share = np.average(y, weights=weights).clip(RAREST, 1 - RAREST)
        return np.asarray(np.log(share / (1 - share)))


class SoftmaxLoss:
    """Many classes. y is one-hot, and there is a column of scores for each class."""

    def value(self, y: Floats, scores: Floats) -> Floats:
        shifted = scores - scores.max(axis=1, keepdims=True)
        return np.asarray(np.log(np.exp(shifted).sum(axis=1)) - (y * shifted).sum(axis=1))

    def gradient(self, y: Floats, scores: Floats) -> Floats:
        return softmax(scores) - y

    def hessian(self, y: Floats, scores: Floats) -> Floats:
        """The diagonal only."""
        p = softmax(scores)
        return p * (1 - p)

    def best_constant(self, y: Floats, weights: Floats | None = None) -> Floats:
        log_priors = np.log(np.average(y, axis=0, weights=weights).clip(RAREST))
        return np.asarray(log_priors - log_priors.mean())


def sigmoid(scores: Floats) -> Floats:
    """1 / (1 + e⁻ˢ), with the exponent held where it cannot overflow."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-scores, 700))))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def probabilities(scores: Floats) -> Floats:
    """One column a class, from log-odds or from softmax scores."""
    if scores.ndim == 2:
        return softmax(scores)
    return np.column_stack([sigmoid(-scores), sigmoid(scores)])


def quantile(values: Floats, share: float, weights: Floats | None = None) -> float:
    """One of the values themselves, never a blend of two."""
    if weights is None or (weights == weights[0]).all():  # the same answer, far sooner
        place = max(math.ceil(share * len(values) - 1), 0)
        return float(np.partition(values, place)[place])
    return float(np.quantile(values, share, method="inverted_cdf", weights=weights))


def named(
    name: str, y: ArrayLike, rows: int, alpha: float = 0.9
) -> tuple[Loss, Floats, Labels | None]:
    """The loss, the target in the form that it takes, and the labels if the target is a class."""
    if name != "log_loss":
        for_numbers: dict[str, Loss] = {
            "squared_error": SquaredError(),
            "absolute_error": AbsoluteError(),
            "huber": Huber(),
            "quantile": Quantile(alpha),
        }
        return for_numbers[name], checks.numbers(y, rows), None
    labels, codes = checks.classes(y, rows)
    if len(labels) == 2:
        return LogLoss(), codes.astype(np.float64), labels
    return SoftmaxLoss(), np.eye(len(labels))[codes], labels
