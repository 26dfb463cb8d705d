"""Which rows are in which node, while trees grow side by side. Two ways, with the same results.

The roots are labelled first. Each node that is divided gets the next two labels for its halves.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, Pairs
from .histograms import add_rows
from .nodes import Node, Stem
from .plan import BY_BIN, Plan

NOWHERE = -1


class Summer(NamedTuple):
    """What sums a large node's rows."""

    histogram: Callable[[Pairs, Ints], Pairs]  # as `Layout.histogram`
    worth: int  # fewer rows are added up plainly, those of many nodes at once


def worth_labels(trees: int, rows: int, breadth: int) -> bool:
    """A list costs as much as moving 1,000 labelled rows, and labels as much as three lists."""
    return rows < 1_000 * (trees * breadth - 3)


class Listed:
    """Each node has a list of its rows, and is divided by a few light calls of its own."""

    def __init__(
        self, plan: Plan, stems: list[Stem], pairs: list[Pairs], summers: list[Summer]
    ) -> None:
        """`pairs` are by tree, and `summers` by table."""
        self.plan, self.stems, self.pairs, self.summers = plan, stems, pairs, summers
        self.lists = {tree: (tree, stem.seed.rows) for tree, stem in enumerate(stems)}
        self.settled: dict[int, Bools] = {}

    def settle(self, node: Node, goes_left: Bools) -> complex:
        """Say how a node will divide, whatever its step. Returns the sums that go left."""
        self.settled[node.label], (tree, rows) = goes_left, self.lists[node.label]
        return complex(self.pairs[tree][rows[goes_left]].sum())

    def divide(self, parents: Sequence[Node], first: int) -> list[int]:
        """Move these nodes' rows to their halves, labelled from `first`. Returns their sizes."""
        lists, routes = self.lists, self.plan.routes
        sizes: list[int] = []
        for label, node in zip(range(first, first + 2 * len(parents), 2), parents, strict=True):
            tree, rows = lists.pop(node.label)
            if (goes_left := self.settled.get(node.label)) is None:
                goes_left = routes[node.table].sends_left(node.step, node.order, rows)
            lefts, rights = goes_left.nonzero()[0], (~goes_left).nonzero()[0]
            if len(rows) < len(self.pairs[tree]):  # or else those places are the rows
                lefts, rights = rows.take(lefts), rows.take(rights)
            lists[label], lists[label + 1] = (tree, lefts), (tree, rights)
            sizes += len(lefts), len(rights)
        return sizes

    def add_up(self, bars: Pairs, homes: list[int], first: int) -> None:
        """Add the rows of the newest labels, from `first` on, to their rows of `bars`, if any."""
        plan, places, amounts, starts, cells = self.plan, [], [], [], []
        for label, home in enumerate(homes, first):
            if home == NOWHERE:
                continue
            tree, rows = self.lists[label]
            pairs, table, size = self.pairs[tree], self.stems[tree].table, len(rows)
            pairs = pairs if size == len(pairs) else pairs.take(rows)
            if size >= self.summers[table].worth:
                bars[home][plan.homes[table]] = self.summers[table].histogram(pairs, rows)
            elif size:
                places.append(plan.places[table].take(rows, 0))
                amounts.append(pairs)
                starts.append(home * plan.width)
                cells.append(size * plan.features)
        if len(places) == 1:
            add_rows(bars.ravel()[starts[0] :], places[0].ravel(), plan.features, amounts[0])
        elif places:
            slots = np.concatenate(places).ravel()
            slots += np.array(starts, slots.dtype).repeat(cells)
            add_rows(bars.ravel(), slots, plan.features, np.concatenate(amounts))

    def ends(self, leaves: list[int]) -> list[Ints]:
        """By tree and drawn row, what `leaves` has for its label."""
        found = [np.zeros(len(own), dtype=np.intp) for own in self.pairs]
        for label, (tree, rows) in self.lists.items():
            found[tree][rows] = leaves[label]
        return found


class Labelled:
    """Each tree's rows stand after the last one's, so that a few calls move those of all nodes."""

    def __init__(self, plan: Plan, stems: list[Stem], pairs: list[Pairs]) -> None:
        self.plan, self.pairs = plan, pairs[0] if len(pairs) == 1 else np.concatenate(pairs)
        sizes, (self.codes, cells, self.places, rows) = list(map(len, pairs)), plan.stack
        self.firsts = firsts = [0, *accumulate(sizes)]
        self.labels = np.arange(len(stems)).repeat(sizes)
        # The rows that have the newest labels, and each one's label among those.
        self.moved, self.newest = np.arange(len(self.labels)), self.labels
        self.origins, shifts = [], []  # by tree: from a row's place here to those in the stack
        for tree, (stem, first, size) in enumerate(zip(stems, firsts, sizes, strict=False)):
            self.origins.append(cells[stem.table] - first)
            shifts.append(rows[stem.table] - first)
            if len(stem.seed.rows) < size:
                self.labels[first : first + size] = NOWHERE
                self.labels[first + stem.seed.rows] = tree
        self.rows = self.moved + np.array(shifts).repeat(sizes) if any(shifts) else None

    def divide(self, parents: Sequence[Node], first: int) -> list[int]:
        routes, labels, columns, cuts = self.plan.routes, [], [], []
        for node in parents:
            labels.append(node.label)
            columns.append(self.origins[node.tree] + routes[node.table].cells.item(node.step))
            cuts.append(routes[node.table].cuts.item(node.step))
        places = np.empty(first + 1, dtype=np.intp)
        places.fill(NOWHERE)
        places[labels] = np.arange(len(labels))
        found = places.take(self.labels)
        self.moved = moved = (found >= 0).nonzero()[0]
        asked = found.take(moved) if len(moved) < len(found) else found
        cells = np.array(columns).take(asked)
        cells += moved
        codes = self.codes.take(cells)
        self.newest = asked + asked
        if BY_BIN in cuts:
            goes_right = self._right_bins(parents, cuts)
            self.newest += goes_right.take(asked * goes_right.shape[1] + codes)
        else:
            self.newest += codes > np.array(cuts, codes.dtype).take(asked)
        self.labels[moved] = self.newest + first
        return np.bincount(self.newest, minlength=2 * len(parents)).tolist()

    def _right_bins(self, parents: Sequence[Node], cuts: list[int]) -> Bools:
        """By node and bin: whether it goes right."""
        left = self.plan.bins <= np.array(cuts)[:, None]
        for place, node in enumerate(parents):
            if cuts[place] == BY_BIN:
                self.plan.routes[node.table].left_bins(node.step, node.order, left[place])
        return ~left

    def add_up(self, bars: Pairs, homes: list[int], first: int) -> None:
        found = np.array([*homes, NOWHERE]).take(self.newest)
        own, some = self.moved, (found >= 0).nonzero()[0]
        if len(some) < len(own):
            own, found = own.take(some), found.take(some)
        slots = self.places.take(own if self.rows is None else self.rows.take(own), 0).ravel()
        slots += self.plan.starts.take(found).repeat(self.plan.features)
        add_rows(bars.ravel(), slots, self.plan.features, self.pairs.take(own))

    def ends(self, leaves: list[int]) -> list[Ints]:
        found = np.array(leaves).take(self.labels)
        return [found[first:last] for first, last in pairwise(self.firsts)]
