"""LightGBM (Ke and others, 2017): histograms, leaf-wise growth, GOSS and feature bundling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, intake, losses, memory
from ..arrays import Floats, Ints, Pairs
from ..stepping import Stop, capped, finish, randomness
from ..trees import binning, categories, leafwise, nursery
from ..trees.counting import BinnedSearch
from ..trees.gain import Rule
from ..trees.given import Given, Splits, with_given
from ..trees.nodes import Growth, Seed
from ..trees.partition import Summer
from ..trees.tree import Split, Tree
from . import efb, goss, sampling
from .ensemble import Ensemble, added, by_output
from .lightgbm_settings import Settings as Settings


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    X: Floats
    y: Floats
    weights: Floats | None
    loss: losses.Loss
    search: BinnedSearch
    bundles: efb.Bundles | None
    model: Ensemble
    scores: Floats
    stop: Stop | None = None


@dataclass(frozen=True, eq=False)
class Round:
    trees: list[Tree]
    offers: list[Callable[[], dict[int, Split]]]  # by tree, the best split of each leaf that waited


@dataclass(frozen=True, eq=False)
class SampledDerivatives:
    """What one tree is grown from. g and h are already weighted, and 0 outside `rows`."""

    g: Floats
    h: Floats
    rows: Ints
    search: BinnedSearch
    columns: sampling.Columns | None = None


def start(
    X: ArrayLike, y: ArrayLike, settings: Settings, weights: ArrayLike | None = None
) -> State:
    memory.reuse_freed_arrays()
    table = np.asfortranarray(checks.features(X))
    checks.columns(settings.categorical, table.shape[1])
    loss, target, classes = losses.named(settings.loss, y, len(table))
    own = checks.weights(weights, len(table))
    bins, levels = binned(table, settings)
    rule = Rule(
        settings.lambda_l2,
        settings.lambda_l1,
        max(settings.min_sum_hessian_in_leaf, 1e-10),
        settings.min_gain_to_split,
    )
    limits = categories.Limits(
        settings.cat_smooth,
        settings.cat_l2,
        settings.min_data_per_group,
        settings.min_data_in_leaf,
    )
    search = BinnedSearch(
        bins,
        rule,
        levels,
        settings.max_cat_to_onehot,
        settings.max_cat_threshold,
        limits=limits,
        counted=classes is None and own is None,
    )
    bundles = (
        efb.bundle(bins, int(settings.max_conflict_rate * len(table)))
        if settings.enable_bundle
        else None
    )
    first = loss.best_constant(target, own)
    if target.ndim == 2:  # the log of each class's share, not centred
        first = np.log(losses.softmax(first[None])[0])
    elif classes is not None:
        own = sampling.by_class(own, target, settings.scale_pos_weight, settings.is_unbalance)
    model = Ensemble(first, intake.of(X), classes)
    scores = model.first_scores(len(table))
    return State(settings, table, target, own, loss, search, bundles, model, scores)


def binned(X: Floats, settings: Settings) -> tuple[binning.Bins, dict[int, Floats]]:
    """A category's commonest values get a bin each, and the others count as missing."""
    limits = settings.max_bin, settings.min_data_in_bin
    levels = {n: categories.common_levels(X[:, n], *limits) for n in settings.categorical}
    return categories.binned(
        X, levels, lambda feature: binning.greedy_edges(X[:, feature], *limits)
    )


def step(state: State, given: Sequence[Splits] = ()) -> tuple[State, Round]:
    """Grow a tree on g and h, best leaf first, and add it."""
    every = sampled_derivatives(state)  # for a tree, or one for each class
    return add_trees(state, every, grow([_bed(state, every, given)], state.settings)[0])


def step_together(states: Sequence[State]) -> list[tuple[State, Round]]:
    """`step` for runs with the same settings. On small tables it is quicker than one by one."""
    every = list(map(sampled_derivatives, states))
    grown = grow(list(map(_bed, states, every)), states[0].settings)
    return list(map(add_trees, states, every, grown))


def add_trees(
    state: State, every: list[SampledDerivatives], grown: list[Growth]
) -> tuple[State, Round]:
    """Give each leaf −η·G / (H + λ), and move the scores."""
    trees, offers, moves = [], [], []
    for drawn, (tree, ends, sizes, offered) in zip(every, grown, strict=True):
        leaf_of_row, cover = ends, np.array(sizes, dtype=np.float64)
        if len(drawn.rows) < len(state.y):
            cover = tree.totals(leaf_of_row := tree.apply(state.X))
        G, H = tree.sums(leaf_of_row, drawn.g, drawn.h)
        values = state.settings.learning_rate * leaf_values(G, H, tree, state.search)
        trees.append(tree.with_values(values, cover))
        offers.append(offered)
        moves.append(values[leaf_of_row])
    model, scores = state.model.plus(trees), added(state.scores, moves)
    stop = capped(len(model.rounds), state.settings.rounds)
    return replace(state, model=model, scores=scores, stop=stop), Round(trees, offers)


