"""What the growers on histograms share: working out the children of many leaves at once.

On a small table the cost is the number of numpy calls. So a grower hands over every leaf that it
may want split, and the trees of all classes, and of several tables, hand theirs over together.
No tree is any different for its company.
"""

from collections.abc import Callable, Hashable, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Pairs
from .given import check_made
from .nodes import Growth, Node, Seed, Stem
from .partition import NOWHERE, Labelled, Listed, Summer, worth_labels
from .plan import NO_STEP
from .sweep import Search, on_grid
from .tree import LEAF

TOGETHER = 2_000_000  # rows and bins of a table's trees that grow side by side

Derived = tuple[Pairs, int, int]  # a histogram, which new one to take from it, and which that gives


class Grower(NamedTuple):
    ask: Callable[["Nursery"], None]  # for each tree's splits, in their order
    breadth: int  # about how many leaves of a tree it has worked out at a time


class Bed(NamedTuple):
    """One table, and the trees to grow on it."""

    search: Search
    seeds: Sequence[Seed]
    summer: Summer

    @classmethod
    def of(cls, search: Search, seeds: Sequence[Seed]) -> "Bed":
        layout = search.layout
        return cls(search, seeds, Summer(layout.histogram, layout.worth(len(layout.sizes))))


@np.errstate(all="ignore")  # an empty side divides by 0, and is barred
def grow(grower: Grower, beds: Sequence[Bed], max_depth: int) -> list[list[Growth]]:
    """A tree from each seed of each bed. There is no limit on depth unless it is above 0."""
    grown: list[list[Growth]] = [[] for _bed in beds]
    batches: dict[Hashable, list[tuple[int, Bed]]] = {}
    for number, bed in enumerate(beds):
        cost = len(bed.seeds[0].g) * 20 + len(bed.search.layout.features) * 32
        if len(bed.seeds) <= (size := max(TOGETHER // cost, 1)):
            batches.setdefault(bed.search.terms, []).append((number, bed))
            continue
        for first in range(0, len(bed.seeds), size):
            batches[number, first] = [(number, bed._replace(seeds=bed.seeds[first : first + size]))]
    for batch in batches.values():
        grower.ask(nursery := Nursery([bed for _number, bed in batch], max_depth, grower.breadth))
        for stem, growth in zip(nursery.stems, nursery.finished(), strict=True):
            grown[batch[stem.table][0]].append(growth)
    return grown


class Nursery:
    """For beds whose searches have the same terms. The roots are searched at once."""

    def __init__(self, beds: Sequence[Bed], max_depth: int, breadth: int) -> None:
        self.beds, self.search = beds, (search := beds[0].search)
        self.plan = plan = search.plan_with([bed.search for bed in beds[1:]])
        self.depths = max_depth if max_depth > 0 else inf
        # A leaf too small to split is not searched.
        self.fewest, self.lightest = search.fewest, 2 * search.number_rule.min_child_weight
        # With fewer rows than this, summing both children is quicker than subtracting.
        self.worth_keeping = (plan.width + 1_000) // (4 * plan.features)
        self.stems: list[Stem] = []
        self.divided: list[Node] = []
        pairs, totals, listed = [], [], False
        for table, bed in enumerate(beds):
            every = on_grid([seed.g for seed in bed.seeds], [seed.h for seed in bed.seeds])
            for tree, seed in enumerate(bed.seeds):
                self.stems.append(Stem(table, bed.search.route, seed))
                pairs.append(every[tree])
                listed |= bool(seed.given.splits)
            totals += np.add.reduce(every, 1).tolist()
            listed |= every.shape[1] >= bed.summer.worth
        self.sizes = [len(stem.seed.rows) for stem in self.stems]  # by label
        self.rows: Listed | Labelled
        listed |= not worth_labels(len(pairs), sum(map(len, pairs)), breadth)
        if listed:
            self.rows = Listed(plan, self.stems, pairs, [bed.summer for bed in beds])
        else:
            self.rows = Labelled(plan, self.stems, pairs)
        for first in range(0, len(pairs), plan.most):
            self._plant(first, totals[first : first + plan.most])

    def _plant(self, first: int, totals: list[complex]) -> None:
        """Search the roots of the trees from this one on."""
        roots: list[Node] = []
        homes = [NOWHERE] * len(self.stems)
        for tree, total in enumerate(totals, first):
            stem = self.stems[tree]
            size, path = len(stem.seed.rows), "" if stem.seed.given.splits else None
            if path is not None or (size >= self.fewest and total.imag >= self.lightest):
                homes[tree] = len(roots)
                roots.append(Node(tree, stem.table, tree, size, total, path=path))
                stem.searched.append(roots[-1])
        self._examine(roots, homes, 0, [])

    def branch(self, parents: Sequence[Node]) -> None:
        """Divide the rows of each leaf by its best split, and find its children's."""
        for start in range(0, len(parents), size := self.plan.most // 2):
            first, sizes = self._divide(some := parents[start : start + size])
            searched: list[Node] = []
            homes, derived = [NOWHERE] * len(sizes), []
            for parent in some:
                left = parent.halves - first
                for child in self._children(parent, sizes[left], sizes[left + 1]):
                    homes[child.label - first] = len(searched)
                    searched.append(child)
                if parent.bars is not None:
                    few, many = (
                        (left + 1, left) if sizes[left + 1] < sizes[left] else (left, left + 1)
                    )
                    if (home := homes[many]) != NOWHERE:
                        # The larger child's histogram is its parent's less the other's.
                        homes[few], homes[many] = home if homes[few] < 0 else homes[few], NOWHERE
                        derived.append((parent.bars, homes[few], home))
                    parent.bars = None
            self._examine(searched, homes, first, derived)

    def _divide(self, parents: Sequence[Node]) -> tuple[int, list[int]]:
        """The first of their halves' labels, and the size of each half."""
        first = len(self.stems) + 2 * len(self.divided)
        self.divided += parents
        for place, node in enumerate(parents):
            node.halves = first + 2 * place
        self.sizes += (sizes := self.rows.divide(parents, first))
        return first, sizes

    def _children(self, node: Node, lefts: int, rights: int) -> list[Node]:
        """Those that are worth searching, if its halves have these sizes."""
        tree, table, path = node.tree, node.table, node.path
        label, depth = node.halves, node.depth + 1
        on_left, on_right = node.taken, node.total - node.taken
        if self.stems[tree].route.takes_right.item(node.step):
            on_left, on_right = on_right, on_left
        node.children = children = []
        if (lefts >= self.fewest and on_left.imag >= self.lightest) or path is not None:
            children.append(Node(tree, table, label, lefts, on_left, depth, node.barred))
        if (rights >= self.fewest and on_right.imag >= self.lightest) or path is not None:
            children.append(Node(tree, table, label + 1, rights, on_right, depth, node.barred))
        if path is not None:
            children[0].path, children[1].path = path + "L", path + "R"
        return children

    def _examine(
        self, nodes: list[Node], homes: list[int], first: int, derived: list[Derived]
    ) -> None:
        """Find these nodes' best splits. `homes` has, from the `first` label on, its node."""
        if not nodes:
            return
        bars = np.zeros((len(nodes), self.plan.width), dtype=np.complex128)
        self.rows.add_up(bars, homes, first)
        for parent, sibling, home in derived:
            np.subtract(parent, bars[sibling], bars[home])
        for node in nodes if self.stems[0].seed.columns else ():
            draw = self.stems[node.tree].seed.columns
            if draw and not (self.search.gives_up and node.depth):
                node.barred = ~draw(node.depth)
        self.search.choose(self.plan, bars, nodes)
        deepest, light = self.depths - 1, 1.5 * self.lightest
        for home, node in enumerate(nodes):
            if node.depth >= deepest or (node.total.imag < light and node.path is None):
                node.last = True
            elif node.size > self.worth_keeping and node.step != NO_STEP:
                node.bars = bars[home]
            if node.path is not None:
                self._make_given(node, node.path)

    def _make_given(self, node: Node, path: str) -> None:
        """Put the split that is given at this node, if any, in place of its best."""
        stem, search = self.stems[node.tree], self.beds[node.table].search
        if path in (given := stem.seed.given).splits:
            assert isinstance(self.rows, Listed)
            rows, extra = self.rows.lists[node.label][1], search.extra_penalty(given.splits[path])
            stem.given[node] = split = given.choice(path, rows, search.rule, extra).split
            node.gain, node.step = split.gain, NO_STEP
            node.taken = self.rows.settle(node, given.sends_left(split, rows))

    def finished(self) -> list[Growth]:
        """Each tree, with the splits that a grower has asked for."""
        for stem in self.stems:
            if given := stem.seed.given.splits:
                check_made(given, [node.path or "" for node in stem.asked])
        if last := [node for stem in self.stems for node in stem.asked if not node.halves]:
            self._divide(last)
        leaves = [0] * len(self.stems)  # by label, the node of its tree that it is or lies under
        for node in self.divided:
            leaves += (leaves[node.label],) * 2 if node.left == LEAF else (node.left, node.left + 1)
        ends = zip(self.stems, self.rows.ends(leaves), strict=True)
        return [stem.finished(own, self.sizes) for stem, own in ends]
