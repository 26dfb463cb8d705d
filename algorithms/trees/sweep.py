"""The split search on histograms, for many nodes and every feature in the same few calls.

A walk takes a feature's bins in some order. After each bin it offers a split: the bins taken so
far on one side, and all the others on the other. Numbers and categories differ only in the order.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .binning import Bins
from .candidates import TIE, Choice
from .gain import TINY, Rule
from .histograms import Pairs, paired
from .ragged import Layout
from .tree import Split


class Way(Enum):
    UP = auto()  # from a number's lowest bin, so the missing rows stay on the right
    DOWN = auto()  # from its highest, so they stay on the left
    ALONE = auto()  # one category against the rest
    SORTED = auto()  # categories, from one end of their order in the node


class Walk(NamedTuple):
    feature: int
    way: Way
    bins: Sequence[int]  # for SORTED, places in the node's order


class Sweep(NamedTuple):
    """The splits on offer in several nodes, end to end. An empty bin offers nothing new."""

    slots: Ints  # each one's place, were every node's walks laid out in full
    bounds: Ints  # where each node's each walk begins among them, and the last one ends
    lengths: Ints  # of each of those walks
    counts: Ints  # of each node's splits
    sides: Pairs  # the sums taken, and the rest
    scores: Floats  # −∞ where a split is barred
    totals: Pairs  # by node
    orders: Ints  # by node, the sorted features' bins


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
    values: NDArray[Any], bounds: Ints, lengths: Ints, out: NDArray[Any] | None = None
) -> NDArray[Any]:
    """Running sums that begin again at each bound."""
    running = np.empty(len(values) + 1, dtype=values.dtype)
    running[0] = 0
    np.add.accumulate(values, out=running[1:])
    return np.asarray(np.subtract(running[1:], running[bounds[:-1]].repeat(lengths), out=out))


@dataclass(frozen=True, eq=False)
class Search:
    """XGBoost's search. Among equal gains, the first that is met wins."""

    bins: Bins
    rule: Rule
    levels: dict[int, Floats]  # for each category column, the code in each of its bins
    max_cat_to_onehot: int = 4
    max_cat_threshold: int = 64
    noise: ClassVar[float] = TIE  # as a share of a node's score: a gain that is only rounding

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

    def ranked(self, bars: Pairs, totals: Pairs, sizes: Sequence[int]) -> tuple[Pairs, Floats]:
        """The categories' sums, and what they are sorted by: each one's value as a leaf."""
        return bars, self.rule.leaf(bars.real, bars.imag) * (
            bars.imag >= self.rule.min_child_weight
        )

    def precedence(self) -> Ints:
        """By bin: of two categories that rank alike, the one with less comes first."""
        return self.layout.codes

    def sweep(self, bars: Pairs, sizes: Sequence[int], usable: Bools | None = None) -> Sweep:
        """From each node's histogram, its number of rows, and the features that it may use."""
        nodes, plan = len(bars), self.plan
        totals, orders = np.add.reduce(bars[:, : plan.first_size], axis=1), plan.grouped
        if len(plan.grouped):
            own, ranks = self.ranked(bars.take(plan.grouped, axis=1), totals, sizes)
            orders = (plan.groups + 1j * ranks).argsort(kind="stable")  # by feature, then rank
            own = own.take(orders + np.arange(0, own.size, own.shape[1])[:, None])
            bars = np.concatenate([bars, own], axis=1)
        laid = bars if plan.sources is None else bars.take(plan.sources, axis=1)
        filled = laid.imag > 0
        if usable is not None:
            filled &= usable.repeat(plan.lengths, axis=1)
        slots = filled.ravel().nonzero()[0]
        bounds = slots.searchsorted(plan.bounds.of(nodes))
        sides = np.empty((2, len(slots)), dtype=np.complex128)
        own, ends = laid.take(slots), bounds[:: len(plan.walks)]
        lengths, counts = bounds[1:] - bounds[:-1], ends[1:] - ends[:-1]
        np.subtract(totals.repeat(counts), along(own, bounds, lengths, sides[0]), out=sides[1])
        scores = scores_of(sides, self.number_rule)
        found = Sweep(slots, bounds, lengths, counts, sides, scores, totals, orders)
        self.restrict(found, own, sizes)
        return found

    def restrict(self, found: Sweep, own: Pairs, sizes: Sequence[int]) -> None:
        """Bar what a library bars beyond its rule. `own` has the sums of each bin alone."""

    def choose(
        self, bars: Pairs, sizes: Sequence[int], usable: Bools | None = None
    ) -> tuple[list[Choice | None], Bools | None]:
        """Each node's best split, and the features that its children may use if not all."""
        found = self.sweep(bars, sizes, usable)
        unsplit = self.rule.score(found.totals.real, np.maximum(found.totals.imag, TINY))
        choices: list[Choice | None] = [None] * len(bars)
        if not len(scores := found.scores):
            return choices, None
        spans = list(pairwise(found.bounds[:: len(self.plan.walks)].tolist()))
        bests = [a + int(scores[a:b].argmax()) if a < b else -1 for a, b in spans]
        gains, least = (scores.take(bests) - unsplit).tolist(), self.rule.min_gain
        for node, whole in enumerate(unsplit.tolist()):
            if bests[node] >= 0 and (gain := gains[node]) > least and gain > self.noise * whole:
                choices[node] = self.choice(found, node, bests[node], gain)
        return choices, self.promising(found, unsplit) if any(choices) else None

    def promising(self, found: Sweep, unsplit: Floats) -> Bools | None:
        return None

    def choice(self, found: Sweep, node: int, place: int, gain: float) -> Choice:
        """The split at this place in the sweep."""
        starts = self.plan.starts
        slot = found.slots.item(place) - node * starts[-1]
        number = bisect_right(starts, slot) - 1
        (feature, way, bins), step = self.plan.walks[number], slot - starts[number]
        taken, rest = found.sides.item(0, place).imag, found.sides.item(1, place).imag
        if feature not in self.levels:
            cut = bins[step] - (down := way is Way.DOWN)
            threshold = self.bins.threshold(feature, cut)
            missing_left = down and (threshold >= 0 or feature not in self.gaps_as_zero)
            split = Split(feature, threshold, gain, missing_left)
            return Choice(split, cut, slot, (rest, taken) if down else (taken, rest))
        levels = self.levels[feature]
        if way is Way.SORTED:
            first, passed = self.plan.firsts[feature], self.passed(found, node, number, place)
            chosen = self.plan.codes[found.orders[node][self.plan.steps[passed] + first]]
            chosen.sort()
            members = levels.take(chosen)
        else:  # missing values always go right, so when they join one category the others are named
            members = np.delete(levels, bins[0]) if step else levels[bins[0] : bins[0] + 1]
        covers = (rest, taken) if step and way is Way.ALONE else (taken, rest)
        return Choice(Split(feature, np.nan, gain, False, members), -1, slot, covers)

    def passed(self, found: Sweep, node: int, walk: int, place: int) -> Ints | slice:
        """The plan's steps that a group holds: all so far, even those that are empty here."""
        starts = self.plan.starts
        return slice(starts[walk], found.slots.item(place) - node * starts[-1] + 1)

    def sends_left(self, choice: Choice, rows: Ints) -> Bools:
        split = choice.split
        if split.members is None:
            return self.bins.sends_left(split.feature, choice.cut, split.missing_left, rows)
        chosen = np.zeros(self.bins.width, dtype=bool)
        chosen[self.levels[split.feature].searchsorted(split.members)] = True
        return chosen.take(self.bins.codes[split.feature].take(rows))

    def extra_penalty(self, split: Split) -> float:
        """What each side of this split pays on top of λ."""
        return 0.0

    @cached_property
    def number_rule(self) -> Rule:
        """With any limit on rows that can be put as a limit on H."""
        return self.rule

    @cached_property
    def gaps_as_zero(self) -> frozenset[int]:
        """The features in which a missing value is read as 0."""
        return frozenset()

    @property
    def fewest(self) -> int:
        """The rows that a node needs to be worth searching."""
        return 2

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.bins)

    @cached_property
    def plan(self) -> "Plan":
        counts = (self.layout.sizes - self.bins.gaps).tolist()
        walks = [
            Walk(feature, *walk)
            for feature, count in enumerate(counts)
            for walk in list(self.walks_of(feature, count)) or [(Way.UP, ())]
        ]
        return Plan(walks, self.layout, self.precedence())


