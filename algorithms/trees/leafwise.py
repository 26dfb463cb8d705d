"""Grow a tree best first: always split the leaf that gains most, wherever it is."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from . import categories, histograms
from .binning import Bins
from .candidates import Candidates, Choice, better, winner
from .categories import Groupings, Limits
from .gain import TINY, Rule
from .given import NOTHING, Given, check_made
from .histograms import Pairs
from .tree import Sapling, Split, Tree

Counts = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class BinnedSearch:
    """LightGBM's split search on one set of bins."""

    bins: Bins
    rule: Rule
    limits: Limits
    levels: dict[int, Floats]  # for each category column, the code in each of its bins
    max_cat_to_onehot: int
    counted: bool  # whether every Hessian is 1, and so counts its row

    @cached_property
    def features(self) -> Ints:
        return np.arange(len(self.bins.codes))

    @cached_property
    def number_rule(self) -> Rule:
        least = self.limits.min_data_in_leaf - 0.5 if self.counted else 0
        return replace(self.rule, min_child_weight=max(self.rule.min_child_weight, least))

    def candidates(self, sums: Floats, sizes: Sequence[int]) -> Candidates:
        bins, downwards, upwards = self.bins, None, None
        if not self.counted:
            below, least = estimated_rows(sums[:, 1], sizes), self.limits.min_data_in_leaf
            downwards = rows_enough(below[..., bins.cuts - 1, None] - below, sizes, least)
        scans = [histograms.scan(sums, bins, True, downwards)]
        if bins.width > bins.cuts:
            upwards = bins.gaps[None, :, None]
            if not self.counted:
                upwards = upwards & rows_enough(below, sizes, least)
            scans.append(histograms.scan(sums, bins, False, upwards))
        return histograms.table(scans, sums, bins, self.features)

    @cached_property
    def _kinds(self) -> list[tuple[Callable[..., Groupings], Ints, Bools]]:
        """Each way of grouping, the columns that it suits, and which of their bins are in use."""
        kinds: list[tuple[Callable[..., Groupings], Ints, Bools]] = []
        for few, way in ((True, categories.one_against_rest), (False, categories.sorted_groups)):
            # The library counts a spare bin for missing and unseen values.
            widths = {
                feature: len(codes)
                for feature, codes in self.levels.items()
                if (len(codes) < self.max_cat_to_onehot) == few
            }
            if widths:
                used = np.arange(max(widths.values())) < np.c_[list(widths.values())]
                kinds.append((way, np.array(list(widths)), used))
        return kinds

    def groupings(self, sums: Floats, sizes: Sequence[int]) -> list[Groupings]:
        (G, H), found = histograms.total(sums), []
        rows = np.array(sizes, dtype=np.float64)[:, None, None]
        for way, features, used in self._kinds:
            own = histograms.bars(sums[..., : used.shape[1]].take(features, axis=2))
            counts = np.floor(own.imag * rows / np.maximum(H, TINY) + 0.5) * used
            found.append(way(own, counts, G + 1j * H, rows, features, self.rule, self.limits))
        return found

    def choose(
        self, sums: Floats, sizes: Sequence[int], dead: Sequence[int]
    ) -> tuple[list[Choice | None], list[list[int]]]:
        """Each node's best split, and the columns not worth cutting as numbers below it."""
        table, choices, hopeless = self.candidates(sums, sizes), [], []
        scores, unsplit = table.scores(self.number_rule), table.unsplit(self.rule).ravel().tolist()
        for node, tops in enumerate(scores.max(axis=2).tolist()):
            for column in dead:
                tops[column] = -np.inf
            choice = winner(table, self.rule, scores[node], tops, unsplit[node])
            choices.append(choice and self._unseen_as_zero(choice))
            bar = unsplit[node] + self.rule.min_gain
            hopeless.append([column for column, top in enumerate(tops) if top <= bar])
        for groupings in self.groupings(sums, sizes) if self.levels else ():
            for node, found in enumerate(categories.choose(groupings, self.rule)):
                if found:
                    choice, chosen = found
                    grouped = choice.split._replace(
                        members=self.levels[choice.split.feature][chosen]
                    )
                    choices[node] = better(choices[node], choice._replace(split=grouped))
        return choices, hopeless

    def _unseen_as_zero(self, choice: Choice) -> Choice:
        if choice.split.threshold >= 0 or self.bins.gaps[choice.split.feature]:
            return choice
        return choice._replace(split=choice.split._replace(missing_left=False))

    def extra_penalty(self, split: Split) -> float:
        """The two sides of a grouping of many categories pay `cat_l2` on top of λ."""
        many = len(self.levels.get(split.feature, ())) >= self.max_cat_to_onehot
        return self.limits.cat_l2 if many and split.members is not None else 0.0

    def sends_left(self, choice: Choice, rows: Ints) -> Bools:
        split = choice.split
        if split.members is None:
            return self.bins.sends_left(split.feature, choice.cut, split.missing_left, rows)
        chosen = np.zeros(self.bins.width, dtype=bool)
        chosen[self.levels[split.feature].searchsorted(split.members)] = True
        return chosen.take(self.bins.codes[split.feature].take(rows))


