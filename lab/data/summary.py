"""A line about each column, for the data page."""

import numpy as np
import pandas as pd

from lab.data import leaks
from lab.data.roles import Roles, switched_off
from lab.data.table import Kind, Table, kind_of
from lab.text import _, number, shorten

BARS = 14
MISSING_CODES = (-99, -999, -9_999, -99_999)


def describe(table: Table) -> pd.DataFrame:
    kinds = {Kind.NUMBER: _("number"), Kind.CATEGORY: _("category"), Kind.DATE: _("date")}
    lines = [
        (
            name,
            kinds[kind_of(column)],
            int(column.isna().sum()),
            _bars(column),
            _values(column),
        )
        for name, column in table.frame.items()
    ]
    return pd.DataFrame(lines, columns=["column", "kind", "missing", "bars", "values"])


def _bars(column: pd.Series) -> list[int]:
    if kind_of(column) is Kind.CATEGORY:
        return column.value_counts().head(BARS).tolist()
    if column.nunique() <= BARS:
        return column.value_counts().sort_index().tolist()
    shares = (column - column.min()) / (column.max() - column.min())
    return [int(count) for count in np.histogram(shares.dropna(), BARS)[0]]


def _values(column: pd.Series) -> str:
    if column.count() == 0:
        return ""
    if kind_of(column) is Kind.CATEGORY:
        levels = column.value_counts().index
        more = _(" and {count:,} more").format(count=len(levels) - 3) if len(levels) > 3 else ""
        return ", ".join(shorten(level, 16) for level in levels[:3]) + more
    ends = column.min(), column.max()
    if kind_of(column) is Kind.DATE:
        spellings = [[str(end.date()) for end in ends], [str(end) for end in ends]]
    else:
        spellings = [[number(end, digits) for end in ends] for digits in (4, 8, 12, 15)]
    low, high = next((each for each in spellings if each[0] != each[1]), spellings[0])
    return _("{low} to {high}").format(low=low, high=high)


def advice(table: Table, target: str) -> dict[str, tuple[bool, str]]:
    """For the columns that deserve a word: whether they start switched off, and why."""
    off = {name: (True, why) for name, why in switched_off(table, target).items()}
    strong = leaks.very_predictive(table.frame.drop(columns=list(off)), target)
    odd = {
        str(name): (
            False,
            _("its {code} may mean missing; if so, add it as a code above").format(
                code=number(column.min())
            ),
        )
        for name, column in table.frame.select_dtypes("number").items()
        if column.min() in MISSING_CODES and column[column > column.min()].min() > column.min() / 2
    }
    return (
        odd
        | off
        | dict.fromkeys(sorted(strong), (False, _("it predicts the target almost perfectly")))
    )


def role(name: str, roles: Roles, advice: dict[str, tuple[bool, str]]) -> str:
    if name == roles.target:
        return _("target")
    off, why = advice.get(name, (False, ""))
    if name in roles.left_out:
        return _("left out: {reason}").format(reason=why) if off else _("left out")
    return _("used, though {reason}").format(reason=why) if why else _("used")
