from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from algorithms.boosting import adaboost, gbm
from algorithms.stepping import walk
from lab.libraries import real_sklearn

SEEDS = range(5)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("classes", "depth", "rate"), [(2, 1, 1.0), (3, 1, 0.5), (4, 2, 1.0)])
def test_adaboost(made_up, seed, classes, depth, rate):
    data = made_up(seed, classes)
    settings = adaboost.Settings(rounds=25, learning_rate=rate, max_depth=depth)
    theirs = real_sklearn.adaboost_estimator(settings).fit(data.X, data.y)
    states, rounds = zip(
        *walk(adaboost.start(data.X, data.y, settings), adaboost.step), strict=True
    )
    assert [each.error for each in rounds] == pytest.approx(theirs.estimator_errors_, abs=1e-9)
    assert [each.say for each in rounds] == pytest.approx(theirs.estimator_weights_, abs=1e-9)
    rows = data.new if depth == 1 else data.X  # deeper trees tie between columns on a few rows
    assert states[-1].model.predict_proba(rows) == pytest.approx(
        theirs.predict_proba(rows), abs=1e-9
    )
    assert (states[-1].model.predict(rows) == theirs.predict(rows)).all()


class Watched(DecisionTreeRegressor):
    def fit(self, X, y):
        self.drawn_ = X[:, 0]
        return super().fit(X, y)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("loss", adaboost.FOR_NUMBERS)
def test_adaboost_r2_given_the_librarys_draws(made_up, seed, loss, monkeypatch):
    data, settings = (
        made_up(seed),
        adaboost.Settings(rounds=20, loss=loss, max_depth=1, learning_rate=0.5),
    )
    theirs = (
        real_sklearn.adaboost_estimator(settings)
        .set_params(estimator=Watched(max_depth=1))
        .fit(data.X, data.y)
    )
    draws = ((data.X[:, :1] == tree.drawn_).sum(axis=1) * 1.0 for tree in theirs.estimators_)
    monkeypatch.setattr(adaboost, "training_weights", lambda state: next(draws))
    count = len(theirs.estimators_)
    ours = adaboost.fit(data.X, data.y, replace(settings, rounds=count))
    assert ours.says == pytest.approx(theirs.estimator_weights_[:count], abs=1e-9)
    assert ours.predict(data.new) == pytest.approx(theirs.predict(data.new), abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("loss", "classes"), [*((loss, 0) for loss in gbm.LOSSES[:4]), ("log_loss", 2), ("log_loss", 3)]
)
def test_gbm(made_up, follow, seed, loss, classes):
    data, settings = made_up(seed, classes), gbm.Settings(rounds=25, loss=loss)
    follow(
        gbm.start(data.X, data.y, settings),
        gbm.step,
        real_sklearn.train_gbm(data.X, data.y, settings),
        1e-9,
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_gbm_stops_growing_surer_where_the_library_does(classes):
    X = np.random.default_rng(0).random((90, 1))
    y, settings = X[:, 0] * classes // 1, gbm.Settings(rounds=250, loss="log_loss")
    theirs = real_sklearn.train_gbm(X, y, settings).scores(X)
    assert gbm.fit(X, y, settings).scores(X) == pytest.approx(theirs, abs=1e-5)


def test_gbm_learns_a_target_in_tiny_units(made_up):
    data = made_up(0)
    settings = gbm.Settings(rounds=5, min_samples_leaf=20)
    theirs = real_sklearn.train_gbm(data.X, data.y, settings).scores(data.new)
    tiny = gbm.fit(data.X, data.y * 1e-12, settings)
    assert tiny.predict(data.new) * 1e12 == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_gbm_on_held_out_rows(made_up, seed, classes):
    """Leaves of 20 rows leave no ties to break."""
    data = made_up(seed, classes)
    settings = gbm.Settings(rounds=25, loss=data.loss, min_samples_leaf=20, max_depth=2)
    ours, theirs = (
        gbm.fit(data.X, data.y, settings),
        real_sklearn.train_gbm(data.X, data.y, settings),
    )
    assert np.abs(ours.scores(data.new) - theirs.scores(data.new)).max() < 1e-9
