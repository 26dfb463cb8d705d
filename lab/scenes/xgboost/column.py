"""A few rows of one sorted column, with the gradients that some round of XGBoost gives them."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import xgboost
from algorithms.stepping import before_round
from lab.arithmetic import denoised
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.scenes.xgboost.runs import offered, start
from lab.stage.scene import Axis
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import ask, subjects
from lab.text import _

SETTINGS = xgboost.Settings(tree_method="exact", max_depth=2, min_child_weight=0)
SIDES = ("run0", "run3")  # the colours of a split's left and right


@dataclass(frozen=True, eq=False)
class Column:
    data: Dataset  # in order of the column
    g: Floats
    h: Floats
    cuts: dict[int, Cut]  # by the number of rows on the left, rising

    @property
    def x(self) -> Floats:
        return self.data.X[:, 0]

    def question(self, left: int) -> str:
        return ask(subjects(self.data), self.cuts[left].split)

    def gain(self, left: int) -> float:
        return float(denoised(self.cuts[left].split.gain, self.g @ self.g))

    @property
    def best(self) -> int:
        return max(self.cuts, key=self.gain)


def in_order(data: Dataset, column: int, rows: int) -> Dataset:
    data = as_axes(sampled(data, rows), [column])
    return data.take(data.X[:, 0].argsort(kind="stable"))


def axis(data: Dataset, low: float, high: float) -> Axis:
    title = _("rows in order of {column}").format(column=data.features[0].name)
    return Axis(title, low, high, ticks={})


def by_left(state: xgboost.State, drawn: xgboost.Derivatives, rows: Ints) -> dict[int, Cut]:
    """A node's candidates, by how many of the whole column's rows lie to the left of each."""
    x = state.X[:, 0]
    found = {int(cut.split.sends_left(x).sum()): cut for cut in offered(state, drawn, rows)}
    return dict(sorted(found.items()))


def of(data: Dataset, column: int, rows: int, number: int, settings: xgboost.Settings) -> Column:
    data = in_order(data, column, rows)
    state = before_round(start(data, settings), xgboost.step, number)
    (drawn,) = xgboost.derivatives(state)
    if not (found := by_left(state, drawn, np.arange(len(data.y)))):
        raise UnsuitableError(
            _("This column has one value in the rows that are drawn. Choose another.")
        )
    return Column(data, denoised(drawn.g, np.abs(drawn.g).max()), drawn.h, found)
