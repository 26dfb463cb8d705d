"""Gradient boosting (Friedman, 2001): each tree fits the negative gradient of the loss so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, encoding, losses
from ..arrays import Bools, Floats, Ints
from ..losses import Huber, Loss, Robust
from ..stepping import Stop, finish, randomness
from ..trees import exact, screening
from ..trees.gain import Rule
from ..trees.tree import Tree
from .ensemble import Ensemble, added, by_output

LOSSES = ("squared_error", "absolute_error", "huber", "quantile", "log_loss")
# scikit-learn splits no node whose gradients vary less, which keeps chances from growing ever
# surer. A number's gradients have units, so for those we go on: tiny targets would not be learned.
NOISE = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Settings:
    rounds: int = 100
    learning_rate: float = 0.1
    loss: str = "squared_error"
    max_depth: int = 3
    min_samples_leaf: int = 1
    subsample: float = 1.0
    alpha: float = 0.9  # the quantile to predict, or the share of residuals that Huber squares
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(
            1, rounds=self.rounds, max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf
        )
        checks.whole(0, seed=self.seed)
        checks.positive(learning_rate=self.learning_rate)
        checks.share(subsample=self.subsample)
        checks.setting(0 < self.alpha < 1, "alpha", self.alpha, "between 0 and 1")
        checks.one_of(LOSSES, loss=self.loss)


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    X: Floats
    y: Floats
    loss: Loss
    columns: exact.Columns
    runs: screening.Runs | None
    model: Ensemble
    scores: Floats
    stop: Stop | None = None


@dataclass(frozen=True, eq=False)
class Round:
    trees: list[Tree]  # their values are already shrunk by the learning rate
    loss: Loss  # Huber's δ is set anew each round


def start(X: ArrayLike, y: ArrayLike, settings: Settings) -> State:
    table = checks.features(X)
    loss, target, classes = losses.named(settings.loss, y, len(table), settings.alpha)
    prepare = encoding.learn(table, settings.categorical, baseline=False).in_float32
    table, model = prepare(table), Ensemble(loss.best_constant(target), prepare, classes)
    columns, scores = exact.sort(table), model.first_scores(len(table))
    return State(settings, table, target, loss, columns, screening.runs(columns), model, scores)


def step(state: State) -> tuple[State, Round]:
    settings, used = state.settings, rows_used(state)
    loss, columns = loss_now(state, used), screening.root(state.columns, state.runs, used)
    trees, steps, noise = [], [], 0 if state.model.classes is None else NOISE
    gradients, hessians = (
        by_output(of(state.y, state.scores)) for of in (loss.gradient, loss.hessian)
    )
    for gradient, hessian in zip(gradients, hessians, strict=True):
        tree, ends = exact.grow(
            columns, search(gradient, settings), settings.max_depth, gradient, noise
        )
        if isinstance(loss, Robust):
            values = line_search(tree, ends[used], (state.y - state.scores)[used], loss)
        else:
            values = newton_step(tree, ends, gradient * used, hessian * used, len(gradients))
        trees.append(tree := tree.with_values(settings.learning_rate * values))
        steps.append(tree.value.take(ends) if used.all() else tree.predict(state.X))
    model = state.model.plus(trees)
    stop = Stop.CAP if len(model.rounds) == settings.rounds else None
    return replace(state, model=model, scores=added(state.scores, steps), stop=stop), Round(
        trees, loss
    )


def search(gradient: Floats, settings: Settings) -> exact.SortedSearch:
    """Whatever the loss, the tree's shape is a least-squares fit to the gradient."""
    return exact.SortedSearch(gradient, None, Rule(min_child_weight=settings.min_samples_leaf))


def newton_step(tree: Tree, ends: Ints, gradient: Floats, hessian: Floats, outputs: int) -> Floats:
    """−ΣG / ΣH in each leaf. For squared error that is the mean residual."""
    G, H = tree.totals(ends, gradient), tree.totals(ends, hessian)
    # K trees each move one of K scores, of which only K − 1 are free.
    share = (outputs - 1) / outputs if outputs > 1 else 1.0
    return np.asarray(np.divide(-share * G, H, out=np.zeros_like(G), where=H > 1e-150))


def line_search(tree: Tree, ends: Ints, residuals: Floats, loss: Robust) -> Floats:
    """These losses have no curvature to go by, so each leaf takes the best shift for its rows."""
    values = np.zeros(len(tree.value))
    for leaf in tree.leaves():
        values[leaf] = loss.best_shift(residuals[ends == leaf])
    return values


def rows_used(state: State) -> Bools:
    settings, rows = state.settings, len(state.y)
    if settings.subsample == 1:
        return np.ones(rows, dtype=bool)
    order = randomness(settings.seed, len(state.model.rounds)).permutation(rows)
    return np.asarray(order < max(int(settings.subsample * rows), 1))


def loss_now(state: State, used: Bools) -> Loss:
    if not isinstance(state.loss, Huber):
        return state.loss
    return Huber(losses.quantile(np.abs(state.y - state.scores)[used], state.settings.alpha))


def fit(X: ArrayLike, y: ArrayLike, settings: Settings | None = None) -> Ensemble:
    return finish(start(X, y, settings or Settings()), step).model
