"""Exclusive feature bundling: features that are rarely non-zero together can share one column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, Pairs
from ..trees.binning import Bins, Codes
from ..trees.ragged import Layout

MOST_BINS = 256  # in a bundle, so that it still fits a byte


class Attempt(NamedTuple):
    """`conflicts` is what the limit is held against, were the feature to join this bundle."""

    feature: int
    bundle: int
    conflicts: int
    fits: bool  # whether its bins do
    joined: bool


def zero_bins(bins: Bins) -> Ints:
    return np.asarray((bins.edges < 0).sum(axis=1))


def non_zero(bins: Bins) -> Bools:
    return np.asarray(bins.codes != zero_bins(bins)[:, None])


def conflict_graph(busy: Bools) -> Ints:
    """For each pair of features, the rows in which both are non-zero."""
    weights = np.zeros((len(busy), len(busy)), dtype=np.intp)
    for first in range(0, busy.shape[1], 50_000):  # in pieces, to bound the memory
        piece = busy[:, first : first + 50_000].astype(np.float32)
        weights += (piece @ piece.T).astype(np.intp)
    np.fill_diagonal(weights, 0)
    return weights


def counted(graph: Ints, limit: int, per_edge: bool) -> Ints:
    """The edges that count towards a degree: a cut-off ignores the light ones."""
    return np.where(graph > limit, graph, 0) if per_edge else graph


def colour(busy: Bools, widths: Ints, limit: int, per_edge: bool = False) -> Iterator[Attempt]:
    """Greedy graph colouring: by falling degree, each feature joins the first bundle that it fits.

    The paper's `limit` is a budget for a bundle's conflicts in all. With `per_edge` it is a
    cut-off instead: edges that weigh no more are ignored, and any other edge bars the way.
    """
    graph = conflict_graph(busy)
    degrees = counted(graph, limit, per_edge).sum(axis=1)
    members: list[list[int]] = []
    taken: list[Bools] = []
    spent: list[int] = []
    for feature in np.argsort(-degrees, kind="stable").tolist():
        rows = np.flatnonzero(busy[feature])
        for bundle, others in enumerate(members):
            conflicts = int(graph[feature, others].max())
            if not per_edge and limit:
                conflicts = spent[bundle] + int(taken[bundle].take(rows).sum())
            fits = bool(widths[[*others, feature]].sum() < MOST_BINS)
            yield Attempt(feature, bundle, conflicts, fits, joined := fits and conflicts <= limit)
            if joined:
                others.append(feature)
                taken[bundle][rows], spent[bundle] = True, conflicts
                break
        else:
            yield Attempt(feature, len(members), 0, True, True)
            members.append([feature])
            taken.append(busy[feature].copy())
            spent.append(0)


@dataclass(frozen=True, eq=False)
class Bundles:
    """A bundle's bin 0 means that all its features are zero. Each has its own range after that."""

    members: list[list[int]]
    source: Bins
    places: Ints  # by feature and bin, the bundle's bin; 0 for a bin that needs none

    @cached_property
    def homes(self) -> Ints:
        """Each feature's bundle."""
        homes = np.zeros(len(self.places), dtype=np.intp)
        for bundle, features in enumerate(self.members):
            homes[features] = bundle
        return homes

    @cached_property
    def merged(self) -> Bins:
        """Where two features conflict, the later one's bin is kept."""
        width = int(self.places.max()) + 1
        codes = np.zeros(
            (len(self.members), self.source.codes.shape[1]), dtype=np.min_scalar_type(width)
        )
        for column, features in zip(codes, self.members, strict=True):
            for feature in features:
                np.maximum(
                    column,
                    self.places[feature].take(self.source.codes[feature]),
                    out=column,
                    casting="unsafe",
                )
        steps = np.arange(width)
        tops = np.c_[[self.places[features].max() for features in self.members]]
        edges = np.where(steps < tops, steps, np.inf)
        return Bins(codes, edges, np.zeros(len(codes), dtype=bool), width)

    def decode(self) -> Codes:
        """Each feature's bins, as far as the bundles still hold them."""
        codes = np.empty_like(self.source.codes)
        for feature, (places, zero) in enumerate(
            zip(self.places, zero_bins(self.source), strict=True)
        ):
            lookup = np.full(self.merged.width, zero)
            lookup[places[places > 0]] = np.flatnonzero(places)
            codes[feature] = lookup.take(self.merged.codes[self.homes[feature]])
        return codes

    def histogram(self, pairs: Pairs, rows: Ints) -> Pairs:
        """Every feature's histogram, from one pass over the bundles. Zero's bin is what is left."""
        together, apart, sources, zeros = self._layouts
        merged = together.histogram(pairs, rows)
        whole = merged[: together.sizes[0]].sum()
        merged[together.starts] = 0
        bars = merged.take(sources)
        bars[zeros] = whole - np.add.reduceat(bars, apart.starts)
        return bars

    @property
    def worth(self) -> int:
        """With fewer rows, `histogram` takes longer than summing the features themselves."""
        return self._layouts[0].worth(len(self.places))

    @cached_property
    def _layouts(self) -> tuple[Layout, Layout, Ints, Ints]:
        """The bundles' and the features'; where each of a feature's bins is kept; and its zero."""
        together, apart = Layout(self.merged), Layout(self.source)
        homes = together.starts[self.homes[apart.features]]
        sources = homes + self.places[apart.features, apart.codes]
        return together, apart, sources, apart.starts + zero_bins(self.source)


def bins_in_use(bins: Bins) -> Bools:
    """By feature and bin: those that some row falls in, zero's aside."""
    used = np.array([np.bincount(codes, minlength=bins.width) > 0 for codes in bins.codes])
    used[np.arange(len(used)), zero_bins(bins)] = False
    return used


def merge(bins: Bins, attempts: Sequence[Attempt]) -> Bundles:
    used = bins_in_use(bins)
    members: list[list[int]] = [[] for _ in range(max(attempt.bundle for attempt in attempts) + 1)]
    places = np.zeros(used.shape, dtype=np.intp)
    for feature, bundle, *_ in (attempt for attempt in attempts if attempt.joined):
        offset = used[members[bundle]].sum()
        places[feature] = (offset + used[feature].cumsum()) * used[feature]
        members[bundle].append(feature)
    return Bundles(members, bins, places)


def bundle(bins: Bins, limit: int, per_edge: bool = False) -> Bundles | None:
    """None if no two features can share a column."""
    busy = non_zero(bins)
    if np.sort(busy.sum(axis=1))[:2].sum() > busy.shape[1] + limit:  # the two emptiest must collide
        return None
    attempts = [
        each for each in colour(busy, bins_in_use(bins).sum(axis=1), limit, per_edge) if each.joined
    ]
    bundles = merge(bins, attempts)
    return bundles if len(bundles.members) < len(busy) else None
