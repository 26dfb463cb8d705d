"""Speed up exact search on a large table, by skipping the columns that cannot win.

Sums over runs of neighbouring rows cap what any cut in a column can gain. They are added up in the
table's own order, which the processor's cache likes far better than each column's sorted one.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import histograms
from .binning import Bins
from .candidates import Choice, better
from .exact import Columns, Node, Search
from .gain import TINY

MANY_ROWS = 5_000  # up to here, searching every column is as quick
LEVELS = 4  # deeper down, the nodes are too many to pick each one's rows out of whole columns


def runs(columns: Columns) -> Bins | None:
    """Each row's run in each sorted column. Runs shorten to the ends, where a row counts most."""
    features, rows = columns.order.shape
    if rows <= MANY_ROWS:
        return None
    from_end = np.sqrt(np.minimum(np.arange(rows), np.arange(rows)[::-1])).astype(np.intp)
    numbers = np.abs(np.diff(from_end, prepend=0)).cumsum()
    codes = np.empty((features, rows), dtype=np.min_scalar_type(numbers[-1]))
    np.put_along_axis(codes, columns.order, numbers.astype(codes.dtype)[None], axis=1)
    return Bins(codes, np.empty((features, 0)), columns.gaps, int(numbers[-1]) + 1)


@np.errstate(all="ignore")  # a cap that overflows only rules nothing out
def ceilings(runs: Bins, rows: Ints, g: Floats, h: Floats) -> Floats:
    """For each column, a gain that no cut of these rows exceeds.

    With g centred, a cut whose left side sums to G gains G²/H_left + G²/H_right. Within a run, G
    strays furthest if all the rows of one sign come first, and no G/H exceeds the largest g/h.
    """
    mean = g.sum() / h.sum()
    g = g - mean * h
    some = None if len(rows) == runs.codes.shape[1] else rows
    falls, rises = histograms.build(runs, histograms.paired(g, h), some, (g > 0).astype(np.intp), 2)
    after = (falls + rises).cumsum(axis=1)
    reach = np.maximum(after.real - falls.real, rises.real - after.real)
    sides = after.imag - falls.imag - rises.imag, after.imag[:, -1:] - after.imag
    steepest = np.abs(g / h).max()
    slopes = sum(np.minimum(reach / np.maximum(H, TINY), steepest) for H in sides)
    rounding = 1e-9 * (steepest + abs(mean)) ** 2 * h.sum()
    return np.asarray((reach * slopes).max(axis=1) + rounding)


@dataclass(frozen=True, eq=False)
class Screened:
    """A node whose rows are picked out of a sorted column only if that column might win."""

    columns: Columns  # of the whole table
    runs: Bins
    keep: Bools
    depth: int = 0

    @property
    def values(self) -> Floats:
        return self.columns.values

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self.keep)

    def halves(self, goes_left: Bools) -> list[Node]:
        sides = self.keep & goes_left, self.keep & ~goes_left
        if self.depth + 1 == LEVELS:
            return [self.columns.only(keep) for keep in sides]
        return [replace(self, keep=keep, depth=self.depth + 1) for keep in sides]

    def choose(self, search: Search) -> Choice | None:
        rows, found, floor = self.rows, {}, -np.inf
        h = np.ones(len(rows)) if search.h is None else search.h.take(rows)
        caps = ceilings(self.runs, rows, search.g.take(rows), h)
        for column in np.argsort(-caps).tolist():
            if caps[column] < floor:
                break
            alone = self.columns.select(slice(column, column + 1)).only(self.keep)
            found[column] = choice = search.choose(alone)
            floor = max(floor, choice.split.gain) if choice else floor
        return reduce(better, (found[column] for column in sorted(found)))


def root(columns: Columns, runs: Bins | None, keep: Bools) -> Node:
    """The rows marked in `keep`, for a search with one g a row and no penalties."""
    return columns.only(keep) if runs is None else Screened(columns, runs, keep)
