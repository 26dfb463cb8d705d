"""Find the table inside a grid of cells: its header, and the titles and notes around it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import compress

import numpy as np
import pandas as pd

from lab.data import missing
from lab.data.table import TableError
from lab.text import _, ngettext

HEAD = 200  # rows enough to tell what each column holds
FIGURE = r"^[^\pL\d]{0,4}\d[\d\s\pP\pSTZeE]*$"  # a number or a date, however it is punctuated
TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|합계|총계):?", re.IGNORECASE)


def find_table(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The data rows under their column names, and a note on each thing that was left out."""
    cells = cells.apply(lambda column: column.str.strip())
    filled = cells.ne("")
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    if cells.empty:
        raise TableError(_("The file is empty."))
    titles, has_header = _top(cells.head(HEAD))
    header = cells.iloc[titles].tolist() if has_header else [""] * cells.shape[1]
    below = cells.iloc[titles + has_header :]
    body = _without_asides(below, header) if len(below) else below
    if body.empty:
        raise TableError(_("The file has column names but no rows of data."))
    used = [
        bool(name) or body[place].ne("").any() for place, name in zip(body, header, strict=True)
    ]
    body = body.loc[:, used].set_axis(unique_names(compress(header, used)), axis=1)
    return body.reset_index(drop=True), _notes(titles, has_header, len(below) - len(body))


def _figure_columns(rows: pd.DataFrame) -> pd.Series:
    figures = rows.apply(lambda column: column.str.contains(FIGURE)).sum()
    present = rows.apply(lambda column: ~missing.possible(column)).sum()
    return pd.Series(figures > present / 2)


def _words(row: pd.Series) -> pd.Series:
    return ~row.str.contains(FIGURE) & ~missing.possible(row)


def _top(head: pd.DataFrame) -> tuple[int, bool]:
    """How many title rows there are, and whether a header follows them."""
    filled = head.ne("").sum(axis=1).to_numpy()
    corner = head.iloc[:, 0].eq("").to_numpy()  # often left blank above a column of row labels
    first_wide = int(np.argmax(filled + corner > filled.max() / 2))
    first_full = int(np.argmax(filled + corner >= filled.max()))
    if first_full > first_wide and _header_evidence(head.iloc[first_full:]) > 0.5:
        return first_full, True
    if _header_evidence(head.iloc[first_wide:]) > 0:
        return first_wide, True
    # With no header to mark the start, a sparse first row is data unless it is only words.
    only_words = [(_words(row) | row.eq("")).all() for _place, row in head[:first_wide].iterrows()]
    return [*only_words, False].index(False), False


def _header_evidence(rows: pd.DataFrame) -> float:
    """From 0 to 1: how unlike the rows below it the first row is."""
    row, below = rows.iloc[0], rows.iloc[1:]
    if below.empty:
        return float(_words(row).any())
    figures = _figure_columns(below)
    if not figures.any():
        recurs = below.eq(row).any() & row.ne("")
        return float(recurs.mean() < 0.2 and _words(row).any()) / 2
    if _numbered(row[figures].tolist(), below.loc[:, figures].iloc[0].tolist()):
        return 1.0
    return float(_words(row[figures]).mean())


def _numbered(names: list[str], next_row: list[str]) -> bool:
    """Columns are often named by rising years, or 0, 1, 2…"""

    def counts(cells: list[str]) -> bool:
        cells = [cell for cell in cells if cell]
        years = all(re.fullmatch(r"(18|19|20)\d\d", cell) for cell in cells)
        rising = years and len(cells) > 1 and cells == sorted(set(cells))
        return rising or (len(cells) > 2 and cells == [str(n) for n in range(len(cells))])

    return counts(names) and not counts(next_row)


def _without_asides(body: pd.DataFrame, header: list[str]) -> pd.DataFrame:
    """Leave out a row of units, repeats of the header, a total and notes at the foot."""
    figures = _figure_columns(body.head(HEAD))
    first = body.iloc[0][figures]
    units = figures.sum() > 1 and _words(first).any() and not first.str.contains(FIGURE).any()
    if units:
        body = body.iloc[1:]
    body = body[body.ne(header).any(axis=1)]
    end = len(body)
    while end > max(1, len(body) - HEAD) and _is_footer(body.iloc[:end], bool(figures.iloc[0])):
        end -= 1
    return body.iloc[:end]


def _is_footer(body: pd.DataFrame, figures_first: bool) -> bool:
    last = body.iloc[-1]
    label = last.iloc[0]
    if body.shape[1] == 1 or not _words(last).iloc[0] or body.iloc[:-1, 0].eq(label).any():
        return False
    alone = last.ne("").sum() == 1
    set_apart = body.index[-1] - body.index[-2] > 1
    sentence = bool(re.search(r"^[#*`(]|:|(\S+ ){4}", label))
    return bool(TOTAL.fullmatch(label)) or (alone and (figures_first or set_apart or sentence))


def unique_names(names: Iterable[str]) -> list[str]:
    """A nameless column is called by its place, and a repeated name gets a number."""
    given = [
        " ".join(name.split()) or _("column {number}").format(number=place)
        for place, name in enumerate(names, 1)
    ]
    taken, seen, unique = set(given), Counter[str](), []
    for name in given:
        seen[name] += 1
        fresh, repeat = name, seen[name]
        while seen[name] > 1 and fresh in taken:
            fresh, repeat = f"{name} ({repeat})", repeat + 1
        taken.add(fresh)
        unique.append(fresh)
    return unique


def _notes(titles: int, has_header: bool, asides: int) -> list[str]:
    notes = []
    if titles:
        skipped = ngettext(
            "Skipped {count} line above the table.",
            "Skipped {count} lines above the table.",
            titles,
        )
        notes.append(skipped.format(count=titles))
    if not has_header:
        notes.append(_("Found no header row, so the columns are numbered."))
    if asides:
        left_out = ngettext(
            "Left out {count} row that is not data (units, a total or a note).",
            "Left out {count} rows that are not data (units, totals or notes).",
            asides,
        )
        notes.append(left_out.format(count=asides))
    return notes