class Plan:
    """Every feature's walks end to end, and where each step finds its sums."""

    def __init__(self, walks: list[Walk], layout: Layout, precedence: Ints) -> None:
        self.walks, owners = walks, np.array([walk.feature for walk in walks])
        self.starts = [0, *accumulate(len(walk.bins) for walk in walks)]
        self.lengths = np.bincount(owners, np.diff(self.starts)).astype(np.intp)  # by feature
        self.first_size = int(layout.sizes[0])
        first_walks = owners.searchsorted(np.arange(len(layout.sizes)))
        self.sorts = np.array([walk.way is Way.SORTED for walk in walks])
        # The bins that are sorted in each node. Their sums are put after the node's own.
        present = layout.codes < layout.bins.cuts
        grouped = np.flatnonzero(np.isin(layout.features, owners[self.sorts]) & present)
        self.groups = layout.features[grouped]
        self.grouped = grouped[np.lexsort((precedence[grouped], self.groups))]
        self.codes = layout.codes[self.grouped]
        firsts = self.groups.searchsorted(np.arange(len(layout.sizes)))
        self.firsts: list[int] = firsts.tolist()
        homes = np.where(self.sorts, len(present) + firsts[owners], layout.starts[owners])
        self.steps = np.array([own for walk in walks for own in walk.bins], dtype=np.intp)
        sources = self.steps + homes.repeat(np.diff(self.starts))
        self.sources = None if np.array_equal(sources, np.arange(len(present))) else sources
        self.bounds = Repeating(self.starts)  # the slot at which each walk begins
        self.by_feature = Repeating([*first_walks.tolist(), len(walks)])  # its first walk


class Repeating:
    """Where the parts of one node begin, and the last ends; and so for many nodes end to end."""

    def __init__(self, starts: list[int]) -> None:
        self.firsts, self.size, self.known = starts[:-1], starts[-1], np.zeros(1, dtype=np.intp)

    def of(self, nodes: int) -> Ints:
        if len(self.known) <= (count := nodes * len(self.firsts)):
            self.known = (np.arange(2 * nodes)[:, None] * self.size + self.firsts).ravel()
        return self.known[: count + 1]


@np.errstate(all="ignore")  # an empty side divides by 0, and is barred
def scores_of(sides: Pairs, rule: Rule) -> Floats:
    H = sides.imag
    taken, rest = rule.score(sides.real, H)
    taken += rest
    taken[np.minimum(H[0], H[1]) < rule.min_child_weight] = -np.inf
    return np.asarray(taken)
