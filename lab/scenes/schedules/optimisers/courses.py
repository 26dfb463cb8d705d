"""The landscapes to race over, and a rate that suits each rule on each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.linear import descent, landscapes
from algorithms.linear.cost import LinearCost
from algorithms.linear.landscapes import Landscape
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.stage import bowl as bowls
from lab.stage.surface import Surface, window
from lab.stage.traces import Trace, trace
from lab.text import _, rounded

STEPS = 250


@dataclass(frozen=True, eq=False)
class Course:
    cost: Landscape | LinearCost
    surface: Surface
    rate: float  # for plain descent
    stride: float  # Adam's rate; an adaptive rule's rate is a distance
    power: float = 0.5  # spaces the contours
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Layout:
    landscape: Landscape
    centre: tuple[float, float]
    reach: float
    start: tuple[float, float]
    rate: float
    stride: float
    power: float = 0.5


LAYOUTS = {
    "ravine": Layout(landscapes.RAVINE, (-0.6, 0), 1.6, (0.05, 0.8), 0.045, 0.1),
    "saddle": Layout(landscapes.SADDLE, (0, 0), 1.6, (0.06, 0.503), 0.06, 0.05),
    "plateau": Layout(landscapes.PLATEAU, (-0.3, 0), 2, (0.07, 0.85), 0.3, 0.08, power=2),
    "rosenbrock": Layout(landscapes.ROSENBROCK, (0, 0.6), 1.5, (0.25, 0.3), 0.0018, 0.1, power=0.2),
}


def titles() -> dict[str, str]:
    return {
        "ravine": _("A ravine"),
        "saddle": _("A saddle"),
        "plateau": _("A plateau"),
        "rosenbrock": _("Rosenbrock's valley"),
        "table": _("The table's own cost"),
    }


def names() -> dict[str, str]:
    return {
        "plain": _("Plain"),
        "momentum": _("Momentum"),
        "adagrad": _("AdaGrad"),
        "rmsprop": _("RMSProp"),
        "adam": _("Adam"),
    }


@remembered
def course(data: Dataset, place: str, column: int) -> Course:
    if place not in LAYOUTS:
        bowl = bowls.of(data, column)
        span = bowl.surface.y.high - bowl.surface.y.low
        rate = 0.3 * bowl.cost.curvature.limit
        return Course(bowl.cost, bowl.surface, rate, span / 40, notes=bowl.data.notes)
    layout = LAYOUTS[place]
    axes = window(["θ₀", "θ₁"], np.array(layout.centre), (layout.reach,) * 2)
    surface = Surface.of(
        layout.landscape.values, *axes, _("cost"), np.array(layout.landscape.minima), grid=81
    )
    return Course(layout.landscape, surface, layout.rate, layout.stride, layout.power)


def plans(course: Course, boost: float) -> dict[str, descent.Plan]:
    # Momentum piles steps up and AdaGrad only shrinks them; RMSProp has no momentum to calm it.
    rates = {
        "plain": course.rate,
        "momentum": course.rate / 3,
        "adagrad": 3 * course.stride,
        "rmsprop": course.stride / 3,
        "adam": course.stride,
    }
    return {
        rule: descent.Plan(course.cost, rounded(boost * rate, 2), STEPS + 1, optimiser=rule)
        for rule, rate in rates.items()
    }


def race(course: Course, start: Sequence[float], boost: float) -> dict[str, Trace]:
    return {
        rule: trace(descent.start_at(course.surface.at(start), plan), range(STEPS + 2))
        for rule, plan in plans(course, boost).items()
    }
