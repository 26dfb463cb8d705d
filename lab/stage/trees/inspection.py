"""One tree of a booster, what it was grown from, and why it stopped where it did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.trees.gain import Rule
from algorithms.trees.tree import Tree
from lab.data.dataset import Dataset
from lab.stage.trees.offers import Offers, Search
from lab.stage.trees.overrules import Place
from lab.stage.trees.questions import Subject
from lab.text import _, apart, number


@dataclass(frozen=True)
class Choices:
    """What the reader has asked to see."""

    round: int = 1
    output: int = 0  # the class whose tree it is
    row: int | None = None  # by its number in the table
    pick: Place | None = None  # a candidate to work out
    overrules: tuple[Place, ...] = ()

    def node(self, path: str) -> tuple[int, int, str]:
        """A node of this tree, as a `Place` names it."""
        return self.round, self.output, path


class Limits(NamedTuple):
    """Each is 0 if there is none."""

    depth: int = 0
    leaves: int = 0
    rows: int = 0  # in a leaf
    cover: float = 0


@dataclass(frozen=True, eq=False)
class Inspection:
    data: Dataset
    X: Floats
    subjects: Sequence[Subject]
    tree: Tree  # before pruning
    g: Floats
    h: Floats
    rule: Rule
    search: Search
    leaf_sum: Callable[[int, Ints], str]  # the arithmetic of this leaf, which has these rows
    limits: Limits
    taken: Sequence[Place] = ()  # the reader's splits
    pruned: Sequence[int] = ()
    gamma: float = 0.0
    covers: bool = False  # show each node's Hessian sum

    @cached_property
    def rows(self) -> dict[int, Ints]:
        return self.tree.route(self.X)

    @cached_property
    def gappy(self) -> Bools:
        """By column: whether any value is missing."""
        return np.asarray(np.isnan(self.X).any(axis=0))

    @cached_property
    def paths(self) -> dict[int, str]:
        ways = {0: ""}
        for node in self.tree.splits():
            ways |= zip(self.tree.children(node), (ways[node] + side for side in "LR"), strict=True)
        return ways

    @cached_property
    def final(self) -> Tree:
        return self.tree.without(self.pruned)

    @cached_property
    def leaves(self) -> list[int]:
        """From the left."""
        return sorted(self.final.leaves(), key=self.paths.__getitem__)

    def why_a_leaf(self, node: int) -> tuple[str, Offers | None]:
        """With its candidates, if any of them gains something."""
        rows, limits = self.rows[node], self.limits
        if len(rows) < 2:
            return _("One row cannot be split."), None
        g = self.g[rows]
        if np.ptp(g) <= 1e-9 * np.abs(g).max():
            return _("Its rows all have the same residual, so there is nothing to gain."), None
        offers = self.search(rows)
        gain = offers.gains.max()
        if gain == -np.inf:
            return self._why_no_candidate(rows), None
        if node in self.pruned:
            words = _("Its best split gains {gain}, which is less than γ = {gamma}.")
            gain, gamma = apart(gain, self.gamma)
            return words.format(gain=gain, gamma=gamma), offers
        if gain <= max(self.rule.min_gain, 0):
            words = _("No split of its rows gains enough to count.")
            if self.rule.reg_lambda or self.rule.reg_alpha:
                words = _("No split of its rows gains enough to make up for the penalties.")
            return words, None
        if len(self.paths[node]) == limits.depth > 0:
            words = _("The tree may be only {depth} deep. One more split would gain {gain}.")
        elif len(self.leaves) == limits.leaves:
            words = _("The tree has used its {leaves} leaves. One more split would gain {gain}.")
        elif len(rows) < 2 * limits.rows:
            return self._why_no_candidate(rows), None
        elif limits.leaves:
            return forgotten(), offers
        else:
            return _("Its residuals differ too little for the search to go on."), None
        return words.format(depth=limits.depth, leaves=limits.leaves, gain=number(gain)), offers

    def _why_no_candidate(self, rows: Ints) -> str:
        own, limits = self.X[rows], self.limits
        if ((own == own[0]) | (np.isnan(own) & np.isnan(own[0]))).all():
            return _("Its rows are alike in every column, so no question can part them.")
        if limits.cover:
            words = _("Every split would leave one side with less cover than {cover}.")
            return words.format(cover=number(limits.cover))
        if len(rows) < 2 * limits.rows:
            return _("It has too few rows to leave {rows} on each side.").format(rows=limits.rows)
        return _("No split on offer leaves enough rows and cover on each side.")


def forgotten() -> str:
    return _("LightGBM no longer tries a column that gained nothing in a node above.")
