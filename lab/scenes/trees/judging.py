"""What the scenes of this page share: the rows, and the words for an error."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees.tree import Tree
from lab.arithmetic import denoised
from lab.data.dataset import Dataset, sampled
from lab.stage import canvas as canvases
from lab.stage import rows, scoring
from lab.stage.canvas import Canvas
from lab.stage.marks import Numbers, Points
from lab.text import _, number, percent, shorten

ROWS = 1_000


def canvas(data: Dataset, columns: tuple[int, ...]) -> Canvas:
    return canvases.of(sampled(data, ROWS), columns, hold_out=True)


def errors(canvas: Canvas, tree: Tree) -> list[float]:
    """On the training rows, and on those held out."""
    return [scoring.error(part, tree.predict(part.X)) for part in canvas.parts]


def written(data: Dataset, error: float) -> str:
    return percent(error / 100) if data.classes else number(error)


def both(data: Dataset, train: float, test: float) -> str:
    words = (
        _("{train} of training rows wrong, {test} of held-out rows")
        if data.classes
        else _("MSE {train} on training rows, {test} on held-out rows")
    )
    return words.format(train=written(data, train), test=written(data, test))


def answer(data: Dataset, value: Floats) -> str:
    """What a leaf predicts, from its mean or its classes' shares."""
    if data.classes:
        return shorten(data.classes[int(value.argmax())], 16)
    return number(denoised(value, np.abs(data.y).max()))


def held_rows(canvas: Canvas, opacity: Numbers = 1.0) -> Points:
    """Hollow, since no tree was trained on them."""
    test = canvas.parts[1]
    x, y = replace(canvas, train=test).places
    marks = rows.points(test, x, y, hollow=True, opacity=opacity, size=canvas.radius + 0.5)
    return (
        replace(marks, key=()) if test.classes else replace(marks, colour="held", key=_("held out"))
    )
