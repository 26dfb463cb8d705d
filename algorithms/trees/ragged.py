"""Histograms with no padding: each feature has only its own bins, end to end in one row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Ints
from . import histograms
from .binning import Bins
from .histograms import Pairs

FEW_CELLS = 40_000  # below this, one call for all features beats a call for each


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

    def histograms(self, pairs: Pairs, rows: Ints, lengths: list[int]) -> Pairs:
        """A row of sums for each of several nodes, whose rows and their g and h lie end to end."""
        count, width, features = len(lengths), len(self.features), len(self.sizes)
        if len(rows) * features > FEW_CELLS:
            return self._by_column(pairs, rows, lengths)
        places = self._places.take(rows, axis=0).ravel()
        if count > 1:
            starts = np.arange(0, count * width, width).repeat([n * features for n in lengths])
            places = np.add(starts, places, out=starts)
        bars = np.zeros(count * width, dtype=np.complex128)
        np.add.at(bars, places.astype(np.intp, copy=False), pairs.repeat(features))
        return bars.reshape(count, width)

    def _by_column(self, pairs: Pairs, rows: Ints, lengths: list[int]) -> Pairs:
        count = len(lengths)
        groups = np.arange(count).repeat(lengths) if count > 1 else None
        some = None if lengths == [self.bins.codes.shape[1]] else rows
        parts, cells = self._parts
        sums = [
            histograms.build(own, pairs, some, groups, count).reshape(count, -1) for own in parts
        ]
        return (sums[0] if len(sums) == 1 else np.hstack(sums)).take(cells, axis=1)

    @cached_property
    def _places(self) -> Ints:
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
