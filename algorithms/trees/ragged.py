"""Histograms with no padding: each feature has only its own bins, end to end in one row."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np

from ..arrays import Ints, Pairs
from . import histograms
from .binning import Bins, Codes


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

    def places(self, codes: Codes, features: list[int] | slice = slice(None)) -> Codes:
        """By row and feature, from codes by feature and row: each one's place among the bins."""
        small = np.min_scalar_type(len(self.features))
        own = np.minimum(codes.T, (self.sizes[features] - 1).astype(small), order="C")
        return np.asarray(own + self.starts[features].astype(small))

    def padded(self, bars: Pairs) -> Pairs:
        """By feature and bin."""
        sums = np.zeros((len(self.sizes), self.bins.width), dtype=np.complex128)
        sums[self.features, self.codes] = bars
        return sums

    def histogram(self, pairs: Pairs, rows: Ints) -> Pairs:
        """The sums of these rows, whose g and h are `pairs`."""
        bars = np.zeros((1, len(self.features)), dtype=np.complex128)
        self.add_up(bars, pairs, None if len(rows) == self.bins.codes.shape[1] else rows)
        return bars[0]

    def add_up(
        self, bars: Pairs, pairs: Pairs, rows: Ints | None, groups: Ints | None = None
    ) -> None:
        """Add each row to its group's row of `bars`.

        Rows that agree in several features are added up once, and their sum goes to each feature.
        """
        packs, sources, targets = self._packs
        joint = histograms.build(packs, pairs, rows, groups, len(bars))
        for own, found in zip(bars, joint, strict=True):
            np.add.at(own, targets, found.take(sources))

    def worth(self, features: int) -> int:
        """With fewer rows, `histogram` takes longer than adding each to a bin of every feature."""
        packs, _sources, targets = self._packs
        return int((6_000 + len(targets)) / (features - 0.9 * len(packs.codes)))

    @cached_property
    def _packs(self) -> tuple[Bins, Ints, Ints]:
        """Columns that each stand for some features, and which of their bins add to which here."""
        rows = self.bins.codes.shape[1]
        members, columns = _packed(self.bins.codes, self.sizes, min(2 * isqrt(rows), 256))
        width, sources, targets = max(int(own.max()) for own in columns) + 1, [], []
        for pack, (features, codes) in enumerate(zip(members, columns, strict=True)):
            examples = np.full(width, -1)
            examples[codes] = np.arange(rows)
            met = np.flatnonzero(examples >= 0)
            sources.append((pack * width + met).repeat(len(features)))
            own = self.bins.codes[np.c_[features], examples[met]]
            targets.append(self.places(own, features).ravel())
        codes = self.bins.codes
        if len(columns) < len(codes):
            codes = np.array(columns, dtype=np.min_scalar_type(width - 1))
        packs = Bins(codes, np.empty((len(codes), 0)), np.zeros(len(codes), dtype=bool), width)
        return packs, np.concatenate(sources), np.concatenate(targets, dtype=np.intp)


def _packed(codes: Codes, sizes: Ints, most: int) -> tuple[list[list[int]], list[Codes]]:
    """Features join in turn, while the rows show at most so many mixes of their bins."""
    members, columns, last = list[list[int]](), list[Codes](), None
    for feature, own in enumerate(codes):
        if last is not None and sizes[feature] < most:
            both = own.astype(np.intp) * (int(columns[last].max()) + 1) + columns[last]
            if np.count_nonzero(met := np.bincount(both)) <= most:
                members[last].append(feature)
                columns[last] = ((met > 0).cumsum() - 1).astype(np.uint8).take(both)
                continue
        last = len(members) if sizes[feature] < most else last
        members.append([feature])
        columns.append(own)
    return members, columns
