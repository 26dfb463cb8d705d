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
from ..trees.symmetric import SymmetricTree
from ..trees.tally import Questions, Sample, Tally, Terms, weighed
from ..trees.tree import Split
from . import catboost_draws as draws
from . import category_columns, leaf_estimation, ordered
from .catboost_settings import Settings as Settings
from .catboost_settings import class_weights, resolved
from .ensemble import Ensemble

# The paper's algorithm without the library's additions: no draws, and one Newton step a leaf.
TEXTBOOK = Settings(random_strength=0, bootstrap_type="No", leaf_estimation_iterations=1)


@dataclass(frozen=True, eq=False)
class State:
    """Everything by row is in the order of the permutation: `order` gives the caller's rows."""

    settings: Settings  # with the library's choices filled in
    order: Ints
    X: Floats
    y: Floats
    weights: Floats
    loss: losses.Loss
    columns: category_columns.Columns
    bins: binning.Bins
    questions: Questions
    model: Ensemble
    scores: Floats
    prefixes: tuple[ordered.Prefix, ...]  # none in plain boosting
    stop: Stop | None = None

    @property
    def rate(self) -> float:
        assert self.settings.learning_rate is not None
        return self.settings.learning_rate


@dataclass(frozen=True, eq=False)
class Round:
    trees: list[SymmetricTree]  # one, which serves every class
    prefix_values: list[Floats]  # the leaves that each prefix model gives the same tree


def start(
    X: ArrayLike, y: ArrayLike, settings: Settings, weights: ArrayLike | None = None
) -> State:
    memory.reuse_freed_arrays()
    table = checks.features(X)
    rows, width = table.shape
    loss, target, classes = losses.named(settings.loss, y, rows)
    settings = resolved(settings, rows, width, 0 if classes is None else len(classes))
    own = checks.weights(weights, rows)
    order = np.arange(rows) if settings.has_time else randomness(settings.seed, 0).permutation(rows)
    target, own = target[order], np.ones(rows) if own is None else own[order]
    own = own * class_weights(settings, target, own)
    columns, table = category_columns.learn(
        table[order], target, classes is None, settings.categorical, settings.one_hot_max_size
    )
    bins = binning.apply(table, columns.borders(table, settings.border_count))
    first = loss.best_constant(target, own) if classes is None else np.zeros(target.shape[1:])
    model = Ensemble(
        first, intake.of(X, columns.for_new_rows, [part.source for part in columns.parts]), classes
    )
    scores, questions = model.first_scores(rows), _questions(bins, settings, target)
    prefixes = ordered.prefixes(scores) if settings.boosting_type == "Ordered" and rows > 1 else ()
    return State(
        settings, order, table, target, own, loss, columns, bins, questions, model, scores, prefixes
    )


def _questions(bins: binning.Bins, settings: Settings, y: Floats) -> Questions:
    parts = 2 * len(ordered.prefixes(y)) if settings.boosting_type == "Ordered" else 1
    return Questions.of(bins, parts * min(2 ** (settings.depth - 1), len(y)) * (y[0].size + 1))


def step(state: State, given: Sequence[Split] = ()) -> tuple[State, Round]:
    """Ask the questions that best match the residuals, give each leaf its value, and add it."""
    tree, leaf_of_row = grow(state, residuals(state), given)
    leaves = len(tree.value)
    values = state.rate * leaf_values(state, leaf_of_row, state.scores, leaves)
    tree = replace(tree, value=values, cover=np.bincount(leaf_of_row, state.weights, leaves))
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
    """The tree with no values yet, and each row's leaf. Only this part of a round has draws."""
    settings, state, done = state.settings, with_borders(state, given), state.model.rounds
    random = randomness(settings.seed, len(done) + 1)
    served = ordered.served(state.prefixes, r) if state.prefixes else r[0]
    pulls = state.weights * draws.lengths(served)
    drawn = state.weights * draws.bootstrap(settings, pulls, done[-1] if done else (), random)
    noise = settings.random_strength * draws.spread(pulls, len(done) * state.rate)
    pick = draws.picker(state.questions, state.model.prepare.sources, noise, settings.rsm, random)
    score = scorer(state, r, drawn)
    return symmetric.grow(state.bins, score, judge(settings), settings.depth, given, pick)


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
    bins = binning.apply(state.X, borders)
    return replace(state, bins=bins, questions=_questions(bins, state.settings, state.y))


def scorer(state: State, r: list[Floats] | None = None, drawn: Floats | None = None) -> Tally:
    """How well each question matches `r`: by default the state's residuals, with no bootstrap."""
    r, drawn = r or residuals(state), state.weights if drawn is None else drawn
    depth, l2 = state.settings.depth, state.settings.l2_leaf_reg
    rough = state.settings.bootstrap_type != "No" and state.settings.subsample != 1
    if state.prefixes:
        sample = ordered.sample(state.prefixes, r, state.weights, drawn)
    else:
        sample, l2 = Sample(*weighed(r[0], drawn)), l2 * state.weights.sum() / len(drawn)
    return Tally(state.questions, sample, depth, l2, rough)


def judge(settings: Settings) -> Callable[[Terms], Floats]:
    """The best question has the largest score."""
    return Terms.cosine if settings.score_function == "Cosine" else lambda terms: terms.dot


def leaf_values(state: State, leaves: Ints, scores: Floats, count: int) -> Floats:
    """Newton steps in each leaf, Σr / (Σh + λ), from the first rows: those in `leaves`."""
    settings, seen = state.settings, slice(len(leaves))
    rows = leaf_estimation.Rows(leaves, state.y[seen], scores, state.weights[seen], count)
    steps = settings.leaf_estimation_iterations or 1
    return leaf_estimation.values(state.loss, rows, settings.l2_leaf_reg, steps)


def update_prefixes(
    state: State, leaf_of_row: Ints, leaves: int
) -> tuple[tuple[ordered.Prefix, ...], list[Floats]]:
    """Each prefix model adds the same tree, with leaf values from its own rows alone."""
    rate, prefixes, prefix_values = state.rate, [], []
    for prefix in state.prefixes:
        seen = slice(prefix.length)
        values = rate * leaf_values(state, leaf_of_row[seen], prefix.scores[seen], leaves)
        scores = prefix.scores + values.take(leaf_of_row[: prefix.served], axis=0)
        prefixes.append(replace(prefix, scores=scores))
        prefix_values.append(values)
    return tuple(prefixes), prefix_values


def fit(
    X: ArrayLike, y: ArrayLike, settings: Settings | None = None, weights: ArrayLike | None = None
) -> Ensemble:
    return finish(start(X, y, settings or Settings(), weights), step).model
