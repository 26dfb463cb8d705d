"""Gradient boosting (Friedman, 2001): each tree fits the negative gradient of the loss so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, encoding, intake, losses, memory
from ..arrays import Bools, Floats, Ints
from ..losses import Huber, Loss, Robust
from ..stepping import Stop, capped, finish, randomness
from ..trees import exact, screening
from ..trees.gain import Rule
from ..trees.given import Splits, with_given
from ..trees.tree import Tree
from .ensemble import Ensemble, added, by_output

LOSSES = ("squared_error", "absolute_error", "huber", "quantile", "log_loss")
# scikit-learn splits no node whose gradients vary less, which keeps chances from growing ever
# surer. A number's gradients have units, so for those we go on: tiny targets would not be learned.
NOISE = float(np.finfo(np.float64).eps)
FLAT = 1e-150  # a leaf with no more curvature than this takes no step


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


class Residuals(NamedTuple):
    """What one tree is fitted to."""

    r: Floats  # the negative gradient, which for squared error is y − F
    h: Floats  # the loss's curvature
    loss: Loss
    used: Bools  # the rows drawn for this round
    root: exact.Node  # and the same rows, ready to be searched


def start(X: ArrayLike, y: ArrayLike, settings: Settings) -> State:
    memory.reuse_freed_arrays()
    table = checks.features(X)
    loss, target, classes = losses.named(settings.loss, y, len(table), settings.alpha)
    encoder = encoding.learn(table, settings.categorical, baseline=False)
    prepare = intake.of(X, encoder.in_float32, encoder.sources)
    table, model = prepare(table), Ensemble(loss.best_constant(target), prepare, classes)
    columns, scores = exact.sort(table), model.first_scores(len(table))
    return State(settings, table, target, loss, columns, screening.runs(columns), model, scores)


def step(state: State, given: Sequence[Splits] = ()) -> tuple[State, Round]:
    """Fit a tree to the residuals, choose its leaves' values, and add a share of it: F + η·tree."""
    trees, moves = [], []
    for residual, splits in with_given(residuals(state), given):  # a tree, or one for each class
        tree, leaf_of_row = grow(state, residual, splits)
        values = state.settings.learning_rate * leaf_values(state, residual, tree, leaf_of_row)
        trees.append(tree.with_values(values, cover=tree.totals(leaf_of_row, residual.used)))
        moves.append(values[leaf_of_row])
    model, scores = state.model.plus(trees), added(state.scores, moves)
    stop = capped(len(model.rounds), state.settings.rounds)
    return replace(state, model=model, scores=scores, stop=stop), Round(trees, residual.loss)


def residuals(state: State) -> list[Residuals]:
    """The way in which each row's score should move to lower the loss: −∂loss / ∂F."""
    used = rows_used(state)
    loss, root = loss_now(state, used), screening.root(state.columns, state.runs, used)
    downhill = by_output(-loss.gradient(state.y, state.scores))
    hessians = by_output(loss.hessian(state.y, state.scores))
    return [Residuals(r, h, loss, used, root) for r, h in zip(downhill, hessians, strict=True)]


def grow(state: State, residual: Residuals, given: Splits) -> tuple[Tree, Ints]:
    """The tree with no values yet, and every row's leaf."""
    settings, r, noise = state.settings, residual.r, 0 if state.model.classes is None else NOISE
    tree, ends = exact.grow(residual.root, search(r, settings), settings.max_depth, r, noise, given)
    return tree, ends if residual.used.all() else tree.apply(state.X)


def search(residual: Floats, settings: Settings) -> exact.SortedSearch:
    """Whatever the loss, the tree's shape is a least-squares fit to the residuals."""
    return exact.SortedSearch(residual, None, Rule(min_child_weight=settings.min_samples_leaf))


def leaf_values(state: State, residual: Residuals, tree: Tree, ends: Ints) -> Floats:
    """Each leaf's value is chosen for the loss itself."""
    r, h, loss, used, _root = residual
    if isinstance(loss, Robust):
        return line_search(tree, ends[used], (state.y - state.scores)[used], loss)
    return newton_step(tree, ends, r * used, h * used, outputs=state.model.first.size)


def newton_step(tree: Tree, ends: Ints, residual: Floats, hessian: Floats, outputs: int) -> Floats:
    """Σr / Σh in each leaf. For squared error that is the mean residual."""
    R, H = tree.totals(ends, residual), tree.totals(ends, hessian)
    # K trees each move one of K scores, of which only K − 1 are free.
    share = (outputs - 1) / outputs if outputs > 1 else 1.0
    return np.asarray(np.divide(share * R, H, out=np.zeros_like(R), where=H > FLAT))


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
