import numpy as np
import pytest

from algorithms import losses
from algorithms.boosting import lightgbm
from lab.libraries import real_lightgbm

SEEDS = range(5)
PENALTIES = {"lambda_l1": 0.5, "lambda_l2": 4.0, "min_gain_to_split": 0.3, "max_depth": 4}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(
    ("missing", "levels", "options"),
    [(0, None, {}), (0.15, None, {}), (0.15, 400, PENALTIES | {"max_bin": 40})],
)
def test_trees_match(made_up, follow, seed, classes, missing, levels, options):
    data = made_up(seed, classes, missing, levels)
    settings = lightgbm.Settings(rounds=20, num_leaves=8, loss=data.loss, **options)
    twin = real_lightgbm.train_lightgbm(data.X, data.y, settings)
    follow(lightgbm.start(data.X, data.y, settings), lightgbm.step, twin, 1e-6, first_in_trees=True)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize(
    "options",
    [{}, {"min_data_per_group": 15, "max_cat_threshold": 4, "cat_smooth": 2, "cat_l2": 1}],
)
def test_category_splits_match(with_categories, follow, classes, missing, options):
    data = with_categories(classes, classes, missing)
    settings = lightgbm.Settings(10, loss=data.loss, categorical=(0, 1, 2), **options)
    twin = real_lightgbm.train_lightgbm(data.X, data.y, settings)
    assert twin.rounds[0][0].members
    follow(lightgbm.start(data.X, data.y, settings), lightgbm.step, twin, 1e-6, first_in_trees=True)


@pytest.mark.parametrize(
    ("classes", "options"),
    [(0, {}), (2, {}), (3, {}), (2, {"scale_pos_weight": 3.0}), (2, {"is_unbalance": True})],
)
def test_weighted_trees_match(made_up, follow, classes, options):
    data, weights = made_up(1, classes, 0.1), np.random.default_rng(0).integers(0, 9, 500) / 4
    settings = lightgbm.Settings(10, loss=data.loss, num_leaves=8, **options)
    twin = real_lightgbm.train_lightgbm(data.X, data.y, settings, weights)
    state = lightgbm.start(data.X, data.y, settings, weights)
    follow(state, lightgbm.step, twin, 1e-6, first_in_trees=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_held_out_rows_match_and_an_unseen_gap_reads_as_zero(made_up, seed):
    data, settings = (
        made_up(seed, levels=12, rows=2_000),
        lightgbm.Settings(rounds=20, num_leaves=4),
    )
    data.new[::7, 0] = np.nan
    ours, theirs = (
        lightgbm.fit(data.X, data.y, settings),
        real_lightgbm.train_lightgbm(data.X, data.y, settings),
    )
    assert np.abs(ours.scores(data.new) - theirs.scores(data.new)).max() < 1e-6


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"data_sample_strategy": "goss"},
        {"feature_fraction": 0.6, "bagging_fraction": 0.6, "bagging_freq": 2},
    ],
)
def test_random_draws_reach_the_same_loss(made_up, classes, options):
    totals = np.zeros(2)
    for seed in SEEDS:
        data = made_up(seed, classes, 0.05, levels=25, rows=2_000)
        for X in (data.X, data.new):
            X[:, :2], X[:, 3] = (X[:, :2] * 7) % 41, np.sign(X[:, 3]) + 1
        settings = lightgbm.Settings(rounds=40, num_leaves=12, loss=data.loss, seed=seed, **options)
        loss, truth, _ = losses.named(data.loss, data.truth, len(data.truth))
        models = (
            lightgbm.fit(data.X, data.y, settings),
            real_lightgbm.train_lightgbm(data.X, data.y, settings),
        )
        totals += [loss.value(truth, model.scores(data.new)).mean() for model in models]
    assert totals[0] == pytest.approx(totals[1], rel=0.03)
