"""Diagnose: three looks inside a comparison."""

from dataclasses import dataclass

from algorithms import metrics
from lab.data.dataset import Dataset, sampled
from lab.scenes.compare import asking
from lab.scenes.compare.diagnose import columns, errors, worst
from lab.stage import picks
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.scene import Scene
from lab.stage.topic import Code, Event, Script, Topic
from lab.text import _


@dataclass(frozen=True)
class Column:
    place: int
    output: int


@dataclass(frozen=True)
class Row:
    listed: int | None
    typed: int | None


@dataclass(frozen=True)
class Options:
    standing: asking.Standing
    look: Column | Row | None  # None is the errors


def controls(form: Form) -> Options:
    views = {"errors": _("Errors"), "columns": _("Columns"), "rows": _("Rows")}
    view, place = form.buttons("view", _("Look at"), views), len(form.controls)
    standing, data = asking.comparison(form), form.data
    shared, form.controls = form.controls[place:], form.controls[:place]  # they come last
    look: Column | Row | None = None
    if view == "columns":
        (column,) = picks.columns(form, 1, by=sampled(data))
        look = Column(column, 1 if len(data.classes) == 2 else picks.output(form))
    elif view == "rows":
        typed = form.entry("row", _("Follow row"), 1, int(data.rows.max()))
        look = Row(None if typed else round(form.numbers("worst", (0,), 0, worst.LISTED)[0]), typed)
    form.controls += shared
    return Options(standing, look)


def build(data: Dataset, options: Options) -> Scene:
    split, jobs = options.standing.split, options.standing.jobs
    match options.look:
        case Column(place, output):
            return columns.build(data, split, jobs, place, output)
        case Row(listed, typed):
            return worst.build(data, split, jobs, listed, typed)
    return errors.build(data, split, jobs)


def clicked(_options: Options, click: Event) -> Changes:
    return {"row": None, **at("worst", [click.item])}


def code(data: Dataset, options: Options) -> Code:
    if isinstance(options.look, Column):
        return columns.importance, columns.dependence
    return (metrics.log_loss, metrics.surprise) if data.classes else (metrics.rmse, metrics.mae)


def topic() -> Topic:
    return Topic(
        _("Diagnose"),
        _("Where does each contender go wrong, and on what does it rely? Step through them."),
        "gappy",
        Script(controls, build, code, clicked),
        every_row=True,
    )
