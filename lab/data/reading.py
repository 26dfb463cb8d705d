"""From an uploaded file to a Table: cells, then the table among them, then typed columns."""

from dataclasses import replace

import pandas as pd

from lab.data import cells, columns, layout, parquet, workbook
from lab.data.table import MAX_BYTES, Reading, Table, TableError, check_size
from lab.text import _

__all__ = ["Reading", "Table", "TableError", "read_table"]


def read_table(content: bytes, filename: str, asked: Reading | None = None) -> Table:
    """Whatever `asked` leaves open is decided from the file, and the table's `reading` says how."""
    asked, name = asked or Reading(), filename.lower()
    if len(content) > MAX_BYTES:
        message = _("The file is larger than {limit} MB, which is the limit.")
        raise TableError(message.format(limit=MAX_BYTES // 2**20))
    if content.startswith(parquet.MARK) or name.endswith(".parquet"):
        return from_frame(parquet.from_parquet(content), filename, asked)
    if content.startswith((workbook.ZIP_MARK, workbook.OLD_MARK)) or name.endswith(".xlsx"):
        grid, reading, sheets = workbook.from_workbook(content, asked)
    else:
        (grid, reading), sheets = cells.from_text(content, asked), ()
    body, header, layout_notes = layout.find_table(grid, asked)
    check_size(*body.shape)
    frame, reading, column_notes = columns.typed(body, replace(reading, header=header))
    return Table(filename, frame, (*layout_notes, *column_notes), reading, sheets)


def from_frame(frame: pd.DataFrame, name: str, asked: Reading | None = None) -> Table:
    """A Table from columns that already have types."""
    asked, names = asked or Reading(), layout.unique_names(map(str, frame.columns))
    typed = {
        new: columns.retyped(old.rename(new), asked)
        for new, (_name, old) in zip(names, frame.items(), strict=True)
    }
    return Table(name, pd.DataFrame(typed), reading=asked)
