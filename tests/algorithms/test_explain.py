"""Shapley values against their definition, with every subset of the columns tried."""

from itertools import combinations
from math import comb

import numpy as np
import pytest

from algorithms import decision_tree, explain, forest
from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from algorithms.linear import descent, least_squares
from algorithms.losses import probabilities
from algorithms.trees import grove, shapley
from algorithms.trees.tree import LEAF

LEARNERS = [decision_tree, forest, adaboost, gbm, xgboost, lightgbm, catboost]


def table(classes, rows=300):
    """Gaps, a category in column 2, and a last column that says nothing."""
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(rows, 2)), random.integers(0, 7, rows), np.ones(rows)])
    y = X[:, 0] * (X[:, 2] % 3) + np.sin(3 * X[:, 1]) + random.normal(0, 0.2, rows)
    X[random.random(X.shape) < [0.1, 0, 0.1, 0]] = np.nan
    return X, np.digitize(y, [0, 1][: classes - 1]) if classes else y


def fitted(learner, classes, **more):
    X, y = table(classes)
    loss = "log_loss" if classes else "squared_error"
    own = {decision_tree: {"max_depth": 6}, forest: {"rounds": 2, "max_depth": 6}}
    more |= own.get(learner, {"rounds": 4, "learning_rate": 0.3})
    return X, learner.fit(X, y, learner.Settings(loss=loss, categorical=[2], **more))


def expected(tree, row, known, node=0):
    if tree.feature[node] == LEAF:
        return tree.value[node]
    split, sides = tree.split(node), tree.children(node)
    if known[split.feature]:
        return expected(tree, row, known, sides[not split.sends_left(row[[split.feature]])[0]])
    shares = [tree.cover[side] / (tree.cover[node] or 1) for side in sides]
    return np.dot(shares, [expected(tree, row, known, side) for side in sides])


def by_definition(model, row, output):
    runs, built, width = explain.summands(model), model.prepare([row])[0], len(row)
    trees = [grove.plain(tree) for tree in runs[output % len(runs)][1]]
    trees = [t.with_values(t.value[:, output]) if t.value.ndim == 2 else t for t in trees]

    def worth(columns):
        known = np.isin(model.prepare.sources, columns)
        return sum(expected(tree, built, known) for tree in trees)

    return [
        sum(
            (worth([*others, column]) - worth(others)) / (width * comb(width - 1, size))
            for size in range(width)
            for others in combinations(set(range(width)) - {column}, size)
        )
        for column in range(width)
    ]


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("learner", LEARNERS)
def test_values_add_up_and_are_shapleys(learner, classes):
    X, model = fitted(learner, classes)
    shares = explain.contributions(model, X)
    np.testing.assert_allclose(shares.sum(axis=-1), model.scores(X), atol=1e-10)
    assert not shares[..., 3].any()
    assert np.ptp(shares[..., -1], axis=0) == pytest.approx(0)
    np.testing.assert_allclose(explain.contributions(model, X[:3]), shares[:3], atol=1e-10)
    if explain.is_exact(model):
        output, row = int(shares.ndim == 3), np.isnan(X[:, 0]).argmax()
        own = shares[row].reshape(-1, 5)[output, :-1]
        np.testing.assert_allclose(own, by_definition(model, X[row], output), atol=1e-10)


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize(
    ("learner", "more"),
    [(forest, {}), (xgboost, {"gamma": 3}), (xgboost, {"gamma": 1e9}), (catboost, {})],
)
def test_a_lone_row_branch_by_branch_gets_the_same(learner, more, classes, monkeypatch):
    X, model = fitted(learner, classes, **more)
    monkeypatch.setattr(shapley, "DEEP", 0)
    monkeypatch.setattr(shapley, "BRANCHES", 200)
    alone = [explain.contributions(model, [row])[0] for row in X[:12]]
    np.testing.assert_allclose(alone, explain.contributions(model, X[:12]), atol=1e-10)


def test_pruned_trees_lone_leaves_and_small_batches(monkeypatch):
    monkeypatch.setattr(shapley, "CELLS", 50)
    monkeypatch.setattr(shapley, "MOST_CELLS", 2_000)
    for gamma in (8, 1e9):
        X, model = fitted(xgboost, 0, gamma=gamma, tree_method="exact")
        shares = explain.contributions(model, X)
        np.testing.assert_allclose(shares.sum(axis=1), model.scores(X), atol=1e-10)
        np.testing.assert_allclose(shares[0, :-1], by_definition(model, X[0], 0), atol=1e-10)


def test_sampled_values_of_one_tree_approach_its_exact_ones(monkeypatch):
    monkeypatch.setattr(explain, "ORDERS", 3_000)
    X, y = table(0)
    model = adaboost.fit(X, y, adaboost.Settings(1, loss="squared_error"))
    exact = shapley.of_trees(model.trees, model.prepare(X[:5]), model.prepare.sources, 4)[0].T
    error = y.std() / 3_000**0.5
    np.testing.assert_allclose(explain.contributions(model, X[:5]), exact, atol=4 * error)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_linear_model_by_its_terms(classes):
    X, y = table(classes)
    model = (
        descent.fit(X, y, descent.Settings(rounds=50, loss="log_loss", categorical=[2]))
        if classes
        else least_squares.fit(X, y, least_squares.Settings(categorical=[2]))
    )
    shares = explain.contributions(model, X)
    np.testing.assert_allclose(shares.sum(axis=-1), model.scores(X), atol=1e-10)
    own = np.multiply.outer(X[:, 1] - X[:, 1].mean(), model.coefficients[1])
    np.testing.assert_allclose(shares[..., 1], own, atol=1e-10)
    np.testing.assert_allclose(shares[0, ..., -1], model.scores(X).mean(axis=0), atol=1e-10)


@pytest.mark.parametrize("classes", [0, 3])
def test_a_crowded_symmetric_tree_gives_what_a_few_rows_do(classes):
    X, model = fitted(catboost, classes, depth=3)
    shares = explain.contributions(model, X)
    np.testing.assert_allclose(shares.sum(axis=-1), model.scores(X), atol=1e-10)
    np.testing.assert_allclose(explain.contributions(model, X[:20]), shares[:20], atol=1e-10)


def test_by_tree_is_each_tree_alone():
    X, model = fitted(catboost, 3)
    trees, row = [grove.plain(own[0]) for own in model.rounds], model.prepare(X[:1])
    alone = [shapley.of_trees([tree], row, model.prepare.sources, 4)[:, 2, 0] for tree in trees]
    found = shapley.by_tree(trees, row[0], model.prepare.sources, 2)
    np.testing.assert_allclose(found, alone, atol=1e-12)


@pytest.mark.parametrize("classes", [2, 3])
def test_slopes_carry_shares_over_to_a_chance(classes):
    X, model = fitted(gbm, classes)
    shares = explain.contributions(model, X)
    slopes = explain.slopes(shares, lambda scores: probabilities(scores)[:, 1])
    base, way = shares[..., -1], shares[..., :-1].sum(axis=-1)
    change = model.predict_proba(X)[:, 1] - probabilities(base)[:, 1]
    np.testing.assert_allclose((slopes * way.reshape(len(X), -1)).sum(axis=1), change, atol=1e-8)
    along = np.array([probabilities(base + t * way) for t in (np.arange(200) + 0.5) / 200])
    derivatives = (along[..., [1]] * (np.eye(classes)[1] - along)).mean(axis=0)
    np.testing.assert_allclose(slopes, derivatives[:, classes == 2 :], atol=1e-3)
