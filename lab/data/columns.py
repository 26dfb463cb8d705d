"""Give each column its kind: number, date or category."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from lab.data import dates, missing, numbers
from lab.data.table import AmbiguityError, Kind, Reading
from lab.text import _, ngettext, shorten

GLANCE = 300  # cells, from all along a column, that can rule a kind out


def typed(cells: pd.DataFrame, reading: Reading) -> tuple[pd.DataFrame, Reading, list[str]]:
    """The typed table, the marks and orders used, and a note for each column with odd cells."""
    text = {
        str(name): column.mask(column.isin(reading.missing), "") if reading.missing else column
        for name, column in cells.items()
    }
    open_to = {
        kind: [name for name in text if reading.kinds.get(name, kind) is kind] for kind in Kind
    }
    for name in [
        name
        for name in open_to[Kind.NUMBER]
        if name not in reading.kinds and _are_codes(text[name])
    ]:
        open_to[Kind.NUMBER].remove(name)
    plain = {
        name: values
        for name in open_to[Kind.NUMBER]
        if reading.decimal != "," and (values := numbers.plain(text[name])) is not None
    }
    present = {
        name: _present(column)
        for name, column in text.items()
        if name not in plain and (name in reading.kinds or _has_digits(column))
    }
    pointed = any((values.head(GLANCE) % 1 > 0).any() for values in plain.values())
    found, decimal = _numbers(
        {name: present[name] for name in open_to[Kind.NUMBER] if name in present},
        reading,
        pointed,
    )
    gaps = set(missing.CERTAIN)
    for name in found:  # a doubtful word means missing only if the number columns use it so
        gaps.update(text[name].drop(present[name].index).str.lower().unique())
    days, order = _dates(
        {
            name: present[name]
            for name in open_to[Kind.DATE]
            if name in present and name not in found
        },
        reading,
    )
    odd = [present[name][values.isna()] for name, values in (found | days).items()]
    done = plain | {name: values.reindex(cells.index) for name, values in (found | days).items()}
    frame = pd.DataFrame(
        {
            name: _without_codes(done[name], reading)
            if name in done
            else categories(text[name], gaps)
            for name in text
        },
        copy=False,
    )
    return (
        frame,
        replace(reading, decimal=decimal, date_order=order),
        [_odd_cells(strays) for strays in odd if len(strays)],
    )


def _nearly_all(count: int, total: int) -> bool:
    return count >= 0.9 * total or (count == total - 1 and count >= 4)


def _glance(column: pd.Series) -> pd.Series:
    return column.iloc[:: len(column) // GLANCE + 1]


def _are_codes(column: pd.Series) -> bool:
    """Such as postcodes: whole numbers of one length, some of which begin with a zero."""
    few = _glance(column)
    padded = few.str.fullmatch(r"0\d{4,}")
    return bool(padded.any() and few[few != ""].str.len().nunique() == 1)


def _present(column: pd.Series) -> pd.Series:
    return column[~missing.possible(column)]


def _has_digits(column: pd.Series) -> bool:
    few = _present(_glance(column))
    return bool(few.str.contains(r"\d").sum() >= len(few) / 2)


def _numbers(
    present: Mapping[str, pd.Series], reading: Reading, pointed: bool
) -> tuple[dict[str, pd.Series], str]:
    digits, marks = {}, dict[str, str]()
    for name, column in present.items():
        if (
            name in reading.kinds
            or max(numbers.fits(numbers.bare(few := _glance(column))).values()) >= len(few) / 2
        ):
            fits = numbers.fits(bare := numbers.bare(column))
            if name in reading.kinds or _nearly_all(max(fits.values()), len(column)):
                digits[name] = bare
                marks |= {name: max(fits, key=fits.__getitem__)} if fits["."] != fits[","] else {}
    shown = set(marks.values()) | ({"."} if pointed else set())
    shared = reading.decimal or (min(shown) if len(shown) == 1 and reading.separator else None)
    # A mark that was chosen by hand overrules the cells, unless they are a workbook's own numbers.
    forced = reading.decimal if reading.separator else None
    used = {
        name: forced or marks.get(name) or _mark(bare, shared, reading.separator)
        for name, bare in digits.items()
    }
    return {
        name: numbers.parse(present[name], digits[name], mark) for name, mark in used.items()
    }, shared or min(shown, default=".")


def _mark(digits: pd.Series, shared: str | None, separator: str | None) -> str:
    """The decimal mark of a column that does not show it, since 1,234 and 1.234 fit both."""
    marked = digits[digits.str.fullmatch(r"[+-]?\d+[.,]\d+")]
    if marked.empty:
        return "."
    if shared:
        return shared
    if separator == "," or (separator not in (";", None) and "." in marked.iloc[0]):
        return "."
    example = marked.iloc[0]
    question = _("In the column “{column}”, is {example} in the thousands, or has it decimals?")
    own, other = (",", ".") if "," in example else (".", ",")
    raise AmbiguityError(
        question.format(column=digits.name, example=example),
        "decimal",
        {other: _("In the thousands"), own: _("It has decimals")},
    )


def _dates(
    present: Mapping[str, pd.Series], reading: Reading
) -> tuple[dict[str, pd.Series], str | None]:
    found = {
        name: column
        for name, column in present.items()
        if name in reading.kinds
        or (
            dates.look_like(_glance(column)).mean() > 0.5
            and _nearly_all(dates.look_like(column).sum(), len(column))
        )
    }
    orders = {name: dates.order_shown(column) for name, column in found.items()}
    shared = reading.date_order or next(filter(None, orders.values()), None)
    parsed = {
        name: dates.parse(column, reading.date_order or orders[name] or shared)
        for name, column in found.items()
    }
    return {
        name: days
        for name, days in parsed.items()
        if name in reading.kinds or reading.date_order or _nearly_all(days.count(), len(days))
    }, shared


def _without_codes(values: pd.Series, reading: Reading) -> pd.Series:
    """A code such as −999 also stands for −999.0, however the file spells it."""
    if not reading.missing or values.dtype.kind != "f":
        return values
    codes = pd.Series(reading.missing, dtype="str")
    return values.mask(values.isin(numbers.parse(codes, numbers.bare(codes), ".")))


def categories(cells: pd.Series, gaps: Collection[str]) -> pd.Series:
    """Yes, yes and YES are one category, under its commonest spelling."""
    places, spellings = pd.factorize(cells)
    return _tidied(pd.Series(spellings, dtype="str"), places, gaps).set_axis(cells.index)


def _tidied(spellings: pd.Series, places: np.ndarray, gaps: Collection[str]) -> pd.Series:
    """`places` gives each row's spelling, or −1."""
    commonest = (
        spellings.str.strip()
        .str.normalize("NFC")
        .iloc[np.argsort(-np.bincount(places + 1, minlength=len(spellings) + 1)[1:], kind="stable")]
    )
    keys = commonest.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True)
    # Single letters are codes, and their case often is the difference (g and G).
    if keys.str.len().max() > 1 or keys.str.lower().nunique() <= 2:
        keys = keys.str.lower()
    usual = commonest.groupby(keys).transform("first").mask(keys.str.lower().isin(gaps))
    codes, levels = pd.factorize(usual.sort_index(), sort=True)
    return pd.Series(
        pd.Categorical.from_codes(np.append(codes, -1)[places], levels)
    ).cat.remove_unused_categories()


