"""What the growers on histograms share: working out the children of many leaves at once.

On a small table the cost is the number of numpy calls. So a grower hands over every leaf that it
may want split, and the trees of all classes, and of several tables, hand theirs over together.
No tree is any different for its company.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from . import histograms
from .given import NOTHING, Given, check_made
from .histograms import Pairs
from .nodes import Growth, Nodes
from .partition import Labelled, Listed
from .ragged import Run, add_rows
from .sweep import Batch, Search, on_grid

HELD, SWEPT = 600_000, 60_000  # bins summed at a time, and searched at a time to stay in the cache
MANY_ROWS = 10_000  # for a tree; with more, each node keeps a list of its own
TOGETHER = 2_000_000  # rows and bins of a table's trees that grow side by side

Summer = Callable[[Pairs, Ints, Ints | None, int], Pairs]  # as `Layout.histograms`
Grower = Callable[["Nursery"], Ints]  # it gives the nodes that ask, each tree's in their order


class Seed(NamedTuple):
    """What one tree is grown from."""

    g: Floats
    h: Floats
    rows: Ints
    given: Given = NOTHING
    columns: Callable[[int], Bools] | None = None  # those that a node at this depth may use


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
    """For beds whose searches have the same terms. Nodes come in the order of their trees."""

    def __init__(self, beds: Sequence[Bed], max_depth: int) -> None:
        self.beds, self.search, self.max_depth = beds, beds[0].search, max_depth
        self.plan = self.search.plan_with([bed.search for bed in beds[1:]])
        self.seeds = [seed for bed in beds for seed in bed.seeds]
        self.tables = np.array([n for n, bed in enumerate(beds) for _seed in bed.seeds])
        self.roots, self.draws = np.arange(len(self.seeds)), any(own.columns for own in self.seeds)
        self.nodes = Nodes(self.plan, len(self.seeds))
        self.kept: dict[int, Pairs] = {}  # histograms from which a child can come by subtraction
        # The way to each node, in the trees that have given splits.
        self.paths = {root: "" for root, own in enumerate(self.seeds) if own.given.splits}
        listed = self.paths or len(self.seeds[0].g) > MANY_ROWS
        self.rows = (Listed if listed else Labelled)(
            self.nodes,
            _joined([_pairs(bed) for bed in beds]),
            [seed.rows for seed in self.seeds],
            self.tables.tolist(),
        )
        self.worth_summer = len(beds) * min(bed.worth_summer for bed in beds)
        # With fewer rows than this, summing both children is quicker than subtracting.
        self.worth_keeping = (self.plan.width + 1_000) // (3 * len(self.plan.stack.gaps))

    def grow(self, grower: Grower) -> list[Growth]:
        count = len(self.seeds)
        self.nodes.total[:count] = np.add.reduceat(self.rows.pairs, self.rows.firsts[:-1])
        self.nodes.size[:count] = [len(seed.rows) for seed in self.seeds]
        self._examine(0, [])
        asked = grower(self)
        for root in self.roots.tolist() if self.paths else ():
            own = asked[self.nodes.tree[asked] == root].tolist()
            check_made(self.seeds[root].given.splits, [self.paths.get(node, "") for node in own])
        return self.nodes.finished(asked, self.rows.ends)

    def branch(self, parents: Ints, last: bool = False) -> Ints:
        """Make the children of each leaf's best split and, unless they are `last`, find theirs."""
        nodes, before = self.nodes, self.nodes.count
        for some in range(0, len(parents), size := HELD // (2 * self.plan.width) + 1):
            first = nodes.add_children(own := parents[some : some + size])
            self.rows.divide(own, first)
            for parent in own.tolist() if self.paths else ():
                if (path := self.paths.get(parent)) is not None:
                    left = nodes.left.item(parent)
                    self.paths |= {left: path + "L", left + 1: path + "R"}
            if not last:
                nodes.describe(own, first, self.rows.sizes())
                self._examine(first, own.tolist())
        return np.arange(before, nodes.count)

    def _examine(self, first: int, parents: list[int]) -> None:
        """Find the best splits of the nodes from this one on."""
        nodes, new = self.nodes, slice(first, self.nodes.count)
        # A leaf too small to split is not searched.
        light = 2 * self.search.number_rule.min_child_weight
        wanted = (nodes.size[new] >= self.search.fewest) & (nodes.total[new].imag >= light)
        if self.paths:
            wanted |= [node in self.paths for node in range(first, nodes.count)]
        if self.max_depth > 0:
            wanted &= nodes.depth[new] < self.max_depth
        kept = [self.kept.pop(parent, None) for parent in parents] if self.kept else []
        if not len(places := wanted.nonzero()[0]):
            return
        searched = places + first
        tables = self.tables.take(nodes.tree.take(searched))
        bars = self._histograms(places.tolist(), nodes.size[new].tolist(), kept, tables)
        parts = -(-bars.size // SWEPT)
        for a in range(0, len(bars), size := -(-len(bars) // parts)):
            some = slice(a, a + size)
            self._choose(searched[some], tables[some], bars[some], bool(parents))

    def _histograms(
        self, places: list[int], sizes: list[int], kept: list[Pairs | None], tables: Ints
    ) -> Pairs:
        """Of the new nodes at these places. A larger child's is its parent's less the other's."""
        homes, derived = dict(zip(places, range(len(places)), strict=True)), []
        for pair, parent in enumerate(kept):
            if parent is not None:
                few = 2 * pair + (sizes[2 * pair + 1] < sizes[2 * pair])
                if (home := homes.pop(few ^ 1, None)) is not None:
                    derived.append((home, parent, homes.setdefault(few, home)))
        bars = np.zeros((len(places), self.plan.width), dtype=np.complex128)
        if sum(map(sizes.__getitem__, homes)) < self.worth_summer:
            summed, labels = np.array([list(homes), list(homes.values())])
            add_rows(bars, self.plan.stack.places, *self.rows.of(summed, labels))
        else:
            summed, labels = np.array(sorted(homes.items())).T
            self._sum_by_table(bars, summed, labels, tables)
        for home, parent, sibling in derived:
            np.subtract(parent, bars[sibling], bars[home])
        return bars

    def _sum_by_table(self, bars: Pairs, summed: Ints, homes: Ints, tables: Ints) -> None:
        pairs, rows, groups = self.rows.of(summed, np.arange(len(summed)))
        for table, first, last in _runs(tables.take(homes).tolist()):
            bed, (start, end) = self.beds[table], self.plan.stack.starts[table : table + 2]
            own = slice(*rows.searchsorted([start, end]))  # they are in order of table, at least
            summer = bed.summer or bed.search.layout.histograms
            some = rows[own] - start if start else rows[own]
            sums = summer(
                pairs[own], some, groups[own] - first if first else groups[own], last - first
            )
            bars[homes[first:last], : sums.shape[1]] = sums

    def _choose(self, searched: Ints, tables: Ints, bars: Pairs, have_parents: bool) -> None:
        nodes, sizes = self.nodes, self.nodes.size.take(searched)
        usable: Bools | None = None
        if self.search.gives_up and have_parents:
            usable = nodes.usable.take(nodes.parent.take(searched), axis=0)
        elif self.draws:
            usable = np.array(list(map(self._drawn, searched.tolist())))
        totals, runs = nodes.total.take(searched), _runs(tables.tolist())
        if bests := self.search.choose(Batch(self.plan, bars, totals, sizes, usable, tables, runs)):
            nodes.note(searched, bests)
            large = ((sizes > self.worth_keeping) & (bests.gains > -np.inf)).nonzero()[0]
            own = map(bars.__getitem__, large.tolist())
            self.kept.update(zip(searched.take(large).tolist(), own, strict=True))
        for place, node in enumerate(searched.tolist()) if self.paths else ():
            if nodes.gain[node] == -np.inf:  # so the search has given up on no feature
                nodes.usable[node] = True if usable is None else usable[place]
            self._make_given(node)

    def _drawn(self, node: int) -> Bools:
        draw = self.seeds[self.nodes.tree.item(node)].columns
        return draw(self.nodes.depth.item(node)) if draw else np.ones_like(self.nodes.usable[0])

    def _make_given(self, node: int) -> None:
        """Put the split that is given at this node, if any, in place of its best."""
        given, path = self.seeds[tree := self.nodes.tree.item(node)].given, self.paths.get(node)
        if path is None or path not in given.splits:
            return
        assert isinstance(self.rows, Listed)
        search, rows = self.beds[self.tables[tree]].search, self.rows.lists[node]
        split = given.choice(
            path, rows, search.rule, search.extra_penalty(given.splits[path])
        ).split
        self.nodes.given[node], self.nodes.gain[node] = split, split.gain
        self.nodes.on_left[node] = self.rows.settle(node, given.sends_left(split, rows))


def _pairs(bed: Bed) -> Pairs:
    g, h = _joined([own.g for own in bed.seeds]), _joined([own.h for own in bed.seeds])
    return on_grid(g, h, len(bed.search.route.walks))


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _runs(tables: list[int]) -> list[Run]:
    if tables[0] == tables[-1]:
        return [(tables[0], 0, len(tables))]
    return [(n, bisect_left(tables, n), bisect_left(tables, n + 1)) for n in sorted(set(tables))]
