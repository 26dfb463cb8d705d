"""Score every question for a symmetric tree's next level, from running sums kept by leaf."""

from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, Pairs
from . import histograms
from .binning import Bins, Codes
from .ragged import Layout

Sums = NDArray[np.floating[Any]]
CELLS = 30_000  # worked on at a time, so that they stay in the cache
BLOCK = 2_000_000  # sums in a block of features, at a tree's last level
GLANCE = 2_000  # rows that are enough to tell how the others will fall
KEPT = 12_000_000  # sums in all the blocks; with more, each level is counted afresh


class Terms(NamedTuple):
    """For every question: Σ v·G and Σ v²·n over all the leaves it would make."""

    dot: Floats
    square: Floats

    def cosine(self) -> Floats:
        """Between the gradients and the leaf estimates, but for the gradients' own length."""
        return np.asarray(self.dot / np.sqrt(np.abs(self.square) + 1e-100))


def terms(sums: Sums, l2: float, nothing: float) -> Floats:
    """The two `Terms`, from running sums by (part, n and then each class's G, leaf, bin).

    Leaf estimates v = G / (n + λ) come from the first part's rows, and are held against the last's.
    An n of `nothing` or less is only what rounding leaves of no rows.
    """
    _parts, amounts, leaves, bins = sums.shape
    total, size = np.zeros((2, bins)), CELLS // (bins * (amounts - 1)) + 1
    for first in range(0, leaves, size):
        left = sums[:, :, first : first + size]
        found = np.empty((2, 2, amounts - 1, *left.shape[2:]), sums.dtype)
        for way, side in enumerate((left, left[..., -1:] - left)):
            n, v = side[0, 0], found[1, way]
            damped = n + l2 if l2 > nothing else np.where(n > nothing, n + l2, np.inf)
            np.divide(side[0, 1:], damped, v)
            np.multiply(v, side[-1, 1:], found[0, way])
            v *= v
            v *= side[-1, 0]
        found = found.reshape(2, -1, bins)
        total += _ones(found.shape[1], sums.dtype) @ found
    return total


@lru_cache(maxsize=256)
def _ones(count: int, kind: np.dtype[Any]) -> Sums:
    return np.ones(count, kind)


@dataclass(frozen=True, eq=False)
class Block:
    """Some features' bins, end to end with no padding."""

    layout: Layout
    places: Codes  # by row and feature
    width: int
    cuts: Ints  # the bins that a question follows: all but each feature's top one

    @classmethod
    def of(cls, bins: Bins, features: Ints) -> "Block":
        own = Layout(bins.select(features))
        cuts = np.delete(np.arange(width := len(own.features)), own.starts + own.sizes - 1)
        return cls(own, own.places(own.bins.codes), width, cuts)

    def histograms(self, rows: Ints, pairs: Pairs, groups: Ints, count: int) -> Pairs:
        """By pair of amounts, group and bin."""
        sums = np.zeros((len(pairs), count, self.width), np.complex128)
        if len(rows) >= histograms.FEW_ROWS:
            for own, pair in zip(sums, pairs, strict=True):
                self.layout.add_up(own, pair, rows, groups)
            return sums
        features, kind = self.places.shape[1], np.min_scalar_type(count * self.width)
        places = (groups * self.width).astype(kind).repeat(features)
        places += self.places.take(rows, axis=0).ravel()
        for n in range(len(pairs)):
            histograms.add_rows(sums[n].ravel(), places, features, pairs[n])
        return sums

    def add_up(self, rows: Ints, pairs: Pairs, groups: Ints, out: Sums) -> None:
        """Fill `out`, by (part, amount, leaf, bin), with the sums up to each bin."""
        parts, amounts, leaves, width = out.shape
        sums = self.histograms(rows, pairs, groups, parts * leaves)
        # Every feature's bins have the same total, so taking it off starts the next from nothing.
        sums, layout = sums.reshape(-1, width), self.layout
        sums.T[layout.starts[1:]] -= np.add.reduce(sums[:, : layout.sizes[0]], 1)
        sums = np.add.accumulate(sums, 1, out=sums).reshape(-1, parts, leaves, width).swapaxes(0, 1)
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
        blocks = [Block.of(bins, own) for own in np.split(used, ends) if len(own)]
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

    def __init__(
        self, questions: Questions, sample: Sample, depth: int, l2: float, rough: bool = False
    ) -> None:
        """If the scores may be `rough`, as under a bootstrap, the sums are kept in float32."""
        self.questions, self.sample, amounts = questions, sample, sample.amounts
        self.l2, weight = float(l2), float(amounts[0].sum())
        # Two amounts travel as one complex number, so that one pass adds up both.
        self.pairs = amounts[::2].astype(np.complex128)
        self.pairs.imag[: len(amounts) // 2] = amounts[1::2]
        rough = (
            rough and 1e-6 * weight < l2 < 1e6 and 1e-9 < np.abs(amounts[1:]).max(initial=0) < 1e9
        )
        self.kind, self.nothing = np.float32 if rough else np.float64, 1e-12 * weight
        self.count = 1 if sample.models is None else int(sample.models.max(initial=0)) + 1
        self.slots = list(range(self.count))  # by model and leaf
        self.shape = (1 if sample.parts is None else 2, len(amounts))
        most = min(self.count << depth - 1, len(sample.rows) + self.count)
        shapes = [(*self.shape, most, block.width) for block in questions.blocks]
        keep = sum(map(prod, shapes)) <= KEPT
        self.kept = [np.empty(shape, self.kind) for shape in shapes] if keep else []

    def __call__(self, leaves: Ints, depth: int) -> Terms:
        (rows, _amounts, models, parts), pairs = self.sample, self.pairs
        groups = leaves.take(rows) if models is None else leaves.take(rows) + (models << depth)
        old, parents = self.count if depth and self.kept else 0, []
        if depth:
            sizes = np.bincount(groups[:GLANCE], minlength=2 * len(self.slots)).tolist()
            if len(groups) > GLANCE and not all(sizes):
                sizes = np.bincount(groups, minlength=len(sizes)).tolist()
            parents = self._divide(sizes)
            groups = np.array([slot - old for slot in self.slots]).take(groups)
        if old:
            moved = (groups >= 0).nonzero()[0]
            rows, pairs, groups = rows.take(moved), pairs.take(moved, axis=1), groups.take(moved)
            parts = None if parts is None else parts.take(moved)
        groups, found = groups if parts is None else groups + parts * (self.count - old), []
        for n, block in enumerate(self.questions.blocks):
            shape = (*self.shape, self.count, block.width)
            sums = self.kept[n][:, :, : self.count] if self.kept else np.empty(shape, self.kind)
            if self.count > old:
                block.add_up(rows, pairs, groups, new := sums[:, :, old:])
                if old:
                    sums[:, :, slice(old) if len(parents) == old else parents] -= new
            found.append(terms(sums, self.l2, self.nothing).take(block.cuts, axis=1))
        both = found[0] if len(found) == 1 else np.concatenate(found, axis=1)
        return Terms(both[0], both[1])

    def _divide(self, sizes: list[int]) -> list[int]:
        """Give each new leaf its slot. Returns the slots that divided, in the order of the new."""
        slots = [slot for slot in self.slots for _child in (0, 1)]
        divided = sorted(
            (slots[left], left + (sizes[left + 1] < sizes[left]))
            for left in range(0, len(sizes), 2)
            if sizes[left] and sizes[left + 1]
        )
        for new, (_parent, smaller) in enumerate(divided, self.count):
            slots[smaller] = new
        self.slots, self.count = slots, self.count + len(divided)
        return [parent for parent, _smaller in divided]
