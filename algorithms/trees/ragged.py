"""Histograms with no padding: each feature has only its own bins, end to end in one row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Ints
from . import histograms
from .binning import Bins, Codes
from .histograms import Pairs

CELLS = 30_000  # added up at a time, so that they stay in the cache

Run = tuple[int, int, int]  # a table, and where its nodes begin and end among those of a batch


@dataclass(frozen=True, eq=False)
class Layout:
    """A feature that has gaps ends with a bin for them."""

    bins: Bins

    @cached_property
    def sizes(self) -> Ints:
        return np.asarray(np.isfinite(self.bins.edges).sum(axis=1) + 1 + self.bins.gaps)

    @cached_property
    def starts(self) -> Ints:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    @cached_property
    def features(self) -> Ints:
        """Each bin's."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @cached_property
    def codes(self) -> Ints:
        """Each bin's, as `Bins` numbers them."""
        codes = np.arange(len(self.features)) - self.starts[self.features]
        codes[(self.starts + self.sizes - 1)[self.bins.gaps]] = self.bins.cuts
        return np.asarray(codes)

    def padded(self, bars: Pairs) -> Pairs:
        """By node, feature and bin."""
        sums = np.zeros((len(bars), len(self.sizes), self.bins.width), dtype=np.complex128)
        sums[:, self.features, self.codes] = bars
        return sums

    def histograms(
        self, pairs: Pairs, rows: Ints, groups: Ints | None = None, count: int = 1
    ) -> Pairs:
        """A row of sums for each of `count` groups of rows. `pairs` and `groups` go with `rows`."""
        if len(rows) >= histograms.FEW_ROWS:  # then a call for each feature beats one for all
            return self._by_column(pairs, rows, groups, count)
        bars = np.zeros((count, len(self.features)), dtype=np.complex128)
        add_rows(bars, self.places, pairs, rows, np.zeros_like(rows) if groups is None else groups)
        return bars

    def _by_column(self, pairs: Pairs, rows: Ints, groups: Ints | None, count: int) -> Pairs:
        some = None if count == 1 and len(rows) == self.bins.codes.shape[1] else rows
        parts, cells = self._parts
        sums = [
            histograms.build(own, pairs, some, groups, count).reshape(count, -1) for own in parts
        ]
        return (sums[0] if len(sums) == 1 else np.hstack(sums)).take(cells, axis=1)

    @cached_property
    def places(self) -> Ints:
        """By row and feature."""
        small = np.min_scalar_type(len(self.features))
        own = np.minimum(self.bins.codes.T, (self.sizes - 1).astype(small), order="C")
        return np.asarray(own + self.starts.astype(small))

    @cached_property
    def _parts(self) -> tuple[list[Bins], Ints]:
        """Features of like width, and each bin's place when their padded sums stand end to end."""
        starts, done = np.empty_like(self.starts), 0
        for own, part in self.bins.by_width:
            starts[own] = done + np.arange(len(own)) * part.width
            done += len(own) * part.width
        return [part for _own, part in self.bins.by_width], starts[self.features] + self.codes


class Stack:
    """Tables with the same columns, the rows of each after those of the last."""

    def __init__(self, layouts: Sequence[Layout]) -> None:
        self.layouts, bins = layouts, [own.bins for own in layouts]
        self.starts = np.cumsum([0, *(own.codes.shape[1] for own in bins)]).tolist()
        self.gaps = np.any([own.gaps for own in bins], axis=0).tolist()  # by feature
        self.codes: Codes = bins[0].codes if len(bins) == 1 else np.hstack([o.codes for o in bins])

    @cached_property
    def places(self) -> Ints:
        """By row and feature: the bin's place in its own table's layout."""
        parts = [own.places for own in self.layouts]
        return parts[0] if len(parts) == 1 else np.vstack(parts)


def add_rows(bars: Pairs, places: Ints, pairs: Pairs, rows: Ints, homes: Ints) -> None:
    """Add each row's g and h at each of its places, in the row of `bars` that is its home."""
    features, flat, starts = places.shape[1], bars.ravel(), homes * bars.shape[1]
    for first in range(0, len(rows), size := CELLS // features + 1):
        cells = starts[first : first + size].repeat(features)
        cells += places.take(rows[first : first + size], axis=0).ravel()
        np.add.at(flat, cells, pairs[first : first + size].repeat(features))
