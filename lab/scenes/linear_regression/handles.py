"""A line held by two handles, and the values that follow them while they are dragged."""

import numpy as np

from algorithms.arrays import Floats
from lab.stage.marks import ByStep, Points
from lab.text import _


def blend(anchors: Floats, places: Floats) -> Floats:
    """How much of each handle's height the line has at these places."""
    along = (places - anchors[0]) / (anchors[1] - anchors[0])
    return np.column_stack([1 - along, along])


def live(values: Floats, weights: Floats, bend: str = "") -> ByStep:
    """These values in playback. In a drag, these sums of the handles' heights, bent."""
    return ByStep(values, live=np.pad(weights, ((0, 0), (1, 3))), bend=bend)


def grips(anchors: Floats, heights: ByStep, event: str) -> Points:
    label = [_("drag me"), ""]
    return Points(anchors, heights, size=7, colour="model", handle=True, event=event, label=label)
