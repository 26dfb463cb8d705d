"""Read dates in the orders and spellings that people use."""

from datetime import date

import numpy as np
import pandas as pd

from lab.data import names
from lab.data.table import AmbiguityError
from lab.text import _

TIME = r"([ T,]+\d{1,2}:\d\d.*)?"
YEAR_FIRST = (
    rf"\d{{4}}([-/.] ?\d{{1,2}}[-/.] ?\d{{1,2}}\.?{TIME}|-(0[1-9]|1[0-2])|\d{{4}}T\d{{6}}Z?)"
)
YEAR_LAST = rf"\d{{1,2}}(/\d{{1,2}}/|-\d{{1,2}}-|\.\d{{1,2}}\.)(\d{{4}}|\d\d){TIME}"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*\.?"
NAMED = (
    rf"(\d{{1,2}}[ -]{MONTH}[ -](\d{{4}}|\d\d)|{MONTH} (\d{{1,2}},? )?\d{{4}}){TIME}"
    rf"|{MONTH}-(\d{{4}}|\d\d)"
)
ANY = f"{YEAR_FIRST}|{YEAR_LAST}|{NAMED}"
SHORT_YEAR = (
    rf"^(\d{{1,2}}(?:[-/.]\d{{1,2}}[-/.]|[ -]{MONTH}[ -])|{MONTH}-)"
    r"(\d\d)((?:[ T,]+\d{1,2}:\d\d.*)?)$"
)
PAIRS = r"^(\d\d)([-/.])(\d\d)[-/.](\d\d)\b"  # 24/01/06, in which any part could be the year
AHEAD = 5  # years
FEW = 8  # dates, too few to tell by their spread
ONLY = {"day": r"(1[3-9]|[23]\d)\D", "month": r"\d+\D(1[3-9]|[23]\d)\D"}  # fits one order alone


def look_like(cells: pd.Series) -> pd.Series:
    return cells.str.fullmatch(ANY)


def order_shown(cells: pd.Series) -> str | None:
    """Which comes first, if the cells show it: "day", "month" or "year"."""
    year_last = cells[cells.str.fullmatch(YEAR_LAST)]
    if len(year_last) and year_last.str.match(PAIRS).all() and _year_is_first(year_last):
        return "year"
    if year_last.str.match(rf"{ONLY['day']}|\d+\.").any():  # dots are never month-first
        return "day"
    return "month" if year_last.str.match(ONLY["month"]).any() else None


def _year_is_first(cells: pd.Series) -> bool:
    """If it must be, or if that brings the dates together and the rows' order bears it out."""
    first, middle, last = (cells.str.extract(PAIRS)[n].astype(int) for n in (0, 2, 3))
    if middle.max() > 12 or not last.between(1, 31).all():
        return False
    if first.max() > 31 or first.min() == 0:
        return True
    if len(cells) < FEW or 3 * (np.ptp(first) + 1) > np.ptp(last):
        return False
    by_year, by_day = (
        (own := (year * 100 + middle) * 100 + day).is_monotonic_increasing
        or own.is_monotonic_decreasing
        for year, day in ((first, last), (last, first))
    )
    if by_year != by_day or first.eq(1).all():
        return by_year and not first.eq(1).all()
    question = _("In the column “{column}”, does {example} give the year first?")
    choices = {"year": _("Year first"), "day": _("Day first"), "month": _("Month first")}
    raise AmbiguityError(
        question.format(column=cells.name, example=cells.iloc[0]), "date_order", choices
    )


