"""Columns that would give the target away, and those that only look as if they might."""

import numpy as np
import pandas as pd

from lab.data.table import Kind, kind_of
from lab.text import _

ROWS, COLUMNS = 2_000, 200  # looked at
LEAST_ROWS = 8  # in fewer, anything can match by chance


def _sample(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    known = frame[frame[target].notna()]
    return known.iloc[:: len(known) // ROWS + 1]


def giveaways(frame: pd.DataFrame, target: str) -> dict[str, str]:
    """Each copy, relabelling or term of a sum of the target, with the reason in words."""
    frame = _sample(frame, target)
    y, others = frame[target], frame.drop(columns=target)
    found = {}
    for name, column in others.items():
        both = column.notna()
        if both.sum() >= max(LEAST_ROWS, len(y) / 2) and _same(column[both], y[both]):
            found[str(name)] = _("it is the target under another name")
    terms = _terms(others.drop(columns=list(found)), y) if kind_of(y) is Kind.NUMBER else []
    reason = _("the target is an exact sum or difference of {columns}").format(
        columns=", ".join(terms)
    )
    return found | dict.fromkeys(terms, reason)


def _same(column: pd.Series, y: pd.Series) -> bool:
    values = y.nunique()
    if values < 2 or column.nunique() != values:
        return False
    if (
        kind_of(column) is kind_of(y) is Kind.NUMBER
        and values > 2
        and abs(np.corrcoef(column, y)[0, 1]) > 1 - 1e-12
    ):
        return True
    return (
        values <= len(y) / 3
        and len(pd.DataFrame({"a": column, "b": y}).drop_duplicates()) == values
    )


def _terms(others: pd.DataFrame, y: pd.Series) -> list[str]:
    numbers = others.select_dtypes("number")
    numbers = (
        numbers.loc[:, (numbers.count() > 0.9 * len(y)) & (numbers.nunique() > 1)]
        .iloc[:, :COLUMNS]
        .dropna()
    )
    if numbers.empty or len(numbers) < numbers.shape[1] + LEAST_ROWS:
        return []
    X, total = numbers.to_numpy(), y[numbers.index].to_numpy()
    sizes = np.abs(X).max(axis=0).clip(1e-300)
    # Elimination column by column, so that a repeated column does not share out its weight.
    independent = np.abs(np.diag(np.linalg.qr(X / sizes, mode="r"))) > 1e-9
    signs = np.zeros(len(sizes))
    signs[independent] = (
        np.linalg.lstsq((X / sizes)[:, independent], total)[0] / sizes[independent]
    ).round()
    exact = np.abs(signs).max() == 1 and np.allclose(
        X @ signs, total, rtol=1e-9, atol=1e-9 * np.abs(total).max()
    )
    return list(numbers.columns[signs != 0]) if exact else []


def very_predictive(frame: pd.DataFrame, target: str) -> set[str]:
    """Columns that explain 95% of the target by themselves."""
    frame = _sample(frame, target)
    y = frame[target]
    targets = (
        y.to_frame()
        if kind_of(y) is Kind.NUMBER
        else pd.get_dummies(y.astype("str").where(y.isin(y.value_counts().index[:20])), dtype=float)
    )
    spread, found = targets.var().sum(), set()
    for name, column in (
        frame.drop(columns=target).iloc[:, :COLUMNS].items() if len(y) >= 30 else ()
    ):
        coarse = kind_of(column) is Kind.CATEGORY or column.nunique() <= 20
        groups = pd.factorize(
            column if coarse else column.rank(pct=True) // (1 / min(40, len(y) // 5))
        )[0]
        spare = len(y) - len(np.unique(groups))
        left = ((targets - targets.groupby(groups).transform("mean")) ** 2).to_numpy().sum()
        if spare > len(y) / 2 and left / spare < 0.05 * spread:
            found.add(str(name))
    return found
