"""Explain: why each contender gave a row its answer."""

from dataclasses import dataclass, replace

from lab.compare import reasons
from lab.data.dataset import Dataset, UnsuitableError
from lab.scenes.compare import asking, field
from lab.scenes.compare.asking import Standing
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.reasons import script
from lab.stage.reasons.models import Named
from lab.stage.scene import Scene
from lab.stage.topic import Event, Script, Topic
from lab.text import _


@dataclass(frozen=True)
class Options:
    standing: Standing
    look: script.Look | None  # until a contender has finished


def explained(standing: Standing) -> tuple[Dataset, list[Named]]:
    split = standing.split
    return reasons.scored(split), [reasons.named(split, each) for each in field.finished(standing)]


def controls(form: Form) -> Options:
    standing = asking.comparison(form)
    try:
        data, models = explained(standing)
    except UnsuitableError:  # `build` says so; from here, the page would not wait for a contender
        return Options(standing, None)
    with form.ahead_of(0):
        return Options(standing, script.controls(form, data, models))


def build(_data: Dataset, options: Options) -> Scene:
    data, models = explained(options.standing)
    assert options.look
    scene = script.build(data, models, options.look)
    return replace(scene, notes=[*field.unseen(options.standing), *scene.notes])


def clicked(options: Options, click: Event) -> Changes:
    return script.clicked(options.look, click) if options.look else {}


def topic() -> Topic:
    return Topic(
        _("Explain"),
        _("Why this answer for this row? Each bar is a column's share: click one to look behind."),
        "gappy",
        Script(controls, build, script.CODE, clicked),
        every_row=True,
    )
