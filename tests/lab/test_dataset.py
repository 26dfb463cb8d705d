from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lab.data import axes, dataset, features, samples, second
from lab.data.roles import Roles, Task
from tests.lab.helpers import table
from tests.scenes.tables import small


def test_gaps_codes_and_row_numbers_survive():
    rows = table(size=[1, None, 3, 4], town=["b", "a", "b", None], y=[5, 6, None, 9])
    data = features.from_table(rows, Roles("y", Task.NUMBER))
    np.testing.assert_equal(data.X, [[1, 1], [np.nan, 0], [4, np.nan]])
    assert (data.rows.tolist(), data.categorical) == ([1, 2, 4], (1,))
    assert data.notes == ("1 row has no y and is left out.",)


def test_any_target_can_be_yes_or_no():
    rows = table(x=[1, 2, 3, 4], n=[1, 5, 7, 9], kind=["a", "b", "c", "b"])
    assert features.from_table(rows, Roles("n", Task.BINARY)).y.tolist() == [0, 0, 1, 1]
    assert features.from_table(rows, Roles("kind", Task.BINARY, positive="c")).classes == (
        "not c",
        "c",
    )


def test_a_sample_and_a_split_keep_the_shares_and_the_rare_class():
    y = np.repeat(["a", "b", "c"], [16_000, 3_999, 1])
    data = features.from_table(table(x=np.arange(20_000) % 9, y=y), Roles("y", Task.MULTICLASS))
    small = dataset.sampled(data)
    assert np.bincount(small.y.astype(int)) == pytest.approx([4_000, 1_000, 1], abs=3)
    assert len(small.y) <= 5_000
    assert np.bincount(small.y[~dataset.held_out(small)].astype(int)) == pytest.approx(
        [3_000, 750, 1], abs=3
    )


def test_the_informative_columns_come_first_and_a_copy_adds_nothing():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 400))
    rows = table(noise=noise, a=a, copy=a, b=b, ids=[f"r{n}" for n in range(400)], y=2 * a + b)
    assert axes.ranked(features.from_table(rows, Roles("y", Task.NUMBER)))[:2] == [1, 3]


def test_axes_are_filled_and_ordered_from_training_rows_only():
    rows = table(x=[1, 3, None, 100], kind=["a", "b", "a", "a"], y=[1, 5, 1, 100])
    drawn = axes.as_axes(
        features.from_table(rows, Roles("y", Task.NUMBER)), [0, 1], np.arange(4) < 3
    )
    assert drawn.X.tolist() == [[1, 0], [3, 1], [2, 0], [100, 0]]


def test_a_dataset_is_known_by_its_contents_and_shows_none():
    data = samples.dataset("tips")
    assert repr(data) == repr(replace(data)) != repr(replace(data, y=data.y + 1))
    assert "tip" not in repr(data)


def test_a_date_gives_the_cycles_that_the_table_covers():
    days = pd.date_range("2024-01-01", periods=30)
    data = features.from_table(table(day=days, y=np.arange(30) % 7), Roles("y", Task.NUMBER))
    assert [feature.name for feature in data.features] == ["day (in years)", "day (weekday)"]
    assert data.X[:, 1].tolist() == data.y.tolist()
    assert second.read(data, b"day\n2024-01-06\n", "new.csv").X.tolist() == data.X[5:6].tolist()


def test_a_column_of_many_values_is_drawn_before_a_slightly_better_one_of_few():
    random = np.random.default_rng(0)
    cars, area = random.integers(0, 5, 500), random.normal(0, 1.3, 500)
    homes = small(cars=cars, area=area, y=cars + area + random.normal(size=500))
    assert axes.ranked(homes.dataset) == [1, 0]
    assert axes.ranked(homes.dataset, to_draw=False) == [0, 1]


def test_a_weekday_is_shown_with_its_name():
    data = small(day=pd.date_range("1992-04-30", periods=20), y=np.arange(20) % 6 * 1.5).dataset
    weekday = data.features[1]
    assert [weekday.show(own) for own in (data.X[0, 1], 2.5, 9)] == ["3 (Thu)", "2.5", "9"]


def test_a_year_has_no_comma():
    shown = [dataset.Feature(name).show(1954.0) for name in ("YearBuilt", "year", "pay per month")]
    assert shown == ["1954", "1954", "1,954"]
