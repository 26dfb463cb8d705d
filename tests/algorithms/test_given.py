"""Trees with some splits given, against sums and searches done by hand."""

import numpy as np
import pytest

from algorithms.arrays import paired
from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from algorithms.checks import Fault, InputError
from algorithms.stepping import Stop, finish
from algorithms.trees import blocks, screening
from algorithms.trees.tree import Split

FREE = {"min_data_in_leaf": 1, "min_data_in_bin": 1}
# All grow two levels by plain squared error, so one naive tree serves them all.
GROWERS = {
    "adaboost": (adaboost, {"max_depth": 2, "resample": False}),
    "gbm": (gbm, {"max_depth": 2}),
    "exact": (xgboost, {"max_depth": 2, "reg_lambda": 0, "tree_method": "exact"}),
    "hist": (xgboost, {"max_depth": 2, "reg_lambda": 0}),
    "approx": (xgboost, {"max_depth": 2, "reg_lambda": 0, "tree_method": "approx"}),
    "leafwise": (lightgbm, {"max_depth": 2, **FREE}),
    "by_level": (lightgbm, {"max_depth": 2, "level_wise": True, **FREE}),
}
every_grower = pytest.mark.parametrize("name", GROWERS)
POOR = Split(2, 3.25)  # on a column of noise, and at the edge of no bin


def table(rows=240):
    random = np.random.default_rng(0)
    X = random.integers(0, 8, (rows, 3)).astype(float)
    return X, X[:, 0] + 2 * np.sin(X[:, 1]) + random.normal(0, 0.3, rows)


def begin(name, X, y, **more):
    learner, options = GROWERS.get(name, (catboost, {"depth": 2}))
    settings = {"rounds": 3, "learning_rate": 1.0, "loss": "squared_error", **options, **more}
    return learner.start(X, y, learner.Settings(**settings))


def stepped(name, state, given):
    """The next state and its first tree."""
    learner = GROWERS[name][0]
    after, done = learner.step(state, given if learner is adaboost else [given])
    return after, done.tree if learner is adaboost else done.trees[0]


def fall(y, left):
    return len(y) * y.var() - sum(side.sum() * y[side].var() for side in (left, ~left))


def naive(X, y, given, path=""):
    """Each row's leaf mean, in a tree of two levels."""
    if len(path) == 2:
        return np.full(len(y), y.mean())
    sides = [column <= value for column in X.T for value in np.unique(column)[:-1]]
    left = max(sides, key=lambda side: fall(y, side))
    if path in given:
        left = X[:, given[path].feature] <= given[path].threshold
    means = np.empty(len(y))
    means[left] = naive(X[left], y[left], given, path + "L")
    means[~left] = naive(X[~left], y[~left], given, path + "R")
    return means


@every_grower
@pytest.mark.parametrize("given", [{}, {"": POOR}, {"R": POOR}, {"": POOR, "L": Split(1, 0.5)}])
def test_given_splits_are_made_and_the_rest_are_the_best(name, given):
    X, y = table()
    after, tree = stepped(name, begin(name, X, y), given)
    assert after.model.predict(X) == pytest.approx(naive(X, y, given))
    for path, split in given.items():
        node = tree.paths()[path]
        rows, weight = tree.route(X)[node], 1 / len(y) if name == "adaboost" else 1
        gain = weight * fall(y[rows], split.sends_left(X[rows, split.feature]))
        assert tree.split(node)[:3] == pytest.approx((*split[:2], gain), rel=1e-4)


@every_grower
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_giving_a_tree_its_own_splits_changes_nothing(name, classes):
    X, y = table()
    X[::9, 0] = np.nan
    y = np.digitize(y, [3, 5][: classes - 1]) if classes else y
    state = begin(name, X, y, loss="log_loss" if classes else "squared_error")
    free, tree = stepped(name, state, {})
    led, again = stepped(name, state, {path: tree.split(n) for path, n in tree.paths().items()})
    assert led.model.scores(X) == pytest.approx(free.model.scores(X))
    assert sorted(again.gain) == pytest.approx(sorted(tree.gain), rel=1e-4, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gbm", {"subsample": 0.6, "loss": "huber"}),
        ("exact", {"subsample": 0.6, "colsample_bytree": 0.4, "gamma": 30}),
        ("hist", {"subsample": 0.6, "colsample_bytree": 0.4, "gamma": 30}),
        ("leafwise", {"data_sample_strategy": "goss", "learning_rate": 1.5}),
    ],
)
def test_a_sampled_run_goes_on_from_a_given_split(name, options):
    X, y = table()
    after, tree = stepped(name, begin(name, X, y, **options), {"": POOR})
    assert tree.split(0)[:2] == POOR[:2]
    last = finish(after, GROWERS[name][0].step)
    assert (last.stop, len(last.model.rounds)) == (Stop.CAP, 3)
    assert last.scores == pytest.approx(last.model.scores(X))


def test_a_screened_search_takes_given_splits(monkeypatch):
    for limit in ("MANY_ROWS", "MANY_COLUMNS", "MANY_CELLS"):
        monkeypatch.setattr(screening, limit, 0)
    X, y = table()
    state = begin("gbm", X, y)
    assert state.runs
    assert stepped("gbm", state, {"": POOR})[0].scores == pytest.approx(naive(X, y, {"": POOR}))


