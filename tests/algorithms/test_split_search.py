"""The fast searches against a loop that tries every split."""

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.arrays import paired
from algorithms.boosting import catboost, xgboost
from algorithms.trees import binning, exact, histograms, levelwise, ragged, sweep, symmetric
from algorithms.trees.candidates import Choice, best
from algorithms.trees.gain import Gini, Rule

SEEDS = st.integers(0, 10_000)


def problem(seed, missing=0.0):
    random = np.random.default_rng(seed)
    rows = random.integers(2, 40)
    X = random.integers(0, random.integers(2, 30), (rows, 3)).astype(float)
    X[random.random(X.shape) < missing] = np.nan
    return X, random.normal(size=rows), random.uniform(0.1, 2, rows)


def partitions(X):
    for column in X.T:
        for value in np.unique(column[~np.isnan(column)]):
            for left in (column <= value, ~(column > value)):
                if 0 < left.sum() < len(left):
                    yield left


def naive_gain(left, g, h, rule):
    def score(side):
        return max(abs(g[side].sum()) - rule.reg_alpha, 0) ** 2 / (h[side].sum() + rule.reg_lambda)

    return score(left) + score(~left) - score(left | ~left)


def check(choice, X, g, h, rule):
    allowed = [
        left
        for left in partitions(X)
        if min(h[left].sum(), h[~left].sum()) >= rule.min_child_weight
    ]
    if not allowed:
        assert choice is None
        return
    best = max(naive_gain(left, g, h, rule) for left in allowed)
    taken = choice.split.sends_left(X[:, choice.split.feature])
    assert choice.split.gain == pytest.approx(best, abs=1e-9) == naive_gain(taken, g, h, rule)


RULES = st.builds(
    Rule, st.sampled_from([0, 2.0]), st.sampled_from([0, 0.5]), st.sampled_from([1e-9, 3.0])
)


@given(SEEDS, RULES, st.sampled_from([(0, False), (0, True), (0.3, True)]))
def test_exact_search(seed, rule, style):
    X, g, h = problem(seed, style[0])
    check(
        exact.SortedSearch(g, h, rule, learns_missing=style[1]).choose(exact.sort(X)), X, g, h, rule
    )


@given(SEEDS, RULES, st.sampled_from([0, 0.3]))
def test_histogram_search_with_a_bin_for_every_value(seed, rule, missing):
    X, g, h = problem(seed, missing)
    bins = binning.apply(X, [binning.quantile_edges(column, 99) for column in X.T])
    tree, _ends = levelwise.grow(bins, np.arange(3), paired(g, h), replace(rule, min_gain=1e-9), 1)
    choice = Choice(tree.split(0), 0, 0) if tree.splits() else None
    sums = histograms.running(histograms.build(bins, paired(g, h)))
    (padded,) = best(levelwise.candidates(sums, bins, np.arange(3)), rule)
    check(padded, X, g, h, rule)
    if choice or (padded and padded.split.gain > 1e-8):
        check(choice, X, g, h, rule)


@given(SEEDS)
def test_gini(seed):
    X, g, weights = problem(seed)
    by_class = weights * (np.digitize(g, [-0.5, 0.5]) == np.arange(3)[:, None])

    def impurity(side):
        return weights[side].sum() * (
            1 - ((by_class[:, side].sum(axis=1) / weights[side].sum()) ** 2).sum()
        )

    falls = [impurity(left | ~left) - impurity(left) - impurity(~left) for left in partitions(X)]
    choice = exact.SortedSearch(by_class, weights, Gini()).choose(exact.sort(X))
    assert (choice.split.gain if choice else 0) == pytest.approx(max(falls, default=0), abs=1e-9)


@pytest.mark.parametrize("rows", [50, histograms.FEW_ROWS * 3])
@pytest.mark.parametrize("width", [1, 2, 5, 16, 17])
def test_histograms_are_plain_sums(rows, width, monkeypatch):
    monkeypatch.setattr(histograms, "BLOCK", 4_000)
    random = np.random.default_rng(0)
    X, g, h = random.integers(0, width, (rows, 9)).astype(float), *random.random((2, rows))
    some, bins = np.flatnonzero(g < 0.6), binning.apply(X, [np.arange(width - 1.0)] * 9)
    sums = histograms.build(bins, paired(g[some], h[some]), some, some % 2, 2)
    assert sums.shape == (2, 9, width)
    for group, feature, value in np.ndindex(sums.shape):
        own = some[(some % 2 == group) & (X[some, feature] == value)]
        assert sums[group, feature, value] == pytest.approx(g[own].sum() + 1j * h[own].sum())


