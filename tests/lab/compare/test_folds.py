import numpy as np
import pandas as pd
import pytest

from lab.compare import folds
from lab.data import samples
from lab.data.dataset import Marker, UnsuitableError
from tests.lab.compare.helpers import made, run, shared
from tests.shared import needs_shared


def repeats(data):
    return len(data.y) - len(set(folds.copies(data)))


def test_folds_are_stratified_and_keep_copies_together():
    x, z = np.random.default_rng(0).normal(size=(2, 200))
    data = made(x=np.tile(x, 2), z=np.tile(z, 2), y=np.tile(np.where(x > 1, "a", "b"), 2))
    split = folds.make(data)
    assert sorted(split.scored) == list(range(400))
    for fold in split.folds:
        assert not set(data.X[fold.test, 0]) & set(data.X[fold.train, 0])
        assert data.y[fold.test].mean() == pytest.approx(data.y.mean(), abs=0.03)


@pytest.mark.parametrize("shops", [19, 20, 30])
@pytest.mark.parametrize("described", [False, True])
def test_the_rows_of_a_shop_are_no_copies(shops, described):
    random = np.random.default_rng(0)
    shop = random.integers(shops, size=600)
    more = {"area": random.normal(size=shops)[shop], "rent": shop % 11} if described else {}
    sales = random.normal(0, 5, shops)[shop] + random.normal(size=600)
    found = run(made(shop=[f"s{n}" for n in shop], **more, y=sales), "xgboost", cap=100)
    assert found.entries[0].loss < found.entries[1].loss / 2


@needs_shared
@pytest.mark.parametrize(
    ("name", "columns", "count"),
    [
        ("winequality-red.csv", (), 240),
        ("winequality-red.csv", ("alcohol", "sulphates"), 0),
        ("bank.csv", ("month", "poutcome"), 0),
        ("mushrooms.csv", ("odor", "spore_print_color"), 0),
    ],
)
def test_copies_are_told_from_chance_on_real_tables(name, columns, count):
    assert repeats(shared(name, *columns)) == count


def test_dates_and_repeated_ids_are_suspects_and_their_folds_respect_them():
    n = np.random.default_rng(0).permutation(120)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(n // 2, "D")
    data = made(day=days, patient_id=n % 17, x=n % 5, y=n % 7)
    assert [(each.name, each.is_time, each.suspect) for each in data.markers] == [
        ("day", True, True),
        ("patient_id", False, True),
    ]
    day, patient = (each.values for each in data.markers)
    split = folds.make(data, data.markers[0])
    for fold in [split.pilot, *split.folds]:
        assert day[fold.train].max() < day[fold.test].min()
    assert set(split.pilot.test) < set(split.folds[0].train)
    for fold in folds.make(data, data.markers[1]).folds:
        assert not set(patient[fold.train]) & set(patient[fold.test])


def test_what_names_the_groups_is_no_feature():
    n = np.arange(120)
    data = made(
        user=n % 12, alias=[f"u{k}" for k in n % 12], kind=[f"k{k}" for k in n % 3], y=n % 7
    )
    assert [each.name for each in folds.make(data, data.markers[0]).data.features] == ["kind"]
    with pytest.raises(UnsuitableError, match="no column is left"):
        folds.make(data.select([0, 1]), data.markers[0])
    found = run(samples.dataset("gapminder"), "lightgbm", by="country", cap=100)
    assert found.entries[0].loss < 6.6


def test_dates_that_no_row_has_are_refused_in_words():
    data = samples.dataset("tips")
    with pytest.raises(UnsuitableError, match="too few rows"):
        folds.make(data, Marker("day", np.full(len(data.y), np.nan), True, True))


def test_a_first_fold_of_one_time_chooses_its_rounds_on_a_fifth_of_its_own_rows():
    n = np.arange(120)
    data = made(day=pd.to_datetime([f"{2020 + year}-01-01" for year in n // 30]), x=n, y=n % 7)
    split = folds.make(data, data.markers[0])
    assert (len(split.folds), len(split.pilot.test)) == (3, 6)
    assert sorted([*split.pilot.train, *split.pilot.test]) == list(split.folds[0].train)


@pytest.mark.parametrize(
    ("years", "asks"), [(np.arange(60) // 5, True), (np.arange(60) // 6, False)]
)
def test_one_row_for_each_firm_and_year_makes_both_suspects(years, asks):
    n = np.arange(60)
    data = made(firm=np.array(list("abcde"))[n % 5], year=1990 + years, y=n % 7 * 1.5)
    assert {each.name: each.suspect for each in data.markers} == {"firm": asks, "year": asks}
