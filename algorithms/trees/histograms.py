"""Sum gradients and Hessians by bin, and read candidate splits off the sums.

A row's g and h travel as one complex number, g + ih, so that one pass adds up both.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .binning import Bins
from .candidates import Candidates, Scan
from .gain import Sums

Pairs = NDArray[np.complex128]
FEW_ROWS = 2_500  # below this, one call for all features beats a call for each


def paired(g: Floats, h: Floats | float) -> Pairs:
    pairs = np.empty(len(g), dtype=np.complex128)
    pairs.real, pairs.imag = g, h
    return pairs


def build(
    bins: Bins, pairs: Pairs, rows: Ints | None = None, groups: Ints | None = None, count: int = 1
) -> Pairs:
    """Sums by (group, feature, bin) over these rows, or all. `pairs` and `groups` follow `rows`."""
    features, width = len(bins.codes), bins.width
    sums = np.zeros(count * features * width, dtype=np.complex128)
    starts = None if groups is None or count == 1 else groups * (features * width)
    if len(pairs) < FEW_ROWS:
        codes = bins.by_row if rows is None else bins.by_row.take(rows, axis=0)
        places = codes + np.arange(0, features * width, width)
        if starts is not None:
            places += starts[:, None]
        np.add.at(sums, places.ravel(), pairs.repeat(features))
    else:
        for feature, column in enumerate(bins.codes):
            codes = column if rows is None else column.take(rows)
            np.add.at(
                sums[feature * width :],
                codes.astype(np.intp) if starts is None else starts + codes,
                pairs,
            )
    return sums.reshape(count, features, width)


def with_siblings(parents: Pairs, smaller: Pairs, smaller_is_right: Ints) -> Pairs:
    """Both children's histograms, left then right. The larger is the parent less the smaller."""
    both = np.empty((len(parents), 2, *parents.shape[1:]), dtype=np.complex128)
    for family, parent, child, side in zip(
        both, parents, smaller, smaller_is_right.tolist(), strict=True
    ):
        family[side] = child
        np.subtract(parent, child, out=family[1 - side])
    return both.reshape(-1, *parents.shape[1:])


def as_sums(pairs: Pairs) -> Sums:
    return Sums(pairs.real, pairs.imag)


def total(histograms: Pairs) -> Pairs:
    return np.asarray(histograms[:, :1].sum(axis=2, keepdims=True))


def upwards(histograms: Pairs, bins: Bins, whole: Pairs) -> Scan:
    """Bins pour into the left side from the lowest up, so missing rows stay on the right."""
    left = histograms[..., : bins.cuts].cumsum(axis=2)
    return Scan(as_sums(left), as_sums(whole - left), None, np.arange(bins.cuts), False)


def downwards(histograms: Pairs, bins: Bins, whole: Pairs) -> Scan:
    """Bins pour into the right side from the highest down, so missing rows stay on the left."""
    right = histograms[..., bins.cuts - 1 :: -1].cumsum(axis=2)
    return Scan(
        as_sums(whole - right), as_sums(right), None, np.arange(bins.cuts - 2, -2, -1), True
    )


def table(scans: list[Scan], bins: Bins, whole: Pairs, features: Ints) -> Candidates:
    def threshold(column: int, cut: Ints) -> Floats:
        if np.ndim(cut) == 0:
            return bins.edges[column, cut] if cut >= 0 else np.asarray(-np.inf)
        return np.where(cut < 0, -np.inf, bins.edges[column, cut])

    return Candidates(scans, as_sums(whole), features, threshold)