def estimated_rows(H: Floats, sizes: Sequence[int]) -> Counts:
    """Up to each bin. Histograms keep no counts, so the library estimates them from Hessians."""
    counts, flat = np.empty(H.shape), H.reshape(len(H), -1)  # one long row is far quicker
    np.subtract(flat[:, 1:], flat[:, :-1], out=counts.reshape(flat.shape)[:, 1:])
    counts[..., 0] = H[..., 0]
    scales = [
        rows / max(whole, TINY) for rows, whole in zip(sizes, H[:, 0, -1].tolist(), strict=True)
    ]
    counts *= np.array(scales)[:, None, None]
    counts += 0.5
    return counts.astype(np.int32).cumsum(axis=2, dtype=np.int32)


def rows_enough(seen: Counts, sizes: Sequence[int], least: int) -> Bools:
    """Whether both sides have `least` rows, when one of them has `seen`."""
    most = np.array([[[rows - least]] for rows in sizes], dtype=np.int32)
    return (seen >= least) & (seen <= most)


class Waiting(NamedTuple):
    """A leaf in the queue. Tuples sort by their first fields."""

    priority: float
    node: int
    depth: int
    sums: Floats
    dead: list[int]
    choice: Choice


class Growth(NamedTuple):
    tree: Tree
    ends: Ints
    offers: dict[int, Split]  # the best split of every node that had one, taken or not


def grow(
    search: BinnedSearch,
    histogram: Callable[[Ints], Pairs],
    rows: Ints,
    num_leaves: int,
    max_depth: int,
    by_level: bool = False,
    given: Given = NOTHING,
) -> Growth:
    """Split the waiting leaf that gains most, or with `by_level` the shallowest, in turn."""
    sapling, offers = Sapling(), {}
    queue: list[Waiting] = []
    ends = np.zeros(search.bins.codes.shape[1], dtype=np.intp)
    members = {0: rows}  # each leaf's rows

    def offer(nodes: Sequence[int], depth: int, sums: Floats, dead: list[int]) -> None:
        """Queue each new leaf with its best split. `dead` columns gained nothing above it."""
        choices, hopeless = search.choose(sums, [len(members[node]) for node in nodes], dead)
        for place, (node, choice) in enumerate(zip(nodes, choices, strict=True)):
            if (path := sapling.paths[node]) in given.splits:
                if choice is None:  # the search saw no gain here, but below there may be some
                    hopeless[place] = list(search.levels)
                penalty = search.extra_penalty(given.splits[path])
                choice = given.choice(path, members[node], search.rule, penalty)
            if choice:
                offers[node] = choice.split
                priority = depth if by_level else -choice.split.gain
                leaf = Waiting(priority, node, depth, sums[place], hopeless[place], choice)
                heapq.heappush(queue, leaf)

    offer([0], 0, histograms.running(histogram(rows)), list(search.levels))
    while queue and len(members) < num_leaves:
        leaf = heapq.heappop(queue)  # the best on offer anywhere in the tree
        path, owed = sapling.paths[leaf.node], given.owed(sapling.made)
        if path not in owed and len(members) + len(owed) >= num_leaves:
            continue  # the last leaves are kept for the given splits
        rows = members.pop(leaf.node)
        if path in given.splits:
            goes_left = given.sends_left(leaf.choice.split, rows)
        else:
            goes_left = search.sends_left(leaf.choice, rows)
        left = sapling.add(leaf.node, leaf.choice.split)
        members[left], members[left + 1] = rows.compress(goes_left), rows.compress(~goes_left)
        # Only the smaller child's rows are summed, and only children big enough to split queue.
        children = sorted((left, left + 1), key=lambda node: len(members[node]))
        big = [
            node for node in children if len(members[node]) >= 2 * search.limits.min_data_in_leaf
        ]
        if path + "L" in owed or path + "R" in owed:
            big = children
        if big and leaf.depth + 1 != max_depth and len(members) < num_leaves:
            sums = smaller_and_larger(leaf.sums, histogram(members[children[0]]))
            offer(big, leaf.depth + 1, sums[-len(big) :], leaf.dead)
    for node, own in members.items():
        ends[own] = node
    check_made(given.splits, sapling.made)
    return Growth(sapling.tree(), ends, dict(sorted(offers.items())))


def smaller_and_larger(parent: Floats, smaller: Pairs) -> Floats:
    """Both children's running sums, from the smaller one's histogram."""
    both = np.empty((2, *parent.shape))
    np.subtract(parent, histograms.running(smaller, both[:1])[0], out=both[1])
    return both
