"""Our Shapley values beside the libraries' own, on models that have the same trees."""

from dataclasses import replace

import catboost as real_catboost
import lightgbm as real_lightgbm
import numpy as np
import pytest
import xgboost as real_xgboost

from algorithms import explain
from algorithms.boosting import catboost, lightgbm, xgboost
from lab.libraries.real_catboost import catboost_options
from lab.libraries.real_lightgbm import lightgbm_options
from lab.libraries.real_xgboost import xgboost_options

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(600, 4)).astype(np.float32).astype(np.float64)
Y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + RANDOM.normal(0, 0.1, 600)
X[RANDOM.random(600) < 0.1, 1] = np.nan


def test_xgboost():
    settings = xgboost.Settings(10, max_depth=4, tree_method="exact", min_child_weight=20)
    data = real_xgboost.DMatrix(X, Y)
    theirs = real_xgboost.train(xgboost_options(settings, 0), data, 10)
    ours = explain.contributions(xgboost.fit(X, Y, settings), X)
    np.testing.assert_allclose(ours, theirs.predict(data, pred_contribs=True), atol=1e-5)


def test_xgboost_with_categories_and_gaps_in_them():
    table = np.column_stack([X[:, :2].round(1), np.abs(X[:, 2] * 3).astype(int) % 7])
    table[::11, 2] = np.nan
    y = table[:, 0] + np.nan_to_num(table[:, 2], nan=5) % 3
    settings = xgboost.Settings(6, max_depth=3, min_child_weight=20, categorical=[2])
    data = real_xgboost.DMatrix(table, y, feature_types=list("qqc"), enable_categorical=True)
    theirs = real_xgboost.train(xgboost_options(settings, 0), data, 6)
    ours = explain.contributions(model := xgboost.fit(table, y, settings), table)
    assert any(tree.members for (tree,) in model.rounds)
    np.testing.assert_allclose(ours, theirs.predict(data, pred_contribs=True), atol=1e-5)


def test_lightgbm():
    settings = lightgbm.Settings(10)
    theirs = real_lightgbm.train(lightgbm_options(settings, 0), real_lightgbm.Dataset(X, Y), 10)
    ours = explain.contributions(lightgbm.fit(X, Y, settings), X)
    np.testing.assert_allclose(ours, theirs.predict(X, pred_contrib=True), atol=1e-6)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_catboost(made_up, classes):
    data = made_up(0, classes, missing=0.1, levels=30)
    settings = replace(catboost.TEXTBOOK, rounds=12, learning_rate=0.2, depth=4, loss=data.loss)
    theirs = real_catboost.CatBoost(catboost_options(settings, classes)).fit(data.X, data.y)
    model = catboost.fit(data.X, data.y, settings)
    values = theirs.get_feature_importance(real_catboost.Pool(data.new), "ShapValues")
    np.testing.assert_allclose(explain.contributions(model, data.new), values, atol=1e-6)
