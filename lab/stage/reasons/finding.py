"""Choosing a row. An ID never reaches the address."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from algorithms.arrays import Ints
from lab.data import idle
from lab.data.dataset import Dataset
from lab.stage import scoring
from lab.stage.controls import Asked, Changes
from lab.stage.form import Form
from lab.stage.reasons import models, words
from lab.stage.reasons.models import Named
from lab.stage.typed import as_number, refuse
from lab.text import _, literal, shorten

LISTED = 12


def ranking(data: Dataset, field: Sequence[Named], kind: str, output: int | None) -> Ints:
    """By the first model's predictions or errors, or by the widest gap between any two models."""
    lead = field[0].answers
    if kind == "disputed":
        merit = np.ptp([each.answers for each in field], axis=0).reshape(len(lead), -1).max(axis=1)
    elif kind == "worst":
        misses = scoring.misses(data, np.nan_to_num(data.y), lead)
        merit = np.where(np.isnan(data.y), -1, misses)
    else:
        merit = lead.max(axis=1) if output is None else models.pick(lead, output)
    return np.argsort(-merit, kind="stable")[:LISTED]


def _ids(data: Dataset) -> list[pd.Series]:
    table = data.table
    return [table.frame[name] for name in idle.identifiers(table)] if table else []


def title(data: Dataset, place: int) -> str:
    named, cells = _("Row {row}").format(row=data.rows[place]), _ids(data)[:1]
    if not cells or pd.isna(cell := cells[0].iloc[data.rows[place] - 1]):
        return named
    spelt = f"{cell:.16g}" if isinstance(cell, float) else str(cell)
    return f"{named} ({shorten(str(cells[0].name), 16)} = {shorten(spelt)})"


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
