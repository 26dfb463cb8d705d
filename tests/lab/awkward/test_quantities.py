"""Numbers that come with units, bounds, clocks or more digits than a float holds."""

import io

import numpy as np
import pandas as pd
import pytest

from lab.data import features, roles
from lab.data.reading import read_table
from lab.data.table import Kind, kind_of
from tests.lab.awkward.files import CLEAN, read, same, table

NAN = np.nan


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["72.5 kg", "80kg", "61 Kg", "9 kgs"], [72.5, 80, 61, 9], "kg"),
        (
            ["1248 CC", "998 CC", "", "null CC", "1497 CC", "796 CC"],
            [1248, 998, NAN, NAN, 1497, 796],
            "CC",
        ),
        (["1,5 m²", "12,25 m²"], [1.5, 12.25], "m2"),
        (["-3.5 °C", "12 °C"], [-3.5, 12], "°C"),
        (["2 kg", "500 g", "1 kg", "1 lb"], [2, 0.5, 1, 0.45359237], "kg"),
        (["1.2k", "900", "3M", "15K"], [1200, 900, 3e6, 15e3], ""),
        (["6 months", "2 years", "1 year"], [0.5, 2, 1], "years"),
        (["<1.5", "2.5", "3", "4", "5.5", "6", ">9"], [1.5, 2.5, 3, 4, 5.5, 6, 9], ""),
        (["09:05", "23:30", "0:00"], [9 + 5 / 60, 23.5, 0], "h"),
        (["9:30 AM", "12:15 am", "3 PM", "12:00 PM"], [9.5, 0.25, 15, 12], "h"),
        (["2h 50m", "19h", "45m"], [2 + 5 / 6, 19, 0.75], "h"),
        (["1 day, 2:30:00", "0:45:00"], [26.5, 0.75], "h"),
        (["59:30", "1:02:15"], [59.5, 62.25], "min"),
        (["PT4M30S", "PT2M"], [4.5, 2], "min"),
    ],
)
def test_quantities_become_numbers_with_a_unit_and_a_note(cells, values, unit):
    found = table(*cells)
    assert found.frame["value"].tolist() == pytest.approx(values, nan_ok=True)
    assert found.forms["value"].unit == unit
    assert found.notes


@pytest.mark.parametrize(
    "cells",
    [
        ["<=50K", ">50K"] * 9,
        ["1st", "2nd", "3rd"] * 9,
        ["10-19", "20-29", "30-39"] * 9,
        ["0", "1", "2"] * 9 + ["3+"],
        ["01", "02", "03"] * 9 + ["2A"],
        [f"{n} {'kmpl' if n % 3 else 'km/kg'}" for n in range(30)],
        [f"{'$' if n % 2 else '€'}{n}" for n in range(30)],
        [f"{n} {'MW' if n % 2 else 'mW'}" for n in range(30)],
    ],
)
def test_groups_codes_and_mixed_units_stay_text(cells):
    found = table(*cells)
    assert found.frame["value"].tolist() == cells
    assert any("mixes units" in note for note in found.notes) == (len(set(cells)) > 12)


def test_a_few_cells_in_another_unit_are_missing_and_the_unit_is_on_the_axis():
    text = "economy,y\n" + "".join(f"{n} kmpl,{n % 7} kg\n" for n in range(30)) + "9 km/kg,1 kg\n"
    found = read_table(text.encode(), "t.csv")
    assert found.frame["economy"].isna().tolist() == [False] * 30 + [True]
    assert "9 km/kg" in found.notes[0]
    data = features.from_table(found, roles.for_target(found, "y"))
    assert (data.features[0].name, data.target) == ("economy (kmpl)", "y (kg)")


def test_parquet_durations_times_quantities_and_long_ids():
    pd.DataFrame(
        {
            "stay": pd.to_timedelta([90, 150, None], unit="min"),
            "at": pd.to_datetime(["09:30", "10:00", "23:15"], format="%H:%M").time,
            "load": ["5 kg", "6 kg", None],
            "account": pd.array([2**62 + 1, 2**62 + 2, None], dtype="Int64"),
        }
    ).to_parquet(file := io.BytesIO())
    frame = read_table(file.getvalue(), "t.parquet").frame
    np.testing.assert_equal(
        frame.iloc[:, :3].to_numpy(), [[1.5, 9.5, 5], [2.5, 10, 6], [NAN, 23.25, NAN]]
    )
    assert frame["account"].cat.categories.tolist() == [str(2**62 + 1), str(2**62 + 2)]


def test_long_ids_are_kept_apart_but_large_amounts_are_numbers():
    ids = [str(10**18 + n) for n in range(9)]
    assert table(*ids).frame["value"].tolist() == ids
    assert table(10**15, 2 * 10**17).frame["value"].tolist() == [1e15, 2e17]


@pytest.mark.parametrize("kind", [Kind.NUMBER, Kind.DATE])
def test_a_kind_that_would_empty_a_column_is_not_taken(kind):
    read(CLEAN).to_parquet(file := io.BytesIO())
    for content in (CLEAN.encode(), file.getvalue()):
        assert "“town”" in same(content, "t", kinds={"town": kind}).notes[0]
    assert kind_of(table(1.5, 2.5, kinds={"value": Kind.DATE}).frame["value"]) is Kind.NUMBER
    assert table(1999, 2005, kinds={"value": Kind.DATE}).frame["value"].dt.year.tolist() == [
        1999,
        2005,
    ]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1:23.5", "1:02.25", "59.75"], [83.5, 62.25, 59.75]),
        (["73%", "20%", "5%", "48", "0.48"], [0.73, 0.2, 0.05, 0.48, 0.48]),
        (["191 cm", "160 cm", "175 cm", "180", "1.94"], [191, 160, 175, 180, NAN]),
        (["6h15", "7h30", "8h"], [6.25, 7.5, 8]),
        (["2 years", "1 year", "6 months", "3 weeks"], [2, 1, 0.5, 21 / 365.25]),
        ([f"{10**n:,}+" for n in range(13)], [10**n for n in range(13)]),
    ],
)
def test_a_cell_without_its_unit_or_in_another(cells, values):
    np.testing.assert_allclose(table(*cells, decimal=".").frame["value"], values)


def test_metres_are_not_millions():
    assert kind_of(table("800m", "2k", "400m", "10k").frame["value"]) is Kind.CATEGORY
