from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.boosting import efb, goss, lightgbm
from algorithms.boosting.lightgbm import Settings
from algorithms.stepping import walk

SEEDS = st.integers(0, 10_000)
SMALL = Settings(4, num_leaves=6, min_data_in_leaf=3, min_data_in_bin=1)


def sparse(seed):
    """Two one-hot groups with signed values, and three columns with a few values anywhere."""
    random = np.random.default_rng(seed)
    groups = [np.eye(size)[random.integers(size, size=120)] for size in (4, 3)]
    X = np.hstack([*groups, random.random((120, 3)) < 0.08]) * random.choice(
        [-2, 1, 3, np.nan], (120, 10), p=[0.3, 0.3, 0.35, 0.05]
    )
    X = np.where(np.hstack([*groups, np.ones((120, 3))]) > 0, X, 0)
    return X, np.nan_to_num(X) @ random.normal(size=10) + random.normal(size=120)


def test_goss_sums_are_unbiased_only_with_the_multiplier():
    g = np.random.default_rng(0).exponential(size=200)
    samples = [goss.draw(g, 0.2, 0.1, np.random.default_rng(seed)) for seed in range(2_000)]
    sums = np.array([g @ each.weights(200) for each in samples])
    assert abs(sums.mean() - g.sum()) < 3 * sums.std() / len(sums) ** 0.5
    assert np.mean([g[each.rows].sum() for each in samples]) < 0.7 * g.sum()
    assert (samples[0].multiplier, set(samples[0].top)) == (8, set(g.argsort()[-40:]))


def test_goss_starts_after_the_warm_up():
    first = lightgbm.start(
        *sparse(0), replace(SMALL, learning_rate=0.5, data_sample_strategy="goss")
    )
    states = [first, *(state for state, _ in walk(first, lightgbm.step))]
    assert [len(lightgbm.sampled_derivatives(state)[0].rows) for state in states] == [
        120,
        120,
        36,
        36,
        36,
    ]


@given(SEEDS, st.integers(0, 25))
def test_no_bundle_exceeds_its_budget_and_only_conflicts_are_lost(seed, budget):
    bins, _ = lightgbm.binned(sparse(seed)[0], SMALL)
    bundles, busy = efb.bundle(bins, budget), efb.non_zero(bins)
    lost = bundles.decode() != bins.codes
    assert sorted(feature for members in bundles.members for feature in members) == list(range(10))
    for members in bundles.members:
        assert (busy[members].sum(axis=0) - 1).clip(0).sum() == lost[members].sum() <= budget


@given(SEEDS, st.integers(0, 6))
def test_a_cut_off_leaves_no_heavier_edge_inside_a_bundle(seed, cut_off):
    bins, _ = lightgbm.binned(sparse(seed)[0], SMALL)
    busy = efb.non_zero(bins).astype(int)
    for members in efb.bundle(bins, cut_off, per_edge=True).members:
        assert np.triu(busy[members] @ busy[members].T, 1).max() <= cut_off


@given(SEEDS, st.booleans())
def test_without_conflicts_bundling_changes_no_tree(seed, classes):
    X, y = sparse(seed)
    y, settings = (y > 0, replace(SMALL, loss="log_loss")) if classes else (y, SMALL)
    assert len(lightgbm.start(X, y, settings).bundles.members) < 10
    bundled, plain = (
        lightgbm.fit(X, y, replace(settings, enable_bundle=flag)) for flag in (True, False)
    )
    assert bundled.scores(X) == pytest.approx(plain.scores(X), abs=1e-9)
    for (a,), (b,) in zip(bundled.rounds, plain.rounds, strict=True):
        assert a.feature.tolist() == b.feature.tolist()
        np.testing.assert_array_equal(a.threshold, b.threshold)


def test_dense_columns_are_left_unbundled():
    assert (
        lightgbm.start(np.random.default_rng(0).normal(size=(50, 3)), np.arange(50), SMALL).bundles
        is None
    )


def test_a_category_is_split_into_groups_whatever_its_codes():
    codes = np.arange(1_200) % 6
    ((tree,),) = lightgbm.fit(
        codes[:, None], np.isin(codes, [1, 4]), Settings(1, num_leaves=2, categorical=[0])
    ).rounds
    assert sorted(tree.members[0]) == [1, 4]


def test_a_bag_lasts_for_bagging_freq_rounds_and_each_tree_draws_its_columns():
    X = np.random.default_rng(0).random((1_000, 8))
    settings = lightgbm.Settings(bagging_fraction=0.5, bagging_freq=2, feature_fraction=0.25)
    state, bags, asked = lightgbm.start(X, X.sum(axis=1), settings), [], []
    for _ in range(4):
        bags.append(lightgbm.sampled_derivatives(state)[0].rows.tolist())
        state, record = lightgbm.step(state)
        asked.append({record.trees[0].feature[node] for node in record.trees[0].splits()})
    assert bags[0] == bags[1] != bags[2] == bags[3]
    assert 450 < len(bags[0]) < 550
    assert max(map(len, asked)) == 2 < len(set.union(*asked))
