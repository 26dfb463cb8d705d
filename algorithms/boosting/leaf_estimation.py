"""The values of a symmetric tree's leaves: Newton steps, halved when they do not lower the loss."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..losses import LogLoss, Loss, softmax
from .ensemble import by_output

LEAST_L2, LEAST_MATRIX_L2 = 1e-20, 1e-9  # so that an empty leaf divides, or solves, to 0
SUREST = 300  # log-odds; twice this still has an exponential

Survey = Callable[[Floats], tuple[float, Floats]]  # from the leaves' values: the loss, and a step


class Rows(NamedTuple):
    leaves: Ints
    y: Floats
    scores: Floats
    weights: Floats
    size: int  # the number of leaves

    def sums(self, amounts: Floats) -> Floats:
        """Weighted, by leaf."""
        if amounts.ndim == 2:
            return np.array([self.sums(each) for each in by_output(amounts)]).T
        return np.asarray(np.bincount(self.leaves, self.weights * amounts, self.size), np.float64)

    def by_leaf(self) -> Ints:
        return self.leaves.astype(np.min_scalar_type(self.size - 1)).argsort(kind="stable")


def values(loss: Loss, rows: Rows, l2: float, tries: int) -> Floats:
    """λ counts in rows of the mean weight. It damps each step, and not their sum."""
    unit = float(rows.weights.mean()) or 1
    l2 = unit * max(l2, LEAST_L2 if rows.y.ndim == 1 else LEAST_MATRIX_L2)
    if tries == 1:
        return newton_step(loss, rows, l2)
    survey = two_class_survey(rows, l2) if isinstance(loss, LogLoss) else None
    survey = survey or partial(any_survey, loss, rows, l2)
    least, step = survey(found := np.zeros((rows.size, *rows.y.shape[1:])))
    for _ in range(tries):
        cost, onward = survey(tried := found + step)
        found, least, step = (tried, cost, onward) if cost < least else (found, least, step / 2)
    return found


def newton_step(loss: Loss, rows: Rows, l2: float) -> Floats:
    """Σr / (Σh + λ) in each leaf."""
    R = -rows.sums(loss.gradient(rows.y, rows.scores))
    if rows.y.ndim == 2:
        return many_class_step(R, rows, l2)
    return R / (rows.sums(loss.hessian(rows.y, rows.scores)) + l2)


def many_class_step(R: Floats, rows: Rows, l2: float) -> Floats:
    """The classes' scores pull on one another, so the Hessian is a matrix: diag(p) − ppᵀ."""
    p, order, diagonal = softmax(rows.scores), rows.by_leaf(), np.arange(R.shape[1])
    scaled = (p * np.sqrt(rows.weights)[:, None]).take(order, axis=0)
    filled, firsts = np.unique(rows.leaves.take(order), return_index=True)
    by_leaf = (scaled[a:b] for a, b in pairwise([*firsts.tolist(), len(order)]))
    H = -np.array([own.T.dot(own) for own in by_leaf])
    H[:, diagonal, diagonal] += l2 - H.sum(axis=2)  # a row's chances add up to 1
    step = np.zeros(R.shape)
    step[filled] = np.linalg.solve(H, R[filled, :, None])[..., 0]
    return step


def any_survey(loss: Loss, rows: Rows, l2: float, values: Floats) -> tuple[float, Floats]:
    moved = rows._replace(scores=rows.scores + values.take(rows.leaves, axis=0))
    return float(loss.value(rows.y, moved.scores) @ rows.weights), newton_step(loss, moved, l2)


def two_class_survey(rows: Rows, l2: float) -> Survey:
    """`any_survey` for the log loss, which takes ten steps by default and so has to be quick.

    A leaf's rows of one class stand together, and the leaf's value multiplies their odds.
    """
    runs = rows._replace(leaves=2 * rows.leaves + (rows.y == 1), size=2 * rows.size)
    order, sizes = runs.by_leaf(), np.bincount(runs.leaves)
    filled = sizes.nonzero()[0]
    sizes, leaf, sign = sizes[filled], filled >> 1, 1.0 - 2 * (filled & 1)
    firsts, weights = sizes.cumsum() - sizes, rows.weights.take(order)
    against = np.exp(np.minimum(rows.scores.take(order) * sign.repeat(sizes), SUREST))

    def survey(values: Floats) -> tuple[float, Floats]:
        odds = against * np.exp(np.minimum(sign * values.take(leaf), SUREST)).repeat(sizes)
        total = 1 + odds
        wrong = weights * odds / total
        R = np.bincount(leaf, -sign * np.add.reduceat(wrong, firsts), rows.size)
        H = np.bincount(leaf, np.add.reduceat(wrong / total, firsts), rows.size)
        return float(np.log(total) @ weights), R / (H + l2)

    return survey
