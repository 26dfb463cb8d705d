"""Symmetric trees: one question a level. A row's answers, read as bits, are its leaf's index."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, Ints
from . import histograms
from .binning import Bins
from .candidates import TIE
from .histograms import Pairs
from .tree import Sapling, Split, Tree

CELLS = 24_000  # of histograms scored at a time, so that the work stays in the cache


@dataclass(frozen=True, eq=False)
class SymmetricTree:
    """The first question is the highest bit, and "yes, it is greater" is 1."""

    features: Ints
    thresholds: Floats
    scores: Floats  # of the question that won each level
    value: Floats  # by leaf, with a column a class if there are many

    def apply(self, X: Floats) -> Ints:
        leaves = np.zeros(len(X), dtype=np.intp)
        for feature, threshold in zip(self.features, self.thresholds, strict=True):
            leaves = 2 * leaves + (X[:, feature] > threshold)
        return leaves

    def predict(self, X: Floats) -> Floats:
        return self.value.take(self.apply(X), axis=0)

    def unfolded(self, output: int = 0) -> Tree:
        """The same tree node by node, with the values of one class."""
        sapling = Sapling()
        for node in range(len(self.value) - 1):
            level = (node + 1).bit_length() - 1
            sapling.add(
                node,
                Split(
                    int(self.features[level]),
                    float(self.thresholds[level]),
                    float(self.scores[level]),
                ),
            )
        leaves = self.value.reshape(len(self.value), -1)[:, output]
        return sapling.tree().with_values(np.append(np.zeros(len(leaves) - 1), leaves))


class Terms(NamedTuple):
    """For every question, by (feature, cut): Σ v·G and Σ v²·n over all the leaves it would make."""

    dot: Floats
    square: Floats

    def cosine(self) -> Floats:
        """Between the gradients and the leaf estimates, but for the gradients' own length."""
        return np.asarray(self.dot / np.sqrt(self.square + 1e-100))


class Level(NamedTuple):
    terms: Terms
    feature: int
    cut: int
    score: float
    leaves: Ints  # of each row, after this level's question


class Scorer(Protocol):
    def __call__(self, leaves: Ints, depth: int) -> Terms: ...


def sides(sums: Pairs) -> Iterator[tuple[Floats, Floats]]:
    """G and n on the left of every cut, then on the right."""
    left = sums.cumsum(axis=-1)
    for side in (left, left[..., -1:] - left):
        yield side.real, side.imag


def terms(fitted: Pairs, judged: Pairs | None, l2: float) -> Terms:
    """Leaf estimates v = G / (n + λ) from `fitted`, held against `judged` or else the same rows."""
    dot, square = np.zeros((2, *fitted.shape[1:]))
    size = max(CELLS // dot.size, 1)
    for first in range(0, len(fitted), size):
        own = list(sides(fitted[first : first + size]))
        other = own if judged is None else sides(judged[first : first + size])
        for (G, n), (judged_G, judged_n) in zip(own, other, strict=True):
            v = G / (n + l2) if l2 else G / np.maximum(n, 1)
            dot += np.einsum("ijk,ijk->jk", v, judged_G)
            square += np.einsum("ijk,ijk,ijk->jk", v, v, judged_n)
    return Terms(dot, square)


class Tally:
    """Histograms by leaf for several runs of rows at once, kept between levels for subtraction.

    A run is a first row and the residuals from there on: a class's, or a prefix's.
    """

    def __init__(self, bins: Bins, runs: Sequence[tuple[int, Floats]]) -> None:
        self.bins, self.count = bins, len(runs)
        self.rows = np.concatenate([np.arange(first, first + len(own)) for first, own in runs])
        self.runs = np.arange(len(runs)).repeat([len(own) for _first, own in runs])
        self.pairs = histograms.paired(np.concatenate([own for _first, own in runs]), 1.0)
        self.whole = len(runs) == 1 and len(self.rows) == bins.codes.shape[1]
        self.sums = histograms.build(
            bins, self.pairs, None if self.whole else self.rows, self.runs, len(runs)
        )

    def at(self, leaves: Ints, depth: int) -> Pairs:
        """By run and leaf together, feature and bin. Call it for depths 0, 1, 2… in turn."""
        if depth:
            keys = leaves if self.whole else (self.runs << depth) + leaves.take(self.rows)
            sides = np.bincount(keys, minlength=self.count << depth).reshape(-1, 2).argmin(axis=1)
            visited = np.flatnonzero((sides[:, None] == (0, 1)).take(keys))
            rows = visited if self.whole else self.rows.take(visited)
            smaller = histograms.build(
                self.bins, self.pairs.take(visited), rows, keys.take(visited) >> 1, len(sides)
            )
            self.sums = histograms.with_siblings(self.sums, smaller, sides)
        return self.sums


def levels(
    bins: Bins, score: Scorer, judge: Callable[[Terms], Floats], depth: int
) -> Iterator[Level]:
    """Each level's winning question, until one adds nothing to the others."""
    leaves, usable = np.zeros(bins.codes.shape[1], dtype=np.intp), np.isfinite(bins.edges)
    for level in range(depth if usable.any() else 0):
        found = score(leaves, level)
        scores = np.where(usable, judge(found), -np.inf)
        winner = int((scores >= scores.max() - TIE * abs(scores.max())).argmax())
        feature, cut = divmod(winner, bins.cuts)
        leaves = 2 * leaves + (bins.codes[feature] > cut)
        yield Level(found, feature, cut, float(scores.max()), leaves)
        if redundant(leaves, level + 1) is not None:
            return


def redundant(leaves: Ints, depth: int) -> int | None:
    """The first level whose answer the other levels always give away."""
    filled = (np.bincount(leaves, minlength=2**depth) > 0).reshape((2,) * depth)
    return next((level for level in range(depth) if not filled.all(axis=level).any()), None)


def grow(
    bins: Bins, score: Scorer, judge: Callable[[Terms], Floats], depth: int
) -> tuple[SymmetricTree, Ints]:
    """The tree with no values yet, and each row's leaf."""
    asked = list(levels(bins, score, judge, depth))
    leaves = asked[-1].leaves if asked else np.zeros(bins.codes.shape[1], dtype=np.intp)
    if asked and (spare := redundant(leaves, len(asked))) is not None:
        below = len(asked) - 1 - spare
        leaves = (leaves >> (below + 1) << below) + leaves % 2**below
        del asked[spare]
    features, cuts = (
        np.array([(level.feature, level.cut) for level in asked], dtype=np.intp).reshape(-1, 2).T
    )
    scores = np.array([level.score for level in asked])
    return SymmetricTree(
        features, bins.edges[features, cuts], scores, np.zeros(2 ** len(asked))
    ), leaves
