from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.arrays import paired
from algorithms.boosting import xgboost
from algorithms.boosting.xgboost import Settings
from algorithms.trees import binning, blocks, cache
from lab.libraries.twin import first_difference

FOUR = [[1], [2], [3], [4]], [1, 2, 6, 7]
SEEDS = st.integers(0, 10_000)


def problem(seed, rows=80):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 3)).round(1)
    y = X[:, 0] * X[:, 1] + random.normal(size=rows)
    return np.where(random.random(X.shape) < 0.1, np.nan, X), y


@pytest.mark.parametrize("method", ["exact", "approx", "hist"])
def test_four_rows_by_hand(method):
    ((tree,),) = xgboost.fit(*FOUR, Settings(1, max_depth=1, tree_method=method)).rounds
    assert tree.gain[0] == pytest.approx(16.667, abs=5e-4)
    assert tree.value[1:] == pytest.approx([-0.5, 0.5])
    assert (
        xgboost.fit(*FOUR, Settings(1, gamma=16.7, tree_method=method)).predict(FOUR[0]).tolist()
        == [4] * 4
    )


def test_exact_keeps_a_weak_split_above_a_strong_one_and_hist_refuses_it():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 10, 11, 0.5]
    splits = {
        m: len(xgboost.fit(X, y, Settings(1, gamma=5, tree_method=m)).rounds[0][0].splits())
        for m in ("exact", "hist")
    }
    assert splits == {"exact": 3, "hist": 0}


@pytest.mark.parametrize("missing_is_high", [False, True])
def test_the_default_direction_is_learned(missing_is_high):
    model = xgboost.fit(
        [*FOUR[0], [np.nan]], [*FOUR[1], 7 if missing_is_high else 1], Settings(1, max_depth=1)
    )
    assert model.predict([[np.nan]]) == model.predict([[4 if missing_is_high else 1]])


@given(SEEDS, st.sampled_from(["global", "local"]), st.booleans())
def test_with_a_bucket_for_every_value_approx_is_exact(seed, proposal, classes):
    X, y = problem(seed)
    y, loss = (y > 0, "log_loss") if classes else (y, "squared_error")
    exact, approx = (
        xgboost.start(X, y, Settings(3, loss=loss, max_depth=3, tree_method=m, proposal=proposal))
        for m in ("exact", "approx")
    )
    for _ in range(3):
        (exact, a), (approx, b) = xgboost.step(exact), xgboost.step(approx)
        if not np.allclose(exact.scores, approx.scores, rtol=0, atol=1e-12):
            found = first_difference(a.trees[0], b.trees[0], exact.X)
            assert a.trees[0].gain[found.ours] == pytest.approx(
                b.trees[0].gain[found.theirs], rel=1e-6
            )
            return


@given(SEEDS, st.integers(2, 30))
def test_the_weight_strictly_between_candidates_is_at_most_epsilon(seed, buckets):
    random = np.random.default_rng(seed)
    values, weights = random.normal(size=200).round(1), random.exponential(size=200) ** 3
    edges = binning.quantile_edges(values, buckets, weights)
    candidates = [-np.inf, *(values[values <= edge].max() for edge in edges), values.max()]
    between = [
        weights[(low < values) & (values < high)].sum() for low, high in pairwise(candidates)
    ]
    assert len(edges) < buckets
    assert max(between) <= weights.sum() / buckets * (1 + 1e-9)


@pytest.mark.parametrize(("shards", "budget"), [(1, 10**6), (3, 900)])
def test_a_streamed_tree_is_the_one_grown_in_memory(tmp_path, shards, budget):
    state = xgboost.start(*problem(0, 2_000), Settings(max_depth=4))
    (task,), (expected,) = xgboost.derivatives(state), xgboost.step(state)[1].trees
    folders = [tmp_path / str(n) for n in range(shards)]
    for folder in folders:
        folder.mkdir()
    store = blocks.write(state.prepared.bins, folders, budget)
    tree = blocks.grow(store, paired(task.g, task.h), state.settings.rule, 4)
    assert [tree.split(node)[:2] for node in tree.splits()] == [
        expected.split(node)[:2] for node in expected.splits()
    ]
    assert all(
        b.raw + b.stored <= budget and b.file.stat().st_size == b.stored for b in store.blocks
    )
    assert {block.file.parent for block in store.blocks} == set(folders)


def test_the_cache_by_hand():
    machine = cache.Machine(lines=2, rows_a_line=2, latency=10)
    plain, ahead = (cache.simulate([0, 1, 2, 4, 0, 5], machine, buffer) for buffer in (1, 6))
    assert (
        [read.hit for read in plain]
        == [read.hit for read in ahead]
        == [False, True, False, False, False, True]
    )
    assert (plain[-1].done, ahead[-1].done) == (46, 16)


@pytest.mark.parametrize("method", ["exact", "hist"])
def test_columns_are_drawn_for_a_tree_a_level_or_a_node(method):
    X = np.random.default_rng(0).random((600, 8))

    def asked(**share):
        """For each tree and level, the columns that its splits ask about."""
        settings = xgboost.Settings(4, max_depth=4, tree_method=method, **share)
        return [
            [
                {tree.feature[node] for path, node in tree.paths().items() if len(path) == depth}
                for depth in range(4)
            ]
            for (tree,) in xgboost.fit(X, X.sum(axis=1), settings).rounds
        ]

    trees = [set.union(*levels) for levels in asked(colsample_bytree=0.25)]
    assert max(map(len, trees)) == 2 < len(set.union(*trees))
    by_level = asked(colsample_bylevel=0.125)
    assert {len(level) for levels in by_level for level in levels} == {1}
    assert len(set.union(*by_level[0])) > 1
    by_node = asked(colsample_bynode=0.125)
    assert len(by_node[0][3]) > 1
    assert by_node != asked()
