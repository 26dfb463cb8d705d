"""Find the table inside a grid of cells: its header, and the titles and notes around it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lab.data import asides, headers
from lab.data.look import HEAD, Look
from lab.data.table import Grid, Table, TableError, no_rows
from lab.text import _, ngettext


def find_table(grid: Grid, like: Table | None) -> tuple[pd.DataFrame, int, list[str]]:
    """The data under their column names, the header's row or 0, and notes on what was left out."""
    asked, cells = grid.reading, _trimmed(grid.cells)
    head = Look(cells.head(HEAD))
    if asked.header is not None:
        above = min(int((cells.index < asked.header - 1).sum()), len(cells) - 1)
        titles, has_header = above, asked.header > 0
    else:
        titles, has_header = (like and headers.as_before(head, like)) or headers.find(head)
    near = Look(cells.iloc[max(titles - 1, 0) : titles + HEAD]) if titles else head
    header, first, last = (
        headers.joined(near, min(titles, 1)) if has_header else ([""] * cells.shape[1], 0, 0)
    )
    start, titles = titles + last, titles - first
    below, notes = cells.iloc[start:], _skipped(titles)
    if first + last > 1:
        notes.append(_("Joined two rows of names into one."))
    if (
        has_header
        and cells.index[start - 1] in grid.short
        and headers.over_row_names(header, below)
    ):
        header = [_("row name"), *header[:-1]]
        notes.append(_("The header is one cell short, so the first column holds the rows' names."))
    body = below
    if not (below.empty or asked.keep_asides):
        body, left_out = asides.without(below, cells.iloc[:start], has_header)
        notes += left_out
    if body.empty:
        raise no_rows()
    row = int(cells.index[titles + first]) + 1 if has_header else 0
    by_place = dict(zip(map(int, body.columns), header, strict=True))
    return _named(body, by_place, grid.cells.shape[1], like).reset_index(drop=True), row, notes


def _trimmed(cells: pd.DataFrame) -> pd.DataFrame:
    """Without spaces around the cells, or blank rows and columns. The rest keep their numbers."""
    columns, filled = {}, np.zeros(len(cells), bool)
    for place, column in cells.items():
        stripped = column.str.strip()
        if (own := pc.binary_length(pa.array(stripped.array)).to_numpy() > 0).any():
            columns[place], filled = stripped, filled | own
    if not columns:
        raise TableError(_("The file is empty."))
    cells = pd.DataFrame(columns, copy=False)
    return cells if filled.all() else cells[filled]


def _named(
    body: pd.DataFrame, header: dict[int, str], width: int, like: Table | None
) -> pd.DataFrame:
    kept = [place for place, name in header.items() if name or body[place].ne("").any()]
    if like and like.reading.header == 0 and not any(header.values()):
        kept = list(range(width))  # one that is blank here still has its name
    names = unique_names((header.get(place, "") for place in range(width)), like)
    return (
        body.reindex(columns=kept, fill_value="")
        .astype("str")
        .set_axis([names[place] for place in kept], axis=1)
    )


def unique_names(names: Iterable[str], like: Table | None = None) -> list[str]:
    """A nameless column is called by its place, and a repeated name gets a number."""
    given = [
        " ".join(name.split()) or _("column {number}").format(number=place)
        for place, name in enumerate(names, 1)
    ]
    if like:  # a first table's names are known in any letter case
        known = {name.lower(): name for name in like.forms}
        given = [name if name in like.forms else known.get(name.lower(), name) for name in given]
    taken, seen, unique = set(given), Counter[str](), []
    for name in given:
        seen[name] += 1
        fresh, repeat = name, seen[name]
        while seen[name] > 1 and fresh in taken:
            fresh, repeat = f"{name} ({repeat})", repeat + 1
        taken.add(fresh)
        unique.append(fresh)
    return unique


def _skipped(titles: int) -> list[str]:
    note = ngettext(
        "Skipped {count} line above the table.", "Skipped {count} lines above the table.", titles
    )
    return [note.format(count=titles)] * bool(titles)
