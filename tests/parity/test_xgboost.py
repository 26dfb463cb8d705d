import numpy as np
import pytest

from algorithms import losses
from algorithms.boosting import xgboost
from lab.libraries import real_xgboost

SEEDS = range(5)
PENALTIES = [{}, {"reg_lambda": 7.0}, {"reg_alpha": 1.5}, {"gamma": 2.0}, {"min_child_weight": 6.0}]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize(("missing", "penalty"), [(0, {}), *((0.15, each) for each in PENALTIES)])
def test_trees_match(made_up, follow, seed, classes, method, missing, penalty):
    """Gains are compared in float32, as the library's are, so held-out rows agree as well."""
    data = made_up(seed, classes, missing)
    settings = xgboost.Settings(15, max_depth=3, loss=data.loss, tree_method=method, **penalty)
    twin, edges = real_xgboost.train_xgboost(data.X, data.y, settings)
    state = follow(xgboost.start(data.X, data.y, settings, edges=edges), xgboost.step, twin, 1e-5)
    assert np.abs(state.model.scores(data.new) - twin.scores(data.new)).max() < 1e-5


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("options", [{}, {"max_cat_threshold": 5}, {"max_cat_to_onehot": 30}])
def test_category_splits_match(with_categories, follow, classes, missing, options):
    data = with_categories(classes, classes, missing)
    settings = xgboost.Settings(8, max_depth=4, loss=data.loss, categorical=(0, 1, 2), **options)
    twin, _edges = real_xgboost.train_xgboost(data.X, data.y, settings)
    assert twin.rounds[0][0].members
    follow(xgboost.start(data.X, data.y, settings), xgboost.step, twin, 1e-5)


@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize(
    ("classes", "options"), [(0, {}), (2, {}), (3, {}), (2, {"scale_pos_weight": 3.0})]
)
def test_weighted_trees_match(made_up, follow, method, classes, options):
    data, weights = made_up(1, classes, 0.1), np.random.default_rng(0).integers(0, 9, 500) / 4
    settings = xgboost.Settings(10, max_depth=3, loss=data.loss, tree_method=method, **options)
    twin, edges = real_xgboost.train_xgboost(data.X, data.y, settings, weights)
    follow(xgboost.start(data.X, data.y, settings, weights, edges), xgboost.step, twin, 1e-5)


@pytest.mark.parametrize("method", ["exact", "hist"])
def test_trees_with_no_limit_on_depth_match(made_up, follow, method):
    data, settings = made_up(0), xgboost.Settings(3, max_depth=0, tree_method=method)
    twin, edges = real_xgboost.train_xgboost(data.X, data.y, settings)
    assert max(map(len, twin.rounds[0][0].paths())) > 8
    follow(xgboost.start(data.X, data.y, settings, edges=edges), xgboost.step, twin, 1e-5)


@pytest.mark.parametrize("seed", SEEDS)
def test_with_few_values_our_own_bins_are_the_librarys(made_up, seed):
    data, settings = made_up(seed, levels=30), xgboost.Settings(rounds=25, max_depth=3)
    ours, (theirs, _) = (
        xgboost.fit(data.X, data.y, settings),
        real_xgboost.train_xgboost(data.X, data.y, settings),
    )
    assert np.abs(ours.scores(data.new) - theirs.scores(data.new)).max() < 1e-5


@pytest.mark.parametrize("classes", [0, 2])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tree_method": "approx", "max_bin": 32},
        {"subsample": 0.6},
        {"colsample_bytree": 0.6},
        {"colsample_bylevel": 0.8, "colsample_bynode": 0.5},
    ],
)
def test_sketches_and_random_draws_reach_the_same_loss(made_up, classes, options):
    totals = np.zeros(2)
    for seed in range(8):
        data = made_up(seed, classes, 0.1, rows=2_000)
        settings = xgboost.Settings(
            rounds=50, max_depth=4, learning_rate=0.2, loss=data.loss, seed=seed, **options
        )
        loss, truth, _ = losses.named(data.loss, data.truth, len(data.truth))
        models = (
            xgboost.fit(data.X, data.y, settings),
            real_xgboost.train_xgboost(data.X, data.y, settings)[0],
        )
        totals += [loss.value(truth, model.scores(data.new)).mean() for model in models]
    assert totals[0] == pytest.approx(totals[1], rel=0.03)