def derivatives(state: State) -> tuple[Floats, Floats]:
    gradients = by_output(state.loss.gradient(state.y, state.scores))
    hessians, classes = by_output(state.loss.hessian(state.y, state.scores)), len(gradients)
    if state.weights is not None:
        gradients, hessians = gradients * state.weights, hessians * state.weights
    return gradients, hessians * classes / (classes - 1) if classes > 1 else hessians


def sampled_derivatives(state: State) -> list[SampledDerivatives]:
    """One for each of this round's trees. They share one sample of the rows."""
    settings, done = state.settings, len(state.model.rounds)
    (gradients, hessians), rows, search = derivatives(state), np.arange(len(state.y)), state.search
    by_goss = settings.data_sample_strategy == "goss"
    if by_goss and done >= goss.warm_up(settings.learning_rate):
        sizes, random = goss.sizes(gradients, hessians), randomness(settings.seed, done)
        sample = goss.draw(sizes, settings.top_rate, settings.other_rate, random)
        weights = sample.weights(len(rows))
        gradients, hessians, rows = gradients * weights, hessians * weights, sample.rows
        search = search.estimating
    elif settings.bags:
        random = randomness(settings.seed, done - done % settings.bagging_freq)
        bag = sampling.some_rows(len(rows), settings.bagging_fraction, random)
        gradients, hessians, rows = gradients * bag, hessians * bag, np.flatnonzero(bag)
    return [
        SampledDerivatives(g, h, rows, search, columns(state, output))
        for output, (g, h) in enumerate(zip(gradients, hessians, strict=True))
    ]


def columns(state: State, output: int) -> sampling.Columns | None:
    """Those drawn for one of this round's trees, if not all."""
    settings, features = state.settings, state.search.features
    if settings.feature_fraction == 1:
        return None
    random = randomness(settings.seed, len(state.model.rounds)).spawn(output + 1)[output]
    count = max(int(settings.feature_fraction * len(features) + 0.5), 1)
    return sampling.Columns(state.X.shape[1], random.permutation(features)[:count])


def grow(beds: list[nursery.Bed], settings: Settings) -> list[list[Growth]]:
    """The trees with no values yet, each drawn row's leaf, and the splits that were on offer."""
    grower = leafwise.grower(settings.num_leaves, settings.level_wise)
    return nursery.grow(grower, beds, settings.max_depth)


def _bed(
    state: State, every: list[SampledDerivatives], given: Sequence[Splits] = ()
) -> nursery.Bed:
    seeds = [
        Seed(
            own.g,
            own.h,
            own.rows,
            Given(splits, state.X, own.g, own.h),
            own.columns.draws() if own.columns else None,
        )
        for own, splits in with_given(every, given)
    ]
    if not state.bundles:
        return nursery.Bed.of(every[0].search, seeds)
    # With no conflicts they give the same sums, so below the roots they serve only if it pays.
    worth = 0 if state.settings.max_conflict_rate else min(state.bundles.worth, len(seeds[0].rows))
    return nursery.Bed(every[0].search, seeds, Summer(state.bundles.histogram, worth))


def leaf_values(G: Floats, H: Floats, tree: Tree, search: BinnedSearch) -> Floats:
    """−G / (H + λ). In the library, a tree with no split adds nothing."""
    if len(G) == 1:
        return np.zeros_like(G)
    return search.rule.leaf(G, H + extra_penalty(tree, search))


def histogram(state: State, pairs: Pairs, rows: Ints) -> Pairs:
    """One node's, by feature and bin: over the bundles, if there are any."""
    layout = state.search.layout
    return layout.padded((state.bundles or layout).histogram(pairs.take(rows), rows))[None]


def extra_penalty(tree: Tree, search: BinnedSearch) -> Floats:
    """By node: what it pays on top of λ."""
    extra = np.zeros(len(tree.value))
    for node in tree.members:
        left, right = tree.children(node)
        extra[left] = extra[right] = search.extra_penalty(tree.split(node))
    return extra


def fit(
    X: ArrayLike, y: ArrayLike, settings: Settings | None = None, weights: ArrayLike | None = None
) -> Ensemble:
    return finish(start(X, y, settings or Settings(), weights), step).model
