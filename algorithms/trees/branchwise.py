"""One row's Shapley values branch by branch (after Linear TreeSHAP, Yu et al., 2022).

`shapley.credit` integrates a product for each leaf. Leaves that share a branch share its factors,
so here the products are passed down the tree once, and their sums are passed up.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .grove import Grove
from .tree import LEAF

TINY = 1e-100  # the share of a side that no training row took


class Credits(NamedTuple):
    """By node, for the branch that leads to it. Summed by column, they are the Shapley values."""

    columns: Ints  # −1 at a root, whose amount is its tree's base
    amounts: Floats  # by node and score


@cache
def quadrature(slots: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre on [0, 1], which is exact for the degree of a product over so many columns."""
    points, weights = np.polynomial.legendre.leggauss((slots + 1) // 2)
    return (points + 1) / 2, weights / 2


def credits(trees: Grove, row: Floats, sources: Ints) -> Credits:
    parent, (_roots, *levels) = trees.levels()
    nodes = np.arange(len(parent))
    columns = np.where(parent == nodes, -1, sources[trees.feature[parent]])
    earlier, followed = _earlier(parent, columns), trees.followed(parent).clip(TINY)
    taken = trees.goes_left(row[None])[parent, 0] == (trees.left[parent] == nodes)
    # Of all the conditions so far on a branch's column: does the row meet them, and what share did?
    meets, share, slots = np.ones(len(nodes)), np.ones(len(nodes)), np.zeros_like(nodes)
    for level in levels:
        last = earlier[level]
        meets[level] = meets[last] * taken[level]
        share[level] = np.maximum(share[last] * followed[level], TINY)
        slots[level] = slots[parent[level]] + (columns[last] < 0)
    t, weight = quadrature(max(int(slots.max()), 1))
    t, weight = np.append(t, 0), np.append(weight, 0)  # at 0 no column is known: that is the base
    factor = np.column_stack([meets, share]) @ np.array([t, 1 - t])
    product = factor / factor.take(earlier, axis=0)
    for level in levels:
        product[level] *= product.take(parent[level], axis=0)
    ends = (trees.feature == LEAF) & (columns >= 0)
    ends[trees.roots] = trees.feature[trees.roots] == LEAF
    below = np.where(ends[:, None], trees.value, 0)[:, :, None] * product[:, None]
    for level in reversed(levels):
        left = level[: len(level) // 2]
        below[parent[left]] = below.take(left, axis=0) + below.take(left + 1, axis=0)
    pull = (meets - share)[:, None] * weight / factor
    amounts = np.einsum("nst,nt->ns", below, pull - pull.take(earlier, axis=0))
    amounts[trees.roots] = below[trees.roots, :, -1]
    return Credits(columns, amounts)


def _earlier(parent: Ints, columns: Ints) -> Ints:
    """For each branch, the last one above it on the same column, or else the root."""
    earlier, seeking = parent.copy(), np.flatnonzero(columns >= 0)
    above, wanted = parent[seeking], columns[seeking]
    while len(seeking):
        earlier[seeking], found = above, columns[above]
        on = np.flatnonzero((found != wanted) & (found >= 0))
        seeking, wanted, above = seeking[on], wanted[on], parent[above[on]]
    return earlier
