"""The cost of a linear or logistic model, as a function of its parameters θ."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..losses import LogLoss, Loss, SoftmaxLoss, SquaredError, softmax


class Curvature(NamedTuple):
    """The least and the greatest eigenvalue of the Hessian."""

    least: float
    most: float

    @property
    def condition(self) -> float:
        return self.most / self.least

    @property
    def limit(self) -> float:
        """On a quadratic bowl, batch descent converges exactly when its rate is below this."""
        return 2 / self.most

    @property
    def fastest(self) -> float:
        return 2 / (self.least + self.most)


@dataclass(frozen=True)
class LinearCost:
    """The mean loss of the scores Xθ + offset, plus ½ Σ penalty·θ²."""

    X: Floats
    y: Floats
    loss: Loss
    penalty: Floats
    offset: float = 0.0

    @property
    def rows(self) -> int:
        return len(self.y)

    @cached_property
    def factor(self) -> float:
        """The MSE is twice the mean of ½(y − ŷ)²."""
        return 2.0 if isinstance(self.loss, SquaredError) else 1.0

    @cached_property
    def is_penalised(self) -> bool:
        return bool(np.any(self.penalty))

    def zeros(self) -> Floats:
        return np.zeros(self.X.shape[1:] + self.y.shape[1:])

    def value(self, theta: Floats) -> float:
        losses = self.loss.value(self.y, self.X @ theta + self.offset)
        fine = (self.penalty * theta.T**2).sum() / 2 if self.is_penalised else 0.0
        return float(self.factor * (losses.sum() / len(losses)) + fine)

    def values(self, thetas: Floats) -> Floats:
        """The cost at many points at once, one a row, for drawing its map. Not for softmax."""
        losses = self.loss.value(self.y, thetas @ self.X.T + self.offset)
        return np.asarray(self.factor * losses.mean(axis=1) + thetas**2 @ self.penalty / 2)

    def gradient(self, theta: Floats, rows: Ints | None = None) -> Floats:
        """(2/m) Xᵀ(Xθ − y) for the MSE and (1/m) Xᵀ(p − y) for log loss, over the given rows."""
        X, y = (self.X, self.y) if rows is None else (self.X.take(rows, 0), self.y.take(rows, 0))
        errors = self.loss.gradient(y, X.dot(theta) + self.offset)
        slopes = self.factor / len(y) * X.T.dot(errors)
        return slopes + (self.penalty * theta.T).T if self.is_penalised else slopes

    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        """Under softmax the two share their exponentials, which are most of the work."""
        if theta.ndim == 1:
            return self.value(theta), self.gradient(theta)
        scores = self.X @ theta
        scores -= scores.max(axis=1, keepdims=True)
        earned = np.vdot(scores, self.y)
        totals = np.exp(scores, out=scores).sum(axis=1, keepdims=True)
        scores /= totals
        scores -= self.y
        pull = self.penalty[:, None] * theta
        value = (np.log(totals).sum() - earned) / self.rows + np.vdot(pull, theta) / 2
        return float(value), self.X.T @ scores / self.rows + pull

    def diagonal(self, theta: Floats) -> Floats:
        """Of the Hessian, in θ's shape, where every row has the same score. Never 0."""
        curve = self.factor * self.loss.hessian(self.y[:1], self.X[:1] @ theta + self.offset)[0]
        squares = np.einsum("ij,ij->j", self.X, self.X) / self.rows
        return np.maximum(np.multiply.outer(curve, squares) + self.penalty, 1e-12).T

    def hessian(self, theta: Floats) -> Floats:
        """Second derivatives, with respect to θ flattened."""
        scores = self.X @ theta + self.offset
        if scores.ndim == 1:
            weights = self.factor * self.loss.hessian(self.y, scores)
            return self.X.T * weights @ self.X / self.rows + np.diag(self.penalty)
        p = softmax(scores)
        shares = (self.X[:, :, None] * p[:, None, :]).reshape(self.rows, -1)
        same_class = np.kron(np.ones((len(theta),) * 2), np.eye(p.shape[1]))
        own = np.repeat(self.X.T @ shares, p.shape[1], axis=0) * same_class
        penalty = np.diag(np.repeat(self.penalty, p.shape[1]))
        return np.asarray((own - shares.T @ shares) / self.rows + penalty)

    @cached_property
    def sharpness(self) -> float:
        """The most that one row's loss can curve as its score changes."""
        return {LogLoss: 1 / 4, SoftmaxLoss: 1 / 2}.get(type(self.loss), 2.0)

    @cached_property
    def curvature(self) -> Curvature:
        """Exact for the MSE; for log loss, that of the quadratic bowl that bounds it."""
        # Singular values of X keep the small eigenvalues that forming XᵀX would round away.
        root = np.vstack([self.X * np.sqrt(self.sharpness / self.rows), np.diag(self.penalty**0.5)])
        values = np.linalg.svd(root, compute_uv=False)
        # Descent never moves along a flat direction, such as that of a repeated column.
        curved = values[values > values[0] * 1e-14] ** 2
        return Curvature(float(curved[-1]), float(curved[0]))

    def safe_rate(self, batch_size: int) -> float:
        """A rate at which batches of this size cannot run away.

        All rows together curve by λmax. One row alone curves by its squared norm, and a batch
        lies between the two.
        """
        if batch_size >= self.rows:
            return min(self.curvature.fastest, 0.9 * self.curvature.limit)
        one_row = self.sharpness * (self.X**2).sum(axis=1).max() + self.penalty.max()
        return float(1 / (self.curvature.most + (one_row - self.curvature.most) / batch_size))
