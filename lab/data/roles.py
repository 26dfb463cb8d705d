"""What to predict from a table and from which columns: our suggestion, then the user's choice."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from algorithms.checks import MAX_CLASSES
from lab.data import idle, leaks, names
from lab.data.table import Kind, Table, kind_of

FEW_CODES = 10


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
    # No name marks the target, nor has the user chosen it.
    guessed: bool = field(default=False, compare=False)


def suggest(table: Table) -> Roles:
    likely = likely_targets(table)
    # Beside a first or last column of two words, such as good and bad, a price is often a cause.
    ends = (table.frame[name] for name in table.frame.columns[[0, -1]])
    rivalled = any(kind_of(own) is Kind.CATEGORY and own.nunique() == 2 for own in ends)
    patterns = names.TARGETS if rivalled else (*names.TARGETS, names.PRICE)
    target = next((name for sure in patterns for name in likely if names.says(sure, name)), None)
    return replace(for_target(table, target or likely[0]), guessed=not target)


def for_target(table: Table, target: str) -> Roles:
    return Roles(target, suggest_task(table, target), frozenset(switched_off(table, target)))


def likely_targets(table: Table) -> list[str]:
    """Every column, the likeliest first: by its name, and then last, first and backwards."""
    frame, off = table.frame, idle.columns(table)
    order = list(frame.columns)[::-1]
    usable = [name for name in order if name not in off and tasks(frame[name])]
    central = [
        name
        for name in usable
        if not names.says(names.ASIDE, name)
        and (kind_of(frame[name]) is Kind.NUMBER or frame[name].nunique() <= MAX_CLASSES)
    ]
    named = [name for name in central if names.says(names.LIKELY_TARGET, name)]
    ends = central[:1] + central[-1:]
    if ends and names.says(names.CLASSES, ends[1]) and kind_of(frame[ends[0]]) is Kind.CATEGORY:
        ends.reverse()
    return list(dict.fromkeys([*named, *ends, *central, *usable, *order]))


def switched_off(table: Table, target: str) -> dict[str, str]:
    """The columns that start switched off for this target, each with its reason."""
    found = {name: why for name, why in idle.columns(table).items() if name != target}
    found |= giveaways(table, target)
    # With nothing else to go by, a counter or an exact formula is what the table is about.
    return {} if len(found) == table.frame.shape[1] - 1 else found


def giveaways(table: Table, target: str) -> dict[str, str]:
    return leaks.giveaways(
        table.frame.drop(columns=list(idle.columns(table).keys() - {target})), target
    )


def carried(roles: Roles, old: Table, new: Table) -> Roles:
    """The same choices for a file that is now read in another way, as far as they still fit."""
    same = {name: name for name in old.frame if name in new.frame}
    if len(same) < old.frame.shape[1] == new.frame.shape[1]:  # another encoding, header or language
        same = dict(zip(old.frame, new.frame, strict=True))
    if (target := same.get(roles.target)) is None:
        return suggest(new)
    fresh, was, column = for_target(new, str(target)), old.frame[roles.target], new.frame[target]
    chosen, before = (
        {str(same[name]) for name in each if name in same}
        for each in (roles.left_out, switched_off(old, roles.target))
    )
    left_out = chosen - (before - fresh.left_out) | (fresh.left_out - before)
    positive = roles.positive
    if positive is not None and not column.eq(positive).any():  # it is now spelt otherwise
        rows = (
            column[was.eq(positive).to_numpy()].dropna() if len(was) == len(column) else column[:0]
        )
        positive = str(rows.iloc[0]) if len(rows) and kind_of(column) is Kind.CATEGORY else None
    task = roles.task if roles.task in tasks(column) else fresh.task
    return Roles(fresh.target, task, frozenset(left_out), positive, roles.guessed)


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


def suggest_task(table: Table, target: str) -> Task:
    column = table.frame[target]
    possible, values = tasks(column), column.nunique()
    if values == 2:
        return Task.BINARY
    if Task.MULTICLASS in possible and Task.NUMBER in possible:
        named, whole = names.says(names.CLASSES, target), (column.dropna() % 1 == 0).all()
        few = values <= FEW_CODES and (
            named or table.reading.header == 0 or names.says("target", target)
        )
        # Under such a name, 26 letters are still classes, as long as they are numbered in a run.
        if whole and (few or (named and np.ptp(column.dropna()) < values)):
            return Task.MULTICLASS
    return next(
        (task for task in (Task.NUMBER, Task.MULTICLASS, Task.BINARY) if task in possible),
        Task.NUMBER,
    )


def splits_by(column: pd.Series) -> tuple[bool, bool] | None:
    """If rows could be split by this column: whether it is a time, and whether they should be."""
    kind, named_id = kind_of(column), names.says(names.ID, column.name)
    named_time = names.says(names.TIME, column.name)
    if kind is Kind.NUMBER and not (named_id or named_time):
        return None
    if (values := column.nunique()) < 3:
        return None
    if kind is Kind.DATE or (kind is Kind.NUMBER and named_time):
        return True, kind is Kind.DATE or bool(column.median() > 5e8)  # seconds since 1970
    repeats = values < 0.9 * column.count()
    return (False, named_id or values >= 50) if repeats else None
