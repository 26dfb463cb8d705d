"""What every booster promises."""

import numpy as np
import pytest

from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from algorithms.checks import Fault, InputError

pytestmark = pytest.mark.parametrize(
    "learner", [adaboost, gbm, xgboost, lightgbm, catboost], ids=lambda m: m.__name__
)


def messy(rows=300):
    random = np.random.default_rng(0)
    X = np.column_stack(
        [
            random.normal(size=rows),
            random.integers(0, 3, rows),
            np.ones(rows),
            np.full(rows, np.nan),
        ]
    )
    signal = X[:, 0] + 3 * (X[:, 1] == 1)
    X[::11, :2] = np.nan
    return X, signal


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_gaps_categories_constants_and_labels(learner, classes):
    X, y = messy()
    y = np.array(["low", "mid", "top"])[np.digitize(y, [1.5, 3][: classes - 1])] if classes else y
    settings = learner.Settings(
        30, 0.3, "log_loss" if classes else "squared_error", categorical=[1]
    )
    untouched, model = X.copy(), learner.fit(X, y, settings)
    np.testing.assert_array_equal(X, untouched)
    if classes:
        assert (model.predict(X) == y).mean() > 0.85
        assert model.predict_proba(X).shape == (len(y), classes)
        assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
    else:
        assert np.mean((model.predict(X) - y) ** 2) < 0.25 * y.var()
    assert np.isfinite(model.scores([[np.nan, 77, 5, 1]])).all()
    assert model.scores(X).tolist() == learner.fit(X, y, settings).scores(X).tolist()


@pytest.mark.parametrize(
    ("X", "y"), [([[1.0]], [5]), ([[1], [1], [1]], [4, 5, 6]), ([[1], [2], [3]], [5, 5, 5])]
)
def test_with_nothing_to_learn_the_model_is_about_constant(learner, X, y):
    assert learner.fit(X, y, learner.Settings(3, loss="squared_error")).predict(X) == pytest.approx(
        5, abs=1
    )


def test_a_step_leaves_its_state_alone(learner):
    state = learner.start(*messy(), learner.Settings(loss="squared_error"))
    once, again = (learner.step(state)[0].model.scores(messy()[0]) for _ in range(2))
    assert once.tolist() == again.tolist()


@pytest.mark.parametrize(
    ("X", "y", "settings", "fault"),
    [
        ([1, 2], [0, 1], {}, Fault.SHAPE),
        ([[1], [2]], [0, 1, 1], {}, Fault.SHAPE),
        ([[1], [-np.inf]], [0, 1], {}, Fault.NOT_FINITE),
        ([[1], [2]], [0, np.inf], {}, Fault.NOT_FINITE),
        ([[1], [2]], [0, 0], {"loss": "log_loss"}, Fault.ONE_CLASS),
        ([[1], [2]], [0, 1], {"rounds": 0}, Fault.SETTING),
        ([[1], [2]], [0, 1], {"learning_rate": np.nan}, Fault.SETTING),
        ([[1], [2]], [0, 1], {"loss": "hinge"}, Fault.SETTING),
        ([[1], [2]], [0, 1], {"categorical": [1]}, Fault.SETTING),
    ],
)
def test_bad_input_is_refused(learner, X, y, settings, fault):
    with pytest.raises(InputError) as error:
        learner.fit(X, y, learner.Settings(**settings))
    assert error.value.fault is fault


def test_predicting_needs_the_same_columns(learner):
    with pytest.raises(InputError, match="needs 1"):
        learner.fit([[1], [2]], [0, 1], learner.Settings(1)).predict([[1, 2]])
