"""Grow a tree from histograms, a whole level at a time."""

from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from . import histograms
from .binning import Bins
from .candidates import Candidates, Choice, best
from .gain import Rule
from .given import NOTHING, Given, check_made
from .histograms import Pairs
from .tree import Sapling, Tree

CELLS = 45_000  # of histograms scanned at a time, so that the work stays in the cache


def candidates(sums: Floats, bins: Bins, features: Ints) -> Candidates:
    sides = (False, True) if bins.width > bins.cuts else (False,)
    return histograms.table(
        [histograms.scan(sums, bins, side) for side in sides], sums, bins, features
    )


def choose(sums: Floats, bins: Bins, features: Ints, rule: Rule) -> list[Choice | None]:
    size = max(CELLS // sums[0].size, 1)
    tables = (
        candidates(sums[first : first + size], bins, features)
        for first in range(0, len(sums), size)
    )
    return [choice for table in tables for choice in best(table, rule)]


def grow(
    bins: Bins, features: Ints, pairs: Pairs, rule: Rule, max_depth: int, given: Given = NOTHING
) -> tuple[Tree, Ints]:
    """The tree, and each row's leaf. `features` names the columns of `bins`."""
    sapling, ends = Sapling(), np.zeros(len(pairs), dtype=np.intp)
    level = [(0, np.arange(len(pairs)))]
    names, parts = zip(*((features[own], part) for own, part in bins.by_width), strict=True)
    sums = [histograms.running(histograms.build(part, pairs)) for part in parts]
    for depth in range(1, max_depth + 1):
        parents, larger, smaller = [], [], []
        choices = list(map(_winner, *map(partial(choose, rule=rule), sums, parts, names)))
        for place in sorted(range(len(level)), key=lambda place: level[place][0]):
            (node, rows), choice = level[place], choices[place]
            if sapling.paths[node] in given.splits:
                choice = given.choice(sapling.paths[node], rows, rule)
                goes_left = given.sends_left(choice.split, rows)
            elif choice is None:
                ends[rows] = node
                continue
            else:
                column = int(features.searchsorted(choice.split.feature))
                goes_left = bins.sends_left(column, choice.cut, choice.split.missing_left, rows)
            left = sapling.add(node, choice.split)
            few, many = sorted(
                [(left, rows.compress(goes_left)), (left + 1, rows.compress(~goes_left))],
                key=lambda child: len(child[1]),
            )
            parents.append(place)
            smaller.append(few)
            larger.append(many)
        level = larger + smaller
        if not level or depth == max_depth:
            break
        visited = [rows for _node, rows in smaller]
        sums = [
            _children(part, pairs, own, parents, visited)
            for part, own in zip(parts, sums, strict=True)
        ]
    for node, rows in level:
        ends[rows] = node
    check_made(given.splits, sapling.made)
    return sapling.tree(), ends


def _winner(*choices: Choice | None) -> Choice | None:
    """Among equal gains, the first feature's."""
    return max(
        filter(None, choices), key=lambda each: (each.split.gain, -each.split.feature), default=None
    )


def _children(
    bins: Bins, pairs: Pairs, sums: Floats, parents: list[int], smaller: list[Ints]
) -> Floats:
    """The larger children's sums, then the smaller's. Only those are summed from rows."""
    visited, count = np.concatenate(smaller), len(smaller)
    groups = np.arange(count).repeat([len(rows) for rows in smaller])
    children = np.empty((2 * count, *sums.shape[1:]))
    histograms.running(
        histograms.build(bins, pairs.take(visited), visited, groups, count), children[count:]
    )
    for place, parent in enumerate(parents):
        np.subtract(sums[parent], children[count + place], out=children[place])
    return children
