"""XGBoost (Chen and Guestrin, 2016): trees that minimise a penalised second-order loss."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, encoding, intake, losses, memory
from ..arrays import Bools, Floats, Ints
from ..stepping import Stop, capped, finish, randomness
from ..trees import binning, categories, exact, levelwise, nursery, offers
from ..trees.candidates import Candidates
from ..trees.gain import Rule
from ..trees.given import Given, Splits, with_given
from ..trees.nodes import Seed
from ..trees.sweep import Search, on_grid
from ..trees.tree import LEAF, Tree
from . import sampling
from .ensemble import Ensemble, added, by_output
from .xgboost_settings import Settings as Settings

LEAST_HESSIAN = 1e-16


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    X: Floats
    y: Floats
    weights: Floats | None
    loss: losses.Loss
    prepared: exact.Columns | Search | None  # what can be done once for every tree
    model: Ensemble
    scores: Floats
    stop: Stop | None = None


@dataclass(frozen=True, eq=False)
class Round:
    trees: list[Tree]
    grown: list[Tree]  # before pruning


@dataclass(frozen=True, eq=False)
class Derivatives:
    """What one tree is grown from. Rows that were not drawn have g = h = 0."""

    g: Floats
    h: Floats
    used: Bools
    columns: sampling.Columns | None = None  # if not all


Task = tuple[Derivatives, Splits]  # for one tree, with any splits that are given
Shape = tuple[Tree, Ints]  # a tree with no values yet, and every row's leaf


def start(
    X: ArrayLike,
    y: ArrayLike,
    settings: Settings,
    weights: ArrayLike | None = None,
    edges: Sequence[Floats] | None = None,
) -> State:
    """`edges` may give each column's bin edges for "hist", in place of our own quantiles."""
    memory.reuse_freed_arrays()
    table = checks.features(X)
    loss, target, classes = losses.named(settings.loss, y, len(table))
    own, encoder = checks.weights(weights, len(table)), encoded(table, settings)
    prepare = intake.of(X, encoder.in_float32, encoder.sources)
    table = prepare(table)
    prepared: exact.Columns | Search | None = exact.sort(table) if settings.sorts else None
    if settings.tree_method == "hist":
        prepared = binned_search(table, settings, own, edges)
    first = loss.best_constant(target + 1e-6 if target.ndim == 2 else target, own)
    if isinstance(loss, losses.LogLoss) and settings.scale_pos_weight != 1:
        own = sampling.by_class(own, target, settings.scale_pos_weight)
        first = np.asarray(4 * np.average(target, weights=own) - 2)  # one Newton step from 0
    model = Ensemble(first, prepare, classes)
    return State(
        settings, table, target, own, loss, prepared, model, model.first_scores(len(table))
    )


def encoded(X: Floats, settings: Settings) -> encoding.Encoding:
    """Search on sorted columns cannot group categories, so there each gets an indicator."""
    checks.columns(settings.categorical, X.shape[1])
    return encoding.learn(
        X, settings.categorical if settings.sorts else (), baseline=False, fill=False
    )


def step(state: State, given: Sequence[Splits] = ()) -> tuple[State, Round]:
    """Grow a tree on g and h, and add it."""
    tasks = list(with_given(derivatives(state), given))  # a tree, or one for each class
    return add_trees(state, tasks, grow([state], [tasks])[0])


def step_together(states: Sequence[State]) -> list[tuple[State, Round]]:
    """`step` for runs with the same settings. On small tables it is quicker than one by one."""
    tasks = [list(with_given(derivatives(state), ())) for state in states]
    return list(map(add_trees, states, tasks, grow(states, tasks)))


