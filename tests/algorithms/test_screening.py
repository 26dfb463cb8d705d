"""Skipping cuts against trying them all."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.boosting import adaboost, gbm
from algorithms.trees import exact, screening
from algorithms.trees.gain import Rule


@pytest.fixture(autouse=True, scope="module")
def every_table_is_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screening, "MANY_ROWS", 1)
        patch.setattr(screening, "MANY_CELLS", 1)
        yield


def table(seed, rows):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 8))
    X[:, 2], X[:, 3] = X[:, 2].round(), X[:, 3] > 1
    return X, X[:, 0] * X[:, 1] + X[:, 2] + 3 * X[:, 3] + random.standard_t(2, rows)


@given(st.integers(0, 10_000), st.integers(3, 300), st.sampled_from([0, 1, 40]), st.booleans())
def test_no_cut_gains_more_than_the_ceilings_on_either_side(seed, size, spread, whole):
    X, y = table(seed, size)
    h = np.exp(spread * np.random.default_rng(seed).normal(size=size))
    g, runs = h * (y + seed % 3 * 100), screening.runs(columns := exact.sort(X))
    rows = np.arange(size) if whole else np.flatnonzero(X[:, 0] >= np.median(X[:, 0]))
    caps, _sums = screening.ceilings(runs, rows, g[rows], h[rows])
    for cap, codes, order in zip(caps, runs.bins.codes, columns.order, strict=True):
        own = order[np.isin(order, rows)]
        for left, right in (np.split(own, [cut]) for cut in range(1, len(own))):
            HL, HR = h[left].sum(), h[right].sum()
            gain = (g[left].sum() / HL - g[right].sum() / HR) ** 2 * HL * HR / (HL + HR)
            assert gain <= cap[codes[[left[-1], right[0]]]].min()


def test_most_cuts_are_never_tried(monkeypatch):
    X, y = table(0, 4_000)
    columns, search, tried = exact.sort(X), exact.SortedSearch(y, None, Rule()), []
    expected, choose = search.choose(columns).split, exact.SortedSearch.choose
    monkeypatch.setattr(
        exact.SortedSearch,
        "choose",
        lambda self, own: tried.append(own.order.size) or choose(self, own),
    )
    root = screening.root(columns, screening.runs(columns), np.ones(len(y), dtype=bool))
    assert root.choose(search).split[:3] == pytest.approx(expected[:3], rel=1e-12)
    assert sum(tried) < X.size / 5


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("module", "classes", "settings"),
    [
        (gbm, 0, {"max_depth": screening.LEVELS + 2, "min_samples_leaf": 25}),
        (gbm, 0, {"loss": "huber", "subsample": 0.6, "min_samples_leaf": 10}),
        (gbm, 2, {"loss": "log_loss"}),
        (gbm, 3, {"loss": "log_loss"}),
        (adaboost, 0, {"loss": "absolute_error", "max_depth": 1}),
        (adaboost, 2, {"max_depth": 2}),
        (adaboost, 3, {}),
    ],
)
def test_screening_changes_no_answer(module, classes, settings, seed, monkeypatch):
    X, y = table(seed, 1_500)
    y = np.digitize(y, [0, 2][: classes - 1]) if classes else y
    X[::9, 1], settings = np.nan, module.Settings(rounds=12, **settings)
    screened = module.fit(X, y, settings)
    monkeypatch.setattr(screening, "MANY_ROWS", np.inf)
    np.testing.assert_allclose(screened.scores(X), module.fit(X, y, settings).scores(X), atol=1e-10)
