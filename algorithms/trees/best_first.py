"""A tree with a budget of leaves, as scikit-learn's `max_leaf_nodes` grows it."""

import numpy as np

from ..arrays import Floats
from . import cart, exact
from .candidates import Choice
from .tree import Sapling, Tree


def grow(X: Floats, y: Floats, classes: int, leaves: int) -> Tree:
    """Always split the leaf that gains most. It stops early if no leaf has anything to learn."""
    weights = np.ones(len(y))
    g, rule = cart.amounts(y, classes, weights)
    search, sapling = exact.SortedSearch(g, None, rule), Sapling()
    waiting: dict[int, tuple[exact.Columns, Choice]] = {}
    fresh = {0: exact.sort(X)}
    for _ in range(leaves - 1):
        for node, rows in fresh.items():
            if np.ptp(y[rows.rows]) and (choice := search.choose(rows)):
                waiting[node] = rows, choice
        if not waiting:
            break
        node = max(waiting, key=lambda each: waiting[each][1].split.gain)
        rows, (split, *_place) = waiting.pop(node)
        halves = rows.halves(split.sends_left(X[:, split.feature]))
        fresh = dict(enumerate(halves, sapling.add(node, split)))
    tree = sapling.tree()
    return cart.answering(tree, tree.apply(X), y, classes, weights)
