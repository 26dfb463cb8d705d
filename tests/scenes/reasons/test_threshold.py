"""The threshold's counts and costs, against scikit-learn and a plain search."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from lab.compare import decisions
from lab.compare.decisions import THRESHOLDS, Policy


@pytest.mark.parametrize("yes", [0, 1])
def test_counts_at_every_threshold_are_scikit_learns(yes):
    random = np.random.default_rng(0)
    chances = random.integers(0, 101, 300) / 100  # many lie right on a threshold
    y = (random.random(300) < chances).astype(float)
    answers = np.column_stack([1 - chances, chances])
    counts = decisions.count(y, answers, yes)
    for step in range(0, len(THRESHOLDS), 9):
        real, called = y == yes, answers[:, yes] >= THRESHOLDS[step]
        caught, missed, alarms, cleared = (own[step] for own in counts)
        assert metrics.confusion_matrix(real, called).tolist() == [
            [cleared, alarms],
            [missed, caught],
        ]
        assert counts.precision[step] == pytest.approx(metrics.precision_score(real, called))
        assert counts.recall[step] == pytest.approx(metrics.recall_score(real, called))


def test_two_costs_give_the_cheapest_threshold_near_breaking_even():
    random = np.random.default_rng(0)
    chances = random.random(50_000)
    y = (random.random(len(chances)) < chances).astype(float)
    counts, policy = decisions.count(y, np.column_stack([1 - chances, chances]), 1), Policy(9, 1)
    costs = [9 * y[chances < cut].sum() + (1 - y[chances >= cut]).sum() for cut in THRESHOLDS]
    assert policy.chosen(counts) == np.argmin(costs)
    assert THRESHOLDS[policy.chosen(counts)] == pytest.approx(0.1, abs=0.02)
    assert THRESHOLDS[replace(policy, threshold=0.3).chosen(counts)] == 0.3
    assert decisions.read({"miss": "nan", "alarm": "x", "threshold": "7"}) == Policy(threshold=1)
