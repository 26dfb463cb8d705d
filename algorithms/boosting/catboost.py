"""CatBoost (Prokhorenkova and others, 2018): symmetric trees, ordered statistics and boosting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, intake, losses, memory
from ..arrays import Floats, Ints
from ..stepping import Stop, capped, finish, randomness
from ..trees import binning, symmetric
from ..trees.given import check
from ..trees.symmetric import Scorer, SymmetricTree, Tally, Terms
from ..trees.tree import Split
from . import category_columns, ordered
from .ensemble import Ensemble, by_output

LEAST_L2, LEAST_MATRIX_L2 = 1e-20, 1e-9  # so that an empty leaf divides, or solves, to 0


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
    memory.reuse_freed_arrays()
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
    model = Ensemble(
        first, intake.of(X, columns.for_new_rows, [part.source for part in columns.parts]), classes
    )
    scores = model.first_scores(len(table))
    prefixes = (
        ordered.prefixes(scores) if settings.boosting_type == "Ordered" and len(table) > 1 else ()
    )
    return State(settings, order, table, target, loss, columns, bins, model, scores, prefixes)


def step(state: State, given: Sequence[Split] = ()) -> tuple[State, Round]:
    """Ask the questions that best match the residuals, give each leaf its value, and add it."""
    tree, leaf_of_row = grow(state, residuals(state), given)
    leaves = len(tree.value)
    values = state.settings.learning_rate * leaf_values(state, leaf_of_row, state.scores, leaves)
    tree = replace(tree, value=values, cover=np.bincount(leaf_of_row, minlength=leaves))
    model, scores = state.model.plus([tree]), state.scores + values.take(leaf_of_row, axis=0)
    # In ordered boosting, the prefix models that chose the questions move on too.
    prefixes, prefix_values = update_prefixes(state, leaf_of_row, leaves)
    stop = capped(len(model.rounds), state.settings.rounds)
    after = replace(state, model=model, scores=scores, prefixes=prefixes, stop=stop)
    return after, Round([tree], prefix_values)


def residuals(state: State) -> list[Floats]:
    """y − F or, in ordered boosting, y − Mₖ for each prefix model."""
    if state.prefixes:
        return [each.residuals(state.loss, state.y) for each in state.prefixes]
    return [-state.loss.gradient(state.y, state.scores)]


def grow(state: State, r: list[Floats], given: Sequence[Split]) -> tuple[SymmetricTree, Ints]:
    """The tree with no values yet, and each row's leaf."""
    settings, state = state.settings, with_borders(state, given)
    return symmetric.grow(state.bins, scorer(state, r), judge(settings), settings.depth, given)


def with_borders(state: State, given: Sequence[Split]) -> State:
    """Questions are scored only at borders, so each given threshold becomes one."""
    if not given:
        return state
    borders = [own[np.isfinite(own)] for own in state.bins.edges]
    for split in given:
        check(split, len(borders))
        values = state.X[:, split.feature]
        parts = split.members is None and values.min() <= split.threshold < values.max()
        checks.setting(parts, "given", split, "a threshold with rows on each side")
        borders[split.feature] = np.union1d(borders[split.feature], [split.threshold])
    return replace(state, bins=binning.apply(state.X, borders))


def scorer(state: State, r: list[Floats] | None = None) -> Scorer:
    """How well each question matches `r`, by default the state's residuals."""
    r, depth, l2 = r or residuals(state), state.settings.depth, state.settings.l2_leaf_reg
    if state.prefixes:
        return ordered.scorer(state.bins, state.prefixes, r, depth, l2)
    return symmetric.scorer([Tally(state.bins, each, depth) for each in by_output(r[0])], l2)


def judge(settings: Settings) -> Callable[[Terms], Floats]:
    """The best question has the largest score."""
    return Terms.cosine if settings.score_function == "Cosine" else lambda terms: terms.dot


def leaf_values(state: State, leaves: Ints, scores: Floats, count: int) -> Floats:
    """One Newton step in each leaf, Σr / (Σh + λ), from the first rows: those in `leaves`."""
    y, l2 = state.y[: len(leaves)], max(state.settings.l2_leaf_reg, LEAST_L2)
    R = leaf_sums(leaves, -state.loss.gradient(y, scores), count)
    if scores.ndim == 2:
        return many_class_step(R, losses.softmax(scores), leaves, l2)
    H = leaf_sums(leaves, state.loss.hessian(y, scores), count)
    return np.asarray((R / (H + l2))[:, 0])


def leaf_sums(leaves: Ints, amounts: Floats, count: int) -> Floats:
    return np.array([np.bincount(leaves, each, count) for each in by_output(amounts)], np.float64).T


def many_class_step(R: Floats, p: Floats, leaves: Ints, l2: float) -> Floats:
    """The classes' scores pull on one another, so the Hessian is a matrix: diag(p) − ppᵀ."""
    identity, by_leaf = np.eye(p.shape[1]), (p[leaves == leaf] for leaf in range(len(R)))
    H = np.array([own.sum(axis=0) * identity - own.T @ own for own in by_leaf])
    penalised = H + max(l2, LEAST_MATRIX_L2) * identity
    return np.linalg.solve(penalised, R[..., None])[..., 0].astype(np.float64)


def update_prefixes(
    state: State, leaf_of_row: Ints, leaves: int
) -> tuple[tuple[ordered.Prefix, ...], list[Floats]]:
    """Each prefix model adds the same tree, with leaf values from its own rows alone."""
    rate, prefixes, prefix_values = state.settings.learning_rate, [], []
    for prefix in state.prefixes:
        seen = slice(prefix.length)
        values = rate * leaf_values(state, leaf_of_row[seen], prefix.scores[seen], leaves)
        scores = prefix.scores + values.take(leaf_of_row[: prefix.served], axis=0)
        prefixes.append(replace(prefix, scores=scores))
        prefix_values.append(values)
    return tuple(prefixes), prefix_values


def fit(X: ArrayLike, y: ArrayLike, settings: Settings | None = None) -> Ensemble:
    return finish(start(X, y, settings or Settings()), step).model
