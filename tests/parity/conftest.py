from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from algorithms.boosting.ensemble import added
from lab.libraries.twin import first_difference


@pytest.fixture
def made_up():
    """500 training and 500 held-out rows of five float32 columns. `classes` is 0 for a number."""

    def make(seed, classes=0, missing=0.0, levels=None, rows=500):
        random = np.random.default_rng(seed)
        X = random.normal(size=(2 * rows, 5))
        X = (np.round(X * levels / 6) if levels else X).astype(np.float32).astype(float)
        Z = X / X.std(axis=0)
        y = (
            np.sin(2 * Z[:, 0])
            + Z[:, 1] * Z[:, 2] / 2
            + Z[:, 3] / 2
            + random.normal(0, 0.4, 2 * rows)
        )
        if classes:
            y = np.digitize(y, np.quantile(y, np.linspace(0, 1, classes + 1)[1:-1] * 0.9))
        y = y.astype(np.float32).astype(float)
        X[:, :3][random.random((2 * rows, 3)) < missing] = np.nan
        loss = "log_loss" if classes else "squared_error"
        return SimpleNamespace(X=X[:rows], y=y[:rows], new=X[rows:], truth=y[rows:], loss=loss)

    return make


@pytest.fixture
def with_categories(made_up):
    """Columns 0 and 1 have about twenty shuffled levels, some rare, and column 2 has three."""

    def make(seed, classes, missing):
        data = made_up(seed, classes, missing, levels=20, rows=1_500)
        for X in (data.X, data.new):
            X[:, :2], X[:, 2] = (X[:, :2].clip(-10, 10) * 5) % 21, np.sign(X[:, 2]) + 1
        return data

    return make


@pytest.fixture
def follow():
    """Step beside a library, tree by tree. A different split passes only if its gain ties ours.

    After a tie we go on from the library's tree. Returns our last state.
    """

    def run(state, step, twin, tolerance, first_in_trees=False):
        for number, theirs in enumerate(twin.rounds):
            before, (state, record) = state.scores, step(state)
            before = 0 * before if first_in_trees and number == 0 else before
            expected = added(before, [tree.predict(state.X) for tree in theirs])
            for output, (a, b) in enumerate(zip(record.trees, theirs, strict=True)):
                gap = np.abs(state.scores - expected).reshape(len(expected), -1)[:, output].max()
                if gap > tolerance:
                    found = first_difference(a, b, state.X)
                    assert found, f"round {number}: the same splits, but leaves differ by {gap}"
                    ours, their = gain(a, found.ours), gain(b, found.theirs)
                    assert ours == pytest.approx(their, rel=tolerance, abs=tolerance), (
                        f"round {number}"
                    )
                    state = replace(state, scores=expected)
        assert np.abs(state.scores - twin.scores(state.X)).max() < tolerance
        return state

    return run


def gain(tree, node):
    return tree.gain[node] if tree.feature[node] >= 0 else 0.0
