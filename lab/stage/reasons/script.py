"""The explanation as a whole, for any scene that has a table and some `Named` models.

The scene keeps the `Look` that `controls` returns among its options, and passes it to the rest.
The first model leads: the lists of rows, and the opening sentence, are its own.
"""

from collections.abc import Sequence

from algorithms import explain
from algorithms.trees import shapley
from lab.data.dataset import Dataset, sampled
from lab.stage import picks
from lab.stage.controls import Button, Changes, by_place
from lab.stage.form import Form
from lab.stage.reasons import behind, changing, finding, models, row, swarm
from lab.stage.reasons.models import Named
from lab.stage.reasons.row import Row
from lab.stage.reasons.swarm import Swarm
from lab.stage.scene import Scene
from lab.stage.topic import Code, Event
from lab.stage.typed import refusals
from lab.text import _

Look = Row | Swarm

CODE: Code = explain.contributions, shapley.credit


def controls(form: Form, data: Dataset, field: Sequence[Named]) -> Look:
    form.notices += refusals(form)
    view = form.buttons("view", _("Look at"), {"row": _("One row"), "table": _("Whole table")})
    return _row(form, data, field) if view == "row" else _table(form, data, field)


def _output(form: Form, data: Dataset, default: int) -> int:
    if not data.classes:
        return 1
    return int(form.choice("class", _("Class to follow"), by_place(data.classes), str(default)))


def _wanted(form: Form, data: Dataset) -> int | None:
    """The class in the address. Of two, it is otherwise the one that a threshold is to catch."""
    if (named := form.item("class")) is not None and named < len(data.classes):
        return named
    return None if len(data.classes) > 2 else _caught(form)


def _caught(form: Form) -> int:
    return int(form.item("yes") != 0)


def _row(form: Form, data: Dataset, field: Sequence[Named]) -> Row:
    place, telling = finding.ask_row(form, data, field, _wanted(form, data))
    output = _output(form, data, telling if len(data.classes) > 2 else _caught(form))
    with form.group(_("Change a value")):
        (column,) = picks.columns(form, 1, by=sampled(data))
        changes = changing.ask_changes(form, data, place, column)
    if (code := form.address.get("bar", "")) not in [each.code for each in field]:
        return Row(place, output, tuple(changes.items()))
    form.controls.append(
        Button(_("Back to the whole row"), {"bar": None, "tree": None}, "arrow_back")
    )
    return Row(place, output, tuple(changes.items()), (code, column), form.item("tree"))


def _table(form: Form, data: Dataset, field: Sequence[Named]) -> Swarm:
    code = field[0].code
    if len(field) > 1:
        code = form.choice("model", _("Model"), {each.code: each.name for each in field})
    output = _output(form, data, 0 if len(data.classes) > 2 else _caught(form))
    places, found = swarm.shares(data, models.by_code(field, code), output)
    columns = {str(column): data.features[column].name for column in swarm.ranked(found)}
    column = int(form.choice("x", _("Column"), columns))
    return Swarm(code, output, column, tuple(data.rows[places].tolist()))


def build(data: Dataset, field: Sequence[Named], look: Look) -> Scene:
    if isinstance(look, Swarm):
        return swarm.build(data, field, look)
    return (behind if look.bar else row).build(data, field, look)


def clicked(look: Look, click: Event) -> Changes:
    match look, click.name.split("-"):
        case Swarm(rows=rows, output=output), ["row"] if click.item in range(len(rows)):
            return {"view": None, "bar": None, "row": str(rows[click.item]), "class": str(output)}
        case Swarm(), ["column", column]:
            return {"x": column}
        case Row(bar=bar), ["bar", code, column]:
            again = bar is not None and (bar[0], str(bar[1])) == (code, column)
            return {"bar": None if again else code, "x": column, "tree": None}
        case Row(), ["tree"]:
            return {"tree": str(click.item)}
        case Row(), ["tree", *places] if click.item in range(len(places)):
            return {"tree": places[click.item]}
    return {}
