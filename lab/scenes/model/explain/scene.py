"""Why this model gave a row its answer, and what drives it over the whole table."""

from dataclasses import dataclass, replace

import numpy as np

from lab.data.dataset import Dataset
from lab.models import replay
from lab.models.inside import Inside
from lab.scenes.model import asking
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.reasons import script
from lab.stage.reasons.models import Named
from lab.stage.scene import Scene
from lab.stage.topic import Event, Script, Topic
from lab.text import _, shorten


@dataclass(frozen=True)
class Options:
    inside: Inside
    look: script.Look


def explained(inside: Inside) -> tuple[Dataset, list[Named]]:
    data = asking.table_of(inside)
    if inside.rounds:
        run = replay.replayed(data, inside)
        data, answers = run.data, inside.member.link(run.kept[inside.best or len(inside.rounds)])
    else:
        data = replay.affordable(data, inside)
        scores = [own.model.scores(data.X) if own.model else data.X for own in inside.members]
        answers = np.mean([own.link(x) for own, x in zip(inside.members, scores, strict=True)], 0)
    return data, [Named(shorten(inside.name, 30), "model", answers, (inside.members,))]


def controls(form: Form) -> Options:
    inside = asking.model(form, needs_table=True, needs_trees=False)
    return Options(inside, script.controls(form, *explained(inside)))


def build(_data: Dataset, options: Options) -> Scene:
    data, models = explained(options.inside)
    scene = script.build(data, models, options.look)
    notes = [*options.inside.notes, *data.notes, *scene.notes]
    return replace(scene, notes=list(dict.fromkeys(notes)))


def clicked(options: Options, click: Event) -> Changes:
    return script.clicked(options.look, click)


def topic() -> Topic:
    return Topic(
        _("Explain"),
        _("Why this answer for this row? Each bar is a column's share: click one to look behind."),
        asking.SAMPLE,
        Script(controls, build, script.CODE, clicked, asking.sent),
        every_row=True,
    )
