"""What people pass from a notebook gets the right result, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from algorithms.checks import InputError
from algorithms.linear import descent, least_squares

STEPWISE = [adaboost, gbm, xgboost, lightgbm, catboost, descent]
every_learner = pytest.mark.parametrize("learner", [*STEPWISE, least_squares])

FRAME = pd.DataFrame(np.random.default_rng(0).integers(0, 9, (60, 3)), columns=list("abc"))
Y = (FRAME["a"] * 2 + FRAME["b"]).to_numpy(float)


def fit(learner, X=FRAME, y=Y, **settings):
    few = {} if learner is least_squares else {"rounds": 5, "loss": "squared_error"}
    return learner.fit(X, y, learner.Settings(**few | settings))


@every_learner
def test_a_frames_columns_are_found_by_name(learner):
    model = fit(learner)
    expected = model.predict(FRAME.to_numpy()).tolist()
    assert model.predict(FRAME[["c", "a", "b"]].assign(note="x")).tolist() == expected
    with pytest.raises(InputError, match=r"lacks the columns \['c'\]"):
        model.predict(FRAME.rename(columns={"c": "d"}))


@every_learner
def test_pandas_na_is_a_missing_cell(learner):
    gappy = FRAME.mask(FRAME == 4)
    nullable = gappy.astype("Int64")
    assert fit(learner, nullable).predict(nullable) == pytest.approx(
        fit(learner, gappy).predict(gappy)
    )


@every_learner
@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"X": FRAME.assign(c="red")}, "X holds text"),
        ({"X": FRAME.assign(c=pd.Timestamp(0))}, "not numbers"),
        ({"X": sparse.csr_matrix(FRAME)}, "sparse"),
        ({"y": ["yes", "no"] * 30}, "log_loss"),
        ({"y": pd.array([1, None] * 30)}, "missing"),
        ({"categorical": [True, False, False]}, "not a mask"),
        ({"categorical": np.array([True, False, False])}, "not a mask"),
    ],
)
def test_the_error_names_the_cause(learner, given, cause):
    with pytest.raises(InputError, match=cause):
        fit(learner, **given)


@pytest.mark.parametrize("learner", STEPWISE)
@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
@pytest.mark.parametrize("holder", [list, pd.Series, pd.Categorical])
def test_a_missing_label_is_no_class(learner, gap, holder):
    with pytest.raises(InputError, match="missing"):
        fit(learner, y=holder(["yes", "no", gap] * 20), loss="log_loss")