def retyped(column: pd.Series, reading: Reading) -> pd.Series:
    """A column that came with a type, in one of our three."""
    kind, wanted = pd.api.types.infer_dtype(column), reading.kinds.get(str(column.name))
    if kind in ("datetime64", "datetime", "date") and wanted in (None, Kind.DATE):
        return pd.to_datetime(column, utc=True, errors="coerce").dt.tz_localize(None)
    if kind in ("integer", "floating", "decimal", "empty") and wanted in (None, Kind.NUMBER):
        values = column.astype("float64")
        return _without_codes(values.where(np.isfinite(values)), reading)
    places, distinct = pd.factorize(column)
    spellings = pd.Series(
        [str(each).removesuffix(".0" * isinstance(each, float)) for each in distinct], dtype="str"
    )
    words = _tidied(spellings, places, {"", *map(str.lower, reading.missing)}).set_axis(
        column.index
    )
    if wanted in (None, Kind.CATEGORY):
        return words
    return typed(words.astype("str").fillna("").to_frame(column.name), reading)[0].iloc[:, 0]


def _odd_cells(strays: pd.Series) -> str:
    note = ngettext(
        "In “{column}”, {count} cell is unlike the rest and counts as missing: “{example}”.",
        "In “{column}”, {count:,} cells are unlike the rest and count as missing, such as "
        "“{example}”.",
        len(strays),
    )
    return note.format(column=strays.name, count=len(strays), example=shorten(strays.iloc[0]))
