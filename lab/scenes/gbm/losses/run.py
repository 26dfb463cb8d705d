"""Rows with an outlier among them, and a run on those rows under one loss."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import gbm
from algorithms.losses import Loss
from algorithms.stepping import walk
from lab.data.dataset import Dataset
from lab.stage import canvas as canvases
from lab.stage.canvas import Canvas
from lab.stage.scene import Axis


@dataclass(frozen=True, eq=False)
class Fit:
    """Each has an entry for every round, as things stood before it."""

    losses: list[Loss]
    scores: Floats  # of the rows
    asked: Floats  # of the tree: the rows' negative gradients
    curve: Floats


def with_outlier(data: Dataset, column: int, place: tuple[float, ...] | None) -> Canvas:
    """The outlier is the last row."""
    canvas = canvases.of(data, [column], curve=True)
    train = canvas.train
    if not train.classes:
        canvas = replace(canvas, y=Axis(train.target, canvas.y.at(-0.15), canvas.y.at(1.7)))
    if place is None:
        return canvas
    x, y = canvas.x.at(place[0]), round(place[1]) if train.classes else canvas.y.at(place[1])
    x = np.clip(round(x), 0, len(levels) - 1) if (levels := train.features[0].levels) else x
    X, rows = np.vstack([train.X, [x]]), np.append(train.rows, 0)
    return replace(canvas, train=replace(train, X=X, y=np.append(train.y, y), rows=rows))


def train(canvas: Canvas, settings: gbm.Settings) -> Fit:
    first = gbm.start(canvas.train.X, canvas.train.y, settings)
    states, rounds = zip(*walk(first, gbm.step), strict=True)
    losses, scores = [each.loss for each in rounds], [each.scores for each in (first, *states[:-1])]
    asked = [-loss.gradient(first.y, own) for loss, own in zip(losses, scores, strict=True)]
    curve = canvas.replay(states[-1].model)[0][:-1]
    return Fit(losses, np.array(scores), np.array(asked), np.array(curve))
