"""Row weights, limits on growth, one tree and a forest, against scikit-learn."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from sklearn import ensemble, tree

from algorithms import checks, decision_tree, forest
from algorithms.boosting import adaboost, gbm
from algorithms.trees import cart, screening
from algorithms.trees.tree import Split
from lab.libraries import real_sklearn
from lab.libraries.twin import first_difference

SEEDS = range(2)
LIMITS = [{}, {"max_depth": 4}, {"min_samples_leaf": 7}, {"min_samples_split": 40}]


def weighed(seed, rows=500):
    """A tenth of the rows weigh nothing."""
    random = np.random.default_rng(seed + 99)
    return random.exponential(size=rows) * (random.random(rows) > 0.1)


def real(library, name, classes, **options):
    return getattr(library, name + ("Classifier" if classes else "Regressor"))(**options)


def answers(model, X, classes):
    return (model.predict_proba if classes else model.predict)(X)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("loss", "classes"), [*((loss, 0) for loss in gbm.LOSSES[:4]), ("log_loss", 2), ("log_loss", 3)]
)
def test_gbm_with_weights(made_up, follow, seed, loss, classes):
    data, weights = made_up(seed, classes), weighed(seed)
    settings = gbm.Settings(rounds=8, loss=loss, min_samples_leaf=1 + 9 * seed)
    twin = real_sklearn.train_gbm(data.X, data.y, settings, weights)
    state = follow(gbm.start(data.X, data.y, settings, weights), gbm.step, twin, 1e-9)
    assert state.model.rounds[-1][0].cover[0] == pytest.approx(weights.sum())


@pytest.mark.parametrize("least", [2, 60])
def test_gbm_with_no_limit_on_depth(made_up, follow, least):
    data, settings = made_up(0), gbm.Settings(rounds=3, max_depth=None, min_samples_split=least)
    twin = real_sklearn.train_gbm(data.X, data.y, settings)
    follow(gbm.start(data.X, data.y, settings), gbm.step, twin, 1e-9)


def test_screening_changes_no_weighted_or_drawn_tree(made_up, monkeypatch):
    data, settings = made_up(0), gbm.Settings(rounds=4, subsample=0.8)
    runs = [(settings, weighed(0)), (replace(settings, max_features=2), None)]
    plain = [gbm.fit(data.X, data.y, *run).scores(data.X) for run in runs]
    for name in ("MANY_ROWS", "MANY_COLUMNS", "MANY_CELLS"):
        monkeypatch.setattr(screening, name, 0)
    for run, expected in zip(runs, plain, strict=True):
        assert gbm.fit(data.X, data.y, *run).scores(data.X) == pytest.approx(expected)


@pytest.mark.parametrize("most", [None, "sqrt", "log2", 0.01, 0.5, 1.0, 1, 7])
def test_max_features_counts_as_the_library_does(most):
    theirs = tree.DecisionTreeRegressor(max_features=most).fit(np.eye(30), np.arange(30))
    assert cart.Limits(max_features=most).features(30) == theirs.max_features_


def test_gbm_with_drawn_columns_is_as_good(made_up):
    ours = theirs = 0
    for seed in range(5):
        data, settings = made_up(seed), gbm.Settings(rounds=30, max_features=2, seed=seed)
        model = gbm.fit(data.X, data.y, settings)
        assert len({trees[0].feature[0] for trees in model.rounds[:12]}) > 2
        ours += np.std(model.predict(data.new) - data.truth)
        theirs += np.std(
            real_sklearn.train_gbm(data.X, data.y, settings).scores(data.new) - data.truth
        )
    assert ours == pytest.approx(theirs, rel=0.03)


@pytest.mark.parametrize("learner", [decision_tree, forest])
def test_a_node_draws_until_a_column_varies(learner):
    X = np.zeros((40, 9))
    X[:, 6] = y = np.arange(40.0)
    more = {"rounds": 1, "bootstrap": False} if learner is forest else {}
    assert (learner.fit(X, y, learner.Settings(max_features=1, **more)).predict(X) == y).all()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.filterwarnings("ignore:divide by zero:RuntimeWarning:sklearn")
def test_adaboost_with_weights(made_up, seed, classes):
    data, weights, settings = made_up(seed, classes), weighed(seed), adaboost.Settings(rounds=15)
    theirs = real_sklearn.adaboost_estimator(settings).fit(data.X, data.y, weights)
    ours = adaboost.fit(data.X, data.y, settings, weights)
    assert ours.says == pytest.approx(theirs.estimator_weights_, abs=1e-9)
    assert ours.predict_proba(data.new) == pytest.approx(theirs.predict_proba(data.new), abs=1e-9)


def test_adaboost_for_numbers_ignores_a_row_with_no_weight(made_up):
    data, weights = made_up(0), weighed(0)
    settings, kept = adaboost.Settings(8, loss="absolute_error", resample=False), weights > 0
    ours = adaboost.fit(data.X, np.where(kept, data.y, 50), settings, weights)
    without = adaboost.fit(data.X[kept], data.y[kept], settings, weights[kept])
    assert ours.says == pytest.approx(without.says)


def test_adaboost_with_no_limit_on_depth_is_perfect_at_once(made_up):
    data, settings = made_up(0, 3), adaboost.Settings(max_depth=0)
    ours = adaboost.fit(data.X, data.y, settings)
    assert len(ours.trees) == len(real_sklearn.train_adaboost(data.X, data.y, settings).rounds) == 1
    assert (ours.predict(data.X) == data.y).all()
    assert len(adaboost.fit(data.X, data.y, adaboost.Settings(1)).trees[0].leaves()) == 2


@pytest.mark.parametrize("limits", LIMITS, ids=str)
@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("learner", [decision_tree, forest])
def test_every_split_gains_as_much_as_the_librarys_best(made_up, learner, classes, limits):
    """Deep down most splits tie, so each node is checked on its own rows."""
    data, weights = made_up(0, classes, levels=40, rows=120), weighed(0, 120)
    more = {"rounds": 1, "bootstrap": False, "max_features": None} if learner is forest else {}
    settings = learner.Settings(loss=data.loss, **limits, **more)
    (ours,) = learner.fit(data.X, data.y, settings, weights).trees
    X, y, weights = (each[weights > 0] for each in (data.X, data.y, weights))
    depths = {
        ours.left[node] + side: len(path) + 1
        for path, node in ours.paths().items()
        for side in (0, 1)
    }
    for node, rows in ours.route(X).items():
        stump = real(tree, "DecisionTree", classes, **limits | {"max_depth": 1})
        theirs = real_sklearn.sklearn_tree(stump.fit(X[rows], y[rows], weights[rows]))
        room = depths.get(node, 0) != limits.get("max_depth") and np.ptp(y[rows]) > 0
        assert (ours.feature[node] >= 0) == (room and theirs.feature[0] >= 0)
        assert ours.gain[node] == pytest.approx(theirs.gain[0] * room, abs=1e-9)
        assert ours.cover[node] == pytest.approx(weights[rows].sum())
        value = np.atleast_1d(ours.value[node])[np.unique(y[rows]).astype(int) if classes else 0]
        assert value == pytest.approx(stump.tree_.value[0, 0])


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_a_tree_on_held_out_rows(made_up, classes):
    data, weights, limits = made_up(1, classes), weighed(1), cart.Limits(4, 2, 25)
    ours = decision_tree.fit(
        data.X, data.y, decision_tree.Settings(data.loss, **asdict(limits)), weights
    )
    theirs = real(tree, "DecisionTree", classes, **asdict(limits)).fit(data.X, data.y, weights)
    twin = real_sklearn.with_shares(theirs)
    assert first_difference(ours.trees[0], twin, data.new) is None
    assert ours.trees[0].predict(data.new) == pytest.approx(twin.predict(data.new))
    assert answers(ours, data.new, classes) == pytest.approx(answers(theirs, data.new, classes))
    assert ours.predict(data.new) == pytest.approx(theirs.predict(data.new))


def test_a_tree_makes_the_splits_given_and_finds_the_rest(made_up):
    data = made_up(0)
    first = decision_tree.start(data.X, data.y, decision_tree.Settings(max_depth=2))
    state, _record = decision_tree.step(first, {"": Split(4, 0.25)})
    for side in (data.X[:, 4] <= 0.25, data.X[:, 4] > 0.25):
        stump = tree.DecisionTreeRegressor(max_depth=1).fit(data.X[side], data.y[side])
        assert state.model.predict(data.X[side]) == pytest.approx(stump.predict(data.X[side]))


@pytest.mark.parametrize("classes", [0, 3])
def test_a_forest_given_the_librarys_rows(made_up, classes, monkeypatch):
    data, limits = made_up(0, classes), cart.Limits(2, 2, 30)
    theirs = real(
        ensemble, "RandomForest", classes, n_estimators=5, random_state=0, **asdict(limits)
    )
    draws = iter(theirs.fit(data.X, data.y).estimators_samples_)
    monkeypatch.setattr(
        forest, "bootstrap", lambda *_: np.bincount(next(draws), minlength=500) * 1.0
    )
    ours = forest.fit(data.X, data.y, forest.Settings(5, data.loss, **asdict(limits)))
    assert answers(ours, data.new, classes) == pytest.approx(answers(theirs, data.new, classes))
    stages = list(ours.staged_scores(data.new))
    assert len(stages) == 6
    assert stages[1] == pytest.approx(answers(theirs.estimators_[0], data.new, classes))


@pytest.mark.parametrize("classes", [0, 3])
def test_a_forest_at_its_defaults_is_as_good(made_up, classes):
    errors = np.zeros(2)
    for seed in range(3):
        data, weights = made_up(seed, classes), weighed(seed) if seed else None
        ours = forest.fit(data.X, data.y, forest.Settings(40, data.loss), weights)
        theirs = real(ensemble, "RandomForest", classes, n_estimators=40, random_state=0)
        truth = np.eye(classes)[data.truth.astype(int)] if classes else data.truth
        for n, model in enumerate((ours, theirs.fit(data.X, data.y, weights))):
            errors[n] += np.std(answers(model, data.new, classes) - truth)
    assert errors[0] == pytest.approx(errors[1], rel=0.03)


@pytest.mark.parametrize("learner", [gbm, decision_tree, forest])
@pytest.mark.parametrize(
    "wrong",
    [
        {"max_depth": 0},
        {"min_samples_split": 1},
        {"min_samples_leaf": None},
        *({"max_features": most} for most in (0, 1.5, "half", [1])),
    ],
    ids=str,
)
def test_limits_that_the_library_refuses(learner, wrong):
    with pytest.raises(checks.InputError, match=next(iter(wrong))):
        learner.Settings(**wrong)
