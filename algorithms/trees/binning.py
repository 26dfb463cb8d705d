"""Cut each column into a few bins, so that a split search need only try the bins' edges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints

Codes = NDArray[np.unsignedinteger]
ZERO = 1e-35  # LightGBM's bin for zero reaches this far each way


@dataclass(frozen=True, eq=False)
class Bins:
    """Bin b holds the values above edge b − 1, up to edge b. Missing values get the last bin."""

    codes: Codes  # by feature and row
    edges: Floats  # by feature; ∞ from a feature's top bin onwards
    gaps: Bools  # by feature: whether any value is missing
    width: int

    @cached_property
    def places(self) -> Codes:
        """By row and feature: the bin's place when all the features' bins stand end to end."""
        starts = np.arange(len(self.codes)) * self.width
        return np.add(
            self.codes.T, starts.astype(np.min_scalar_type(starts[-1] + self.width)), order="C"
        )

    @cached_property
    def by_row(self) -> Codes:
        return np.ascontiguousarray(self.codes.T)

    @property
    def cuts(self) -> int:
        """The bins that hold present values."""
        return self.edges.shape[1]

    def threshold(self, feature: int, cut: int) -> float:
        return self.edges.item(feature, cut) if cut < self.edges.shape[1] else np.inf

    def select(self, features: Ints) -> "Bins":
        if len(features) == len(self.codes):
            return self
        return Bins(self.codes[features], self.edges[features], self.gaps[features], self.width)

    def sends_left(self, feature: int, cut: int, missing_left: bool, rows: Ints) -> Bools:
        codes = self.codes[feature].take(rows)
        if missing_left and self.gaps[feature]:
            return np.asarray((codes <= cut) | (codes == self.cuts))
        return codes <= cut


def apply(X: Floats, edges: Sequence[Floats]) -> Bins:
    gaps, cuts = np.isnan(X).any(axis=0), max(map(len, edges)) + 1
    width = cuts + bool(gaps.any())
    codes = np.empty(X.T.shape, dtype=np.min_scalar_type(width - 1))
    padded = np.full((len(edges), cuts), np.inf)
    for feature, own in enumerate(edges):
        padded[feature, : len(own)] = own
        codes[feature] = bin_of_each(X[:, feature], padded[feature])
    return Bins(codes, padded, np.asarray(gaps), width)


def bin_of_each(column: Floats, edges: Floats) -> Codes:
    """`edges.searchsorted(column)`, far quicker: all the values halve their search together."""
    values, halvings = np.ascontiguousarray(column), int(edges.searchsorted(np.inf)).bit_length()
    padded = np.append(edges, np.full(2**halvings, np.inf))
    bins = np.zeros(len(values), dtype=np.min_scalar_type(len(edges)))
    for half in 2 ** np.arange(halvings, dtype=bins.dtype)[::-1]:
        bins += (values > padded[half - 1 :].take(bins)).view(np.uint8) * half
    bins[np.isnan(values)] = len(edges)
    return bins


def distinct(column: Floats) -> tuple[Floats, Ints]:
    values = column.compress(~np.isnan(column))
    with np.errstate(over="ignore"):
        single = values.astype(np.float32)  # which sorts quicker, if it loses nothing
    levels, counts = np.unique(single if (single == values).all() else values, return_counts=True)
    return levels.astype(np.float64), counts


def bucket_ends(weights: Floats, buckets: int) -> Ints:
    """The last of the sorted values in each bucket but the top one, for buckets of equal weight.

    A value heavier than a bucket ends one. With buckets enough, every value has its own.
    """
    if len(weights) <= buckets:
        return np.arange(len(weights) - 1)
    running = weights.cumsum()
    marks = running[-1] * (np.arange(1, buckets) / buckets - 1e-12)
    ends = np.minimum(running.searchsorted(marks), len(weights) - 2)
    return np.bincount(ends).nonzero()[0]  # each once


def quantile_edges(column: Floats, buckets: int, weights: Floats | None = None) -> Floats:
    """XGBoost's cuts: each edge lies just below the first value of a bucket."""
    if weights is None:
        values, counts = distinct(column)
        mass = counts.astype(np.float64)
    else:
        present = ~np.isnan(column)
        values, places = np.unique(column[present], return_inverse=True)
        mass = np.asarray(np.bincount(places, weights[present]), dtype=np.float64)
    return np.asarray(np.nextafter(values[bucket_ends(mass, buckets) + 1], -np.inf))


def midpoint_edges(column: Floats, buckets: int) -> Floats:
    """CatBoost's borders: halfway between neighbouring buckets, in float32."""
    values, counts = distinct(column)
    ends = bucket_ends(counts.astype(np.float64), buckets)
    middles = (values[ends] / 2 + values[ends + 1] / 2).astype(np.float32).astype(np.float64)
    return np.where(middles < values[ends + 1], middles, values[ends])


def greedy_edges(column: Floats, max_bin: int, min_data_in_bin: int) -> Floats:
    """LightGBM's edges: zero and NaN get a bin each, and the two signs share the rest."""
    values, counts = distinct(column)
    room = max_bin - 1 - bool(np.isnan(column).any())
    below, above = values < -ZERO, values > ZERO
    edges: list[float] = []
    if below.any():
        share = counts[below].sum() / counts[below | above].sum()
        edges += [
            *_fill(values[below], counts[below], max(int(share * room), 1), min_data_in_bin),
            -ZERO,
        ]
    if above.any() and room > len(edges):
        edges += [ZERO, *_fill(values[above], counts[above], room - len(edges), min_data_in_bin)]
    return np.array(edges)


def _fill(values: Floats, counts: Ints, bins: int, least: int) -> Floats:
    running = counts.cumsum()
    if len(values) <= bins:
        ends, done = [], 0
        for place, seen in enumerate(running[:-1].tolist()):
            if seen - done >= least:
                ends.append(place)
                done = seen
    else:
        ends = _equal_counts(counts, running, max(min(bins, int(running[-1]) // least), 1))
    last = np.array(ends, dtype=np.intp)
    return np.asarray(np.nextafter((values[last] + values[last + 1]) / 2, np.inf))


def _equal_counts(counts: Ints, running: Ints, bins: int) -> list[int]:
    """Fill each bin to the mean of what is left. A value that would fill one alone gets its own."""
    heavy = counts >= running[-1] / bins
    light = np.where(heavy, 0, counts).cumsum()
    heavies, spare = np.append(np.flatnonzero(heavy), len(counts)).tolist(), bins - int(heavy.sum())
    ends: list[int] = []
    mean, done = light[-1] / max(spare, 1), 0
    while len(ends) < bins - 1:
        end = min(int(running.searchsorted(done + math.ceil(mean))), heavies[0])
        if 0 < end == heavies[0] and running[end - 1] - done >= max(1, mean / 2):
            end -= 1
        if end >= len(counts) - 1:
            break
        ends.append(end)
        done = int(running[end])
        if end == heavies[0]:
            heavies.pop(0)
        else:
            spare -= 1
            mean = max((light[-1] - light[end]) / spare, 1) if spare > 0 else running[-1]
    return ends
