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
from .candidates import Candidates, Choice, best, better
from .categories import Groupings, Limits
from .gain import Rule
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
    def numeric(self) -> Bools:
        return np.isin(np.arange(len(self.bins.codes)), list(self.levels), invert=True)

    @cached_property
    def number_rule(self) -> Rule:
        least = self.limits.min_data_in_leaf - 0.5 if self.counted else 0
        return replace(self.rule, min_child_weight=max(self.rule.min_child_weight, least))

    def counts(self, sums: Pairs, whole: Pairs, rows: Floats) -> Floats:
        """Histograms keep no counts, so the library estimates them from the Hessians."""
        return np.asarray(np.floor(sums.imag * (rows / np.maximum(whole.imag, 1e-300)) + 0.5))

    def candidates(self, sums: Pairs, rows: Floats) -> Candidates:
        bins, whole = self.bins, histograms.total(sums)
        scans = [histograms.downwards(sums, bins, whole)]
        if bins.gaps.any():
            scans.append(
                histograms.upwards(sums, bins, whole)._replace(allowed=bins.gaps[None, :, None])
            )
        if not self.counted:
            counts = self.counts(sums[..., : bins.cuts], whole, rows)
            for place, scan in enumerate(scans):
                seen = (counts[..., ::-1] if scan.missing_left else counts).cumsum(axis=2)
                enough = np.minimum(seen, rows - seen) >= self.limits.min_data_in_leaf
                scans[place] = scan._replace(
                    allowed=enough if scan.allowed is None else enough & scan.allowed
                )
        return histograms.table(scans, bins, whole, np.arange(len(bins.codes)))

    def groupings(self, sums: Pairs, rows: Floats) -> list[Groupings]:
        whole, found = histograms.total(sums), []
        for few, search in ((True, categories.one_against_rest), (False, categories.sorted_groups)):
            # The library counts a spare bin for missing and unseen values.
            features = [
                f
                for f, codes in self.levels.items()
                if (len(codes) < self.max_cat_to_onehot) == few
            ]
            if features:
                own = sums[:, features, : max(len(self.levels[feature]) for feature in features)]
                sizes = np.array([len(self.levels[feature]) for feature in features])
                counts = self.counts(own, whole, rows) * (np.arange(own.shape[2]) < sizes[:, None])
                found.append(
                    search(own, counts, whole, rows, np.array(features), self.rule, self.limits)
                )
        return found

    def choose(
        self, sums: Pairs, sizes: Sequence[int], alive: Bools
    ) -> tuple[list[Choice | None], Bools]:
        """Each node's best split, and which number columns are still worth trying below it."""
        rows = np.array(sizes, dtype=np.float64)[:, None, None]
        table = self.candidates(sums, rows)
        scores = table.scores(self.number_rule)
        if not alive.all():
            scores[:, ~alive] = -np.inf
        choices = [
            choice and self._unseen_as_zero(choice) for choice in best(table, self.rule, scores)
        ]
        for groupings in self.groupings(sums, rows) if self.levels else ():
            for node, found in enumerate(categories.choose(groupings, self.rule)):
                if found:
                    (split, cut), chosen = found
                    grouped = split._replace(members=self.levels[split.feature][chosen])
                    choices[node] = better(choices[node], Choice(grouped, cut))
        return choices, scores.max(axis=2) > table.unsplit(self.rule)[:, 0] + self.rule.min_gain

    def _unseen_as_zero(self, choice: Choice) -> Choice:
        split = choice.split
        return (
            choice
            if self.bins.gaps[split.feature]
            else Choice(split._replace(missing_left=split.threshold >= 0), choice.cut)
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
    sums: Pairs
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

    def offer(first: int, depth: int, sums: Pairs, alive: Bools) -> None:
        nodes = range(first, first + len(sums))
        choices, still = search.choose(sums, [len(members[node]) for node in nodes], alive)
        for node, choice, own, hopeful in zip(nodes, choices, sums, still, strict=True):
            if choice:
                offers[node] = choice.split
                priority = (depth, node) if by_level else (-choice.split.gain,)
                heapq.heappush(
                    queue, Waiting(priority, node, depth, members[node], own, hopeful, choice)
                )

    offer(0, 0, histogram(rows), search.numeric)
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
            both = histograms.with_siblings(
                leaf.sums[None], histogram(halves[side]), np.array([side])
            )
            offer(left, leaf.depth + 1, both, leaf.alive)
    for node, own in members.items():
        ends[own] = node
    return Growth(sapling.tree(), ends, offers)
