"""Give each column its kind. Each step takes the columns that it can read, and leaves the rest."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lab.data import categories, dates, durations, missing, names, numbers, quantities
from lab.data.evidence import Read, glance, nearly_all
from lab.data.table import Form, Kind, Reading, Table, kind_of
from lab.text import _, ngettext, shorten


@dataclass(frozen=True)
class Brief:
    """What is known before the cells are looked at."""

    reading: Reading
    kinds: Mapping[str, Kind]
    like: Table | None

    def allows(self, name: str, kind: Kind) -> bool:
        return self.kinds.get(name, kind) is kind

    def form(self, name: str) -> Form | None:
        return self.like.forms.get(name) if self.like else None


def wanted_kinds(reading: Reading, like: Table | None) -> dict[str, Kind]:
    forms = like.forms if like else {}
    return {name: form.kind for name, form in forms.items()} | dict(reading.kinds)


def typed(cells: pd.DataFrame, reading: Reading, like: Table | None = None) -> Table:
    """`cells` are text, or what `stored.prepared` gives. The table has no name yet."""
    brief = Brief(reading, wanted_kinds(reading, like), like)
    given = {str(name): column for name, column in cells.items()}
    text = {
        name: column.mask(column.isin(reading.missing), "") if reading.missing else column
        for name, column in given.items()
        if column.dtype == "str"
    }
    open_ = {name: column for name, column in text.items() if _may_be_ordered(name, column, brief)}
    done = _stored(given, brief) | _plain(open_, brief)
    present = {
        name: column[~missing.possible(column)]
        for name, column in open_.items()
        if name not in done
    }

    def left() -> dict[str, pd.Series]:
        return {name: column for name, column in present.items() if name not in done}

    done |= _dates(left(), brief)
    done |= _durations(left(), brief)
    pointed = any(read.form.decimal for read in done.values())
    found, mixed = quantities.read(left(), reading, brief.kinds, like, pointed)
    done = {name: _settled(name, read, brief) for name, read in (done | found).items()}
    done = {
        name: read for name, read in done.items() if not _are_long_codes(name, read, text, brief)
    }

    gaps = like.gaps if like else _gaps(text, present, done, reading)
    odd = {
        name: own for name in text if name in done and len(own := _strays(done[name], text[name]))
    }
    notes = [*mixed, *map(_about_strays, odd.values())]
    notes += [note for name in given if name in done for note in done[name].notes]
    for name in given.keys() - done.keys():
        as_written = bool(like) or names.says(names.ID, name)
        values = categories.read(text.get(name, given[name]), gaps, as_written)
        done[name] = Read(values, Form(Kind.CATEGORY))
    frame = pd.DataFrame(
        {name: done[name].values.reindex(cells.index) for name in given}, copy=False
    )
    if emptied := [name for name in reading.kinds if _emptied(name, frame, given)]:
        return _without_kinds(emptied, cells, reading, like)
    forms = {name: done[name].form for name in given}
    marks = sorted({form.decimal for form in forms.values() if form.decimal})
    orders = [form.date_order for form in forms.values() if form.date_order]
    used = replace(
        reading,
        decimal=reading.decimal or min(marks, default="."),
        date_order=reading.date_order or next(iter(orders), None),
    )
    strays = {name: len(own) for name, own in odd.items()}
    return Table("", frame, tuple(notes), used, forms=forms, gaps=gaps, strays=strays)


def _may_be_ordered(name: str, column: pd.Series, brief: Brief) -> bool:
    """Whether a column could hold numbers or dates, at a glance."""
    if name in brief.kinds:
        return brief.kinds[name] is not Kind.CATEGORY
    few = [cell for cell in glance(column) if cell.lower() not in missing.POSSIBLE]
    if 2 * sum(map(bool, map(re.compile(r"\d").search, few))) < len(few):
        return False
    if not any(cell[0] == "0" and cell.isdecimal() and len(cell) > 1 for cell in few):
        return True
    # A leading zero marks postcodes, IDs and codes such as 01, 02 and 2A.
    postcodes = {len(cell) for cell in few} == {len(few[0])} and len(few[0]) > 4
    lettered = column.str.fullmatch(r"\d+[A-Z]").any()
    return not (postcodes or lettered or names.says(names.ID, name))


def _stored(given: Mapping[str, pd.Series], brief: Brief) -> dict[str, Read]:
    done = {}
    for name, column in given.items():
        if column.dtype.kind == "m":
            seconds, form = column.dt.total_seconds(), brief.form(name)
            unit = (
                form.unit if form and form.unit in durations.SECONDS else durations.fitting(seconds)
            )
            note = _("“{column}” holds durations, counted in {unit}.").format(
                column=name, unit=unit
            )
            done[name] = Read(
                seconds / durations.SECONDS[unit], Form(Kind.NUMBER, unit=unit, timed=True), (note,)
            )
        elif column.dtype.kind in "fM":
            done[name] = Read(column, Form(kind_of(column)))
    return done


def _plain(text: Mapping[str, pd.Series], brief: Brief) -> dict[str, Read]:
    return {
        name: Read(values, Form(Kind.NUMBER, "." if "." in "".join(glance(column)) else None))
        for name, column in text.items()
        if brief.reading.decimal != ","
        and not ((form := brief.form(name)) and form.percent)
        and (values := numbers.plain(column)) is not None
    }


def _dates(present: Mapping[str, pd.Series], brief: Brief) -> dict[str, Read]:
    found = {
        name: column
        for name, column in present.items()
        if brief.allows(name, Kind.DATE)
        and any(few := [bool(re.fullmatch(dates.ANY, cell, re.ASCII)) for cell in glance(column)])
        and (name in brief.kinds or (np.mean(few) > 0.5 and nearly_all(dates.look_like(column))))
    }
    settled = brief.reading.date_order or (brief.like and brief.like.reading.date_order == "year")
    shown = {name: None if settled else dates.order_shown(own) for name, own in found.items()}
    done = {}
    for name, column in found.items():
        form, like = brief.form(name), brief.like
        evidence = [brief.reading.date_order, shown[name], *shown.values()]
        evidence += [each.date_order for each in (form, like.reading if like else None) if each]
        order = next(filter(None, evidence), None)
        days = dates.parse(column, order, like.frame[name] if like and form else None)
        answered = brief.reading.date_order and (days.count() or column.str.match(r"\d").all())
        if name in brief.kinds or answered or nearly_all(days.notna()):
            note = _("In “{column}”, two-digit years are read as {first} to {last}.")
            years = days.dt.year[dates.lack_centuries(column)].dropna().astype(int)
            notes = [note.format(column=name, first=years.min(), last=years.max())] * bool(
                len(years)
            )
            done[name] = Read(days, Form(Kind.DATE, date_order=order), tuple(notes))
    return done


def _durations(present: Mapping[str, pd.Series], brief: Brief) -> dict[str, Read]:
    done = {}
    for name, column in present.items():
        form = brief.form(name)
        if form and form.timed:
            unit = form.unit
        elif not form and brief.allows(name, Kind.NUMBER) and durations.look_like(glance(column)):
            unit = durations.unit_of(column)
        else:
            continue
        values = durations.parse(column, unit)
        if name in brief.kinds or nearly_all(values.notna()):
            notes = quantities.example(name, column[values.notna()], values, unit)
            done[name] = Read(values, Form(Kind.NUMBER, unit=unit, timed=True), notes)
    return done


def _settled(name: str, read: Read, brief: Brief) -> Read:
    """Numbers lose the codes for missing, such as −999 however it is spelt, and may be dates."""
    if read.form.kind is not Kind.NUMBER:
        return read
    if brief.reading.missing:
        codes = pd.Series(brief.reading.missing, dtype="str")
        coded = read.values.isin(numbers.parse(codes, numbers.bare(codes), ".").dropna())
        read = read._replace(values=read.values[~coded])
    if read.form.unit or not brief.allows(name, Kind.DATE):
        return read
    days = dates.from_numbers(read.values, name, name in brief.kinds)
    if days is not None:
        note = _("“{column}” holds dates: {number:.15g} is read as {date}.")
        notes = [
            note.format(column=name, number=read.values[n], date=days[n].date())
            for n in days.dropna().index[:1]
        ]
        return Read(days, Form(Kind.DATE), tuple(notes))
    if name in brief.kinds:
        return Read(pd.Series(pd.NaT, read.values.index, "datetime64[us]"), Form(Kind.DATE))
    return read


def _are_long_codes(name: str, read: Read, text: Mapping[str, pd.Series], brief: Brief) -> bool:
    """Floats would round such numbers, and merge neighbours."""
    values = read.values.to_numpy()
    if name in brief.kinds or name not in text or values.dtype.kind != "f":
        return False
    if not np.fmax.reduce(values, initial=0) >= numbers.EXACT:
        return False
    cells = text[name][read.values.dropna().index]
    return (
        bool(cells.str.isdecimal().all())
        and (
            cells.nunique() > read.values.nunique()
            or names.says(names.ID, name)
            or cells.str.len().nunique() == 1
        )
        and not names.says(names.TIME, name)
    )


def _gaps(
    text: Mapping[str, pd.Series],
    present: Mapping[str, pd.Series],
    done: Mapping[str, Read],
    reading: Reading,
) -> frozenset[str]:
    """A doubtful word means missing only if the number columns use it so."""
    gaps = set(map(str.lower, reading.missing)) | (
        missing.CERTAIN if reading.header is not None or reading.encoding else {""}
    )
    for name in present.keys() & done.keys():
        if done[name].form.kind is Kind.NUMBER:
            gaps.update(text[name].drop(present[name].index).str.lower().unique())
    return frozenset(gaps)


def _strays(read: Read, cells: pd.Series) -> pd.Series:
    unread = cells[read.values.index[read.values.isna()]] if read.values.hasnans else cells[:0]
    return unread[~missing.possible(unread)] if len(unread) else unread


def _about_strays(strays: pd.Series) -> str:
    note = ngettext(
        "In “{column}”, {count} cell is unlike the rest and counts as missing: “{example}”.",
        "In “{column}”, {count:,} cells are unlike the rest and count as missing, such as "
        "“{example}”.",
        len(strays),
    )
    return note.format(column=strays.name, count=len(strays), example=shorten(strays.iloc[0]))


def _emptied(name: str, frame: pd.DataFrame, given: Mapping[str, pd.Series]) -> bool:
    if name not in frame or kind_of(frame[name]) is Kind.CATEGORY or frame[name].count():
        return False
    return given[name].dtype == "str" and not missing.possible(given[name]).all()


def _without_kinds(
    emptied: list[str], cells: pd.DataFrame, reading: Reading, like: Table | None
) -> Table:
    kinds = {name: kind for name, kind in reading.kinds.items() if name not in emptied}
    table = typed(cells, replace(reading, kinds=kinds), like)
    words = {
        Kind.NUMBER: _("No cell of “{column}” reads as a number, so its kind has not changed."),
        Kind.DATE: _("No cell of “{column}” reads as a date, so its kind has not changed."),
    }
    notes = [words[reading.kinds[name]].format(column=name) for name in emptied]
    return replace(table, notes=(*notes, *table.notes))
