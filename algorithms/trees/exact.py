"""Exact greedy search: sort each column once, then try every gap between neighbouring values."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from ..arrays import Bools, Floats, Ints, Labels
from .candidates import Candidates, Choice, Scan, best, better
from .gain import Rule, Sums
from .tree import Sapling, Tree

CELLS = 40_000  # scanned at a time, so that the work stays in the processor's cache

Proposer = Callable[[Floats, Floats], Bools]  # from sorted values and weights, the cuts to try


@dataclass(frozen=True, eq=False)
class Columns:
    """Some rows, listed for each feature in order of its values. Missing values come last."""

    values: Floats  # by feature and row, for the whole table
    order: Ints
    features: Ints
    repeats: Bools  # by feature: whether two rows may share a value
    gaps: Bools  # and whether any is missing

    def only(self, keep: Bools) -> "Columns":
        """The rows marked in `keep`. Filtering leaves them in order, so nothing is sorted again."""
        return self.halves(keep)[0] if not keep.all() else self

    def halves(self, goes_left: Bools) -> tuple["Columns", "Columns"]:
        left = goes_left.take(self.order).ravel()
        one, other = (
            self.order.compress(side).reshape(len(self.order), -1) for side in (left, ~left)
        )
        return replace(self, order=one), replace(self, order=other)

    def select(self, columns: Ints | slice) -> "Columns":
        return replace(self, order=self.order[columns], features=self.features[columns])

    def blocks(self) -> Iterator["Columns"]:
        width = max(CELLS // self.order.shape[1], 1)
        return (
            self.select(slice(first, first + width)) for first in range(0, len(self.order), width)
        )

    def sorted_values(self) -> Floats:
        return self.values.take(self.order + self.features[:, None] * self.values.shape[1])


def sort(X: Floats) -> Columns:
    values = np.ascontiguousarray(X.T)
    order = values.argsort(axis=1, kind="stable")
    rises = np.diff(np.take_along_axis(values, order, axis=1), axis=1) > 0
    return Columns(
        values,
        order,
        np.arange(len(values)),
        np.asarray(~rises.all(axis=1)),
        np.asarray(np.isnan(values).any(axis=1)),
    )


@dataclass(frozen=True, eq=False)
class Search:
    """What a tree is fitted to. `g` may have a row for each class; no `h` means 1 for every row."""

    g: Floats
    h: Floats | None
    rule: Rule
    xgboost: bool = False  # follow its scan order, and its float32 thresholds
    propose: Proposer | None = None

    def candidates(self, columns: Columns) -> Candidates:
        order = columns.order[None]
        G = self.g.take(order, axis=-1).cumsum(axis=-1)
        weights = None if self.h is None else self.h.take(order)
        H = (
            np.arange(1.0, order.size // order.shape[1] + 1)[None, None]
            if weights is None
            else weights.cumsum(axis=-1)
        )
        total = Sums(G[..., :1, -1:], H[..., :1, -1:])
        left = Sums(G[..., :-1], H[..., :-1])
        upwards = Scan(
            left,
            _rest(Sums(G[..., -1:], H[..., -1:]), left),
            None,
            np.arange(order.shape[2] - 1),
            False,
        )
        scans = [_downwards(upwards) if self.xgboost else upwards]
        if self.propose or columns.repeats[columns.features].any():
            values = columns.sorted_values()
            allowed = (values[:, :-1] < values[:, 1:])[None]
            if self.propose and weights is not None:
                allowed &= self.propose(values, weights[0])
            scans = [upwards._replace(allowed=allowed)]
            if self.xgboost:
                scans = both_ways(scans[0], values, columns.gaps[columns.features], Sums(G, H))
        return Candidates(
            scans,
            total,
            columns.features,
            lambda column, cut: self._threshold(columns, column, cut),
        )

    def _threshold(self, columns: Columns, column: int, cut: Ints) -> Floats:
        values, order = columns.values[columns.features[column]], columns.order[column]
        below, above = values[order[cut]], values[order[cut + 1]]
        if not self.xgboost:
            return np.asarray(below / 2 + above / 2)
        middle = np.where(np.isnan(above), below + np.abs(below) + 1e-6, below / 2 + above / 2)
        # XGBoost asks whether x < t, which for float32 values is whether x ≤ the float before t.
        return np.maximum(
            np.nextafter(middle.astype(np.float32).astype(np.float64), -np.inf), below
        )

    def choose(self, columns: Columns) -> Choice | None:
        return reduce(
            better, (best(self.candidates(block), self.rule)[0] for block in columns.blocks())
        )


def _rest(total: Sums, part: Sums) -> Sums:
    return Sums(total.G - part.G, total.H - part.H)


def _downwards(scan: Scan) -> Scan:
    left, right = (Sums(side.G[..., ::-1], side.H[..., ::-1]) for side in (scan.left, scan.right))
    return Scan(
        left,
        right,
        None if scan.allowed is None else scan.allowed[..., ::-1],
        scan.cuts[::-1],
        True,
    )


def both_ways(scan: Scan, values: Floats, gaps: Bools, running: Sums) -> list[Scan]:
    """Present values are scanned twice: with the missing rows all on the right, then the left."""
    if not gaps.any():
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


def grow(
    columns: Columns, search: Search, max_depth: int, target: Labels | None = None
) -> tuple[Tree, Ints]:
    """The tree, level by level, and the leaf of each row that it was grown on.

    A node whose rows all have the same `target` is left alone. Any other is split even for no
    gain, if the rule allows it: on XOR the gain only comes a level later.
    """
    sapling, ends = Sapling(), np.zeros(columns.values.shape[1], dtype=np.intp)
    waiting = deque([(0, columns, 1)])
    while waiting:
        node, here, depth = waiting.popleft()
        rows = here.order[0]
        settled = len(rows) < 2 or (target is not None and np.ptp(target.take(rows)) == 0)
        if settled or (choice := search.choose(here)) is None:
            continue
        left = sapling.add(node, choice.split)
        goes_left = choice.split.sends_left(columns.values[choice.split.feature])
        ends[rows] = left + ~goes_left.take(rows)
        if depth < max_depth:
            waiting += [
                (left + side, half, depth + 1) for side, half in enumerate(here.halves(goes_left))
            ]
    return sapling.tree(), ends
