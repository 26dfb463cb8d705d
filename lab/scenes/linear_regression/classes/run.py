"""A line of log-odds held by two handles, on its way from the reader's to the best one."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.linear import descent, newton
from algorithms.linear.problem import pose
from algorithms.losses import LogLoss, sigmoid
from lab.data.dataset import Dataset
from lab.scenes.linear_regression import handles
from lab.stage import rows
from lab.stage.marks import ByStep
from lab.stage.scene import Axis

SUREST = 0.002  # a handle's least chance; the player holds a drag to the same
TOLD = 4  # steps on the reader's own curve
MOVES = 16


@dataclass(frozen=True, eq=False)
class Run:
    data: Dataset
    across: Axis
    up: Axis
    anchors: Floats  # the handles' places along the column
    handles: Floats  # their log-odds, by step
    overlap: float  # of the classes along the column; a best curve exists only above 0

    def scores(self, places: Floats) -> Floats:
        """The log-odds by step and place."""
        return self.handles @ handles.blend(self.anchors, places).T

    @property
    def x(self) -> Floats:
        return self.data.X[:, 0]

    @property
    def signs(self) -> Floats:
        """Turns a row's log-odds into those of its own class."""
        return 2 * self.data.y - 1

    @property
    def losses(self) -> Floats:
        return LogLoss().value(self.data.y, self.scores(self.x))

    def live(self, values: Floats, places: Floats, bend: str, signs: Floats | int = 1) -> ByStep:
        """Values that, during a drag, are the line at these places, bent."""
        weights = handles.blend(self.anchors, places) * np.reshape(signs, (-1, 1))
        return handles.live(values, weights, bend)

    def chances(self, places: Floats, signs: Floats | int = 1) -> ByStep:
        return self.live(sigmoid(self.scores(places) * signs), places, "sigmoid", signs)


def of(data: Dataset, heights: tuple[float, ...]) -> Run:
    """`heights` are the handles', as shares of the axis."""
    x, across, up = data.X[:, 0], rows.column_axis(data, 0), rows.target_axis(data)
    noes, yeses = x[data.y == 0], x[data.y == 1]
    overlap = float(min(noes.max() - yeses.min(), yeses.max() - noes.min()))
    problem = pose(data.X, data.y, loss="log_loss", l2=descent.CLASS_PENALTY * (overlap <= 0))
    best = problem.model(newton.minimum(problem.cost))
    anchors = across.at(0) + _shares(*best.scores(across.spread(2)[:, None])) * (
        across.high - across.low
    )
    chances = np.clip([up.at(share) for share in heights], SUREST, 1 - SUREST)
    mine = np.log(chances / (1 - chances))
    moving = np.linspace(mine, best.scores(anchors[:, None]), MOVES + 1)
    return Run(data, across, up, anchors, np.vstack([[mine] * (TOLD - 1), moving]), overlap)


def _shares(first: float, last: float) -> Floats:
    """Handles go where the best curve bends, since its flat ends are too fine to drag."""
    rise = last - first
    middle = np.clip(-first / rise, 0.25, 0.75) if abs(rise) > 1 else 0.5
    half = np.clip(2 / max(abs(rise), 1), 0.07, 0.2)
    return np.array([middle - half, middle + half])
