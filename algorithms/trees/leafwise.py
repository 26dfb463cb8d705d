"""Grow a tree best first: always split the leaf that gains most, wherever it is."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import categories, histograms
from .binning import Bins
from .candidates import Candidates, Choice, Scan, best, better
from .categories import Groupings, Limits
from .gain import TINY, Rule
from .histograms import Pairs
from .tree import Sapling, Split, Tree


@dataclass(frozen=True, eq=False)
class Search:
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
    def numeric(self) -> Bools:
        return np.isin(self.features, list(self.levels), invert=True)

    @cached_property
    def number_rule(self) -> Rule:
        least = self.limits.min_data_in_leaf - 0.5 if self.counted else 0
        return replace(self.rule, min_child_weight=max(self.rule.min_child_weight, least))

    def candidates(self, sums: Floats, sizes: Sequence[int]) -> Candidates:
        bins = self.bins
        scans = [histograms.scan(sums, bins, missing_left=True)]
        if bins.width > bins.cuts:
            scans.append(
                histograms.scan(sums, bins, False)._replace(allowed=bins.gaps[None, :, None])
            )
        if not self.counted:
            scans = self._with_rows_enough(scans, sums[:, 1], sizes)
        return histograms.table(scans, sums, bins, self.features)

    def _with_rows_enough(self, scans: list[Scan], H: Floats, sizes: Sequence[int]) -> list[Scan]:
        """Histograms keep no counts, so the library estimates each bin's from its Hessian."""
        rows, least = np.array(sizes, dtype=np.int32)[:, None, None], self.limits.min_data_in_leaf
        counts, flat = np.empty(H.shape), H.reshape(len(H), -1)  # one long row is far quicker
        np.subtract(flat[:, 1:], flat[:, :-1], out=counts.reshape(flat.shape)[:, 1:])
        counts[..., 0] = H[..., 0]
        counts *= rows / np.maximum(H[:, :1, -1:], TINY)
        counts += 0.5
        below = counts.astype(np.int32).cumsum(axis=2, dtype=np.int32)
        limited = []
        for scan in scans:
            seen = below[..., self.bins.cuts - 1, None] - below if scan.from_top else below
            enough = (seen >= least) & (seen <= rows - least)
            limited.append(
                scan._replace(allowed=enough if scan.allowed is None else enough & scan.allowed)
            )
        return limited

    def groupings(self, sums: Floats, sizes: Sequence[int]) -> list[Groupings]:
        (G, H), found = histograms.total(sums), []
        rows = np.array(sizes, dtype=np.float64)[:, None, None]
        for few, search in ((True, categories.one_against_rest), (False, categories.sorted_groups)):
            # The library counts a spare bin for missing and unseen values.
            features = [
                f
                for f, codes in self.levels.items()
                if (len(codes) < self.max_cat_to_onehot) == few
            ]
            if features:
                widths = np.array([len(self.levels[feature]) for feature in features])
                own = histograms.bars(sums[:, :, features, : widths.max()])
                counts = np.floor(own.imag * rows / np.maximum(H, TINY) + 0.5) * (
                    np.arange(widths.max()) < widths[:, None]
                )
                found.append(
                    search(
                        own, counts, G + 1j * H, rows, np.array(features), self.rule, self.limits
                    )
                )
        return found

    def choose(
        self, sums: Floats, sizes: Sequence[int], alive: Bools
    ) -> tuple[list[Choice | None], Bools]:
        """Each node's best split, and which number columns are still worth trying below it."""
        table = self.candidates(sums, sizes)
        scores = table.scores(self.number_rule)
        by_column = np.where(alive, scores.max(axis=2), -np.inf)
        choices = [
            choice and self._unseen_as_zero(choice)
            for choice in best(table, self.rule, scores, by_column)
        ]
        for groupings in self.groupings(sums, sizes) if self.levels else ():
            for node, found in enumerate(categories.choose(groupings, self.rule)):
                if found:
                    choice, chosen = found
                    grouped = choice.split._replace(
                        members=self.levels[choice.split.feature][chosen]
                    )
                    choices[node] = better(choices[node], choice._replace(split=grouped))
        return choices, by_column > table.unsplit(self.rule)[:, 0] + self.rule.min_gain

    def _unseen_as_zero(self, choice: Choice) -> Choice:
        split = choice.split
        return (
            choice
            if self.bins.gaps[split.feature]
            else Choice(split._replace(missing_left=split.threshold >= 0), *choice[1:])
        )

    def sends_left(self, choice: Choice, rows: Ints) -> Bools:
        split = choice.split
        if split.members is None:
            return self.bins.sends_left(split.feature, choice.cut, split.missing_left, rows)
        chosen = np.zeros(self.bins.width, dtype=bool)
        chosen[self.levels[split.feature].searchsorted(split.members)] = True
        return chosen.take(self.bins.codes[split.feature].take(rows))


class Waiting(NamedTuple):
    """A leaf in the queue. Tuples sort by their first fields."""

    priority: tuple[float, ...]
    node: int
    depth: int
    rows: Ints
    sums: Floats
    alive: Bools
    choice: Choice


class Growth(NamedTuple):
    tree: Tree
    ends: Ints
    offers: dict[int, Split]  # the best split of every node that had one, taken or not


def grow(
    search: Search,
    histogram: Callable[[Ints], Pairs],
    rows: Ints,
    num_leaves: int,
    max_depth: int,
    by_level: bool = False,
) -> Growth:
    """With `by_level`, shallower leaves go first, which is level-wise growth to the same size."""
    sapling, offers = Sapling(), {}
    queue: list[Waiting] = []
    ends = np.zeros(search.bins.codes.shape[1], dtype=np.intp)
    members = {0: rows}

    def offer(first: int, depth: int, sums: Floats, alive: Bools) -> None:
        nodes = range(first, first + len(sums))
        choices, still = search.choose(sums, [len(members[node]) for node in nodes], alive)
        for node, choice, own, hopeful in zip(nodes, choices, sums, still, strict=True):
            if choice:
                offers[node] = choice.split
                priority = (depth, node) if by_level else (-choice.split.gain,)
                heapq.heappush(
                    queue, Waiting(priority, node, depth, members[node], own, hopeful, choice)
                )

    offer(0, 0, histograms.running(histogram(rows)), search.numeric)
    while queue and len(members) < num_leaves:
        leaf = heapq.heappop(queue)
        goes_left = search.sends_left(leaf.choice, leaf.rows)
        halves = leaf.rows.compress(goes_left), leaf.rows.compress(~goes_left)
        left = sapling.add(leaf.node, leaf.choice.split)
        del members[leaf.node]
        members[left], members[left + 1] = halves
        big_enough = max(map(len, halves)) >= 2 * search.limits.min_data_in_leaf
        if leaf.depth + 1 != max_depth and big_enough and len(members) < num_leaves:
            side = int(len(halves[1]) < len(halves[0]))
            both = np.empty((2, *leaf.sums.shape))
            smaller = histograms.running(histogram(halves[side]), both[side : side + 1])
            np.subtract(leaf.sums, smaller[0], out=both[1 - side])
            offer(left, leaf.depth + 1, both, leaf.alive)
    for node, own in members.items():
        ends[own] = node
    return Growth(sapling.tree(), ends, offers)
