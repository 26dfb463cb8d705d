"""From a table and its roles to a Dataset."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from lab.data import rescaling
from lab.data.dataset import (
    YEAR,
    Dataset,
    Feature,
    Marker,
    UnsuitableError,
    cut_at_median,
    moment,
    yes_and_no,
)
from lab.data.rescaling import Rescaling
from lab.data.roles import Roles, Task, splits_by, tasks
from lab.data.table import Kind, Table, kind_of
from lab.text import _, ngettext, number

PANEL_ROWS = 20  # fewer could fill a grid by chance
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
    features = tuple(each for name in names for each in _features(frame[name], _label(table, name)))
    values = [feature_values(frame[each.source], each) for each in features]
    y, classes = _target(frame[roles.target], roles)
    rows, markers = np.flatnonzero(known) + 1, _markers(frame.drop(columns=roles.target))
    data = Dataset(
        table.name,
        np.column_stack(values),
        y,
        features,
        roles.target if classes else _label(table, roles.target),
        classes,
        rows,
        (),
        private,
        markers,
        table=table,
        target_column=roles.target,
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
    found = [marker(column) for _name, column in frame.items() if splits_by(column)]
    panel = _panel(frame, found)
    found = [replace(each, suspect=each.suspect or each.name in panel) for each in found]
    return tuple(sorted(found, key=lambda each: not each.suspect)[:MOST_MARKERS])


def _panel(frame: pd.DataFrame, markers: list[Marker]) -> set[str]:
    """The times and groups that make a grid at least half full of rows, as firms by year do."""
    times, groups = ([own.name for own in markers if own.is_time == flag] for flag in (True, False))
    count, rows = cache(lambda name: frame[name].nunique()), len(frame)
    return {
        name
        for time, group in product(times, groups)
        if PANEL_ROWS <= rows <= count(time) * count(group) <= 2 * rows
        and not frame.duplicated([time, group]).any()
        for name in (time, group)
    }


def marker(column: pd.Series) -> Marker:
    """A column that is no time is taken for groups."""
    use = splits_by(column) or (kind_of(column) is Kind.DATE, False)
    return Marker(str(column.name), values_of(column), *use)


def _label(table: Table, name: str) -> str:
    form = table.forms.get(name)
    unit = f"{form.currency} {form.unit}".strip() if form else ""
    return f"{name} ({unit})" if unit and f"({unit})" not in name else name


def _features(column: pd.Series, label: str) -> list[Feature]:
    """A date also gives each cycle that the table goes round at least twice."""
    name, kind = str(column.name), kind_of(column)
    if kind is Kind.CATEGORY:
        return [Feature(name, tuple(column.cat.categories))]
    if kind is Kind.NUMBER:
        return [_number(column, label)]
    found = [_time(column)]
    for part, title, cycle in (
        ("month", _("{column} (month)"), 364),
        ("day_of_week", _("{column} (weekday)"), 7),
        ("hour", _("{column} (hour)"), 1),
    ):
        long = column.count() and (column.max() - column.min()).days >= 2 * cycle
        if long and np.nanstd(values_of(column, part)):
            found.append(Feature(title.format(column=name), column=name, part=part))
    return found


def _number(column: pd.Series, label: str) -> Feature:
    by = rescaling.of(values_of(column))
    if by.origin:
        label += f" {'−' if by.origin > 0 else '+'} {number(abs(by.origin), 15)}"
    if by.unit != 1:
        label += f" (× {number(by.unit).removeprefix('1×')})"
    return Feature(label, column=str(column.name) * (label != column.name), rescaling=by)


def _time(column: pd.Series) -> Feature:
    """In years, which float32 holds to about an hour. Closer times count from the first."""
    name, seconds = str(column.name), _seconds(column, 0)
    least, spread, _cramped = rescaling.bulk(seconds)
    if not spread or (spread > 1 and not rescaling.bulk(values_of(column)).cramped):
        return Feature(_("{column} (in years)").format(column=name), column=name, is_date=True)
    titles = {
        1: _("{column} (seconds after {start})"),
        60: _("{column} (minutes after {start})"),
        3_600: _("{column} (hours after {start})"),
        86_400: _("{column} (days after {start})"),
    }
    unit = max(each for each in titles if each == 1 or 2 * each <= spread)
    by = Rescaling(least // unit * unit or -unit, unit)  # never the same as no rescaling
    title = titles[unit].format(column=name, start=moment(by.origin).removesuffix(" 00:00:00"))
    return Feature(title, column=name, is_date=True, rescaling=by)


def _seconds(column: pd.Series, origin: float) -> Floats:
    since = column - pd.Timestamp(int(origin), unit="s")
    return np.asarray(since / pd.Timedelta(seconds=1), np.float64)


def feature_values(column: pd.Series, feature: Feature) -> Floats:
    """A column of the first table, or of a second, as it goes into X."""
    if feature.is_date and feature.rescaling != rescaling.NONE:
        return _seconds(column, feature.rescaling.origin) / feature.rescaling.unit
    return feature.rescaling.apply(values_of(column, feature.part))


def values_of(column: pd.Series, part: str = "") -> Floats:
    kind = kind_of(column)
    if kind is Kind.CATEGORY:
        codes = column.cat.codes.to_numpy()
        return np.where(codes < 0, np.nan, codes)
    if kind is Kind.DATE and part:
        return getattr(column.dt, part).to_numpy(float)
    if kind is Kind.DATE:
        years = 1970 + (column - pd.Timestamp(0, unit="s")) / pd.Timedelta(days=YEAR)
        return np.asarray(years, np.float64)
    return column.to_numpy(float)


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
