"""Many trees in one set of arrays, so that all their nodes can be worked on at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Bools, Floats, Ints
from .symmetric import SymmetricTree
from .tree import LEAF, Tree


@dataclass(frozen=True, eq=False)
class Grove:
    """As a `Tree`, with the nodes of each tree after those of the last."""

    roots: Ints
    feature: Ints
    threshold: Floats
    missing_left: Bools
    left: Ints
    value: Floats  # by node and score
    cover: Floats
    members: Mapping[int, Floats]

    def goes_left(self, X: Floats) -> Bools:
        """Every node's answer for every row, whether or not the row gets there."""
        answers = np.zeros((len(self.left), len(X)), dtype=bool)
        for feature in np.unique(self.feature[self.feature != LEAF]):
            asking = np.flatnonzero(self.feature == feature)
            values = np.ascontiguousarray(X[:, feature])
            if groups := [node for node in asking.tolist() if node in self.members]:
                answers[groups] = _among(values, [self.members[node] for node in groups])
                asking = np.setdiff1d(asking, groups, assume_unique=True)
            below = values <= self.threshold[asking, None]
            if (missing := np.isnan(values)).any():
                below[:, missing] = self.missing_left[asking, None]
            answers[asking] = below
        return answers

    def apply(self, X: Floats) -> Ints:
        """By tree and row, the leaf. On few rows this is far quicker than a tree at a time."""
        answers, (_parent, levels) = self.goes_left(X), self.levels()
        sizes = np.diff(self.roots, append=len(self.left))
        numbers = np.arange(len(self.left)) - self.roots.repeat(sizes)  # each in its own tree
        numbers = numbers.astype(np.min_scalar_type(sizes.max()))
        ends = np.empty((0, len(X)), dtype=numbers.dtype)
        for level in reversed(levels):  # where every row would end, were it at each of these nodes
            asking = (self.feature[level] != LEAF).nonzero()[0]
            left, right = ends[: len(asking)], ends[len(asking) :]
            left -= right  # picking by arithmetic is far quicker than `where`
            left *= answers.take(level[asking], 0).view(np.uint8)
            left += right
            ends = numbers[level].repeat(len(X)).reshape(len(level), len(X))
            ends[asking] = left
        return np.asarray(ends + self.roots[:, None])

    def levels(self) -> tuple[Ints, list[Ints]]:
        """Each node's parent, and the nodes at each depth: the left children, then the right."""
        parent, level, levels = np.arange(len(self.left)), self.roots, []
        while len(level):  # from the roots, since pruning leaves nodes that nothing leads to
            levels.append(level)
            asking = level[self.feature[level] != LEAF]
            children = self.left[asking] + np.array([[0], [1]])
            parent[children], level = asking, children.ravel()
        return parent, levels

    def paths(self) -> tuple[Ints, Ints]:
        """Each node's parent, and for each leaf a row of the nodes from it up to its root."""
        parent, levels = self.levels()
        nodes = np.concatenate(levels)
        ways = [nodes[self.feature[nodes] == LEAF]]
        for _above in levels[2:]:
            ways.append(parent[ways[-1]])
        return parent, np.column_stack(ways)

    def followed(self, parent: Ints) -> Floats:
        """The share of its parent's cover that each node took. A root's is 1."""
        above = self.cover[parent]
        shares = np.divide(self.cover, above, out=np.zeros(len(above)), where=above > 0)
        shares[self.roots] = 1
        return shares


def _among(values: Floats, groups: list[Floats]) -> Bools:
    """By group and value: whether it is a member. Each level is asked once."""
    members = np.concatenate(groups)
    levels = np.append(np.unique(members), np.nan)  # the last stands for all other values
    table = np.zeros((len(groups), len(levels)), dtype=bool)
    table[np.arange(len(groups)).repeat(list(map(len, groups))), levels.searchsorted(members)] = (
        True
    )
    places = levels.searchsorted(values)
    return table.take(np.where(levels[places] == values, places, -1), axis=1)


def plain(tree: Tree | SymmetricTree) -> Tree:
    """A symmetric tree node by node, with its last question at the root.

    The order changes no prediction. It does change Shapley values, and this one is CatBoost's.
    """
    if isinstance(tree, Tree):
        return tree
    assert tree.cover is not None
    level, left, leaves = _skeleton(len(tree.features))
    covers = [tree.cover[leaves]]
    while len(covers[0]) > 1:
        covers.insert(0, covers[0][::2] + covers[0][1::2])
    value = np.zeros((len(level), *tree.value.shape[1:]))
    value[-len(leaves) :] = tree.value[leaves]
    return Tree(
        np.append(tree.features, LEAF).astype(np.intp)[level],
        np.append(tree.thresholds, np.nan)[level],
        np.zeros(len(level)),
        np.ones(len(level), dtype=bool),
        left,
        value,
        cover=np.concatenate(covers),
    )


@cache
def _skeleton(depth: int) -> tuple[Ints, Ints, Ints]:
    """Each node's question (−1 for none) and left child, and the leaves' indices, bits reversed."""
    level = (depth - 1 - np.arange(depth + 1)).repeat(2 ** np.arange(depth + 1))
    left = np.where(level < 0, LEAF, 2 * np.arange(len(level)) + 1)
    return level, left, np.arange(2**depth).reshape((2,) * depth).T.ravel()


def of(trees: Sequence[Tree]) -> Grove:
    sizes = [len(tree.left) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees])

    members = {
        root + node: own
        for root, tree in zip(roots.tolist(), trees, strict=True)
        for node, own in tree.members.items()
    }
    return Grove(
        roots,
        joined("feature"),
        joined("threshold"),
        joined("missing_left"),
        joined("left") + roots.repeat(sizes),
        joined("value").reshape(sum(sizes), -1),
        joined("cover").astype(np.float64),
        members,
    )
