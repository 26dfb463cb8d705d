"""No column or target is lost to float32, and what is shown is in the table's units."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from algorithms.stepping import finish
from benchmarks.scores import theirs
from lab.compare import verify
from lab.compare.contenders import Contender, contender
from lab.data import features, rescaling, roles, samples, second, summary
from lab.data.reading import read_table
from lab.learners.calls import call
from lab.learners.learner import BOOSTERS
from tests.lab.compare.helpers import run

STEPS = np.random.default_rng(0).permutation(120)
NOON = pd.Timestamp("2024-03-01 12:00")
COLUMNS = {
    "x (seconds after 2024-03-01 12:00:00)": NOON + pd.to_timedelta(STEPS * 499_999 + 7, "us"),
    "x (minutes after 2024-03-01 12:00:00)": NOON + pd.to_timedelta(STEPS, "min"),
    "x − 4×10⁹": 4e9 + STEPS,
    "x + 4×10⁹": -4e9 + STEPS,
    "x − 1.7092944×10¹⁵": 1.7092944e15 + STEPS * 499_999.0,
    "x (× 10³⁹)": 1e40 * (1 + STEPS / 100) * 1.9,
    "x (× 10⁻¹²)": 1e-12 * STEPS,
    "x − 1 (× 10⁻⁹)": 1 + 1e-10 * STEPS,
}
SIGNAL = STEPS // 30 % 2 * 2.0 + STEPS // 60


def csv(x, y=SIGNAL):
    return pd.DataFrame({"x": x, "y": y}).to_csv(index=False).encode()


def dataset(x, y=SIGNAL):
    return features.from_table(read_table(csv(x, y), "a.csv"), roles.Roles("y", roles.Task.NUMBER))


def trained(own, data):
    first, step, model = own.learner.begin(own.settings(data, 8), data)
    return model(finish(first, step))


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_keeps_its_values_apart_and_says_how(name):
    data = dataset(x := COLUMNS[name])
    (feature,) = data.features
    assert (feature.name, feature.shown_name) == (name, "x")
    assert np.diff(np.sort(data.X[:, 0].astype(np.float32))).min() > 1e-3
    shown = [feature.show(value) for value in data.X[:, 0]]
    if feature.is_date:
        assert list(map(pd.Timestamp, shown)) == list(x)
    else:
        plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
        read = np.array([float(each.replace("×10", "e").translate(plain)) for each in shown])
        assert np.abs(read - x).max() < 1e-3 * np.ptp(x)
    later = STEPS > 100
    assert np.array_equal(second.read(data, csv(x[later], 0), "b.csv").X, data.X[later])
    low, high = summary.describe(data.table)["values"][0].split(" to ")
    assert low != high


@pytest.mark.parametrize("kind", BOOSTERS)
@pytest.mark.parametrize("name", [*list(COLUMNS)[:4:2], "x (× 10³⁹)"])
def test_a_booster_learns_as_much_as_from_plain_numbers(kind, name):
    errors = [
        np.std(trained(Contender(kind), data).predict(data.X) - data.y)
        for data in (dataset(COLUMNS[name]), dataset(STEPS))
    ]
    assert errors[0] < 1.01 * errors[1] < 0.9 * SIGNAL.std()


def test_a_stray_value_does_not_hide_the_rest():
    values = np.append(4e9 + STEPS, [0, np.nan])
    assert rescaling.of(values) == (4e9, 1)


@pytest.mark.parametrize(
    "values",
    [
        [2007, 2008, 2009],
        [0.3, 0.1 + 0.2],
        [5.0],
        [np.nan],
        [0, 1],
        [1e-300, 1e-200, 1e-100, 0.5, 1e-250],
    ],
)
def test_values_that_need_nothing(values):
    assert rescaling.of(np.array(values, dtype=float)) == rescaling.NONE


def test_days_stay_in_years_and_samples_as_they_are():
    assert dataset(NOON + pd.to_timedelta(STEPS % 9, "D")).features[0].name == "x (in years)"
    for name in ("tips", "penguins", "gapminder"):
        assert {each.rescaling for each in samples.dataset(name).features} == {rescaling.NONE}


@pytest.mark.parametrize("kind", BOOSTERS)
@pytest.mark.parametrize(("origin", "unit"), [(0, 1e-9), (0, 1e39), (4e9, 1)])
def test_a_target_is_learned_at_any_size_and_answered_in_its_own(kind, origin, unit):
    own, y = Contender(kind), SIGNAL + np.sin(STEPS) / 4
    plain, data = dataset(STEPS, y), dataset(STEPS, origin + unit * y)
    expected = trained(own, plain).predict(plain.X)
    assert (trained(own, data).predict(data.X) - origin) / unit == pytest.approx(expected, abs=1e-4)


def test_a_penalty_is_in_the_targets_own_units():
    plain, tiny = dataset(STEPS), dataset(STEPS, SIGNAL * 1e-6)
    expected = trained(contender("xgboost", {"gamma": 9, "reg_alpha": 2}), plain).predict(plain.X)
    model = trained(contender("xgboost", {"gamma": 9e-12, "reg_alpha": 2e-6}), tiny)
    assert model.predict(tiny.X) * 1e6 == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["gbm", "xgboost"])
def test_the_library_is_given_the_same_target(kind):
    data = dataset(STEPS, SIGNAL * 1e-9)
    check = verify.check(Contender(kind), data, share_bins=True)
    assert check.matches
    assert np.std(check.theirs - data.y) < data.y.std() / 2


@pytest.mark.parametrize(("origin", "unit"), [(0, 1e-9), (4e9, 1)])
def test_the_script_loses_neither_column_nor_target(origin, unit):
    data = dataset(4e9 + STEPS, origin + unit * (SIGNAL + np.sin(STEPS)))
    found = run(data, "gbm", "xgboost", cap=20)
    assert list(theirs(found).values()) == pytest.approx(found.scores["RMSE"].tolist(), rel=0.03)
    assert found.scores["RMSE"]["XGBoost"] < 0.8 * found.scores["RMSE"]["Baseline"]


def test_the_call_to_copy_keeps_a_far_off_target():
    data, own, names = dataset(STEPS, 4e9 + SIGNAL), Contender("xgboost"), {}
    exec(call(own.learner, own.settings(data, 50), data), names)
    assert np.abs(names["model"].fit(data.X, data.y).predict(data.X) - data.y).max() < 0.1


def test_the_call_to_copy_learns_a_tiny_target():
    wave, own, made = samples.dataset("wave"), Contender("xgboost"), {}
    data = replace(wave, y=1e-9 * wave.y)
    exec(call(own.learner, own.settings(data, 30), data), made)
    assert made["model"].fit(data.X, data.y).score(data.X, data.y) > 0.7
