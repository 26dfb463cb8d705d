"""A dataset's rows as marks, and its columns as axes."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from lab.data.dataset import Dataset
from lab.stage.marks import CLASS_COLOURS, CLASS_SHAPES, Numbers, Points, Words
from lab.stage.scene import Axis
from lab.text import _

MOST_TICKS = 6


def column_axis(data: Dataset, column: int) -> Axis:
    feature = data.features[column]
    if not feature.levels:
        axis = Axis.around(feature.name, data.X[:, column])
        if not feature.is_date:
            return axis
        days = {axis.at(share): feature.show(axis.at(share)) for share in (0.15, 0.5, 0.85)}
        return replace(axis, title=feature.column, ticks=days)
    every = -(
        -len(feature.levels) // (MOST_TICKS * (2 if max(map(len, feature.levels)) < 4 else 1))
    )
    ticks = {float(n): level for n, level in enumerate(feature.levels) if n % every == 0}
    return Axis(feature.name, -0.5, len(feature.levels) - 0.5, ticks=ticks, levels=feature.levels)


def target_axis(data: Dataset, *also: ArrayLike) -> Axis:
    if not data.classes:
        return Axis.around(data.target, data.y, *also)
    title = _("chance of {name}").format(name=data.classes[1])
    return Axis(title, -0.1, 1.1, ticks={0: "0", 0.5: "0.5", 1: "1"})


def hover(data: Dataset) -> dict[str, Numbers | Words]:
    shown: dict[str, Numbers | Words] = {_("Row"): data.rows}
    for feature, values in zip(data.features, data.X.T, strict=True):
        shown[feature.name] = (
            [feature.show(v) for v in values] if feature.levels or feature.is_date else values
        )
    shown[data.target] = [data.classes[int(code)] for code in data.y] if data.classes else data.y
    return shown


def radius(data: Dataset) -> float:
    return float(np.clip(20 / len(data.y) ** 0.33, 1.6, 6))


def points(data: Dataset, x: Numbers, y: Numbers, **changes: Any) -> Points:
    """One point a row: grey for a number target, a colour and a shape for each class."""
    plain = Points(x, y, size=radius(data), colour="rows-of-data", opacity=0.7, hover=hover(data))
    if data.classes:
        plain = replace(
            plain,
            colour=CLASS_COLOURS,
            shape=CLASS_SHAPES,
            tone=data.y.astype(int),
            key=data.classes,
        )
    return replace(plain, **changes)


def spread_out(data: Dataset) -> Floats:
    """X for drawing only: a category's rows are scattered over its unit, so that all show."""
    scatter = np.random.default_rng(0).uniform(-0.3, 0.3, data.X.shape)
    return np.asarray(data.X + scatter * [bool(feature.levels) for feature in data.features])
