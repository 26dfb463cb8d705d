"""From a table to the cost that a solver minimises, and from its θ back to a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, encoding, losses
from ..arrays import Floats, Labels
from ..stepping import Stop
from . import scaling
from .cost import LinearCost
from .model import LinearModel


@dataclass(frozen=True)
class Problem:
    cost: LinearCost
    encoding: encoding.Encoding
    scaling: scaling.Scaling
    classes: Labels | None

    def model(self, theta: Floats, stop: Stop = Stop.CONVERGED) -> LinearModel:
        intercept, coefficients = self.scaling.in_data_units(theta)
        return LinearModel(intercept, coefficients, self.encoding, self.classes, stop)


def pose(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: str = "squared_error",
    l2: float = 0.0,
    categorical: Sequence[int] = (),
    standardise: bool = True,
) -> Problem:
    table = checks.features(X)
    measure, target, classes = losses.named(loss, y, len(table))
    encoder = encoding.learn(table, categorical, baseline=True)
    columns = encoder.apply(table)
    standard = scaling.standardise(columns.T)
    scaler = standard if standardise else scaling.leave_alone(columns)
    # The penalty is on standardised weights either way, so scaling never moves the minimum.
    penalty = np.append(0.0, l2 * (standard.spread / scaler.spread) ** 2)
    columns -= scaler.centre  # in place, as this can be most of the memory
    columns /= scaler.spread
    cost = LinearCost(scaling.with_ones(columns), target, measure, penalty)
    return Problem(cost, encoder, scaler, classes)
