"""From delimited text to a grid of cells, with no guess yet at what they mean."""

import csv
import io
import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from lab.data import separators
from lab.data.table import MARGIN, MAX_CELLS, MAX_ROWS, Grid, Reading, Table, TableError, check_size
from lab.text import _

CODE = r"(?i:insert into|create table)\b|\s*\w+ (=|<-) \S|[-+\d.]+( [1-9]\d*:-?\d(\.\d+)?){2,} *$"
PIECE = 2**22  # bytes parsed at a time


def from_text(text: str, asked: Reading, like: Table | None) -> Grid:
    text, separator = separators.tidied(
        text, asked.separator or (_as_before(text, like) if like else None)
    )
    cells, short = _split(text, separator)
    return Grid(cells, replace(asked, separator=separator), short=short)


def _as_before(text: str, like: Table) -> str | None:
    """The separator that gives the first table's columns. A row or two are too few to sniff."""
    names, best = set(map(str.lower, like.forms)), (0, "")
    for separator in filter(None, [like.reading.separator, *separators.SEPARATORS[:4]]):
        for line in text[:30_000].strip().split("\n")[:10]:
            row = [cell.strip('" ').lower() for cell in line.split(separator)]
            fits = like.reading.header == 0 and len(names) - len(row) in (0, 1)
            if (count := len(row) if fits else len(names.intersection(row))) > best[0]:
                best = count, separator
    return best[1] or None


def check_is_table(start: str, table: Table) -> None:
    """Any text splits somehow. Prose and code have no numbers, and no two lines alike."""
    lines = start.strip().split("\n")[:50]
    if sum(bool(re.match(CODE, line)) for line in lines) > len(lines) / 2:
        raise TableError(_("This is code or a list of pairs, not a table. Save the data as CSV."))
    if table.frame.select_dtypes(exclude="category").count().any():
        return
    separator = table.reading.separator or ","
    sample = separators.tidied(start, separator)[0]
    widths = np.bincount([len(row) for row in _rows(sample, separator, 200) if row] or [0])
    if widths.argmax() < 2 or widths.max() < (0.9 if separator == " " else 0.6) * widths.sum():
        raise TableError(_("This is text, but not a table: its lines do not fall into columns."))


def _count_rows(text: str, content: bytes, separator: str, width: int) -> int:
    """Roughly, unless that is past a limit: blank lines and breaks inside cells are no rows."""
    lines = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
    if lines <= min(MAX_ROWS, MAX_CELLS // width):
        return lines
    if '"' in text:
        text = re.sub(rf'"(?<![^\n{separator}]")[^"]*+(?:""[^"]*+)*+"', "x", text)
    return text.count("\n") - text.count("\n\n")


def _split(text: str, separator: str) -> tuple[pd.DataFrame, frozenset[int]]:
    widths = [len(row) for row in _rows(text[:2_000_000], separator, 1_000) if row]
    if not widths:
        raise TableError(_("The file is empty."))
    usual = int(np.bincount(widths).argmax())
    content = (text if text.endswith("\n") else text + "\n").encode()
    check_size(max(_count_rows(text, content, separator, max(widths)) - MARGIN, 0), max(widths))
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    names, quoted = list(map(str, range(usual))), '"' in text
    # Pieces stay in the processor's cache, but a quoted cell could run past the end of one.
    piece = len(content) + 1 if quoted else PIECE
    try:
        even = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=piece),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        ).to_pandas()
    except pa.ArrowInvalid:
        raise TableError(_("A line is longer than 4 MB, which is the limit.")) from None
    rows = {place: _rows(line + "\n", separator, 1)[0] for place, line in uneven.items()}
    if separator == "\t":  # a tab pressed twice, to line the columns up
        rows |= {
            n: own
            for n, row in rows.items()
            if len(own := [*filter(None, row)]) == usual and row[-1]
        }
    cells = _with_uneven(even.set_axis(range(usual), axis=1), rows, max(widths))
    # An open quotation mark swallows the rest of the file, down to its last line break.
    if (
        quoted
        and cells.iloc[-1].str.endswith("\n").any()
        and not text.rstrip().endswith('"')
        and text.count('"') % 2
    ):
        raise TableError(
            _("Line {line} opens a quotation mark that is never closed.").format(line=len(cells))
        )
    return cells, frozenset(place for place, row in rows.items() if len(row) == usual - 1)


def _rows(text: str, separator: str, most: int) -> list[list[str]]:
    try:
        return list(islice(csv.reader(io.StringIO(text), delimiter=separator), most))
    except csv.Error:
        raise TableError(
            _(
                "A cell is longer than 131,072 letters, or opens a quotation mark that is never "
                "closed."
            )
        ) from None


def _with_uneven(even: pd.DataFrame, uneven: dict[int, list[str]], width: int) -> pd.DataFrame:
    """Put back the lines that have more or fewer cells than most: titles, notes and short rows."""
    if not uneven:
        return even
    for place, row in uneven.items():
        if any(row[width:]):
            message = _("Line {line} has {found} cells, but the lines above it have {expected}.")
            raise TableError(message.format(line=place + 1, found=len(row), expected=width))
    others = pd.DataFrame(
        [(row + [""] * width)[:width] for row in uneven.values()], list(uneven), dtype="str"
    )
    even.index = pd.Index(np.delete(np.arange(len(even) + len(others)), list(uneven)))
    return pd.concat([even, others]).sort_index().astype("str").fillna("")
