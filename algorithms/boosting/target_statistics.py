"""Replace a category by (Σy + a·p) / (count + a). The four ways differ in which rows they sum."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..encoding import as_levels


@dataclass(frozen=True)
class Prior:
    value: float = 0.5  # p
    weight: float = 1.0  # a

    def blend(self, total: Floats, count: Floats) -> Floats:
        """With no rows and no weight there is only the prior to go by."""
        size = count + self.weight
        return np.where(
            size > 0, (total + self.weight * self.value) / np.where(size > 0, size, 1), self.value
        )


@dataclass(frozen=True, eq=False)
class Lookup:
    """The statistic for new rows. A category that was never seen gets the prior."""

    levels: Floats
    totals: Floats
    counts: Floats
    prior: Prior

    def sums(self, codes: Floats) -> tuple[Floats, Floats]:
        codes = as_levels(codes)
        places = self.levels.searchsorted(codes).clip(max=len(self.levels) - 1)
        known = self.levels[places] == codes
        return self.totals[places] * known, self.counts[places] * known

    def __call__(self, codes: Floats) -> Floats:
        return self.prior.blend(*self.sums(codes))


def lookup(codes: Floats, y: Floats, prior: Prior) -> Lookup:
    levels, groups, counts = np.unique(as_levels(codes), return_inverse=True, return_counts=True)
    return Lookup(
        levels,
        np.asarray(np.bincount(groups, y), dtype=np.float64),
        counts.astype(np.float64),
        prior,
    )


def greedy(codes: Floats, y: Floats, prior: Prior) -> Floats:
    """Every row of the category, the row itself too."""
    return lookup(codes, y, prior)(codes)


def holdout(codes: Floats, y: Floats, prior: Prior, aside: Bools) -> Floats:
    """The rows set aside. Only the others may then be trained on."""
    return lookup(codes[aside], y[aside], prior)(codes)


def leave_one_out(codes: Floats, y: Floats, prior: Prior) -> Floats:
    """Every row of the category but the row itself."""
    total, count = lookup(codes, y, prior).sums(codes)
    return prior.blend(total - y, count - 1)


def ordered(codes: Floats, y: Floats, prior: Prior, order: Ints) -> Floats:
    """The rows of the category that come earlier in `order`."""
    total, count = earlier_sums(as_levels(codes), y, order)
    return prior.blend(total, count)


def earlier_sums(groups: Floats | Ints, amounts: Floats, order: Ints) -> tuple[Floats, Floats]:
    """For each row, the sum and the count over the rows before it in its group."""
    grouped = order[groups[order].argsort(kind="stable")]
    firsts = groups[grouped].searchsorted(groups[grouped])
    before = np.append(0.0, amounts[grouped][:-1].cumsum())
    total, count = np.empty(len(order)), np.empty(len(order))
    total[grouped], count[grouped] = before - before[firsts], np.arange(len(order)) - firsts
    return total, count
