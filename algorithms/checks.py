"""Refuse input that no learner can use, before it turns into a wrong answer."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from numbers import Integral, Real
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, Labels

MAX_CLASSES = 100

Names = tuple[str, ...]


class Fault(StrEnum):
    SHAPE = "shape"
    NOT_FINITE = "not_finite"
    NOT_NUMBERS = "not_numbers"
    SETTING = "setting"
    ONE_CLASS = "one_class"
    NOT_CLASSES = "not_classes"
    DIVERGED = "diverged"


class InputError(ValueError):
    """`fault` is for programs to act on or translate; the message is for programmers."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


def names(X: ArrayLike) -> Names:
    """A DataFrame's column names, if they are words that tell its columns apart."""
    found = tuple(getattr(X, "columns", ()))
    named = all(isinstance(name, str) for name in found) and len(set(found)) == len(found)
    return found if named else ()


def features(X: ArrayLike, width: int | None = None, order: Names = ()) -> Floats:
    """X as a table of floats, in which NaN is a missing cell. Named columns are put in `order`."""
    if hasattr(X, "toarray"):
        raise InputError(Fault.SHAPE, "X is a sparse matrix; pass X.toarray()")
    if order and (own := names(X)) and own != order:
        if absent := [name for name in order if name not in own]:
            raise InputError(Fault.SHAPE, f"X lacks the columns {absent}")
        X = cast(Any, X)[list(order)]
    table = _floats(X, "X", "give categories as codes, and list them in `categorical`")
    if table.ndim != 2 or table.shape[1] == 0:
        raise InputError(Fault.SHAPE, f"X must be rows × columns, not of shape {table.shape}")
    if width is not None and table.shape[1] != width:
        raise InputError(Fault.SHAPE, f"X has {table.shape[1]} columns; the model needs {width}")
    if np.isinf(table).any():
        raise InputError(Fault.NOT_FINITE, "X holds an infinite value; use NaN for a missing cell")
    return table


def _is_gap(cell: object) -> bool:
    """None, NaN, or pandas' NA and NaT, none of which plainly equals itself."""
    return cell is None or not isinstance(same := cell == cell, bool | np.bool_) or not same


def _floats(values: ArrayLike, name: str, advice: str) -> Floats:
    try:
        cells = np.asarray(values)
        if cells.dtype == object:
            cells = np.where(np.vectorize(_is_gap, otypes=[bool])(cells), np.nan, cells)
        if cells.dtype.kind in "biufOU":
            return np.asarray(cells, dtype=np.float64)
    except (TypeError, ValueError):
        pass
    raise InputError(
        Fault.NOT_NUMBERS, f"{name} holds text or other values that are not numbers; {advice}"
    )


def numbers(y: ArrayLike, rows: int) -> Floats:
    return _one_a_row(_floats(y, "y", "for classes use loss='log_loss'"), rows)


def weights(values: ArrayLike | None, rows: int) -> Floats | None:
    """How much each row counts. None is 1 for all."""
    if values is None:
        return None
    own = _floats(values, "weights", "give one number for each row")
    holds = own.shape == (rows,) and np.isfinite(own).all() and own.min() >= 0 < own.max()
    if not holds:
        raise InputError(Fault.SETTING, "weights must be a number from 0 for each row, not all 0")
    return own


def classes(y: ArrayLike, rows: int) -> tuple[Labels, Ints]:
    """The sorted labels, and each row's place among them."""
    cells = _one_a_row(np.asarray(y), rows)
    # Among words in a list, numpy would spell NaN as one more word.
    spelt = cells.dtype == object or (cells.dtype.kind == "U" and not isinstance(y, np.ndarray))
    if spelt and any(map(_is_gap, np.asarray(y, dtype=object))):
        raise InputError(Fault.NOT_FINITE, "y holds a missing label")
    try:
        labels, codes = np.unique(cells, return_inverse=True)
    except TypeError:
        raise InputError(Fault.NOT_CLASSES, "y mixes words and numbers") from None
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
    holds = all(
        not isinstance(column, bool | np.bool_) and column in range(width) for column in categorical
    )
    setting(holds, "categorical", categorical, f"column numbers below {width}, not a mask or names")
