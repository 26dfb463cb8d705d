"""What a split search on histograms will try, laid out once for all the trees of a table.

A walk takes a feature's bins in some order. After each bin it offers a split: the bins taken so
far on one side, and all the others on the other. Numbers and categories differ only in the order.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .ragged import Layout, Stack
from .tree import NO_SPLIT, Split

NO_BIN = -1  # in a node's order of categories, one that no group may hold
EVERY = 2**32  # counting bins wraps round at this
ANSWERS = 1_000_000  # by split and bin, made at a time


class Way(Enum):
    UP = auto()  # from a number's lowest bin, so the missing rows stay on the right
    DOWN = auto()  # from its highest, so they stay on the left
    ALONE = auto()  # one category against the rest
    SORTED = auto()  # categories, from one end of their order in the node


class Walk(NamedTuple):
    feature: int
    way: Way
    bins: Sequence[int]  # for SORTED, places in the node's order
    backwards: bool = False  # whether the rows taken are counted as those not left


class Route:
    """One table's walks end to end. Each step is a slot, and stands for one split."""

    def __init__(
        self,
        walks: list[Walk],
        layout: Layout,
        levels: dict[int, Floats],
        precedence: Ints,
        gaps_as_zero: Bools,
    ) -> None:
        self.walks, self.layout, self.levels = walks, layout, levels
        self.owners = np.array([walk.feature for walk in walks])
        self.lengths = lengths = np.array([len(walk.bins) for walk in walks])
        self.sorts = np.array([walk.way is Way.SORTED for walk in walks])
        # The bins that are sorted in each node.
        present = layout.codes < layout.bins.cuts
        grouped = np.flatnonzero(np.isin(layout.features, self.owners[self.sorts]) & present)
        self.groups = layout.features[grouped]
        self.grouped = grouped[np.lexsort((precedence[grouped], self.groups))]
        self.firsts = self.groups.searchsorted(np.arange(len(layout.sizes)))
        # By slot.
        self.steps = np.array([own for walk in walks for own in walk.bins], dtype=np.intp)
        self.features, self.sorted = self.owners.repeat(lengths), self.sorts.repeat(lengths)
        down = np.array([walk.way is Way.DOWN for walk in walks]).repeat(lengths)
        alone = np.array([walk.way is Way.ALONE for walk in walks]).repeat(lengths)
        self.cuts = np.where(alone | self.sorted, -1, self.steps - down)
        edges = layout.bins.edges[self.features, self.cuts.clip(max=layout.bins.cuts - 1)]
        self.thresholds = np.where(self.cuts < 0, np.nan, edges)
        self.missing_left = down & ((edges >= 0) | ~gaps_as_zero[self.features])
        starts = (lengths.cumsum() - lengths).repeat(lengths)
        begun = self.steps.take(starts)
        # Missing values always go right, so a category that is taken with them goes right too.
        with_missing = alone & (np.arange(len(starts)) > starts)
        self.takes_right = down | with_missing
        # What goes left, as the first and how many more: of the bins, or of the node's order.
        self.of_bins = np.select(
            [self.sorted, with_missing, alone],
            [_span(-1, 0), _span(begun + 1, EVERY - 2), _span(begun, 0)],
            _span(0, self.cuts),
        )
        lowest = self.firsts[self.features] + np.minimum(begun, self.steps)
        self.of_order = np.where(self.sorted, _span(lowest, abs(self.steps - begun)), _span(-1, 0))

    def sources(self, sorted_from: int) -> Ints:
        """Where each slot finds its sums, if the sorted categories' begin at this place."""
        homes = sorted_from + self.firsts[self.features], self.layout.starts[self.features]
        return np.asarray(self.steps + np.where(self.sorted, *homes))


