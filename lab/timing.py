"""Time the normal equation and a descent step on this machine."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.linear import descent, normal_equation
from algorithms.linear.cost import LinearCost
from algorithms.losses import SquaredError

REPEATS = 3


class Timing(NamedTuple):
    rows: int
    columns: int
    exact: float  # seconds
    step: float


def affordable(rows: int, columns: int) -> bool:
    """Within about 100 MB and a few seconds, and with the rows that XᵀX needs to be solvable."""
    return columns < rows and rows * columns <= 12_000_000 and columns <= 2_000


def measure(rows: int, columns: int) -> Timing:
    random = np.random.default_rng(0)
    X, y = random.normal(size=(rows, columns)), random.normal(size=rows)
    cost = LinearCost(X, y, SquaredError(), np.zeros(columns))
    state = descent.start_at(cost.zeros(), descent.Plan(cost, rate=0.1, rounds=REPEATS))
    return Timing(
        rows,
        columns,
        _quickest(lambda: normal_equation.solve(X, y)),
        _quickest(lambda: descent.step(state)),
    )


def _quickest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)
