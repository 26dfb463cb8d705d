from dataclasses import replace

import numpy as np
import pytest

from lab.compare import folds, learners, scores, training
from lab.compare.contenders import KNOBS, Contender, contender
from lab.data import dataset, samples
from tests.lab.compare.helpers import SHARED, TIPS, run, shared

EVERYONE = list(map(Contender, KNOBS))


@pytest.mark.parametrize("sample", ["tips", "penguins"])
def test_on_a_shuffled_target_nobody_beats_the_baseline(sample):
    data = samples.dataset(sample)
    ids = np.random.default_rng(1).integers(100, size=len(data.y))  # bait for target statistics
    features = (*data.features, dataset.Feature("code", tuple(map(str, range(100)))))
    data = replace(
        data,
        X=np.column_stack([data.X, ids]),
        features=features,
        y=np.random.default_rng(0).permutation(data.y),
    )
    split, _, (*field, baseline) = run(data, EVERYONE)
    assert len(field) == len(EVERYONE)
    assert not scores.verdict(field, baseline, split).beats_baseline
    assert min(entry.scores[0].mean() for entry in field) > 0.99 * baseline.scores[0].mean()


@pytest.mark.parametrize("each", EVERYONE, ids=lambda each: each.kind)
def test_the_scored_rows_have_no_say_in_a_fit(each):
    fold = folds.make(TIPS).folds[0]
    scored = np.isin(np.arange(len(TIPS.y)), fold.test)
    altered = replace(
        TIPS, y=np.where(scored, 99.0, TIPS.y), X=np.where(scored[:, None], 0.0, TIPS.X)
    )
    a, b = (training.train(each, data, fold, 30).fitted.answers(TIPS.X) for data in (TIPS, altered))
    assert a.tolist() == b.tolist()


def test_verdicts():
    split, _, (line, trees, baseline) = run(
        samples.dataset("wave"), [Contender("least-squares"), Contender("gbm")], rounds=100
    )
    assert scores.verdict([line, trees], baseline, split)[::2] == (trees, [])
    split, _, (*twins, baseline) = run(TIPS, [Contender("least-squares"), Contender("batch")])
    assert scores.verdict(twins, baseline, split).level


def test_a_cap_is_flagged_and_a_failure_takes_nobody_else_down():
    line_up = [
        contender("gbm", {"learning_rate": 0.001}),
        contender("batch", {"learning_rate": 99}),
        contender("gbm", {"learning_rate": 1}),
    ]
    _, asked, (slow, fast, _) = run(TIPS, line_up)
    assert all(result.capped for result in slow.results)
    assert not any(result.capped for result in fast.results)
    assert "diverged" in asked[1].problem


def test_calibration_improves_adaboosts_chances():
    data = samples.dataset("moons", 1_000)
    fold = folds.make(data).folds[0]
    fitted, test = (
        training.train(Contender("adaboost"), data, fold, 50).fitted,
        data.take(fold.test),
    )
    assert (
        learners.loss(test, fitted.answers(test.X))
        < learners.loss(test, fitted.model.predict_proba(test.X)) / 2
    )


if SHARED.exists():

    def test_repeated_wines_no_longer_flatter_xgboost():
        _, _, (trees, _) = run(
            shared("winequality-red.csv"), [contender("xgboost", {"learning_rate": 0.3})]
        )
        assert trees.scores[2].mean() < 0.36

    def test_bike_rentals_are_harder_forward_in_time():
        data = shared("bike_day.csv")
        assert not {"instant", "casual", "registered"} & {feature.name for feature in data.features}
        shuffled, forward = (
            run(data, [Contender("gbm")], marker, 100)[2][0].scores[0].mean()
            for marker in (None, 0)
        )
        assert forward > 1.4 * shuffled
