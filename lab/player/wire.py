"""A Scene as JSON for the browser. `web/types.js` describes the other end."""

import uuid
from collections.abc import Mapping
from dataclasses import asdict, fields

from lab.player import figures, trees
from lab.player.channels import Json as Json
from lab.player.channels import channel
from lab.stage.marks import Mark
from lab.stage.scene import Panel, Plot, Quiz, Scene, Sheet, Step
from lab.stage.trees.panels import Branches, Ranking


def encode(scene: Scene) -> Json:
    return {
        "id": uuid.uuid4().hex,  # tells the player that this is a new run
        "panels": {name: _panel(panel, None) for name, panel in scene.panels.items()},
        "steps": [asdict(step) for step in scene.steps],
        "exercises": [asdict(exercise) for exercise in scene.exercises],
        "layout": list(scene.layout),
        "widths": list(scene.widths),
        "heights": list(scene.heights),
        "least": scene.least,
        "opening": min(int(scene.opening), len(scene.steps) - 1),
        "timeline": scene.timeline and len(scene.steps) > 1,
        "subject": str(scene.subject),
        "playsFrom": scene.plays_from,
        "seconds": scene.seconds,
        "notes": list(scene.notes),
        "rows": [[name, channel(values, None)] for name, values in scene.rows.items()],
        "quiz": scene.quiz and _quiz(scene.quiz, len(scene.steps)),
    }


def blank() -> Json:
    """For a player that has only a warning to show."""
    return encode(Scene({}, [Step("", "", "")], ["."]))


def _quiz(quiz: Quiz, steps: int) -> Json:
    wanted = {"before": quiz.before, "shown": quiz.shown}
    places = {name: min(int(step), steps - 1) % steps for name, step in wanted.items()}
    return asdict(quiz) | places | {"answer": int(quiz.answer)}


def poster(scene: Scene, panel: str, step: int) -> Json:
    """One panel at one step, with no axes and no other frames."""
    picture = _panel(scene.panels[panel], step % len(scene.steps))
    for axis in ("x", "y"):
        picture[axis] |= {"title": "", "bare": True}
        picture["figure"]["layout"][f"{axis}axis"]["visible"] = False
    picture["marks"] = [mark for mark in picture["marks"] if mark["kind"] != "Text"]
    for mark in picture["marks"]:
        mark["channels"].pop("label", None)
        mark["hover"] = []
    still = Scene({}, scene.steps[:1], [panel])
    return encode(still) | {"panels": {panel: picture | {"aspect": None}}}


def _panel(panel: Panel, only: int | None) -> Json:
    title = {"title": channel(panel.title, only)}
    if isinstance(panel, Branches):
        keys = [_mark(mark, only) for mark in panel.keys]
        return title | trees.branches(panel, only) | {"keys": keys}
    if isinstance(panel, Ranking):
        return title | trees.ranking(panel, only)
    if isinstance(panel, Sheet):
        return title | {
            "kind": "sheet",
            "header": panel.header and list(panel.header),
            "width": len(panel.header or ()) or panel.width,
            "cells": channel(panel.cells, only),
            "lit": channel(panel.lit, only),
            "colours": list(panel.colours),
            "matrix": panel.matrix,
            "roomy": panel.roomy,
            "prose": panel.prose,
            "longNames": panel.long_names,
            "event": panel.event,
        }
    if isinstance(panel, Plot):
        return title | {
            "kind": "plot",
            "figure": figures.flat(panel),
            "x": figures.scale(panel.x),
            "y": figures.scale(panel.y, panel.gutter),
            "aspect": panel.aspect,
            "height": panel.height,
            "event": panel.event,
            "marks": [_mark(mark, only) for mark in panel.marks],
        }
    trails = [
        {
            "points": trail.points.T.tolist(),
            "upto": channel(trail.upto, only),
            "colour": trail.colour,
            "key": trail.key,
        }
        for trail in panel.trails
    ]
    return title | {"kind": "solid", "figure": figures.solid(panel), "trails": trails}


def _mark(mark: Mark, only: int | None) -> Json:
    encoded: Json = {"kind": type(mark).__name__, "channels": {}, "options": {}}
    for field in fields(mark):
        value = getattr(mark, field.name)
        if field.name in ("colour", "key", "shape"):
            encoded[field.name] = [value] if isinstance(value, str) else list(value)
        elif isinstance(value, Mapping):
            encoded[field.name] = [[name, channel(each, only)] for name, each in value.items()]
        elif field.type is bool or field.name in ("event", "align", "scrubs"):
            encoded["options"][field.name] = value
        elif value is not None:
            encoded["channels"][field.name] = channel(value, only)
    return encoded
