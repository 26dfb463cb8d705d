"""Speed up exact search on a large table, by skipping the cuts that cannot win.

Sums over runs of neighbouring rows cap what any cut in a run can gain. They are added up in the
table's own order, which the processor's cache likes far better than each column's sorted one.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from ..arrays import Bools, Floats, Ints, Pairs, paired
from . import flags, histograms
from .binning import Bins
from .candidates import Choice, better
from .exact import Columns, Node, SortedSearch
from .gain import TINY

# Up to any of these sizes, trying every cut is as quick.
MANY_ROWS, MANY_COLUMNS, MANY_CELLS = 4_000, 5, 150_000
LEVELS = 4  # deeper down, the nodes are too many to pick each one's rows out of whole columns


@dataclass(frozen=True, eq=False)
class Runs:
    bins: Bins  # each row's run, in each column
    starts: Ints  # each run's first place in a sorted column, and then the column's length


def runs(columns: Columns) -> Runs | None:
    """Runs are shortest at the ends of a column, where one row changes the gain most."""
    features, rows = columns.order.shape
    scanned = features - len(columns.flags[0])
    if rows <= MANY_ROWS or scanned <= MANY_COLUMNS or rows * scanned <= MANY_CELLS:
        return None
    squares = np.arange(math.isqrt(rows // 2) + 1) ** 2
    starts = np.union1d(squares, rows - squares)
    numbers = np.arange(len(starts) - 1, dtype=np.min_scalar_type(len(starts)))
    codes = np.empty((features, rows), dtype=numbers.dtype)
    np.put_along_axis(codes, columns.order, numbers.repeat(np.diff(starts))[None], axis=1)
    return Runs(Bins(codes, np.empty((features, 0)), columns.gaps, len(numbers)), starts)


@np.errstate(all="ignore")  # a ceiling that overflows only rules nothing out
def ceilings(runs: Runs, rows: Ints, g: Floats, h: Floats) -> tuple[Floats, Pairs]:
    """By column and run: a gain that no cut beside one of its rows exceeds, and its G + iH.

    With g centred, a cut whose left side sums to G gains G²/H_left + G²/H_right. Within a run, G
    strays furthest if all the rows of one sign come first, and no G/H exceeds the largest g/h.
    """
    mean = g.sum() / h.sum()
    g = g - mean * h
    some, signs = None if len(rows) == runs.starts[-1] else rows, (g > 0).astype(np.intp)
    falls, rises = histograms.build(runs.bins, paired(g, h), some, signs, 2)
    after = (own := falls + rises).cumsum(axis=1)
    reach = np.maximum(after.real - falls.real, rises.real - after.real)
    sides = after.imag - own.imag, after.imag[:, -1:] - after.imag
    steepest = np.abs(g / h).max()
    slopes = sum(np.minimum(reach / np.maximum(H, TINY), steepest) for H in sides)
    rounding = 1e-9 * (steepest + abs(mean)) ** 2 * h.sum()
    return reach * slopes + rounding, own + mean * own.imag


@dataclass(frozen=True, eq=False)
class Screened:
    """A node whose rows are picked out of a sorted column only where a cut might win."""

    columns: Columns  # of the whole table
    runs: Runs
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

    def choose(self, search: SortedSearch, features: Ints | None = None) -> Choice | None:
        if features is not None:
            return self.columns.select(np.sort(features)).only(self.keep).choose(search)
        caps, sums = ceilings(self.runs, self.rows, *_amounts(search, self.rows))
        column, run = divmod(int(caps.argmax()), caps.shape[1])
        glance = self._within(search, column, sums[column], max(run - 2, 0), run + 2)
        floor, found = glance.split.gain if glance else -np.inf, {}
        for column in np.argsort(-caps.max(axis=1)).tolist():
            if not len(hopeful := np.flatnonzero(~(caps[column] < floor))):
                break
            if choice := self._within(search, column, sums[column], hopeful[0], hopeful[-1]):
                found[column], floor = choice, max(floor, choice.split.gain)
        return reduce(better, (found[column] for column in sorted(found)), None)

    def _within(
        self, search: SortedSearch, column: int, sums: Pairs, first: int, last: int
    ) -> Choice | None:
        """The best cut among these runs. Their end rows carry the sums of all the rows beyond."""
        whole, starts = self.columns, self.runs.starts[first : last + 2]
        rows = whole.order[column, starts[0] : starts[-1]]
        if len(rows := rows.compress(self.keep.take(rows))) < 2:
            return None
        g, h = _amounts(search, rows)
        for end, beyond in ((0, sums[:first].sum()), (-1, sums[last + 1 :].sum())):
            g[end] += beyond.real
            h[end] += beyond.imag
        values, order = whole.values[column].take(rows)[None], np.arange(len(rows))[None]
        alone = Columns(values, order, order[0, :1], whole.repeats[[column]], whole.gaps[[column]])
        choice = SortedSearch(g, h, search.rule).choose(alone)
        return choice and choice._replace(split=choice.split._replace(feature=column))


def _amounts(search: SortedSearch, rows: Ints) -> tuple[Floats, Floats]:
    return search.g.take(rows), np.ones(len(rows)) if search.h is None else search.h.take(rows)


def root(columns: Columns, runs: Runs | None, keep: Bools) -> Node:
    """The rows marked in `keep`, for a search with one g a row and no penalties."""
    return flags.root(columns, keep) if runs is None else Screened(columns, runs, keep)
