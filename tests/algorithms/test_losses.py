import numpy as np
import pytest
from sklearn.metrics import log_loss

from algorithms import losses

RANDOM = np.random.default_rng(0)
CASES = [
    (losses.SquaredError(), RANDOM.normal(size=20), RANDOM.normal(size=20)),
    (losses.LogLoss(), np.arange(20.0) % 3 // 2, RANDOM.normal(size=20)),
    (losses.SoftmaxLoss(), np.eye(3)[np.arange(20) % 3], RANDOM.normal(size=(20, 3))),
]


@pytest.mark.parametrize(("loss", "y", "scores"), CASES)
def test_derivatives_match_finite_differences(loss, y, scores):
    nudges = np.eye(3) * 1e-5 if scores.ndim == 2 else [1e-5]
    for k, nudge in enumerate(nudges):
        slope = (loss.value(y, scores + nudge) - loss.value(y, scores - nudge)) / 2e-5
        bend = (loss.gradient(y, scores + nudge) - loss.gradient(y, scores - nudge)) / 2e-5
        assert loss.gradient(y, scores).reshape(20, -1)[:, k] == pytest.approx(slope, abs=1e-8)
        own = loss.hessian(y, scores).reshape(20, -1)[:, k]
        assert own == pytest.approx(bend.reshape(20, -1)[:, k], abs=1e-8)


@pytest.mark.parametrize(("loss", "y", "scores"), CASES)
def test_the_best_constant_has_no_slope(loss, y, scores):
    constant = np.zeros_like(scores) + loss.best_constant(y)
    assert loss.gradient(y, constant).sum(axis=0) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(("loss", "y", "scores"), CASES[1:])
def test_log_loss_matches_scikit_learn(loss, y, scores):
    assert loss.value(y, scores).mean() == pytest.approx(log_loss(y, losses.probabilities(scores)))


def test_huge_scores_do_not_overflow():
    y, scores = np.array([1.0, 0.0]), np.array([-1e5, -1e5])
    assert losses.LogLoss().value(y, scores).tolist() == [1e5, 0]
    assert losses.LogLoss().gradient(y, scores) == pytest.approx([-1, 0])
    assert losses.softmax(np.array([[1e5, 0.0]])).tolist() == [[1, 0]]
