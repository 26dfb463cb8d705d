"""LightGBM's split search: a sweep that also counts rows, and gives up on hopeless features."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..arrays import Bools, Floats, Ints, Pairs
from . import categories, histograms, offers
from .candidates import Candidates
from .categories import Groupings, Limits
from .gain import TINY, Rule
from .nodes import Node
from .plan import NO_BIN, Way
from .sweep import Search, Sweep, along, scores_of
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

    @cached_property
    def fewest_grouped(self) -> int:
        return 2 * self.limits.min_data_per_group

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

    def ranked(self, bars: Pairs, codes: Ints, nodes: Sequence[Node]) -> tuple[Pairs, Ints, Floats]:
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
        grouped = found.plan.sorted.size and any(own.order is not None for own in found.nodes)
        if not self.counted:
            sizes = np.array([node.size for node in found.nodes])
            fewer = sizes.repeat(found.counts)
            fewer -= (seen := _rows_seen(found, own, sizes))
            np.minimum(seen, fewer, out=fewer)
            np.putmask(found.scores, fewer < self.limits.min_data_in_leaf, -np.inf)
            if grouped:
                self._restrict_groups(found, seen, fewer)
        elif grouped:  # `number_rule` has seen to the rest
            self._restrict_groups(found, found.sides[0].imag, np.minimum(*found.sides.imag))

    def _restrict_groups(self, found: Sweep, seen: Ints, fewer: Ints) -> None:
        """A group takes at most half of the common categories, and pays `cat_l2`."""
        bounds, scores = found.bounds, found.scores
        lengths = bounds[1:] - bounds[:-1]  # with the blank
        grouped = found.plan.sorts[: len(lengths)].repeat(lengths).nonzero()[0]
        large = fewer[grouped] >= self.limits.min_data_per_group
        places = grouped[large & (scores[grouped] > -np.inf)]
        scores[grouped] = -np.inf
        if len(places):
            walks = bounds[1:].searchsorted(places, "right")
            most = np.minimum(lengths[walks] >> 1, self.max_cat_threshold)
            places, walks = places[near := places - bounds[walks] <= most], walks[near]
            places = places[categories.spaced(walks, seen[places], self.limits)]
            scores[places] = scores_of(found.sides.take(places, 1), self.group_rule)[0]

    @property
    def gaps_as_zero(self) -> Bools:
        """Those in which training met none."""
        return ~self.bins.gaps

    @cached_property
    def terms(self) -> Hashable:
        return super().terms, astuple(self.limits), self.counted

    def extra_penalty(self, split: Split) -> float:
        many = len(self.levels.get(split.feature, ())) >= self.max_cat_to_onehot
        return self.limits.cat_l2 if many and split.members is not None else 0.0

    def candidates(self, sums: Floats, size: int) -> Candidates:
        """The cuts on offer in one node, from its running sums."""
        return offers.cuts(self, self._sweep_of(sums, size))

    def groupings(self, sums: Floats, size: int) -> list[Groupings]:
        return offers.groupings(self, self._sweep_of(sums, size))

    def _sweep_of(self, sums: Floats, size: int) -> Sweep:
        bars = histograms.bars(sums)[0, self.layout.features, self.layout.codes]
        return self.sweep_alone(bars, size)


def _rates(nodes: Sequence[Node]) -> Floats:
    """Each node's rows for a unit of Hessian."""
    return np.array([node.size / (node.total.imag or 1e-200) for node in nodes])


def _rows_seen(found: Sweep, own: Pairs, sizes: Ints) -> Ints:
    """Up to each split, as the library estimates them."""
    plan, blanks = found.plan, found.bounds[:-1]
    own[blanks] = 0
    rows = estimated_rows(own.imag, _rates(found.nodes).repeat(found.counts))
    if plan.any_backwards:  # such a walk starts with the rows that rounding has lost over all of it
        lost = sizes.repeat(plan.walks) - np.add.reduceat(rows, blanks)
        rows[blanks] = lost * plan.backwards.take([node.table for node in found.nodes], 0).ravel()
    return along(rows, blanks, rows)


def estimated_rows(H: Floats, rates: Floats) -> Ints:
    """Histograms keep no counts, so the library estimates each bin's from its Hessians."""
    rows = H * rates
    rows += 0.5
    return rows.astype(np.intp)
