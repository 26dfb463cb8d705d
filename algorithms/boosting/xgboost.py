"""XGBoost (Chen and Guestrin, 2016): trees that minimise a penalised second-order loss."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, encoding, intake, losses, memory
from ..arrays import Bools, Floats, Ints
from ..stepping import Stop, capped, finish, randomness
from ..trees import binning, exact, histograms, levelwise
from ..trees.candidates import Candidates
from ..trees.gain import Rule
from ..trees.given import NO_SPLITS, Given, Splits, with_given
from ..trees.tree import LEAF, Tree
from .ensemble import Ensemble, added, by_output

LEAST_GAIN = 1e-6
LEAST_HESSIAN = 1e-16


@dataclass(frozen=True)
class Settings:
    rounds: int = 100
    learning_rate: float = 0.3
    loss: str = "squared_error"
    max_depth: int = 6
    reg_lambda: float = 1.0
    reg_alpha: float = 0.0
    gamma: float = 0.0
    min_child_weight: float = 1.0
    subsample: float = 1.0
    colsample_bytree: float = 1.0
    tree_method: str = "hist"
    max_bin: int = 256  # for "approx", the paper's ε is 1 / max_bin
    proposal: str = "global"  # for "approx": new buckets for each tree, or "local" for each node
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(1, rounds=self.rounds, max_depth=self.max_depth)
        checks.whole(2, max_bin=self.max_bin)
        checks.whole(0, seed=self.seed)
        checks.positive(learning_rate=self.learning_rate)
        checks.not_negative(
            reg_lambda=self.reg_lambda,
            reg_alpha=self.reg_alpha,
            gamma=self.gamma,
            min_child_weight=self.min_child_weight,
        )
        checks.share(subsample=self.subsample, colsample_bytree=self.colsample_bytree)
        checks.one_of(("squared_error", "log_loss"), loss=self.loss)
        checks.one_of(("exact", "approx", "hist"), tree_method=self.tree_method)
        checks.one_of(("global", "local"), proposal=self.proposal)

    @property
    def sorts(self) -> bool:
        """Whether splits are found on sorted columns, and not on histograms."""
        return self.tree_method == "exact" or (self.tree_method, self.proposal) == (
            "approx",
            "local",
        )

    @property
    def rule(self) -> Rule:
        """Exact search grows first and prunes by γ later. The others refuse a split at once."""
        least = (
            LEAST_GAIN
            if self.tree_method == "exact"
            else max(LEAST_GAIN, np.nextafter(self.gamma, 0))
        )
        # Subtraction rounds: an empty side is not quite 0, nor four Hessians of ¼ quite 1.
        cover = max(self.min_child_weight * (1 - 1e-9), 1e-10)
        return Rule(self.reg_lambda, self.reg_alpha, cover, least, single=True)


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    X: Floats
    y: Floats
    loss: losses.Loss
    prepared: exact.Columns | binning.Bins | None  # what can be done once for every tree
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
    features: Ints


def start(
    X: ArrayLike, y: ArrayLike, settings: Settings, edges: Sequence[Floats] | None = None
) -> State:
    """`edges` may give each column's bin edges for "hist", in place of our own quantiles."""
    memory.reuse_freed_arrays()
    table = checks.features(X)
    loss, target, classes = losses.named(settings.loss, y, len(table))
    encoder = encoding.learn(table, settings.categorical, baseline=False, fill=False)
    prepare = intake.of(X, encoder.in_float32, encoder.sources)
    table = prepare(table)
    prepared: exact.Columns | binning.Bins | None = exact.sort(table) if settings.sorts else None
    if settings.tree_method == "hist":
        prepared = binning.apply(
            table, edges or [binning.quantile_edges(column, settings.max_bin) for column in table.T]
        )
    first = loss.best_constant(target + 1e-6 if target.ndim == 2 else target)
    model = Ensemble(first, prepare, classes)
    return State(settings, table, target, loss, prepared, model, model.first_scores(len(table)))


