"""The still layer of a panel, as a Plotly figure. Plain dicts build far faster than `go.Figure`."""

import html
import math
from typing import Any

import numpy as np

from lab.stage.scene import Axis, Plot, Solid
from lab.text import number, shorten, superscript

LEVELS = 14
# See-through, so that one scale serves both themes. The deepest colour is the lowest cost.
DEPTH = [
    [0, "rgba(124,110,240,0.36)"],
    [0.55, "rgba(124,110,240,0.10)"],
    [1, "rgba(124,110,240,0.01)"],
]
RELIEF = [[0, "rgb(134,120,240)"], [1, "rgb(222,219,252)"]]


def scale(axis: Axis, gutter: int | None = None) -> dict[str, Any]:
    """The browser measures ticks, and leaves out those that have no room."""
    ticks = [[float(place), word] for place, word in _ticks(axis).items()]
    return {
        "title": axis.title,
        "range": _range(axis),
        "log": axis.log,
        "bare": axis.ticks == {},
        "ticks": ticks if ticks or axis.log else None,
        "gutter": gutter or 0,
    }


def _range(axis: Axis) -> list[float]:
    return [math.log10(end) if axis.log else float(end) for end in (axis.low, axis.high)]


def _ticks(axis: Axis) -> dict[float, str]:
    """The scene's own ticks, or round numbers on a log axis. The browser chooses the rest."""
    if axis.ticks is not None or not axis.log:
        return {place: shorten(word, 16) for place, word in (axis.ticks or {}).items()}
    low, high = _range(axis)
    powers = range(math.floor(low), math.ceil(high) + 1)
    leads = (1,) if high - low > 2 else (1, 2, 5) if high - low > 0.7 else (1, 1.5, 2, 3, 4, 5, 7)
    every = math.ceil((high - low) / 5)
    places = [lead * 10.0**power for power in powers if power % every == 0 for lead in leads]
    shown = [place for place in places if axis.low <= place <= axis.high]
    if len(leads) == 1 and (low < -5 or high > 6):
        return {place: f"10{superscript(round(math.log10(place)))}" for place in shown}
    return {place: number(place) for place in shown}


def _axis(axis: Axis) -> dict[str, Any]:
    return {
        "range": _range(axis),
        "type": "log" if axis.log else "linear",
        "visible": axis.ticks != {},
        "zeroline": False,
        "ticks": "",
    }


def _solid_axis(axis: Axis) -> dict[str, Any]:
    """Only here does Plotly write our words itself. It reads tags in them, so they are escaped."""
    layout = _axis(axis) | {
        "title": {"text": html.escape(shorten(axis.title, 36), quote=False)},
        "showspikes": False,
        "nticks": 5,
        "exponentformat": "power",
        "minexponent": 7,
        "separatethousands": bool(max(abs(axis.low), abs(axis.high)) > 9999),
    }
    if ticks := _ticks(axis):
        words = [html.escape(word, quote=False) for word in ticks.values()]
        layout |= {"tickmode": "array", "tickvals": list(map(float, ticks)), "ticktext": words}
    return layout


def flat(plot: Plot) -> dict[str, Any]:
    fixed = {
        "fixedrange": True,
        "automargin": False,
        "showgrid": plot.contours is None,
        "tickangle": 0,
    }
    layout = {"xaxis": _axis(plot.x) | fixed, "yaxis": _axis(plot.y) | fixed}
    if plot.contours is None:
        return {"data": [], "layout": layout}
    heights = (plot.contours - plot.contours.min()) / (np.ptp(plot.contours) or 1)
    contours = {
        "type": "contour",
        "x": plot.x.spread(heights.shape[1]).tolist(),
        "y": plot.y.spread(heights.shape[0]).tolist(),
        "z": heights.round(4).tolist(),
        "colorscale": DEPTH,
        "showscale": False,
        "contours": {"coloring": "heatmap", "start": 1 / LEVELS, "end": 1, "size": 1 / LEVELS},
        "line": {"color": "rgba(124,110,240,0.45)", "width": 1},
    }
    return {"data": [contours], "layout": layout}


def solid(panel: Solid) -> dict[str, Any]:
    surface = {
        "type": "surface",
        "x": panel.x.spread(panel.heights.shape[1]).tolist(),
        "y": panel.y.spread(panel.heights.shape[0]).tolist(),
        "z": panel.heights.tolist(),
        "colorscale": RELIEF,
        "opacity": 0.7,
        "showscale": False,
        "hoverinfo": "skip",
        "contours": {"z": {"show": True, "color": "rgb(104,90,220)", "width": 1}},
    }
    scene = {
        "xaxis": _solid_axis(panel.x),
        "yaxis": _solid_axis(panel.y),
        "zaxis": _solid_axis(panel.z),
        "aspectmode": "manual",
        "aspectratio": {"x": 1.1, "y": 1, "z": 0.7},
        "camera": {"eye": {"x": 0.9, "y": -1.55, "z": 1.05}, "center": {"x": 0, "y": 0, "z": -0.2}},
    }
    return {"data": [surface], "layout": {"scene": scene, "uirevision": "kept"}}
