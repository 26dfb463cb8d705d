"""Put columns on one scale for the solver, and its answer back into the data's units."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class Scaling:
    centre: Floats
    spread: Floats

    def apply(self, X: Floats) -> Floats:
        return (X - self.centre) / self.spread

    def in_data_units(self, theta: Floats) -> tuple[Floats, Floats]:
        """The intercept and coefficients that predict from X what θ predicts from scaled X."""
        coefficients = (theta[1:].T / self.spread).T
        return theta[0] - self.centre @ coefficients, coefficients


def standardise(columns: Iterable[Floats]) -> Scaling:
    """Mean 0 and spread 1 for each column.

    Indicators are only centred: dividing a rare one by its tiny spread would give a few rows a
    huge norm, and SGD a tiny safe rate.
    """
    return Scaling(*np.array([_centre_and_spread(column) for column in columns]).T)


def _centre_and_spread(column: Floats) -> tuple[float, float]:
    if column.min() == column.max():
        return column[0], 1.0
    return column.mean(), 1.0 if ((column == 0) | (column == 1)).all() else column.std()


def leave_alone(X: Floats) -> Scaling:
    return Scaling(np.zeros(X.shape[1]), np.ones(X.shape[1]))


def with_ones(X: Floats) -> Floats:
    """A first column of ones makes the intercept one more coefficient."""
    wider = np.ones((len(X), X.shape[1] + 1))
    wider[:, 1:] = X
    return wider
