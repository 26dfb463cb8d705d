"""What a split search on histograms will try, laid out once for all the trees of a table.

A walk takes a feature's bins in some order. After each bin it offers a split: the bins taken so
far on one side, and all the others on the other. Numbers and categories differ only in the order.
"""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .binning import Codes
from .ragged import Layout
from .tree import NO_SPLIT, Split

NO_BIN = -1  # in a node's order of categories, one that no group may hold
NO_STEP = -1
BY_BIN = -1  # in place of a limit, for a split of categories
SWEPT = 60_000  # slots searched at a time, so that they stay in the cache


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
    """One table's walks end to end. Each step stands for one split."""

    def __init__(
        self,
        walks: list[Walk],
        layout: Layout,
        levels: dict[int, Floats],
        precedence: Ints,
        gaps_as_zero: Bools,
    ) -> None:
        self.walks, self.layout, self.levels, bins = walks, layout, levels, layout.bins
        # The bins that are sorted in each node, and where each feature's begin among them.
        sorts = np.isin(layout.features, [own.feature for own in walks if own.way is Way.SORTED])
        grouped = np.flatnonzero(sorts & (layout.codes < bins.cuts))
        self.grouped = grouped[np.lexsort((precedence[grouped], layout.features[grouped]))]
        self.firsts = layout.features[grouped].searchsorted(np.arange(len(layout.sizes)))
        # By step.
        lengths = np.array([len(walk.bins) for walk in walks], dtype=np.intp)
        self.walk = np.arange(len(walks)).repeat(lengths)
        self.turn = np.arange(len(self.walk)) - (lengths.cumsum() - lengths)[self.walk]
        self.taken = np.array([own for walk in walks for own in walk.bins], dtype=np.intp)
        features = np.array([walk.feature for walk in walks], dtype=np.intp)[self.walk]
        down, alone, self.sorted = map(self.goes, (Way.DOWN, Way.ALONE, Way.SORTED))
        top = (layout.sizes - bins.gaps - 1)[features]  # a walk may go on through the missing rows
        self.cuts = np.where(alone | self.sorted, BY_BIN, np.minimum(self.taken - down, top))
        edges = bins.edges[features, self.cuts]
        # A number goes left up to a limit, in a column where the missing rows come last or first.
        gaps_first = down & bins.gaps[features]
        turned = np.unique(features[gaps_first])
        first = np.where(bins.codes[turned] == bins.cuts, 0, bins.codes[turned])
        self.columns = np.vstack([bins.codes, first]) if len(turned) else bins.codes
        copy = len(bins.codes) + turned.searchsorted(features)
        self._column = np.where(gaps_first, copy, features)
        self.cells = self._column * bins.codes.shape[1]  # where that column begins
        # These have one more, for NO_STEP.
        # Missing values always go right, so a category that is taken with them goes right too.
        self.takes_right = np.append(down | (alone & (self.turn > 0)), False)
        self.features = np.append(features, NO_SPLIT.feature)
        self.thresholds = np.append(np.where(self.cuts < 0, np.nan, edges), NO_SPLIT.threshold)
        self.missing_left = np.append(down & ((edges >= 0) | ~gaps_as_zero[features]), True)
        # Ready made, since numpy takes longer to convert a number than to compare a few rows to it.
        self._codes = [np.array(own, bins.codes.dtype) for own in range(bins.cuts)]
        self._columns = list(self.columns)

    def goes(self, way: Way) -> Bools:
        """By step: whether its walk is of this kind."""
        return np.array([walk.way is way for walk in self.walks], dtype=bool)[self.walk]

    def sends_left(self, step: int, order: Ints | None, rows: Ints) -> Bools:
        codes = self._columns[self._column.item(step)]
        codes = codes.take(rows) if len(rows) < len(codes) else codes
        if (cut := self.cuts.item(step)) != BY_BIN:
            return codes <= self._codes[cut]
        return self.left_bins(step, order).take(codes)

    def left_bins(self, step: int, order: Ints | None, left: Bools | None = None) -> Bools:
        """Mark the categories that go left, in a node that has this `order` of them.

        `left` has room for the missing rows' bin, and then for NO_BIN to land in.
        """
        left = np.zeros(len(self._codes) + 2, bool) if left is None else left
        feature, _way, bins, _backwards = self.walks[self.walk.item(step)]
        if order is not None and self.sorted.item(step):
            first, (low, high) = self.firsts.item(feature), sorted((bins[0], self.taken.item(step)))
            left[order[first + low : first + high + 1]] = True
        elif self.takes_right.item(step):
            left[: len(self._codes)], left[bins[0]] = True, False
        else:
            left[bins[0]] = True
        return left

    def members(self, step: int, order: Ints | None) -> Floats | None:
        """For a split of categories, those that go left."""
        if (levels := self.levels.get(self.features.item(step))) is None:
            return None
        return levels[self.left_bins(step, order)[: len(levels)]]

    def split(self, step: int, order: Ints | None, gain: float) -> Split:
        asked = self.features.item(step), self.thresholds.item(step)
        return Split(*asked, gain, self.missing_left.item(step), self.members(step, order))


