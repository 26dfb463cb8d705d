"""What the growers on histograms share: working out the children of many leaves at once.

On a small table the cost is the number of numpy calls. So a grower hands over every leaf that it
may want split, and the trees of all classes hand theirs over together.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .candidates import Choice
from .given import NOTHING, Given, check_made
from .histograms import Pairs
from .sweep import Search, on_grid
from .tree import Sapling, Split, Tree

HELD, SWEPT = 400_000, 30_000  # bins summed at a time, and searched at a time to stay in the cache
FEW_ROWS = 100  # below this, a mask picks rows quicker than `compress` does
TOGETHER = 2_000_000  # rows and bins of the trees that grow side by side

Summer = Callable[[Pairs, Ints, list[int]], Pairs]  # as `Layout.histograms`


class Seed(NamedTuple):
    """What one tree is grown from."""

    g: Floats
    h: Floats
    rows: Ints
    given: Given = NOTHING
    columns: Callable[[int], Bools] | None = None  # those that a node at this depth may use


class Growth(NamedTuple):
    tree: Tree
    ends: Ints  # each row's leaf
    offers: dict[int, Split]  # the best split of every node that had one, taken or not


@dataclass(slots=True, eq=False)
class Leaf:
    seed: Seed
    offset: int  # where its tree's g and h begin, among those of the trees beside it
    path: str
    rows: Ints
    usable: Bools | None = None  # the features still worth trying, if not all
    bars: Pairs | None = None  # its histogram, while a child could come from it by subtraction
    choice: Choice | None = None
    children: Sequence["Leaf"] = ()
    last: bool = False  # to be split, so that its children need no search


@dataclass(eq=False)
class Growing:
    """A tree so far."""

    leaves: dict[int, Leaf]
    sapling: Sapling = field(default_factory=Sapling)
    offers: dict[int, Split] = field(default_factory=dict)

    def split(self, node: int) -> tuple[int, int]:
        """Take a leaf's best split, once its children have been worked out."""
        leaf = self.leaves.pop(node)
        assert leaf.choice
        left = self.sapling.add(node, leaf.choice.split)
        self.leaves[left], self.leaves[left + 1] = leaf.children
        return left, left + 1

    def finished(self, seed: Seed) -> Growth:
        check_made(seed.given.splits, self.sapling.made)
        ends = np.zeros(len(seed.g), dtype=np.intp)
        for node, leaf in self.leaves.items():
            ends[leaf.rows] = node
        return Growth(self.sapling.tree(), ends, self.offers)


Grower = Callable[[Growing], Iterator[list[Leaf]]]  # it yields the leaves whose children it needs


