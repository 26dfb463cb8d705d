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
TOGETHER = 2_000_000  # rows and bins of the trees that grow side by side

Summer = Callable[[Sequence[Pairs], Sequence[Ints]], Pairs]  # as `Layout.histograms`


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
    pairs: Pairs  # its tree's, for every row
    path: str
    rows: Ints
    usable: Bools | None = None  # the features still worth trying, if not all
    bars: Pairs | None = None  # its histogram, while a child could come from it by subtraction
    choice: Choice | None = None
    children: Sequence["Leaf"] = ()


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
        g, h = (np.concatenate(each) for each in zip(*(seed[:2] for seed in seeds), strict=True))
        pairs = on_grid(g, h, len(self.search.plan.walks)).reshape(len(seeds), -1)
        roots = [Leaf(seed, own, "", seed.rows) for seed, own in zip(seeds, pairs, strict=True)]
        self._examine(roots, [])
        trees = [Growing({0: root}) for root in roots]
        growers = list(map(grower, trees))
        size = max(HELD // (2 * len(self.search.layout.features)), 1)
        while wanted := [leaf for each in growers for leaf in next(each, ())]:
            for first in range(0, len(wanted), size):
                self.branch(wanted[first : first + size])
        return [tree.finished(seed) for tree, seed in zip(trees, seeds, strict=True)]

    def branch(self, parents: Sequence[Leaf]) -> None:
        """Give each leaf the children of its best split, and give those their own best splits."""
        summed, derived, fewest = list[Leaf](), [], self.search.fewest
        for parent in parents:
            few, many = self._divide(parent)
            least = 0 if parent.seed.given.splits else fewest
            if len(many.rows) >= least and len(many.path) != self.max_depth:
                if parent.bars is None:
                    summed += [many, few] if len(few.rows) >= least else [many]
                else:  # only the smaller child's rows are summed
                    derived.append((many, parent.bars, len(summed)))
                    summed.append(few)
            parent.bars = None
        if summed:
            self._examine(summed, derived)

    def _divide(self, leaf: Leaf) -> Sequence[Leaf]:
        """Its children, the smaller first."""
        seed, rows, choice = leaf.seed, leaf.rows, leaf.choice
        assert choice
        if leaf.path in seed.given.splits:
            goes_left = seed.given.sends_left(choice.split, rows)
        else:
            goes_left = self.search.sends_left(choice, rows)
        left = Leaf(seed, leaf.pairs, leaf.path + "L", rows.compress(goes_left), leaf.usable)
        right = Leaf(seed, leaf.pairs, leaf.path + "R", rows.compress(~goes_left), leaf.usable)
        leaf.children = left, right
        return (left, right) if len(left.rows) <= len(right.rows) else (right, left)

    def _examine(self, summed: list[Leaf], derived: list[tuple[Leaf, Pairs, int]]) -> None:
        """A derived leaf's histogram is its parent's less that of its sibling among the summed."""
        rows = [leaf.rows for leaf in summed]
        bars = self.histograms([leaf.pairs.take(leaf.rows) for leaf in summed], rows)
        if derived:
            own, bars = bars, np.empty((len(bars) + len(derived), bars.shape[1]), bars.dtype)
            bars[: len(own)] = own
            for place, (_leaf, parent, sibling) in enumerate(derived, len(own)):
                np.subtract(parent, own[sibling], out=bars[place])
        leaves, size = summed + [each[0] for each in derived], max(SWEPT // bars.shape[1], 1)
        for first in range(0, len(leaves), size):
            self._choose(leaves[first : first + size], bars[first : first + size])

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
    some = next((each for each in own if each is not None), None)
    if some is None:
        return None
    return np.array([np.ones_like(some) if each is None else each for each in own])