def parse(cells: pd.Series, order: str | None, before: pd.Series | None = None) -> pd.Series:
    """`before` is a first table's column, whose century two-digit years keep to."""
    places, distinct = pd.factorize(cells)  # each spelling is parsed once
    spellings = pd.Series(distinct, dtype="str")
    if (
        order == "year"
        and (pairs := spellings.str.match(PAIRS))[spellings.str.fullmatch(YEAR_LAST)].all()
    ):
        spellings = spellings.mask(pairs, spellings.str.replace(PAIRS, r"\4/\3/\1", regex=True))
        order = "day"
    spellings = _with_centuries(spellings, before, names.says(names.AHEAD, cells.name))
    year_last = spellings.str.fullmatch(YEAR_LAST)
    if year_last.any() and order not in ONLY:
        question = _("In the column “{column}”, does {example} give the day or the month first?")
        raise AmbiguityError(
            question.format(column=cells.name, example=distinct[year_last.to_numpy()][0]),
            "date_order",
            {"day": _("Day first"), "month": _("Month first")},
        )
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


def lack_centuries(cells: pd.Series) -> pd.Series:
    return cells.str.fullmatch(SHORT_YEAR)


def _with_centuries(spellings: pd.Series, before: pd.Series | None, ahead: bool) -> pd.Series:
    if not (short := lack_centuries(spellings)).any():
        return spellings
    start, years, rest = (spellings[short].str.extract(SHORT_YEAR)[n] for n in range(3))
    digits, now = years.astype(int), date.today().year + 40 * ahead
    if before is not None and before.count():
        first, last = before.min().year, before.max().year
        last = max(last, min((first + last) // 2 + 50, now + AHEAD))
    else:
        last = last_year(digits.unique().tolist(), now)
    start = start.str.replace(rf"^({MONTH}-)", r"1-\1", regex=True)  # Feb-95
    return spellings.mask(short, start + (last - (last - digits) % 100).astype("str") + rest)


def last_year(digits: list[int], now: int) -> int:
    """The latest of these two-digit years, read so that they lie close together and in the past."""

    def first(last: int) -> int:
        return min(last - (last - each) % 100 for each in digits)

    lasts = sorted({now - (now - each) % 100 for each in digits}, reverse=True)
    empty = {each: 100 - each + first(each) for each in lasts}  # the years left over
    widest = max((each for each in lasts if first(each) >= 1900), key=empty.__getitem__)
    # Among a few scattered years, a gap that is only a little wider than the others says nothing.
    clear = all(empty[widest] > 1.5 * own for each, own in empty.items() if each != widest)
    last = widest if clear else lasts[0]
    # Due dates run a little past today, and are not therefore a century old.
    return last + 100 if first(last) + 100 <= now and last + 100 <= now + AHEAD else last


def from_numbers(values: pd.Series, name: str, wanted: bool) -> pd.Series | None:
    """Dates saved as 20240106 or, under a date's name, as a spreadsheet's count of days."""
    few = values.to_numpy()[:: len(values) // 300 + 1]
    if not len(few := few[~np.isnan(few)]) or (middle := np.median(few)) < 1_000:
        return None
    named = wanted or names.says(names.DATE, name)
    if 18_000_000 < middle < 22_000_000 and (
        named
        or names.says(r"(.* )?day .*", name)
        or (len(set(few)) >= 5 and not names.says(f"{names.ID}|{names.NUMBERING}", name))
    ):
        whole = values.where(values.between(18_000_000, 22_000_000) & (values % 1 == 0))
        days = pd.to_datetime(whole.astype("Int64").astype("str"), format="%Y%m%d", errors="coerce")
    elif named and 10_000 < middle < 73_000:  # 1927 to 2099
        serial = values.where(values.between(61, 110_000))
        days = pd.Timestamp("1899-12-30") + pd.to_timedelta((serial * 86_400).round(), unit="s")
    elif wanted and middle < 3_000:
        days = pd.to_datetime(
            values.where(values % 1 == 0).astype("Int64").astype("str"),
            format="%Y",
            errors="coerce",
        )
    else:
        return None
    # Without a name to go by, one impossible date means that these are other numbers.
    enough = wanted or days.count() >= (0.9 if named else 1) * values.count()
    return days.dt.as_unit("us") if enough else None
