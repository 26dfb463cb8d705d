"""Exact Shapley values of a sum of trees (path-dependent TreeSHAP, Lundberg et al., 2020).

A column that is "unknown" sends a row down both sides of a split, in the shares of the training
rows. A leaf then depends on a row only through which of its path's columns the row meets.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import branchwise, grove
from .branchwise import TINY, quadrature
from .grove import Grove
from .symmetric import SymmetricTree
from .tree import Tree

CELLS = 2**20  # nodes × rows at a time
MOST_CELLS = 2**24  # for one deep tree
CROWD = 6  # rows to a leaf, from which one row of each leaf is worked out for them all
FEW_ROWS = 150  # up to here, looking answers up costs more calls than it saves
DEEP = 250  # nodes, from which a lone row goes branch by branch
BRANCHES = 2**14  # at a time


class Leaves(NamedTuple):
    """Leaves whose paths ask about equally many columns. Each of those has a slot."""

    value: Floats  # by leaf and score
    columns: Ints  # by leaf and slot
    share: Floats  # of the training rows, that meet the slot's conditions
    nodes: Ints  # by leaf, the way up
    slots: Ints  # for each of those nodes


def of_trees(trees: Sequence[Tree | SymmetricTree], X: Floats, sources: Ints, width: int) -> Floats:
    """By score, column and row of X. After the `width` columns comes the base.

    Columns of X that have one source, such as a category's indicators, count as one.
    """
    total, plain = np.zeros((trees[0].value[0].size, width + 1, len(X))), []
    for tree in trees:
        if isinstance(tree, SymmetricTree) and len(X) > CROWD * len(tree.value):
            _add_by_leaf(total, tree, X, sources)
        else:
            plain.append(grove.plain(tree))
    if len(X) == 1 and max(len(tree.left) for tree in plain) > DEEP:
        for joined in _groves(plain, BRANCHES):
            columns, amounts = branchwise.credits(joined, X[0], sources)
            total[..., 0] += [
                np.bincount(columns % (width + 1), own, width + 1) for own in amounts.T
            ]
        return total
    for joined in _groves(plain, CELLS // max(len(X), 1)):
        for rows in _runs(len(X), MOST_CELLS // len(joined.left)):
            _add(total[..., rows], joined, X[rows], sources)
    return total


def _groves(trees: Sequence[Tree], nodes: int) -> Iterator[Grove]:
    """With about so many nodes in each."""
    sizes = np.cumsum([len(tree.left) for tree in trees]) // max(nodes, 1)
    for batch in np.split(np.arange(len(trees)), np.flatnonzero(np.diff(sizes)) + 1):
        if len(batch):
            yield grove.of(trees[batch[0] : batch[-1] + 1])


def by_tree(trees: Sequence[Tree], row: Floats, sources: Ints, column: int) -> Floats:
    """One column's value for one row, by tree and score."""
    found = []
    for joined in _groves(trees, BRANCHES):
        columns, amounts = branchwise.credits(joined, row, sources)
        found.append(np.add.reduceat(amounts * (columns == column)[:, None], joined.roots))
    return np.concatenate(found)


def credit(meets: Bools, share: Floats) -> Floats:
    """For leaves of value 1: each slot's Shapley value, by leaf, slot and row.

    With o = meets and z = share, φᵢ = (oᵢ − zᵢ) · ∫₀¹ ∏ⱼ≠ᵢ (oⱼ·t + zⱼ·(1 − t)) dt.
    """
    t, weight = quadrature(share.shape[1])
    unmet = share[:, None] * (1 - t)[:, None]  # by leaf, point and slot
    met = unmet + t[:, None]
    product = np.exp(np.log(met / unmet) @ meets + np.log(unmet).sum(axis=2, keepdims=True))
    gain = ((1 - share[:, None]) * weight[:, None] / met).transpose(0, 2, 1) @ product
    return np.where(meets, gain, -((weight / (1 - t)) @ product)[:, None])


def _runs(count: int, size: int) -> list[slice]:
    size = max(size, 1)
    return [slice(first, first + size) for first in range(0, count, size)]


