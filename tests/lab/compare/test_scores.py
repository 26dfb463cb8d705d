from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from lab.compare import folds, scores
from lab.compare.contenders import contender
from lab.data import dataset, samples
from tests.lab.compare.helpers import BOOSTERS, TIPS, made, run


def verdict(found):
    return scores.verdict(found.entries[:-1], found.entries[-1], found.split)


@pytest.mark.parametrize("sample", ["tips", "penguins"])
def test_on_a_shuffled_target_nobody_beats_the_baseline(sample):
    data = samples.dataset(sample)
    ids = np.random.default_rng(1).integers(100, size=len(data.y))  # bait for target statistics
    features = (*data.features, dataset.Feature("code", tuple(map(str, range(100)))))
    data, ratios = replace(data, X=np.column_stack([data.X, ids]), features=features), []
    for seed in range(3):  # one shuffle of so few rows can favour a contender by 1%
        y = np.random.default_rng(seed).permutation(data.y)
        found = run(replace(data, y=y), *BOOSTERS, "least-squares")
        assert not verdict(found).beats_baseline
        ratios.append([entry.loss / found.entries[-1].loss for entry in found.entries[:-1]])
    *boosters, linear = np.mean(ratios, axis=0)
    assert boosters == pytest.approx([1] * len(BOOSTERS), abs=0.01)
    assert linear > 1


def test_verdicts():
    found = run(samples.dataset("wave"), "least-squares", "gbm", cap=100)
    assert verdict(found)[::2] == (found.entries[1], [])
    assert verdict(run(TIPS, "least-squares", "batch")).level


def test_a_cap_is_flagged_and_a_failure_takes_nobody_else_down():
    rates = ("gbm", 0.001), ("batch", 99), ("gbm", 1)
    found = run(TIPS, *(contender(kind, {"learning_rate": rate}) for kind, rate in rates))
    slow, fast, _baseline = found.entries
    assert all(result.capped for result in slow.results)
    assert not any(result.capped for result in fast.results)
    assert "diverged" in found.jobs[1].problem
    assert found.scores.loc["Batch descent, rate 99"].isna().all()


def test_calibration_improves_adaboosts_chances():
    data = samples.dataset("moons", 1_000)
    found = run(data, "adaboost", cap=50)
    test, result = found.split.folds[0].test, found.entries[0].results[0]
    raw = metrics.log_loss(data.y[test], result.fitted.model.predict_proba(data.X[test]))
    assert found.entries[0].scores[0, 0] < raw / 2


def test_with_three_positives_the_baseline_has_no_skill():
    x = np.random.default_rng(0).normal(size=300)
    found = run(made(x=x, y=np.arange(300) < 3), "least-squares")
    assert found.scores.loc["Baseline", ["Balanced accuracy", "AUC"]].tolist() == [0.5, 0.5]
    assert np.isnan(found.entries[-1].scores[2]).sum() == 2


def test_folds_count_by_their_rows():
    random = np.random.default_rng(0)
    user = np.repeat(range(5), [200, 100, 3, 2, 2])
    x = random.normal(size=307)
    found = run(made(user=user, x=x, y=x + 50 * (user == 4)), "least-squares", by="user")
    y, answers = found.data.y[found.split.scored], found.entries[0].answers
    assert found.scores.iloc[0]["MAE"] == pytest.approx(metrics.mean_absolute_error(y, answers))
    assert found.scores.iloc[0]["R²"] == pytest.approx(metrics.r2_score(y, answers))
    assert found.entries[0].loss < found.entries[0].scores[0].mean() / 5


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_an_interval_ends_where_the_t_test_changes_its_mind(count):
    gaps, weights = np.random.default_rng(count).random((2, count))
    for end in scores.tested(gaps, weights, split := folds.make(TIPS))[:2]:
        assert scores.tested(gaps - end, weights, split)[2] == pytest.approx(scores.LEVEL)
