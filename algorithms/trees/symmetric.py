"""Symmetric trees: one question a level. A row's answers, read as bits, are its leaf's index."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from .. import checks
from ..arrays import Floats, Ints
from . import histograms
from .binning import Bins
from .candidates import TIE
from .given import cut_of
from .histograms import Pairs
from .tree import Sapling, Split, Tree

CELLS = 45_000  # of histograms scored at a time, so that the work stays in the cache
GLANCE = 2_000  # rows that are enough to tell how the others will fall


@dataclass(frozen=True, eq=False)
class SymmetricTree:
    """The first question is the highest bit, and "yes, it is greater" is 1."""

    features: Ints
    thresholds: Floats
    scores: Floats  # of the question that won each level
    value: Floats  # by leaf, with a column a class if there are many
    cover: Floats | Ints | None = None  # how much of the training rows reached each leaf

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
        tree, ends = sapling.tree(), np.arange(len(leaves)) + len(leaves) - 1
        cover = None if self.cover is None else tree.totals(ends, self.cover.astype(np.float64))
        return tree.with_values(np.append(np.zeros(len(leaves) - 1), leaves), cover)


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


def terms(sums: Floats, l2: float) -> Terms:
    """From running sums by (leaf, part, G or n, feature, bin).

    Leaf estimates v = G / (n + λ) come from the first part's rows, and are held against the last's.
    """
    dot, square = np.zeros((2, *sums.shape[-2:]))
    size = max(CELLS // sums[0].size, 1)
    for first in range(0, len(sums), size):
        left = sums[first : first + size]
        for side in (left, left[..., :1, -1:] - left):
            v = side[:, 0, 1] + l2 if l2 else np.maximum(side[:, 0, 1], 1)
            np.divide(side[:, 0, 0], v, out=v)
            dot += np.einsum("ijk,ijk->jk", v, side[:, -1, 0])
            square += np.einsum("ijk,ijk->jk", np.square(v, out=v), side[:, -1, 1])
    return Terms(dot, square)


class Tally:
    """Running sums by leaf of the first rows' residuals, kept between levels for subtraction.

    With `length`, the sums are in two parts: the rows before that length, and those after.
    """

    def __init__(self, bins: Bins, residuals: Floats, depth: int, length: int = 0) -> None:
        self.bins, self.pairs, self.length = bins, histograms.paired(residuals, 1.0), length
        self.sums = np.empty((1 << depth - 1, 2 if length else 1, 2, len(bins.codes), bins.width))
        self.slots = np.zeros(1, dtype=np.intp)  # each leaf's place in `sums`

    def at(self, leaves: Ints, depth: int) -> Floats:
        """For the leaves in any order. Call it for depths 0, 1, 2… in turn."""
        leaves, parents = leaves[: len(self.pairs)], (1 << depth) // 2
        if not depth:
            self._add(self.pairs, None, leaves, self.sums[:1])
            return self.sums[:1]
        sizes = np.bincount(leaves[:GLANCE], minlength=2 * parents).reshape(-1, 2)
        smaller = (sizes.argmin(axis=1)[:, None] == (0, 1)).ravel()
        visited, slots = np.flatnonzero(smaller.take(leaves)), self.slots.repeat(2)
        # Each smaller child takes a new slot, and the larger keeps its parent's.
        new = self.sums[parents : 2 * parents]
        self._add(self.pairs.take(visited), visited, slots.take(leaves.take(visited)), new)
        self.sums[:parents] -= new
        self.slots = slots + parents * smaller
        return self.sums[: 2 * parents]

    def _add(self, pairs: Pairs, rows: Ints | None, groups: Ints, out: Floats) -> None:
        if self.length:
            groups = 2 * groups
            groups[self.length if rows is None else rows.searchsorted(self.length) :] += 1
        out = out.reshape(-1, *out.shape[2:])
        histograms.running(histograms.build(self.bins, pairs, rows, groups, len(out)), out)


def scorer(tallies: Sequence[Tally], l2: float) -> Scorer:
    """The terms of every class, and of every prefix model, add up."""

    def score(leaves: Ints, depth: int) -> Terms:
        dots, squares = zip(*(terms(each.at(leaves, depth), l2) for each in tallies), strict=True)
        return Terms(sum(dots[1:], dots[0]), sum(squares[1:], squares[0]))

    return score


def levels(
    bins: Bins,
    score: Scorer,
    judge: Callable[[Terms], Floats],
    depth: int,
    given: Sequence[Split] = (),
) -> Iterator[Level]:
    """The given questions, then each level's winner, until one adds nothing to the others."""
    checks.setting(len(given) <= depth, "given", given, f"at most {depth} splits")
    leaves, usable = np.zeros(bins.codes.shape[1], dtype=np.intp), np.isfinite(bins.edges)
    for level in range(depth if usable.any() else 0):
        found = score(leaves, level)
        scores = np.where(usable, judge(found), -np.inf)
        winner = int((scores >= scores.max() - TIE * abs(scores.max())).argmax())
        feature, cut, top = *divmod(winner, bins.cuts), scores.max()
        if level < len(given):
            feature, cut = given[level].feature, cut_of(given[level], bins)
            top = scores[feature, cut]
        leaves = 2 * leaves + (bins.codes[feature] > cut)
        yield Level(found, feature, cut, float(top), leaves)
        if redundant(leaves, level + 1, len(given)) is not None:
            return


def redundant(leaves: Ints, depth: int, kept: int = 0) -> int | None:
    """The first level, after those `kept`, whose answer the other levels always give away."""
    if len(leaves) > GLANCE and redundant(leaves[:GLANCE], depth, kept) is None:
        return None  # more rows can only fill more leaves
    filled = (np.bincount(leaves, minlength=2**depth) > 0).reshape((2,) * depth)
    return next((level for level in range(kept, depth) if not filled.all(axis=level).any()), None)


def grow(
    bins: Bins,
    score: Scorer,
    judge: Callable[[Terms], Floats],
    depth: int,
    given: Sequence[Split] = (),
) -> tuple[SymmetricTree, Ints]:
    """The tree with no values yet, and each row's leaf."""
    asked = list(levels(bins, score, judge, depth, given))
    leaves = asked[-1].leaves if asked else np.zeros(bins.codes.shape[1], dtype=np.intp)
    if asked and (spare := redundant(leaves, len(asked), len(given))) is not None:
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
