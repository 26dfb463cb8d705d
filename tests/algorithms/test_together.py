from dataclasses import replace

import numpy as np
import pytest

from algorithms.boosting import ensemble, lightgbm, xgboost
from algorithms.stepping import finish
from algorithms.trees import nursery, plan

SMALL = {"min_data_in_leaf": 3, "min_data_per_group": 5, "cat_smooth": 2, "num_leaves": 9}
RUNS = [
    (xgboost, {}),
    (xgboost, {"subsample": 0.7, "colsample_bynode": 0.6, "max_cat_threshold": 3}),
    (xgboost, {"tree_method": "approx", "max_bin": 8}),
    (lightgbm, SMALL),
    (lightgbm, SMALL | {"data_sample_strategy": "goss", "learning_rate": 0.5}),
    (lightgbm, SMALL | {"max_conflict_rate": 0.2, "feature_fraction": 0.7, "max_depth": 3}),
]


def table(seed, classes):
    """Each seed has its own size, scale, categories, gaps and columns that say nothing."""
    random = np.random.default_rng(seed)
    rows = 90 + 30 * seed
    X = np.column_stack(
        [
            random.normal(size=rows).round(seed),
            random.integers(3 + 3 * seed, size=rows),
            random.integers(3, size=rows),
            random.random((rows, 2)) < 0.1 * seed,
        ]
    )
    y = X[:, 0] + X[:, 1] % 3 - X[:, 2] + X[:, 3] + random.normal(size=rows)
    X[random.random(rows) < 0.2, seed] = np.nan
    return X, y.argsort().argsort() * classes // rows if classes else y * 1000.0**seed


def starts(module, changes, classes):
    loss = "log_loss" if classes else "squared_error"
    settings = module.Settings(rounds=9, loss=loss, categorical=(1, 2), **changes)
    return [module.start(*table(seed, classes), settings) for seed in range(3)]


def assert_same(ours, theirs):
    for a, b in zip(ours.model.rounds[-1], theirs.model.rounds[-1], strict=True):
        np.testing.assert_equal(vars(a), vars(b))
    assert ours.scores.tolist() == theirs.scores.tolist()


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize(("module", "changes"), RUNS)
@pytest.mark.parametrize(("labels", "swept"), [(True, plan.SWEPT), (True, 300), (False, 300)])
def test_a_step_together_is_each_step_alone(module, changes, classes, labels, swept, monkeypatch):
    states = starts(module, changes, classes)
    states[1] = module.step(states[1])[0]  # they need not be at the same round
    for _ in range(3):
        alone = [module.step(state)[0] for state in states]
        with monkeypatch.context() as patch:
            patch.setattr(nursery, "worth_labels", lambda *_sizes: labels)
            patch.setattr(plan, "SWEPT", swept)
            states = [state for state, _record in module.step_together(states)]
        for ours, theirs in zip(states, alone, strict=True):
            assert_same(ours, theirs)


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize(("module", "changes"), [RUNS[0], RUNS[3]])
def test_trees_that_answer_together_answer_as_they_do_alone(module, changes, classes):
    state = starts(module, changes, classes)[2]
    model = module.fit(*table(2, classes), replace(state.settings, rounds=12))
    X = np.vstack([table(seed, classes)[0] for seed in range(3)])
    X[:5, 1] = 99
    alone = [[tree.predict(model.prepare(X)) for tree in trees] for trees in model.rounds]
    np.testing.assert_array_equal(ensemble.moves(model.rounds, model.prepare(X)), alone)
    np.testing.assert_array_equal(model.scores(X), list(model.staged_scores(X))[-1])


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("module", "changes"), [RUNS[0], RUNS[3], RUNS[5]])
def test_rows_end_in_training_where_the_tree_sends_them(module, changes, seed):
    """With gaps in every column, and categories so few that each is tried against the rest."""
    random = np.random.default_rng(seed)
    X = random.integers([2, 3, 1, 9], size=(200, 4)) * (random.random((200, 4)) < 0.6) * 1.0
    X[random.random(X.shape) < 0.3] = np.nan
    y = np.sin(np.nan_to_num(X, nan=5)).sum(axis=1) + random.normal(size=200)
    state = module.start(X, y, module.Settings(rounds=3, categorical=(0, 1, 2), **changes))
    state = finish(state, module.step)
    assert state.scores == pytest.approx(state.model.scores(X))
