"""What to predict from a table and from which columns: our suggestion, then the user's choice."""

import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from algorithms.checks import MAX_CLASSES
from lab.data import leaks
from lab.data.table import Kind, Table, kind_of
from lab.text import _

# Names that tables give their targets, the surest first.
TARGET_NAMES = (
    r"target|label|class|y|y .*|outcome|survived|churn|diagnosis",
    r"species|(sale_?)?price",
)
CLASS_NAMES = r"target|label|class|type|species|category"
ID_NAMES = r"(.*[ _-])?(?i:id|uuid)|.*[a-z]I[Dd]|(?i:customer|user|patient|subject|student|session)"
TIME_NAMES = r"(?i)(.*[ _-])?(year|date|time|timestamp)"
SIDE_NAMES = r"year|date|time|month|day|id|notes?|comments?"


class Task(StrEnum):
    NUMBER = "number"
    BINARY = "binary"
    MULTICLASS = "multiclass"


@dataclass(frozen=True)
class Roles:
    target: str
    task: Task
    left_out: frozenset[str] = frozenset()
    positive: str | None = None  # the class that is "yes", when there are more than two


def suggest(table: Table) -> Roles:
    frame = table.frame
    usable = [name for name in frame.columns if not why_idle(frame[name]) and tasks(frame[name])]
    target = _target(frame[usable]) if usable else frame.columns[-1]
    return Roles(target, suggest_task(frame[target]), frozenset(switched_off(table, target)))


def switched_off(table: Table, target: str) -> dict[str, str]:
    """The columns that start switched off for this target, each with its reason."""
    frame = table.frame
    idle = {
        name: why for name in frame.columns if name != target and (why := why_idle(frame[name]))
    }
    found = idle | leaks.giveaways(frame.drop(columns=list(idle)), target)
    # With nothing else to go by, a counter or an exact formula is what the table is about.
    return {} if len(found) == frame.shape[1] - 1 else found


def _target(frame: pd.DataFrame) -> str:
    names = list(frame.columns)
    for pattern in TARGET_NAMES:
        for name in reversed(names):
            if re.fullmatch(pattern, name, re.IGNORECASE):
                return name
    if (
        re.fullmatch(CLASS_NAMES, names[0], re.IGNORECASE)
        and kind_of(frame[names[-1]]) is Kind.CATEGORY
    ):
        return names[0]
    central = [name for name in names if not re.fullmatch(SIDE_NAMES, name, re.IGNORECASE)]
    return (central or names)[-1]


def tasks(column: pd.Series) -> list[Task]:
    """The tasks that this column can be the target of."""
    values, kind = column.nunique(), kind_of(column)
    if kind is Kind.DATE or values < 2:
        return []
    possible = {
        Task.NUMBER: kind is Kind.NUMBER,
        Task.BINARY: True,
        Task.MULTICLASS: 2 < values <= MAX_CLASSES
        and (kind is Kind.CATEGORY or values <= max(10, column.count() / 5)),
    }
    return [task for task, fits in possible.items() if fits]


def suggest_task(column: pd.Series) -> Task:
    possible, values = tasks(column), column.nunique()
    if values == 2:
        return Task.BINARY
    coded = re.fullmatch(CLASS_NAMES, str(column.name), re.IGNORECASE) and values <= 10
    if Task.MULTICLASS in possible and (
        Task.NUMBER not in possible or (coded and (column.dropna() % 1 == 0).all())
    ):
        return Task.MULTICLASS
    return possible[0] if possible else Task.NUMBER


def why_idle(column: pd.Series) -> str | None:
    """The reason that a column starts switched off, if it has one."""
    values, kind = column.nunique(), kind_of(column)
    if values == 0:
        return _("it is empty")
    if values == 1 and not column.hasnans:
        return _("it has only one value")
    if kind is Kind.CATEGORY and values > 20 and values > 0.9 * column.count():
        return _("nearly every row has its own text")
    if (
        kind is Kind.NUMBER
        and len(column) > 2
        and column.iloc[0] in (0, 1)
        and (np.diff(column) == 1).all()
    ):
        return _("it only counts the rows")
    if re.fullmatch(ID_NAMES, str(column.name)) and values == column.count() > 2:
        return _("it only names the rows")
    return None


def splits_by(column: pd.Series) -> tuple[bool, bool] | None:
    """If rows could be split by this column: whether it is a time, and whether they should be."""
    kind, name = kind_of(column), str(column.name)
    named_id, named_time = re.fullmatch(ID_NAMES, name), re.fullmatch(TIME_NAMES, name)
    if kind is Kind.NUMBER and not (named_id or named_time):
        return None
    if (values := column.nunique()) < 3:
        return None
    if kind is Kind.DATE or (kind is Kind.NUMBER and named_time):
        return True, kind is Kind.DATE
    repeats = values < 0.9 * column.count()
    return (False, bool(named_id) or values >= 50) if repeats else None
