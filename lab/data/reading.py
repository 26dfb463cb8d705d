"""From an uploaded file to a Table."""

import io
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lab.data import cells, columns, layout
from lab.data.table import MAX_BYTES, Table, TableError, check_size
from lab.text import _

__all__ = ["Table", "TableError", "read_table"]

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(content: bytes, filename: str, answers: Mapping[str, str] | None = None) -> Table:
    """`answers` settles, by topic, the questions that earlier AmbiguityErrors asked."""
    if len(content) > MAX_BYTES:
        message = _("The file is larger than {limit} MB, which is the limit.")
        raise TableError(message.format(limit=MAX_BYTES // 2**20))
    if content.startswith(b"PAR1") or filename.lower().endswith(".parquet"):
        return from_frame(_parquet(content), filename)
    is_workbook = content.startswith(WORKBOOK_MARKS) or filename.lower().endswith(".xlsx")
    grid = cells.from_workbook(content) if is_workbook else cells.from_text(content)
    body, layout_notes = layout.find_table(grid.cells)
    check_size(*body.shape)
    frame, column_notes = columns.typed(body, grid.separator, answers or {})
    return Table(filename, frame, (*grid.notes, *layout_notes, *column_notes))


def _parquet(content: bytes) -> pd.DataFrame:
    try:
        file = pq.ParquetFile(io.BytesIO(content))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        frame: pd.DataFrame = file.read().to_pandas()
    except (pa.ArrowException, OSError, ValueError):
        raise TableError(_("This Parquet file cannot be opened. It may be damaged.")) from None
    if frame.empty:
        raise TableError(_("The file has column names but no rows of data."))
    return frame.reset_index(drop=not any(frame.index.names))


def from_frame(frame: pd.DataFrame, name: str) -> Table:
    """A Table from columns that already have types."""
    names = layout.unique_names(map(str, frame.columns))
    typed = {new: _retyped(old) for new, (_name, old) in zip(names, frame.items(), strict=True)}
    return Table(name, pd.DataFrame(typed))


def _retyped(column: pd.Series) -> pd.Series:
    kind = pd.api.types.infer_dtype(column)
    if kind in ("datetime64", "datetime", "date"):
        return pd.to_datetime(column, utc=True, errors="coerce").dt.tz_localize(None)
    if kind in ("integer", "floating", "decimal", "empty"):
        values = column.astype("float64")
        return values.where(np.isfinite(values))
    text = column.astype(object).map(str, na_action="ignore").fillna("").astype("str")
    return columns.categories(text.str.strip(), {""})
