"""A run on raw columns and a run on standardised ones, each at its own fastest rate."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.linear import descent, newton
from algorithms.linear.cost import LinearCost
from algorithms.linear.problem import pose
from algorithms.linear.scaling import Scaling
from algorithms.stepping import walk
from lab.arithmetic import denoised
from lab.data.dataset import Dataset, UnsuitableError
from lab.stage import bowl
from lab.stage.marks import RUN_COLOURS
from lab.text import _, percent

CAP = 2_000
TOLERANCE = 1e-3  # of the first distance; a gradient's length would depend on the scale


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    colour: str
    spreads: Floats
    cost: LinearCost
    best: Floats
    rate: float
    thetas: Floats
    left: Floats  # the share of the distance still to go, in standardised weights

    @property
    def steps(self) -> int:
        return len(self.left) - 1

    @property
    def arrived(self) -> bool:
        return bool(self.left[-1] < TOLERANCE)

    def left_after(self, steps: int) -> str:
        return percent(denoised(self.left[min(steps, self.steps)], 1))


def standardising(X: Floats) -> Scaling:
    """Mean 0 and spread 1 for each column, even one of 0s and 1s."""
    return Scaling(X.mean(axis=0), X.std(axis=0))


def _whole_cost(data: Dataset) -> LinearCost:
    """Of the intercept and both weights, on standardised columns."""
    standard = standardising(data.X).apply(data.X)
    return pose(standard, data.y, loss=data.loss, l2=bowl.penalty(data), standardise=False).cost


def _of_weights(whole: LinearCost, spreads: Floats, intercept: float = 0.0) -> LinearCost:
    """The same cost on columns with these spreads, with the intercept held still."""
    penalty = whole.penalty[1:] * spreads**2
    return LinearCost(whole.X[:, 1:] * spreads, whole.y, whole.loss, penalty, intercept)


def _fastest(cost: LinearCost) -> float:
    """Not quite the limit: on a very thin valley the fastest rate rounds to it."""
    return min(cost.curvature.fastest, 0.99 * cost.curvature.limit)


def standardised_rate(data: Dataset, share: float) -> float:
    return share * _fastest(_of_weights(_whole_cost(data), np.ones(2)))


def sides(data: Dataset, share: float) -> tuple[Side, Side]:
    whole = _whole_cost(data)
    best = newton.minimum(whole)
    if not np.abs(best[1:]).max() > 1e-9 * data.y.std():
        raise UnsuitableError(_("These two columns say nothing about the target. Choose others."))

    def side(name: str, colour: str, spreads: Floats) -> Side:
        cost = _of_weights(whole, spreads, best[0])
        return descend(name, colour, spreads, cost, best[1:] / spreads, share * _fastest(cost))

    raw = side(_("Raw"), RUN_COLOURS[2], standardising(data.X).spread)
    return raw, side(_("Standardised"), RUN_COLOURS[1], np.ones(2))


def descend(
    name: str, colour: str, spreads: Floats, cost: LinearCost, best: Floats, rate: float
) -> Side:
    thetas, left = [np.zeros(2)], [1.0]
    first = descent.start_at(thetas[0], descent.Plan(cost, rate, CAP))
    for state, _update in walk(first, descent.step):
        thetas.append(state.theta)
        left.append(descent.norm((state.theta - best) * spreads) / descent.norm(best * spreads))
        if left[-1] < TOLERANCE:
            break
    return Side(name, colour, spreads, cost, best, rate, np.array(thetas), np.array(left))
