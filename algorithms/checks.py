"""Refuse input that no learner can use, before it turns into a wrong answer."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, Labels

MAX_CLASSES = 100


class Fault(StrEnum):
    SHAPE = "shape"
    NOT_FINITE = "not_finite"
    SETTING = "setting"
    ONE_CLASS = "one_class"
    NOT_CLASSES = "not_classes"
    DIVERGED = "diverged"


class InputError(ValueError):
    """`fault` is for programs to act on or translate; the message is for programmers."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


def features(X: ArrayLike, width: int | None = None) -> Floats:
    """X as a table of floats, in which NaN is a missing cell."""
    table = np.asarray(X, dtype=np.float64)
    if table.ndim != 2 or table.shape[1] == 0:
        raise InputError(Fault.SHAPE, f"X must be rows × columns, not of shape {table.shape}")
    if width is not None and table.shape[1] != width:
        raise InputError(Fault.SHAPE, f"X has {table.shape[1]} columns; the model needs {width}")
    if np.isinf(table).any():
        raise InputError(Fault.NOT_FINITE, "X holds an infinite value; use NaN for a missing cell")
    return table


def numbers(y: ArrayLike, rows: int) -> Floats:
    return _one_a_row(np.asarray(y, dtype=np.float64), rows)


def classes(y: ArrayLike, rows: int) -> tuple[Labels, Ints]:
    """The sorted labels, and each row's place among them."""
    labels, codes = np.unique(_one_a_row(np.asarray(y), rows), return_inverse=True)
    if len(labels) < 2:
        raise InputError(Fault.ONE_CLASS, "y holds one class; at least two are needed")
    if len(labels) > MAX_CLASSES or (labels.dtype.kind == "f" and (labels % 1).any()):
        raise InputError(
            Fault.NOT_CLASSES,
            f"y must hold at most {MAX_CLASSES} class labels; for numbers use loss='squared_error'",
        )
    return labels, codes


def _one_a_row(y: Labels, rows: int) -> Labels:
    if y.shape != (rows,) or rows == 0:
        raise InputError(Fault.SHAPE, f"y has shape {y.shape}; give one value for each row of X")
    if y.dtype.kind == "f" and not np.isfinite(y).all():
        raise InputError(Fault.NOT_FINITE, "y holds a missing or infinite value")
    return y


def setting(holds: bool, name: str, value: object, rule: str) -> None:
    if not holds:
        raise InputError(Fault.SETTING, f"{name} must be {rule}, not {value!r}")


def positive(**values: float | None) -> None:
    for name, value in values.items():
        holds = value is None or (isinstance(value, Real) and 0 < value < np.inf)
        setting(holds, name, value, "above 0")


def not_negative(**values: float | None) -> None:
    for name, value in values.items():
        holds = value is None or (isinstance(value, Real) and 0 <= value < np.inf)
        setting(holds, name, value, "0 or more")


def share(**values: float) -> None:
    for name, value in values.items():
        setting(isinstance(value, Real) and 0 < value <= 1, name, value, "above 0 and at most 1")


def whole(least: int, **values: int | None) -> None:
    for name, value in values.items():
        holds = value is None or (isinstance(value, Integral) and value >= least)
        setting(holds, name, value, f"a whole number from {least}")


def one_of(options: Collection[str], **values: str) -> None:
    for name, value in values.items():
        setting(value in options, name, value, f"one of {', '.join(options)}")


def columns(categorical: Sequence[int], width: int) -> None:
    holds = all(column in range(width) for column in categorical)
    setting(holds, "categorical", categorical, f"column numbers below {width}")
