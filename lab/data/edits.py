"""Points that were added, moved, relabelled or deleted in one or two columns, as a code.

`1x9k2f_7.310.-25.1_9...0_12_0.40.80.1` starts with a stamp of the columns that were edited. It then
moves row 7 and gives it class 1, only relabels row 9, deletes row 12, and adds a row. A category
is written as its code, and a number in whole steps of its column's `Scale`.
"""

import math
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.text import _

MOST = 100  # edits, so that a link stays short
LEAST_ROWS = 3
STEPS = 200  # at least, across a column
REACH = 10  # how many of its own ranges a value may lie outside its column
ADDED = 0  # in place of a row's number
CODE = re.compile(r"\d{1,7}(\.(-?\d{1,12})?){0,3}", re.ASCII)


class Edit(NamedTuple):
    row: int
    values: tuple[int | None, ...]  # the columns, then the target. None keeps one; () deletes


class Scale(NamedTuple):
    """What an edit may hold: whole numbers from `low` to `high`, each worth 10 to the `power`."""

    power: int
    low: int
    high: int

    @classmethod
    def of(cls, values: Floats, levels: int) -> "Scale":
        if levels:
            return cls(0, 0, levels - (not np.isnan(values).any()))  # a gap is one more level
        low, high = np.nanmin(values), np.nanmax(values)
        spread = high - low or 1.0
        power = math.floor(math.log10(spread / STEPS))
        ends = low - REACH * spread, high + REACH * spread
        return cls(power, *(round(end / 10.0**power) for end in ends))

    def value(self, steps: int) -> float:
        return float(f"{steps}e{self.power}")


def read(code: str, scales: Sequence[Scale], most: int) -> tuple[Edit, ...]:
    """Damaged edits are left out."""
    found = []
    for part in filter(CODE.fullmatch, code.split("_", most)[:most]):
        row, *rest = part.split(".")
        edit = Edit(int(row), tuple(int(each) if each else None for each in rest))
        kept = edit.row != ADDED
        fits = len(rest) == len(scales) and all(
            kept if value is None else scale.low <= value <= scale.high
            for value, scale in zip(edit.values, scales, strict=True)
        )
        if fits or (kept and not rest):
            found.append(edit)
    return tuple(found)


def write(edits: Iterable[Edit]) -> str:
    return "_".join(
        ".".join("" if part is None else str(part) for part in (row, *values))
        for row, values in edits
    )


@dataclass(frozen=True)
class Editing:
    """A scene's rows, the columns that it trains on, and the address's edits."""

    whole: Dataset
    columns: tuple[int, ...]
    limit: int  # on the rows that the scene takes from `whole`
    code: str

    @cached_property
    def before(self) -> Dataset:
        return sampled(self.whole, self.limit)

    @property
    def most_rows(self) -> int:
        """A scene that lays out few rows has room for only a few more."""
        return self.limit * 3 // 2

    @cached_property
    def _values(self) -> Floats:
        return np.column_stack([self.whole.X[:, self.columns], self.whole.y])

    @cached_property
    def _levels(self) -> list[int]:
        data = self.whole
        return [*(len(data.features[each].levels) for each in self.columns), len(data.classes)]

    @cached_property
    def scales(self) -> tuple[Scale, ...]:
        return tuple(map(Scale.of, self._values.T, self._levels))

    @cached_property
    def stamp(self) -> str:
        """The same in any language, and on any machine."""
        cells = np.nan_to_num(np.column_stack([self.whole.rows, self._values]))
        return np.base_repr(zlib.crc32(cells.astype("<f4").tobytes()), 36).lower()

    @property
    def is_foreign(self) -> bool:
        """Whether the edits were made on other rows or columns."""
        return bool(self.code) and self.code.partition("_")[0] != self.stamp

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        return () if self.is_foreign else read(self.code.partition("_")[2], self.scales, MOST)

    def applied(self) -> Dataset:
        """An added row has gaps in the columns that are not drawn."""
        data = self.before
        own = {row: values for row, values in self.edits if row in data.rows}
        deleted = [row for row, values in own.items() if not values]
        room = self.most_rows - len(data.y) + len(deleted)
        added = [values for row, values in self.edits if row == ADDED][:room]
        last = len(data.table.frame) if data.table else int(self.whole.rows.max())
        rows = np.append(data.rows, last + 1 + np.arange(len(added)))
        cells = np.column_stack([data.X, data.y])
        cells = np.vstack([cells, np.full((len(added), cells.shape[1]), np.nan)])
        for row, values in (*own.items(), *enumerate(added, last + 1)):
            parts = zip((*self.columns, -1), values, self.scales, self._levels, strict=False)
            for column, steps, scale, levels in parts:
                if steps is not None:
                    cells[rows == row, column] = (
                        np.nan if 0 < levels == steps else scale.value(steps)
                    )
        edited = replace(
            data, X=cells[:, :-1], y=cells[:, -1], rows=rows, markers=(), unedited=data
        )
        note = _("Points edited: {added} added, {changed} changed, {deleted} deleted.").format(
            added=len(added), changed=len(own) - len(deleted), deleted=len(deleted)
        )
        return _checked(edited.take(~np.isin(rows, deleted)).noting(note), self.columns)


def _checked(data: Dataset, columns: Sequence[int]) -> Dataset:
    if len(data.y) < LEAST_ROWS:
        message = _("Too few points are left: at least {count} are needed.")
        raise UnsuitableError(message.format(count=LEAST_ROWS))
    for code, name in enumerate(data.classes):
        if code not in data.y:
            raise UnsuitableError(_("No point of the class “{name}” is left.").format(name=name))
    named = [(data.features[each].name, data.X[:, each]) for each in columns]
    for name, values in (*named, (data.target, data.y)):
        if len(np.unique(values[~np.isnan(values)])) < 2:
            message = _("Every point has the same {column}, so there is nothing to learn.")
            raise UnsuitableError(message.format(column=name))
    return data
