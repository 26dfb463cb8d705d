"""What a split search on histograms will try, laid out once for all the trees of a table.

A walk takes a feature's bins in some order. After each bin it offers a split: the bins taken so
far on one side, and all the others on the other. Numbers and categories differ only in the order.
"""

from bisect import bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .ragged import Layout, Stack
from .tree import NO_SPLIT, Split

NO_BIN = -1  # in a node's order of categories, one that no group may hold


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


class Best(NamedTuple):
    """A node's best split, as cheaply as it can be held. Most never become part of a tree."""

    gain: float
    slot: int  # its place in the plan
    left: complex  # G + iH
    right: complex
    order: Ints | None = None  # the node's categories, as bins
    given: Split | None = None  # in place of a slot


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
        self.starts = [0, *accumulate(len(walk.bins) for walk in walks)]
        self.owners, lengths = np.array([walk.feature for walk in walks]), np.diff(self.starts)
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
        # Missing values always go right, so a category that is taken with them goes right too.
        later = np.arange(len(down)) > np.repeat(self.starts[:-1], lengths)
        self.takes_right = down | (alone & later)

    def sources(self, sorted_from: int) -> Ints:
        """Where each slot finds its sums, if the sorted categories' begin at this place."""
        homes = sorted_from + self.firsts[self.features], self.layout.starts[self.features]
        return np.asarray(self.steps + np.where(self.sorted, *homes))

    def group(self, slot: int, order: Ints | None) -> Ints:
        """The bins of the categories that go left."""
        number = bisect_right(self.starts, slot) - 1
        (feature, way, bins, _backwards), step = self.walks[number], slot - self.starts[number]
        if way is Way.ALONE:
            others = np.arange(len(self.levels[feature]))
            return np.delete(others, bins[0]) if step else others[bins[0] : bins[0] + 1]
        assert order is not None
        first, (low, high) = self.firsts.item(feature), sorted((bins[0], bins[step]))
        return order[first + low : first + high + 1]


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
        # By table and walk.
        self.starts = _padded([own.starts[:-1] for own in routes], self.size)
        self.sorts = _padded([own.sorts for own in routes], False)
        backwards = _padded([[walk.backwards for walk in own.walks] for own in routes], False)
        self.backwards = backwards if backwards.any() else None
        # By table and feature.
        features = np.arange(len(routes[0].firsts))
        self.first_walks = np.array([own.owners.searchsorted(features) for own in routes])
        firsts = np.take_along_axis(self.starts, self.first_walks, axis=1)
        self.lengths = np.diff(firsts, append=self.size)
        # By slot, for one table after another. The last stands for no split.
        self.features = self._by_slot([own.features for own in routes], NO_SPLIT.feature)
        self.thresholds = self._by_slot([own.thresholds for own in routes], NO_SPLIT.threshold)
        self.missing_left = self._by_slot([own.missing_left for own in routes], True)
        self.cuts = self._by_slot([own.cuts for own in routes], 0)
        self.takes_right = self._by_slot([own.takes_right for own in routes], False)

    def _by_slot(self, parts: Sequence[NDArray[Any]], filler: float) -> NDArray[Any]:
        return np.append(_padded(parts, filler, self.size), filler)

    def group(self, best: Best) -> Ints:
        table, slot = divmod(best.slot, self.size)
        return self.routes[table].group(slot, best.order)

    def members(self, best: Best) -> Floats:
        levels = self.routes[best.slot // self.size].levels[self.features.item(best.slot)]
        return levels.take(sorted(own for own in self.group(best).tolist() if own != NO_BIN))

    def split(self, best: Best) -> Split:
        if best.given:
            return best.given
        members = self.members(best) if self.cuts[slot := best.slot] < 0 else None
        asked = self.features.item(slot), self.thresholds.item(slot)
        return Split(*asked, best.gain, self.missing_left.item(slot), members)

    def sends_left(self, best: Best, rows: Ints) -> Bools:
        """For one node's rows, numbered as in the stack."""
        feature, cut = self.features.item(best.slot), self.cuts.item(best.slot)
        codes = self.stack.codes[feature].take(rows)
        if cut >= 0 and not (self.stack.gaps[feature] and self.missing_left[best.slot]):
            return codes <= cut
        return self._answers([best], np.array([best.slot]))[0].take(codes)

    def send_left(self, bests: Sequence[Best], rows: Ints, lengths: Ints) -> Bools:
        """The same for many nodes, whose rows lie end to end."""
        slots, codes = np.array([best.slot for best in bests]), self.stack.codes
        cells = (self.features.take(slots) * codes.shape[1]).repeat(lengths)
        cells += rows
        answers = self._answers(bests, slots)
        places = np.arange(0, answers.size, answers.shape[1]).repeat(lengths)
        places += codes.take(cells)
        return answers.take(places)

    def _answers(self, bests: Sequence[Best], slots: Ints) -> Bools:
        """By split and bin: whether it goes left."""
        cuts = self.cuts.take(slots)
        answers = self._bins <= cuts[:, None]
        if self._missing is not None:
            missing = self._missing.take(slots // self.size)
            answers[np.arange(len(slots)), missing] = self.missing_left.take(slots)
        for place in (cuts < 0).nonzero()[0].tolist() if self.has_categories else ():
            answers[place][self.group(bests[place])] = True
        return answers

    @cached_property
    def _bins(self) -> Ints:
        """With one for missing values, and one for NO_BIN to land in."""
        return np.arange(max(own.layout.bins.cuts for own in self.routes) + 2)

    @cached_property
    def _missing(self) -> Ints | None:
        """By table: the bin of its missing values."""
        bins = np.array([own.layout.bins.cuts for own in self.routes])
        return bins if any(self.stack.gaps) else None


def _padded(parts: Sequence[Any], filler: float, width: int = 0) -> NDArray[Any]:
    rows = np.full((len(parts), width or max(map(len, parts))), filler)
    for row, part in zip(rows, parts, strict=True):
        row[: len(part)] = part
    return rows
