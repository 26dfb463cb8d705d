"""What every scene of this page asks first: which model, and how it meets the table."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from lab.compare.contenders import Contender
from lab.data.dataset import Dataset, UnsuitableError
from lab.data.table import Table
from lab.models import matching, ours, theirs, truth
from lab.models.brought import Brought
from lab.models.inside import Inside
from lab.models.matching import Match
from lab.stage.controls import Asked, Button, Changes, UndecidedError
from lab.stage.form import Form
from lab.text import _, language, shorten

SAMPLE = "tips"
REMEMBERED = 6  # results for each brought model

Result = TypeVar("Result")


def model(form: Form, needs_table: bool = False, needs_trees: bool = True) -> Inside:
    """The scene is then built on the model's own view of the table."""
    brought, handed = form.visit.model, form.visit.typed.get("handed")
    options = {"mine": shorten(brought.file.name, 40)} if brought else {}
    options |= {"compare": _("From Compare: {name}").format(name=handed.name)} if handed else {}
    options |= {"example": _("Example that overfits")}
    if form.address.get("of", "example") not in options:
        form.notices.append(
            _("That model is not here: links never carry one. Please open it again.")
        )
    with form.ahead_of(0):
        code = form.choice("of", _("Model"), options) if len(options) > 1 else "example"
    if brought and code == "mine":
        inside = _brought(form, brought, needs_table)
    else:
        inside = handed if handed and code == "compare" else ours.example(form.data)
    form.data = inside.data or replace(form.data, private=True)
    table = shorten(inside.data.name, 30) if inside.data else _("no table")
    form.about = f"{shorten(inside.name, 30)} · {table}"
    if needs_trees and not inside.rounds:
        reason = _("{name} has no trees of its own to show, but its answers can be explained.")
        raise UndecidedError(reason.format(name=inside.name), [_go("explain", _("Explain"))])
    return inside


def sent(_data: Dataset, options: Any) -> list[Contender]:
    return [options.inside.contender]


def _go(scene: str, label: str) -> Button:
    return Button(label, {"scene": scene})


def _known(brought: Brought, key: Hashable, compute: Callable[[], Result]) -> Result:
    """It lives and goes with the model, however large that is."""
    key = key, language.get()
    found = brought.known.pop(key, None) or compute()
    brought.known[key] = found
    for old in list(brought.known)[:-REMEMBERED]:
        brought.known.pop(old, None)
    return found


def _brought(form: Form, brought: Brought, needs_table: bool) -> Inside:
    saved, table = brought.saved, form.data.table
    assert table
    found = _known(brought, table, lambda: matching.match(saved, table.frame, brought.chosen))
    meant = form.data.private or "data" in form.address
    if found.complete and any(found.sources):
        target = _target(form, brought, table, found)
        _columns(form, brought, table, found)
        return _known(brought, (table, target), lambda: theirs.bound(brought, table, found, target))
    form.about = f"{shorten(brought.file.name, 30)} · " + _("no table")
    reason, answers = (
        _("Load the table that this model was trained on, to replay it."),
        list[Button](),
    )
    if meant and not found.complete:
        reason, answers = _mismatch(form, brought, table, found)
        _columns(form, brought, table, found)
    if needs_table:
        raise UndecidedError(reason, [*answers, _go("forest", _("See the trees without a table"))])
    if meant:
        form.notices.append(reason)
        form.controls += answers
    return _known(brought, "alone", lambda: theirs.alone(brought))


def _target(form: Form, brought: Brought, table: Table, found: Match) -> str | None:
    used, first = {own.column for own in found.sources if own}, form.data.target_column
    names = _known(
        brought,
        (table, "targets", first),
        lambda: truth.candidates(brought.saved, table.frame, used, first),
    )
    places = {str(table.frame.columns.get_loc(name)): name for name in names}
    code = form.choice("target", _("It predicts"), places | {"none": _("None of these columns")})
    return places.get(code)


def _choose(form: Form, brought: Brought, chosen: Mapping[str, str]) -> None:
    whole = {**brought.chosen, **chosen}
    form.visit.model = replace(brought, chosen={own: name for own, name in whole.items() if name})


def _mismatch(form: Form, brought: Brought, table: Table, found: Match) -> tuple[str, list[Button]]:
    saved, reasons, answers = brought.saved, [], []
    if found.lacking:
        unnamed = _("The file has no names for its {count:,} columns.")
        named = matching.lacks(saved, found.lacking)
        reasons.append(named if saved.named else unnamed.format(count=len(saved.columns)))
        every = [str(name) for name in table.frame]
        others = [name for name in every if name != form.data.target_column]
        on = list(dict.fromkeys(each.source for each in form.data.features))
        ways = (matching.by_position(saved, own) for own in (others, on, every))
        if order := next(filter(None, ways), None):
            question = _("Are they these, in this order: {columns}?")
            reasons.append(question.format(columns=matching.listed(list(order.values()), 20)))
            label = _("Match by position")
            answers.append(Button(label, lambda: _choose(form, brought, order), primary=True))
        else:
            reasons.append(_("Match them under Columns, or load another table."))
    elif found.uncoded:
        words = {
            saved.columns[place].name: own.column
            for place in found.uncoded
            if (own := found.sources[place])
        }
        reason = _(
            "The model takes numbers for {columns}, and the table has words there. Were they "
            "numbered in alphabetical order? If not, load the table with its numbers."
        )
        reasons.append(reason.format(columns=matching.listed(list(words))))
        label = _("Number them alphabetically")
        answers.append(Button(label, lambda: _choose(form, brought, words), primary=True))
    return " ".join(reasons), answers


def _columns(form: Form, brought: Brought, table: Table, found: Match) -> None:
    """Each of the model's columns with its source, which can be changed. Misfits come first."""
    columns, misfits = brought.saved.columns, {*found.lacking, *found.uncoded}

    def words(place: int) -> str:
        source, name = found.sources[place], shorten(columns[place].name, 30)
        if not source:
            return f"{name} ← " + ("?" if place in misfits else _("(never asked about)"))
        return f"{name} ← {source.column}" + f" = {source.level}" * (source.level is not None)

    order = sorted(range(len(columns)), key=lambda place: place not in misfits)
    with form.group(_("Columns")):
        place = int(form.choice("match", _("The model's"), {str(n): words(n) for n in order}))
        name = columns[place].name

        def choose(column: str) -> Changes:
            _choose(form, brought, {name: column})
            return {}

        names = {"": _("By its name")} | {str(each): str(each) for each in table.frame}
        now = own if (own := brought.chosen.get(name, "")) in names else ""
        form.controls.append(Asked(f"source{place}", _("The table's"), now, choose, names))


def table_of(inside: Inside) -> Dataset:
    if not inside.data:
        raise UnsuitableError(_("Load the table that this model was trained on, to replay it."))
    return inside.data