def _add_by_leaf(total: Floats, tree: SymmetricTree, X: Floats, sources: Ints) -> None:
    """Rows that share a symmetric tree's leaf have answered all of its questions alike."""
    ends, examples = tree.apply(X), np.zeros(len(tree.value), dtype=np.intp)
    examples[ends] = np.arange(len(X))
    by_leaf = np.zeros((*total.shape[:2], len(examples)))
    _add(by_leaf, grove.of([grove.plain(tree)]), X[examples], sources)
    for column in {*sources[tree.features].tolist(), -1}:
        total[:, column] += by_leaf[:, column].take(ends, axis=1)


def _add(total: Floats, trees: Grove, X: Floats, sources: Ints) -> None:
    for leaves, strays in _reached(trees, X, sources):
        total[:, -1] += (leaves.share.prod(axis=1) @ leaves.value)[:, None]
        if slots := leaves.share.shape[1]:
            many = len(X) > max(2**slots, FEW_ROWS)
            for run in _runs(len(leaves.value), CELLS // slots // (2**slots if many else len(X))):
                some = Leaves._make(part[run] for part in leaves)
                (_look_up if many else _work_out)(total, some, strays)


def _reached(trees: Grove, X: Floats, sources: Ints) -> Iterator[tuple[Leaves, Bools]]:
    """Like leaves together. With them, by node and row: would its parent send the row away?"""
    parent, ways = trees.paths()
    is_left = trees.left[parent] == np.arange(len(parent))
    strays = trees.goes_left(X)[parent] != is_left[:, None]
    strays[trees.roots] = False
    return ((leaves, strays) for leaves in _by_slots(trees, parent, ways, sources))


def _by_slots(trees: Grove, parent: Ints, ways: Ints, sources: Ints) -> Iterator[Leaves]:
    root, leaf = parent[ways] == ways, np.arange(len(ways))[:, None]
    asked = np.where(root, len(sources) + sources.max(), sources[trees.feature[parent[ways]]])
    order, value = asked.argsort(axis=1), trees.value[ways[:, 0]]
    asked, ways, root = asked[leaf, order], ways[leaf, order], root[leaf, order]
    slots = ((np.diff(asked, axis=1, prepend=-1) > 0) & ~root).cumsum(axis=1) - 1
    followed = trees.followed(parent).clip(TINY)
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


def _meets(leaves: Leaves, strays: Bools) -> Bools:
    """By leaf, slot and row."""
    meets = np.ones((*leaves.share.shape, strays.shape[1]), dtype=bool)
    for nodes, slots in zip(leaves.nodes.T, leaves.slots.T, strict=True):
        meets[np.arange(len(meets)), slots] &= ~strays[nodes]
    return meets


def _work_out(total: Floats, leaves: Leaves, strays: Bools) -> None:
    rows, credits = strays.shape[1], credit(_meets(leaves, strays), leaves.share)
    cells = (leaves.columns[:, :, None] * rows + np.arange(rows)).ravel()
    for sums, value in zip(total, leaves.value.T, strict=True):
        amounts = credits * value[:, None, None]
        sums += np.bincount(cells, amounts.ravel(), sums.size).reshape(sums.shape)


def _look_up(total: Floats, leaves: Leaves, strays: Bools) -> None:
    """Many rows have few patterns of conditions met, so each pattern is worked out once."""
    bits = 1 << np.arange(count := leaves.share.shape[1])
    tables = credit(np.arange(2**count) & bits[:, None] == 0, leaves.share)
    small = bits.astype(np.min_scalar_type(2**count - 1))
    patterns = np.zeros((len(tables), strays.shape[1]), small.dtype)
    for nodes, slots in zip(leaves.nodes.T, leaves.slots.T, strict=True):
        patterns |= strays[nodes].view(np.uint8) * small[slots, None]
    found, columns = np.empty(strays.shape[1]), leaves.columns.tolist()
    for sums, value in zip(map(list, total), leaves.value.T, strict=True):
        for leaf in np.flatnonzero(value).tolist():
            pattern = patterns[leaf].astype(np.intp)
            for amounts, column in zip(tables[leaf] * value[leaf], columns[leaf], strict=True):
                sums[column] += amounts.take(pattern, out=found, mode="wrap")
