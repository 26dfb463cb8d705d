"""Diagnose: looks inside a comparison. Each look is a file, with a line in `views`."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from lab.data.dataset import Dataset
from lab.scenes.compare import asking
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.diagnose import columns, errors, threshold, worst
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.scene import Scene
from lab.stage.topic import Code, Event, Script, Topic
from lab.text import _


class View(NamedTuple):
    title: str
    ask: Callable[[Form], Hashable]  # for its own options
    build: Callable[[Dataset, Standing, Any], Scene]
    code: Callable[[Dataset], Code]
    clicked: Callable[[Any, Event], Changes] = lambda _own, _click: {}


def views() -> dict[str, View]:
    return {
        "errors": View(_("Errors"), errors.ask, errors.build, errors.code),
        "columns": View(_("Columns"), columns.ask, columns.build, columns.code),
        "rows": View(_("Rows"), worst.ask, worst.build, errors.code, worst.clicked),
        "threshold": View(
            _("Threshold"), threshold.ask, threshold.build, threshold.code, threshold.clicked
        ),
    }


@dataclass(frozen=True)
class Options:
    standing: Standing
    view: str
    own: Hashable


def controls(form: Form) -> Options:
    titles = {code: each.title for code, each in views().items()}
    if len(form.data.classes) != 2:
        del titles["threshold"]
    view = form.buttons("view", _("Look at"), titles)
    place, standing = len(form.controls), asking.comparison(form)
    with form.ahead_of(place):
        return Options(standing, view, views()[view].ask(form))


def build(data: Dataset, options: Options) -> Scene:
    return views()[options.view].build(data, options.standing, options.own)


def clicked(options: Options, click: Event) -> Changes:
    return views()[options.view].clicked(options.own, click)


def code(data: Dataset, options: Options) -> Code:
    return views()[options.view].code(data)


def topic() -> Topic:
    return Topic(
        _("Diagnose"),
        _("Where does each contender go wrong, and on what does it rely? The leader comes first."),
        "gappy",
        Script(controls, build, code, clicked),
        every_row=True,
    )
