"""Changing a row's values. They stay on the visit, and never reach the address."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from lab.data.dataset import Dataset
from lab.data.features import feature_values
from lab.stage.controls import Asked, Button, Changes, by_place
from lab.stage.form import Form
from lab.stage.reasons import words
from lab.stage.typed import as_number, refuse
from lab.text import _


class Edits(NamedTuple):
    row: tuple[str, int]  # a dataset's digest, and a place in it
    cells: dict[int, float]


def ask_changes(form: Form, data: Dataset, place: int, column: int) -> dict[int, float]:
    """Offers this column. Changes to others are kept for as long as the row is the same."""
    kept, row = form.visit.typed.get("edits"), (data.digest, place)
    cells: dict[int, float] = kept.cells if kept and kept.row == row else {}
    feature, value = data.features[column], cells.get(column, data.X[place, column])

    def keep(changed: dict[int, float]) -> None:
        form.visit.typed["edits"] = Edits(row, changed)

    def change(text: str) -> Changes:
        if (new := _read(data, column, text)) is None:
            kind = _("“{text}” is not a date.") if feature.is_date else _("“{text}” is no number.")
            return refuse(form, kind, text)
        old, both = data.X[place], cells | new
        keep({at: own for at, own in both.items() if not np.array_equal(own, old[at], True)})
        return {}

    levels = by_place(feature.levels)
    options = levels | {"": feature.level(np.nan)} if levels else {}
    text = "" if np.isnan(value) else str(int(value)) if levels else words.in_full(feature, value)
    form.controls.append(Asked(f"cell{place}-{column}", _("New value"), text, change, options))
    if cells:
        form.controls.append(Button(_("Put the values back"), lambda: keep({}), "undo"))
    return cells


def _read(data: Dataset, column: int, text: str) -> dict[int, float] | None:
    """A blank is a gap. A date also sets its month, weekday and hour."""
    feature = data.features[column]
    if not feature.is_date:
        value = float(feature.rescaling.apply(np.asarray(as_number(text))))
        return None if text and np.isnan(value) else {column: value}
    date = pd.to_datetime(pd.Series([text]), errors="coerce", format="ISO8601").dt.tz_localize(None)
    if text and date.hasnans:
        return None
    found: dict[int, Floats] = {
        place: feature_values(date, each)
        for place, each in enumerate(data.features)
        if each.source == feature.source and (each.part != "hour" or ":" in text or not text)
    }
    return {place: float(own[0]) for place, own in found.items()}
