"""The split search on histograms, for many nodes and every feature in the same few calls."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints, Pairs, paired
from .binning import Bins
from .candidates import TIE
from .gain import Rule
from .nodes import Node
from .plan import Plan, Route, Walk, Way
from .ragged import Layout
from .tree import Split

LONG = 3_000  # running sums


class Sweep(NamedTuple):
    """The splits on offer in several nodes, end to end. An empty bin offers nothing new."""

    plan: Plan
    nodes: Sequence[Node]
    slots: Ints  # each one's place in the nodes' rows of sums
    bounds: Ints  # where each node's each walk begins among them, and the last one ends
    counts: Ints  # of each node's
    sides: Pairs  # the sums taken, and the rest
    scores: Floats  # −∞ where a split is barred
    unsplit: Floats  # each node's own score


def on_grid(g: Sequence[Floats], h: Sequence[Floats]) -> Pairs:
    """By tree and row: g and h, rounded just enough that no sum of them is ever rounded.

    So an empty bin is exactly 0 after any subtraction, and equal splits tie exactly.
    """
    G, H = (g[0][None], h[0][None]) if len(g) == 1 else (np.array(g), np.array(h))
    pairs, big = paired(G, H), complex(_far_above(np.abs(G)), _far_above(H))
    pairs += big  # which drops the digits below its last
    pairs -= big
    if H.item(H.argmin()) < (least := math.ulp(big.imag)):
        pairs.imag[(pairs.imag == 0) & (G != 0)] = least  # or their bin would look empty
    return pairs


def _far_above(values: Floats) -> float:
    return math.ldexp(1.5, min(max(math.frexp(np.add.reduce(values, None))[1] + 1, -900), 1023))


def along(values: NDArray[Any], blanks: Ints, out: NDArray[Any]) -> NDArray[Any]:
    """Running sums that begin again with each walk: its blank is made to cancel the one before."""
    values[blanks[1:]] -= np.add.reduceat(values, blanks)[:-1]
    if len(values) < LONG or values is out:
        return np.add.accumulate(values, out=out)
    # Each addition waits for the one before, so it pays to add neighbours first.
    np.add.accumulate(values[:-1:2] + values[1::2], out=out[1::2])
    np.add(out[1:-1:2], values[2::2], out[2::2])
    out[0] = values[0]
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
    gives_up: ClassVar[bool] = False  # on a feature that gains nothing, everywhere below that node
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

    def ranked(self, bars: Pairs, codes: Ints, nodes: Sequence[Node]) -> tuple[Pairs, Ints, Floats]:
        """The categories' sums and bins, and what they are sorted by: their values as leaves."""
        heavy = bars.imag >= self.rule.min_child_weight
        return bars, codes, self.rule.leaf(bars.real, bars.imag) * heavy

    def precedence(self) -> Ints:
        """By bin: of two categories that rank alike, the one with less comes first."""
        return self.layout.codes

    @np.errstate(all="ignore")  # an empty side divides by 0, and is barred
    def sweep_alone(self, histogram: Pairs, size: int) -> Sweep:
        """For one of this table's nodes, which has this many rows."""
        bars = np.zeros((1, self.plan.width), dtype=np.complex128)
        bars[0, self.plan.homes[0]] = histogram
        total = complex(histogram[: self.layout.sizes[0]].sum())
        return self.sweep(self.plan, bars, [Node(0, 0, 0, size, total)])

    def sweep(self, plan: Plan, bars: Pairs, nodes: Sequence[Node]) -> Sweep:
        """Every split of every node, with its score."""
        self._lay_out(plan, bars, nodes)
        filled, blanks = bars.astype(bool), plan.blanks[: len(nodes) * plan.walks + 1]
        if plan.size < plan.width:
            filled[:, plan.size :] = False
        (filled := filled.ravel())[blanks[:-1]] = True
        slots = filled.nonzero()[0]
        own, bounds = bars.take(slots), slots.searchsorted(blanks)
        firsts = bounds[: -1 : plan.walks]
        counts = bounds[plan.walks :: plan.walks] - firsts
        sides = np.empty((2, len(slots)), dtype=np.complex128)
        taken = along(own, bounds[:-1], sides[0])
        np.subtract(np.array([node.total for node in nodes]).repeat(counts), taken, sides[1])
        scores, rest = scores_of(sides, self.number_rule)
        found = Sweep(plan, nodes, slots, bounds, counts, sides, scores, rest[firsts])
        self.restrict(found, own)
        return found

    def _lay_out(self, plan: Plan, bars: Pairs, nodes: Sequence[Node]) -> None:
        """Fill the walks that do not lie ready."""
        if plan.copies.size:
            sources = plan.sources.take([node.table for node in nodes], 0)
            bars[:, plan.copies] = bars.take(sources + plan.nodes[: len(nodes)] * plan.width)
        if plan.sorted.size:
            places = [n for n, node in enumerate(nodes) if node.size >= self.fewest_grouped]
            if len(places) < len(nodes):
                bars[:, plan.sorted] = 0
            if places:
                self._sort(plan, bars, np.array(places), [nodes[n] for n in places])

    def _sort(self, plan: Plan, bars: Pairs, places: Ints, nodes: Sequence[Node]) -> None:
        """Put the categories of the nodes at these places in order."""
        tables, own = np.array([node.table for node in nodes]), bars[places, plan.unsorted]
        keys, starts = plan.groups.take(tables, 0), plan.nodes[: len(nodes)] * own.shape[1]
        own, codes, keys.imag = self.ranked(own, plan.codes.take(tables, 0), nodes)
        order = keys.argsort(kind="stable")  # by feature, then rank
        order += starts
        walks = own.take(order.take(plan.picks.take(tables, 0) + starts))
        bars.ravel()[plan.sorted_slots.take(places, 0)] = walks
        for node, bins in zip(nodes, codes.take(order), strict=True):
            node.order = bins

    def restrict(self, found: Sweep, own: Pairs) -> None:
        """Bar what a library bars beyond its rule. `own` has the sums of each bin alone."""

    def choose(self, plan: Plan, bars: Pairs, nodes: Sequence[Node]) -> None:
        """Give each node its best split, if it has one that is worth making."""
        found, least, noise = self.sweep(plan, bars, nodes), self.rule.min_gain, self.noise
        scores, (spans, hopeless) = found.scores, self._leaders(found)
        places = np.array([first + int(scores[first:last].argmax()) for first, last in spans])
        gains, unsplit = (scores[places] - found.unsplit).tolist(), found.unsplit.tolist()
        taken, slots = found.sides[0][places].tolist(), found.slots[places].tolist()
        for n, node in enumerate(nodes):
            if (gain := gains[n]) > least and gain > noise * unsplit[n]:
                node.gain, node.taken = gain, taken[n]
                node.step = plan.steps.item(node.table, slots[n] - n * plan.width)
                if hopeless is not None:
                    node.barred = hopeless[n]

    def _leaders(self, found: Sweep) -> tuple[Iterable[tuple[int, int]], Bools | None]:
        """By node: between which places its best split lies, and the features to give up on."""
        plan, nodes, bounds = found.plan, found.nodes, found.bounds
        if nodes[0].barred is None and not self.gives_up:
            return pairwise(bounds[:: plan.walks].tolist()), None
        if plan.walks > plan.features:
            bounds = bounds[plan.first_walks[: len(nodes) * plan.features + 1]]
        tops = np.maximum.reduceat(found.scores, bounds[:-1]).reshape(len(nodes), -1)
        if nodes[0].barred is not None:
            np.putmask(tops, np.concatenate([node.barred for node in nodes]), -np.inf)
        spans = []
        for n, feature in enumerate(tops.argmax(1).tolist()):
            first = bounds.item(cell := n * plan.features + feature)
            spans.append((first, bounds.item(cell + 1) if tops.item(cell) > -np.inf else first + 1))
        hopeless = tops - found.unsplit[:, None] <= self.rule.min_gain if self.gives_up else None
        return spans, hopeless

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

    @cached_property
    def fewest_grouped(self) -> int:
        """And for its categories to be worth sorting."""
        return 0

    @cached_property
    def terms(self) -> Hashable:
        """Tables whose searches have the same terms can be swept together."""
        return astuple(self.rule), self.max_cat_threshold, len(self.bins.codes)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.bins)

    @cached_property
    def route(self) -> Route:
        counts = (self.layout.sizes - self.bins.gaps).tolist()
        walks = [
            Walk(feature, way, bins, self.counts_backwards(feature, way))
            for feature, count in enumerate(counts)
            for way, bins in self.walks_of(feature, count)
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


def scores_of(sides: Pairs, rule: Rule) -> tuple[Floats, Floats]:
    """Of both sides together, and of the second alone."""
    H = sides.imag.copy()  # it is read three times, and quicker in one piece
    each = rule.score(sides.real, H)
    both, rest = each[0], each[1]
    both += rest
    np.putmask(both, np.minimum(H[0], H[1]) < rule.min_child_weight, -np.inf)
    return both, rest
