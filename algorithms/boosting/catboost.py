"""CatBoost (Prokhorenkova and others, 2018): symmetric trees, ordered statistics and boosting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, losses
from ..arrays import Floats, Ints
from ..stepping import Stop, finish, randomness
from ..trees import binning, symmetric
from ..trees.symmetric import Scorer, SymmetricTree, Tally, Terms
from . import category_columns, ordered
from .ensemble import Ensemble, by_output


@dataclass(frozen=True)
class Settings:
    rounds: int = 1_000
    learning_rate: float = 0.03
    loss: str = "squared_error"
    depth: int = 6
    l2_leaf_reg: float = 3.0
    border_count: int = 254
    boosting_type: str = "Plain"
    score_function: str = "Cosine"
    has_time: bool = False  # take the rows' own order as the permutation
    one_hot_max_size: int = 2
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(1, rounds=self.rounds, depth=self.depth, border_count=self.border_count)
        checks.whole(0, seed=self.seed, one_hot_max_size=self.one_hot_max_size)
        checks.setting(self.depth <= 16, "depth", self.depth, "at most 16")
        checks.positive(learning_rate=self.learning_rate)
        checks.not_negative(l2_leaf_reg=self.l2_leaf_reg)
        checks.one_of(("squared_error", "log_loss"), loss=self.loss)
        checks.one_of(("Plain", "Ordered"), boosting_type=self.boosting_type)
        checks.one_of(("Cosine", "L2"), score_function=self.score_function)


@dataclass(frozen=True, eq=False)
class State:
    """Everything by row is in the order of the permutation: `order` gives the caller's rows."""

    settings: Settings
    order: Ints
    X: Floats
    y: Floats
    loss: losses.Loss
    columns: category_columns.Columns
    bins: binning.Bins
    model: Ensemble
    scores: Floats
    prefixes: tuple[ordered.Prefix, ...]  # none in plain boosting
    stop: Stop | None = None


@dataclass(frozen=True, eq=False)
class Round:
    trees: list[SymmetricTree]  # one, which serves every class
    prefix_values: list[Floats]  # the leaves that each prefix model gives the same tree


def start(X: ArrayLike, y: ArrayLike, settings: Settings) -> State:
    table = checks.features(X)
    loss, target, classes = losses.named(settings.loss, y, len(table))
    order = (
        np.arange(len(table))
        if settings.has_time
        else randomness(settings.seed, 0).permutation(len(table))
    )
    table, target = table[order], target[order]
    columns = category_columns.learn(
        table, target, classes is None, settings.categorical, settings.one_hot_max_size
    )
    table = columns.for_training(table)
    bins = binning.apply(table, columns.borders(table, settings.border_count))
    first = loss.best_constant(target) if classes is None else np.zeros(target.shape[1:])
    model = Ensemble(first, columns.for_new_rows, classes)
    scores = model.first_scores(len(table))
    prefixes = (
        ordered.prefixes(scores) if settings.boosting_type == "Ordered" and len(table) > 1 else ()
    )
    return State(settings, order, table, target, loss, columns, bins, model, scores, prefixes)


def step(state: State) -> tuple[State, Round]:
    tree, leaves = symmetric.grow(
        state.bins, scorer(state), judge(state.settings), state.settings.depth
    )

    def fitted(scores: Floats, rows: int) -> Floats:
        values = leaf_values(state, leaves[:rows], scores[:rows], len(tree.value))
        return state.settings.learning_rate * values

    # The model that we keep is fitted on every row. Prefix models only choose its questions.
    tree = replace(tree, value=fitted(state.scores, len(leaves)))
    values = [fitted(each.scores, each.length) for each in state.prefixes]
    prefixes = tuple(
        replace(each, scores=each.scores + own.take(leaves[: each.served], axis=0))
        for each, own in zip(state.prefixes, values, strict=True)
    )
    model, scores = state.model.plus([tree]), state.scores + tree.value.take(leaves, axis=0)
    stop = Stop.CAP if len(model.rounds) == state.settings.rounds else None
    return replace(state, model=model, scores=scores, prefixes=prefixes, stop=stop), Round(
        [tree], values
    )


def scorer(state: State) -> Scorer:
    depth, l2 = state.settings.depth, state.settings.l2_leaf_reg
    if state.prefixes:
        return ordered.scorer(state.bins, state.prefixes, state.loss, state.y, depth, l2)
    residuals = by_output(-state.loss.gradient(state.y, state.scores))
    return symmetric.scorer([Tally(state.bins, each, depth) for each in residuals], l2)


def judge(settings: Settings) -> Callable[[Terms], Floats]:
    """The best question has the largest score."""
    return Terms.cosine if settings.score_function == "Cosine" else lambda terms: terms.dot


def leaf_values(state: State, leaves: Ints, scores: Floats, count: int) -> Floats:
    """One Newton step in each leaf, from its first rows. An empty leaf stays at 0."""
    y, l2 = state.y[: len(leaves)], max(state.settings.l2_leaf_reg, 1e-20)

    def by_leaf(amounts: Floats) -> Floats:
        return np.array(
            [np.bincount(leaves, each, count) for each in by_output(amounts)], np.float64
        ).T

    G = by_leaf(-state.loss.gradient(y, scores))
    if scores.ndim == 1:
        return np.asarray((G / (by_leaf(state.loss.hessian(y, scores)) + l2))[:, 0])
    # The classes' scores pull on one another, so the Hessian is a matrix: diag(p) − ppᵀ.
    p, identity = losses.softmax(scores), np.eye(scores.shape[1])
    H = np.array(
        [
            own.sum(axis=0) * identity - own.T @ own
            for own in (p[leaves == leaf] for leaf in range(count))
        ]
    )
    return np.linalg.solve(H + max(l2, 1e-9) * identity, G[..., None])[..., 0].astype(np.float64)


def fit(X: ArrayLike, y: ArrayLike, settings: Settings | None = None) -> Ensemble:
    return finish(start(X, y, settings or Settings()), step).model
