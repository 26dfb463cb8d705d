"""From a library's arrays of nodes to our trees, all at once, checking every index on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.trees.tree import LEAF, Tree
from lab.models.saved import MAX_VALUE, ModelError, check_size, sound
from lab.text import _


@dataclass(frozen=True, eq=False)
class Nodes:
    """The nodes of each tree follow those of the last. Children count from their tree's root."""

    sizes: Ints
    left: Ints  # LEAF at a leaf
    right: Ints
    feature: Ints
    threshold: Floats
    missing_left: Bools
    gain: Floats
    value: Floats
    cover: Floats
    members: Mapping[int, Floats] = field(default_factory=dict)


def trees(nodes: Nodes, width: int) -> tuple[list[Tree], list[Ints]]:
    """With them, for each tree, where its nodes were among `nodes`."""
    _check(nodes, width)
    roots, tree_of = nodes.sizes.cumsum() - nodes.sizes, np.arange(len(nodes.sizes))
    tree_of = tree_of.repeat(nodes.sizes)
    children = np.column_stack([nodes.left, nodes.right]) + roots[tree_of, None]
    splits = _splits_in_order(roots, children, nodes.left != LEAF)
    sizes = 2 * np.bincount(tree_of[splits], minlength=len(roots)) + 1
    starts = sizes.cumsum() - sizes
    # Before a split's children come two nodes for each earlier split, and the roots so far.
    lefts = 2 * np.arange(len(splits)) + tree_of[splits] + 1
    old, left = np.empty(sizes.sum(), dtype=np.intp), np.full(len(tree_of), LEAF)
    old[starts], (old[lefts], old[lefts + 1]) = roots, children[splits].T
    left[splits] = lefts - starts[tree_of[splits]]
    asks = left != LEAF
    arrays: list[Any] = [
        own[old]
        for own in (
            np.where(asks, nodes.feature, LEAF),
            np.where(asks, nodes.threshold, np.nan),
            np.where(asks, nodes.gain, 0),
            nodes.missing_left,
            left,
            nodes.value,
        )
    ]
    members: list[dict[int, Floats]] = [{} for _root in roots]
    for new in np.flatnonzero(np.isin(old, list(nodes.members)) & asks[old]).tolist():
        members[tree := tree_of[old[new]]][new - int(starts[tree])] = nodes.members[old[new]]
    parts, cover = [slice(*ends) for ends in pairwise([*starts, len(old)])], nodes.cover[old]
    found = [
        Tree(*(own[part] for own in arrays), members=among, cover=cover[part])  # type: ignore[misc]
        for part, among in zip(parts, members, strict=True)
    ]
    return found, [old[part] for part in parts]


def _check(nodes: Nodes, width: int) -> None:
    sound(len(nodes.sizes) and nodes.sizes.min() > 0)
    arrays = [own for own in vars(nodes).values() if isinstance(own, np.ndarray)][1:]
    sound({len(own) for own in arrays} == {nodes.sizes.sum()})
    asks = nodes.left != LEAF
    size = nodes.sizes.repeat(nodes.sizes)[asks]
    for index, end in ((nodes.left, size), (nodes.right, size), (nodes.feature, width)):
        if ((index[asks] < 0) | (index[asks] >= end)).any():
            raise ModelError(
                _("The file is damaged: a split points at something that is not there.")
            )
    sound(not np.isnan(np.delete(nodes.threshold, list(nodes.members))).any())
    sound(nodes.cover.min() >= 0)
    sound(all(np.abs(own).max() < MAX_VALUE for own in (nodes.gain, nodes.value, nodes.cover)))


def _splits_in_order(roots: Ints, children: Ints, asks: Bools) -> Ints:
    """Those that a root leads to: in the library's order, except that none precedes its parent."""
    if np.bincount(np.append(roots, children[asks])).max() > 1:
        raise ModelError(_("The file is damaged: a tree leads back into itself."))
    level, latest, found, keys = roots, roots, list[Ints](), []
    while len(level):
        check_size(depth=len(found))
        found.append(level[own := asks[level]])
        keys.append(np.maximum(latest, level)[own])
        level, latest = children[found[-1]].ravel(), keys[-1].repeat(2)
    return np.concatenate(found)[np.concatenate(keys).argsort(kind="stable")]


def by_round(trees: Sequence[Tree], outputs: int) -> tuple[tuple[Tree, ...], ...]:
    sound(outputs > 0 and len(trees) % outputs == 0)
    return tuple(tuple(trees[first : first + outputs]) for first in range(0, len(trees), outputs))


def depths(tree: Tree) -> Ints:
    """By node."""
    found, level = np.zeros(len(tree.left), dtype=np.intp), np.zeros(1, dtype=np.intp)
    while len(level := level[tree.feature[level] != LEAF]):
        depth, level = found[level[0]] + 1, np.append(tree.left[level], tree.left[level] + 1)
        found[level] = depth
    return found
