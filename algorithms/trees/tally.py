"""Score every question for a symmetric tree's next level, from running sums kept by leaf."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .binning import Bins

CELLS = 45_000  # worked on at a time, so that they stay in the cache
BLOCK = 2_000_000  # sums in a block of features, at a tree's last level
KEPT = 12_000_000  # sums in all the blocks; with more, each level is counted afresh
FEW_ROWS = 5_000  # below this, one call for all features beats a call for each


class Terms(NamedTuple):
    """For every question: Σ v·G and Σ v²·n over all the leaves it would make."""

    dot: Floats
    square: Floats

    def cosine(self) -> Floats:
        """Between the gradients and the leaf estimates, but for the gradients' own length."""
        return np.asarray(self.dot / np.sqrt(np.abs(self.square) + 1e-100))


def terms(sums: Floats, l2: float, nothing: float) -> Terms:
    """From running sums by (leaf, part, n and then each class's G, cut), the last cut being all.

    Leaf estimates v = G / (n + λ) come from the first part's rows, and are held against the last's.
    An n of `nothing` or less is only what rounding leaves of no rows.
    """
    dot, square = np.zeros((2, sums.shape[-1]))
    size = max(CELLS // sums[0].size, 1)
    for first in range(0, len(sums), size):
        left = sums[first : first + size]
        for side in (left, left[..., -1:] - left):
            n = side[:, 0, :1]
            v = side[:, 0, 1:] / (n + l2 if l2 > nothing else np.where(n > nothing, n + l2, np.inf))
            dot += np.einsum("ijk,ijk->k", v, side[:, -1, 1:])
            square += np.einsum("ijk,ik->k", np.square(v, out=v), side[:, -1, 0])
    return Terms(dot, square)


@dataclass(frozen=True, eq=False)
class Block:
    """Some features' bins, end to end."""

    codes: NDArray[np.unsignedinteger]  # by feature and row
    places: NDArray[np.unsignedinteger]  # by row and feature
    starts: Ints  # each feature's first bin, and the end
    cuts: Ints  # the bins that a question follows: all but each feature's top one

    @classmethod
    def of(cls, codes: NDArray[np.unsignedinteger], widths: Ints) -> "Block":
        starts = np.append(0, widths.cumsum())
        places = np.add(codes.T, starts[:-1].astype(np.min_scalar_type(starts[-1])), order="C")
        return cls(codes, places, starts, np.delete(np.arange(starts[-1]), starts[1:] - 1))

    def add_up(self, rows: Ints, pairs: NDArray[np.complex128], groups: Ints, out: Floats) -> None:
        """Fill `out`, by (group, amount, bin), with each group's sums up to each bin."""
        (count, amounts, width), features = out.shape, len(self.codes)
        sums, firsts = np.zeros((len(pairs), count * width), dtype=np.complex128), groups * width
        if len(rows) < FEW_ROWS:
            size = CELLS // features + 1
            for first in range(0, len(rows), size):
                some = slice(first, first + size)
                places = (self.places.take(rows[some], axis=0) + firsts[some, None]).ravel()
                for own, pair in zip(sums, pairs, strict=True):
                    np.add.at(own, places, pair[some].repeat(features))
        else:
            for start, column in zip(self.starts, self.codes, strict=False):
                places = firsts + column.take(rows)
                for own, pair in zip(sums, pairs, strict=True):
                    np.add.at(own[start:], places, pair)
        # Every feature's bins have the same total, so taking it off starts the next from nothing.
        sums = sums.reshape(-1, count, width)
        sums[..., self.starts[1:-1]] -= sums[..., : self.starts[1]].sum(axis=2, keepdims=True)
        sums = sums.cumsum(axis=2, out=sums).swapaxes(0, 1)
        out[:, ::2], out[:, 1::2] = sums.real, sums.imag[:, : amounts // 2]


@dataclass(frozen=True, eq=False)
class Questions:
    """Whether a feature is above a cut, for each cut of each feature in turn."""

    feature: Ints
    cut: Ints
    firsts: Ints  # for each feature that has questions: its first, and how many
    counts: Ints
    blocks: list[Block]

    @classmethod
    def of(cls, bins: Bins, sums_a_bin: int) -> "Questions":
        feature, cut = np.nonzero(np.isfinite(bins.edges))
        used, firsts, counts = np.unique(feature, return_index=True, return_counts=True)
        ends = np.flatnonzero(np.diff((counts + 1).cumsum() * sums_a_bin // BLOCK)) + 1
        parts = zip(np.split(used, ends), np.split(counts + 1, ends), strict=True)
        blocks = [Block.of(bins.codes[own], widths) for own, widths in parts if len(own)]
        return cls(feature, cut, firsts, counts, blocks)

    def place(self, feature: int, cut: int) -> int:
        return int(self.feature.searchsorted(feature)) + cut


class Sample(NamedTuple):
    """The rows that judge the questions. In ordered boosting, a row comes once for each model."""

    rows: Ints
    amounts: Floats  # the rows' weights, and then their weighted residuals for each class
    models: Ints | None = None
    parts: Ints | None = None  # 0 if the row makes the leaf estimates, 1 if it tests them


def weighed(residuals: Floats, weights: Floats) -> tuple[Ints, Floats]:
    """The rows that count for something, and their amounts."""
    rows = (weights > 0).nonzero()[0]
    amounts = np.ones((1 + residuals[0].size, len(rows)))
    amounts[1:] = residuals.T.take(rows, axis=-1)
    amounts *= weights.take(rows)
    return rows, amounts


class Tally:
    """Call it for depths 0, 1, 2… in turn. Only leaves that hold rows get a slot for their sums.

    When a leaf divides, its smaller child is counted into a new slot, and the larger is what
    remains in the parent's once those sums are subtracted.
    """

    def __init__(self, questions: Questions, sample: Sample, depth: int, l2: float) -> None:
        self.questions, self.sample, self.l2 = questions, sample, l2
        amounts = sample.amounts
        models = 1 if sample.models is None else int(sample.models.max(initial=0)) + 1
        # Two amounts travel as one complex number, so that one pass adds up both.
        self.pairs = amounts[::2].astype(np.complex128)
        self.pairs.imag[: len(amounts) // 2] = amounts[1::2]
        self.nothing = 1e-12 * amounts[0].sum()
        self.slots, self.count = np.arange(models), models  # by model and leaf
        self.shape = (1 if sample.parts is None else 2, len(amounts))
        most = min(models << depth - 1, len(sample.rows) + models)
        shapes = [(most, *self.shape, block.starts[-1]) for block in questions.blocks]
        keep = sum(a * b * c * d for a, b, c, d in shapes) <= KEPT
        self.kept = [np.empty(shape) for shape in shapes] if keep else []

    def __call__(self, leaves: Ints, depth: int) -> Terms:
        keys, old = leaves.take(self.sample.rows), self.count
        if self.sample.models is not None:
            keys += self.sample.models << depth
        parents = self._divide(keys) if depth else None
        rows, pairs, parts, groups = self.sample.rows, self.pairs, self.sample.parts, keys
        if parents is None or not self.kept:
            groups, old = self.slots.take(keys) if depth else keys, 0
        else:
            moved = (self.slots >= old).take(keys).nonzero()[0]
            rows, pairs = rows.take(moved), pairs.take(moved, axis=1)
            groups = (self.slots - old).take(keys.take(moved))
            parts = None if parts is None else parts.take(moved)
        groups, found = groups if parts is None else 2 * groups + parts, []
        for n, block in enumerate(self.questions.blocks):
            shape = (self.count, *self.shape, block.starts[-1])
            sums = self.kept[n][: self.count] if self.kept else np.empty(shape)
            if self.count > old:
                block.add_up(rows, pairs, groups, sums[old:].reshape(-1, *shape[2:]))
            if old and parents is not None:
                sums[slice(old) if len(parents) == old else parents] -= sums[old:]
            found.append([each.take(block.cuts) for each in terms(sums, self.l2, self.nothing)])
        return Terms(*(found[0] if len(found) == 1 else np.concatenate(found, axis=1)))

    def _divide(self, keys: Ints) -> Ints:
        """Give each new leaf its slot. Returns the slots that divided, in the order of the new."""
        sizes = np.bincount(keys, minlength=2 * len(self.slots)).reshape(-1, 2)
        divided = np.minimum(sizes[:, 0], sizes[:, 1]).nonzero()[0]
        divided = divided.take(self.slots.take(divided).argsort())
        parents, self.slots = self.slots.take(divided), self.slots.repeat(2)
        smaller = 2 * divided + sizes.argmin(axis=1).take(divided)
        self.slots[smaller] = np.arange(self.count, self.count + len(divided))
        self.count += len(divided)
        return parents