class Plan:
    """The routes of tables with the same columns, padded alike so that one sweep serves them all.

    A node's row of sums has its table's bins, any padding, and room for its sorted categories.
    """

    def __init__(self, routes: Sequence[Route]) -> None:
        self.routes, self.stack = routes, Stack([own.layout for own in routes])
        self.has_categories = any(own.levels for own in routes)
        self.walks = max(len(own.walks) for own in routes)
        spare = max(len(own.layout.features) for own in routes)  # a bin that is always empty
        self.sorted_from = spare + (len(routes) > 1)
        self.grouped = _padded([own.grouped for own in routes], spare)
        self.groups = _padded([own.groups for own in routes], np.inf)
        self.codes = _padded([own.layout.codes[own.grouped] for own in routes], NO_BIN)
        self.width = self.sorted_from + self.grouped.shape[1]
        sources = [own.sources(self.sorted_from) for own in routes]
        as_they_lie = all(
            np.array_equal(each, np.arange(len(own.layout.features)))
            for each, own in zip(sources, routes, strict=True)
        )
        self.sources = None if as_they_lie else _padded(sources, spare)
        self.size = self.width if self.sources is None else self.sources.shape[1]
        # By table and walk, and by table and feature. The last of each takes in the padding.
        self.sorts = _padded([own.sorts for own in routes], False)
        backwards = _padded([[walk.backwards for walk in own.walks] for own in routes], False)
        self.backwards = backwards if backwards.any() else None
        self.walk_slots = _filled([own.lengths for own in routes], self.size)
        self.feature_slots = _filled([np.bincount(o.owners, o.lengths) for o in routes], self.size)
        self.feature_walks = _filled([np.bincount(own.owners) for own in routes], self.walks)
        # By slot, for one table after another. The last stands for no split.
        self.features = self._by_slot([own.features for own in routes], NO_SPLIT.feature)
        self.thresholds = self._by_slot([own.thresholds for own in routes], NO_SPLIT.threshold)
        self.missing_left = self._by_slot([own.missing_left for own in routes], True)
        self.takes_right = self._by_slot([own.takes_right for own in routes], 0)
        self.cuts = self._by_slot([own.cuts for own in routes], 0)
        self._columns = self.features * self.stack.starts[-1]
        self._plain = not (self.has_categories or any(self.stack.gaps))
        if not self._plain:
            self._missing = np.array([own.layout.bins.cuts for own in routes])
            # With a bin for missing values, and one for NO_BIN to land in.
            self._bins = np.arange(self._missing.max() + 2, dtype=np.uint32)
            self._of_bins = self._spans([own.of_bins for own in routes])
            self._of_order = self._spans([own.of_order for own in routes])

    def _by_slot(self, parts: Sequence[NDArray[Any]], filler: float) -> NDArray[Any]:
        return np.append(_padded(parts, filler, self.size), filler)

    def _spans(self, parts: list[Ints]) -> NDArray[np.uint32]:
        both = [self._by_slot([own[n] for own in parts], 0) for n in (0, 1)]
        return np.array(both).astype(np.uint32)[:, :, None]

    def send_right(self, slots: Ints, orders: Ints, asked: Ints, rows: Ints) -> Bools:
        """For each of the stack's rows, the answer to the split at its place in `slots`."""
        cells = self._columns.take(slots).take(asked)
        cells += rows
        codes = self.stack.codes.take(cells)
        if self._plain:
            return np.asarray(codes > self.cuts.take(slots).astype(codes.dtype).take(asked))
        places = np.multiply(asked, len(self._bins), out=cells)
        places += codes
        return (~self._left(slots, orders)).take(places)

    def sends_left(self, slot: int, order: Ints, rows: Ints) -> Bools:
        """For the rows of one node, numbered as in its own table."""
        feature, cut = self.features.item(slot), self.cuts.item(slot)
        codes = self.routes[slot // self.size].layout.bins.codes[feature].take(rows)
        if cut >= 0 and not (self.stack.gaps[feature] and self.missing_left[slot]):
            return codes <= cut
        return self._left(np.array([slot]), order[None]).take(codes)

    def members(self, slots: Ints, orders: Ints) -> Iterator[Floats]:
        """For splits of categories, those that go left."""
        for first in range(0, len(slots), size := ANSWERS // len(self._bins) + 1):
            some = slots[first : first + size]
            left = self._left(some, orders[first : first + size]).ravel().nonzero()[0]
            ends = left.searchsorted(np.arange(len(some) + 1) * len(self._bins)).tolist()
            bins, tables = left % len(self._bins), (some // self.size).tolist()
            owners = zip(tables, self.features.take(some).tolist(), pairwise(ends), strict=True)
            for table, feature, (a, b) in owners:
                levels = self.routes[table].levels[feature]
                own = bins[a:b]  # "all but one" runs on past the last
                yield levels.take(own[: len(levels) - 1] if b - a > len(levels) else own)

    def splits(self, slots: Ints, orders: Ints, gains: Floats) -> Iterator[Split]:
        grouping = self.cuts.take(slots) < 0
        members = self.members(slots[grouping], orders[grouping])
        for slot, gain, groups in zip(slots, gains.tolist(), grouping, strict=True):
            asked = self.features.item(slot), self.thresholds.item(slot)
            yield Split(
                *asked, gain, self.missing_left.item(slot), next(members) if groups else None
            )

    def _left(self, slots: Ints, orders: Ints) -> Bools:
        """By split and bin: whether it goes left."""
        first, more = self._of_bins.take(slots, axis=1)
        left = self._bins - first <= more
        if orders.shape[1]:
            first, more = self._of_order.take(slots, axis=1)
            taken = (
                (np.arange(orders.shape[1], dtype=np.uint32) - first <= more).ravel().nonzero()[0]
            )
            left[taken // orders.shape[1], orders.take(taken)] = True
            left[:, NO_BIN] = False
        if any(self.stack.gaps):
            missing = self._missing.take(slots // self.size)
            left[np.arange(len(slots)), missing] = self.missing_left.take(slots)
        return np.asarray(left)


def _span(first: Ints | int, more: Ints | int) -> Ints:
    return np.array(np.broadcast_arrays(first, more)).reshape(2, -1)


def _filled(parts: Sequence[Any], whole: int) -> Ints:
    rows = _padded(parts, 0)
    rows[:, -1] += whole - rows.sum(axis=1)
    return rows


def _padded(parts: Sequence[Any], filler: float, width: int = 0) -> NDArray[Any]:
    rows = np.full((len(parts), width or max(map(len, parts))), filler)
    for row, part in zip(rows, parts, strict=True):
        row[: len(part)] = part
    return rows
