"""Exact greedy search: sort each column once, then try every gap between neighbouring values."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints, Pairs, paired
from .candidates import Candidates, Choice, Scan, best, better
from .gain import Rule, Sums
from .given import NO_SPLITS, Given, Splits, check_made
from .tree import Sapling, Tree

CELLS = 40_000  # scanned at a time, so that the work stays in the processor's cache
RARE = 0.05

Proposer = Callable[[Floats, Floats], Bools]  # from sorted values and weights, the cuts to try
# From a node and its depth, which is 0 at the root: the features that it may ask about.
Draw = Callable[["Node", int], Ints]


@dataclass(frozen=True, eq=False)
class Columns:
    """Some rows, listed for each feature in order of its values. Missing values come last."""

    values: Floats  # by feature and row, for the whole table
    order: Ints
    features: Ints
    repeats: Floats  # by feature: the share of rows whose value is missing or repeats another's
    gaps: Bools  # and whether any is missing

    @property
    def rows(self) -> Ints:
        return np.asarray(self.order[0])

    @cached_property
    def flags(self) -> tuple[Ints, Bools]:
        """The features after the first that take two values at most, and where each is higher."""
        rises = self.values.shape[1] * (1 - self.repeats) - 1
        features = np.flatnonzero((rises < 1.5) & ~self.gaps & (self.features > 0))
        own = self.values[features]
        return features, np.ascontiguousarray((own > own.min(axis=1, keepdims=True)).T)

    def choose(self, search: "SortedSearch", features: Ints | None = None) -> Choice | None:
        if features is None:
            return search.choose(self)
        return search.choose(self.select(self.features.searchsorted(np.sort(features))))

    def only(self, keep: Bools) -> "Columns":
        """The rows marked in `keep`. Filtering leaves them in order, so nothing is sorted again."""
        return self if keep.all() else self._filtered(keep.take(self.order))

    def halves(self, goes_left: Bools) -> tuple["Columns", "Columns"]:
        left = goes_left.take(self.order)
        return self._filtered(left), self._filtered(~left)

    def _filtered(self, kept: Bools) -> "Columns":
        """A block at a time, since `compress` first lists every place that it keeps."""
        if kept.size <= CELLS:
            return self._with(self.order.compress(kept.ravel()).reshape(len(kept), -1))
        order = np.empty((len(kept), np.count_nonzero(kept[0])), dtype=np.intp)
        for block in self._slices():
            self.order[block].ravel().take(
                np.flatnonzero(kept[block]), out=order[block].ravel(), mode="clip"
            )
        return self._with(order)

    def _with(self, order: Ints) -> "Columns":
        return Columns(self.values, order, self.features, self.repeats, self.gaps)

    def select(self, columns: Ints | slice) -> "Columns":
        return replace(self, order=self.order[columns], features=self.features[columns])

    def blocks(self) -> Iterable["Columns"]:
        return [self] if self.order.size <= CELLS else map(self.select, self._slices())

    def _slices(self) -> Iterator[slice]:
        width = max(CELLS // self.order.shape[1], 1)
        return (slice(first, first + width) for first in range(0, len(self.order), width))

    def rises_after(self, feature: int, place: int) -> bool:
        below, above = self.either_side(int(self.features.searchsorted(feature)), place)
        return below < above

    def either_side(self, column: int, cut: int) -> list[float]:
        feature, rows = self.features.item(column), self.order[column, cut : cut + 2].tolist()
        return [self.values.item(feature, row) for row in rows]

    def sorted_values(self) -> Floats:
        return self.values.take(self.order + self.features[:, None] * self.values.shape[1])


def sort(X: Floats) -> Columns:
    values = np.ascontiguousarray(X.T)
    order = values.argsort(axis=1)
    rises = [
        np.count_nonzero(np.diff(column.take(own)) > 0)
        for column, own in zip(values, order, strict=True)
    ]
    repeats, gaps = (len(X) - 1 - np.array(rises)) / len(X), np.isnan(values).any(axis=1)
    return Columns(values, order, np.arange(len(values)), repeats, np.asarray(gaps))


def midpoint(below: float, above: float) -> float:
    """With only missing values above, a number safely past the last present one."""
    return below + abs(below) + 1e-6 if math.isnan(above) else below / 2 + above / 2


def float32_midpoint(below: float, above: float) -> float:
    """XGBoost asks whether x < t, which for float32 values is whether x ≤ the float before t."""
    return max(math.nextafter(float(np.float32(midpoint(below, above))), -math.inf), below)


@dataclass(frozen=True, eq=False)
class SortedSearch:
    """What a tree is fitted to. `g` may have a row for each class; no `h` means 1 for every row."""

    g: Floats
    h: Floats | None
    rule: Rule
    learns_missing: bool = False  # scan from the top, and try the missing rows on each side
    threshold: Callable[[float, float], float] = midpoint  # from the values either side of a cut
    propose: Proposer | None = None
    min_samples_leaf: int = 1  # the rule limits a side's weight; this, its number of rows

    def candidates(self, columns: Columns, check_repeats: bool = True) -> Candidates:
        order = columns.order[None]
        G, H = self._running(order)
        total = Sums(G[..., :1, -1:], H[..., :1, -1:])
        left = Sums(G[..., :-1], H[..., :-1])
        upwards = Scan(left, _rest(Sums(G[..., -1:], H[..., -1:]), left), None, False)
        scans = [_downwards(upwards) if self.learns_missing else upwards]
        if self.propose or (check_repeats and np.count_nonzero(columns.repeats[columns.features])):
            values = columns.sorted_values()
            allowed = (values[:, :-1] < values[:, 1:])[None]
            if self.propose and self.h is not None:
                allowed &= self.propose(values, self.h.take(columns.order))
            scans = [Scan(upwards.left, upwards.right, allowed, False)]
            if self.learns_missing:
                scans = both_ways(scans[0], values, columns.gaps[columns.features], Sums(G, H))
        if self.min_samples_leaf > 1:
            scans = [_with_room(scan, self.min_samples_leaf) for scan in scans]
        return Candidates(
            scans,
            total,
            columns.features,
            lambda column, cut: self.threshold(*columns.either_side(column, cut)),
        )

    @cached_property
    def _pairs(self) -> Pairs | None:
        return paired(self.g, self.h) if self.h is not None and self.g.ndim == 1 else None

    def _running(self, order: Ints) -> Sums:
        """The sums up to each row, in this order."""
        if self._pairs is not None:
            both = np.add.accumulate(self._pairs.take(order), -1)
            return Sums(both.real.copy(), both.imag.copy())
        H = (
            np.arange(1.0, order.shape[-1] + 1)[None, None]
            if self.h is None
            else np.add.accumulate(self.h.take(order), -1)
        )
        return Sums(np.add.accumulate(self.g.take(order, -1), -1), H)

    def choose(self, columns: Columns) -> Choice | None:
        return reduce(better, map(self._choose_in, columns.blocks()))

    def score_given(self, given: Splits, path: str, node: "Node") -> Choice:
        return Given(given, node.values.T, self.g, self.h).choice(path, node.rows, self.rule)

    def _choose_in(self, block: Columns) -> Choice | None:
        """No cut may part equal values. Where those are rare, only the winner is checked."""
        own = block.features
        if max(block.repeats[own].tolist()) < RARE and not np.count_nonzero(block.gaps[own]):
            choice = best(self.candidates(block, check_repeats=False), self.rule)[0]
            if choice is None or block.rises_after(choice.split.feature, choice.cut):
                return choice
        return best(self.candidates(block), self.rule)[0]


def _rest(total: Sums, part: Sums) -> Sums:
    return Sums(total.G - part.G, total.H - part.H)


def _with_room(scan: Scan, least: int) -> Scan:
    on_left = np.arange(1, scan.left.G.shape[-1] + 1)
    roomy = np.minimum(on_left, on_left[::-1]) >= least
    return scan._replace(allowed=roomy if scan.allowed is None else roomy & scan.allowed)


def _downwards(scan: Scan) -> Scan:
    return Scan(scan.left, scan.right, scan.allowed, missing_left=True, from_top=True)


def both_ways(scan: Scan, values: Floats, gaps: Bools, running: Sums) -> list[Scan]:
    """Present values are scanned twice: with the missing rows all on the right, then the left."""
    if not np.count_nonzero(gaps):
        return [_downwards(scan)]
    absent = np.isnan(values)
    last = (~absent).sum(axis=1)[None, :, None] - 1
    missing = Sums(*(sums[..., -1:] - np.take_along_axis(sums, last, axis=-1) for sums in running))
    with_missing = Sums(scan.left.G + missing.G, scan.left.H + missing.H)
    rises = values[:, :-1] < values[:, 1:] if scan.allowed is None else scan.allowed
    present_against_missing = ~absent[:, :-1] & absent[:, 1:]
    rightwards = scan._replace(allowed=(rises | present_against_missing) & gaps[:, None])
    return [
        rightwards,
        _downwards(scan._replace(left=with_missing, right=_rest(scan.right, missing))),
    ]


class Node(Protocol):
    """Some rows that can be searched and parted: `Columns`, `Screened` or `Flagged`."""

    @property
    def values(self) -> Floats: ...
    @property
    def rows(self) -> Ints: ...
    def choose(self, search: SortedSearch, features: Ints | None = None) -> Choice | None: ...
    def halves(self, goes_left: Bools) -> Sequence["Node"]: ...


def grow(
    columns: Node,
    search: SortedSearch,
    max_depth: int | None,
    target: Floats | None = None,
    noise: float = 0,
    given: Splits = NO_SPLITS,
    draw: Draw | None = None,
    min_samples_split: int = 2,
) -> tuple[Tree, Ints]:
    """The tree, level by level, and the leaf of each row that it was grown on.

    A node is left alone if the variance of its rows' `target` is at most `noise`. Any other is
    split even for no gain, if the rule allows it: on XOR the gain only comes a level later.
    A `max_depth` of None or 0 is no limit.
    """
    sapling, ends = Sapling(), np.zeros(columns.values.shape[1], dtype=np.intp)
    waiting = deque([(0, columns, 1)])
    while waiting:
        node, here, depth = waiting.popleft()
        rows, path = here.rows, sapling.paths[node]
        if path in given:
            choice: Choice | None = search.score_given(given, path, here)
        elif len(rows) < min_samples_split or _settled(rows, target, noise):
            choice = None
        else:
            choice = here.choose(search, draw(here, depth - 1) if draw else None)
        if choice is None:
            continue
        left = sapling.add(node, choice.split)
        goes_left = choice.split.sends_left(columns.values[choice.split.feature])
        ends[rows] = left + ~goes_left.take(rows)
        if depth != max_depth:
            waiting += [
                (left + side, half, depth + 1) for side, half in enumerate(here.halves(goes_left))
            ]
    check_made(given, sapling.made)
    return sapling.tree(), ends


def _settled(rows: Ints, target: Floats | None, noise: float) -> bool:
    if target is None:
        return False
    values = target.take(rows)
    spread = values.item(values.argmax()) - values.item(values.argmin())
    # Two rows that far apart are enough to show more variance.
    return not spread or (
        noise > 0 and spread * spread <= 2 * len(rows) * noise and bool(values.var() <= noise)
    )
