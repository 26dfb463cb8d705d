"""LightGBM (Ke and others, 2017): histograms, leaf-wise growth, GOSS and feature bundling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, intake, losses, memory
from ..arrays import Floats, Ints
from ..stepping import Stop, capped, finish, randomness
from ..trees import binning, histograms, leafwise
from ..trees.categories import Limits
from ..trees.gain import Rule
from ..trees.given import Given, Splits, with_given
from ..trees.histograms import Pairs
from ..trees.tree import Split, Tree
from . import efb, goss
from .ensemble import Ensemble, added, by_output


@dataclass(frozen=True)
class Settings:
    rounds: int = 100
    learning_rate: float = 0.1
    loss: str = "squared_error"
    num_leaves: int = 31
    max_depth: int = -1  # no limit
    min_data_in_leaf: int = 20
    min_sum_hessian_in_leaf: float = 1e-3
    min_gain_to_split: float = 0.0
    lambda_l1: float = 0.0
    lambda_l2: float = 0.0
    max_bin: int = 255
    min_data_in_bin: int = 3
    data_sample_strategy: str = "bagging"  # every row, or "goss"
    top_rate: float = 0.2
    other_rate: float = 0.1
    enable_bundle: bool = True
    max_conflict_rate: float = 0.0  # a bundle's budget of conflicts, as a share of the rows
    max_cat_to_onehot: int = 4
    max_cat_threshold: int = 32
    min_data_per_group: int = 100
    cat_smooth: float = 10.0
    cat_l2: float = 10.0
    level_wise: bool = False  # not the library's: for comparing the two orders of growth
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(2, num_leaves=self.num_leaves, max_bin=self.max_bin)
        checks.whole(
            1,
            rounds=self.rounds,
            min_data_in_bin=self.min_data_in_bin,
            max_cat_threshold=self.max_cat_threshold,
        )
        checks.whole(
            0,
            seed=self.seed,
            min_data_in_leaf=self.min_data_in_leaf,
            min_data_per_group=self.min_data_per_group,
        )
        checks.whole(-1, max_depth=self.max_depth)
        checks.positive(learning_rate=self.learning_rate, max_cat_to_onehot=self.max_cat_to_onehot)
        checks.not_negative(
            min_sum_hessian_in_leaf=self.min_sum_hessian_in_leaf,
            min_gain_to_split=self.min_gain_to_split,
            lambda_l1=self.lambda_l1,
            lambda_l2=self.lambda_l2,
            max_conflict_rate=self.max_conflict_rate,
            cat_smooth=self.cat_smooth,
            cat_l2=self.cat_l2,
        )
        checks.share(top_rate=self.top_rate, other_rate=self.other_rate)
        checks.setting(
            self.top_rate + self.other_rate <= 1,
            "other_rate",
            self.other_rate,
            "at most 1 − top_rate",
        )
        checks.one_of(("squared_error", "log_loss"), loss=self.loss)
        checks.one_of(("bagging", "goss"), data_sample_strategy=self.data_sample_strategy)


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    X: Floats
    y: Floats
    loss: losses.Loss
    search: leafwise.BinnedSearch
    bundles: efb.Bundles | None
    model: Ensemble
    scores: Floats
    stop: Stop | None = None


@dataclass(frozen=True, eq=False)
class Round:
    trees: list[Tree]
    offers: list[dict[int, Split]]  # for each tree, the best split of each leaf that waited


@dataclass(frozen=True, eq=False)
class SampledDerivatives:
    """What one tree is grown from. Under GOSS, g and h are already multiplied."""

    g: Floats
    h: Floats
    rows: Ints
    search: leafwise.BinnedSearch


def start(X: ArrayLike, y: ArrayLike, settings: Settings) -> State:
    memory.reuse_freed_arrays()
    table = np.asfortranarray(checks.features(X))
    checks.columns(settings.categorical, table.shape[1])
    loss, target, classes = losses.named(settings.loss, y, len(table))
    bins, levels = binned(table, settings)
    rule = Rule(
        settings.lambda_l2,
        settings.lambda_l1,
        max(settings.min_sum_hessian_in_leaf, 1e-10),
        settings.min_gain_to_split,
    )
    limits = Limits(
        settings.cat_smooth,
        settings.cat_l2,
        settings.max_cat_threshold,
        settings.min_data_per_group,
        settings.min_data_in_leaf,
    )
    search = leafwise.BinnedSearch(
        bins, rule, limits, levels, settings.max_cat_to_onehot, counted=classes is None
    )
    bundles = (
        efb.bundle(bins, int(settings.max_conflict_rate * len(table)))
        if settings.enable_bundle
        else None
    )
    first = np.log(target.mean(axis=0)) if target.ndim == 2 else loss.best_constant(target)
    model = Ensemble(first, intake.of(X), classes)
    return State(
        settings, table, target, loss, search, bundles, model, model.first_scores(len(table))
    )


def binned(X: Floats, settings: Settings) -> tuple[binning.Bins, dict[int, Floats]]:
    """A category's commonest values get a bin each, and the others count as missing."""
    X = X.copy(order="F") if len(settings.categorical) else X
    levels, edges = {}, []
    for feature, column in enumerate(X.T):
        if feature in settings.categorical:
            codes, counts = binning.distinct(column)
            levels[feature] = np.sort(
                codes[np.argsort(-counts, kind="stable")[: settings.max_bin - 1]]
            )
            column[~np.isin(column, levels[feature])] = np.nan
            edges.append(levels[feature][:-1])
        else:
            edges.append(binning.greedy_edges(column, settings.max_bin, settings.min_data_in_bin))
    return binning.apply(X, edges), {
        feature: codes for feature, codes in levels.items() if len(codes)
    }


