"""Sum gradients and Hessians by bin, and read candidate splits off the sums."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints, Pairs, paired
from .binning import Bins, Codes
from .candidates import Candidates, Scan
from .gain import Sums

Batches = Iterator[tuple[Pairs, Ints, Pairs]]  # totals, places in them, and amounts to add there
FEW_ROWS = 5_000  # below this, one call for all features beats a call for each
BLOCK = 100_000  # rows at a time, so that their gradients stay in a cache for every feature
CELLS = 100_000  # rows × features at a time, likewise
SHORT_ROW = 48  # features; up to this, whole rows are fetched quicker than each column's cells


def build(
    bins: Bins, pairs: Pairs, rows: Ints | None = None, groups: Ints | None = None, count: int = 1
) -> Pairs:
    """Add each row's g and h to its bin. The sums are by (group, feature, bin).

    `pairs` and `groups` belong to `rows`, or else to the table's first rows.
    """
    sums = np.zeros((count, len(bins.codes), bins.width), dtype=np.complex128)
    for totals, bin_of_row, g_and_h in _batches(sums, bins, pairs, rows, groups):
        np.add.at(totals, bin_of_row, g_and_h)  # a bincount: totals[bin_of_row[i]] += g_and_h[i]
    return sums


def _batches(
    sums: Pairs, bins: Bins, pairs: Pairs, rows: Ints | None, groups: Ints | None
) -> Batches:
    """The work of filling `sums`, in the pieces that run quickest."""
    (count, features, width), flat = sums.shape, sums.ravel()
    small = np.min_scalar_type(len(flat))  # adding is quicker in a narrow type
    starts = None if groups is None or count == 1 else (groups * (features * width)).astype(small)
    if len(pairs) < FEW_ROWS:
        places = bins.places[: len(pairs)] if rows is None else bins.places.take(rows, axis=0)
        places = places.ravel() if starts is None else places.ravel() + starts.repeat(features)
        yield from _whole_rows(flat, places, features, pairs)
        return
    for first in range(0, len(pairs), BLOCK):
        block = slice(first, min(first + BLOCK, len(pairs)))
        for feature, codes in enumerate(_columns(bins, block if rows is None else rows[block])):
            places = codes if starts is None else starts[block] + codes
            yield flat[feature * width :], places.astype(np.intp), pairs[block]


def _columns(bins: Bins, rows: Ints | slice) -> Codes:
    if isinstance(rows, slice):
        return bins.codes[:, rows]
    return bins.by_row.take(rows, 0).T if len(bins.codes) <= SHORT_ROW else bins.codes.take(rows, 1)


def _whole_rows(sums: Pairs, places: Codes, features: int, pairs: Pairs) -> Batches:
    for first in range(0, len(pairs), size := CELLS // features + 1):
        own = places[first * features : (first + size) * features].astype(np.intp)
        yield sums, own, pairs[first : first + size].repeat(features)


def add_rows(sums: Pairs, places: Codes, features: int, pairs: Pairs) -> None:
    """Add each row's g and h at each of its `places`, which come after those of the last row."""
    for batch in _whole_rows(sums, places, features, pairs):
        np.add.at(*batch)


def running(histograms: Pairs, out: Floats | None = None) -> Floats:
    """Sums up to each bin, by (node, G or H, feature, bin): the left side of every cut.

    A sibling's running sums come by subtraction just as its histogram does, so only these are kept.
    """
    out = np.empty((len(histograms), 2, *histograms.shape[1:])) if out is None else out
    summed = histograms.cumsum(axis=2)
    out[:, 0], out[:, 1] = summed.real, summed.imag
    return out


def bars(sums: Floats) -> Pairs:
    """The histogram that these running sums came from."""
    own = paired(sums[:, 0], sums[:, 1])
    own[..., 1:] -= own[..., :-1]
    return own


def total(sums: Floats) -> Sums:
    return Sums(sums[:, 0, :1, -1:], sums[:, 1, :1, -1:])


def as_sums(pairs: Pairs) -> Sums:
    return Sums(pairs.real, pairs.imag)


def scan(sums: Floats, bins: Bins, missing_left: bool, allowed: Bools | None = None) -> Scan:
    """A cut after every bin. The missing rows' bin is the last, so they start on the right."""
    left = (
        sums + (sums[..., -1:] - sums[..., -2:-1])
        if missing_left and bins.width > bins.cuts
        else sums
    )
    right = sums[:, :, :1, -1:] - left
    if left is not sums:
        right[..., -1] = 0  # no cut follows the missing rows' own bin
    return Scan(
        Sums(left[:, 0], left[:, 1]),
        Sums(right[:, 0], right[:, 1]),
        allowed,
        missing_left,
        missing_left,
    )


def table(scans: list[Scan], sums: Floats, bins: Bins, features: Ints) -> Candidates:
    return Candidates(scans, total(sums), features, bins.threshold)
