"""From an uploaded file to a Table: unpack it, make cells, find the table, type its columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import pandas as pd

from lab.data import cells, columns, decoding, layout, parquet, records, stored, unpacking, workbook
from lab.data.table import Grid, Kind, Reading, Table, TableError, check_bytes, check_size, no_rows

__all__ = ["Reading", "Table", "TableError", "read_table"]

WITHIN = " › "  # between a workbook in a zip and one of its sheets


def read_table(
    content: bytes, filename: str, asked: Reading | None = None, like: Table | None = None
) -> Table:
    """Whatever `asked` leaves open is decided from the file, and the table's `reading` says how.

    A table that is read `like` another takes that one's kinds, units and codes for missing cells,
    and its marks and orders wherever this file does not show its own.
    """
    asked = asked or Reading()
    check_bytes(len(content))
    if like:
        asked = replace(asked, missing=(*like.reading.missing, *asked.missing))
    member, _mark, sheet = (asked.sheet or "").partition(WITHIN)
    file = unpacking.unpacked(content, filename, member)
    if not file.others:
        return replace(_read(file, asked, like), name=filename)
    with _offering(file.others):
        table = _read(file, replace(asked, sheet=sheet or None), like)
    own = {each: file.name + WITHIN + each for each in table.sheets if len(table.sheets) > 1}
    sheets = [
        each for name in file.others for each in (name == file.name and own.values()) or [name]
    ]
    reading = replace(table.reading, sheet=own.get(table.reading.sheet or "", file.name))
    return replace(table, name=filename, reading=reading, sheets=tuple(sheets))


@contextmanager
def _offering(sheets: tuple[str, ...]) -> Iterator[None]:
    try:
        yield
    except TableError as error:
        error.sheets = sheets
        raise


def _read(file: unpacking.File, asked: Reading, like: Table | None) -> Table:
    content, name = file.content, file.name.lower()
    if content.startswith(parquet.MARK) or name.endswith(".parquet"):
        return from_frame(parquet.from_parquet(content), name, asked, like)
    if content.startswith((unpacking.ZIP_MARK, workbook.OLD_MARK)) or name.endswith(".xlsx"):
        with _offering((grid := workbook.from_workbook(content, asked)).sheets):
            return _from_grid(grid, like)
    text, encoding = decoding.decode(
        content, asked.encoding, like.reading.encoding if like else None
    )
    reading = replace(asked, encoding=encoding)
    doubt = () if asked.encoding else decoding.doubt(text, encoding)
    if records.is_json(text, name):
        table = _from_records(records.from_json(text, one_will_do=bool(like)), {}, reading, like)
    elif records.is_arff(text):
        table = _from_records(*records.from_arff(text), reading, like)
    else:
        grid, text = cells.from_text(text, reading, like), text[:30_000]  # the rest can go
        table = _from_grid(grid, like)
        if not (asked.separator or like):
            cells.check_is_table(text, table)
    return replace(table, notes=(*table.notes, *doubt))


def _from_grid(grid: Grid, like: Table | None) -> Table:
    body, header, notes = layout.find_table(grid, like)
    check_size(*body.shape)
    table = columns.typed(body, replace(grid.reading, header=header), like)
    return replace(table, notes=(*grid.notes, *notes, *table.notes), sheets=grid.sheets)


def _from_records(
    body: pd.DataFrame, declared: dict[int, Kind], reading: Reading, like: Table | None
) -> Table:
    if body.empty:
        raise no_rows()
    names = layout.unique_names(body.columns, like)
    kinds = {} if like else {names[place]: kind for place, kind in declared.items()}
    reading = replace(reading, kinds=kinds | dict(reading.kinds))
    return columns.typed(body.set_axis(names, axis=1), reading, like)


def from_frame(
    frame: pd.DataFrame, name: str, asked: Reading | None = None, like: Table | None = None
) -> Table:
    """A Table from columns that already have types."""
    asked, names = asked or Reading(), layout.unique_names(map(str, frame.columns), like)
    kinds = columns.wanted_kinds(asked, like)
    ready = {
        new: stored.prepared(old.rename(new), kinds.get(new))
        for new, (_name, old) in zip(names, frame.items(), strict=True)
    }
    return replace(columns.typed(pd.DataFrame(ready), asked, like), name=name)
