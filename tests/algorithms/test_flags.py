import numpy as np
import pytest

from algorithms.boosting import adaboost, gbm
from algorithms.trees import flags


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("learner", "classes", "changes"),
    [
        (gbm, 0, {"max_depth": 7}),
        (gbm, 2, {"subsample": 0.6, "min_samples_leaf": 25}),
        (gbm, 3, {"max_features": 0.4}),
        (adaboost, 0, {"max_depth": 4}),
        (adaboost, 2, {"max_depth": 3}),
        (adaboost, 3, {"max_depth": 3}),
    ],
)
def test_the_trees_are_those_of_a_full_scan(monkeypatch, learner, classes, changes, weighted):
    random = np.random.default_rng(0)
    X = random.integers([2, 9, 2, 40, 1, 300], size=(300, 6)).astype(float)
    y = X[:, 1] % 3 + X[:, 2] + X[:, 3] % 2 + X[:, 5] / 200 + random.normal(size=300)
    y = np.digitize(y, [2.5, 3.5][: classes - 1]) if classes else y
    weights = random.integers(3, size=300) if weighted else None
    own = {"loss": "log_loss" if classes else "absolute_error"}
    settings, models = learner.Settings(rounds=4, categorical=(1, 2, 3), **own | changes), []
    for cells in (0, np.inf):
        monkeypatch.setattr(flags, "MANY_CELLS", cells)
        models.append(learner.fit(X, y, settings, weights))
    new = random.permuted(X, axis=0)  # a tie that fell the other way shows on new rows
    assert models[0].scores(new).tolist() == models[1].scores(new).tolist()
