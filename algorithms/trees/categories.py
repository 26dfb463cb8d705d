"""LightGBM's splits of a category column: sort its values by mean gradient, and cut that order."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import histograms
from .candidates import Candidates, Choice, Scan, best
from .gain import Rule
from .histograms import Pairs


@dataclass(frozen=True)
class Limits:
    """Guards against the many ways of grouping categories, most of which only fit noise."""

    cat_smooth: float
    cat_l2: float
    max_cat_threshold: int
    min_data_per_group: int
    min_data_in_leaf: int


@dataclass(frozen=True, eq=False)
class Groupings:
    """Candidates whose left side is the first few bins of an order, or one bin alone."""

    table: Candidates
    rule: Rule
    orders: Ints | None  # bins by (scan, node, column, place)

    def bins(self, node: int, column: int, slot: int) -> Ints:
        if self.orders is None:
            return np.array([slot])
        scan, place = divmod(slot, self.table.cuts)
        return self.orders[scan, node, column, : place + 1]


def _table(scans: list[Scan], whole: Pairs, features: Ints) -> Candidates:
    return Candidates(scans, histograms.as_sums(whole), features, lambda _column, _cut: np.nan)


def one_against_rest(
    sums: Pairs,
    counts: Floats,
    whole: Pairs,
    rows: Floats,
    features: Ints,
    rule: Rule,
    limits: Limits,
) -> Groupings:
    allowed = np.minimum(counts, rows - counts) >= max(limits.min_data_in_leaf, 1)
    scan = Scan(
        histograms.as_sums(sums),
        histograms.as_sums(whole - sums),
        allowed,
        False,
    )
    return Groupings(_table([scan], whole, features), rule, None)


def sorted_groups(
    sums: Pairs,
    counts: Floats,
    whole: Pairs,
    rows: Floats,
    features: Ints,
    rule: Rule,
    limits: Limits,
) -> Groupings:
    """Groups are taken from either end of the order. Rare values always stay on the right."""
    common = counts >= max(limits.cat_smooth, 1)
    means = sums.real / np.maximum(sums.imag + limits.cat_smooth, 1e-300)
    places = np.arange(min(limits.max_cat_threshold, sums.shape[2]))
    ranks = np.where(common, (means, -means), np.inf)  # by end, node, column and bin
    orders = ranks.argsort(kind="stable")[..., places]
    cells = orders + np.arange(0, sums.size, sums.shape[2]).reshape(*sums.shape[:2], 1)
    lefts, seen = sums.take(cells).cumsum(axis=3), counts.take(cells).cumsum(axis=3)
    nearer = places < (common.sum(axis=2, keepdims=True) + 1) // 2
    scans = [
        Scan(histograms.as_sums(left), histograms.as_sums(whole - left), allowed, False)
        for left, allowed in zip(lefts, _spaced(nearer, seen, rows, limits), strict=True)
    ]
    return Groupings(
        _table(scans, whole, features),
        replace(rule, reg_lambda=rule.reg_lambda + limits.cat_l2),
        orders,
    )


def _spaced(allowed: Bools, seen: Floats, rows: Floats, limits: Limits) -> Bools:
    """A group is tried only once it has grown by `min_data_per_group` rows since the last."""
    least = max(limits.min_data_in_leaf, limits.min_data_per_group)
    allowed = allowed & (seen >= least) & (seen <= rows - max(least, 1))
    cells, crowded, group, last = np.flatnonzero(allowed), [], -1, 0.0
    # Too few for numpy to be quicker.
    for cell, count in zip(cells.tolist(), seen.take(cells).tolist(), strict=True):
        if cell // seen.shape[-1] == group and count - last < limits.min_data_per_group:
            crowded.append(cell)
        else:
            group, last = cell // seen.shape[-1], count
    allowed.put(crowded, False)
    return allowed


def choose(groupings: Groupings, rule: Rule) -> list[tuple[Choice, Ints] | None]:
    """Each node's best grouping and its bins. The gain is over the node as `rule` scores it."""
    table = groupings.table
    scores = table.scores(groupings.rule)
    return [
        choice
        and (
            choice,
            groupings.bins(
                node, int(table.features.searchsorted(choice.split.feature)), choice.slot
            ),
        )
        for node, choice in enumerate(best(table, rule, scores))
    ]
