"""Sums of products with about 70 good bits, from float64 alone and so alike on every machine."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

BITS = 19
MOST_TERMS = 2 ** (52 - 2 * BITS)  # products of two coarse parts that add up with no rounding


class Parts(NamedTuple):
    """Numbers as a coarse part, whose products and sums are exact, and a small remainder."""

    coarse: Floats
    fine: Floats


def power_of_two(sizes: Floats) -> Floats:
    """Just above each size. Dividing by it loses nothing."""
    return np.ldexp(1.0, np.frexp(sizes)[1])


def parts(values: Floats, rest: Floats | float = 0.0) -> Parts:
    """`rest` is what rounding has already taken from the values."""
    grid = power_of_two(np.abs(values).max()) * 2.0**-BITS
    coarse = np.rint(values / grid) * grid
    return Parts(coarse, values - coarse + rest)


def lost(a: Floats, b: Floats) -> Floats:
    """What rounding takes from a + b (Knuth's two-sum)."""
    b_as_added = (total := a + b) - a
    return (a - (total - b_as_added)) + (b - b_as_added)


def product(matrix: Parts, vector: Parts) -> Parts:
    """matrix @ vector. Only the small remainder is rounded."""
    fine = matrix.coarse @ vector.fine + matrix.fine @ (vector.coarse + vector.fine)
    return Parts(matrix.coarse @ vector.coarse, fine)


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    """Exact until the end, and slow."""
    return float(sum(Fraction(x) * Fraction(y) for x, y in zip(a, b, strict=True)))
