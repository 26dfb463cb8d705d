"""A few rows of one sorted column, with the gradients that some round of XGBoost gives them."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import xgboost
from algorithms.stepping import before_round
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.stage.trees import cuts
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
    options: dict[int, Cut]  # by the number of rows on the left, rising

    @property
    def x(self) -> Floats:
        return self.data.X[:, 0]

    def question(self, left: int) -> str:
        return ask(subjects(self.data), self.options[left].split)

    def best(self, among: list[int] | None = None) -> int | None:
        return max(
            self.options if among is None else among,
            key=lambda left: self.options[left].split.gain,
            default=None,
        )


def of(
    data: Dataset, column: int, rows: int, number: int, settings: xgboost.Settings = SETTINGS
) -> Column:
    data = as_axes(sampled(data, rows), [column])
    data = data.take(data.X[:, 0].argsort(kind="stable"))
    state = before_round(
        xgboost.start(data.X, data.y, replace(settings, loss=data.loss)), xgboost.step, number
    )
    (task,) = xgboost.derivatives(state)
    found = cuts.read(xgboost.candidates(state, task, np.arange(len(data.y))), settings.rule)
    by_left = {int(option.split.sends_left(state.X[:, 0]).sum()): option for option in found}
    if not by_left:
        raise UnsuitableError(
            _("This column has one value in the rows that are drawn. Choose another.")
        )
    return Column(data, task.g, task.h, dict(sorted(by_left.items())))
