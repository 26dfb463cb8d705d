"""From a text file's bytes to a grid of cells, with no guess yet at what they mean."""

import csv
import io
import re
from dataclasses import replace
from itertools import islice

import chardet
import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from lab.data.table import MARGIN, Reading, TableError, check_size
from lab.text import _

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252"]
PIECE = 2**22  # bytes parsed at a time
SEPARATORS = [",", ";", "\t", "|", " "]


def from_text(content: bytes, asked: Reading) -> tuple[pd.DataFrame, Reading]:
    """A row for each line, blank ones too, and the encoding and separator that were used."""
    encoding = (
        asked.encoding
        or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)[
            "encoding"
        ]
    )
    if encoding is None:
        raise TableError(_("This is not text that we can read. Save it as CSV in UTF-8."))
    text = content.decode(encoding, errors="replace").removeprefix("\ufeff")
    text = text.replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=([,;\t| ])"?.*\n', text):  # Excel's own first line
        text = text[declared.end() - 1 :]
    separator = asked.separator or (declared[1] if declared else _separator(text))
    return _split(_without_padding(text, separator), separator), replace(
        asked, encoding=encoding, separator=separator
    )


def _separator(text: str) -> str:
    lines = (" ".join(filter(None, line.split(" "))) for line in text[:30_000].split("\n"))
    sample = "\n".join(islice(filter(None, lines), 60)).replace("\\", "")
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS, method="consistency")
    return str((dialect and dialect.delimiter) or ",")


def _without_padding(text: str, separator: str) -> str:
    """Spaces that align columns would make empty cells, and hide an opening quotation mark."""
    if separator == " ":
        return re.sub(r'(?m)("[^"]*")|^ +|( ) +(?! |$)|(?<! ) +$', r"\1\2", text)
    if f'{separator} "' in text[:30_000]:
        return re.sub(r'("[^"]*")|(?<! ) +("[^"]*")', r"\1\2", text)
    return text


def _split(text: str, separator: str) -> pd.DataFrame:
    head = _rows(text[:2_000_000], separator, 1_000)
    widths = [len(row) for row in head if row]
    if not widths:
        raise TableError(_("The file is empty."))
    check_size(max(text.count("\n") - text.count("\n\n") - MARGIN, 0), max(widths))
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    usual, content = (
        int(np.bincount(widths).argmax()),
        (text if text.endswith("\n") else text + "\n").encode(),
    )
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
    cells = _with_uneven(even.set_axis(range(usual), axis=1), uneven, separator, max(widths))
    # An open quotation mark swallows the rest of the file, down to its last line break.
    if (
        cells.iloc[-1].str.endswith("\n").any()
        and not text.rstrip().endswith('"')
        and text.count('"') % 2
    ):
        raise TableError(
            _("Line {line} opens a quotation mark that is never closed.").format(line=len(cells))
        )
    return cells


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


def _with_uneven(
    even: pd.DataFrame, uneven: dict[int, str], separator: str, width: int
) -> pd.DataFrame:
    """Put back the lines that have more or fewer cells than most: titles, notes and short rows."""
    if not uneven:
        return even
    rows = [_rows(line + "\n", separator, 1)[0] for line in uneven.values()]
    for place, row in zip(uneven, rows, strict=True):
        if any(row[width:]):
            message = _("Line {line} has {found} cells, but the lines above it have {expected}.")
            raise TableError(message.format(line=place + 1, found=len(row), expected=width))
    others = pd.DataFrame([(row + [""] * width)[:width] for row in rows], list(uneven), dtype="str")
    even.index = pd.Index(np.delete(np.arange(len(even) + len(others)), list(uneven)))
    return pd.concat([even, others]).sort_index().astype("str").fillna("")
