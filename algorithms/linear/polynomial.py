"""Polynomial regression is least squares on the powers of x."""

from dataclasses import dataclass

import numpy as np

from .. import checks
from ..arrays import Floats
from . import least_squares
from .model import LinearModel


@dataclass(frozen=True)
class Polynomial:
    middle: float
    reach: float
    linear: LinearModel

    def powers(self, x: Floats) -> Floats:
        return powers((x - self.middle) / self.reach, len(self.linear.coefficients))

    def predict(self, x: Floats) -> Floats:
        return self.linear.scores(self.powers(x))


def powers(x: Floats, degree: int) -> Floats:
    return x[:, None] ** np.arange(1, degree + 1)


def fit(x: Floats, y: Floats, degree: int, l2: float = 0.0) -> Polynomial:
    """x is first mapped onto −1…1, where its powers stay small and distinct."""
    checks.whole(1, degree=degree)
    middle, reach = float(x.max() + x.min()) / 2, float(np.ptp(x)) / 2 or 1.0
    linear = least_squares.fit(powers((x - middle) / reach, degree), y, least_squares.Settings(l2))
    return Polynomial(middle, reach, linear)
