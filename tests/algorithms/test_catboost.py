from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from algorithms.boosting import catboost
from algorithms.boosting import target_statistics as statistics
from algorithms.boosting.target_statistics import Prior
from algorithms.metrics import auc
from algorithms.trees import symmetric

SEEDS = st.integers(0, 10_000)


def test_the_four_statistics_by_hand():
    codes, y, prior = np.array([7.0, 7, np.nan, 7]), np.array([1.0, 0, 1, 1]), Prior(0.5, 2)
    assert statistics.greedy(codes, y, prior) == pytest.approx([3 / 5, 3 / 5, 2 / 3, 3 / 5])
    assert statistics.holdout(codes, y, prior, np.arange(4) == 0) == pytest.approx(
        [2 / 3, 2 / 3, 1 / 2, 2 / 3]
    )
    assert statistics.leave_one_out(codes, y, prior) == pytest.approx([2 / 4, 3 / 4, 1 / 2, 2 / 4])
    assert statistics.ordered(codes, y, prior, np.array([3, 2, 1, 0])) == pytest.approx(
        [2 / 4, 2 / 3, 1 / 2, 1 / 2]
    )
    assert statistics.lookup(codes, y, prior)(np.array([7.0, 99])) == pytest.approx([3 / 5, 1 / 2])


@given(SEEDS, st.integers(0, 29))
def test_an_ordered_statistic_ignores_its_own_and_later_targets(seed, place):
    random = np.random.default_rng(seed)
    codes, y, order = (
        random.integers(4, size=30) * 1.0,
        random.integers(2, size=30) * 1.0,
        random.permutation(30),
    )
    changed = y.copy()
    changed[order[place:]] = 1 - y[order[place:]]
    before, after = (
        statistics.ordered(codes, each, Prior(), order)[order[: place + 1]] for each in (y, changed)
    )
    assert before.tolist() == after.tolist()


@given(SEEDS, st.integers(1, 39))
def test_a_prefix_models_prediction_ignores_its_rows_own_and_later_targets(seed, row):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(40, 2)), random.normal(size=40)
    honest = catboost.start(
        X,
        y,
        replace(
            catboost.TEXTBOOK, depth=2, learning_rate=0.5, boosting_type="Ordered", has_time=True
        ),
    )
    altered = replace(honest, y=np.where(np.arange(40) >= row, y + 100, y))
    for _ in range(3):
        honest, record = catboost.step(honest)
        grown = record.trees[0], record.trees[0].apply(honest.X)
        with pytest.MonkeyPatch.context() as patch:  # the same questions for both
            patch.setattr(symmetric, "grow", lambda *_, grown=grown: grown)
            altered, _ = catboost.step(altered)
    a, b = (
        next(each for each in state.prefixes if each.served > row) for state in (honest, altered)
    )
    assert a.length <= row
    assert a.scores[row] == b.scores[row]
    assert honest.scores[row] != altered.scores[row]


@pytest.mark.parametrize("seed", range(5))
def test_on_noise_ordered_statistics_stay_near_chance_and_greedy_ones_do_not(seed):
    random = np.random.default_rng(seed)
    codes, y = random.integers(500, size=2_000) * 1.0, random.integers(2, size=2_000) * 1.0
    ordered = statistics.ordered(codes, y, Prior(), random.permutation(2_000))
    assert auc(y > 0, ordered) == pytest.approx(roc_auc_score(y, ordered))
    assert abs(auc(y > 0, ordered) - 0.5) < 0.04
    assert auc(y > 0, statistics.greedy(codes, y, Prior())) > 0.75


@given(SEEDS)
def test_each_level_takes_the_largest_cosine(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(6, size=(60, 3)), random.normal(size=60)
    ((tree,),) = catboost.fit(X, y, replace(catboost.TEXTBOOK, rounds=1, depth=3)).rounds
    leaves, residuals = np.zeros(60, dtype=int), y - y.mean()

    def cosine(feature, threshold):
        new = 2 * leaves + (X[:, feature] > threshold)
        estimates = (np.bincount(new, residuals) / (np.bincount(new) + 3))[new]
        return estimates @ residuals / np.linalg.norm(estimates)

    for feature, threshold in zip(tree.features, tree.thresholds, strict=True):
        assert cosine(feature, threshold) == pytest.approx(
            max(cosine(f, t) for f in range(3) for t in range(5))
        )
        leaves = 2 * leaves + (X[:, feature] > threshold)
    assert tree.apply(X).tolist() == leaves.tolist()
    assert tree.unfolded().predict(X).tolist() == tree.predict(X).tolist()
