"""Every quick way to a row's leaf agrees with following its splits one at a time."""

import numpy as np
import pytest

from algorithms import intake
from algorithms.boosting.ensemble import Ensemble
from algorithms.trees import exact, routing
from algorithms.trees.gain import Rule
from algorithms.trees.symmetric import SymmetricTree, merged
from algorithms.trees.tree import LEAF, Sapling, Split


def table(random, rows):
    """A category, float32 values, values that float32 cannot tell apart, and values past it."""
    X = random.integers(-4, 5, (rows, 4)) * [1, 0.25, 1e-10, 1e60] + [0, 0, 1, 0]
    X[random.random(X.shape) < 0.1] = np.nan
    return X


def random_tree(random, splits, categories):
    sapling, leaves, cuts = Sapling(), [0], np.nan_to_num(table(random, splits))
    for row in cuts:
        feature = int(random.integers(4))
        threshold = np.nextafter(row[feature], row[feature] + random.choice([-np.inf, 0, np.inf]))
        members = random.permutation(9)[:4] - 4.0 if categories and feature == 0 else None
        split = Split(feature, threshold, 0, random.random() < 0.5, members)
        left = sapling.add(leaves.pop(random.integers(len(leaves))), split)
        leaves += left, left + 1
    return sapling.tree()


def followed(tree, row):
    node = 0
    while tree.feature[node] != LEAF:
        value = row[tree.feature[node]]
        if node in tree.members:
            goes_left = value in tree.members[node].tolist()
        else:
            goes_left = (
                tree.missing_left[node] if np.isnan(value) else value <= tree.threshold[node]
            )
        node = tree.left[node] + (not goes_left)
    return node


@pytest.mark.parametrize("categories", [False, True])
@pytest.mark.parametrize("splits", [0, 1, 7, 63, 255, 256, 900])
def test_each_row_ends_in_its_leaf(splits, categories, monkeypatch):
    monkeypatch.setattr(routing, "MANY_ROWS", 0)
    random = np.random.default_rng(splits)
    whole, X = random_tree(random, splits, categories), table(random, 300)
    for tree in (whole, whole.without(whole.splits()[3::5])):
        expected = [followed(tree, row) for row in X]
        assert tree.apply(X).tolist() == expected
        nodes = np.arange(len(tree.feature))
        assert routing.Rows(X, shared=True).look_up(tree, nodes).tolist() == expected
        assert tree.predict(X[:0]).shape == (0,)


def test_a_tree_with_no_limit_asks_only_about_the_features_drawn_for_each_depth():
    random = np.random.default_rng(0)
    X, y = random.random((100, 4)), random.random(100)
    tree, ends = exact.grow(
        exact.sort(X).select(np.array([1, 2, 3])),
        exact.SortedSearch(y, None, Rule()),
        None,
        draw=lambda _node, depth: np.array([1 + depth % 3]),
    )
    assert len(set(ends)) == 100
    assert all(tree.feature[node] == 1 + len(path) % 3 for path, node in tree.paths().items())


@pytest.mark.parametrize("classes", [(), (3,)])
def test_symmetric_trees_add_up_alike_one_by_one_and_merged(classes, monkeypatch):
    monkeypatch.setattr(routing, "MANY_ROWS", 0)
    random, trees = np.random.default_rng(0), []
    X, expected = table(random, 2_500), np.zeros((2_500, *classes))
    for depth in (0, 3, 2, 5, 4, 6, 16, 1, 9):
        features = random.integers(4, size=depth)
        cuts = np.nan_to_num(table(random, depth))[np.arange(depth), features]
        cuts = np.nextafter(cuts, random.choice([-np.inf, np.inf], depth))
        trees.append(SymmetricTree(features, cuts, cuts, random.random((2**depth, *classes))))
        leaves = (X[:, features] > cuts) @ 2 ** np.arange(depth)[::-1]
        assert trees[-1].apply(X).tolist() == leaves.tolist()
        expected += trees[-1].value[leaves]
    model = Ensemble(np.zeros(classes), intake.of(X), None, tuple([tree] for tree in trees))
    assert len(list(merged(trees, len(X)))) == 4
    assert np.allclose(model.scores(X), expected, rtol=1e-14, atol=0)
