"""Grow a tree best first: always split the leaf that gains most, wherever it is."""

import heapq
from collections.abc import Iterator
from itertools import count

from .counting import BinnedSearch
from .growing import Growing, Leaf

__all__ = ["BinnedSearch", "grow", "likely"]

CHEAP = 1_000  # rows of a leaf whose children cost little to work out in vain

Queue = list[tuple[float, int, Leaf]]  # a heap: tuples sort by their first fields


def grow(tree: Growing, num_leaves: int, by_level: bool = False) -> Iterator[list[Leaf]]:
    """Split the waiting leaf that gains most, or with `by_level` the shallowest, in turn."""
    queue: Queue = []
    given, new = tree.seed.given, [0]
    while room := num_leaves - tree.leaves:
        for node in new:
            if (leaf := tree.nodes[node]).best:
                heapq.heappush(queue, (priority(leaf, by_level), node, leaf))
        if not queue:
            break
        if not queue[0][2].children:
            queue[0][2].last = room == 1
            yield likely(queue, room, by_level)  # to have their children worked out
        _priority, node, leaf = heapq.heappop(queue)  # the best on offer anywhere in the tree
        # The last leaves are kept for the given splits.
        owed = given.owed(tree.made) if given.splits else ()
        new = list(tree.split(node)) if leaf.path in owed or len(owed) < room else []


def priority(leaf: Leaf, by_level: bool) -> float:
    assert leaf.best
    return len(leaf.path) if by_level else -leaf.best.gain


def likely(queue: Queue, room: int, by_level: bool) -> list[Leaf]:
    """The leaves that would be split next, as far as is known, and have no children yet.

    Working them out together is far quicker than one by one, and changes nothing in the tree.
    """
    ahead, later, wanted = queue.copy(), count(-1, -1), []
    for turn in range(room):
        if not ahead:
            break
        leaf = heapq.heappop(ahead)[2]
        for child in leaf.children:
            if child.best:
                heapq.heappush(ahead, (priority(child, by_level), next(later), child))
        if not leaf.children and (len(leaf.rows) < CHEAP or 3 * turn < room):
            wanted.append(leaf)
    return wanted
