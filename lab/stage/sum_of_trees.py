"""A model as a visible sum: a row of small pictures, one for each tree."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from lab.stage.canvas import ACROSS, UP, Canvas
from lab.stage.marks import Boxes, ByStep, Field, Line, Mark, Text
from lab.stage.scene import Axis, Plot

SLOTS = 7
LEFT, RIGHT = 0.24, 0.96  # of a picture within its slot; the sign goes before it


def strip(
    title: str,
    canvas: Canvas,
    pictures: Sequence[ArrayLike],
    labels: Sequence[str],
    counts: ArrayLike,
    colours: Sequence[str],
    sign: str = "+",
) -> Plot:
    """`counts` says how many terms each step has. Once the row is full, its middle becomes "…".

    A picture is a field's cells or, on a curve, its heights.
    """
    counts = np.asarray(counts)
    slots = np.arange(SLOTS)
    terms = np.where(slots > 1, slots + np.maximum(counts - SLOTS, 0)[:, None], slots)
    shown = terms < counts[:, None]
    terms = terms.clip(0, len(pictures) - 1)
    small = _small(canvas, np.array(pictures))
    marks: list[Mark] = []
    for slot in slots:
        own, seen = ByStep(small, terms[:, slot], smooth=False), ByStep(shown[:, slot])
        if canvas.curve:
            x = np.linspace(slot + LEFT, slot + RIGHT, small.shape[1])
            marks.append(Line(x, own, opacity=seen, colour="model", width=1.5))
        else:
            marks.append(
                Field(
                    own, ACROSS // 2, slot + LEFT, 0, slot + RIGHT, 1, opacity=seen, colour=colours
                )
            )
    signs = np.where((slots == 2) & (counts[:, None] > SLOTS), "…", np.where(slots > 0, sign, ""))
    marks += [
        Boxes(
            slots + LEFT,
            0,
            slots + RIGHT,
            1,
            fill=0,
            outline=1,
            colour="muted",
            opacity=ByStep(np.where(shown, 0.7, 0.12)),
        ),
        Text(slots + 0.1, 0.5, ByStep(signs), opacity=ByStep(shown), size=16),
        Text(
            slots + (LEFT + RIGHT) / 2,
            -0.17,
            ByStep(np.array(labels)[terms]),
            opacity=ByStep(shown),
            size=11,
            room=1.05,
        ),
    ]
    return Plot(title, Axis.hidden(0.05, SLOTS + 0.1), Axis.hidden(-0.33, 1.03), marks, height=90)


def _small(canvas: Canvas, pictures: Floats) -> Floats:
    if not canvas.curve:
        return pictures.reshape(-1, UP, ACROSS)[:, ::2, ::2]
    return 0.08 + 0.84 * (pictures[:, ::4] - pictures.min()) / (np.ptp(pictures) or 1)