def step(state: State, given: Sequence[Splits] = ()) -> tuple[State, Round]:
    """Grow a tree on g and h, give each leaf −η·G / (H + λ), prune by γ, and add it."""
    settings, grown, trees, moves = state.settings, [], [], []
    for drawn, splits in with_given(derivatives(state), given):  # a tree, or one for each class
        tree, leaf_of_row = grow(state, drawn, splits)
        G, H = tree.totals(leaf_of_row, drawn.g), tree.totals(leaf_of_row, drawn.h)
        values = settings.learning_rate * leaf_values(G, H, settings.rule)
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
    random = randomness(state.settings.seed, len(state.model.rounds))
    return [draw(state, g, h, random) for g, h in zip(gradients, hessians, strict=True)]


def cautious(hessians: Floats) -> Floats:
    """The library doubles the Hessians of many classes, and lets none be 0."""
    return np.maximum(2 * hessians if len(hessians) > 1 else hessians, LEAST_HESSIAN)


def draw(state: State, g: Floats, h: Floats, random: np.random.Generator) -> Derivatives:
    """A share of the columns and of the rows, and at least one of each."""
    settings, (rows, width) = state.settings, state.X.shape
    features = np.sort(random.permutation(width)[: max(int(settings.colsample_bytree * width), 1)])
    if settings.subsample == 1:
        return Derivatives(g, h, np.ones(rows, dtype=bool), features)
    used = np.asarray(random.random(rows) < settings.subsample)
    used[random.integers(rows)] |= not used.any()
    return Derivatives(g * used, h * used, used, features)


def grow(state: State, drawn: Derivatives, splits: Splits = NO_SPLITS) -> tuple[Tree, Ints]:
    """The tree with no values yet, and every row's leaf."""
    settings = state.settings
    if isinstance(state.prepared, exact.Columns):
        columns = state.prepared.select(drawn.features).only(drawn.used)
        search = sorted_search(settings, drawn)
        tree, ends = exact.grow(columns, search, settings.max_depth, given=splits)
        return tree, ends if drawn.used.all() else tree.apply(state.X)
    bins, pairs = bins_for(state, drawn), histograms.paired(drawn.g, drawn.h)
    given = Given(splits, state.X, drawn.g, drawn.h)
    return levelwise.grow(bins, drawn.features, pairs, settings.rule, settings.max_depth, given)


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


def bins_for(state: State, drawn: Derivatives) -> binning.Bins:
    """The bins made at the start, or a global proposal that weighs the rows by their Hessians."""
    if isinstance(state.prepared, binning.Bins):
        return state.prepared.select(drawn.features)
    X, buckets = state.X[:, drawn.features], state.settings.max_bin
    return binning.apply(X, [binning.quantile_edges(column, buckets, drawn.h) for column in X.T])


def local_proposal(values: Floats, weights: Floats, buckets: int) -> Bools:
    """Which gaps in a node's sorted columns end a bucket of equal Hessian."""
    proposed = np.zeros((len(values), values.shape[1] - 1), dtype=bool)
    for column, hessians, cuts in zip(values, weights, proposed, strict=True):
        edges = binning.quantile_edges(column, buckets, hessians)
        cuts[column.searchsorted(edges) - 1] = True
    return proposed


def prune(tree: Tree, ends: Ints, gamma: float, given: Splits) -> tuple[Tree, Ints]:
    """The tree without the splits that do not pay for γ, and each row's leaf in what is left."""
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
        columns = state.prepared.select(drawn.features).only(
            drawn.used & np.isin(np.arange(len(drawn.g)), rows)
        )
        return sorted_search(state.settings, drawn).candidates(columns)
    bins = bins_for(state, drawn)
    sums = histograms.build(bins, histograms.paired(drawn.g[rows], drawn.h[rows]), rows)
    return levelwise.candidates(histograms.running(sums), bins, drawn.features)


def fit(X: ArrayLike, y: ArrayLike, settings: Settings | None = None) -> Ensemble:
    return finish(start(X, y, settings or Settings()), step).model
