"""Exact search for a whole level at once. A forest's trees have too many nodes to visit singly.

The nodes' rows lie end to end. Each node has slots for the features that it drew, and for each
slot its rows are sorted by that feature, so one running sum serves every node.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import cart
from .candidates import TIE, Candidates, Scan
from .gain import Rule, Sums
from .tree import LEAF, Tree


class Ranked(NamedTuple):
    X: Floats  # with no gaps
    ranks: Ints  # of each cell, among the different values of its column


def rank(X: Floats) -> Ranked:
    ranks = np.empty(X.shape, dtype=np.min_scalar_type(len(X)))
    for feature, values in enumerate(X.T):
        ranks[:, feature] = np.unique(values, return_inverse=True)[1]
    return Ranked(X, ranks)


class Level(NamedTuple):
    rows: Ints
    starts: Ints  # for each node, where its rows begin
    sizes: Ints

    @classmethod
    def of(cls, rows: Ints, node_of_row: Ints) -> "Level":
        nodes, begins = node_of_row.take(rows), np.ones(len(rows) + 1, dtype=bool)
        np.not_equal(nodes[1:], nodes[:-1], out=begins[1:-1])
        bounds = begins.nonzero()[0]
        return cls(rows, bounds[:-1], bounds[1:] - bounds[:-1])

    def spread(self, by_node: Floats | Ints | Bools) -> np.ndarray:
        """From a value for each node to one for each row."""
        return by_node.repeat(self.sizes, -1)

    def varies(self, values: Floats | Ints) -> Bools:
        """By node, and by column if there are several."""
        own = values.take(self.rows, axis=0)
        differs = own != own.take(self.starts, axis=0).repeat(self.sizes, axis=0)
        return np.asarray(np.logical_or.reduceat(differs, self.starts))

    def running(self, amounts: Floats) -> tuple[Floats, Floats]:
        """Within each node, the sums up to each row and after it."""
        sums = np.add.accumulate(amounts, -1)
        last = self.spread(sums.take(self.starts + self.sizes - 1, axis=-1))
        return sums - self.spread((sums - amounts).take(self.starts, axis=-1)), last - sums


def grow(
    table: Ranked,
    y: Floats,
    classes: int,
    weights: Floats,
    limits: cart.Limits,
    random: np.random.Generator,
) -> Tree:
    """The tree of `cart.grow`, except that among equal gains the column drawn first wins."""
    (g, rule), rows = cart.amounts(y, classes, weights), np.flatnonzero(weights > 0)
    ends, size, room = np.zeros(len(y), dtype=np.intp), 1, 2 * len(rows)
    feature, left = np.full((2, room), LEAF)
    threshold, gain = np.full(room, np.nan), np.zeros(room)
    for _depth in range(limits.max_depth) if limits.max_depth else count():
        level = Level.of(rows, ends)
        unsettled = level.varies(y) & (level.sizes >= limits.min_samples_split)
        if not np.count_nonzero(unsettled):
            break
        level = Level.of(rows.compress(level.spread(unsettled)), ends)
        drawn = _draw(level, table.ranks, limits, random)
        orders, scores = _scan(level, table.ranks, drawn, g, weights, rule, limits.min_samples_leaf)
        slots, cuts, gains = _winners(level, scores)
        if not np.count_nonzero(splits := gains > -np.inf):
            break
        places = np.arange(len(level.rows))
        rows, lefts = orders[level.spread(slots), places], size + 2 * (splits.cumsum() - 1)
        nodes = ends[rows[level.starts[splits]]]
        chosen = drawn[slots, np.arange(len(slots))][splits]
        below, above = (table.X[rows[cuts[splits] + side], chosen] for side in (0, 1))
        feature[nodes], threshold[nodes] = chosen, below / 2 + above / 2
        left[nodes], gain[nodes] = lefts[splits], gains[splits]
        children, moving = level.spread(lefts) + (places > level.spread(cuts)), level.spread(splits)
        rows, size = rows[moving], size + 2 * len(nodes)
        ends[rows] = children[moving]
    made = np.arange(size)
    tree = Tree(
        feature[made],
        threshold[made],
        gain[made],
        np.ones(size, dtype=bool),
        left[made],
        np.zeros(size),
    )
    return cart.answering(tree, ends, y, classes, weights)


def _draw(level: Level, ranks: Ints, limits: cart.Limits, random: np.random.Generator) -> Ints:
    """Features by slot and node. If none of a node's varies there, the next that does stands in."""
    nodes, width = np.arange(len(level.starts)), ranks.shape[1]
    order, slots = random.random((len(nodes), width)).argsort(axis=1), limits.features(width)
    if slots < width:
        first = level.varies(ranks)[nodes[:, None], order].argmax(axis=1)
        order[nodes, np.minimum(first, slots - 1)] = order[nodes, first]
    return order[:, :slots].T


def _scan(
    level: Level, ranks: Ints, drawn: Ints, g: Floats, h: Floats, rule: Rule, least: int
) -> tuple[Ints, Floats]:
    """By slot: the rows in order, and what a cut after each would gain."""
    rows, firsts = level.rows, level.spread(level.starts)
    keys = firsts * len(ranks) + ranks.take(rows * ranks.shape[1] + level.spread(drawn))
    order = _order(keys)
    on_left = np.arange(1, len(rows) + 1) - firsts
    keys, allowed = keys[np.arange(len(keys))[:, None], order], np.zeros(keys.shape, dtype=bool)
    np.greater(keys[:, 1:], keys[:, :-1], out=allowed[:, :-1])
    allowed &= np.minimum(on_left, level.spread(level.sizes) - on_left) >= least
    # About its own mean, a node sums to 0: it scores nothing unsplit, and hands on no rounding.
    g, h = g.take(rows, axis=-1), h.take(rows)
    means = np.add.reduceat(g, level.starts, axis=-1) / np.add.reduceat(h, level.starts)
    G, H = (level.running(own.take(order, axis=-1)) for own in (g - h * level.spread(means), h))
    scan = Scan(Sums(G[0], H[0]), Sums(G[1], H[1]), allowed, False)
    table = Candidates([scan], Sums(0 * means, h), drawn, lambda _slot, _cut: np.nan)
    return rows.take(order), table.scores(rule)


def _order(keys: Ints) -> Ints:
    """`argsort` is slow on repeated keys. Sorting them with their places in the low bits is not."""
    bits = keys.shape[1].bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        return keys.argsort(axis=1)
    return np.asarray(np.sort(keys << bits | np.arange(keys.shape[1])) & (1 << bits) - 1)


def _winners(level: Level, gains: Floats) -> tuple[Ints, Ints, Floats]:
    """Each node's best slot, the place of its best cut, and its gain."""
    tops = np.maximum.reduceat(gains, level.starts, axis=1)
    enough, places = (top := tops.max(axis=0)) * (1 - TIE), np.arange(len(level.rows))
    slots = (tops >= enough).argmax(axis=0)
    tied = (gains[level.spread(slots), places] >= level.spread(enough)).nonzero()[0]
    return slots, tied[tied.searchsorted(level.starts)], top
