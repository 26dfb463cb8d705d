"""What the growers on histograms share: working out the children of many leaves at once.

On a small table the cost is the number of numpy calls. So a grower hands over every leaf that it
may want split, and the trees of all classes, and of several tables, hand theirs over together.
No tree is any different for its company.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Ints
from . import histograms
from .growing import Growing, Growth, Leaf, Place, Seed
from .histograms import Pairs
from .plan import Best
from .ragged import Run, add_rows
from .sweep import Nodes, Search, on_grid

HELD, SWEPT = 400_000, 60_000  # bins summed at a time, and searched at a time to stay in the cache
FEW_LEAVES, MANY_ROWS = 4, 1_000  # fewer leaves, or larger, are quicker to divide one by one
TOGETHER = 2_000_000  # rows and bins of a table's trees that grow side by side

Summer = Callable[[Pairs, Ints, list[int]], Pairs]  # as `Layout.histograms`
Grower = Callable[[Growing], Iterator[list[Leaf]]]  # it yields the leaves whose children it needs


class Bed(NamedTuple):
    """One table, and the trees to grow on it."""

    search: Search
    seeds: Sequence[Seed]
    summer: Summer | None = None  # in place of the layout's
    worth_summer: int = histograms.FEW_ROWS  # fewer rows are added up plainly, all tables' at once


def grow(grower: Grower, beds: Sequence[Bed], max_depth: int) -> list[list[Growth]]:
    """A tree from each seed of each bed. There is no limit on depth unless it is above 0."""
    grown: list[list[Growth]] = [[] for _bed in beds]
    batches: dict[Hashable, list[tuple[int, Bed]]] = {}
    for number, bed in enumerate(beds):
        cost = len(bed.seeds[0].g) * 20 + len(bed.search.layout.features) * 32
        if len(bed.seeds) <= (size := max(TOGETHER // cost, 1)):
            batches.setdefault(bed.search.terms, []).append((number, bed))
            continue
        for first in range(0, len(bed.seeds), size):
            batches[number, first] = [(number, bed._replace(seeds=bed.seeds[first : first + size]))]
    for batch in batches.values():
        owners = [number for number, bed in batch for _seed in bed.seeds]
        nursery = Nursery([bed for _number, bed in batch], max_depth)
        for number, growth in zip(owners, nursery.grow(grower), strict=True):
            grown[number].append(growth)
    return grown


class Nursery:
    """For beds whose searches have the same terms. Leaves always come in the order of the beds."""

    def __init__(self, beds: Sequence[Bed], max_depth: int) -> None:
        self.beds, self.search, self.max_depth = beds, beds[0].search, max_depth
        self.plan = self.search.plan_with([bed.search for bed in beds[1:]])
        self.light = 2 * self.search.number_rule.min_child_weight  # a leaf's least H, to be split
        self.worth_summer = len(beds) * min(bed.worth_summer for bed in beds)
        self.pairs = _joined([_pairs(bed) for bed in beds])

    def grow(self, grower: Grower) -> list[Growth]:
        roots = list(self._roots())
        heavy = [own for own in roots if own.place.seed.given.splits or own.total.imag >= self.light]
        self._examine(heavy, list(enumerate(heavy)), [])
        trees = list(map(Growing, roots))
        growers, size = list(map(grower, trees)), max(HELD // (2 * self.plan.width), 1)
        while wanted := [leaf for each in growers for leaf in next(each, ())]:
            for first in range(0, len(wanted), size):
                self.branch(wanted[first : first + size])
        return [tree.finished(self.plan) for tree in trees]

    def _roots(self) -> Iterator[Leaf]:
        done = 0
        for table, (bed, start) in enumerate(zip(self.beds, self.plan.stack.starts, strict=False)):
            for seed in bed.seeds:
                total = complex(np.add.reduce(self.pairs[done : done + len(seed.g)]))
                yield Leaf(Place(seed, table, start, done - start), "", seed.rows + start, total)
                done += len(seed.g)

    def branch(self, parents: Sequence[Leaf]) -> None:
        """Give each leaf the children of its best split, and give those their own best splits."""
        searched, summed, derived = list[Leaf](), list[tuple[int, Leaf]](), []
        fewest, light = self.search.fewest, self.light
        for parent, (left, right) in zip(parents, self._divide(parents), strict=True):
            parent.children, bars, parent.bars = (left, right), parent.bars, None
            if parent.last or len(left.path) == self.max_depth:
                continue
            few, many = (left, right) if len(left.rows) <= len(right.rows) else (right, left)
            few.usable = many.usable = parent.usable
            given, home = bool(parent.place.seed.given.splits), len(searched)
            # A leaf too small to split is not searched.
            if given or (len(few.rows) >= fewest and few.total.imag >= light):
                searched.append(few)
                summed.append((home, few))
            if given or (len(many.rows) >= fewest and many.total.imag >= light):
                if bars is None:
                    summed.append((len(searched), many))
                else:  # only the smaller child's rows are summed
                    derived.append((len(searched), bars, home))
                    if home == len(searched):
                        summed.append((home, few))
                searched.append(many)
        self._examine(searched, summed, derived)

    def _divide(self, leaves: Sequence[Leaf]) -> list[tuple[Leaf, Leaf]]:
        lengths = [len(leaf.rows) for leaf in leaves]
        bests = [leaf.best for leaf in leaves if leaf.best and not leaf.best.given]
        if not FEW_LEAVES <= len(bests) == len(leaves) > sum(lengths) / MANY_ROWS:
            return list(map(self._divide_one, leaves))
        rows, ends = np.concatenate([leaf.rows for leaf in leaves]), [0, *accumulate(lengths)]
        goes_left = self.plan.send_left(bests, rows, np.array(lengths))
        on_left = goes_left.nonzero()[0]
        left, right = rows.take(on_left), rows.take((~goes_left).nonzero()[0])
        spans = pairwise(ends), pairwise(on_left.searchsorted(ends).tolist())
        return [
            (
                Leaf(leaf.place, leaf.path + "L", left[a:b], best.left),
                Leaf(leaf.place, leaf.path + "R", right[first - a : last - b], best.right),
            )
            for leaf, best, (first, last), (a, b) in zip(leaves, bests, *spans, strict=True)
        ]

    def _divide_one(self, leaf: Leaf) -> tuple[Leaf, Leaf]:
        place, rows, best = leaf.place, leaf.rows, leaf.best
        assert best
        if best.given:
            goes_left = place.seed.given.sends_left(best.given, rows - place.start)
            total = complex(self.pairs[rows[goes_left] + place.offset].sum())
            best = best._replace(left=total, right=leaf.total - total)
        else:
            goes_left = self.plan.sends_left(best, rows)
        return (
            Leaf(place, leaf.path + "L", rows.compress(goes_left), best.left),
            Leaf(place, leaf.path + "R", rows.compress(~goes_left), best.right),
        )

    def _examine(
        self,
        leaves: list[Leaf],
        summed: list[tuple[int, Leaf]],
        derived: list[tuple[int, Pairs, int]],
    ) -> None:
        """Each leaf has a row of sums, by its place in the list.

        Into some rows a leaf's own are summed. A derived row is a parent's less another row.
        """
        if not leaves:
            return
        bars = np.zeros((len(leaves), self.plan.width), dtype=np.complex128)
        self._sum(bars, [home for home, _leaf in summed], [leaf for _home, leaf in summed])
        for home, parent, sibling in derived:
            np.subtract(parent, bars[sibling], bars[home])
        parts = -(-bars.size // SWEPT)
        for first in range(0, len(leaves), size := -(-len(leaves) // parts)):
            self._choose(leaves[first : first + size], bars[first : first + size])

    def _sum(self, bars: Pairs, homes: list[int], leaves: list[Leaf]) -> None:
        lengths = [len(leaf.rows) for leaf in leaves]
        if sum(lengths) < self.worth_summer:
            rows, pairs = self._rows(leaves, lengths)
            add_rows(bars, self.plan.stack.places.take(rows, axis=0), pairs, homes, lengths)
            return
        for table, first, last in _runs([leaf.place.table for leaf in leaves]):
            bed, start = self.beds[table], self.plan.stack.starts[table]
            rows, pairs = self._rows(leaves[first:last], own := lengths[first:last])
            summer = bed.summer or bed.search.layout.histograms
            sums = summer(pairs, rows - start if start else rows, own)
            bars[homes[first:last], : sums.shape[1]] = sums

    def _rows(self, leaves: list[Leaf], lengths: list[int]) -> tuple[Ints, Pairs]:
        """Theirs end to end, and the g and h of each."""
        if lengths == [len((own := leaves[0].place).seed.g)]:  # there is nothing to gather
            return leaves[0].rows, self.pairs[own.start + own.offset :][: lengths[0]]
        places = rows = _joined([leaf.rows for leaf in leaves])
        if leaves[-1].place.offset:
            places = rows + np.array([leaf.place.offset for leaf in leaves]).repeat(lengths)
        return rows, self.pairs.take(places)

    def _choose(self, leaves: list[Leaf], bars: Pairs) -> None:
        sizes, tables = [len(leaf.rows) for leaf in leaves], [leaf.place.table for leaf in leaves]
        totals, usable = np.array([leaf.total for leaf in leaves]), _usable(leaves)
        bests, promising = self.search.choose(
            Nodes(self.plan, bars, totals, np.array(sizes), usable, np.array(tables), _runs(tables))
        )
        # With fewer rows than this, summing both children is quicker than subtracting.
        worth_keeping = (bars.shape[1] + 1_000) // (3 * len(self.plan.stack.gaps))
        for place, best in bests.items():
            (leaf := leaves[place]).best = best
            if promising is not None:
                leaf.usable = promising[place]
            if sizes[place] > worth_keeping:
                leaf.bars = bars[place]
        for leaf in leaves:
            if leaf.path in leaf.place.seed.given.splits:
                leaf.best = self._given(leaf)

    def _given(self, leaf: Leaf) -> Best:
        given, search = leaf.place.seed.given, self.beds[leaf.place.table].search
        penalty = search.extra_penalty(given.splits[leaf.path])
        split = given.choice(leaf.path, leaf.rows - leaf.place.start, search.rule, penalty).split
        return Best(split.gain, -1, 0, 0, given=split)


def _pairs(bed: Bed) -> Pairs:
    g, h = _joined([own.g for own in bed.seeds]), _joined([own.h for own in bed.seeds])
    return on_grid(g, h, len(bed.search.route.walks))


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _runs(tables: list[int]) -> list[Run]:
    if tables[0] == tables[-1]:
        return [(tables[0], 0, len(tables))]
    return [(n, bisect_left(tables, n), bisect_left(tables, n + 1)) for n in sorted(set(tables))]


def _usable(leaves: list[Leaf]) -> Bools | None:
    """By leaf and feature. A leaf's own list already leaves out what was not drawn above it."""
    own = [
        draw(len(leaf.path))
        if leaf.usable is None and (draw := leaf.place.seed.columns)
        else leaf.usable
        for leaf in leaves
    ]
    known = [each for each in own if each is not None]
    if 0 < len(known) < len(own):
        known = [np.ones_like(known[0]) if each is None else each for each in own]
    return np.array(known) if known else None
