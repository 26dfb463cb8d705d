"""θ = (XᵀX)⁻¹Xᵀy as a textbook works it, and what that costs. To fit, use `least_squares`."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class Working:
    gram: Floats  # XᵀX
    moment: Floats  # Xᵀy
    inverse: Floats | None  # None when one column of X can be made from the others
    theta: Floats | None


def work(X: Floats, y: Floats) -> Working:
    gram, moment = X.T @ X, X.T @ y
    lengths = np.sqrt(np.diag(gram))
    # Rounding hides a zero determinant, so the rank is judged on columns of one length.
    if not lengths.all() or np.linalg.matrix_rank(gram / np.outer(lengths, lengths)) < len(gram):
        return Working(gram, moment, None, None)
    inverse = np.linalg.inv(gram).astype(np.float64)
    return Working(gram, moment, inverse, inverse @ moment)


def solve(X: Floats, y: Floats) -> Floats:
    """The quickest exact route: elimination on XᵀX, with no inverse."""
    return np.linalg.solve(X.T @ X, X.T @ y).astype(np.float64)


class Multiplications(NamedTuple):
    gram: float
    moment: float
    elimination: float
    predictions: float  # Xθ, over all of descent's steps
    gradients: float

    @property
    def exact(self) -> float:
        return self.gram + self.moment + self.elimination

    @property
    def descent(self) -> float:
        return self.predictions + self.gradients


def multiplications(m: int, n: int, steps: int) -> Multiplications:
    """For m rows and n columns. XᵀX is symmetric, so only half of it is computed."""
    return Multiplications(
        gram=m * n * (n + 1) / 2,
        moment=m * n,
        elimination=(n**3 - n) / 3 + n**2,
        predictions=steps * m * n,
        gradients=steps * m * n,
    )
