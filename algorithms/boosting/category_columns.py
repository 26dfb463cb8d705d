"""The columns that CatBoost's trees ask about: numbers, indicators and target statistics."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..arrays import Floats
from ..encoding import MISSING, single
from ..trees import binning
from . import target_statistics
from .target_statistics import Lookup, Prior

LOWEST = float(np.finfo(np.float32).min)  # a missing number sorts below every other
STEPS = 15  # a statistic is cut into this many equal parts
MOST_CLASSES = 8  # that get a statistic of their own, the commonest first


class Column(NamedTuple):
    source: int
    level: float | None = None  # for an indicator
    target: Floats | None = None  # for a statistic: the 0 or 1 that it averages, and the result
    lookup: Lookup | None = None
    output: int = 0


@dataclass(frozen=True, eq=False)
class Columns:
    parts: list[Column]
    width: int

    def for_new_rows(self, X: ArrayLike) -> Floats:
        """Statistics over all the training rows."""
        return self._build(checks.features(X, self.width), training=False)

    def for_training(self, X: Floats) -> Floats:
        """Statistics over the rows above each row, so that none sees its own target."""
        return self._build(X, training=True)

    def _build(self, X: Floats, training: bool) -> Floats:
        built = np.empty((len(X), len(self.parts)), order="F")
        for place, part in enumerate(self.parts):
            values = X[:, part.source]
            if part.lookup and part.target is not None:
                order = np.arange(len(X))
                built[:, place] = (
                    target_statistics.ordered(values, part.target, Prior(), order)
                    if training
                    else part.lookup(values)
                )
            elif part.level is not None:
                built[:, place] = np.where(np.isnan(values), MISSING, values) == part.level
            else:
                built[:, place] = np.where(np.isnan(values), LOWEST, single(values))
        return built

    def borders(self, built: Floats, border_count: int) -> list[Floats]:
        fifteenths = np.arange(1, STEPS) / STEPS - 1e-9
        return [
            fifteenths if part.lookup else _borders(column, border_count)
            for part, column in zip(self.parts, built.T, strict=True)
        ]


def _borders(column: Floats, count: int) -> Floats:
    absent = column == LOWEST
    apart = [LOWEST] if absent.any() and not absent.all() else []
    return np.append(apart, binning.midpoint_edges(column[~absent], count + 1 - len(apart)))


def learn(
    X: Floats, y: Floats, is_number: bool, categorical: Sequence[int], one_hot_max_size: int
) -> Columns:
    """A number target is cut at its median, since a statistic averages zeros and ones."""
    checks.columns(categorical, X.shape[1])
    if is_number:
        targets = {0: np.where(y > binning.midpoint_edges(y, 2).min(initial=y.max()), 1.0, 0.0)}
    elif y.ndim == 1:
        targets = {0: y}
    else:
        targets = {
            int(k): y[:, k]
            for k in np.sort(np.argsort(-y.sum(axis=0), kind="stable")[:MOST_CLASSES])
        }
    parts = [Column(source) for source in range(X.shape[1]) if source not in categorical]
    for source in sorted(categorical):
        codes = X[:, source]
        levels = np.unique(np.where(np.isnan(codes), MISSING, codes))
        if len(levels) <= one_hot_max_size:
            parts += [Column(source, level) for level in levels[len(levels) == 2 :].tolist()]
        else:
            parts += [
                Column(source, None, target, target_statistics.lookup(codes, target, Prior()), k)
                for k, target in targets.items()
            ]
    return Columns(parts, X.shape[1])
