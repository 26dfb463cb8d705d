"""Find the table inside a grid of cells: its header, and the titles and notes around it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import compress

import numpy as np
import pandas as pd

from lab.data import missing
from lab.data.table import Reading, TableError
from lab.text import _, ngettext

HEAD = 200  # rows enough to tell what each column holds
FIGURE = r"^[^\pL\d]{0,4}\d[\d\s\pP\pSTZeE]*$"  # a number or a date, however it is punctuated
TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|합계|총계):?", re.IGNORECASE)


def find_table(cells: pd.DataFrame, asked: Reading) -> tuple[pd.DataFrame, int, list[str]]:
    """The data under their column names, the header's row or 0, and notes on what was left out."""
    cells = pd.DataFrame({place: column.str.strip() for place, column in cells.items()})
    filled = cells.ne("").to_numpy(dtype=bool)
    if not filled.any():
        raise TableError(_("The file is empty."))
    if not (filled.any(axis=1).all() and filled.any(axis=0).all()):
        cells = cells.iloc[np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))]
    if asked.header is None:
        titles, has_header = _top(cells.head(HEAD))
    else:
        titles, has_header = (
            min(int((cells.index < asked.header - 1).sum()), len(cells) - 1),
            asked.header > 0,
        )
    header = cells.iloc[titles].tolist() if has_header else [""] * cells.shape[1]
    if titles and has_header:
        header = _under_groups(cells.iloc[titles - 1], cells.iloc[titles])
    below = cells.iloc[titles + has_header :]
    body = below if below.empty or asked.keep_asides else _without_asides(below, header)
    if body.empty:
        raise TableError(_("The file has column names but no rows of data."))
    used = [
        bool(name or body[place].ne("").any()) for place, name in zip(body, header, strict=True)
    ]
    body = (body if all(used) else body.loc[:, used]).set_axis(
        unique_names(compress(header, used)), axis=1
    )
    row = int(cells.index[titles]) + 1 if has_header else 0
    return body.reset_index(drop=True), row, _notes(titles, len(below) - len(body))


def _under_groups(above: pd.Series, header: pd.Series) -> list[str]:
    """A header takes in the row above it, if that names a column which it leaves blank."""
    if above.ne("").sum() < 2 or not (above.ne("") & header.eq("")).any():
        return header.tolist()
    groups = above.mask(above.eq("") & header.ne("")).ffill().fillna("")
    return (groups + " " + header).str.strip().tolist()


def _figure_columns(rows: pd.DataFrame) -> pd.Series:
    cells = pd.Series(rows.to_numpy().ravel(), dtype="str")
    figures, present = (
        each.to_numpy().reshape(rows.shape).sum(axis=0)
        for each in (cells.str.contains(FIGURE), ~missing.possible(cells))
    )
    return pd.Series(figures > present / 2, rows.columns)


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
    dashes = body.iloc[0].isin(["", "-"]).all()
    if dashes or (
        figures.sum() > 1 and _words(first).any() and not first.str.contains(FIGURE).any()
    ):
        body = body.iloc[1:]
    if body.empty:
        return body
    suspects = body[body.iloc[:, -1] == header[-1]] if any(header) else body.iloc[:0]
    if len(repeats := suspects.index[suspects.eq(header).all(axis=1)]):
        body = body.drop(repeats)
    end = len(body)
    while end > max(1, len(body) - HEAD) and _is_footer(
        body.iloc[max(end - HEAD, 0) : end], figures
    ):
        end -= 1
    return body.iloc[:end]


def _is_footer(body: pd.DataFrame, figures: pd.Series) -> bool:
    """Whether the last row is a total, or a lone remark."""
    last = body.iloc[-1]
    place = int(last.ne("").argmax())
    label = str(last.iloc[place])
    if body.shape[1] == 1 or not _words(last).iloc[place] or body.iloc[:-1, place].eq(label).any():
        return False
    alone = last.ne("").sum() == 1
    set_apart = body.index[-1] - body.index[-2] > 1
    sentence = bool(re.search(r"^[#*`(]|:|(\S+ ){4}", label))
    return bool(
        TOTAL.fullmatch(label) or (alone and (figures.iloc[place] or set_apart or sentence))
    )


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


def _notes(titles: int, asides: int) -> list[str]:
    notes = []
    if titles:
        skipped = ngettext(
            "Skipped {count} line above the table.",
            "Skipped {count} lines above the table.",
            titles,
        )
        notes.append(skipped.format(count=titles))
    if asides:
        left_out = ngettext(
            "Left out {count} row that is not data (units, a total or a note).",
            "Left out {count} rows that are not data (units, totals or notes).",
            asides,
        )
        notes.append(left_out.format(count=asides))
    return notes
