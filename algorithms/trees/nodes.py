"""The nodes of trees that grow side by side, as arrays with an entry for each."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .plan import Plan
from .sweep import Bests
from .tree import LEAF, Split, Tree

ROOM = 130  # nodes for each tree, at first


class Growth(NamedTuple):
    tree: Tree
    ends: Ints  # each row's leaf
    offers: Callable[[], dict[int, Split]]  # the best split of every node that had one


class Nodes:
    """Numbered as they are worked out, the roots first. Not all become part of their tree."""

    def __init__(self, plan: Plan, trees: int) -> None:
        self.plan, self.trees, self.count, room = plan, trees, trees, ROOM * trees
        self.tree, self.parent, self.left, self.depth, self.size, self.slot = np.zeros(
            (6, room), dtype=np.intp
        )
        self.tree[:trees] = range(trees)
        self.total, self.on_left = np.zeros((2, room), dtype=np.complex128)  # G + iH
        self.gain = np.full(room, -np.inf)  # of its best split, which is at `slot` in the plan
        self.order = np.zeros((room, plan.grouped.shape[1]), dtype=np.intp)  # of its categories
        self.usable = np.zeros((room, len(plan.stack.gaps)), dtype=bool)  # by its children
        self.given: dict[int, Split] = {}  # in place of a slot

    def add_children(self, parents: Ints) -> int:
        """Two for each. Returns the first."""
        first = self.count
        self.count += 2 * len(parents)
        if self.count > len(self.gain):
            for name, own in vars(self).items():
                if isinstance(own, np.ndarray):
                    more = np.zeros((self.count, *own.shape[1:]), own.dtype)
                    setattr(self, name, np.concatenate([own, more]))
            self.gain[first:] = -np.inf
        self.left[parents] = np.arange(first, self.count, 2)
        twice = self.parent[first : self.count] = parents.repeat(2)
        self.tree[first : self.count] = self.tree.take(twice)
        return first

    def describe(self, parents: Ints, first: int, sizes: Ints) -> None:
        """What a search must know of the newest children."""
        last, on_left = self.count, self.on_left.take(parents)
        self.size[first:last] = sizes
        self.depth[first:last] = self.depth.take(self.parent[first:last]) + 1
        self.total[first:last:2] = on_left
        self.total[first + 1 : last : 2] = self.total.take(parents) - on_left

    def note(self, searched: Ints, bests: Bests) -> None:
        self.gain[searched], self.slot[searched] = bests.gains, bests.slots
        self.on_left[searched] = bests.lefts
        if bests.orders.size:
            self.order[searched] = bests.orders
        if bests.usable is not None:
            self.usable[searched] = bests.usable

    def finished(self, asked: Ints, ends_of: Callable[[Ints], list[Ints]]) -> list[Growth]:
        """The trees in which these nodes are split, in this order.

        `ends_of` gives each tree's rows' leaves, from the leaf that each node is or lies under.
        """
        plan, roots = self.plan, np.arange(self.trees + 1)
        asked = asked.take(self.tree.take(asked).argsort(kind="stable"))
        # All the trees end to end: a root, and then two children for each split.
        owners = self.tree.take(asked)
        starts = 2 * owners.searchsorted(roots) + roots
        lefts = np.arange(1, 2 * len(asked), 2) + owners
        members = np.empty(size := starts.item(-1), dtype=np.intp)
        members[starts[:-1]] = roots[:-1]
        members[lefts] = children = self.left.take(asked)
        members[lefts + 1] = children + 1
        places = np.full(self.count, -1)
        places[members] = np.arange(size)
        asking, (slots, left), gain = places.take(asked), np.full((2, size), LEAF), np.zeros(size)
        slots[asking], gain[asking] = self.slot.take(asked), self.gain.take(asked)
        left[asking] = lefts - starts.take(owners)
        if self.given:
            slots[np.isin(members, list(self.given))] = LEAF
        features, thresholds = plan.features.take(slots), plan.thresholds.take(slots)
        gaps_left, values = plan.missing_left.take(slots), np.zeros(size)
        groups: list[dict[int, Floats]] = [{} for _root in range(self.trees)]
        while size < self.count and len(lost := (places < 0).nonzero()[0]):
            places[lost] = places.take(self.parent.take(lost))
        numbers = places - starts.take(self.tree[: self.count])
        if plan.has_categories and len(own := members[plan.cuts.take(slots) < 0]):
            found = plan.members(self.slot.take(own), self.order.take(own, axis=0))
            for tree, node, levels in zip(
                self.tree.take(own).tolist(), numbers.take(own).tolist(), found, strict=True
            ):
                groups[tree][node] = levels
        for node, split in self.given.items():
            if node in asked:
                place = places[node]
                features[place], thresholds[place] = split.feature, split.threshold
                gaps_left[place] = split.missing_left
                if split.members is not None:
                    groups[self.tree[node]][numbers.item(node)] = split.members
        spans = starmap(slice, pairwise(starts.tolist()))
        return [
            Growth(
                Tree(features[s], thresholds[s], gain[s], gaps_left[s], left[s], values[s], levels),
                ends,
                partial(self._offers, members[s]),
            )
            for s, levels, ends in zip(spans, groups, ends_of(numbers), strict=True)
        ]

    def _offers(self, members: Ints) -> dict[int, Split]:
        numbers = np.flatnonzero(self.gain[members] > -np.inf)
        own = members[numbers]
        found = self.plan.splits(self.slot[own], self.order[own], self.gain[own])
        return dict(zip(numbers.tolist(), map(self.given.get, own.tolist(), found), strict=True))
