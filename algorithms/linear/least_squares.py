"""The exact least-squares fit, with an optional ridge penalty."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, encoding
from ..arrays import Floats
from . import scaling
from .model import LinearModel


@dataclass(frozen=True)
class Settings:
    l2: float = 0.0  # adds ½·l2·‖w‖² to the MSE, where w are the standardised weights
    loss: str = "squared_error"
    categorical: Sequence[int] = ()

    def __post_init__(self) -> None:
        checks.not_negative(l2=self.l2)
        checks.one_of(("squared_error",), loss=self.loss)


def solve(X: Floats, y: Floats, spread: Floats, l2: float) -> Floats:
    """The weights of the standardised columns; the shortest, if several fit equally well.

    An SVD of X stands in for (XᵀX)⁻¹: forming XᵀX would square the condition number.
    """
    exact = X.astype(np.longdouble, order="F")
    exact = (exact - exact.mean(axis=0)) / spread
    target = y - y.astype(np.longdouble).mean()
    U, sizes, V = np.linalg.svd(exact.astype(np.float64), full_matrices=False)
    kept = sizes > sizes[0] * max(X.shape) * np.finfo(np.float64).eps
    U, sizes, V = U[:, kept], sizes[kept], V[kept]
    ridge = l2 * len(y) / 2
    weights = (target.astype(np.float64) @ U * sizes / (sizes**2 + ridge)) @ V
    # One more Newton step, from a gradient in extended precision, wins back digits lost above.
    gradient = (exact @ weights - target) @ exact + ridge * weights
    return np.asarray(weights - (V @ gradient / (sizes**2 + ridge)) @ V, dtype=np.float64)


def fit(X: ArrayLike, y: ArrayLike, settings: Settings | None = None) -> LinearModel:
    settings = settings or Settings()
    table = checks.features(X)
    target = checks.numbers(y, len(table))
    encoder = encoding.learn(table, settings.categorical, baseline=True)
    columns = encoder.apply(table)
    scaler = scaling.standardise(columns)
    weights = solve(
        np.where(np.ptp(columns, axis=0) > 0, columns, 0), target, scaler.spread, settings.l2
    )
    return LinearModel(*scaler.in_data_units(np.append(target.mean(), weights)), encoder)
