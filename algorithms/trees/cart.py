"""scikit-learn's kind of tree (Breiman and others, 1984): its limits, its gains and its answers."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

import numpy as np

from .. import checks
from ..arrays import Floats, Ints
from . import exact
from .gain import TINY, Gini, Rule
from .given import NO_SPLITS, Splits
from .tree import Tree

MaxFeatures = int | float | str | None  # a number of columns, a share, a name below, or all
FEATURE_RULES = {"sqrt": math.sqrt, "log2": math.log2}


@dataclass(frozen=True)
class Limits:
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: MaxFeatures = None  # drawn anew for each node

    def __post_init__(self) -> None:
        checks.whole(1, max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf or 0)
        checks.whole(2, min_samples_split=self.min_samples_split or 0)
        most = self.max_features
        if isinstance(most, str):
            checks.one_of(FEATURE_RULES, max_features=most)
        elif isinstance(most, Real) and not isinstance(most, Integral):
            checks.share(max_features=float(most))
        else:
            checks.whole(1, max_features=most)  # type: ignore[arg-type]

    @classmethod
    def of(cls, settings: Any, **changes: Any) -> "Limits":
        """From the settings of the same names."""
        return cls(**{each.name: getattr(settings, each.name) for each in fields(cls)} | changes)

    def features(self, width: int) -> int:
        """How many of this many columns a node may choose among."""
        most = width if self.max_features is None else self.max_features
        if isinstance(most, str):
            return max(int(FEATURE_RULES[most](width)), 1)
        return min(int(most), width) if isinstance(most, Integral) else max(int(most * width), 1)

    def draw(self, width: int, random: np.random.Generator) -> exact.Draw | None:
        """If none of the columns drawn for a node varies there, more are drawn until one does."""
        count = self.features(width)

        def some(node: exact.Node, _depth: int) -> Ints:
            order = random.permutation(width)
            columns = (node.values[feature].take(node.rows) for feature in order)
            first = next((n for n, own in enumerate(columns) if (own != own[0]).any()), 0)
            return order[: max(count, first + 1)]

        return some if count < width else None


def amounts(y: Floats, classes: int, weights: Floats) -> tuple[Floats, Rule]:
    """What to sum on each side of a cut, so that its gain is the fall in squared error or Gini.

    `classes` is 0 for a number.
    """
    if not classes:
        return weights * (y - y.mean()), Rule()
    if classes == 2:
        return weights * (2 * y - 1) / 2**0.5, Rule()  # Gini's gains, from one sum in place of two
    return weights * (y == np.arange(classes)[:, None]), Gini()


def grow(
    root: exact.Node,
    y: Floats,
    classes: int,
    weights: Floats,
    limits: Limits,
    given: Splits = NO_SPLITS,
    draw: exact.Draw | None = None,
) -> Tree:
    """A tree on the rows of `root`, with its answers."""
    g, rule = amounts(y, classes, weights)
    search = exact.SortedSearch(g, weights, rule, min_samples_leaf=limits.min_samples_leaf)
    tree, leaf_of_row = exact.grow(
        root, search, limits.max_depth, y, 0, given, draw, limits.min_samples_split
    )
    return answering(tree, leaf_of_row, y, classes, weights)


def answering(tree: Tree, ends: Ints, y: Floats, classes: int, weights: Floats) -> Tree:
    """Each node answers with its rows' weighted mean, or each class's share of their weight."""
    cover = tree.totals(ends, weights)
    if classes:
        sums = np.array([tree.totals(ends, weights * (y == code)) for code in range(classes)])
    else:
        sums = tree.totals(ends, weights * y)
    return tree.with_values((sums / np.maximum(cover, TINY)).T.copy(), cover)
