"""Which rows and columns a tree of XGBoost or LightGBM sees, and how much each row counts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..stepping import randomness


def by_class(
    weights: Floats | None, y: Floats, positive: float, balance: bool = False
) -> Floats | None:
    """Class 1 counts `positive` times. With `balance`, the rarer counts as much as the other."""
    if positive == 1 and not balance:
        return weights
    counts = np.array([len(y) - y.sum(), y.sum()])
    factors = counts.max() / counts if balance else np.array([1, positive])
    return np.asarray(factors[y.astype(np.intp)] * (1.0 if weights is None else weights))


def some_rows(rows: int, share: float, random: np.random.Generator) -> Bools:
    """Each with this chance, and at least one."""
    used = np.asarray(random.random(rows) < share)
    used[random.integers(rows)] |= not used.any()
    return used


def some_columns(features: Ints, share: float, random: np.random.Generator) -> Ints:
    """This share, rounded down, and at least one."""
    return np.sort(random.permutation(features)[: max(int(share * len(features)), 1)])


@dataclass(frozen=True, eq=False)
class Columns:
    """A tree's columns. Each level draws from those, and each node from its level's."""

    width: int
    features: Ints
    by_level: float = 1.0
    by_node: float = 1.0
    seed: int = 0

    def draws(self) -> Callable[[int], Bools]:
        """For one growing of the tree: from a node's depth to the columns that it may use."""
        random = randomness(self.seed, 0)

        @cache
        def of_level(depth: int) -> Ints:
            return some_columns(self.features, self.by_level, random)

        def of_node(depth: int) -> Bools:
            usable, own = np.zeros(self.width, dtype=bool), of_level(depth)
            usable[own if self.by_node == 1 else some_columns(own, self.by_node, random)] = True
            return usable

        return of_node
