"""Read numbers that are not plain: other decimal marks, currencies, units, bounds."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from lab.data import numbers, units
from lab.data.evidence import GLANCE, Read, glance, nearly_all
from lab.data.table import AmbiguityError, Form, Kind, Reading, Table
from lab.text import _, ngettext, number, shorten

FEW = 5  # distinct numbers; among fewer, <50 and >50 are the names of groups
MANY = 12  # distinct cells, from which 1st and 2nd or 2A and 2B are unlikely


class Candidate(NamedTuple):
    parts: units.Parts
    sizes: pd.Series  # of each cell's unit in the column's; NaN if there is no telling
    unit: str
    currency: str
    mark: str | None  # the decimal mark, if the column's own cells show it


def read(
    present: Mapping[str, pd.Series],
    reading: Reading,
    kinds: Mapping[str, Kind],
    like: Table | None,
    pointed: bool,
) -> tuple[dict[str, Read], list[str]]:
    """The columns that hold numbers, and a note for each that would but for its mixed units."""
    found, mixed, forms = dict[str, Candidate](), [], like.forms if like else {}
    for name, column in present.items():
        if name not in kinds and len(column) > GLANCE and _few_figures(column):
            continue
        own, figures = _candidate(column, forms.get(name))
        if name in kinds or (
            nearly_all(figures & own.sizes.notna()) and not _are_groups(own.parts)
        ):
            found[name] = own
        elif nearly_all(figures) and own.sizes.hasnans and column.nunique() > MANY:
            note = _("“{column}” mixes units, as in “{one}” and “{other}”, so it stays text.")
            one, other = (shorten(column[own.sizes.isna() == odd].iloc[0]) for odd in (False, True))
            mixed.append(note.format(column=name, one=one, other=other))
    shown = {each.mark for each in found.values() if each.mark} | ({"."} if pointed else set())
    shared = reading.decimal or (min(shown) if len(shown) == 1 and reading.separator else None)
    # A mark that was chosen by hand overrules the cells, unless they are a workbook's own numbers.
    forced = reading.decimal if reading.separator else None
    return {
        name: _read(
            present[name],
            own,
            forms.get(name),
            forced
            or own.mark
            or _mark(own.parts.digits, shared or _before(name, reading, like), reading),
        )
        for name, own in found.items()
    }, mixed


def _few_figures(column: pd.Series) -> bool:
    """At a glance, which spares a long column of words the full reading."""
    few = units.parts(pd.Series(glance(column), dtype="str")).digits
    return max(own.sum() for own in numbers.fits(few).values()) < len(few) / 2


def _candidate(column: pd.Series, before: Form | None) -> tuple[Candidate, pd.Series]:
    """And which of its cells are numbers at all."""
    parts = units.parts(column)
    fits = numbers.fits(parts.digits)
    best = max(fits, key=lambda mark: fits[mark].sum())
    figures = fits[best]
    unit = before.unit if before else units.usual(parts.unit[figures])
    signs = parts.currency[figures & parts.currency.ne("")]
    currency = (before and before.currency) or next(iter(signs.mode()), "")
    # A bare number among kilograms is in kilograms, but among 12k it is not in thousands.
    sizes = units.sizes(
        parts.unit,
        unit,
        bare_counts=bool(before) or len(set(map(units.key, parts.unit[figures].unique()))) < 3,
    )
    sizes = sizes.where(parts.currency.isin(["", currency]))
    if not before and len(sizes.unique()) > 1 and not unit:  # 800m beside 2k is no million
        figure = pd.to_numeric(parts.digits, errors="coerce")
        sizes = sizes.mask(parts.unit.eq("m") & (figure[parts.unit.eq("m")].min() >= 100))
    mark = best if fits["."].sum() != fits[","].sum() else None
    return Candidate(parts, sizes, unit, currency, mark), figures


def _are_groups(parts: units.Parts) -> bool:
    plain = parts.digits[~parts.bounded]
    return bool(parts.bounded.any() and plain.nunique() < FEW and parts.digits.nunique() <= MANY)


def _before(name: str, reading: Reading, like: Table | None) -> str | None:
    """The first table's mark. A change to commas between the cells is evidence of its own."""
    if not like or (reading.separator == "," != like.reading.separator):
        return None
    marks = {form.decimal for form in like.forms.values() if form.decimal}
    own = like.forms[name].decimal if name in like.forms else None
    return own or (min(marks) if len(marks) == 1 else None)


def _mark(digits: pd.Series, shared: str | None, reading: Reading) -> str | None:
    """The decimal mark of a column that does not show it, since 1,234 and 1.234 fit both."""
    marked, separator = digits[digits.str.fullmatch(r"[+-]?\d+[.,]\d+")], reading.separator
    if marked.empty:
        return None
    if shared:
        return shared
    example = marked.iloc[0]
    if separator == "," or (
        (separator or reading.header is None) and separator != ";" and "." in example
    ):
        return "."
    question = _("In the column “{column}”, is {example} in the thousands, or has it decimals?")
    own, other = (",", ".") if "," in example else (".", ",")
    raise AmbiguityError(
        question.format(column=digits.name, example=example),
        "decimal",
        {other: _("In the thousands"), own: _("It has decimals")},
    )


def _read(cells: pd.Series, own: Candidate, before: Form | None, mark: str | None) -> Read:
    values = numbers.parse(cells, own.parts.digits, mark or ".") * own.sizes
    values, name = values.where(np.isfinite(values)), str(cells.name)
    signed, bare = cells.str.endswith("%"), own.parts.unit.eq("")
    percent = before.percent if before else bool(signed.mean() > 0.5)
    # 48 among 73% has lost its sign. 0.48 is how a spreadsheet saves the same.
    unsigned = percent & ~signed & (values.abs() > 1)
    values = values.mask(unsigned, values / 100)
    if own.unit and not before and (~bare).mean() > 0.5:  # 1.94 among 191 cm is in another unit
        sizes = values.abs()
        values = values.mask(
            bare & (sizes > 0) & ~sizes.between(sizes[~bare].min() / 10, sizes[~bare].max() * 10)
        )
    converted = values.notna() & (own.sizes.ne(1) | unsigned)
    telling = converted if converted.any() else values.notna() & own.parts.unit.ne("")
    notes = example(name, cells[telling], values, own.unit)
    if len(bounds := cells[own.parts.bounded & values.notna()]):
        note = ngettext(
            "In “{column}”, {count} cell gives only a bound: “{example}” counts as {value}.",
            "In “{column}”, {count:,} cells give only a bound: “{example}” counts as {value}.",
            len(bounds),
        )
        value = number(values[bounds.index[0]], 6)
        notes += (note.format(column=name, count=len(bounds), example=bounds.iloc[0], value=value),)
    return Read(values, Form(Kind.NUMBER, mark, own.unit, own.currency, percent), notes)


def example(name: str, cells: pd.Series, values: pd.Series, unit: str) -> tuple[str, ...]:
    """A note that shows how the first of these cells became a number."""
    note = _("“{column}” is read as numbers: “{example}” counts as {value}.")
    return tuple(
        note.format(
            column=name, example=shorten(cell), value=f"{number(values.loc[n], 5)} {unit}".strip()
        )
        for n, cell in zip(cells.index[:1], cells.iloc[:1], strict=True)
    )
