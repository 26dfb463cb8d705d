"""Exact Shapley values of a sum of trees (path-dependent TreeSHAP, Lundberg et al., 2020).

A column that is "unknown" sends a row down both sides of a split, in the shares of the training
rows. A leaf then depends on a row only through which of its path's columns the row meets.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import grove
from .grove import Grove
from .tree import Tree

CELLS = 2**20  # nodes × rows at a time
FEW_ROWS = 150  # up to here, looking answers up costs more calls than it saves
TINY = 1e-100  # the share of a side that no training row took


class Leaves(NamedTuple):
    """Leaves whose paths ask about equally many columns. Each of those has a slot."""

    value: Floats
    columns: Ints  # by leaf and slot
    share: Floats  # of the training rows, that meet the slot's conditions
    nodes: Ints  # by leaf, the way up
    slots: Ints  # for each of those nodes


def of_trees(trees: Sequence[Tree], X: Floats, sources: Ints, width: int) -> Floats:
    """A row for each of `width` columns and a last for the base, with an entry for each row of X.

    Columns of X that have one source, such as a category's indicators, count as one.
    """
    total = np.zeros((width + 1, len(X)))
    sizes = np.cumsum([len(tree.left) * len(X) for tree in trees]) // CELLS
    for batch in np.split(np.arange(len(trees)), np.flatnonzero(np.diff(sizes)) + 1):
        if len(batch):
            _add(total, grove.of(trees[batch[0] : batch[-1] + 1]), X, sources)
    return total


def credit(meets: Bools, share: Floats) -> Floats:
    """For leaves of value 1: each slot's Shapley value, by leaf, slot and row.

    With o = meets and z = share, φᵢ = (oᵢ − zᵢ) · ∫₀¹ ∏ⱼ≠ᵢ (oⱼ·t + zⱼ·(1 − t)) dt.
    """
    t, weight = _quadrature(share.shape[1])
    unmet = share[:, None] * (1 - t)[:, None]  # by leaf, point and slot
    met = unmet + t[:, None]
    product = np.exp(np.log(met / unmet) @ meets + np.log(unmet).sum(axis=2, keepdims=True))
    gain = ((1 - share[:, None]) * weight[:, None] / met).transpose(0, 2, 1) @ product
    return np.where(meets, gain, -((weight / (1 - t)) @ product)[:, None])


@cache
def _quadrature(slots: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre on [0, 1], which is exact for the product's degree."""
    points, weights = np.polynomial.legendre.leggauss((slots + 1) // 2)
    return (points + 1) / 2, weights / 2


def _add(total: Floats, trees: Grove, X: Floats, sources: Ints) -> None:
    parent, ways = trees.paths()
    nodes, rows = np.arange(len(parent)), len(X)
    strays = trees.goes_left(X)[parent] != (trees.left[parent] == nodes)[:, None]
    strays[trees.roots] = False
    for leaves in _by_slots(trees, parent, ways, sources):
        total[-1] += leaves.value @ leaves.share.prod(axis=1)
        if slots := leaves.share.shape[1]:
            (_look_up if rows > max(2**slots, FEW_ROWS) else _work_out)(total, leaves, strays)


def _by_slots(trees: Grove, parent: Ints, ways: Ints, sources: Ints) -> Iterator[Leaves]:
    root, leaf = parent[ways] == ways, np.arange(len(ways))[:, None]
    asked = np.where(root, len(sources) + sources.max(), sources[trees.feature[parent[ways]]])
    order, value = asked.argsort(axis=1), trees.value[ways[:, 0]]
    asked, ways, root = asked[leaf, order], ways[leaf, order], root[leaf, order]
    slots = ((np.diff(asked, axis=1, prepend=-1) > 0) & ~root).cumsum(axis=1) - 1
    followed = np.maximum(trees.cover / np.maximum(trees.cover[parent], TINY), TINY)
    followed[trees.roots] = 1
    share, columns = np.ones(ways.shape), np.zeros_like(ways)
    for step in reversed(range(ways.shape[1])):  # roots are sorted last, and so are written over
        place = leaf[:, 0], slots[:, step]
        share[place] *= followed[ways[:, step]]
        columns[place] = asked[:, step]
    for count in np.unique(counts := slots[:, -1] + 1):
        own = counts == count
        yield Leaves(
            value[own], columns[own, :count], share[own, :count].clip(TINY), ways[own], slots[own]
        )


def _work_out(total: Floats, leaves: Leaves, strays: Bools) -> None:
    rows, each = strays.shape[1], np.arange(len(leaves.value))
    meets = np.ones((*leaves.share.shape, rows), dtype=bool)
    for nodes, slots in zip(leaves.nodes.T, leaves.slots.T, strict=True):
        meets[each, slots] &= ~strays[nodes]
    amounts = credit(meets, leaves.share) * leaves.value[:, None, None]
    cells = leaves.columns[:, :, None] * rows + np.arange(rows)
    total += np.bincount(cells.ravel(), amounts.ravel(), total.size).reshape(total.shape)


def _look_up(total: Floats, leaves: Leaves, strays: Bools) -> None:
    """Many rows have few patterns of conditions met, so each pattern is worked out once."""
    bits = 1 << np.arange(count := leaves.share.shape[1])
    tables = credit(np.arange(2**count) & bits[:, None] == 0, leaves.share)
    tables *= leaves.value[:, None, None]
    small = bits.astype(np.min_scalar_type(2**count - 1))
    patterns = np.zeros((len(tables), strays.shape[1]), small.dtype)
    for nodes, slots in zip(leaves.nodes.T, leaves.slots.T, strict=True):
        patterns |= strays[nodes].view(np.uint8) * small[slots, None]
    sums, found = list(total), np.empty(total.shape[1])
    for table, columns, own in zip(tables, leaves.columns.tolist(), patterns, strict=True):
        pattern = own.astype(np.intp)
        for amounts, column in zip(table, columns, strict=True):
            sums[column] += amounts.take(pattern, out=found, mode="wrap")
