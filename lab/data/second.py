"""A second table, to predict for. Each of its rows is read as it would be in the first."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from lab.data import categories, idle, layout, names
from lab.data.dataset import Dataset
from lab.data.features import feature_values
from lab.data.reading import read_table
from lab.data.table import Kind, Reading, Table, TableError
from lab.text import _, shorten

WRONG_COLUMN = 5  # unreadable cells, and no readable one

FAR = 10  # times the width of the first table's range


@dataclass(frozen=True, eq=False, repr=False)
class NewRows:
    table: Table
    X: Floats  # in the first table's columns and codes
    ids: pd.DataFrame
    unseen: dict[str, list[str]]  # by column, each cell whose category the first table lacks
    unreadable: int
    far: list[str]  # columns that lie wholly far outside the first table's range

    @property
    def notes(self) -> list[str]:
        counts = _(
            "Cells with a category that the first table lacks: {unseen:,}. Cells that could not "
            "be read: {unreadable:,}."
        )
        examples = [
            _("“{value}” in “{column}”").format(value=shorten(cells[0]), column=name)
            for name, cells in list(self.unseen.items())[:3]
        ]
        unseen = sum(map(len, self.unseen.values()))
        counted = counts.format(unseen=unseen, unreadable=self.unreadable)
        notes = [counted] if unseen or self.unreadable else []
        if examples:
            notes.append(_("Unseen, for example: {examples}.").format(examples=", ".join(examples)))
        if self.far:
            note = _("Far outside what the models learned from: {columns}.")
            notes.append(note.format(columns=", ".join(self.far)))
        return [*notes, *self.table.notes]


def read(data: Dataset, content: bytes, filename: str, asked: Reading | None = None) -> NewRows:
    assert data.table
    first, needed = data.table, dict.fromkeys(feature.source for feature in data.features)
    ids = idle.identifiers(first)
    as_written = {name: Kind.CATEGORY for name in ids if name not in needed}
    asked = replace(asked or Reading(), kinds=as_written)
    table = read_table(content, filename, asked, first)
    if _lacks_the_target(table, first, data.target_column):
        table = _without_target(first, data.target_column, content, filename, asked)
    if absent := [name for name in needed if name not in table.frame]:
        message = _("The new table lacks these columns: {columns}.")
        raise TableError(message.format(columns=", ".join(absent)), sheets=table.sheets)
    for name in needed:
        if table.strays.get(name, 0) >= WRONG_COLUMN and not table.frame[name].count():
            message = _("In the new table, “{column}” does not hold the same kind of values.")
            raise TableError(message.format(column=name), sheets=table.sheets)
    columns, unseen = [], {}
    for feature in data.features:
        column = table.frame[feature.source]
        if first.forms[feature.source].kind is not Kind.CATEGORY:
            columns.append(feature_values(column, feature))
            continue
        columns.append(categories.among(column, feature.levels))
        if len(new := column[columns[-1] == categories.UNSEEN]):
            unseen[feature.source] = new.tolist()
    X = np.column_stack(columns)
    far = _far_out(data, X)
    if table.reading.header == 0 and (far or table.frame.shape[1] > first.frame.shape[1]):
        message = _(
            "The new table has no header, and its columns do not line up with the first table's. "
            "Give it the same columns in the same order, or a header with their names."
        )
        raise TableError(message, sheets=table.sheets)
    carried = [name for name in table.frame if name in ids or names.says(names.ID, name)]
    unreadable = sum(table.strays.get(name, 0) for name in needed)
    return NewRows(table, X, table.frame[carried], unseen, unreadable, far)


def _far_out(data: Dataset, X: Floats) -> list[str]:
    (low, high), (least, most) = ((np.fmin.reduce(own), np.fmax.reduce(own)) for own in (data.X, X))
    far = (np.fmax(least - high, low - most) > FAR * (high - low)) & (high > low)
    return [
        each.name for each, own in zip(data.features, far, strict=True) if own and not each.levels
    ]


def _lacks_the_target(table: Table, first: Table, target: str) -> bool:
    """Where columns have no names, those after the target would be taken for a neighbour."""
    nameless = table.reading.header == 0 == first.reading.header
    return (
        nameless
        and table.frame.shape[1] == first.frame.shape[1] - 1
        and target != first.frame.columns[-1]
    )


def _without_target(
    first: Table, target: str, content: bytes, filename: str, asked: Reading
) -> Table:
    kept = [str(name) for name in first.frame if name != target]
    moved = dict(zip(kept, layout.unique_names([""] * len(kept)), strict=True))
    forms = {moved[name]: first.forms[name] for name in kept}
    like = replace(first, frame=first.frame[kept].rename(columns=moved), forms=forms)
    kinds = {moved[name]: kind for name, kind in asked.kinds.items() if name in moved}
    table = read_table(content, filename, replace(asked, kinds=kinds), like)
    strays = {name: table.strays.get(moved[name], 0) for name in kept}
    return replace(table, frame=table.frame.set_axis(kept, axis=1), strays=strays)
