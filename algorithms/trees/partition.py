"""Which rows are in which node, while trees grow side by side. Two ways, with the same results."""

from itertools import accumulate, pairwise

import numpy as np

from ..arrays import Bools, Ints
from .histograms import Pairs
from .nodes import Nodes

NOWHERE = -1


class Partition:
    """Each tree has its own g and h for every row of its table, after those of the last tree."""

    def __init__(self, nodes: Nodes, pairs: Pairs, tables: list[int]) -> None:
        self.nodes, self.pairs, bounds = nodes, pairs, nodes.plan.stack.starts
        self.starts = [bounds[table] for table in tables]  # by tree: of its rows in the stack
        self.firsts = [0, *accumulate(bounds[n + 1] - bounds[n] for n in tables)]  # and in `pairs`


class Labelled(Partition):
    """Each row is labelled with its node, so that a few calls move the rows of all the nodes."""

    def __init__(self, nodes: Nodes, pairs: Pairs, drawn: list[Ints], tables: list[int]) -> None:
        super().__init__(nodes, pairs, tables)
        self.labels = np.empty(len(pairs), dtype=np.intp)
        self.labels.fill(NOWHERE)
        for root, ((first, last), rows) in enumerate(
            zip(pairwise(self.firsts), drawn, strict=True)
        ):
            self.labels[first:last][slice(None) if len(rows) == last - first else rows] = root
        self.rows: Ints | None = None  # in the stack, unless that is their place in `pairs`
        if self.starts != self.firsts[:-1]:
            shifts = np.subtract(self.firsts[:-1], self.starts).repeat(np.diff(self.firsts))
            self.rows = np.arange(len(pairs)) - shifts
        # The rows of the newest nodes, and each one's node among those.
        self.moved = (self.labels >= 0).nonzero()[0]
        self.newest, self.count = self.labels.take(self.moved), len(drawn)

    def divide(self, parents: Ints, first: int) -> None:
        """Move these nodes' rows to their children, which are numbered from `first`."""
        nodes, self.count = self.nodes, 2 * len(parents)
        self.moved, asked = _among(self.labels, parents, np.arange(len(parents)), first + 1)
        rows = self.moved if self.rows is None else self.rows.take(self.moved)
        splits = nodes.slot.take(parents), nodes.order.take(parents, axis=0)
        self.newest = asked + asked
        self.newest += nodes.plan.send_right(*splits, asked, rows)
        self.labels[self.moved] = self.newest + first

    def sizes(self) -> Ints:
        """Of the newest nodes."""
        return np.bincount(self.newest, minlength=self.count)

    def of(self, places: Ints, marks: Ints) -> tuple[Pairs, Ints, Ints]:
        """For the rows of the newest nodes at these places: g and h, the row, its node's mark."""
        some, marks = _among(self.newest, places, marks, self.count)
        own = self.moved.take(some)
        return self.pairs.take(own), own if self.rows is None else self.rows.take(own), marks

    def ends(self, leaves: Ints) -> list[Ints]:
        """By tree and drawn row, what `leaves` has for its node."""
        found = leaves.take(self.labels)
        return [found[first:last] for first, last in pairwise(self.firsts)]


def _among(labels: Ints, chosen: Ints, marks: Ints, count: int) -> tuple[Ints, Ints]:
    """The places of the labels that are chosen, and the mark of each."""
    table = np.empty(count, dtype=np.intp)
    table.fill(NOWHERE)
    table[chosen] = marks
    found = table.take(labels)
    places = (found >= 0).nonzero()[0]
    return places, found if len(places) == len(found) else found.take(places)


class Listed(Partition):
    """Each node has a list of its rows, and is divided by calls of its own, which do far less."""

    def __init__(self, nodes: Nodes, pairs: Pairs, drawn: list[Ints], tables: list[int]) -> None:
        super().__init__(nodes, pairs, tables)
        self.lists = dict(enumerate(drawn))  # each numbered as in its own table
        self.settled: dict[int, Bools] = {}
        self.first = 0

    def settle(self, node: int, goes_left: Bools) -> complex:
        """Say how a node will divide, whatever its slot. Returns the sums that go left."""
        self.settled[node], first = goes_left, self.firsts[self.nodes.tree[node]]
        return complex(self.pairs[first + self.lists[node][goes_left]].sum())

    def divide(self, parents: Ints, first: int) -> None:
        nodes, self.first = self.nodes, first
        for left, node in zip(range(first, nodes.count, 2), parents.tolist(), strict=True):
            rows = self.lists.pop(node)
            if (goes_left := self.settled.get(node)) is None:
                goes_left = nodes.plan.sends_left(nodes.slot.item(node), nodes.order[node], rows)
            self.lists[left], self.lists[left + 1] = (
                rows.compress(goes_left),
                rows.compress(~goes_left),
            )

    def sizes(self) -> Ints:
        return np.array([len(self.lists[node]) for node in range(self.first, self.nodes.count)])

    def of(self, places: Ints, marks: Ints) -> tuple[Pairs, Ints, Ints]:
        own = places + self.first
        lists, trees = [self.lists[node] for node in own.tolist()], self.nodes.tree.take(own)
        lengths = list(map(len, lists))
        if len(lists) == 1 and lengths[0] == len(self.pairs):  # there is nothing to gather
            return self.pairs, lists[0], np.broadcast_to(marks, lengths)
        places = rows = np.concatenate(lists)
        if len(self.starts) > 1:
            places = rows + np.take(self.firsts, trees).repeat(lengths)
        if self.starts[-1]:
            rows = rows + np.take(self.starts, trees).repeat(lengths)
        return self.pairs.take(places), rows, marks.repeat(lengths)

    def ends(self, leaves: Ints) -> list[Ints]:
        found = [np.zeros(last - first, dtype=np.intp) for first, last in pairwise(self.firsts)]
        for node, rows in self.lists.items():
            found[self.nodes.tree.item(node)][rows] = leaves.item(node)
        return found
