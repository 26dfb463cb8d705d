"""Grow a tree best first: always split the leaf that gains most, wherever it is."""

import heapq
from collections.abc import Iterator, Sequence
from math import inf

from .nodes import Node, Stem
from .nursery import Grower, Nursery

# A leaf is worked out early if the tree has this much room for each leaf ahead of it in the queue,
# and one more for each of so many of its rows, and of the table's bins.
SURE, ROWS, BINS = 3, 4_000, 1_000

Queue = list[tuple[float, int, Node]]  # a heap: tuples sort by their first fields


def grow(tree: Stem, num_leaves: int, by_level: bool) -> Iterator[list[Node]]:
    """Split the waiting leaf that gains most, or with `by_level` the shallowest, in turn."""
    queue: Queue = []
    new: Sequence[Node] = tree.searched  # the root
    while room := num_leaves - 1 - len(tree.asked):
        for leaf in new:
            if leaf.gain > -inf:  # it has a split to offer
                heapq.heappush(queue, (leaf.depth if by_level else -leaf.gain, leaf.number, leaf))
        if not queue:
            break
        if wanted := to_work_out(tree, queue, room, by_level):
            yield wanted  # the caller finds the best splits of their children
        leaf = heapq.heappop(queue)[2]  # the best on offer anywhere in the tree
        new = tree.ask(leaf) if leaf.path is None or has_room(leaf, tree, room) else ()


def to_work_out(tree: Stem, queue: Queue, room: int, by_level: bool) -> list[Node]:
    """No leaf, if the first in the queue can be split as it is."""
    leaf = queue[0][2]
    if room == 1:
        leaf.children = ()  # the tree will be full, so they never wait
        return []
    return [] if leaf.halves or leaf.last else likely(tree, queue.copy(), room, by_level)


def likely(tree: Stem, ahead: Queue, room: int, by_level: bool) -> list[Node]:
    """The leaves that would be split next, as far as is known, and have no children yet.

    Working them out together is far quicker than one by one, and changes nothing in the tree.
    """
    wanted, sure = [], SURE + len(tree.route.walk) // BINS
    for turn in range(room // sure + 1):
        if not ahead:
            break
        if (leaf := heapq.heappop(ahead)[2]).halves or leaf.last:
            for child in leaf.children:
                if child.gain > -inf:
                    priority = child.depth if by_level else -child.gain
                    heapq.heappush(ahead, (priority, id(child), child))
        elif turn * (sure + leaf.size / ROWS) <= room:
            wanted.append(leaf)
    return wanted


def has_room(leaf: Node, tree: Stem, room: int) -> bool:
    """The last leaves are kept for the given splits."""
    owed = tree.seed.given.owed([node.path or "" for node in tree.asked])
    return leaf.path in owed or len(owed) < room


def grower(num_leaves: int, by_level: bool) -> Grower:
    """It will `grow` each tree, and work out together the leaves that any of them waits for."""

    def side_by_side(trees: Nursery) -> None:
        growers = [grow(stem, num_leaves, by_level) for stem in trees.stems]
        while wanted := [leaf for each in growers for leaf in next(each, ())]:
            trees.branch(wanted)

    return Grower(side_by_side, breadth=3)
