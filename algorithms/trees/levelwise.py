"""Grow a tree from histograms, a whole level at a time."""

import numpy as np

from ..arrays import Ints
from . import histograms
from .binning import Bins
from .candidates import Candidates, Choice, best
from .gain import Rule
from .histograms import Pairs
from .tree import Sapling, Tree

CELLS = 24_000  # of histograms scanned at a time, so that the work stays in the cache


def candidates(sums: Pairs, bins: Bins, features: Ints) -> Candidates:
    whole = histograms.total(sums)
    scans = [histograms.upwards(sums, bins, whole)]
    if bins.gaps.any():
        scans.append(histograms.downwards(sums, bins, whole))
    return histograms.table(scans, bins, whole, features)


def choose(sums: Pairs, bins: Bins, features: Ints, rule: Rule) -> list[Choice | None]:
    size = max(CELLS // sums[0].size, 1)
    tables = (
        candidates(sums[first : first + size], bins, features)
        for first in range(0, len(sums), size)
    )
    return [choice for table in tables for choice in best(table, rule)]


def grow(bins: Bins, features: Ints, pairs: Pairs, rule: Rule, max_depth: int) -> tuple[Tree, Ints]:
    """The tree, and each row's leaf. `features` names the columns of `bins`."""
    sapling, ends = Sapling(), np.zeros(len(pairs), dtype=np.intp)
    level, sums = [(0, np.arange(len(pairs)))], histograms.build(bins, pairs)
    for depth in range(1, max_depth + 1):
        parents, children = [], []
        for place, ((node, rows), choice) in enumerate(
            zip(level, choose(sums, bins, features, rule), strict=True)
        ):
            if choice is None:
                ends[rows] = node
                continue
            column = int(features.searchsorted(choice.split.feature))
            goes_left = bins.sends_left(column, choice.cut, choice.split.missing_left, rows)
            left = sapling.add(node, choice.split)
            parents.append(place)
            children += [(left, rows.compress(goes_left)), (left + 1, rows.compress(~goes_left))]
        level = children
        if not level or depth == max_depth:
            break
        sums = _children(
            bins,
            pairs,
            sums if len(parents) == len(sums) else sums[parents],
            [rows for _, rows in level],
        )
    for node, rows in level:
        ends[rows] = node
    return sapling.tree(), ends


def _children(bins: Bins, pairs: Pairs, parents: Pairs, rows: list[Ints]) -> Pairs:
    """Only the smaller child of each parent is summed from its rows."""
    sizes = np.array([len(each) for each in rows]).reshape(-1, 2)
    sides = sizes.argmin(axis=1)
    visited = np.concatenate([rows[2 * family + side] for family, side in enumerate(sides)])
    groups = np.arange(len(sides)).repeat(sizes.min(axis=1))
    smaller = histograms.build(bins, pairs.take(visited), visited, groups, len(sides))
    return histograms.with_siblings(parents, smaller, sides)
