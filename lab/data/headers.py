"""Where a table's names are: under titles, in one row or two, or nowhere."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from lab.data.look import Look
from lab.data.table import Table

YEAR = r"(18|19|20)\d\d"


def find(head: Look) -> tuple[int, bool]:
    """How many title rows there are, and whether a header follows them."""
    filled = head.filled.sum(axis=1)
    corner = ~head.filled[:, 0]  # often left blank above a column of row labels
    first_wide = int(np.argmax(filled + corner > filled.max() / 2))
    first_full = int(np.argmax(filled + corner >= filled.max()))
    if first_full > first_wide and _evidence(head, first_full) > 0.5:
        return first_full, True
    if _evidence(head, first_wide) > 0:
        return first_wide, True
    # With no header to mark the start, a sparse first row is data unless it is only words.
    only_words = (head.word | ~head.filled)[:first_wide].all(axis=1)
    return [*only_words, False].index(False), False


def as_before(head: Look, like: Table) -> tuple[int, bool] | None:
    """The same for a second table, which may be too short to show it, if the first one tells."""
    names = set(map(str.lower, like.forms))
    known = [
        len(names & {" ".join(cell.lower().split()) for cell in row}) for row in head.text[:20]
    ]
    if 2 * max(known) >= len(names):
        return int(np.argmax(known)), True
    return (0, False) if like.reading.header == 0 and len(head.text) < 5 else None


def _evidence(head: Look, row: int) -> float:
    """From 0 to 1: how unlike the rows below it this row is."""
    words, below = head.word[row], head.text[row + 1 :]
    if not len(below):
        return float(words.any())
    if not (figures := head.figure_columns(row + 1)).any():
        same = below == head.text[row]
        if (again := same.all(axis=1)).mean() < 0.05:  # a header may come again
            same = same[~again]
        recurs = same.any(axis=0) & head.filled[row]
        return float(recurs.mean() < 0.2 and words.any()) / 2
    if _numbered(head.text[row, figures].tolist(), below[0, figures].tolist()):
        return 1.0
    return float(words[figures].mean())


def _numbered(names: list[str], next_row: list[str]) -> bool:
    """Columns are often named by rising years, or 0, 1, 2…"""

    def counts(cells: list[str]) -> bool:
        cells = [cell for cell in cells if cell]
        years = all(re.fullmatch(YEAR, cell) for cell in cells)
        rising = years and len(cells) > 1 and cells == sorted(set(cells))
        return rising or (len(cells) > 2 and cells == [str(n) for n in range(len(cells))])

    return counts(names) and not counts(next_row)


def joined(near: Look, row: int) -> tuple[list[str], int, int]:
    """The names, and how many rows they take: above the header's own, and from it down."""
    own = near.text[row].tolist()
    if row and near.filled[row - 1].sum() > 1:
        above = near.text[row - 1].tolist()
        if (near.filled[row - 1] & ~near.filled[row]).any() or _repeats(own) or _spans(above):
            return _under_groups(above, own), 1, 1
    if (_spans(own) or not all(own[1:])) and row + 2 < len(near.text):
        figures, under = near.figure_columns(row + 2), near.text[row + 1]
        names = _under_groups(own, under.tolist())
        years, later = (
            all(re.fullmatch(YEAR, cell) for cell in cells[figures])
            for cells in (under, near.text[row + 2])
        )
        worded = _spans(own) and figures.any() and near.word[row + 1, figures].mean() > 0.5
        if (worded or (years and not later and figures.sum() > 1)) and not _repeats(names):
            return names, 0, 2
    return own, 0, 1


def _repeats(names: list[str]) -> bool:
    return len(set(filter(None, names))) < len([*filter(None, names)])


def _spans(names: list[str]) -> bool:
    """Whether a name stands over neighbouring columns, as a merged cell does."""
    return any(name and name == following for name, following in pairwise(names))


def _under_groups(groups: list[str], names: list[str]) -> list[str]:
    whole, last = [], ""
    for group, name in zip(groups, names, strict=True):
        last = group or (last if name and not _spans(groups) else "")
        whole.append(name if last == name else f"{last} {name}".strip())
    return whole


def over_row_names(header: list[str], body: pd.DataFrame) -> bool:
    """Whether a header that is one cell short has left out the first column, as R's does."""
    first = body.iloc[:, 0]
    measured = first.str.fullmatch(r"-?\d*[.,]\d+").any()
    return not header[-1] and all(header[:-1]) and first.is_unique and not measured
