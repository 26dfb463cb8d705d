"""Dates saved as numbers, with two-digit years, or in any order of their parts."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from lab.data import dates
from lab.data.reading import TableError
from tests.lab.awkward.files import table

DAYS = pd.date_range("2024-01-01", periods=60)


@pytest.mark.parametrize(
    ("name", "first", "is_date"),
    [
        ("when", 20240106, True),
        ("OrderDate", 45297, True),
        ("date_of_sale", 45297, True),
        ("salary", 45297, False),
        ("sales to date", 45297, False),
        ("candidate", 45297, False),
        ("student_id", 20240106, False),
        ("price", 20240128, False),
    ],
)
def test_dates_saved_as_numbers(name, first, is_date):
    column = table(*range(first, first + 8), name=name).frame[name]
    assert column[0] == (pd.Timestamp("2024-01-06") if is_date else first)


@pytest.mark.parametrize(
    ("digits", "last"),
    [
        ([45, 60, 76], 1976),
        ([45, 70, 99, 0], 2000),
        ([20, 35, 50, 76], 1976),
        ([19, 24], 2024),
        ([25, 27, 29], 2029),
        ([31, 55, 80, 5, 22], 2022),
    ],
)
def test_two_digit_years_stay_together_and_in_the_past(digits, last):
    assert dates.last_year(digits, now=2027) == last


def test_two_digit_years_get_a_note():
    found = table("14-Mar-45", "01-Jan-76")
    assert found.frame["value"].dt.date.tolist() == [date(1945, 3, 14), date(1976, 1, 1)]
    assert "1945 to 1976" in found.notes[0]


@pytest.mark.parametrize(
    "spelling", ["%y/%m/%d", "%y.%m.%d", "%d/%m/%y", "%m/%d/%y", "%Y%m%dT000000"]
)
def test_sorted_days_are_read_in_any_order_of_their_parts(spelling):
    assert table(*DAYS.strftime(spelling)).frame["value"].tolist() == DAYS.tolist()


def test_shuffled_days_that_may_begin_with_their_year_are_asked_about():
    cells = np.random.default_rng(0).permutation(DAYS.strftime("%y/%m/%d"))
    with pytest.raises(TableError, match="give the year first"):
        table(*cells)
    assert sorted(table(*cells, date_order="year").frame["value"]) == DAYS.tolist()


@pytest.mark.parametrize("spelling", ["%d.%m.%y", "%b-%y"])
def test_months_over_many_years_keep_their_years(spelling):
    months = pd.date_range("2001-01-01", periods=200, freq="MS")
    assert table(*months.strftime(spelling)).frame["value"].tolist() == months.tolist()


def test_an_expiry_lies_ahead():
    year = date.today().year + 8
    assert table(f"25/03/{year % 100}", name="expiry_date").frame["expiry_date"][0].year == year


def test_an_answer_about_dates_makes_none_of_words_that_begin_like_a_month():
    teams = ["Junior 2019", "Marketing 2020"]
    assert table(*teams, date_order="day").frame["value"].tolist() == teams
