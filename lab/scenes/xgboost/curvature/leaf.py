"""One leaf of a real round of XGBoost: its rows' losses, and the parabolas that stand for them."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import xgboost
from algorithms.losses import Loss
from algorithms.stepping import before_round
from algorithms.trees.gain import Rule
from lab.arithmetic import denoised
from lab.data.dataset import Dataset
from lab.scenes.xgboost.column import in_order
from lab.scenes.xgboost.runs import start

ROWS = 16


@dataclass(frozen=True, eq=False)
class Leaf:
    data: Dataset  # the leaf's rows, the worst predicted first
    loss: Loss
    scores: Floats
    g: Floats
    h: Floats
    value: float  # in the tree

    def losses(self, moves: Floats) -> Floats:
        """By row, if its score moved by each of these."""
        return self.loss.value(self.data.y[:, None], self.scores[:, None] + moves)

    def parabolas(self, moves: Floats) -> Floats:
        """By row, the change in its loss that g and h foretell."""
        return self.g[:, None] * moves + self.h[:, None] * moves**2 / 2

    def sums(self, rows: int | None = None) -> tuple[float, float]:
        """G and H of so many first rows."""
        G = denoised(self.g[:rows].sum(), np.abs(self.g).max())
        return float(G), float(self.h[:rows].sum())

    def step(self, reg_lambda: float = 0.0, rows: int | None = None) -> float:
        return float(Rule(reg_lambda).leaf(*map(np.asarray, self.sums(rows)))) + 0.0


def of(data: Dataset, column: int, number: int, settings: xgboost.Settings) -> Leaf:
    """The leaf of this round's tree that has most rows."""
    data = in_order(data, column, ROWS)
    state = before_round(start(data, settings), xgboost.step, number)
    (drawn,), (tree,) = xgboost.derivatives(state), xgboost.step(state)[1].trees
    ends = tree.apply(state.X)
    fullest = int(np.bincount(ends).argmax())
    own = np.flatnonzero(ends == fullest)
    own = own[np.argsort(-np.abs(drawn.g[own]), kind="stable")]
    g = denoised(drawn.g[own], np.abs(data.y).max())
    value = float(tree.value[fullest])
    return Leaf(data.take(own), state.loss, state.scores[own], g, drawn.h[own], value)