def step(state: State, given: Sequence[Splits] = ()) -> tuple[State, Round]:
    """Grow a tree on g and h, best leaf first, give each leaf −η·G / (H + λ), and add it."""
    trees, offers, moves = [], [], []
    for drawn, splits in with_given(sampled_derivatives(state), given):  # a tree, or one a class
        tree, leaf_of_row, offered = grow(state, drawn, splits)
        G, H = tree.totals(leaf_of_row, drawn.g), tree.totals(leaf_of_row, drawn.h)
        values = state.settings.learning_rate * leaf_values(G, H, tree, state.search)
        trees.append(tree.with_values(values, cover=tree.totals(leaf_of_row)))
        offers.append(offered)
        moves.append(values[leaf_of_row])
    model, scores = state.model.plus(trees), added(state.scores, moves)
    stop = capped(len(model.rounds), state.settings.rounds)
    return replace(state, model=model, scores=scores, stop=stop), Round(trees, offers)


def derivatives(state: State) -> tuple[Floats, Floats]:
    gradients = by_output(state.loss.gradient(state.y, state.scores))
    hessians, classes = by_output(state.loss.hessian(state.y, state.scores)), len(gradients)
    return gradients, hessians * classes / (classes - 1) if classes > 1 else hessians


def sampled_derivatives(state: State) -> list[SampledDerivatives]:
    """One for each of this round's trees. They share one sample of the rows."""
    settings, done = state.settings, len(state.model.rounds)
    (gradients, hessians), rows, search = derivatives(state), np.arange(len(state.y)), state.search
    if settings.data_sample_strategy == "goss" and done >= goss.warm_up(settings.learning_rate):
        sample = goss.draw(
            goss.sizes(gradients, hessians),
            settings.top_rate,
            settings.other_rate,
            randomness(settings.seed, done),
        )
        weights = sample.weights(len(rows))
        gradients, hessians, rows = gradients * weights, hessians * weights, sample.rows
        search = replace(search, counted=False)
    return [
        SampledDerivatives(g, h, rows, search) for g, h in zip(gradients, hessians, strict=True)
    ]


def grow(state: State, drawn: SampledDerivatives, splits: Splits) -> leafwise.Growth:
    """The tree with no values yet, every row's leaf, and the splits that were on offer."""
    settings, given = state.settings, Given(splits, state.X, drawn.g, drawn.h)
    count = partial(histogram, state, histograms.paired(drawn.g, drawn.h))
    limits = settings.num_leaves, settings.max_depth
    grown = leafwise.grow(drawn.search, count, drawn.rows, *limits, settings.level_wise, given)
    every_row = len(drawn.rows) == len(state.y)
    return grown if every_row else grown._replace(ends=grown.tree.apply(state.X))


def leaf_values(G: Floats, H: Floats, tree: Tree, search: leafwise.BinnedSearch) -> Floats:
    """−G / (H + λ). In the library, a tree with no split adds nothing."""
    if not tree.splits():
        return np.zeros_like(G)
    return search.rule.leaf(G, H + extra_penalty(tree, search))


def histogram(state: State, pairs: Pairs, rows: Ints) -> Pairs:
    own, some = (pairs, None) if len(rows) == len(pairs) else (pairs.take(rows), rows)
    return (
        state.bundles.histogram(own, some)
        if state.bundles
        else histograms.build(state.search.bins, own, some)
    )


def extra_penalty(tree: Tree, search: leafwise.BinnedSearch) -> Floats:
    """By node: what it pays on top of λ."""
    extra = np.zeros(len(tree.value))
    for node in tree.members:
        extra[list(tree.children(node))] = search.extra_penalty(tree.split(node))
    return extra


def fit(X: ArrayLike, y: ArrayLike, settings: Settings | None = None) -> Ensemble:
    return finish(start(X, y, settings or Settings()), step).model
