"""A model to look inside, wherever it came from: a library's file, Compare, or the example."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import LEAF, Tree
from lab.arithmetic import denoised
from lab.compare.contenders import Contender
from lab.data.dataset import Dataset
from lab.models.objectives import Objective
from lab.stage.reasons.models import Member, Members
from lab.stage.trees.questions import Subject


class Measure(NamedTuple):
    name: str
    of: Callable[[Floats, Floats], float]  # the target, and raw scores


class Splits(NamedTuple):
    """Every split of every tree. A symmetric tree has one a level."""

    round: Ints  # from 1
    output: Ints
    node: Ints
    feature: Ints
    threshold: Floats
    gain: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Inside:
    key: str  # tells it from any other, in a cache
    name: str
    model: Ensemble | Vote | None  # with all its rounds; none if it is not made of trees
    members: Members  # as it predicts
    subjects: Sequence[Subject]  # by the column that trees ask about
    objective: Objective
    measure: Measure
    contender: Contender  # with its settings, as far as they are known
    knobs: Mapping[str, Any]  # only those that are known
    classes: tuple[str, ...] = ()
    data: Dataset | None = None  # whose X the model takes; y is NaN where the truth is unknown
    held: Dataset | None = None
    best: int | None = None  # the rounds that it predicts with, if not all
    grouped: frozenset[int] = frozenset()  # subjects whose splits list categories
    idle: frozenset[int] = frozenset()  # and those that no split could ask about
    statistics: frozenset[int] = frozenset()  # and those that are made of categories' counts
    missing_high: frozenset[int] = frozenset()
    hessians: Sequence[Floats] = ()  # by tree and node, where the covers count rows
    folded: bool = False  # the first score is in the leaves of the first round
    parallel: int = 1
    trained_here: bool = False
    notes: Sequence[str] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inside) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        """A cache weighs its keys by pickling them, and the model is kept elsewhere."""
        return str, (self.key,)

    @property
    def member(self) -> Member:
        return self.members[0]

    @cached_property
    def rounds(self) -> Sequence[Sequence[Any]]:
        if isinstance(self.model, Vote):
            return [(tree,) for tree in self.model.trees]
        return self.model.rounds if self.model else ()

    @property
    def has_gains(self) -> bool:
        """CatBoost keeps none, so how far apart a split sets its leaves has to serve."""
        return self.contender.kind != "catboost"

    @property
    def counts_rows(self) -> bool:
        """Or a cover is a sum of Hessians, or of AdaBoost's weights."""
        return self.contender.kind not in ("xgboost", "adaboost")

    @property
    def recovered(self) -> bool:
        """Whether its settings had to be worked out from its trees."""
        return self.contender.kind == "xgboost" and not self.trained_here

    @property
    def routes_gaps(self) -> bool:
        """Or they are filled in before any tree sees them."""
        return self.contender.kind in ("xgboost", "lightgbm", "catboost")

    @property
    def adds(self) -> bool:
        return isinstance(self.model, Ensemble)

    @property
    def votes(self) -> bool:
        """Whether a leaf's value is a class."""
        return bool(self.classes) and not self.adds and self.rounds[0][0].value.ndim == 1

    def tree(self, number: int, output: int) -> Tree:
        """Node by node, with one class's values."""
        trees = self.rounds[number - 1]
        tree = trees[min(output, len(trees) - 1)]
        if isinstance(tree, SymmetricTree):
            tree = tree.unfolded(output)
        elif tree.value.ndim == 2:
            tree = tree.with_values(tree.value[:, output])
        high = np.isin(tree.feature, list(self.missing_high))
        gain = denoised(tree.gain, np.nanmax(tree.gain))
        value = denoised(tree.value, np.abs(tree.value).max())
        return replace(tree, gain=gain, value=value, missing_left=tree.missing_left & ~high)

    @cached_property
    def splits(self) -> Splits:
        found = [
            (number, output, self._splits(tree))
            for number, trees in enumerate(self.rounds, 1)
            for output, tree in enumerate(trees)
        ]
        rounds, outputs, parts = zip(*found, strict=True)
        counts = [len(own[0]) for own in parts]
        rest = map(np.concatenate, zip(*parts, strict=True))
        return Splits(np.repeat(rounds, counts), np.repeat(outputs, counts), *rest)

    def _splits(self, tree: Tree | SymmetricTree) -> tuple[Ints, Ints, Floats, Floats]:
        if isinstance(tree, SymmetricTree):
            nodes = 2 ** np.arange(len(tree.features)) - 1
            return nodes, tree.features, tree.thresholds, _spread_by_level(tree)
        nodes = np.flatnonzero(tree.feature != LEAF)
        gains = tree.gain[nodes] if self.has_gains else _spread(tree, nodes)
        return nodes, tree.feature[nodes], tree.threshold[nodes], gains


def _apart(sums: Floats, covers: Floats) -> Floats:
    """The weighted squares between the means of two sides, which are the first axis."""
    means = sums / covers.clip(1e-300)[..., None]
    return (
        covers.prod(axis=0)
        / covers.sum(axis=0).clip(1e-300)
        * np.square(means[0] - means[1]).sum(-1)
    )


def _spread_by_level(tree: SymmetricTree) -> Floats:
    assert tree.cover is not None
    covers, found = tree.cover.astype(np.float64), np.zeros(len(tree.features))
    sums = tree.value.reshape(len(covers), -1) * covers[:, None]
    for level in reversed(range(len(found))):
        sums, covers = np.array([sums[::2], sums[1::2]]), np.array([covers[::2], covers[1::2]])
        found[level] = _apart(sums, covers).sum()
        sums, covers = sums.sum(axis=0), covers.sum(axis=0)
    return found


def _spread(tree: Tree, nodes: Ints) -> Floats:
    assert tree.cover is not None
    leaves, values = np.flatnonzero(tree.feature == LEAF), tree.value.reshape(len(tree.left), -1)
    sums = np.array([tree.totals(leaves, (own * tree.cover)[leaves]) for own in values.T]).T
    sides = np.array([tree.left[nodes], tree.left[nodes] + 1])
    return _apart(sums[sides], tree.cover[sides])
