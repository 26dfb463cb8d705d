"""A tree as flat arrays with an entry for each node. Nodes are numbered as they were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, paired
from .routing import Rows

LEAF = -1
FEW_PAIRS = 100_000  # of a value and a member: comparing them all is quicker than `isin`


class Split(NamedTuple):
    """A row goes left if its value is at most `threshold` or, for a category, among `members`."""

    feature: int
    threshold: float
    gain: float = 0.0
    missing_left: bool = True
    members: Floats | None = None

    def sends_left(self, values: Floats) -> Bools:
        if self.members is not None:
            if len(self.members) * values.size > FEW_PAIRS:
                return np.isin(values, self.members)
            return np.asarray(np.equal.outer(self.members, values).any(axis=0))
        return ~(values > self.threshold) if self.missing_left else values <= self.threshold


NO_SPLIT = Split(LEAF, np.nan)


@dataclass(frozen=True, eq=False)
class Tree:
    feature: Ints  # LEAF where the node asks nothing
    threshold: Floats
    gain: Floats
    missing_left: Bools
    left: Ints  # the right child is the next node
    value: Floats  # what a row that ends here adds to its score
    members: Mapping[int, Floats] = field(default_factory=dict)
    cover: Floats | None = None  # how much of the training rows reached each node

    def split(self, node: int) -> Split:
        feature, threshold, gain = self.feature[node], self.threshold[node], self.gain[node]
        return Split(
            int(feature),
            float(threshold),
            float(gain),
            bool(self.missing_left[node]),
            self.members.get(node),
        )

    def splits(self) -> list[int]:
        """The nodes that ask a question, in the order in which they were split."""
        asking = np.flatnonzero(self.feature != LEAF)
        return list(asking[self.left[asking].argsort()].tolist())

    def children(self, node: int) -> tuple[int, int]:
        return int(self.left[node]), int(self.left[node]) + 1

    def leaves(self) -> list[int]:
        made = [0, *(child for node in self.splits() for child in self.children(node))]
        return [node for node in made if self.feature[node] == LEAF]

    def paths(self) -> dict[str, int]:
        """The nodes that ask a question, by the way from the root: "", "L", "R", "LL"…"""
        ways, asking = {0: ""}, self.splits()
        for node in asking:
            left, right = self.children(node)
            ways[left], ways[right] = ways[node] + "L", ways[node] + "R"
        return {ways[node]: node for node in asking}

    def route(self, X: Floats) -> dict[int, Ints]:
        """The rows that pass through each node."""
        rows = {0: np.arange(len(X))}
        for node in self.splits():
            split, (left, right) = self.split(node), self.children(node)
            goes_left = split.sends_left(X[:, split.feature].take(rows[node]))
            rows[left], rows[right] = (
                rows[node].compress(goes_left),
                rows[node].compress(~goes_left),
            )
        return rows

    def apply(self, X: Floats) -> Ints:
        """The leaf that each row ends in."""
        return Rows(X).look_up(self, np.arange(len(self.feature)))

    def predict(self, X: Floats) -> Floats:
        return Rows(X).look_up(self, self.value)

    def totals(self, ends: Ints, amounts: Floats | Bools | None = None) -> Floats:
        """For each node, its rows' number or sum of `amounts`, given the leaf that each ends in."""
        at_leaves = np.bincount(ends, amounts, minlength=len(self.feature))
        return np.array(self._upwards(at_leaves.tolist()), dtype=np.float64)

    def sums(self, ends: Ints, g: Floats, h: Floats) -> tuple[Floats, Floats]:
        """The `totals` of g and of h, in one pass."""
        at_leaves = np.zeros(len(self.feature), complex)
        np.add.at(at_leaves, ends, paired(g, h))
        both = np.array(self._upwards(at_leaves.tolist()), complex)
        return both.real, both.imag.copy()

    def _upwards(self, sums: list[Any]) -> list[Any]:
        left = self.left.tolist()
        for node in reversed((self.feature != LEAF).nonzero()[0].tolist()):  # children come later
            sums[node] = sums[left[node]] + sums[left[node] + 1]
        return sums

    def with_values(self, value: Floats, cover: Floats | None = None) -> "Tree":
        asks = self.feature, self.threshold, self.gain, self.missing_left, self.left
        return Tree(*asks, value, self.members, self.cover if cover is None else cover)

    def without(self, nodes: Sequence[int]) -> "Tree":
        """These nodes become leaves. Every node keeps its number."""
        feature = self.feature.copy()
        feature[list(nodes)] = LEAF
        return replace(self, feature=feature)


class Sapling:
    """A tree that is still growing."""

    def __init__(self) -> None:
        self.splits: dict[int, Split] = {}
        self.paths = [""]  # the way to each node
        self.made: set[str] = set()  # and to each split

    def add(self, node: int, split: Split) -> int:
        """Split a leaf, and return its left child."""
        self.splits[node], path = split, self.paths[node]
        self.paths += path + "L", path + "R"
        self.made.add(path)
        return 2 * len(self.splits) - 1

    def tree(self) -> Tree:
        size = 2 * len(self.splits) + 1
        splits, left = [NO_SPLIT] * size, [LEAF] * size
        for order, (node, split) in enumerate(self.splits.items()):
            splits[node], left[node] = split, 2 * order + 1
        feature, threshold, gain, missing_left, members = zip(*splits, strict=True)
        return Tree(
            np.array(feature, dtype=np.intp),
            np.array(threshold, dtype=np.float64),
            np.array(gain, dtype=np.float64),
            np.array(missing_left, dtype=bool),
            np.array(left, dtype=np.intp),
            np.zeros(size),
            {node: members[node] for node in self.splits if members[node] is not None},
        )
