"""Give each column of text its kind: number, date or category."""

from collections.abc import Mapping

import pandas as pd

from lab.data import dates, missing, numbers
from lab.data.table import AmbiguityError
from lab.text import _, ngettext, shorten


def typed(
    cells: pd.DataFrame, separator: str | None, answers: Mapping[str, str]
) -> tuple[pd.DataFrame, list[str]]:
    """The typed table, and a note for each column with cells that had to become missing."""
    present = {str(name): column[~missing.possible(column)] for name, column in cells.items()}
    found = _numbers(present, separator, answers.get("decimal"))
    gaps = set(missing.CERTAIN)
    for name in found:  # a doubtful word means missing only if the number columns use it so
        gaps.update(cells[name].drop(present[name].index).str.lower().unique())
    found |= _dates({n: c for n, c in present.items() if n not in found}, answers.get("date_order"))
    frame = pd.DataFrame(
        {
            name: found[name].reindex(cells.index)
            if name in found
            else categories(cells[name], gaps)
            for name in present
        }
    )
    odd = {name: present[name][values.isna()] for name, values in found.items()}
    return frame, [_odd_cells(strays) for strays in odd.values() if len(strays)]


def _nearly_all(count: int, total: int) -> bool:
    return count >= 0.9 * total or (count == total - 1 and count >= 4)


def _numbers(
    present: Mapping[str, pd.Series], separator: str | None, answer: str | None
) -> dict[str, pd.Series]:
    digits, marks = {}, {}
    for name, column in present.items():
        bare = numbers.bare(column)
        fits = numbers.fits(bare)
        if _nearly_all(max(fits.values()), len(column)):
            digits[name] = bare
            if fits["."] != fits[","]:
                marks[name] = max(fits, key=fits.__getitem__)
    elsewhere = set(marks.values())
    shared = answer or (elsewhere.pop() if len(elsewhere) == 1 else None)
    return {
        name: numbers.parse(present[name], bare, marks.get(name) or _mark(bare, shared, separator))
        for name, bare in digits.items()
    }


def _mark(digits: pd.Series, shared: str | None, separator: str | None) -> str:
    """The decimal mark of a column that does not show it, since 1,234 and 1.234 fit both."""
    marked = digits[digits.str.fullmatch(r"[+-]?\d+[.,]\d+")]
    if marked.empty or (separator is None and "." in marked.iloc[0]):  # a workbook's own numbers
        return "."
    if shared:
        return shared
    if separator == "," or (separator != ";" and "." in marked.iloc[0]):
        return "."
    example = marked.iloc[0]
    question = _("In the column “{column}”, is {example} in the thousands, or has it decimals?")
    own, other = (",", ".") if "," in example else (".", ",")
    raise AmbiguityError(
        question.format(column=digits.name, example=example),
        "decimal",
        {other: _("In the thousands"), own: _("It has decimals")},
    )


def _dates(present: Mapping[str, pd.Series], answer: str | None) -> dict[str, pd.Series]:
    found = {n: c for n, c in present.items() if _nearly_all(dates.look_like(c).sum(), len(c))}
    orders = {name: dates.order_shown(column) for name, column in found.items()}
    shared = answer or next(filter(None, orders.values()), None)
    parsed = {name: dates.parse(column, orders[name] or shared) for name, column in found.items()}
    return {name: c for name, c in parsed.items() if _nearly_all(c.count(), len(c))}


def categories(cells: pd.Series, gaps: set[str] | frozenset[str]) -> pd.Series:
    """Yes, yes and YES are one category, under its commonest spelling."""
    spellings = cells.value_counts().index.to_series()
    keys = spellings.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True)
    # Single letters are codes, and their case often is the difference (g and G).
    if keys.str.len().max() > 1 or keys.str.lower().nunique() <= 2:
        keys = keys.str.lower()
    usual = spellings.groupby(keys).transform("first").mask(keys.str.lower().isin(gaps))
    return cells.map(usual).astype("str").astype("category")


def _odd_cells(strays: pd.Series) -> str:
    note = ngettext(
        "In “{column}”, {count} cell is unlike the rest and counts as missing: “{example}”.",
        "In “{column}”, {count:,} cells are unlike the rest and count as missing, such as "
        "“{example}”.",
        len(strays),
    )
    return note.format(column=strays.name, count=len(strays), example=shorten(strays.iloc[0]))
