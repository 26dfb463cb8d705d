"""LightGBM's split search: a sweep that also counts rows, and gives up on hopeless features."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import categories, histograms, offers
from .candidates import Candidates
from .categories import Groupings, Limits
from .gain import TINY, Rule
from .histograms import Pairs
from .plan import NO_BIN, Way
from .sweep import Batch, Search, Sweep, along, end_to_end, scores_of
from .tree import Split


@dataclass(frozen=True, eq=False, kw_only=True)
class BinnedSearch(Search):
    limits: Limits
    counted: bool  # whether every Hessian is 1, and so counts its row
    # The library takes even those splits, and they matter: one frees a pure group from `cat_l2`.
    noise: ClassVar[float] = 0.0
    gives_up: ClassVar[bool] = True

    @cached_property
    def features(self) -> Ints:
        """The library drops at the start any feature that could never leave rows enough a side."""
        least, rows, kept = max(self.limits.min_data_in_leaf, 1), self.bins.codes.shape[1], []
        for feature, codes in enumerate(self.bins.codes):
            below = np.bincount(codes).cumsum()
            grouped = len(self.levels.get(feature, ())) > 1
            if grouped or (np.minimum(below, rows - below) >= least).any():
                kept.append(feature)
        return np.array(kept, dtype=np.intp)

    @cached_property
    def estimating(self) -> "BinnedSearch":
        """The same search for rows whose Hessians have been weighted."""
        return replace(self, counted=False)

    @cached_property
    def number_rule(self) -> Rule:
        least = self.limits.min_data_in_leaf if self.counted else 0
        return replace(self.rule, min_child_weight=max(self.rule.min_child_weight, least))

    @cached_property
    def group_rule(self) -> Rule:
        return replace(self.rule, reg_lambda=self.rule.reg_lambda + self.limits.cat_l2)

    @property
    def fewest(self) -> int:
        return max(2 * self.limits.min_data_in_leaf, 2)

    def walks_of(self, feature: int, count: int) -> Iterator[tuple[Way, Sequence[int]]]:
        if feature not in self.features:
            return
        if feature not in self.levels:
            yield Way.DOWN, range(count - 1, 0, -1)
            if self.bins.gaps[feature]:
                yield Way.UP, range(count + 1)  # on through the gaps, to count them
        elif count < self.max_cat_to_onehot:  # the library counts a spare bin for missing values
            yield from ((Way.ALONE, [own]) for own in range(count))
        else:
            yield Way.SORTED, range(count)
            yield Way.SORTED, range(count - 1, -1, -1)

    def counts_backwards(self, feature: int, way: Way) -> bool:
        """The library keeps no sums for a first bin that holds zero or most of the rows.

        So on the way up from one, it counts the rows on the left as those not on the right.
        """
        if way is not Way.UP:
            return False
        shares = np.bincount(self.bins.codes[feature]) / self.bins.codes.shape[1]
        return bool(shares[0] >= 0.7 or (self.bins.edges[feature, 0] >= 0 and shares.max() < 0.7))

    def ranked(self, bars: Pairs, codes: Ints, nodes: Batch) -> tuple[Pairs, Ints, Floats]:
        """By smoothed mean gradient. A rare category is never taken, and so stays on the right."""
        smooth = self.limits.cat_smooth
        common = estimated_rows(bars.imag, _rates(nodes)[:, None]) >= max(smooth, 1)
        ranks = bars.real / (bars.imag + max(smooth, TINY))
        return bars * common, np.where(common, codes, NO_BIN), ranks

    def precedence(self) -> Ints:
        """The library numbers a column's categories from the commonest."""
        counts = [np.bincount(codes, minlength=self.bins.width) for codes in self.bins.codes]
        return np.asarray(-np.array(counts)[self.layout.features, self.layout.codes])

    def restrict(self, found: Sweep, own: Pairs) -> None:
        """Each side needs `min_data_in_leaf` rows, and groups of categories have more to meet."""
        nodes = found.nodes
        if self.counted and not nodes.plan.grouped.size:
            return  # `number_rule` has seen to it
        if self.counted:
            seen, fewer = found.sides[0].imag, np.minimum(*found.sides.imag)
        else:
            rows = estimated_rows(own.imag, _rates(nodes).repeat(found.counts))
            seen = along(rows, found.bounds, found.lengths, np.empty_like(rows))
            if nodes.plan.backwards is not None:
                seen += _unaccounted(found, seen, nodes.plan.backwards)
            fewer = np.minimum(seen, nodes.sizes.repeat(found.counts) - seen, out=rows)
            np.putmask(found.scores, fewer < self.limits.min_data_in_leaf, -np.inf)
        if nodes.plan.grouped.size:
            self._restrict_groups(found, seen, fewer)

    def _restrict_groups(self, found: Sweep, seen: Ints, fewer: Ints) -> None:
        """A group takes at most half of the common categories, and pays `cat_l2`."""
        lengths, nodes = found.lengths, found.nodes
        grouped = nodes.plan.sorts.take(nodes.tables, axis=0).repeat(lengths).nonzero()[0]
        large = fewer.take(grouped) >= self.limits.min_data_per_group
        places = grouped[large & (found.scores.take(grouped) > -np.inf)]
        found.scores[grouped] = -np.inf
        if len(places):
            walks = found.bounds.searchsorted(places, "right") - 1
            most = np.minimum((lengths.take(walks) + 1) // 2, self.max_cat_threshold)
            near = places - found.bounds.take(walks) < most
            places, walks = places[near], walks[near]
            places = places[categories.spaced(walks, seen.take(places), self.limits)]
            found.scores[places] = scores_of(found.sides.take(places, axis=1), self.group_rule)

    def promising(self, found: Sweep, unsplit: Floats) -> Bools | None:
        """A feature that gains nothing in a node is not tried anywhere below it."""
        plan, bounds = found.nodes.plan, found.bounds
        if plan.walks > (features := len(self.bins.codes)):
            bounds = bounds.take(end_to_end(plan.feature_walks, found.nodes.tables))
        promising = bounds[1:] > bounds[:-1]
        tops = np.maximum.reduceat(found.scores, bounds.take(some := promising.nonzero()[0]))
        promising[some] = tops > (unsplit + self.rule.min_gain).take(some // features)
        return np.asarray(promising.reshape(-1, features))

    @property
    def gaps_as_zero(self) -> Bools:
        """Those in which training met none."""
        return ~self.bins.gaps

    @property
    def terms(self) -> Hashable:
        return super().terms, self.limits, self.counted

    def extra_penalty(self, split: Split) -> float:
        many = len(self.levels.get(split.feature, ())) >= self.max_cat_to_onehot
        return self.limits.cat_l2 if many and split.members is not None else 0.0

    def candidates(self, sums: Floats, sizes: Sequence[int]) -> Candidates:
        """The cuts on offer in one node, from its running sums."""
        return offers.cuts(self, self._sweep_of(sums, sizes))

    def groupings(self, sums: Floats, sizes: Sequence[int]) -> list[Groupings]:
        return offers.groupings(self, self._sweep_of(sums, sizes))

    def _sweep_of(self, sums: Floats, sizes: Sequence[int]) -> Sweep:
        bars = histograms.bars(sums)[:, self.layout.features, self.layout.codes]
        return self.sweep(self.alone(bars, sizes))


def _rates(nodes: Batch) -> Floats:
    """Each node's rows for a unit of Hessian."""
    return np.asarray(nodes.sizes / np.maximum(nodes.totals.imag, 1e-200))


def _unaccounted(found: Sweep, seen: Ints, backwards: Bools) -> Ints:
    """The rows that rounding has lost over the whole of each walk that is counted backwards."""
    sizes, tables = found.nodes.sizes, found.nodes.tables
    counted = np.append(0, seen).take(found.bounds[1:]).reshape(len(sizes), -1)
    lost = (sizes[:, None] - counted) * backwards.take(tables, axis=0)
    return np.asarray(lost.repeat(found.lengths))


def estimated_rows(H: Floats, rates: Floats) -> Ints:
    """Histograms keep no counts, so the library estimates each bin's from its Hessians."""
    rows = H * rates
    rows += 0.5
    return rows.astype(np.intp)
