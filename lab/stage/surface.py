"""A cost of two parameters as a map, flat or in 3-D."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from lab.stage.marks import Mark, Numbers, Points
from lab.stage.scene import Axis, Plot, Solid, Trail
from lab.text import _

ASPECT = 1.2


@dataclass(frozen=True, eq=False)
class Surface:
    x: Axis
    y: Axis
    costs: Floats
    name: str
    best: Floats  # the minimum, or a row for each of several

    @classmethod
    def of(
        cls,
        values: Callable[[Floats], Floats],
        x: Axis,
        y: Axis,
        name: str,
        best: Floats,
        grid: int = 49,
    ) -> "Surface":
        across = x.spread(grid)
        costs = [values(np.column_stack([across, np.full(grid, up)])) for up in y.spread(grid)]
        return cls(x, y, np.array(costs), name, best)

    def at(self, shares: Sequence[float]) -> Floats:
        """The point at these shares of the axes, rounded to keep its arithmetic simple."""
        places = [
            round(axis.at(share), 2 - int(np.floor(np.log10(axis.high - axis.low))))
            for axis, share in zip((self.x, self.y), shares, strict=True)
        ]
        return np.array(places)

    def holds(self, theta: Floats) -> bool:
        return bool(self.x.low <= theta[0] <= self.x.high and self.y.low <= theta[1] <= self.y.high)

    def plot(
        self, title: str, marks: Sequence[Mark], event: str | None = None, power: float = 0.5
    ) -> Plot:
        """The square root spaces a bowl's contours evenly."""
        star = Points(*self.best.T, shape="star", size=7, key=_("minimum"))
        contours = (self.costs - self.costs.min()) ** power
        return Plot(title, self.x, self.y, [star, *marks], contours, ASPECT, event)

    def trail(
        self, thetas: Floats, values: Floats, upto: Numbers, colour: str, key: str = ""
    ) -> Trail:
        lift = 0.01 * np.ptp(self.costs)  # or the surface hides the path
        return Trail(np.column_stack([thetas, values + lift]), upto, colour, key)

    def solid(self, title: str, trails: Sequence[Trail]) -> Solid:
        return Solid(title, self.x, self.y, Axis.around(self.name, self.costs), self.costs, trails)


def window(
    titles: Sequence[str], centre: Floats, reach: Sequence[float] | Floats
) -> tuple[Axis, Axis]:
    """Axes around a point. Equal reaches give both the same scale, so that angles are true."""
    across, up = reach[0] * ASPECT, reach[1]
    return (
        Axis(titles[0], centre[0] - across, centre[0] + across),
        Axis(titles[1], centre[1] - up, centre[1] + up),
    )
