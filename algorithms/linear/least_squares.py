"""The exact least-squares fit, with an optional ridge penalty."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, encoding
from ..arrays import Floats
from . import precise, scaling
from .model import LinearModel


@dataclass(frozen=True)
class Settings:
    l2: float = 0.0  # adds ½·l2·‖w‖² to the MSE, where w are the standardised weights
    loss: str = "squared_error"
    categorical: Sequence[int] = ()

    def __post_init__(self) -> None:
        checks.not_negative(l2=self.l2)
        checks.one_of(("squared_error",), loss=self.loss)


@dataclass(frozen=True, eq=False)
class Rows:
    """The table, encoded a block of rows at a time: indicators can make it 32 times as wide."""

    table: Floats
    y: Floats
    encoder: encoding.Encoding
    scaler: scaling.Scaling

    def blocks(self, least: int = 1) -> Iterator[tuple[Floats, Floats]]:
        size = max(min(self.encoder.block, precise.MOST_TERMS), least)
        for first in range(0, len(self.y), size):
            yield self.encoder.apply(self.table[first : first + size]), self.y[first : first + size]


def solve(rows: Rows, l2: float) -> tuple[Floats, Floats]:
    """The intercept and coefficients; if several fit alike, the least once standardised.

    An SVD stands in for (XᵀX)⁻¹: forming XᵀX would square the condition number.
    """
    R, target = triangle(rows)
    U, sizes, V = np.linalg.svd(R, full_matrices=False)
    kept = sizes > sizes[0] * max(len(rows.y), R.shape[1]) * np.finfo(np.float64).eps
    U, sizes, V = U[:, kept], sizes[kept], V[kept]
    ridge, centre, spread = l2 * len(rows.y) / 2, rows.scaler.centre, rows.scaler.spread
    weights = (target @ U * sizes / (sizes**2 + ridge)) @ V
    coefficients = weights / spread
    # One more Newton step, from a gradient with extra digits, wins back those lost above.
    gradient, bias = precise_gradient(rows, coefficients)
    step = (V @ (gradient / spread + ridge * weights) / (sizes**2 + ridge)) @ V / spread
    intercept = precise.dot([rows.y.mean(), -bias, *-centre], [1, 1, *coefficients])
    return intercept + centre @ step, coefficients - step


def triangle(rows: Rows) -> tuple[Floats, Floats]:
    """A few rows with the same best fit as all of them: the R of a QR, block by block."""
    width, mean = len(rows.encoder.terms), rows.y.mean()
    R = np.empty((0, width + 2))
    for X, y in rows.blocks(least=width):
        # The ones take up what rounding leaves of each column's mean.
        block = [np.ones((len(y), 1)), rows.scaler.apply(X), y[:, None] - mean]
        R = np.asarray(np.linalg.qr(np.block([[R], block]), "r"))
    R = R[1:] if len(R) > 1 else 0 * R
    return R[:, 1:-1], R[:, -1]


def precise_gradient(rows: Rows, coefficients: Floats) -> tuple[Floats, float]:
    """Xᵀ(Xw − y) about the means, in which nearly everything cancels; and the mean error."""
    centre, mean = rows.scaler.centre, rows.y.mean()
    unit, sums = precise.power_of_two(rows.scaler.spread), list[Floats]()
    errors, offsets = [], np.zeros(len(unit))
    for X, y in rows.blocks():
        columns = precise.parts((X - centre) / unit, precise.lost(X, -centre) / unit)
        fitted, target = precise.product(columns, precise.parts(coefficients * unit)), y - mean
        rest = fitted.fine + precise.lost(fitted.coarse, -target) - precise.lost(y, -mean)
        error = precise.parts((most := fitted.coarse - target) + rest, precise.lost(most, rest))
        sums += precise.product(precise.Parts(columns.coarse.T, columns.fine.T), error)
        errors += [part.sum() for part in error]
        offsets += sum(part.sum(axis=0) for part in columns)
    bias = math.fsum(errors) / len(rows.y)
    return (np.array([*map(math.fsum, np.transpose(sums))]) - bias * offsets) * unit, bias


def fit(X: ArrayLike, y: ArrayLike, settings: Settings | None = None) -> LinearModel:
    settings = settings or Settings()
    table = checks.features(X)
    target = checks.numbers(y, len(table))
    encoder = encoding.learn(table, settings.categorical, baseline=True)
    scaler = scaling.standardise(encoder.columns(table))
    return LinearModel(
        *solve(Rows(table, target, encoder, scaler), settings.l2), encoder, names=checks.names(X)
    )