@given(SEEDS, st.sampled_from([0, 0.3, 1]), st.sampled_from([1, 5, 255, 256]))
def test_binning_by_sorting_is_a_search_for_each_value(seed, missing, bins):
    X, _g, _h = problem(seed, missing)
    edges = np.append(np.sort(np.random.default_rng(seed).integers(-2, 30, bins - 1)), np.inf)
    assert binning.bin_of_each(X[:, 0], edges).tolist() == edges.searchsorted(X[:, 0]).tolist()


@given(SEEDS, st.sampled_from([1e-200, 1, 1e200]))
def test_on_the_grid_sums_are_exact_and_g_and_h_barely_move(seed, size):
    _X, g, h = problem(seed)
    (pairs,) = sweep.on_grid([g * size], [h])
    assert pairs.real / size + 1j * pairs.imag == pytest.approx(g + 1j * h, abs=1e-12)
    assert list(pairs.real.cumsum()) == list(accumulate(map(Fraction, pairs.real)))


@pytest.mark.parametrize("few", [0, 10**6])
def test_ragged_histograms_are_the_padded_ones(few, monkeypatch):
    monkeypatch.setattr(histograms, "FEW_ROWS", few)
    random = np.random.default_rng(0)
    X = random.integers(0, [2] * 9 + [200, 1, 30], (300, 12)).astype(float)
    X[::7, [0, 11]] = np.nan
    bins = binning.apply(X, [binning.quantile_edges(column, 256) for column in X.T])
    pairs, layout = paired(*random.random((2, 300))), ragged.Layout(bins)
    for rows in (np.arange(300), np.arange(40), np.arange(100, 300, 2)):
        (expected,) = histograms.build(bins, pairs[rows], rows)
        np.testing.assert_allclose(layout.padded(layout.histogram(pairs[rows], rows)), expected)


def test_scanning_in_blocks_changes_nothing(monkeypatch):
    X, g, h = problem(3)
    whole, ends = exact.grow(exact.sort(X), exact.SortedSearch(g, h, Rule()), 4)
    monkeypatch.setattr(exact, "CELLS", 1)
    blocked, _ = exact.grow(exact.sort(X), exact.SortedSearch(g, h, Rule()), 4)
    assert whole.feature.tolist() == blocked.feature.tolist()
    assert whole.apply(X).tolist() == blocked.apply(X).tolist() == ends.tolist()


def narrow_and_wide(seed):
    random = np.random.default_rng(seed)
    X = np.column_stack(
        [
            random.integers(0, 3, (400, 9)),
            random.normal(size=(400, 2)),
            random.integers(0, 2, (400, 9)),
        ]
    )
    y = X[:, 0] * X[:, 9] + X[:, 15] + random.normal(size=400)
    X[::7, 10] = np.nan
    return X, y


@pytest.mark.parametrize("seed", range(3))
def test_summing_narrow_features_as_one_changes_no_symmetric_tree(seed, monkeypatch):
    (X, y), settings = narrow_and_wide(seed), replace(catboost.TEXTBOOK, rounds=3)
    plain = catboost.fit(X, y, settings)
    monkeypatch.setattr(histograms, "FEW_ROWS", 0)
    (block,) = catboost.start(X, y, settings).questions.blocks
    assert len(block.layout._packs[0].codes) < X.shape[1]
    assert catboost.fit(X, y, settings).predict(X) == pytest.approx(plain.predict(X))


@pytest.mark.parametrize("seed", range(3))
def test_summing_narrow_features_as_one_changes_no_tree(seed, monkeypatch):
    (X, y), settings = narrow_and_wide(seed), xgboost.Settings(rounds=3)
    monkeypatch.setattr(ragged.Layout, "worth", lambda *_any: 0)
    packed = xgboost.fit(X, y, settings)
    monkeypatch.setattr(ragged.Layout, "worth", lambda *_any: 400 + 1)
    for (a,), (b,) in zip(packed.rounds, xgboost.fit(X, y, settings).rounds, strict=True):
        np.testing.assert_array_equal(
            (a.feature, a.threshold, a.missing_left), (b.feature, b.threshold, b.missing_left)
        )


def test_a_level_that_only_late_rows_need_is_not_redundant():
    leaves = np.tile([0b00, 0b11], symmetric.GLANCE)
    assert symmetric.redundant(leaves, 2) == 0

    assert symmetric.redundant(np.append(leaves, [0b01, 0b10]), 2) is None