@pytest.mark.parametrize("name", ["exact", "hist", "leafwise"])
@pytest.mark.parametrize("missing_left", [True, False])
def test_missing_rows_go_the_given_way(name, missing_left):
    X, y = table()
    X[::5, 2] = np.nan
    given = {"": POOR._replace(missing_left=missing_left)}
    filled = np.nan_to_num(X, nan=0 if missing_left else 7)
    after, _ = stepped(name, begin(name, X, y), given)
    assert after.scores == pytest.approx(naive(filled, y, given))


@every_grower
def test_a_given_root_unlocks_xor(name):
    X = np.tile([[0.0, 0], [0, 1], [1, 0], [1, 1]], (5, 1))
    y = 1.0 * (X[:, 0] != X[:, 1])
    after, _ = stepped(name, begin(name, X, y), {"": Split(0, 0.5)})
    assert after.model.predict(X) == pytest.approx(y)


def test_pruning_spares_a_given_split_and_the_way_to_it():
    _, tree = stepped("exact", begin("exact", *table(), gamma=1e9), {"L": POOR})
    assert list(tree.paths()) == ["", "L"]


def test_the_last_leaves_are_kept_for_given_splits():
    state = begin("leafwise", *table(), max_depth=-1, num_leaves=4)
    assert list(stepped("leafwise", state, {"LR": POOR})[1].paths()) == ["", "L", "LR"]


def test_a_given_group_of_categories_pays_its_penalty():
    X, y = table()
    state = begin("leafwise", X, y, num_leaves=2, categorical=[1])
    after, _ = stepped("leafwise", state, {"": Split(1, np.nan, members=np.array([1.0, 6.0]))})
    inside = np.isin(X[:, 1], [1, 6])
    for side in (inside, ~inside):
        shift = (y[side] - y.mean()).sum() / (side.sum() + state.settings.cat_l2)
        assert after.scores[side] == pytest.approx(y.mean() + shift)


def test_each_class_has_its_own_given_splits():
    X, y = table()
    state = begin("gbm", X, np.digitize(y, [3, 5]), loss="log_loss")
    trees = gbm.step(state, [{}, {"": POOR}])[1].trees
    assert [tree.split(0)[:2] == POOR[:2] for tree in trees] == [False, True, False]


def test_a_symmetric_tree_asks_the_given_question_and_then_the_best():
    X, y = table()
    state = begin("catboost", X, y, l2_leaf_reg=0, random_strength=0, bootstrap_type="No")
    after, _ = catboost.step(state, [POOR])

    def means(side):
        leaves = 2 * (X[:, 2] > POOR.threshold) + side
        return np.array([y[leaves == leaf].mean() for leaf in leaves])

    fits = [means(column > value) for column in X.T for value in range(7)]
    best = min(fits, key=lambda fit: np.square(y - fit).sum())
    assert after.model.predict(X) == pytest.approx(best)


@pytest.mark.parametrize("boosting_type", ["Plain", "Ordered"])
def test_giving_a_symmetric_tree_its_own_questions_changes_nothing(boosting_type):
    state = begin("catboost", *table(), boosting_type=boosting_type)
    free, done = catboost.step(state)
    own = list(map(Split, done.trees[0].features, done.trees[0].thresholds))
    ends = [finish(each, catboost.step) for each in (free, catboost.step(state, own)[0])]
    assert ends[0].scores.tolist() == ends[1].scores.tolist()


def test_a_streamed_tree_takes_a_split_at_the_edge_of_a_bin(tmp_path):
    state = begin("hist", *table())
    (drawn,), store = xgboost.derivatives(state), blocks.write(state.prepared.bins, [tmp_path], 600)
    grow = store, paired(drawn.g, drawn.h), state.settings.rule, 2
    given = {"L": Split(2, state.prepared.bins.threshold(2, 3))}
    tree, (_, expected) = blocks.grow(*grow, given), stepped("hist", state, given)
    assert tree.apply(state.X).tolist() == expected.apply(state.X).tolist()
    assert tree.gain == pytest.approx(expected.gain, rel=1e-4)
    for bad in ({"": POOR}, {"LL": given["L"]}, {"": given["L"], "L": given["L"]}):
        with pytest.raises(InputError):
            blocks.grow(*grow, bad)


BAD = [Split(3, 1.0), Split(-1, 1.0), Split(0, 99.0), Split(0, np.nan)]


@every_grower
@pytest.mark.parametrize("given", [*({"": each} for each in BAD), {"LL": POOR}, {"up": POOR}])
def test_a_split_that_cannot_be_made_is_refused(name, given):
    with pytest.raises(InputError) as error:
        stepped(name, begin(name, *table()), given)
    assert error.value.fault is Fault.SETTING


@pytest.mark.parametrize(
    ("learner", "given"),
    [
        *((catboost, [each]) for each in BAD),
        (catboost, [POOR] * 7),
        (catboost, {"": POOR}),
        (adaboost, [{"": POOR}]),
        (gbm, {"": POOR}),
        (lightgbm, [POOR]),
        (gbm, [{}, {}]),
    ],
)
def test_splits_in_the_wrong_form_or_number_are_refused(learner, given):
    with pytest.raises(InputError):
        learner.step(learner.start(*table(), learner.Settings(loss="squared_error")), given)
