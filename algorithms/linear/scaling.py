"""Put columns on one scale for the solver, and its answer back into the data's units."""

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


def standardise(X: Floats) -> Scaling:
    """Mean 0 and spread 1 for each column.

    Indicators are only centred: dividing a rare one by its tiny spread would give a few rows a
    huge norm, and SGD a tiny safe rate.
    """
    constant = X.min(axis=0) == X.max(axis=0)
    indicator = ((X == 0) | (X == 1)).all(axis=0)
    return Scaling(
        centre=np.where(constant, X[0], X.mean(axis=0)),
        spread=np.where(constant | indicator, 1.0, X.std(axis=0)),
    )


def leave_alone(X: Floats) -> Scaling:
    return Scaling(np.zeros(X.shape[1]), np.ones(X.shape[1]))


def with_ones(X: Floats) -> Floats:
    """A first column of ones makes the intercept one more coefficient."""
    return np.ascontiguousarray(np.column_stack([np.ones(len(X)), X]))
