"""From an Excel workbook to a grid of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from lab.data.numbers import spelt
from lab.data.table import MARGIN, Grid, Reading, TableError, check_size, check_unpacked
from lab.data.unpacking import DAMAGE, ZIP_MARK
from lab.text import _, ngettext

OLD_MARK = b"\xd0\xcf\x11\xe0"
PIECE = 4_000_000
CELL = re.compile(rb"<(?:\w+:)?c\b([^<>]*)(?<!/)>")
PLACE = re.compile(rb"""\br\s*=\s*["']([A-Za-z]+)(\d{1,9})""")
SHARED = re.compile(rb"""\bt\s*=\s*["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})""")


def from_workbook(content: bytes, asked: Reading) -> Grid:
    """The sheet asked for, or else the visible one with the most cells; and all their names."""
    try:
        if content.startswith(ZIP_MARK):
            _check_before_unpacking(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [
            each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
        ]
        names = [asked.sheet] if asked.sheet in shown else shown
        sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in names)
        sheet = max(sheets, key=lambda each: each.height * each.width)
        check_size(max(sheet.height - MARGIN, 0), sheet.width)
        rows = np.array([list(map(spelt, row)) for row in sheet.to_python()], object, ndmin=2)
        filled = _unmerged(rows, sheet)
    except (CalamineError, OverflowError, *DAMAGE):
        raise TableError(
            _(
                "This workbook cannot be opened. It may be damaged or have a password; save it as "
                ".xlsx."
            )
        ) from None
    cells = pd.DataFrame(rows, dtype="str")
    first_row = sheet.start[0] if sheet.start else 0
    note = ngettext(
        "Filled in {count} merged cell.", "Filled in {count:,} merged cells.", filled
    ).format(count=filled)
    reading = replace(asked, sheet=sheet.name)
    return Grid(
        cells.set_axis(cells.index + first_row), reading, tuple(shown), (note,) * bool(filled)
    )


def _unmerged(cells: np.ndarray, sheet: CalamineSheet) -> int:
    """Give each merged cell's text to all that it covers, and count those that were filled in.

    A title, alone in its row, stays one cell.
    """
    (top, left), filled, room = sheet.start or (0, 0), 0, 2 * cells.size
    for (r0, c0), (r1, c1) in sheet.merged_cell_ranges:
        block = cells[r0 - top : r1 - top + 1, c0 - left : c1 - left + 1]
        if r0 < top or c0 < left or not block.size or not block[0, 0]:
            continue
        if (room := room - block.size) < 0:  # ranges that overlap
            raise ValueError
        if not (c0 == left and c1 > c0 and (cells[r0 - top] != "").sum() == 1):
            block[:] = block[0, 0]
            filled += block.size - 1
    return filled


def _check_before_unpacking(archive: zipfile.ZipFile) -> None:
    """The reader makes room for every cell up to the furthest, and copies a text for each use."""
    if "xl/workbook.xml" not in map(str.lower, archive.namelist()):
        raise ValueError
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    lengths = [
        len(text)
        for name in archive.namelist()
        if name.lower().endswith("sharedstrings.xml")
        for piece in _pieces(archive, name, b"si>")
        for text in re.split(rb"</(?:\w+:)?si>", piece)[:-1]
    ]
    for name in archive.namelist():
        rows = columns = letters = cells = 0
        for piece in (
            _pieces(archive, name, b"c>")
            if name.lower().endswith(".xml") and "chain" not in name.lower()
            else ()
        ):
            found = CELL.findall(piece)
            places = PLACE.findall(b" ".join(found))
            rows = max(rows, *(int(row) for _column, row in places), 0)
            columns = max(columns, *map(_column_number, {column for column, _row in places}), 0)
            letters += sum(lengths[n] for n in map(int, SHARED.findall(piece)) if n < len(lengths))
            cells += len(found)
            check_size(max(rows - MARGIN, 0), columns, cells)
            check_unpacked(letters)


def _pieces(archive: zipfile.ZipFile, name: str, ending: bytes) -> Iterator[bytes]:
    with archive.open(name) as member:
        rest = b""
        while piece := member.read(PIECE):
            whole, mark, tail = piece.rpartition(ending)
            yield rest + whole + mark if mark else b""
            rest = tail if mark else rest + tail
        yield rest


def _column_number(letters: bytes) -> int:
    return sum(
        (letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:7]))
    )
