"""Tune: search for each booster's settings, or sweep one or two of them."""

from lab.compare import curves, protocol, tuning
from lab.data.dataset import Dataset
from lab.scenes.compare import asking
from lab.scenes.compare.tune import sweep, trials
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.scene import Scene
from lab.stage.topic import Code, Event, Script, Topic
from lab.text import _

Options = trials.Trials | sweep.Sweep


def controls(form: Form) -> Options:
    view = form.buttons("view", _("Settings"), {"search": _("Search"), "sweep": _("Sweep")})
    place, setup = len(form.controls), asking.setup(form)
    with form.ahead_of(place):
        return (sweep.ask if view == "sweep" else trials.ask)(form, setup)


def build(data: Dataset, options: Options) -> Scene:
    return (
        sweep.build(data, options)
        if isinstance(options, sweep.Sweep)
        else trials.build(data, options)
    )


def clicked(options: Options, click: Event) -> Changes:
    if isinstance(options, sweep.Sweep):
        return {}
    return trials.joining(options.line_up, options.searches[click.item :][:1])


def code(_data: Dataset, options: Options) -> Code:
    return (
        (curves.over_folds,)
        if isinstance(options, sweep.Sweep)
        else (tuning.race, tuning.hopeless, protocol.choose)
    )


def topic() -> Topic:
    return Topic(
        _("Tune"),
        _("Find better settings for each booster, or see what one setting does."),
        "gappy",
        Script(controls, build, code, clicked),
        every_row=True,
    )
