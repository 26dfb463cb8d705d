"""Columns that say nothing about a row but which one it is, or nothing at all."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from lab.data import names
from lab.data.table import Kind, Table, kind_of
from lab.text import _

LEAST_RISING = 10  # rows; fewer can be in order by chance
_KNOWN: WeakKeyDictionary[Table, dict[str, str]] = WeakKeyDictionary()


def columns(table: Table) -> dict[str, str]:
    """Each with the reason that it starts switched off."""
    words = {
        "empty": _("it is empty"),
        "constant": _("it has only one value"),
        "text": _("nearly every row has its own text"),
        "counter": _("it only counts the rows"),
        "id": _("it only names the rows"),
    }
    return {name: words[cause] for name, cause in _causes(table).items()}


def identifiers(table: Table) -> list[str]:
    """What a reader would find a row by: columns named as IDs, or else the first that serves."""
    named = [str(name) for name in table.frame if names.says(names.ID, name)]
    others = [name for name, cause in _causes(table).items() if cause in ("id", "counter", "text")]
    return named if set(named) & set(others) else [*others[:1], *named]


def _causes(table: Table) -> dict[str, str]:
    if table not in _KNOWN:
        found = {str(name): _cause(column) for name, column in table.frame.items()}
        found |= dict.fromkeys(
            _rising_ids(table, [name for name in found if not found[name]]), "id"
        )
        _KNOWN[table] = {name: cause for name, cause in found.items() if cause}
    return _KNOWN[table]


def _cause(column: pd.Series) -> str:
    values, kind = column.nunique(), kind_of(column)
    if values == 0:
        return "empty"
    if values == 1 and not column.hasnans:
        return "constant"
    if kind is Kind.CATEGORY and values > 20 and values > 0.9 * column.count():
        return "text"
    if (
        kind is Kind.NUMBER
        and len(column) > 2
        and column.iloc[0] in (0, 1)
        and (np.diff(column) == 1).all()
    ):
        return "counter"
    return "id" if names.says(names.ID, column.name) and values == column.count() > 2 else ""


def _rising_ids(table: Table, candidates: list[str]) -> list[str]:
    """Whole numbers that rise with the rows.

    Where several columns rise together, as a country's people and output do over the years, they
    are measurements unless their names say otherwise.
    """
    frame = table.frame
    rising = [
        name
        for name in candidates
        if len(frame) >= LEAST_RISING
        and kind_of(frame[name]) is Kind.NUMBER
        and (np.diff(frame[name]) > 0).all()
        and not names.says("|".join([names.TIME, names.ASIDE]), name)
    ]
    return [
        name
        for name in rising
        if (frame[name] % 1 == 0).all()
        and (len(rising) == 1 or names.says(names.NUMBERING, name))
        and not (table.forms[name].unit or table.forms[name].currency)
        and not names.says("|".join([*names.TARGETS, names.LIKELY_TARGET]), name)
    ]
