import numpy as np
import pandas as pd
import pytest

from lab.compare import folds, scores
from tests.lab.compare.helpers import made


def test_folds_are_stratified_and_keep_copies_together():
    x = np.random.default_rng(0).normal(size=200)
    data = made(x=np.tile(x, 2), y=np.tile(np.where(x > 1, "a", "b"), 2))
    split = folds.make(data)
    assert sorted(scores.scored_rows(split)) == list(range(400))
    for fold in split.folds:
        fitted = np.setdiff1d(fold.train, fold.stop)
        assert not set(data.X[fold.test, 0]) & set(data.X[fold.train, 0])
        assert not set(data.X[fold.stop, 0]) & set(data.X[fitted, 0])
        assert set(fold.stop) < set(fold.train)
        assert data.y[fold.test].mean() == pytest.approx(data.y.mean(), abs=0.03)


def test_dates_and_repeated_ids_are_suspects_and_their_folds_respect_them():
    n = np.random.default_rng(0).permutation(120)
    data = made(
        day=pd.Timestamp("2025-01-01") + pd.to_timedelta(n // 2, "D"),
        patient_id=n % 17,
        x=n % 5,
        y=n % 7,
    )
    assert [(each.name, each.is_time, each.suspect) for each in data.markers] == [
        ("day", True, True),
        ("patient_id", False, True),
    ]
    day, patient = (each.values for each in data.markers)
    for fold in folds.make(data, 0).folds:
        assert day[np.setdiff1d(fold.train, fold.stop)].max() < day[fold.stop].min()
        assert day[fold.train].max() < day[fold.test].min()
    assert all(
        not set(patient[fold.train]) & set(patient[fold.test]) for fold in folds.make(data, 1).folds
    )
