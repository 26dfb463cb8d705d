"""The ways in which people write that a cell has no value."""

import pandas as pd

SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
CERTAIN = frozenset(["", "?", "n/a", "nan", "null", "<na>", *SPREADSHEET_ERRORS])
# In a text column these can be values: NA is Namibia, and None is a kind of garage.
DOUBTFUL = frozenset(
    ["na", "n.a.", "none", "missing", "-", "--", "–", "—", ".", "..", "...", "\\n"]
)
POSSIBLE = CERTAIN | DOUBTFUL


def possible(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(POSSIBLE)
