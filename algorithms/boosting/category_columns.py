"""The columns that CatBoost's trees ask about: numbers, indicators and statistics of categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import checks
from ..arrays import Floats, Ints
from ..encoding import as_levels, single
from ..trees import binning
from .target_statistics import Prior, earlier_sums

LOWEST = float(np.finfo(np.float32).min)  # a missing number sorts below every other
STEPS = 15  # a statistic is cut into this many equal parts
PRIORS = (Prior(0.0), Prior(0.5), Prior(1.0))  # between them, a tree can tell a rare category
MOST_TARGETS = 15  # for each category; the library has one for every class but the last
FEW_LEVELS = 24


class Column(NamedTuple):
    source: int
    level: float | None = None  # for an indicator
    lookup: Floats | None = None  # for a statistic: its value at each level, and then at a new one
    prior: Prior | None = None  # if it averages the target; the counter does not


@dataclass(frozen=True, eq=False)
class Columns:
    parts: list[Column]
    levels: dict[int, Floats]  # of each category that has statistics

    def for_new_rows(self, X: Floats) -> Floats:
        """Statistics over all the training rows."""
        built = np.empty((len(X), len(self.parts)), order="F")
        places = {source: _places(X[:, source], own) for source, own in self.levels.items()}
        for part, column in zip(self.parts, built.T, strict=True):
            if part.lookup is not None:
                part.lookup.take(places[part.source], out=column, mode="clip")
            elif part.level is not None:
                column[:] = as_levels(X[:, part.source]) == part.level
            else:
                column[:] = single(X[:, part.source])
                column[np.isnan(column)] = LOWEST
        return built

    def borders(self, built: Floats, border_count: int) -> list[Floats]:
        return [
            _borders(column, border_count) if part.lookup is None else _steps(column)
            for part, column in zip(self.parts, built.T, strict=True)
        ]


def _places(values: Floats, levels: Floats) -> Ints:
    """Each value's place among the levels, or the place after them for a new one."""
    codes = as_levels(values)
    if len(levels) > FEW_LEVELS:
        found = levels.searchsorted(codes)
    else:  # a search branches at random, and counting does not
        found = (codes > levels[:, None]).view(np.uint8).sum(axis=0, dtype=np.uint8).astype(np.intp)
    return np.where(levels.take(found, mode="clip") == codes, found, len(levels))


def _borders(column: Floats, count: int) -> Floats:
    absent = column == LOWEST
    apart = [LOWEST] if absent.any() and not absent.all() else []
    return np.append(apart, binning.midpoint_edges(column[~absent], count + 1 - len(apart)))


def _steps(column: Floats) -> Floats:
    """The top of each step that holds a row, but for the highest."""
    filled = np.bincount(((column + 1e-9) * STEPS).astype(np.intp)).nonzero()[0]
    return (filled[:-1] + 1) / STEPS - 1e-9


def targets(y: Floats, is_number: bool) -> list[Floats]:
    """A statistic averages zeros and ones: whether y is above its median, or above each class."""
    if is_number:
        return [np.where(y > binning.midpoint_edges(y, 2).min(initial=y.max()), 1.0, 0.0)]
    if y.ndim == 1:
        return [y]
    codes, last = y.argmax(axis=1), y.shape[1] - 2
    cuts = np.linspace(0, last, min(last + 1, MOST_TARGETS)).round()
    return [1.0 * (codes > cut) for cut in cuts]


def learn(
    X: Floats, y: Floats, is_number: bool, categorical: Sequence[int], one_hot_max_size: int
) -> tuple[Columns, Floats]:
    """The columns, and their values for training.

    There a statistic is over the rows above each row, so that none sees its own target.
    """
    checks.columns(categorical, X.shape[1])
    parts = [Column(source) for source in range(X.shape[1]) if source not in categorical]
    averaged, known, earlier = targets(y, is_number) if len(categorical) else [], {}, {}
    for source in sorted(set(categorical)):
        levels, groups = np.unique(as_levels(X[:, source]), return_inverse=True)
        if len(levels) <= one_hot_max_size:
            parts += [Column(source, level) for level in levels[len(levels) == 2 :].tolist()]
            continue
        known[source], counts = levels, np.append(np.bincount(groups), 0.0)
        for target in averaged:
            totals = np.append(np.bincount(groups, target), 0.0)
            so_far = earlier_sums(groups, target, np.arange(len(X)))
            for prior in PRIORS:
                earlier[len(parts)] = prior, so_far
                parts.append(Column(source, None, prior.blend(totals, counts), prior))
        parts.append(Column(source, None, counts / (counts.max() + 1)))
    built = (columns := Columns(parts, known)).for_new_rows(X)
    for place, (prior, so_far) in earlier.items():
        built[:, place] = prior.blend(*so_far)
    return columns, built
