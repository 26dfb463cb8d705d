"""Choosing a row, and changing its values. An ID or a value never reaches the address."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from algorithms import metrics
from algorithms.arrays import Floats, Ints
from lab.data import idle, numbers
from lab.data.dataset import Dataset
from lab.data.features import feature_values
from lab.stage.asked import Asked
from lab.stage.controls import Button, Changes
from lab.stage.form import Form
from lab.stage.reasons import models, words
from lab.stage.reasons.models import Named
from lab.text import _, literal, shorten

LISTED = 12


class Edits(NamedTuple):
    row: tuple[str, int]  # a dataset's digest, and a place in it
    cells: dict[int, float]


def ranking(data: Dataset, field: Sequence[Named], kind: str, output: int | None) -> Ints:
    """By the first model's predictions or errors, or by the widest gap between any two models."""
    lead = field[0].answers
    if kind == "disputed":
        merit = np.ptp([each.answers for each in field], axis=0).reshape(len(lead), -1).max(axis=1)
    elif kind == "worst":
        y = np.nan_to_num(data.y)
        misses = metrics.surprise(y, lead) if data.classes else np.abs(y - lead)
        merit = np.where(np.isnan(data.y), -1, misses)
    else:
        merit = lead.max(axis=1) if output is None else models.pick(lead, output)
    return np.argsort(-merit, kind="stable")[:LISTED]


def _ids(data: Dataset) -> list[pd.Series]:
    table = data.table
    return [table.frame[name] for name in idle.identifiers(table)] if table else []


def title(data: Dataset, place: int) -> str:
    words, cells = _("Row {row}").format(row=data.rows[place]), _ids(data)[:1]
    if not cells or pd.isna(cell := cells[0].iloc[data.rows[place] - 1]):
        return words
    spelt = f"{cell:.16g}" if isinstance(cell, float) else str(cell)
    return f"{words} ({shorten(str(cells[0].name), 16)} {shorten(spelt)})"


def with_id(data: Dataset, text: str) -> int | None:
    """The number of the first row that has this ID."""
    for column in _ids(data):
        if column.dtype.kind == "f":
            same = column == as_number(text)
        else:
            same = column.astype("string").str.strip().str.casefold().isin([text.casefold()])
        if same.any():
            return int(same.argmax()) + 1
    return None


def as_number(text: str) -> float:
    """NaN if it is none."""
    cells = pd.Series([text], dtype="string[pyarrow]")
    fits = numbers.fits(digits := numbers.bare(cells))
    return float(numbers.parse(cells, digits, max(fits, key=fits.__getitem__)).iloc[0])


def ask_row(
    form: Form, data: Dataset, field: Sequence[Named], output: int | None
) -> tuple[int, int]:
    """Its place in the dataset, and the class for which such a row is listed."""
    kinds = {"highest": _("Highest predictions")}
    kinds |= {"worst": _("Worst errors")} if np.isfinite(data.y).any() else {}
    kinds |= {"disputed": _("Largest disagreements")} if len(field) > 1 else {}
    kind = own if (own := form.address.get("list", "")) in kinds else "highest"
    listed, wanted = ranking(data, field, kind, output), form.item("row")
    place = int(np.argmax(data.rows == wanted) if wanted in data.rows else listed[0])
    if wanted is not None and wanted not in data.rows:
        form.notices.append(_("Row {row} is not among those that were scored.").format(row=wanted))
    rows = {
        str(data.rows[own]): _entry(data, field, int(own), kind, output)
        for own in dict.fromkeys([*listed, place])
    }

    def by_number(text: str) -> Changes:
        if text and not (as_number(text) >= 1 and as_number(text) % 1 == 0):
            return refuse(form, _("“{text}” is not a row number."), text)
        return {"row": f"{as_number(text):.0f}" if text else None}

    def by_id(text: str) -> Changes:
        if found := with_id(data, text):
            return {"row": str(found)}
        return refuse(form, _("No row has the ID “{text}”."), text) if text else {}

    number = str(data.rows[place])
    form.controls += [
        Asked("list", _("Find a row among"), kind, lambda own: {"list": own, "row": None}, kinds),
        Asked("listed", _("Row"), number, by_number, rows),
    ]
    with form.group(_("Find by ID or number")):
        if ids := _ids(data):
            label = literal(", ".join(shorten(str(column.name)) for column in ids[:3]))
            form.controls.append(Asked(f"id{number}", label, "", by_id))
        form.controls.append(Asked("number", _("Row number"), number, by_number))
    return place, _telling(field, place, kind)


def _telling(field: Sequence[Named], place: int, kind: str) -> int:
    """The class on which the models differ most, or else the predicted one."""
    own = np.array([each.answers[place] for each in field])
    return int((np.ptp(own, axis=0) if kind == "disputed" else own[0]).argmax())


def _entry(data: Dataset, field: Sequence[Named], place: int, kind: str, output: int | None) -> str:
    own = np.array([each.answers[place] for each in field])
    output = _telling(field, place, kind) if output is None else output
    found = models.pick(own, output)
    said = words.answer(data, found[0])
    if kind == "disputed":
        said = f"{words.answer(data, found.min())} – {words.answer(data, found.max())}"
    if len(data.classes) > 2:
        said += f" {shorten(data.classes[output], 12)}"
    if kind == "worst":
        said = _("{answer}, really {truth}").format(answer=said, truth=words.truth(data, place))
    return f"{data.rows[place]} · {said}"


def refuse(form: Form, message: str, text: str) -> Changes:
    form.visit.typed["refusal"] = message.format(text=shorten(text, 40))
    return {}


def refusals(form: Form) -> list[str]:
    """Why what was just typed changed nothing."""
    return [refusal] if (refusal := form.visit.typed.pop("refusal", "")) else []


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

    levels = {str(code): level for code, level in enumerate(feature.levels)}
    options = levels | {"": feature.level(np.nan)} if levels else {}
    text = "" if np.isnan(value) else words.in_full(feature, value)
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