@dataclass(frozen=True, eq=False)
class Nursery:
    search: Search
    histograms: Summer
    max_depth: int  # no limit unless it is above 0

    def grow(self, grower: Grower, seeds: Sequence[Seed]) -> list[Growth]:
        """A tree from each seed."""
        size = max(TOGETHER // (len(seeds[0].g) * 20 + len(self.search.layout.features) * 32), 1)
        batches = (seeds[first : first + size] for first in range(0, len(seeds), size))
        return [growth for batch in batches for growth in self._side_by_side(grower, batch)]

    def _side_by_side(self, grower: Grower, seeds: Sequence[Seed]) -> list[Growth]:
        g, h = np.concatenate([own.g for own in seeds]), np.concatenate([own.h for own in seeds])
        pairs = on_grid(g, h, len(self.search.plan.walks))
        roots = [Leaf(seed, n * len(seed.g), "", seed.rows) for n, seed in enumerate(seeds)]
        light = 2 * self.search.number_rule.min_child_weight * (1 - 1e-9)
        if heavy := [own for own in roots if own.seed.given.splits or own.seed.h.sum() >= light]:
            self._examine(pairs, heavy, [])
        trees = [Growing({0: root}) for root in roots]
        growers = list(map(grower, trees))
        size = max(HELD // (2 * len(self.search.layout.features)), 1)
        while wanted := [leaf for each in growers for leaf in next(each, ())]:
            for first in range(0, len(wanted), size):
                self.branch(pairs, wanted[first : first + size])
        return [tree.finished(seed) for tree, seed in zip(trees, seeds, strict=True)]

    def branch(self, pairs: Pairs, parents: Sequence[Leaf]) -> None:
        """Give each leaf the children of its best split, and give those their own best splits."""
        summed, derived = list[Leaf](), []
        fewest, light = self.search.fewest, 2 * self.search.number_rule.min_child_weight
        for parent in parents:
            assert parent.choice
            left, right = parent.children = self._divide(parent, parent.choice)
            bars, parent.bars = parent.bars, None
            if parent.last or len(left.path) == self.max_depth:
                continue
            on_left, on_right = parent.choice.covers
            wanted = [left, right]
            if not parent.seed.given.splits:  # a leaf too small to split is not searched
                wanted = [left] if len(left.rows) >= fewest and on_left >= light else []
                wanted += [right] if len(right.rows) >= fewest and on_right >= light else []
            few, many = (left, right) if len(left.rows) <= len(right.rows) else (right, left)
            if bars is not None and many in wanted:  # only the smaller child's rows are summed
                derived.append((many, bars, len(summed)))
                summed.append(few)
            else:
                summed += wanted
        if summed:
            self._examine(pairs, summed, derived)

    def _divide(self, leaf: Leaf, choice: Choice) -> tuple[Leaf, Leaf]:
        seed, rows, path = leaf.seed, leaf.rows, leaf.path
        if path in seed.given.splits:
            goes_left = seed.given.sends_left(choice.split, rows)
        else:
            goes_left = self.search.sends_left(choice, rows)
        if len(rows) < FEW_ROWS:
            left, right = rows[goes_left], rows[~goes_left]
        else:
            left, right = rows.compress(goes_left), rows.compress(~goes_left)
        return (
            Leaf(seed, leaf.offset, path + "L", left, leaf.usable),
            Leaf(seed, leaf.offset, path + "R", right, leaf.usable),
        )

    def _examine(
        self, pairs: Pairs, summed: list[Leaf], derived: list[tuple[Leaf, Pairs, int]]
    ) -> None:
        """A derived leaf's histogram is its parent's less that of its sibling among the summed."""
        bars = np.empty((len(summed) + len(derived), len(self.search.layout.features)), pairs.dtype)
        bars[: len(summed)] = self._sum(pairs, summed)
        for place, (_leaf, parent, sibling) in enumerate(derived, len(summed)):
            np.subtract(parent, bars[sibling], out=bars[place])
        leaves, size = summed + [each[0] for each in derived], max(SWEPT // bars.shape[1], 1)
        for first in range(0, len(leaves), size):
            self._choose(leaves[first : first + size], bars[first : first + size])

    def _sum(self, pairs: Pairs, leaves: list[Leaf]) -> Pairs:
        lengths, first = [len(leaf.rows) for leaf in leaves], leaves[0]
        if lengths == [len(first.seed.g)]:  # every row, so there is nothing to gather
            return self.histograms(pairs[first.offset :][: lengths[0]], first.rows, lengths)
        places = rows = np.concatenate([leaf.rows for leaf in leaves])
        if leaves[-1].offset:
            places = rows + np.array([leaf.offset for leaf in leaves]).repeat(lengths)
        return self.histograms(pairs.take(places), rows, lengths)

    def _choose(self, leaves: list[Leaf], bars: Pairs) -> None:
        search, sizes = self.search, [len(leaf.rows) for leaf in leaves]
        choices, promising = search.choose(bars, sizes, _usable(leaves))
        # With fewer rows than this, summing both children is quicker than subtracting.
        worth_keeping = (bars.shape[1] + 1_000) // (3 * len(search.layout.sizes))
        for place, (leaf, choice) in enumerate(zip(leaves, choices, strict=True)):
            if choice and promising is not None:
                leaf.usable = promising[place]
            if leaf.path in (given := leaf.seed.given).splits:
                penalty = search.extra_penalty(given.splits[leaf.path])
                choice = given.choice(leaf.path, leaf.rows, search.rule, penalty)
            leaf.choice = choice
            if choice and sizes[place] > worth_keeping:
                leaf.bars = bars[place]


def _usable(leaves: list[Leaf]) -> Bools | None:
    """By leaf and feature. A leaf's own list already leaves out what was not drawn above it."""
    own = [
        leaf.seed.columns(len(leaf.path))
        if leaf.usable is None and leaf.seed.columns
        else leaf.usable
        for leaf in leaves
    ]
    known = [each for each in own if each is not None]
    if 0 < len(known) < len(own):
        known = [np.ones_like(known[0]) if each is None else each for each in own]
    return np.array(known) if known else None
