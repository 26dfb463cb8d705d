"""A tree on histograms, from its seed to its arrays."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .given import NOTHING, Given, check_made
from .histograms import Pairs
from .plan import Best, Plan
from .tree import LEAF, Split, Tree

UNSPLIT = Best(0.0, -1, 0, 0)


class Seed(NamedTuple):
    """What one tree is grown from."""

    g: Floats
    h: Floats
    rows: Ints
    given: Given = NOTHING
    columns: Callable[[int], Bools] | None = None  # those that a node at this depth may use


class Growth(NamedTuple):
    tree: Tree
    ends: Ints  # each row's leaf
    offers: Callable[[], dict[int, Split]]  # the best split of every node that had one


class Place(NamedTuple):
    """Where a tree stands among those that grow beside it."""

    seed: Seed
    table: int
    start: int  # of its table's rows in the stack
    offset: int  # from a row's number in the stack to the place of its g and h


class Leaf:
    usable: Bools | None = None  # the features still worth trying, if not all
    bars: Pairs | None = None  # its histogram, while a child could come from it by subtraction
    best: Best | None = None
    children: Sequence["Leaf"] = ()
    last = False  # to be split, so that its children need no search

    def __init__(self, place: Place, path: str, rows: Ints, total: complex) -> None:
        self.place, self.path, self.rows, self.total = place, path, rows, total


class Growing:
    """A tree so far."""

    def __init__(self, root: Leaf) -> None:
        self.seed, self.nodes, self.leaves = root.place.seed, [root], 1
        self.asking: list[int] = []

    @property
    def made(self) -> set[str]:
        """The way to each split."""
        return {self.nodes[node].path for node in self.asking}

    def split(self, node: int) -> tuple[int, int]:
        """Take a leaf's best split, once its children have been worked out."""
        self.asking.append(node)
        self.nodes += self.nodes[node].children
        self.leaves += 1
        return len(self.nodes) - 2, len(self.nodes) - 1

    def finished(self, plan: Plan) -> Growth:
        size, start = len(self.nodes), self.nodes[0].place.start
        offered = [leaf.best for leaf in self.nodes]
        taken, left = [UNSPLIT] * size, [LEAF] * size
        for order, node in enumerate(self.asking):
            taken[node], left[node] = offered[node] or UNSPLIT, 2 * order + 1
        ends = np.zeros(start + len(self.seed.g), dtype=np.intp)
        for node, leaf in enumerate(self.nodes):
            if left[node] == LEAF:
                ends[leaf.rows] = node
        slots, members = np.array([best.slot for best in taken]), {}
        if plan.has_categories:
            grouping = (plan.cuts.take(slots) < 0).nonzero()[0].tolist()
            members = {node: plan.members(taken[node]) for node in grouping}
        tree = Tree(
            plan.features.take(slots),
            plan.thresholds.take(slots),
            np.array([best.gain for best in taken], dtype=np.float64),
            plan.missing_left.take(slots),
            np.array(left, dtype=np.intp),
            np.zeros(size),
            members,
        )
        if self.seed.given.splits:
            check_made(self.seed.given.splits, self.made)
            for node in self.asking:
                if own := taken[node].given:
                    tree.feature[node], tree.threshold[node] = own.feature, own.threshold
                    tree.missing_left[node] = own.missing_left
                    members |= {} if own.members is None else {node: own.members}
        return Growth(tree, ends[start:], partial(_offers, plan, offered))


def _offers(plan: Plan, offered: list[Best | None]) -> dict[int, Split]:
    return {node: plan.split(best) for node, best in enumerate(offered) if best}
