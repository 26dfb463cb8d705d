import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.data import features, roles, second
from lab.data.loaded import Loaded
from lab.data.reading import Reading, TableError, read_table
from lab.data.table import AmbiguityError

NAN = np.nan


def first(text, target=None, **asked):
    table = read_table(text.encode(), "first.csv", Reading(**asked))
    chosen = roles.for_target(table, target or table.frame.columns[-1])
    return features.from_table(table, roles.Roles(chosen.target, chosen.task))


def X(data, text, **asked):
    return second.read(data, text.encode(), "new.csv", Reading(**asked)).X.tolist()


COMMAS = "size;n;y\n1,5;1;1\n2,25;2;3\n4,125;5;4\n"


def test_columns_are_matched_by_name_in_any_case_and_categories_by_level():
    data = first("size,town,y\n1,a,1\n2,12,2\n5,cc,4\n")
    new = second.read(data, b"extra,Town,SIZE\n0,CC,7\n0,zz,\n0,12,big\n", "new.csv")
    np.testing.assert_equal(new.X, [[7, 2], [NAN, -1], [NAN, 0]])
    assert (new.unseen, new.unreadable) == ({"town": ["zz"]}, 1)
    with pytest.raises(TableError, match="lacks these columns: size"):
        X(data, "town,b\na,1\n")
    with pytest.raises(TableError, match="“size” does not hold the same kind"):
        X(data, "town,size\n" + "a,big\n" * 9)


@pytest.mark.parametrize("asked", [{}, {"decimal": ","}])
@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("size;n\n1.5;1\n", 1.5),
        ("size,n\n4.125,1\n", 4.125),
        ("size;n\n4.125;0.5\n", 4.125),
        ("size;n\n4,125;1\n", 4.125),
        ("size;n\n4.125;1\n", 4125),
    ],
)
def test_the_second_files_own_decimal_mark_comes_first(text, size, asked):
    assert X(first(COMMAS, **asked), text)[0][0] == size


def test_dates_follow_the_second_file_then_the_first_and_else_are_asked_about():
    us, iso = (
        first(f"day,y\n{a},1\n{b},2\n")
        for a, b in [("3/4/2025", "3/14/2025"), ("2025-03-04", "2025-03-14")]
    )
    assert (
        X(us, "day\n03/04/2025\n") == X(us, "day\n4/3/2025\n14/3/2025\n")[:1] == us.X[:1].tolist()
    )
    with pytest.raises(AmbiguityError):
        X(iso, "day\n03/04/2025\n")
    assert (
        X(iso, "day\n03/04/2025\n", date_order="month")
        == X(iso, "day\n20250304\n")
        == X(iso, "day\n45720\n")
        == iso.X[:1].tolist()
    )


def test_codes_and_missing_words_keep_their_meaning():
    data = first("area,land,n,y\n01,NA,1,1\n02,ZA,-9,2\n2A,ZA,3,4\n", missing=("-9",))
    np.testing.assert_equal(X(data, "area,land,n\n01,NA,NA\n2,ZA,-9\n"), [[0, 0, NAN], [1, 1, NAN]])
    data = first("land,n,y\nNA,NA,1\nZA,2,2\nBW,3,4\n")
    np.testing.assert_equal(X(data, "land,n\nNA,1\n"), [[NAN, 1]])


def test_units_are_the_first_tables():
    data = first("w,t,y\n72 kg,2h 30m,1\n80 kg,3h,2\n65 kg,1h 15m,4\n")
    np.testing.assert_allclose(
        X(data, "w,t\n500 g,45m\n70,2\n3 cm,1:30\n"), [[0.5, 0.75], [70, 2], [NAN, 1.5]]
    )


@pytest.mark.parametrize("target", ["column 1", "column 2", "column 3"])
def test_nameless_columns_keep_their_places_with_or_without_the_target(target):
    rows = [["a", "1.5", "x"], ["b", "2.5", "y"], ["a", "", "y"], ["b", "4.5", "x"]]
    data = first("".join(",".join(row) + "\n" for row in rows * 3), target)
    for row in rows:
        without = [cell for n, cell in enumerate(row, 1) if f"column {n}" != target]
        for cells in (row, without):
            if target != "column 2" or row[1]:
                place = [each for each in rows if target != "column 2" or each[1]].index(row)
                np.testing.assert_equal(X(data, ",".join(cells) + "\n"), data.X[place : place + 1])


def test_a_workbook_or_parquet_file_may_follow_a_text_file():
    data = first("area,size,day,y\n01,1.5,2025-01-30,1\n02,2,2025-01-31,2\n2A,3,2025-02-01,4\n")
    frame = pd.DataFrame(
        {"area": [1, 2], "size": ["1.5", "2"], "day": pd.date_range("2025-01-30", periods=2)}
    )
    for name, write in (("t.xlsx", frame.to_excel), ("t.parquet", frame.to_parquet)):
        write(file := io.BytesIO(), index=False)
        assert second.read(data, file.getvalue(), name).X.tolist() == data.X[:2].tolist()


@given(st.integers(0, 10**6), st.sampled_from([",.", ";,", "\t."]))
def test_a_row_reads_alone_as_it_does_in_its_file(seed, dialect):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "size": random.choice([1.5, 4.125, 1234, NAN], 30),
            "area": random.choice(["01", "02", "2A", "NA", "g"], 30),
            "born": [f"{n % 12 + 1}/{n % 28 + 1}/{(40 + 2 * n) % 100:02}" for n in range(30)],
            "weight": random.choice(["72 kg", "500 g", "80 kg"], 30),
            "y": random.normal(size=30).round(1),
        }
    )
    text = frame.to_csv(index=False, sep=dialect[0], decimal=dialect[1])
    data, (header, *lines) = first(text), text.splitlines()
    for row in random.integers(30, size=2):
        np.testing.assert_equal(X(data, f"{header}\n{lines[row]}\n"), data.X[row : row + 1])


def test_a_bare_number_under_percentages():
    assert X(first("rate,y\n10%,1\n55%,2\n99%,4\n"), "rate,n\n12,1\n0.5,1\n7%,1\n") == [
        [0.12],
        [0.5],
        [0.07],
    ]
    assert X(first("rate,y\n10%,1\n55%,2\n99%,4\n"), "rate,n\n12,1\n") == [[0.12]]


def test_columns_that_have_slipped_are_refused_without_names_and_noted_with_them():
    rows = "0.1,0.5,1\n0.4,0.2,2\n0.9,0.3,4\n"
    for slipped in ("101,0.1,0.5\n", "0.1,0.1,0.5,1\n"):
        with pytest.raises(TableError, match="do not line up"):
            X(first(rows), slipped, separator=",")
    assert second.read(first("a,b,y\n" + rows), b"a,b\n101,0.4\n", "new.csv").far == ["a"]


def test_no_cell_would_reach_a_log():
    data = first("town,y\nBonn,1\nCelle,2\n")
    loaded = Loaded(data.table, roles.Roles("town", roles.Task.BINARY, positive="Bonn"))
    assert "Bonn" not in repr([data, data.table, loaded, second.read(data, b"town\nBonn2\n", "t")])
