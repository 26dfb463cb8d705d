"""Read dates in the orders and spellings that people use."""

import pandas as pd

from lab.data.table import AmbiguityError
from lab.text import _

TIME = r"([ T,]+\d{1,2}:\d\d.*)?"
YEAR_FIRST = rf"\d{{4}}([-/.] ?\d{{1,2}}[-/.] ?\d{{1,2}}\.?{TIME}|-(0[1-9]|1[0-2]))"
YEAR_LAST = rf"\d{{1,2}}(/\d{{1,2}}/|-\d{{1,2}}-|\.\d{{1,2}}\.)(\d{{4}}|\d\d){TIME}"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*\.?"
NAMED = rf"(\d{{1,2}}[ -]{MONTH}[ -](\d{{4}}|\d\d)|{MONTH} (\d{{1,2}},? )?\d{{4}}){TIME}"
ONLY = {
    "day": r"(1[3-9]|[23]\d)\D",
    "month": r"\d+\D(1[3-9]|[23]\d)\D",
}  # what fits one order alone


def look_like(cells: pd.Series) -> pd.Series:
    return cells.str.fullmatch(f"{YEAR_FIRST}|{YEAR_LAST}|{NAMED}")


def order_shown(cells: pd.Series) -> str | None:
    """The word "day" or "month", if some cell can only be read with that first."""
    year_last = cells[cells.str.fullmatch(YEAR_LAST)]
    if year_last.str.match(rf"{ONLY['day']}|\d+\.").any():  # dots are never month-first
        return "day"
    return "month" if year_last.str.match(ONLY["month"]).any() else None


def parse(cells: pd.Series, order: str | None) -> pd.Series:
    year_last = cells.str.fullmatch(YEAR_LAST)
    if year_last.any() and order is None:
        question = _("In the column “{column}”, does {example} give the day or the month first?")
        raise AmbiguityError(
            question.format(column=cells.name, example=cells[year_last].iloc[0]),
            "date_order",
            {"day": _("Day first"), "month": _("Month first")},
        )
    places, distinct = pd.factorize(cells)  # each spelling is parsed once
    spellings = pd.Series(distinct, dtype="str")
    year_last = spellings.str.fullmatch(YEAR_LAST)
    # pandas would quietly swap a date that does not fit the order.
    fits = ~spellings.str.match(ONLY["month" if order == "day" else "day"])
    parts = [
        pd.to_datetime(part, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
        .dt.tz_localize(None)
        .dt.as_unit("us")
        for part, day_first in (
            (spellings[year_last & fits], order == "day"),
            (spellings[~year_last & look_like(spellings)], False),
        )
    ]
    return pd.concat(parts).reindex(places).set_axis(cells.index)
