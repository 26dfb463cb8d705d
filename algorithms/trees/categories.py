"""Which categories get a bin in each library, and LightGBM's guards on grouping them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from . import binning
from .candidates import Candidates
from .gain import Rule


@dataclass(frozen=True)
class Limits:
    """Guards against the many ways of grouping categories, most of which only fit noise."""

    cat_smooth: float
    cat_l2: float
    min_data_per_group: int
    min_data_in_leaf: int


@dataclass(frozen=True, eq=False)
class Groupings:
    """One node's candidates that send a group of categories to the left."""

    table: Candidates
    rule: Rule  # for the two sides
    groups: dict[tuple[int, int], Ints]  # of bins, by column and slot

    def bins(self, _node: int, column: int, slot: int) -> Ints:
        return self.groups[column, slot]


def every_level(column: Floats) -> Floats:
    """XGBoost has a bin for each code up to the highest, met or not. Sparse codes are packed."""
    codes = binning.distinct(column)[0]
    if len(codes) and codes[0] >= 0 and codes[-1] < 2 * len(codes) + 256 and not (codes % 1).any():
        return np.arange(codes[-1] + 1)
    return codes


def common_levels(column: Floats, max_bin: int, min_data_in_bin: int) -> Floats:
    """LightGBM bins the commonest: past `max_bin` until they cover 99%, and none that is rare."""
    codes, counts = binning.distinct(column)
    order = np.argsort(-counts, kind="stable")
    counts, places = counts[order], np.arange(len(codes))
    room = min(len(codes) + bool(np.isnan(column).any()), max_bin) - 1
    wanted = (places < room) | (counts.cumsum() - counts < int(0.99 * counts.sum() + 0.5))
    return np.sort(codes[order[wanted & ((counts >= min_data_in_bin) | (places < 2))]])


def binned(
    X: Floats, levels: dict[int, Floats], edges_of: Callable[[int], Floats]
) -> tuple[binning.Bins, dict[int, Floats]]:
    """A bin for each of `levels`, where other codes count as missing, and the levels in use."""
    edges = [levels[n][:-1] if n in levels else edges_of(n) for n in range(X.shape[1])]
    X = X.copy(order="F") if levels else X
    for feature, codes in levels.items():
        X[~np.isin(X[:, feature], codes), feature] = np.nan
    return binning.apply(X, edges), {int(n): codes for n, codes in levels.items() if len(codes)}


def spaced(walks: Ints, seen: Ints, limits: Limits) -> list[int]:
    """Which groups are tried: those that have grown by `min_data_per_group` rows since the last."""
    tried, current, last = [], -1, 0
    for place, (walk, rows) in enumerate(zip(walks.tolist(), seen.tolist(), strict=True)):
        if walk != current or rows - last >= limits.min_data_per_group:
            tried.append(place)
            current, last = walk, rows
    return tried
