"""Columns that came with a type, as from Parquet, made ready to be typed beside columns of text."""

import numpy as np
import pandas as pd

from lab.data import numbers
from lab.data.table import Kind

LONGEST = 40  # letters in a cell that could be a date or a quantity


def prepared(column: pd.Series, wanted: Kind | None) -> pd.Series:
    """Floats, dates, durations or categories where that is settled, and otherwise text."""
    kind = pd.api.types.infer_dtype(column)
    if kind in ("datetime64", "datetime", "date") and wanted in (None, Kind.DATE):
        return pd.to_datetime(column, utc=True, errors="coerce").dt.tz_localize(None)
    if kind in ("timedelta64", "timedelta") and wanted in (None, Kind.NUMBER):
        return pd.to_timedelta(column)
    if kind in ("integer", "floating", "decimal", "empty") and wanted in (None, Kind.NUMBER):
        values = column.astype("float64")
        if kind == "floating" or not values.abs().max() >= numbers.EXACT:
            return values.where(np.isfinite(values))
    places, distinct = pd.factorize(column)
    spellings = pd.Series(
        [str(each).removesuffix(".0" * isinstance(each, float)).strip() for each in distinct],
        dtype="str",
    )
    codes, levels = pd.factorize(spellings)
    words = pd.Series(pd.Categorical.from_codes(np.append(codes, -1)[places], levels), column.index)
    # Digits that were saved as text are codes. Dates and quantities may have had no other home.
    coded = kind in ("string", "categorical") and spellings.str.fullmatch(r"\d*").all()
    unsettled = not coded and spellings.str.contains(r"\d").mean() > 0.5
    short = not spellings.str.len().max() > LONGEST
    if wanted is Kind.CATEGORY or not (short and (wanted or unsettled)):
        return words
    return words.astype("str").fillna("")
