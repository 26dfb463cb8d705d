"""Play a scene as its page would, with no Streamlit."""

import base64
import json
import re
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import plotly.graph_objects as go

from lab.data import samples
from lab.player import pads, wire
from lab.stage import pad, topic
from lab.stage.controls import Group
from lab.stage.form import Form
from lab.stage.topic import Event, Script
from lab.visit import Visit
from tools.driver import scenes

BROKEN = [place for place in scenes() if topic.load(*place).broken]
ONE_OF_MANY = re.compile(
    r"(?<![\d.,])(?<!of )(?<!to )\b1 (?:row|column|bundle|step|tree|bin|leave)s\b"
)


@dataclass
class Played:
    script: Script
    form: Form
    options: object

    @cached_property
    def scene(self):
        return self.script.build(self.form.data, self.options)

    @cached_property
    def sent(self):
        """As the browser gets it."""
        scene, editing = self.scene, self.form.editing
        sent = pads.encode(scene, pad.over(scene, editing)) if editing else wire.encode(scene)
        return json.loads(json.dumps(sent, allow_nan=False))

    @property
    def controls(self):
        return list(_flat(self.form.controls))

    def click(self, name, item=0, step=0, shares=(), code=""):
        return self.script.clicked(self.options, Event(name, item, step, shares, code))


def _flat(controls):
    for each in controls:
        yield from _flat(each.controls) if isinstance(each, Group) else [each]


def play(page, scene, table=None, broken=False, visit=None, **address):
    """`table` is a `Loaded`, or the name of a sample. Compare's rows are shuffled."""
    own = topic.load(page, scene)
    script = own.broken.script if broken else own.script
    if table is None or isinstance(table, str) or not own.any_table:
        sample = (own.any_table and table) or (broken and own.broken.sample) or own.sample
        data = samples.dataset(sample, own.rows)
    else:
        data = table.dataset if own.every_row else table.for_scenes
    if page == "compare":
        address = {"rounds": 20, "split": f"{data.stamp}shuffle"} | address
    form = Form(data, {key: str(value) for key, value in address.items()}, visit or Visit())
    form.editable = not data.private
    options = script.controls(form)
    hash(options)
    return Played(script, form, options)


def channels(part):
    if isinstance(part, dict) and "size" in part and "data" in part:
        yield part
    elif isinstance(part, dict | list):
        for child in part.values() if isinstance(part, dict) else part:
            yield from channels(child)


@cache
def _accepted_by_plotly(figure):
    go.Figure(json.loads(figure))


def check(scene):
    assert set(" ".join(scene["layout"]).split()) - {"."} == set(scene["panels"])
    for step in scene["steps"]:
        assert step["caption"]
        assert step["arithmetic"]
        assert not ONE_OF_MANY.search(step["caption"]), step
        assert not re.search(r"\bnan\b|(?<!%){\w*[}:]|∞", " ".join(step.values())), step
    if quiz := scene["quiz"]:
        assert 2 <= len(quiz["options"]) == len(set(quiz["options"])) <= 7
        assert 0 <= quiz["answer"] < len(quiz["options"])
        assert not re.search(
            r"\bnan\b|(?<!%){\w*[}:]|∞", " ".join([quiz["question"], quiz["because"]])
        ), quiz
    for channel in channels(scene["panels"]):
        values = np.frombuffer(base64.b64decode(channel["data"]), channel["type"])
        assert channel.get("hovered") or len(channel.get("at", scene["steps"])) == len(
            scene["steps"]
        )
        assert len(values) == channel["size"] * (max(channel.get("at", [0])) + 1)
    for panel in scene["panels"].values():
        _accepted_by_plotly(json.dumps(panel.get("figure")))
        for mark in panel.get("marks", ()):
            if mark["kind"] == "Text":  # or it would be under 20 px when presented
                size = mark["channels"]["size"]
                assert np.frombuffer(base64.b64decode(size["data"]), size["type"]).min() >= 11
            assert len({channel["size"] for channel in channels(mark)} - {1}) <= 1, mark["kind"]
    assert len(json.dumps(scene)) < 3e6


def answer(scene):
    return scene.quiz.options[scene.quiz.answer]


def told(sent):
    return " ".join(step["caption"] + " " + step["arithmetic"] for step in sent["steps"])
