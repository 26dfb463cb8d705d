"""The split search on histograms, for many nodes and every feature in the same few calls."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .binning import Bins
from .candidates import TIE
from .gain import TINY, Rule
from .histograms import Pairs, paired
from .plan import Plan, Route, Walk, Way
from .ragged import Layout, Run
from .tree import Split


class Batch(NamedTuple):
    """What is searched in one sweep. Those of one table stand together."""

    plan: Plan
    bars: Pairs
    totals: Pairs
    sizes: Ints
    usable: Bools | None  # by node and feature, if not all
    tables: Ints
    runs: list[Run]


class Sweep(NamedTuple):
    """The splits on offer in several nodes, end to end. An empty bin offers nothing new."""

    nodes: Batch
    slots: Ints  # each one's place, were every node's walks laid out in full
    bounds: Ints  # where each node's each walk begins among them, and the last one ends
    lengths: Ints  # of each of those walks
    ends: list[int]  # where each node's splits begin, and the last one's end
    counts: Ints  # of each node's splits
    sides: Pairs  # the sums taken, and the rest
    scores: Floats  # −∞ where a split is barred
    orders: Ints  # by node, the sorted features' bins


class Bests(NamedTuple):
    """By node: its best split."""

    gains: Floats  # −∞ if it has none worth making
    slots: Ints  # in the plan
    lefts: Pairs  # the sums that go left
    orders: Ints
    usable: Bools | None  # the features that its children may use, if not all


def on_grid(g: Floats, h: Floats, walks: int) -> Pairs:
    """g and h, rounded just enough that no sum in a sweep is ever rounded.

    So an empty bin is exactly 0 after any subtraction, and equal splits tie exactly.
    """
    digits = (math.frexp(own * (walks + 1))[1] for own in (np.abs(g).sum(), h.sum()))
    big = complex(*(math.ldexp(1.5, min(max(own, -900), 1023)) for own in digits))
    pairs = paired(g, h)
    pairs += big  # which drops the digits below its last
    pairs -= big
    if not pairs.imag.all():  # a bin that holds any gradient must not look empty
        pairs.imag[(pairs.imag == 0) & (g != 0)] = math.ulp(big.imag)
    return pairs


def along(
    values: NDArray[Any], bounds: Ints, lengths: Ints, out: NDArray[Any], parts: Sequence[int] = ()
) -> NDArray[Any]:
    """Running sums that begin again at each bound. `parts` keeps those of two grids apart."""
    if len(values):
        for first, last in pairwise([0, *parts, len(values)]):
            np.add.accumulate(values[first:last], out=out[first:last])
        firsts = bounds[:-1]
        out -= (out.take(firsts, mode="clip") - values.take(firsts, mode="clip")).repeat(lengths)
    return out


@dataclass(frozen=True, eq=False)
class Search:
    """XGBoost's search. Among equal gains, the first that is met wins."""

    bins: Bins
    rule: Rule
    levels: dict[int, Floats]  # for each category column, the code in each of its bins
    max_cat_to_onehot: int = 4
    max_cat_threshold: int = 64
    noise: ClassVar[float] = TIE  # as a share of a node's score: a gain that is only rounding
    gives_up: ClassVar[bool] = False  # whether a node's children use only its `promising` features
    _shared: dict[tuple[Route, ...], Plan] = field(default_factory=dict, init=False, repr=False)

    def walks_of(self, feature: int, count: int) -> Iterator[tuple[Way, Sequence[int]]]:
        """For a feature with `count` bins of present values. The missing rows' bin comes next."""
        gaps = bool(self.bins.gaps[feature])
        if feature not in self.levels:
            yield Way.UP, range(count)
            if gaps:
                yield Way.DOWN, range(count - 1, 0, -1)
        elif count < self.max_cat_to_onehot:
            yield from ((Way.ALONE, [own, count][: 1 + gaps]) for own in range(count))
        else:
            most = min(count, self.max_cat_threshold) - 1
            yield Way.SORTED, range(most)
            if gaps or most < count - 1:  # or it would only meet the same splits again
                yield Way.SORTED, range(count - 1, count - 1 - most, -1)

    def counts_backwards(self, feature: int, way: Way) -> bool:
        return False

    def ranked(self, bars: Pairs, codes: Ints, nodes: Batch) -> tuple[Pairs, Ints, Floats]:
        """The categories' sums and bins, and what they are sorted by: their values as leaves."""
        heavy = bars.imag >= self.rule.min_child_weight
        return bars, codes, self.rule.leaf(bars.real, bars.imag) * heavy

    def precedence(self) -> Ints:
        """By bin: of two categories that rank alike, the one with less comes first."""
        return self.layout.codes

    def alone(self, bars: Pairs, sizes: Sequence[int], usable: Bools | None = None) -> Batch:
        """Some of this table's nodes, from their histograms and numbers of rows."""
        totals, tables = bars[:, : self.layout.sizes[0]].sum(axis=1), np.zeros(len(bars), np.intp)
        wide = np.pad(bars, [(0, 0), (0, self.plan.width - bars.shape[1])])
        return Batch(self.plan, wide, totals, np.array(sizes), usable, tables, [(0, 0, len(bars))])

    def sweep(self, nodes: Batch) -> Sweep:
        """Every split of every node, with its score."""
        plan, bars, tables = nodes.plan, nodes.bars, nodes.tables
        orders = self._sort_categories(nodes) if plan.grouped.size else plan.codes.take(tables, 0)
        laid = bars if plan.sources is None else _gathered(bars, plan.sources, nodes.runs)
        filled = laid.imag > 0
        if nodes.usable is not None:
            lengths = plan.feature_slots.take(tables, axis=0).ravel()
            filled &= nodes.usable.repeat(lengths).reshape(filled.shape)
        slots = filled.ravel().nonzero()[0]
        bounds = slots.searchsorted(end_to_end(plan.walk_slots, tables))
        own, ends = laid.take(slots), bounds[:: plan.walks]
        lengths, counts, firsts = bounds[1:] - bounds[:-1], ends[1:] - ends[:-1], ends.tolist()
        sides = np.empty((2, len(slots)), dtype=np.complex128)
        taken = along(own, bounds, lengths, sides[0], [firsts[run[1]] for run in nodes.runs[1:]])
        np.subtract(nodes.totals.repeat(counts), taken, out=sides[1])
        scores = scores_of(sides, self.number_rule)
        found = Sweep(nodes, slots, bounds, lengths, firsts, counts, sides, scores, orders)
        self.restrict(found, own)
        return found

    def _sort_categories(self, nodes: Batch) -> Ints:
        """Put their sums, in order, after each node's own. Returns their bins in that order."""
        plan, bars = nodes.plan, nodes.bars
        codes, groups = plan.codes.take(nodes.tables, 0), plan.groups.take(nodes.tables, 0)
        own, codes, ranks = self.ranked(_gathered(bars, plan.grouped, nodes.runs), codes, nodes)
        order = (groups + 1j * ranks).argsort(kind="stable")  # by feature, then rank
        order += np.arange(0, own.size, own.shape[1])[:, None]
        bars[:, plan.sorted_from :] = own.take(order)
        return codes.take(order)

    def restrict(self, found: Sweep, own: Pairs) -> None:
        """Bar what a library bars beyond its rule. `own` has the sums of each bin alone."""

    def choose(self, nodes: Batch) -> Bests | None:
        """None if nothing at all is on offer."""
        found, totals, plan = self.sweep(nodes), nodes.totals, nodes.plan
        if not len(scores := found.scores):
            return None
        unsplit = self.rule.score(totals.real, np.maximum(totals.imag, TINY))
        spans = pairwise(found.ends)
        places = np.array([a + int(scores[a:b].argmax()) if a < b else -1 for a, b in spans])
        gains = (scores.take(places) - unsplit).astype(np.float64, copy=False)
        able = (gains > self.rule.min_gain) & (places >= 0)
        if self.noise:
            able &= gains > self.noise * unsplit.astype(np.float64)
        gains[~able] = -np.inf
        slots = found.slots.take(places) % plan.size
        if len(plan.routes) > 1:
            slots += nodes.tables * plan.size
        lefts = found.sides[plan.takes_right.take(slots), places]
        return Bests(gains, slots, lefts, found.orders, self.promising(found, unsplit))

    def promising(self, found: Sweep, unsplit: Floats) -> Bools | None:
        return None

    def extra_penalty(self, split: Split) -> float:
        """What each side of this split pays on top of λ."""
        return 0.0

    @cached_property
    def number_rule(self) -> Rule:
        """With any limit on rows that can be put as a limit on H."""
        return self.rule

    @property
    def gaps_as_zero(self) -> Bools:
        """By feature: whether a missing value is read as 0."""
        return np.zeros_like(self.bins.gaps)

    @property
    def fewest(self) -> int:
        """The rows that a node needs to be worth searching."""
        return 2

    @property
    def terms(self) -> Hashable:
        """Tables whose searches have the same terms can be swept together."""
        return self.rule, self.max_cat_threshold, len(self.bins.codes)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.bins)

    @cached_property
    def route(self) -> Route:
        counts = (self.layout.sizes - self.bins.gaps).tolist()
        walks = [
            Walk(feature, way, bins, bool(bins) and self.counts_backwards(feature, way))
            for feature, count in enumerate(counts)
            for way, bins in list(self.walks_of(feature, count)) or [(Way.UP, ())]
        ]
        return Route(walks, self.layout, self.levels, self.precedence(), self.gaps_as_zero)

    @cached_property
    def plan(self) -> Plan:
        return Plan([self.route])

    def plan_with(self, others: Sequence["Search"]) -> Plan:
        """For this table and then those. It is kept for as long as they stay together."""
        if not others:
            return self.plan
        if (routes := tuple(own.route for own in (self, *others))) not in self._shared:
            self._shared.clear()
            self._shared[routes] = Plan(routes)
        return self._shared[routes]


def _gathered(bars: Pairs, places: Ints, runs: list[Run]) -> Pairs:
    """Each node's sums at the places that its table names."""
    gathered = np.empty((len(bars), places.shape[1]), dtype=np.complex128)
    for table, first, last in runs:
        bars[first:last].take(places[table], axis=1, out=gathered[first:last], mode="clip")
    return gathered


def end_to_end(lengths: Ints, tables: Ints) -> Ints:
    """Where the parts of each node begin, and the last one ends, from their lengths by table."""
    bounds = np.zeros(len(tables) * lengths.shape[1] + 1, dtype=np.intp)
    np.add.accumulate(lengths.take(tables, axis=0).ravel(), out=bounds[1:])
    return bounds


@np.errstate(all="ignore")  # an empty side divides by 0, and is barred
def scores_of(sides: Pairs, rule: Rule) -> Floats:
    H = sides.imag.copy()  # it is read three times, and quicker in one piece
    taken, rest = rule.score(sides.real, H)
    taken += rest
    np.putmask(taken, np.minimum(H[0], H[1]) < rule.min_child_weight, -np.inf)
    return np.asarray(taken)
