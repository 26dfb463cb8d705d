"""From a file's bytes to a grid of text cells, with no guess yet at what they mean."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice

import chardet
import clevercsv
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from lab.data.table import TableError, check_size
from lab.text import _

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252"]
SEPARATORS = [",", ";", "\t", "|", " "]


@dataclass(frozen=True, eq=False)
class Grid:
    cells: pd.DataFrame
    separator: str | None = None  # None for a workbook
    notes: tuple[str, ...] = ()


def from_text(content: bytes) -> Grid:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise TableError(_("This is not text that we can read. Save it as CSV in UTF-8."))
    text = content.decode(found["encoding"], errors="replace")
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=(.)"?.*\n', text):  # Excel's own first line
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text)
    if separator == " ":
        text = re.sub(r"(?m)^ +| +$", "", text)
    return Grid(_split(text, separator), separator)


def _separator(text: str) -> str:
    lines = (" ".join(filter(None, line.split(" "))) for line in text[:30_000].split("\n"))
    sample = "\n".join(islice(filter(None, lines), 60))
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS, method="consistency")
    return str((dialect and dialect.delimiter) or ",")


def _split(text: str, separator: str) -> pd.DataFrame:
    try:
        head = csv.reader(io.StringIO(text[:2_000_000]), delimiter=separator, skipinitialspace=True)
        width = max(map(len, islice(head, 1_000)), default=0)
        if width == 0:
            raise TableError(_("The file is empty."))
        check_size(max(text.count("\n") - 100, 0), width)  # less a margin for titles and notes
        return pd.read_csv(
            io.StringIO(text),
            sep=separator,
            names=range(width),
            dtype="str",
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        if long_row := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
            message = _("Line {line} has {found} cells, but the lines above it have {expected}.")
            expected, line, found = long_row.groups()
            raise TableError(message.format(line=line, found=found, expected=expected)) from None
        raise TableError(_("A cell opens a quotation mark that is never closed.")) from None


def from_workbook(content: bytes) -> Grid:
    """The visible sheet with the most cells."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
        sheet = max(sheets, key=lambda s: s.height * s.width)
    except (CalamineError, ValueError):
        raise TableError(
            _("This workbook cannot be opened. It may be damaged or have a password.")
        ) from None
    check_size(max(sheet.height - 100, 0), sheet.width)
    rows = [[_as_text(cell) for cell in row] for row in sheet.to_python()]
    note = _("Read the largest sheet, “{sheet}”.").format(sheet=sheet.name)
    return Grid(pd.DataFrame(rows, dtype="str"), notes=(note,) if len(shown) > 1 else ())


def _as_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
