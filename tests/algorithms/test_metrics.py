import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as oracle

from algorithms import metrics


def test_metrics_match_scikit_learn():
    random = np.random.default_rng(0)
    y, chances, numbers = (
        random.integers(3, size=90) * 1.0,
        random.dirichlet([1] * 3, 90),
        random.normal(size=90),
    )
    assert metrics.rmse(y, numbers) == pytest.approx(oracle.root_mean_squared_error(y, numbers))
    assert metrics.mae(y, numbers) == pytest.approx(oracle.mean_absolute_error(y, numbers))
    assert metrics.log_loss(y, chances) == pytest.approx(oracle.log_loss(y, chances))
    assert metrics.balanced_accuracy(y, chances) == pytest.approx(
        oracle.balanced_accuracy_score(y, chances.argmax(axis=1))
    )
    assert metrics.mean_auc(y, chances) == pytest.approx(
        oracle.roc_auc_score(y, chances, multi_class="ovr")
    )


@pytest.mark.parametrize("k", [2, 3, 5, 10])
def test_the_corrected_t_test_matches_scipy(k):
    differences = np.random.default_rng(k).normal(1, 1, k)
    t = differences.mean() / np.sqrt(differences.var(ddof=1) * (1 / k + 0.25))
    assert metrics.corrected_t_test(differences, 0.25) == pytest.approx(
        2 * stats.t.sf(abs(t), k - 1)
    )
