"""AdaBoost: fit a small tree, give it a say, and move the weight onto the rows that it missed.

SAMME for classes (Zhu and others, 2009) and AdaBoost.R2 for numbers (Drucker, 1997).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, memory
from ..arrays import Floats
from ..stepping import Stop, capped, finish, randomness
from ..trees import cart, exact, screening
from ..trees.given import NO_SPLITS, Splits
from ..trees.tree import Tree
from .vote import Vote

FOR_CLASSES = ("exponential", "log_loss")  # both mean SAMME; the second is the other learners' word
FOR_NUMBERS = ("absolute_error", "squared_error")  # scikit-learn's "linear" and "square"
ROUNDING = 1e-12  # a share this small is no real difference
# Above a learning rate of 2 the say can double each round, until even logarithms overflow.
RUNAWAY_SAY = 1e290


@dataclass(frozen=True)
class Settings:
    rounds: int = 50
    learning_rate: float = 1.0
    loss: str = "exponential"
    max_depth: int | None = None  # 1 for classes and 3 for numbers; 0 is no limit
    resample: bool | None = None  # draw rows by weight: no for classes, yes for numbers
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(1, rounds=self.rounds)
        checks.whole(0, max_depth=self.max_depth, seed=self.seed)
        checks.positive(learning_rate=self.learning_rate)
        checks.one_of(FOR_CLASSES + FOR_NUMBERS, loss=self.loss)

    @property
    def limits(self) -> cart.Limits:
        usual = 1 if self.loss in FOR_CLASSES else 3
        return cart.Limits(usual if self.max_depth is None else self.max_depth or None)


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    X: Floats
    y: Floats
    columns: exact.Columns
    runs: screening.Runs | None
    model: Vote
    log_weights: Floats  # as logarithms, so that no weight ever underflows to 0
    stop: Stop | None = None

    @property
    def weights(self) -> Floats:
        return np.exp(self.log_weights)

    @property
    def classes(self) -> int:
        """K. A number's errors are judged as two classes' are."""
        return self.model.class_count or 2


@dataclass(frozen=True, eq=False)
class Round:
    tree: Tree
    error: float
    say: float  # α; 0 if the tree was dropped


def start(
    X: ArrayLike, y: ArrayLike, settings: Settings, weights: ArrayLike | None = None
) -> State:
    """The rows begin with equal weights, or with shares of 1 in proportion to `weights`."""
    memory.reuse_freed_arrays()
    model, table, target, own = Vote.before(
        X, y, weights, settings.categorical, settings.loss in FOR_CLASSES
    )
    columns = exact.sort(table)
    runs = screening.runs(columns) if model.class_count <= 2 else None
    logs = np.log(own, out=np.full(len(own), -np.inf), where=own > 0)
    return State(settings, table, target, columns, runs, model, normalise(logs))


def step(state: State, given: Splits = NO_SPLITS) -> tuple[State, Round]:
    """Fit a tree, measure its error, give it a say, and move weight onto the rows it missed."""
    tree = weak_learner(state, training_weights(state), given)
    misses = miss_sizes(state, tree)
    log_error = log_weighted_error(state.log_weights, misses)  # e = Σ w · missed
    error = float(np.exp(log_error))
    if perfect(misses) or no_better_than_chance(error, state.classes):
        return last_round(state, tree, misses, error)
    say = state.settings.learning_rate * amount_of_say(log_error, state.classes)  # α
    log_weights = normalise(state.log_weights + say * misses)  # w · exp(α · missed) ÷ the total
    model = state.model.plus(tree, say)
    stop = why_stop(model, state.settings)
    return replace(state, model=model, log_weights=log_weights, stop=stop), Round(tree, error, say)


def log_weighted_error(log_weights: Floats, misses: Floats) -> float:
    """ln e, where e = Σ w · missed."""
    missed = np.flatnonzero(misses > 0)
    return log_sum(log_weights[missed] + np.log(misses[missed])) if len(missed) else -np.inf


def perfect(misses: Floats) -> bool:
    return not misses.any()


def no_better_than_chance(error: float, classes: int) -> bool:
    return error >= 1 - 1 / classes - ROUNDING


def last_round(state: State, tree: Tree, misses: Floats, error: float) -> tuple[State, Round]:
    """A perfect tree is kept, and one no better than chance is dropped."""
    alone = state.model.classes is None and not state.model.trees  # for numbers, any beats none
    say = 1.0 if perfect(misses) or alone else 0.0
    model = state.model.plus(tree, say) if say else state.model
    stop = Stop.PERFECT if perfect(misses) else Stop.CHANCE
    return replace(state, model=model, stop=stop), Round(tree, error, say)


def why_stop(model: Vote, settings: Settings) -> Stop | None:
    diverged = model.says[-1] > RUNAWAY_SAY
    return Stop.DIVERGED if diverged else capped(len(model.trees), settings.rounds)


def amount_of_say(log_error: float, classes: int) -> float:
    """α = ln((1 − e) / e) + ln(K − 1)."""
    return float(np.log1p(-np.exp(log_error)) - log_error + np.log(classes - 1))


def miss_sizes(state: State, tree: Tree) -> Floats:
    """For classes, 1 for a miss and 0 for a hit. For numbers, a share of the largest miss."""
    counted = state.log_weights > -np.inf  # a row that was given no weight is never missed
    if state.model.classes is not None:
        return np.asarray(counted & (tree.predict(state.X) != state.y), dtype=np.float64)
    distances = np.abs(tree.predict(state.X) - state.y) * counted
    if distances.max() <= ROUNDING * np.abs(state.y).max():
        return np.zeros_like(distances)
    return np.asarray(
        (distances / distances.max()) ** (1 + (state.settings.loss == "squared_error"))
    )


def resamples(state: State) -> bool:
    return (
        state.model.classes is None if state.settings.resample is None else state.settings.resample
    )


def spins(state: State) -> Floats:
    """Where each of this round's draws lands, on a wheel of length 1 that the weights share."""
    return randomness(state.settings.seed, len(state.model.trees)).random(len(state.y))


def training_weights(state: State) -> Floats:
    """The weights themselves, or how often each row comes up in as many draws as there are rows."""
    if not resamples(state):
        return state.weights
    drawn = np.searchsorted(state.weights.cumsum()[:-1], np.sort(spins(state)), side="right")
    return np.bincount(drawn, minlength=len(state.y)).astype(np.float64)


def weak_learner(state: State, weights: Floats, given: Splits = NO_SPLITS) -> Tree:
    """A small tree, whose leaves answer with their rows' weighted mean, or weightiest class."""
    root, classes = screening.root(state.columns, state.runs, weights > 0), state.model.class_count
    tree = cart.grow(root, state.y, classes, weights, state.settings.limits, given)
    return tree.with_values(tree.value.argmax(axis=1).astype(np.float64)) if classes else tree


def log_sum(logs: Floats) -> float:
    return float(logs.max() + np.log(np.exp(logs - logs.max()).sum()))


def normalise(log_weights: Floats) -> Floats:
    shifted = log_weights - log_weights.max()
    return np.asarray(shifted - log_sum(shifted))


def fit(
    X: ArrayLike, y: ArrayLike, settings: Settings | None = None, weights: ArrayLike | None = None
) -> Vote:
    state = finish(start(X, y, settings or Settings(), weights), step)
    return replace(state.model, stop=state.stop)
