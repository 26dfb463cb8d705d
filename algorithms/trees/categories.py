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
    orders: list[Ints] | None  # for each scan: bins by (node, column, place)

    def bins(self, node: int, column: int, slot: int) -> Ints:
        if self.orders is None:
            return np.array([slot])
        scan, place = divmod(slot, self.table.cuts)
        return self.orders[scan][node, column, : place + 1]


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
    scans, orders = [], []
    for sign in (1, -1):
        order = np.where(common, sign * means, np.inf).argsort(axis=2, kind="stable")[..., places]
        left = np.take_along_axis(sums, order, axis=2).cumsum(axis=2)
        seen = np.take_along_axis(counts, order, axis=2).cumsum(axis=2)
        allowed = (places < (common.sum(axis=2, keepdims=True) + 1) // 2) & _spaced(
            seen, rows, limits
        )
        scans.append(
            Scan(
                histograms.as_sums(left),
                histograms.as_sums(whole - left),
                allowed,
                False,
            )
        )
        orders.append(order)
    return Groupings(
        _table(scans, whole, features),
        replace(rule, reg_lambda=rule.reg_lambda + limits.cat_l2),
        orders,
    )


def _spaced(seen: Floats, rows: Floats, limits: Limits) -> Bools:
    """A group is tried only once it has grown by `min_data_per_group` rows since the last."""
    allowed = (seen >= limits.min_data_in_leaf) & (
        rows - seen >= max(limits.min_data_in_leaf, limits.min_data_per_group, 1)
    )
    spaced = allowed.reshape(-1, seen.shape[-1]).tolist()  # too few for numpy to be quicker
    for tried, counts in zip(spaced, seen.reshape(-1, seen.shape[-1]).tolist(), strict=True):
        last = 0.0
        for place, count in enumerate(counts):
            if tried[place]:
                tried[place] = count - last >= limits.min_data_per_group
                last = count if tried[place] else last
    return np.reshape(spaced, seen.shape)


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
