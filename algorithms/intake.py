"""From the caller's columns to those that a model's trees ask about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Intake:
    build: Callable[[Floats], Floats]
    sources: Ints  # for each built column, the caller's that it comes from
    width: int
    names: checks.Names

    def __call__(self, X: ArrayLike) -> Floats:
        return self.build(self.table(X))

    def table(self, X: ArrayLike) -> Floats:
        """The caller's columns, in the order of training."""
        return checks.features(X, self.width, self.names)


def of(
    X: ArrayLike,
    build: Callable[[Floats], Floats] = np.asfortranarray,
    sources: Sequence[int] | None = None,
) -> Intake:
    """For a model that is trained on X. By default its trees ask about X's own columns."""
    width = np.shape(X)[1]
    return Intake(
        build, np.array(range(width) if sources is None else sources), width, checks.names(X)
    )
