"""Symmetric trees: one question a level. A row's answers, read as bits, are its leaf's index."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from .. import checks
from ..arrays import Floats, Ints
from .binning import Bins
from .candidates import TIE
from .given import cut_of
from .routing import Rows
from .tally import GLANCE, Tally, Terms
from .tree import Sapling, Split, Tree


@dataclass(frozen=True, eq=False)
class SymmetricTree:
    """The first question is the highest bit, and "yes, it is greater" is 1."""

    features: Ints
    thresholds: Floats
    scores: Floats  # of the question that won each level
    value: Floats  # by leaf, with a column a class if there are many
    cover: Floats | Ints | None = None  # how much of the training rows reached each leaf

    def apply(self, X: Floats) -> Ints:
        return Rows(X).answers_as_bits(self.features, self.thresholds).astype(np.intp)

    def predict(self, X: Floats) -> Floats:
        return self.answers(Rows(X))

    def answers(self, rows: Rows) -> Floats:
        leaves = rows.answers_as_bits(self.features, self.thresholds)
        return self.value.take(leaves, axis=0, mode="clip")

    def plus(self, other: "SymmetricTree") -> "SymmetricTree":
        """Their sum is a symmetric tree too, which asks the questions of both."""
        value = self.value.repeat(len(other.value), axis=0)
        value.reshape(len(self.value), -1)[:] += other.value.ravel()
        return SymmetricTree(
            np.concatenate([self.features, other.features]),
            np.concatenate([self.thresholds, other.thresholds]),
            np.concatenate([self.scores, other.scores]),
            value,
        )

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


def merged(trees: Sequence[SymmetricTree], rows: int) -> Iterator[SymmetricTree]:
    """Fewer trees with the same sum, to save look-ups. It pays while rows far outnumber leaves."""
    whole = trees[0]
    for tree in trees[1:]:
        if 2 * len(whole.value) * len(tree.value) <= rows:
            whole = whole.plus(tree)
        else:
            yield whole
            whole = tree
    yield whole


class Level(NamedTuple):
    feature: int
    cut: int
    score: float
    leaves: Ints  # of each row, after this level's question
    spare: int | None  # a level that now adds nothing to the others


def best(scores: Floats) -> int | None:
    """The first question with the largest score, unless none is on offer."""
    top = float(scores[scores.argmax()])
    return int((scores >= top - TIE * abs(top)).argmax()) if top > -np.inf else None


def levels(
    bins: Bins,
    score: Tally,
    judge: Callable[[Terms], Floats],
    depth: int,
    given: Sequence[Split] = (),
    pick: Callable[[Floats], int | None] = best,
) -> Iterator[Level]:
    """The given questions, then each level's winner, until one adds nothing to the others."""
    checks.setting(len(given) <= depth, "given", given, f"at most {depth} splits")
    leaves, questions = np.zeros(bins.codes.shape[1], dtype=np.intp), score.questions
    bits = leaves.astype(np.min_scalar_type(2**depth - 1))  # the same, and far quicker to add to
    for level in range(depth if len(questions.feature) else 0):
        scores = judge(score(leaves, level))
        winner = pick(scores)
        if level < len(given):
            winner = questions.place(given[level].feature, cut_of(given[level], bins))
        if winner is None:
            return
        feature, cut = int(questions.feature[winner]), int(questions.cut[winner])
        bits += bits
        bits += (bins.codes[feature] > cut).view(np.uint8)
        leaves = bits.astype(np.intp)
        spare = redundant(leaves, level + 1, len(given))
        yield Level(feature, cut, float(scores[winner]), leaves, spare)
        if spare is not None:
            return


def redundant(leaves: Ints, depth: int, kept: int = 0) -> int | None:
    """The first level, after those `kept`, whose answer the other levels always give away."""
    if len(leaves) > GLANCE and redundant(leaves[:GLANCE], depth, kept) is None:
        return None  # more rows can only fill more leaves
    sizes = np.bincount(leaves, minlength=2**depth)
    if 2 * np.count_nonzero(sizes) > len(sizes):
        return None  # such a level would leave half of the leaves empty
    filled = sizes > 0
    needed = (filled.take(_neighbours(depth)) @ filled).tolist()
    return next((level for level in range(kept, depth) if not needed[level]), None)


@cache
def _neighbours(depth: int) -> Ints:
    """By level and leaf: the leaf that differs in that level's answer alone."""
    return np.arange(2**depth) ^ (2 ** np.arange(depth))[::-1, None]


def grow(
    bins: Bins,
    score: Tally,
    judge: Callable[[Terms], Floats],
    depth: int,
    given: Sequence[Split] = (),
    pick: Callable[[Floats], int | None] = best,
) -> tuple[SymmetricTree, Ints]:
    """The tree with no values yet, and each row's leaf."""
    asked = list(levels(bins, score, judge, depth, given, pick))
    leaves = asked[-1].leaves if asked else np.zeros(bins.codes.shape[1], dtype=np.intp)
    if asked and (spare := asked[-1].spare) is not None:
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
