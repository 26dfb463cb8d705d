"""A line through one column, and the bowl that its two parameters make."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats
from algorithms.linear import newton
from algorithms.linear.cost import LinearCost
from algorithms.linear.problem import pose
from algorithms.losses import sigmoid
from lab.arithmetic import denoised, digits_for, worked
from lab.data.axes import as_axes
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.stage import rows
from lab.stage.controls import Changes, at
from lab.stage.marks import ByStep, Line, Mark
from lab.stage.scene import Plot
from lab.stage.scoring import cost_name
from lab.stage.surface import Surface, window
from lab.stage.topic import Event
from lab.text import _, number, operand, shorten

PENALTY = 0.01
START = (0.08, 0.3)  # across the valley and along it, so that the path bends


@dataclass(frozen=True, eq=False)
class Bowl:
    """ŷ = θ₀ + θ₁·(x − origin)/unit.

    Round numbers of the column's own size keep θ readable, and the bowl alike on any table.
    """

    data: Dataset
    origin: float
    unit: float
    cost: LinearCost
    reach: float = 1.8  # of the map, in spreads of a number target

    @cached_property
    def best(self) -> Floats:
        return newton.minimum(self.cost)

    @cached_property
    def surface(self) -> Surface:
        name = shorten(self.data.features[0].name, 20)
        what = (
            _("θ₀: log-odds at {column} = {origin}")
            if self.data.classes
            else _("θ₀: height at {column} = {origin}")
        )
        titles = [
            what.format(column=name, origin=number(self.origin, 9)),
            _("θ₁: rise per {unit} of {column}").format(column=name, unit=number(self.unit)),
        ]
        reach = (
            max(2.5, np.abs(self.best).max())
            if self.data.classes
            else self.reach * self.data.y.std()
        )
        axes = window(titles, self.best, (reach, reach))
        return Surface.of(self.cost.values, *axes, cost_title(self.data), self.best)

    def predict(self, thetas: Floats, x: Floats) -> Floats:
        """A row of predictions for each θ."""
        scores = thetas[:, :1] + thetas[:, 1:] * (x - self.origin) / self.unit
        return sigmoid(scores) if self.data.classes else scores

    def equation(self, theta: Floats) -> str:
        theta = denoised(theta, self.data.y.std())
        slope, name = theta[1] / self.unit, shorten(self.data.features[0].name)
        height = denoised(theta[0] - slope * self.origin, theta[0])
        shifted = f"({name} − {operand(self.origin, 9)})" if self.origin else name
        places = max(
            digits_for("{} − {} × {}", *theta, self.origin / self.unit, gives=height),
            digits_for("{} ÷ {}", theta[1], self.unit, gives=slope),
        )
        first, second = number(theta[0], places), operand(theta[1], places)
        drawn = f"{first} + {second} × {shifted} ÷ {number(self.unit)}"
        plain = f"{number(height)} + {operand(slope)} × {name}"
        words = _("prediction = {plain}      on the map, θ₀ and θ₁ write it as {drawn}")
        return words.format(plain=plain, drawn=drawn)

    def costing(self, theta: Floats) -> str:
        """The cost, with the penalty shown apart from the loss."""
        cost = self.cost.value(theta)
        if not self.data.classes:
            return f"{self.surface.name} = {number(denoised(cost, self.data.y.var()), 4)}"
        fine = theta**2 @ self.cost.penalty / 2
        return f"{self.surface.name} = {worked('{} + {}', cost - fine, fine, gives=cost, digits=4)}"

    def line(self, thetas: Floats, colour: str = "model") -> Line:
        x = rows.column_axis(self.data, 0).spread(60 if self.data.classes else 2)
        return Line(x, ByStep(self.predict(thetas, x)), colour=colour, width=2.5)

    def plot(self, title: str, start: Floats, marks: Sequence[Mark]) -> Plot:
        """The rows, on axes that leave room for the line that descent starts from."""
        x = self.data.X[:, 0]
        y_axis = rows.target_axis(self.data, self.predict(start[None], x.mean(keepdims=True)))
        return Plot(
            title,
            rows.column_axis(self.data, 0),
            y_axis,
            [rows.points(self.data, x, self.data.y), *marks],
        )


@remembered  # with its map, which would otherwise be made again for every change of a setting
def of(data: Dataset, column: int) -> Bowl:
    data = as_axes(data, [column])
    x = data.X[:, 0]
    power = 10 ** math.floor(math.log10(x.std()))
    unit = min(
        (power * step for step in (1, 2, 5, 10)), key=lambda size: abs(math.log(size / x.std()))
    )
    origin = round(2 * (x.mean() - unit) / unit) * unit / 2
    problem = pose(
        (data.X - origin) / unit, data.y, loss=data.loss, l2=penalty(data), standardise=False
    )
    return Bowl(with_penalty_noted(data), origin, unit, problem.cost)


def clicked(_options: object, click: Event) -> Changes:
    """A click on the map moves the start."""
    return at("start", click.shares)


def penalty(data: Dataset) -> float:
    return PENALTY if data.classes else 0.0


def cost_title(data: Dataset) -> str:
    return _("log loss + penalty") if data.classes else cost_name(data)


def with_penalty_noted(data: Dataset) -> Dataset:
    if not data.classes:
        return data
    note = _(
        "The model is logistic, with an L2 penalty of {penalty} so that separable classes have a "
        "minimum."
    )
    return data.noting(note.format(penalty=PENALTY))
