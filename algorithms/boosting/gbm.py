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
from ..trees import cart, exact, screening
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
    max_depth: int | None = 3
    min_samples_leaf: int = 1
    subsample: float = 1.0
    alpha: float = 0.9  # the quantile to predict, or the share of residuals that Huber squares
    categorical: Sequence[int] = ()
    seed: int = 0
    min_samples_split: int = 2
    max_features: cart.MaxFeatures = None

    def __post_init__(self) -> None:
        cart.Limits.of(self)
        checks.whole(1, rounds=self.rounds)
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
    weights: Floats | None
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
    weights: Floats  # 0 for the rows that were not drawn for this round
    root: exact.Node  # the other rows, ready to be searched
    draw: exact.Draw | None  # of the columns that each node may use, if not all


def start(
    X: ArrayLike, y: ArrayLike, settings: Settings, weights: ArrayLike | None = None
) -> State:
    memory.reuse_freed_arrays()
    table = checks.features(X)
    loss, target, classes = losses.named(settings.loss, y, len(table), settings.alpha)
    own = checks.weights(weights, len(table))
    encoder = encoding.learn(table, settings.categorical, baseline=False)
    prepare = intake.of(X, encoder.in_float32, encoder.sources)
    table, model = prepare(table), Ensemble(loss.best_constant(target, own), prepare, classes)
    columns, scores = exact.sort(table), model.first_scores(len(table))
    # Screening knows the weight beyond a run of rows, and not their number.
    runs = screening.runs(columns) if own is None or settings.min_samples_leaf == 1 else None
    return State(settings, table, target, own, loss, columns, runs, model, scores)


def step(state: State, given: Sequence[Splits] = ()) -> tuple[State, Round]:
    """Fit a tree to the residuals, choose its leaves' values, and add a share of it: F + η·tree."""
    trees, moves = [], []
    for residual, splits in with_given(residuals(state), given):  # a tree, or one for each class
        tree, leaf_of_row = grow(state, residual, splits)
        values = state.settings.learning_rate * leaf_values(state, residual, tree, leaf_of_row)
        trees.append(tree.with_values(values, cover=tree.totals(leaf_of_row, residual.weights)))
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
    weights = np.where(used, 1.0 if state.weights is None else state.weights, 0.0)
    pairs, draw = zip(downhill, hessians, strict=True), column_draw(state)
    return [Residuals(r, h, loss, weights, root, draw) for r, h in pairs]


def column_draw(state: State) -> exact.Draw | None:
    if state.settings.max_features is None:
        return None
    random = randomness(state.settings.seed, len(state.model.rounds)).spawn(1)[0]
    return cart.Limits.of(state.settings).draw(state.X.shape[1], random)


def grow(state: State, residual: Residuals, given: Splits) -> tuple[Tree, Ints]:
    """The tree with no values yet, and every row's leaf."""
    settings, r, noise = state.settings, residual.r, 0 if state.model.classes is None else NOISE
    tree, ends = exact.grow(
        residual.root,
        search(r, settings, None if state.weights is None else residual.weights),
        settings.max_depth,
        r,
        noise,
        given,
        residual.draw,
        settings.min_samples_split,
    )
    return tree, ends if residual.weights.all() else tree.apply(state.X)


def search(
    residual: Floats, settings: Settings, weights: Floats | None = None
) -> exact.SortedSearch:
    """Whatever the loss, the tree's shape is a least-squares fit to the residuals."""
    least = settings.min_samples_leaf
    if weights is None:
        return exact.SortedSearch(residual, None, Rule(min_child_weight=least))
    return exact.SortedSearch(weights * residual, weights, Rule(), min_samples_leaf=least)


def leaf_values(state: State, residual: Residuals, tree: Tree, ends: Ints) -> Floats:
    """Each leaf's value is chosen for the loss itself."""
    r, h, loss, weights = residual[:4]
    if isinstance(loss, Robust):
        return line_search(tree, ends, state.y - state.scores, weights, loss)
    return newton_step(tree, ends, r * weights, h * weights, outputs=state.model.first.size)


def newton_step(tree: Tree, ends: Ints, residual: Floats, hessian: Floats, outputs: int) -> Floats:
    """Σr / Σh in each leaf. For squared error that is the mean residual."""
    R, H = tree.sums(ends, residual, hessian)
    # K trees each move one of K scores, of which only K − 1 are free.
    share = (outputs - 1) / outputs if outputs > 1 else 1.0
    return np.asarray(np.divide(share * R, H, out=np.zeros(len(R)), where=H > FLAT))


def line_search(tree: Tree, ends: Ints, residuals: Floats, weights: Floats, loss: Robust) -> Floats:
    """These losses have no curvature to go by, so each leaf takes the best shift for its rows."""
    values = np.zeros(len(tree.value))
    for leaf in tree.leaves():
        rows = np.flatnonzero((ends == leaf) & (weights > 0))
        values[leaf] = loss.best_shift(residuals[rows], weights[rows])
    return values


def rows_used(state: State) -> Bools:
    """A share of the rows that weigh anything."""
    settings = state.settings
    used = np.ones(len(state.y), dtype=bool) if state.weights is None else state.weights > 0
    if settings.subsample < 1:
        order = randomness(settings.seed, len(state.model.rounds)).permutation(used.sum())
        used[np.flatnonzero(used)] = order < max(int(settings.subsample * len(order)), 1)
    return used


def loss_now(state: State, used: Bools) -> Loss:
    if not isinstance(state.loss, Huber):
        return state.loss
    sizes, weights = np.abs(state.y - state.scores), state.weights
    own = None if weights is None else weights[used]
    return Huber(losses.quantile(sizes[used], state.settings.alpha, own))


def fit(
    X: ArrayLike, y: ArrayLike, settings: Settings | None = None, weights: ArrayLike | None = None
) -> Ensemble:
    return finish(start(X, y, settings or Settings(), weights), step).model