class Plan:
    """One row of slots for the sums of a node, which suits several tables with the same columns.

    Each walk has a blank slot and then one for each step, padded to the longest of any table.
    A bin is summed in the slot of the first step that takes it, so most walks need no copying.
    After the walks come the categories that are yet to be sorted, and then all the other bins.
    """

    def __init__(self, routes: Sequence[Route]) -> None:
        self.routes, self.features = routes, len(routes[0].layout.sizes)
        names = [_names(route.walks) for route in routes]
        longest = {(feature, Way.UP, -1): 0 for feature in range(self.features)}
        for route, own in zip(routes, names, strict=True):
            for walk, name in zip(route.walks, own, strict=True):
                longest.pop((walk.feature, Way.UP, -1), None)  # it stood in for having no walk
                longest[name] = max(longest.get(name, 0), len(walk.bins))
        numbers = {name: n for n, name in enumerate(sorted(longest, key=lambda name: name[0]))}
        lengths = np.array([longest[name] + 1 for name in numbers])
        self.walks, self.size = len(numbers), int(lengths.sum())
        blanks = lengths.cumsum() - lengths
        sorts = np.array([way is Way.SORTED for _feature, way, _turn in numbers])
        # By table.
        self.steps = np.full((len(routes), self.size), NO_STEP)  # in its route, by slot
        self.backwards = np.zeros((len(routes), self.walks), dtype=bool)
        for table, (route, own) in enumerate(zip(routes, names, strict=True)):
            walks = np.array([numbers[name] for name in own], dtype=np.intp)
            self.steps[table, blanks[walks[route.walk]] + 1 + route.turn] = range(len(route.walk))
            self.backwards[table, walks] = [walk.backwards for walk in route.walks]
        self.any_backwards = bool(self.backwards.any())
        self._plan_sorting(np.setdiff1d(sorts.repeat(lengths).nonzero()[0], blanks))
        self._plan_homes()
        # For the most nodes that are searched at once, with their rows end to end.
        self.most = 2 * (SWEPT // (2 * self.width) + 1)
        self.nodes = np.arange(self.most + 1)[:, None]
        self.blanks = (self.nodes * self.width + blanks).ravel()
        self.starts = (self.nodes[:, 0] * self.width).astype(
            np.min_scalar_type(self.most * self.width)
        )
        self.bins = np.arange(max(route.layout.bins.cuts for route in routes) + 2)
        self.sorted_slots = self.nodes * self.width + self.sorted
        self.sorts = np.tile(sorts, self.most)
        first_walks = np.searchsorted([name[0] for name in numbers], range(self.features))
        self.first_walks = (self.nodes * self.walks + first_walks).ravel()

    def _plan_sorting(self, slots: Ints) -> None:
        """`picks` has, for each of these slots, its place in a node's order of categories."""
        count = max(len(route.grouped) for route in self.routes) + bool(len(slots))
        self.sorted, self.unsorted = slots, slice(self.size, self.size + count)
        # The last place is always empty, and the padding sorts after every feature.
        self.picks = np.full((len(self.routes), len(slots)), count - 1)
        self.groups = np.full((len(self.routes), count), np.inf, dtype=np.complex128)
        self.codes = np.full((len(self.routes), count), NO_BIN)
        for table, route in enumerate(self.routes):
            steps, own = self.steps[table, slots], slice(len(route.grouped))
            steps = steps[used := steps != NO_STEP]
            self.picks[table, used] = route.firsts[route.features[steps]] + route.taken[steps]
            self.groups[table, own] = route.layout.features[route.grouped]
            self.codes[table, own] = route.layout.codes[route.grouped]

    def _plan_homes(self) -> None:
        """`homes` has the slot of each of a table's bins. `sources` fill the slots in `copies`."""
        self.homes, sources = list[Ints](), np.tile(np.arange(self.size), (len(self.routes), 1))
        for table, route in enumerate(self.routes):
            slots = np.flatnonzero(self.steps[table] != NO_STEP)
            slots = slots[~route.sorted[self.steps[table, slots]]]
            steps, homes = self.steps[table, slots], np.full(len(route.layout.features), -1)
            bins = route.layout.starts[route.features[steps]] + route.taken[steps]
            walked, first = np.unique(bins, return_index=True)
            homes[walked] = slots[first]
            homes[route.grouped] = self.size + np.arange(len(route.grouped))
            homes[homes < 0] = self.unsorted.stop + np.arange(np.count_nonzero(homes < 0))
            self.homes.append(homes)
            sources[table, slots] = homes[bins]
        self.width = max(self.unsorted.stop, *(int(own.max()) + 1 for own in self.homes))
        self.copies = (sources != np.arange(self.size)).any(axis=0).nonzero()[0]
        self.sources = sources[:, self.copies]

    @cached_property
    def places(self) -> list[Codes]:
        """By table, row and feature: the slot of its bin."""
        return [
            homes.astype(self.starts.dtype).take(route.layout.places(route.layout.bins.codes))
            for route, homes in zip(self.routes, self.homes, strict=True)
        ]

    @cached_property
    def stack(self) -> tuple[Codes, list[int], Codes, list[int]]:
        """Every table's columns end to end, and their `places`; each with where a table's begin."""
        columns = [route.columns.ravel() for route in self.routes]
        cells, rows = ([0, *accumulate(map(len, own))] for own in (columns, self.places))
        return np.concatenate(columns), cells, np.concatenate(self.places), rows


def _names(walks: list[Walk]) -> list[tuple[int, Way, int]]:
    """What a walk is called in every table: its feature, its way, and how many such came before."""
    met, names = Counter[tuple[int, Way]](), []
    for feature, way, *_rest in walks:
        names.append((feature, way, met[feature, way]))
        met[feature, way] += 1
    return names