def add_trees(state: State, tasks: list[Task], shapes: list[Shape]) -> tuple[State, Round]:
    """Give each leaf −η·G / (H + λ), prune by γ, and move the scores."""
    settings, rule, grown, trees, moves = state.settings, state.settings.rule, [], [], []
    for (drawn, splits), (tree, leaf_of_row) in zip(tasks, shapes, strict=True):
        G, H = tree.sums(leaf_of_row, drawn.g, drawn.h)
        values = settings.learning_rate * leaf_values(G, H, rule)
        tree = tree.with_values(values, cover=H)
        pruned, leaf_of_row = prune(tree, leaf_of_row, settings.gamma, splits)
        grown.append(tree)
        trees.append(pruned)
        moves.append(values[leaf_of_row])
    model, scores = state.model.plus(trees), added(state.scores, moves)
    stop = capped(len(model.rounds), settings.rounds)
    return replace(state, model=model, scores=scores, stop=stop), Round(trees, grown)


def derivatives(state: State) -> list[Derivatives]:
    """g and h for each of this round's trees, with the rows and columns drawn for it."""
    gradients = by_output(state.loss.gradient(state.y, state.scores))
    hessians = cautious(by_output(state.loss.hessian(state.y, state.scores)))
    if state.weights is not None:
        gradients, hessians = gradients * state.weights, hessians * state.weights
    every_row = np.ones(len(state.y), dtype=bool)
    every = [Derivatives(g, h, every_row) for g, h in zip(gradients, hessians, strict=True)]
    return draw(state, every) if state.settings.draws else every


def cautious(hessians: Floats) -> Floats:
    """The library doubles the Hessians of many classes, and lets none be 0."""
    return np.maximum(2 * hessians if len(hessians) > 1 else hessians, LEAST_HESSIAN)


def draw(state: State, every: list[Derivatives]) -> list[Derivatives]:
    """For each tree, a share of the columns and of the rows."""
    settings, (rows, width), drawn = state.settings, state.X.shape, []
    random = randomness(settings.seed, len(state.model.rounds))
    below = settings.colsample_bylevel, settings.colsample_bynode
    for own in every:
        features = sampling.some_columns(np.arange(width), settings.colsample_bytree, random)
        used = sampling.some_rows(rows, settings.subsample, random)
        columns = sampling.Columns(width, features, *below, int(random.integers(2**32)))
        drawn.append(Derivatives(own.g * used, own.h * used, used, columns))
    return drawn


def grow(states: Sequence[State], tasks: Sequence[list[Task]]) -> list[list[Shape]]:
    """For each run, its round's trees."""
    runs, depth = list(zip(states, tasks, strict=True)), states[0].settings.max_depth
    if states[0].settings.sorts:
        return [[_grow_sorted(state, *task) for task in own] for state, own in runs]
    if states[0].prepared is None:  # each tree has bins of its own
        return [[_grow_binned([_bed(run, [t])], depth)[0][0] for t in own] for run, own in runs]
    return _grow_binned([_bed(*run) for run in runs], depth)


def _grow_binned(beds: list[nursery.Bed], max_depth: int) -> list[list[Shape]]:
    grown = nursery.grow(levelwise.BY_LEVEL, beds, max_depth)
    return [[(each.tree, each.ends) for each in own] for own in grown]


def _bed(state: State, tasks: list[Task]) -> nursery.Bed:
    search, rows = search_for(state, tasks[0][0]), np.arange(len(state.y))
    seeds = [
        Seed(
            own.g,
            own.h,
            rows,
            Given(splits, state.X, own.g, own.h),
            own.columns.draws() if own.columns else None,
        )
        for own, splits in tasks
    ]
    return nursery.Bed.of(search, seeds)


def _grow_sorted(state: State, drawn: Derivatives, splits: Splits) -> Shape:
    assert isinstance(state.prepared, exact.Columns)
    draws = drawn.columns.draws() if drawn.columns else None
    tree, ends = exact.grow(
        _sorted_for(state.prepared, drawn),
        sorted_search(state.settings, drawn),
        state.settings.max_depth,
        given=splits,
        draw=(lambda _node, depth: np.flatnonzero(draws(depth))) if draws else None,
    )
    return tree, ends if drawn.used.all() else tree.apply(state.X)


