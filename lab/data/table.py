"""A table as it was read, and what can go wrong in reading one."""

from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from lab.text import _

MAX_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` holds float, category and datetime columns. `notes` say what reading changed."""

    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()


class TableError(Exception):
    """The message is for the user, in plain text."""


class AmbiguityError(TableError):
    """The file can be read in two ways. `choices` maps each answer to the words for it."""

    def __init__(self, message: str, topic: str, choices: dict[str, str]) -> None:
        super().__init__(message)
        self.topic = topic
        self.choices = choices


def kind_of(column: pd.Series) -> Kind:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Kind.CATEGORY
    return Kind.DATE if pd.api.types.is_datetime64_any_dtype(column) else Kind.NUMBER


def check_size(rows: int, columns: int) -> None:
    for count, limit, message in (
        (columns, MAX_COLUMNS, _("The table has more than {limit:,} columns, which is the limit.")),
        (rows, MAX_ROWS, _("The table has more than {limit:,} rows, which is the limit.")),
        (
            rows * columns,
            MAX_CELLS,
            _("The table has more than {limit:,} cells, which is the limit."),
        ),
    ):
        if count > limit:
            raise TableError(message.format(limit=limit))
