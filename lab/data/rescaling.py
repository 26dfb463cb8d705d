"""Shift or scale values that the boosters could not tell apart, since they work in float32."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats

# Spreads, as shares of the values' size.
CRAMPED = 1e-4  # float32 has about a thousand steps across it
LOST = 1e-6  # and across this, ten
ROUNDING = 1e-14  # float64's own noise, which is not worth bringing out

# The spreads that need no scaling. scikit-learn never parts values within 1e-7 of each other.
FOR_COLUMNS = (1e-5, 1e30)
# XGBoost squares sums of errors in float32, and makes no split that gains under 1e-6.
FOR_TARGETS = (1e-3, 1e12)


class Rescaling(NamedTuple):
    origin: float = 0.0
    unit: float = 1.0

    def apply(self, values: Floats) -> Floats:
        return (values - self.origin) / self.unit

    def undo(self, values: Floats) -> Floats:
        return values * self.unit + self.origin


NONE = Rescaling()


class Bulk(NamedTuple):
    """Where most of a column's different values lie. A stray 0 or 1970 does not count."""

    least: float
    spread: float
    cramped: bool


def bulk(values: Floats) -> Bulk:
    different = np.unique(values[~np.isnan(values)])
    if len(different) < 2:
        return Bulk(0.0, 0.0, False)
    quarter = len(different) // 4
    low, high = float(different[quarter]), float(different[-1 - quarter])
    spread, size = high - low, max(abs(low), abs(high))
    with np.errstate(over="ignore"):
        merges = len(np.unique(different.astype(np.float32))) < len(different)
    least = float(different[different >= low - 10 * spread][0])
    if spread < ROUNDING * size:
        return Bulk(least, 0.0, False)
    return Bulk(least, spread, spread < (CRAMPED if merges else LOST) * size)


def of(values: Floats, spreads: tuple[float, float] = FOR_COLUMNS) -> Rescaling:
    """From a round number just below the values, and in a power of 1,000, if either is needed."""
    least, spread, cramped = bulk(values)
    if not spread:
        return NONE
    power, origin, unit = math.floor(math.log10(spread)), 0.0, 1.0
    if cramped:
        origin = float(f"{math.floor(least / 10.0 ** (power + 1))}e{power + 1}")
    if not spreads[0] <= spread < spreads[1] or abs(least - origin) >= spreads[1]:
        unit = float(f"1e{power // 3 * 3}")
    if unit < 1 and np.nanmax(np.abs(values - origin)) >= spreads[1] * unit:
        unit = 1.0  # the largest would be lost in place of the smallest
    return Rescaling(origin, unit)
