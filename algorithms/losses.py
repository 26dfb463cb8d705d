"""A loss is a value, a gradient and a Hessian for each row, and the best constant score."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .arrays import Floats, Labels


class Loss(Protocol):
    def value(self, y: Floats, scores: Floats) -> Floats: ...
    def gradient(self, y: Floats, scores: Floats) -> Floats: ...
    def hessian(self, y: Floats, scores: Floats) -> Floats: ...
    def best_constant(self, y: Floats) -> Floats: ...


class SquaredError:
    """½(y − ŷ)²: with the half, the negative gradient is the residual."""

    def value(self, y: Floats, scores: Floats) -> Floats:
        return (scores - y) ** 2 / 2

    def gradient(self, y: Floats, scores: Floats) -> Floats:
        return scores - y

    def hessian(self, y: Floats, scores: Floats) -> Floats:
        return np.ones_like(scores)

    def best_constant(self, y: Floats) -> Floats:
        return np.asarray(y.mean())


class LogLoss:
    """Two classes. y is 0 or 1, and the score is the log-odds of 1."""

    def value(self, y: Floats, scores: Floats) -> Floats:
        return np.maximum(scores, 0) - y * scores + np.log1p(np.exp(-np.abs(scores)))

    def gradient(self, y: Floats, scores: Floats) -> Floats:
        return sigmoid(scores) - y

    def hessian(self, y: Floats, scores: Floats) -> Floats:
        p = sigmoid(scores)
        return p * (1 - p)

    def best_constant(self, y: Floats) -> Floats:
        return np.asarray(np.log(y.mean() / (1 - y.mean())))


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

    def best_constant(self, y: Floats) -> Floats:
        log_priors = np.log(y.mean(axis=0))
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


def for_classes(y: ArrayLike, rows: int) -> tuple[Loss, Floats, Labels]:
    """The log loss that suits these labels, the target in the form it takes, and the labels."""
    labels, codes = checks.classes(y, rows)
    if len(labels) == 2:
        return LogLoss(), codes.astype(np.float64), labels
    return SoftmaxLoss(), np.eye(len(labels))[codes], labels
