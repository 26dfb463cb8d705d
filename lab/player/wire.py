"""A Scene as JSON for the browser. `web/types.js` describes the other end."""

import base64
import uuid
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.player import figures
from lab.stage.marks import ByStep, Mark
from lab.stage.scene import Panel, Plot, Quiz, Scene, Sheet

Json = dict[str, Any]


def encode(scene: Scene) -> Json:
    return {
        "id": uuid.uuid4().hex,  # tells the player that this is a new run
        "panels": {name: _panel(panel, None) for name, panel in scene.panels.items()},
        "steps": [asdict(step) for step in scene.steps],
        "exercises": [asdict(exercise) for exercise in scene.exercises],
        "layout": list(scene.layout),
        "widths": list(scene.widths),
        "heights": list(scene.heights),
        "opening": min(int(scene.opening), len(scene.steps) - 1),
        "timeline": scene.timeline and len(scene.steps) > 1,
        "playsFrom": scene.plays_from,
        "seconds": scene.seconds,
        "notes": list(scene.notes),
        "quiz": scene.quiz and _quiz(scene.quiz, len(scene.steps)),
    }


def _quiz(quiz: Quiz, steps: int) -> Json:
    wanted = {"before": quiz.before, "shown": quiz.shown}
    places = {name: min(int(step), steps - 1) % steps for name, step in wanted.items()}
    return asdict(quiz) | places | {"answer": int(quiz.answer)}


def poster(scene: Scene, panel: str, step: int) -> Json:
    """One panel at one step, with no axes and no other frames."""
    picture = _panel(scene.panels[panel], step % len(scene.steps))
    for axis in ("x", "y"):
        picture[axis] |= {"title": "", "bare": True, "longest": 0}
        picture["figure"]["layout"][f"{axis}axis"]["visible"] = False
    picture["marks"] = [mark for mark in picture["marks"] if mark["kind"] != "Text"]
    for mark in picture["marks"]:
        mark["channels"].pop("label", None)
        mark["hover"] = []
    still = Scene({}, scene.steps[:1], [panel])
    return encode(still) | {"panels": {panel: picture | {"aspect": None}}}


def _panel(panel: Panel, only: int | None) -> Json:
    title = {"title": _channel(panel.title, only)}
    if isinstance(panel, Sheet):
        return title | {
            "kind": "sheet",
            "header": panel.header and list(panel.header),
            "width": len(panel.header or ()) or panel.width,
            "cells": _channel(panel.cells, only),
            "lit": _channel(panel.lit, only),
            "colours": list(panel.colours),
            "matrix": panel.matrix,
            "roomy": panel.roomy,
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
            "upto": _channel(trail.upto, only),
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
            encoded[field.name] = [[name, _channel(each, only)] for name, each in value.items()]
        elif field.type is bool or field.name in ("event", "align", "scrubs"):
            encoded["options"][field.name] = value
        elif value is not None:
            encoded["channels"][field.name] = _channel(value, only)
    return encoded


def _channel(value: object, only: int | None) -> Json:
    """The distinct frames of a value, and which of them each step shows."""
    moving = value if isinstance(value, ByStep) else ByStep([value])
    frames = np.asarray(moving.values)
    frames = frames.reshape(len(frames), -1)
    at = np.arange(len(frames)) if moving.at is None else np.asarray(moving.at)
    if only is not None and len(at) > 1:
        at = at[:1] if moving.hovered else at[only : only + 1]
    places: dict[bytes, int] = {}
    first = np.array([places.setdefault(frame.tobytes(), n) for n, frame in enumerate(frames)])
    kept, at = np.unique(first[at], return_inverse=True)
    encoded: Json = {"size": frames.shape[1], "smooth": moving.smooth}
    if len(at) > 1:
        encoded["at"] = at.tolist()
    if moving.hovered:
        encoded["hovered"] = True
    if moving.live is not None:
        encoded |= {"live": np.ravel(moving.live).tolist(), "bend": moving.bend}
    if frames.dtype.kind == "U":
        words, codes = np.unique(frames[kept], return_inverse=True)
        return encoded | {"words": words.tolist()} | _packed(codes)
    return encoded | _packed(frames[kept])


def _packed(values: NDArray[Any]) -> Json:
    """Base64 in the smallest type that a screen cannot tell from the original."""
    finite = values[np.isfinite(values)].astype(float)
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    size = max(-low, high)
    if values.dtype.kind in "biu" and low >= 0 and high < 2**16:
        kind = "u1" if high < 2**8 else "u2"
    else:
        kind = "f4" if 1e-20 < size < 1e20 and high - low > size * 1e-3 else "f8"
    return {"type": kind, "data": base64.b64encode(values.astype(f"<{kind}").tobytes()).decode()}
