"""A tree on histograms while it grows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, Pairs
from .given import NOTHING, Given
from .plan import NO_STEP, Route
from .tree import LEAF, Split, Tree


class Seed(NamedTuple):
    """What one tree is grown from."""

    g: Floats
    h: Floats
    rows: Ints
    given: Given = NOTHING
    columns: Callable[[int], Bools] | None = None  # those that a node at this depth may use


class Growth(NamedTuple):
    tree: Tree
    ends: Ints  # each drawn row's leaf
    sizes: list[int]  # of each node, in drawn rows
    offers: Callable[[], dict[int, Split]]  # the best split of every node that had one


@dataclass(slots=True, eq=False)
class Node:
    """A leaf that is worth searching. It can be worked out, and yet never join its tree."""

    tree: int  # among those that grow side by side
    table: int  # and among their tables
    label: int  # by which its rows are known
    size: int
    total: complex  # G + iH
    depth: int = 0
    barred: Bools | None = None  # the features that it may not use, if any
    path: str | None = None  # the way to it, in a tree that has given splits
    # Its best split.
    gain: float = -inf
    step: int = NO_STEP  # on the table's route, unless the split is given
    taken: complex = 0j  # the sums up to that step
    order: Ints | None = None  # of its categories
    last: bool = False  # its children could never be split
    bars: Pairs | None = None  # its histogram, from which a child's can come by subtraction
    # Once its rows are divided.
    halves: int = 0  # the left one's label; the right one's is the next
    children: Sequence["Node"] = ()  # those that were searched
    # Once it is part of the tree.
    number: int = 0
    left: int = LEAF


class Stem:
    """One tree's nodes."""

    def __init__(self, table: int, route: Route, seed: Seed) -> None:
        self.table, self.route, self.seed = table, route, seed
        self.searched: list[Node] = []
        self.asked: list[Node] = []  # those that are split, in that order
        self.given: dict[Node, Split] = {}

    def ask(self, node: Node) -> Sequence[Node]:
        """Make a leaf's best split part of the tree. Returns the new leaves that were searched."""
        node.left = left = 2 * len(self.asked) + 1
        self.asked.append(node)
        for child in node.children:
            child.number = left + child.label - node.halves
        self.searched += node.children
        return node.children

    def finished(self, ends: Ints, sizes: list[int]) -> Growth:
        """A root, and then two children for each split. `sizes` are by label."""
        route, size = self.route, 2 * len(self.asked) + 1
        steps, left, gains = [NO_STEP] * size, [LEAF] * size, [0.0] * size
        groups: dict[int, Floats] = {}
        rows = [len(self.seed.rows)]
        for node in self.asked:
            own = node.number
            rows += sizes[node.halves : node.halves + 2]
            steps[own], left[own], gains[own] = node.step, node.left, node.gain
            if route.levels and (members := route.members(node.step, node.order)) is not None:
                groups[own] = members
        taken = np.array(steps)
        features, thresholds = route.features[taken], route.thresholds[taken]
        gaps_left, values = route.missing_left[taken], np.zeros(size)
        for node, split in self.given.items():
            if node.left != LEAF:
                own = node.number
                features[own], thresholds[own] = split.feature, split.threshold
                gaps_left[own] = split.missing_left
                groups |= {} if split.members is None else {own: split.members}
        for node in self.searched:  # a round's record keeps them
            node.bars, node.children = None, ()
        tree = Tree(
            features, thresholds, np.array(gains), gaps_left, np.array(left), values, groups
        )
        return Growth(tree, ends, rows, partial(_offers, route, self.searched, self.given))


def _offers(route: Route, nodes: list[Node], given: dict[Node, Split]) -> dict[int, Split]:
    return {
        node.number: given.get(node) or route.split(node.step, node.order, node.gain)
        for node in nodes
        if node.gain > -inf
    }
