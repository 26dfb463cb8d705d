"""Batch, mini-batch and stochastic gradient descent: θ ← θ − rate × gradient."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..arrays import Floats, Ints
from ..stepping import Stop, finish, randomness
from . import optimisers
from .model import LinearModel
from .problem import Problem, pose
from .schedules import Schedule

CLASS_PENALTY = 1e-3  # separable classes have no minimum without one
RUNAWAY = 1e6  # a gradient this many times the first has diverged


class Cost(Protocol):
    """Anything to descend: an average over rows, with a gradient for any batch of them."""

    @property
    def rows(self) -> int: ...
    def value(self, theta: Floats) -> float: ...
    def gradient(self, theta: Floats, rows: Ints | None = None) -> Floats: ...


@dataclass(frozen=True)
class Settings:
    """`start` works out from the data whichever of the first four are left as None."""

    learning_rate: float | None = None
    rounds: int | None = None  # the cap on passes over the rows
    tolerance: float | None = None  # on the norm of the gradient over all rows
    l2: float | None = None
    batch_size: int | None = None  # None is all rows; 1 is SGD
    schedule: Schedule | None = None  # None is constant for all rows, adaptive for fewer
    optimiser: str = "plain"
    loss: str = "squared_error"
    standardise: bool = True
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.positive(learning_rate=self.learning_rate)
        checks.not_negative(tolerance=self.tolerance, l2=self.l2)
        checks.whole(1, rounds=self.rounds, batch_size=self.batch_size)
        checks.whole(0, seed=self.seed)
        checks.one_of(optimisers.RULES, optimiser=self.optimiser)
        checks.one_of(("squared_error", "log_loss"), loss=self.loss)


@dataclass(frozen=True)
class Plan:
    """What stays the same throughout a run."""

    cost: Cost
    rate: float
    rounds: int
    tolerance: float = 0.0
    batch_size: int | None = None
    schedule: Schedule | None = None
    optimiser: str = "plain"
    seed: int = 0

    @cached_property
    def size(self) -> int:
        """Rows in a full batch."""
        return min(self.batch_size or self.cost.rows, self.cost.rows)

    @cached_property
    def batches(self) -> int:
        """Updates in one pass over the rows."""
        return math.ceil(self.cost.rows / self.size)


@dataclass(frozen=True)
class State:
    plan: Plan
    theta: Floats
    value: float  # the cost and its gradient over all rows, as of the last whole pass
    gradient: Floats
    memory: optimisers.Memory
    runaway: float
    brake: float = 1.0
    updates: int = 0
    stop: Stop | None = None


@dataclass(frozen=True)
class Update:
    """The last update of a step: after = before − rate × direction."""

    rows: Ints | None
    before: Floats
    gradient: Floats
    direction: Floats
    rate: float
    after: Floats


def start_at(theta: Floats, plan: Plan) -> State:
    gradient = plan.cost.gradient(theta)
    memory = optimisers.Memory(np.zeros_like(theta), np.zeros_like(theta))
    # The floor is for a start near a flat spot, from which any real slope would look like runaway.
    runaway = RUNAWAY * max(norm(gradient), math.sqrt(abs(value := plan.cost.value(theta))), 1.0)
    return State(plan, theta, value, gradient, memory, runaway)


def step(state: State, updates: int | None = None) -> tuple[State, Update]:
    """Make this many updates, or as many as are left in the current pass over the rows."""
    plan, theta, memory = state.plan, state.theta, state.memory
    rule = optimisers.RULES[plan.optimiser]
    for t, rows in enumerate(next_batches(state, updates), state.updates + 1):
        gradient = state.gradient if rows is None else plan.cost.gradient(theta, rows)
        direction, memory = rule(gradient, memory, t)
        rate = plan.rate * (plan.schedule(t) if plan.schedule else state.brake)
        if rows is not None and len(rows) < plan.size:
            rate *= len(rows) / plan.size  # or the rows of a short last batch would count for more
        before, theta = theta, theta - rate * direction
        if escaped := norm(gradient) > state.runaway:
            break
    moved = replace(state, theta=theta, memory=memory, updates=t)
    if escaped or t % plan.batches == 0:
        moved = review(moved, escaped)
    return moved, Update(rows, before, gradient, direction, rate, theta)


def next_batches(state: State, updates: int | None) -> Sequence[Ints | None]:
    """Each pass shuffles the rows and deals them out. None stands for all of them."""
    plan = state.plan
    if plan.batches == 1:
        return [None]
    passes, dealt = divmod(state.updates, plan.batches)
    order = randomness(plan.seed, passes).permutation(plan.cost.rows)
    size = plan.size
    return [order[b * size : (b + 1) * size] for b in range(dealt, plan.batches)[:updates]]


def review(state: State, escaped: bool) -> State:
    """After a pass, look at all rows: is it time to stop, or to slow down?"""
    plan = state.plan
    value, gradient = plan.cost.value(state.theta), plan.cost.gradient(state.theta)
    stop = None
    if escaped or not norm(gradient) <= state.runaway:
        stop = Stop.DIVERGED
    elif norm(gradient) < plan.tolerance:
        stop = Stop.CONVERGED
    elif state.updates >= plan.rounds * plan.batches:
        stop = Stop.CAP
    # Once noise outweighs progress the cost stops falling, and only a smaller rate gets closer.
    brake = min(state.brake * (1.1 if value < state.value else 0.75), 1.0)
    brake = brake if plan.batches > 1 else 1.0
    return replace(state, value=value, gradient=gradient, brake=brake, stop=stop)


def norm(gradient: Floats) -> float:
    return math.sqrt(np.vdot(gradient, gradient))


def prepare(X: ArrayLike, y: ArrayLike, settings: Settings) -> Problem:
    l2 = CLASS_PENALTY if settings.loss == "log_loss" else 0.0
    return pose(
        X,
        y,
        loss=settings.loss,
        l2=l2 if settings.l2 is None else settings.l2,
        categorical=settings.categorical,
        standardise=settings.standardise,
    )


def start(X: ArrayLike, y: ArrayLike, settings: Settings) -> State:
    return start_on(prepare(X, y, settings), settings)


def start_on(problem: Problem, settings: Settings) -> State:
    cost = problem.cost
    size = min(settings.batch_size or cost.rows, cost.rows)
    rounds, closeness = (20_000, 1e-6) if size == cost.rows else (2_000, 1e-3)
    unit = 1.0 if problem.classes is not None else float(cost.y.std() or abs(cost.y[0]) or 1.0)
    plan = Plan(
        cost,
        rate=settings.learning_rate or cost.safe_rate(size),
        rounds=settings.rounds or rounds,
        tolerance=closeness * unit if settings.tolerance is None else settings.tolerance,
        batch_size=size,
        schedule=settings.schedule,
        optimiser=settings.optimiser,
        seed=settings.seed,
    )
    theta = cost.zeros()
    theta[0] = cost.loss.best_constant(cost.y)
    return start_at(theta, plan)


def fit(X: ArrayLike, y: ArrayLike, settings: Settings | None = None) -> LinearModel:
    """The model's `stop` says whether descent converged or met the cap. Divergence is an error."""
    settings = settings or Settings()
    problem = prepare(X, y, settings)
    state = finish(start_on(problem, settings), step)
    if state.stop is Stop.DIVERGED:
        raise checks.InputError(checks.Fault.DIVERGED, "descent diverged; lower learning_rate")
    return replace(problem.model(state.theta, state.stop or Stop.CAP), names=checks.names(X))
