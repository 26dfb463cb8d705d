"""XGBoost and LightGBM at their defaults, on tables with rare categories and rare classes."""

import numpy as np
import pytest

from algorithms.boosting import lightgbm, xgboost
from benchmarks import tables
from lab.data import samples
from lab.libraries import real_lightgbm, real_xgboost
from tests.shared import needs_shared

REAL = [("bank.csv", 3_000), ("adult.test", None), ("mushrooms.csv", None), ("ecoli.csv", 269)]


@pytest.fixture(scope="module", params=REAL, ids=lambda each: each[0])
def data(request):
    name, rows = request.param
    whole = tables.real(name)
    return whole.take(np.arange(len(whole.y))[:rows])


@needs_shared
def test_lightgbm(data, follow):
    y = np.unique(data.y, return_inverse=True)[1]
    settings = lightgbm.Settings(10, loss=data.loss, categorical=data.categorical)
    twin = real_lightgbm.train_lightgbm(data.X, y, settings)
    follow(lightgbm.start(data.X, y, settings), lightgbm.step, twin, 1e-6, first_in_trees=True)


@needs_shared
def test_xgboost(data, follow):
    y = np.unique(data.y, return_inverse=True)[1]
    settings = xgboost.Settings(10, loss=data.loss, categorical=data.categorical)
    twin, edges = real_xgboost.train_xgboost(data.X, y, settings)
    follow(xgboost.start(data.X, y, settings, edges=edges), xgboost.step, twin, 1e-5)


def test_xgboost_uses_all_of_gapminders_countries():
    data = samples.dataset("gapminder")
    order = np.random.default_rng(0).permutation(len(data.y))
    train, test = data.take(order[400:]), data.take(order[:400])
    settings = xgboost.Settings(30, categorical=data.categorical)
    models = (
        xgboost.fit(train.X, train.y, settings),
        real_xgboost.train_xgboost(train.X, train.y, settings)[0],
    )
    ours, theirs = (np.sqrt(np.mean((own.scores(test.X) - test.y) ** 2)) for own in models)
    assert ours < 1.02 * theirs
