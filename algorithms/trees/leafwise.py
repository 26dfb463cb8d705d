"""Grow a tree best first: always split the leaf that gains most, wherever it is."""

import heapq
from collections.abc import Iterator
from math import inf

import numpy as np

from ..arrays import Ints
from .counting import BinnedSearch
from .nursery import Nursery

__all__ = ["BinnedSearch", "grow", "side_by_side"]

CHEAP = 1_000  # rows of a leaf whose children cost little to work out in vain

Queue = list[tuple[float, int]]  # a heap: tuples sort by their first fields


def grow(known: "Known", root: int, num_leaves: int, asked: list[int]) -> Iterator[list[int]]:
    """Split the waiting leaf that gains most, in turn, and add it to `asked`."""
    queue: Queue = []
    nodes, new = [root], [0]  # the tree's own, and the places of its newest leaves among them
    while room := num_leaves - 1 - len(asked):
        for place in new:
            if (priority := known.priority[nodes[place]]) < inf:  # it has a split to offer
                heapq.heappush(queue, (priority, place))
        if not queue:
            break
        if not known.left[nodes[queue[0][1]]]:
            yield likely(known, [(own, nodes[n]) for own, n in queue], room)  # to be worked out
        leaf, new = nodes[heapq.heappop(queue)[1]], []  # the best on offer anywhere in the tree
        if not known.trees.paths or known.has_room(leaf, asked, room):
            asked.append(leaf)
            new = [len(nodes), len(nodes) + 1]
            nodes += known.left[leaf], known.left[leaf] + 1


def likely(known: "Known", ahead: Queue, room: int) -> list[int]:
    """The leaves that would be split next, as far as is known, and have no children yet.

    Working them out together is far quicker than one by one, and changes nothing in the tree.
    """
    wanted, priority, lefts, sizes = [], known.priority, known.left, known.size
    for turn in range(room):
        if not ahead:
            break
        if left := lefts[leaf := heapq.heappop(ahead)[1]]:
            for child in left, left + 1:
                if priority[child] < inf:
                    heapq.heappush(ahead, (priority[child], child))
        elif sizes[leaf] < CHEAP or 3 * turn < room:
            wanted.append(leaf)
    return wanted


class Known:
    """By node of the nursery, in lists, which Python reads far quicker than arrays."""

    def __init__(self, trees: Nursery, by_level: bool) -> None:
        self.trees, self.by_level = trees, by_level
        self.priority: list[float] = []  # the least goes first: −gain, or the depth `by_level`
        self.left: list[int] = []  # 0 until its children are worked out
        self.size: list[int] = []
        self._read()

    def work_out(self, leaves: list[int]) -> None:
        self.trees.branch(np.array(leaves))
        for order, leaf in enumerate(leaves):
            self.left[leaf] = len(self.left) + 2 * order
        self._read()

    def has_room(self, leaf: int, asked: list[int], room: int) -> bool:
        """The last leaves are kept for the given splits."""
        if leaf not in (paths := self.trees.paths):
            return True
        given = self.trees.seeds[self.trees.nodes.tree[leaf]].given
        owed = given.owed([paths[node] for node in asked])
        return paths[leaf] in owed or len(owed) < room

    def _read(self) -> None:
        nodes = self.trees.nodes
        priority = -nodes.gain[new := slice(len(self.left), nodes.count)]
        if self.by_level:
            priority = np.where(priority < inf, nodes.depth[new], inf)
        self.priority += priority.tolist()
        self.size += nodes.size[new].tolist()
        self.left += [0] * len(priority)


def side_by_side(trees: Nursery, num_leaves: int, by_level: bool = False) -> Ints:
    """`grow` each tree, and work out together the leaves that any of them waits for."""
    known, asked = Known(trees, by_level), [list[int]() for _root in trees.roots]
    growers = [grow(known, root, num_leaves, own) for root, own in enumerate(asked)]
    while wanted := [leaf for each in growers for leaf in next(each, ())]:
        known.work_out(wanted)
    return np.array([node for own in asked for node in own], dtype=np.intp)