def _sorted_for(columns: exact.Columns, drawn: Derivatives) -> exact.Columns:
    return (columns.select(drawn.columns.features) if drawn.columns else columns).only(drawn.used)


def leaf_values(G: Floats, H: Floats, rule: Rule) -> Floats:
    """−G / (H + λ). The library gives nothing to a leaf lighter than `min_child_weight`."""
    return np.where(rule.min_child_weight > H, 0, rule.leaf(G, H))


def sorted_search(settings: Settings, drawn: Derivatives) -> exact.SortedSearch:
    propose = (
        None
        if settings.tree_method == "exact"
        else partial(local_proposal, buckets=settings.max_bin)
    )
    return exact.SortedSearch(
        drawn.g,
        drawn.h,
        settings.rule,
        learns_missing=True,
        threshold=exact.float32_midpoint,
        propose=propose,
    )


def binned_search(
    X: Floats, settings: Settings, weights: Floats | None, edges: Sequence[Floats] | None = None
) -> Search:
    """Numbers are cut into buckets of equal weight, and a category has a bin for each code."""
    bins, levels = categories.binned(
        X,
        {n: categories.every_level(X[:, n]) for n in settings.categorical},
        lambda n: edges[n] if edges else binning.quantile_edges(X[:, n], settings.max_bin, weights),
    )
    return Search(
        bins, settings.rule, levels, settings.max_cat_to_onehot, settings.max_cat_threshold
    )


def search_for(state: State, drawn: Derivatives) -> Search:
    """The bins made at the start, or a global proposal that weighs the rows by their Hessians."""
    if isinstance(state.prepared, Search):
        return state.prepared
    return binned_search(state.X, state.settings, drawn.h)


def local_proposal(values: Floats, weights: Floats, buckets: int) -> Bools:
    """Which gaps in a node's sorted columns end a bucket of equal Hessian."""
    proposed = np.zeros((len(values), values.shape[1] - 1), dtype=bool)
    for column, hessians, cuts in zip(values, weights, proposed, strict=True):
        edges = binning.quantile_edges(column, buckets, hessians)
        cuts[column.searchsorted(edges) - 1] = True
    return proposed


def prune(tree: Tree, ends: Ints, gamma: float, given: Splits) -> tuple[Tree, Ints]:
    """The tree without the splits that do not pay for γ, and each row's leaf in what is left."""
    if not gamma:
        return tree, ends
    cut = prunable(tree, gamma, spared=[tree.paths()[path] for path in given])
    home = np.arange(len(tree.value))
    for node in reversed(cut):
        home[list(tree.children(node))] = home[node]
    return tree.without(cut), home.take(ends) if cut else ends


def prunable(tree: Tree, gamma: float, spared: Collection[int] = ()) -> list[int]:
    """The splits that gain less than γ and have no kept split below them, from the bottom up."""
    cut: dict[int, None] = {}
    for node in reversed(tree.splits() if gamma else []):
        bare = all(tree.feature[child] == LEAF or child in cut for child in tree.children(node))
        if bare and tree.gain[node] < gamma and node not in spared:
            cut[node] = None
    return list(cut)


def candidates(state: State, drawn: Derivatives, rows: Ints) -> Candidates:
    """The table that the search fills for a node with these rows."""
    if isinstance(state.prepared, exact.Columns):
        columns = _sorted_for(state.prepared, drawn).only(np.isin(np.arange(len(drawn.g)), rows))
        return sorted_search(state.settings, drawn).candidates(columns)
    search = search_for(state, drawn)
    (pairs,) = on_grid([drawn.g[rows]], [drawn.h[rows]])
    every = np.arange(state.X.shape[1])
    usable = np.isin(every, drawn.columns.features) if drawn.columns else None
    found = search.sweep_alone(search.layout.histogram(pairs, rows), len(rows))
    return offers.cuts(search, found, usable)


def fit(
    X: ArrayLike, y: ArrayLike, settings: Settings | None = None, weights: ArrayLike | None = None
) -> Ensemble:
    return finish(start(X, y, settings or Settings(), weights), step).model
