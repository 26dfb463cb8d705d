"""From a Parquet file to a frame whose columns already have types."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lab.data.table import TableError, check_size, check_unpacked, no_rows
from lab.text import _

MARK = b"PAR1"
WHOLE = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}  # or a gap makes them floats


def from_parquet(content: bytes) -> pd.DataFrame:
    try:
        about = pq.read_metadata(io.BytesIO(content))
        groups = [about.row_group(n) for n in range(about.num_row_groups)]
        check_size(max(about.num_rows, sum(group.num_rows for group in groups)), about.num_columns)
        chunks = [group.column(n) for group in groups for n in range(about.num_columns)]
        check_size(0, 0, sum(chunk.num_values for chunk in chunks))
        check_unpacked(
            sum(
                chunk.total_uncompressed_size
                + chunk.num_values * about.schema.column(n % about.num_columns).length
                for n, chunk in enumerate(chunks)
            )
        )
        # As a dictionary, a long text that is repeated in every row is held once.
        texts = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
        file = pq.ParquetFile(io.BytesIO(content), read_dictionary=sorted(texts))
        if nested := [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]:
            raise TableError(
                _(
                    "The column “{column}” holds lists or records. Save the table without it."
                ).format(column=nested[0])
            )
        table = file.read()
        unnamed = [
            name
            for name in (table.schema.pandas_metadata or {}).get("index_columns", [])
            if str(name).startswith("__index")
        ]
        frame: pd.DataFrame = table.drop_columns(unnamed).to_pandas(
            ignore_metadata=True, types_mapper=WHOLE.get
        )
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise TableError(_("This Parquet file cannot be opened. It may be damaged.")) from None
    if frame.empty:
        raise no_rows()
    return frame
