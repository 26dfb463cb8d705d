"""Plain numbers for learners that know nothing of gaps or categories."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .arrays import Floats

MAX_LEVELS = 32
BLOCK = 2**19  # cells
MISSING = -np.inf  # a gap in a category column is one more level; no real code can equal this


class Term(NamedTuple):
    """An encoded column: a column of X itself, or the indicator of one of its levels."""

    column: int
    level: float | None = None


@dataclass(frozen=True)
class Encoding:
    terms: tuple[Term, ...]
    fills: Floats
    means: Floats  # of each term, on the training rows

    @property
    def sources(self) -> list[int]:
        return [term.column for term in self.terms]

    @property
    def block(self) -> int:
        """Rows to encode at a time, where all at once could fill the memory."""
        return BLOCK // len(self.terms) + 1

    def columns(self, table: Floats) -> Iterator[Floats]:
        for column, terms in groupby(self.terms, key=lambda term: term.column):
            values = table[:, column].copy()
            values[np.isnan(values)] = self.fills[column]
            for term in terms:
                yield values if term.level is None else (values == term.level).astype(np.float64)

    def apply(self, X: ArrayLike) -> Floats:
        table = checks.features(X, width=len(self.fills))
        encoded = np.empty((len(table), len(self.terms)), order="F")
        for place, values in enumerate(self.columns(table)):
            encoded[:, place] = values
        return encoded

    def in_float32(self, X: ArrayLike) -> Floats:
        encoded = self.apply(X)
        for term, column in zip(self.terms, encoded.T, strict=True):
            if term.level is None:  # a column at a time, or the table would be copied three times
                column[:] = single(column)
        return encoded


def as_levels(codes: Floats) -> Floats:
    """A category's codes, in which a gap can be sorted and compared like any other level."""
    return np.where(np.isnan(codes), MISSING, codes)


def single(values: Floats) -> Floats:
    """Rounded to float32, as scikit-learn's trees, XGBoost and CatBoost round their input."""
    largest = float(np.finfo(np.float32).max) / 4
    return values.clip(-largest, largest).astype(np.float32).astype(np.float64)


def learn(X: Floats, categorical: Sequence[int], *, baseline: bool, fill: bool = True) -> Encoding:
    """Means for the gaps and indicators for the categories, from the training rows.

    With `baseline`, each category's commonest level gets no indicator: an intercept stands for it.
    Without `fill`, gaps in numbers stay NaN.
    """
    checks.columns(categorical, X.shape[1])
    terms: list[Term] = []
    fills, means = np.full(X.shape[1], MISSING), list[float]()
    for column, values in enumerate(X.T):
        if column in categorical:
            shares = _levels(values, baseline)
            terms += [Term(column, level) for level in shares]
            means += shares.values()
        else:
            terms.append(Term(column))
            fills[column] = _mean(values[~np.isnan(values)]) if fill else np.nan
            means.append(fills[column])
    return Encoding(tuple(terms), fills, np.array(means))


def _mean(present: Floats) -> float:
    # The clip keeps a constant column exactly constant, whatever the sum's rounding.
    return float(np.clip(present.mean(), present.min(), present.max())) if len(present) else 0.0


def _levels(codes: Floats, baseline: bool) -> dict[float, float]:
    """Those that get an indicator, each with its share of the rows."""
    levels, counts = np.unique(as_levels(codes), return_counts=True)
    commonest = np.argsort(-counts, kind="stable")
    # Past the cap the rare levels go without indicators, and so are the baseline together.
    first = 1 if baseline and 1 < len(levels) <= MAX_LEVELS else 0
    return {float(levels[n]): counts[n] / len(codes) for n in np.sort(commonest[first:MAX_LEVELS])}
