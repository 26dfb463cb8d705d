"""From a table and its roles to a Dataset, and from another table to the same columns."""

from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from lab.data.dataset import (
    YEAR,
    Dataset,
    Feature,
    Marker,
    UnsuitableError,
    cut_at_median,
    yes_and_no,
)
from lab.data.roles import Roles, Task, splits_by, tasks
from lab.data.table import Kind, Table, kind_of
from lab.text import _, ngettext

MOST_MARKERS = 12


def from_table(table: Table, roles: Roles, *, private: bool = True) -> Dataset:
    known = table.frame[roles.target].notna().to_numpy()
    frame = table.frame[known]
    if roles.task not in tasks(frame[roles.target]):
        message = _("“{target}” cannot be predicted: a target needs at least two different values.")
        raise UnsuitableError(message.format(target=roles.target))
    names = [name for name in frame.columns if name != roles.target and name not in roles.left_out]
    if not names:
        message = _("There is no column to predict “{target}” from. At least one more is needed.")
        raise UnsuitableError(message.format(target=roles.target))
    values, features = zip(
        *(each for name in names for each in _features(frame[name])), strict=True
    )
    y, classes = _target(frame[roles.target], roles)
    rows, markers = np.flatnonzero(known) + 1, _markers(frame.drop(columns=roles.target))
    data = Dataset(
        table.name,
        np.column_stack(values),
        y,
        features,
        roles.target,
        classes,
        rows,
        (),
        private,
        markers,
    )
    if unknown := int((~known).sum()):
        note = ngettext(
            "{count} row has no {target} and is left out.",
            "{count:,} rows have no {target} and are left out.",
            unknown,
        )
        return data.noting(note.format(count=unknown, target=roles.target))
    return data


def _markers(frame: pd.DataFrame) -> tuple[Marker, ...]:
    found = [
        Marker(str(name), _feature(column)[0], *use)
        for name, column in frame.items()
        if (use := splits_by(column))
    ]
    return tuple(sorted(found, key=lambda each: not each.suspect)[:MOST_MARKERS])


def like(data: Dataset, table: Table) -> Floats:
    """Another table's rows in this dataset's columns and codes. An unseen category gets −1."""
    needed = dict.fromkeys(feature.column or feature.name for feature in data.features)
    if absent := [name for name in needed if name not in table.frame]:
        raise UnsuitableError(
            _("The new table lacks these columns: {columns}.").format(columns=", ".join(absent))
        )
    columns = []
    for feature in data.features:
        name = feature.column or feature.name
        column = table.frame[name]
        values, found = _feature(column, feature.part)
        if feature.levels:
            # Codes such as 12 and A7 are read as numbers in a table that happens to have only 12.
            words = column.map(
                lambda value: f"{value:.15g}" if isinstance(value, float) else str(value),
                na_action="ignore",
            ).astype(object)
            codes = {level.lower(): n for n, level in enumerate(feature.levels)} | {
                level: n for n, level in enumerate(feature.levels)
            }
            values = words.map(
                lambda word, codes=codes: codes.get(word, codes.get(word.lower(), -1)),
                na_action="ignore",
            ).to_numpy(float)
        elif column.count() and (found.levels or found.column != feature.column):
            raise UnsuitableError(
                _("In the new table, “{column}” does not hold the same kind of values.").format(
                    column=name
                )
            )
        columns.append(values)
    return np.column_stack(columns)


def _features(column: pd.Series) -> list[tuple[Floats, Feature]]:
    """A date also gives each cycle that the table goes round at least twice."""
    found = [_feature(column)]
    if kind_of(column) is Kind.DATE and column.count():
        days = (column.max() - column.min()).days
        for part, title, cycle in (
            ("month", _("{column} (month)"), 364),
            ("day_of_week", _("{column} (weekday)"), 7),
            ("hour", _("{column} (hour)"), 1),
        ):
            values, feature = _feature(column, part)
            if days >= 2 * cycle and np.nanstd(values):
                found.append((values, replace(feature, name=title.format(column=column.name))))
    return found


def _feature(column: pd.Series, part: str = "") -> tuple[Floats, Feature]:
    name, kind = str(column.name), kind_of(column)
    if kind is Kind.CATEGORY:
        codes = column.cat.codes.to_numpy()
        return np.where(codes < 0, np.nan, codes), Feature(name, tuple(column.cat.categories))
    if kind is Kind.DATE and part:
        return getattr(column.dt, part).to_numpy(float), Feature(name, column=name, part=part)
    if kind is Kind.DATE:
        years = 1970 + (column - pd.Timestamp(0, unit="s")) / pd.Timedelta(days=YEAR)
        return np.asarray(years, np.float64), Feature(
            _("{column} (in years)").format(column=name), column=name
        )
    return column.to_numpy(float), Feature(name)


def _target(column: pd.Series, roles: Roles) -> tuple[Floats, tuple[str, ...]]:
    if roles.task is Task.NUMBER:
        return column.to_numpy(float), ()
    codes, levels = pd.factorize(column, sort=True)
    if roles.task is Task.MULTICLASS or len(levels) == 2:
        labels = [level if isinstance(level, str) else f"{level:.12g}" for level in levels]
        return codes.astype(float), tuple(labels)
    if kind_of(column) is Kind.NUMBER:
        return cut_at_median(np.asarray(column, np.float64))
    positive = roles.positive or str(column.mode().iloc[0])
    return np.where(column == positive, 1.0, 0.0), yes_and_no(positive)
