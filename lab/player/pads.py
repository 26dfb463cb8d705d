"""A scene with its editing surface, as JSON. `web/edits.js` describes the other end."""

from collections.abc import Callable, Hashable
from typing import Any

from lab import crowd
from lab.data import edits
from lab.data.dataset import Dataset
from lab.data.edits import Editing
from lab.memory import remembered
from lab.player import wire
from lab.player.channels import Json, channel
from lab.stage import pad as stage
from lab.stage.pad import Pad
from lab.stage.scene import Plot, Scene
from lab.text import _


@remembered
@crowd.shared_out
def run(
    data: Dataset,
    build: Callable[[Dataset, Any], Scene],
    options: Hashable,
    editing: Editing | None,
) -> Json:
    scene = build(data, options)
    return encode(scene, stage.over(scene, editing)) if editing else wire.encode(scene)


def encode(scene: Scene, pad: Pad) -> Json:
    sent, own = wire.encode(scene), None
    if pad.own:
        alone = Scene({pad.over: pad.own}, scene.steps[:1], [pad.over])
        own = wire.encode(alone)["panels"][pad.over]
    elif isinstance(plot := scene.panels[pad.over], Plot):
        for mark, encoded in zip(plot.marks, sent["panels"][pad.over]["marks"], strict=True):
            if (opacity := stage.opacity_under(pad, mark)) is not None:
                encoded["underPad"] = channel(opacity, None)
    dimensions = [
        {
            "title": each.title,
            "step": each.scale.value(1),
            "low": each.scale.low,
            "high": each.scale.high,
            "names": list(each.names),
            "codes": list(each.codes),
            "scatter": each.scatter,
        }
        for each in pad.dimensions
    ]
    sent["pad"] = {
        "stamp": pad.stamp,
        "dimensions": dimensions,
        "edits": edits.write(pad.edits),
        "mostEdits": pad.most_edits,
        "mostPoints": pad.most_points,
        "points": [channel(each, None) for each in pad.points.T if len(each)],
        "over": pad.over,
        "own": own,
        "radius": pad.radius,
        "ringed": list(pad.ringed),
        "role": pad.role,
        "words": _words(drawing=pad.role == "drawing"),
    }
    return sent


def _words(*, drawing: bool) -> dict[str, str]:
    return {
        "edit": _("Edit points"),
        "done": _("Done"),
        "move": _("Add or move"),
        "moveHint": _("Drag a point, or click an empty place to add one."),
        "paint": _("Paint"),
        "paintHint": _("Click for one point, or drag for a trail of them."),
        "relabel": _("Relabel"),
        "relabelHint": _("Click a point, or drag over several, to relabel."),
        "erase": _("Erase"),
        "eraseHint": _("Click a point, or drag over several, to erase."),
        "spread": _("Scatter of the brush"),
        "undo": _("Undo"),
        "clear": _("Clear") if drawing else _("Undo all"),
        "hollow": _("Hollow points are held out."),
        "full": _("There is no room for more points. Erase some first."),
        "spent": _("A link holds no more edits. Undo some first."),
        "row": _("Row"),
        "added": _("added point"),
        "carried": _("Picked up. Enter puts it down."),
        "keys": _(
            "Arrow keys move the ring, and N and P jump between points. Enter uses the tool, and "
            "Shift with an arrow drags it."
        ),
    }
