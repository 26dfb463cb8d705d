"""A table as it was read, and what can go wrong in reading one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import pandas as pd

from lab.text import _

MAX_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_UNPACKED = 1_000 * 2**20
MARGIN = 100  # rows allowed for titles and notes, before those have been found


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"


@dataclass(frozen=True)
class Reading:
    """How to read a file. None leaves a matter to be decided from the file."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: int | None = None  # its row, counted from 1; 0 for none
    decimal: str | None = None
    date_order: str | None = None  # "day", "month" or "year" first
    keep_asides: bool = False
    missing: tuple[str, ...] = ()  # more codes that mean missing
    kinds: Mapping[str, Kind] = field(default_factory=dict)


@dataclass(frozen=True)
class Form:
    """How one column was written. A second table falls back on it."""

    kind: Kind
    decimal: str | None = None  # None where the cells did not need one
    unit: str = ""
    currency: str = ""
    percent: bool = False
    timed: bool = False  # times of day, or durations
    date_order: str | None = None


class Grid(NamedTuple):
    """Cells as text, a row for each line, with no guess yet at what they mean."""

    cells: pd.DataFrame
    reading: Reading
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    short: frozenset[int] = frozenset()  # lines that end one cell sooner than most


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """`frame` holds float, category and datetime columns. `notes` say what reading changed."""

    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)
    sheets: tuple[str, ...] = ()
    forms: Mapping[str, Form] = field(default_factory=dict)
    gaps: frozenset[str] = frozenset()  # the words that mean missing among categories
    strays: Mapping[str, int] = field(default_factory=dict)  # cells that could not be read


class TableError(Exception):
    """The message is for the user, in plain text. Another of `sheets` may do better."""

    def __init__(self, message: str, *, sheets: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.sheets = sheets


class AmbiguityError(TableError):
    """The file can be read in two ways. `choices` has words for each value of Reading's `topic`."""

    def __init__(self, message: str, topic: str, choices: dict[str, str]) -> None:
        super().__init__(message)
        self.topic = topic
        self.choices = choices


def kind_of(column: pd.Series) -> Kind:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Kind.CATEGORY
    return Kind.DATE if pd.api.types.is_datetime64_any_dtype(column) else Kind.NUMBER


def no_rows() -> TableError:
    return TableError(_("The file has column names but no rows of data."))


def check_bytes(size: int, most: int = MAX_BYTES) -> None:
    if size > most:
        message = _("The file is larger than {limit} MB, which is the limit.")
        raise TableError(message.format(limit=most // 2**20))


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        message = _("Unpacked, the file is larger than {limit:,} MB, which is the limit.")
        raise TableError(message.format(limit=MAX_UNPACKED // 2**20))


def check_size(rows: int, columns: int, cells: int = 0) -> None:
    for count, limit, message in (
        (columns, MAX_COLUMNS, _("The table has more than {limit:,} columns, which is the limit.")),
        (rows, MAX_ROWS, _("The table has more than {limit:,} rows, which is the limit.")),
        (
            max(rows * columns, cells),
            MAX_CELLS,
            _("The table has more than {limit:,} cells, which is the limit."),
        ),
    ):
        if count > limit:
            raise TableError(message.format(limit=limit))
