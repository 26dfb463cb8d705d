import io
from datetime import date

import numpy as np
import pandas as pd
import pytest

from lab.data import table as limits
from lab.data.reading import TableError, read_table
from lab.data.table import AmbiguityError

CLEAN = """town,area,rent
Aachen,58.5,1210
Bonn,71.25,940
Aachen,102,1650
Bonn,44.5,720
Celle,80,880
"""


def read(text, encoding="utf-8", **answers):
    return read_table(text.encode(encoding), "table.csv", answers).frame


def column(*cells, separator=";", **answers):
    return read(
        f"key{separator}value\n" + "".join(f"k{separator}{cell}\n" for cell in cells), **answers
    )["value"]


def test_a_clean_file():
    frame = read(CLEAN)
    assert frame["town"].cat.categories.tolist() == ["Aachen", "Bonn", "Celle"]
    assert frame["area"].tolist() == [58.5, 71.25, 102, 44.5, 80]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "    "),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n") + ",,\n",
        "Rents in 2025\n\n" + CLEAN + "\nSource: a survey\n",
        "Exported,2025\n" + CLEAN,
        CLEAN + "Total,356.25,5400\n",
        CLEAN.replace("rent\n", "rent\n,m²,EUR\n"),
        CLEAN.replace("Celle", "town,area,rent\nCelle"),
        CLEAN.replace("1210", '"$1,210.00"'),
        CLEAN.replace("Bonn,44.5", " BONN ,44.5"),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(text):
    pd.testing.assert_frame_equal(read(text), read(CLEAN))


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("utf-16", "Köln"), ("cp1252", "Köln"), ("cp949", "서울특별시"), ("utf-8", "서울")],
)
def test_encodings(encoding, word):
    assert read(CLEAN.replace("Bonn", word), encoding)["town"][1] == word


def test_workbooks_and_parquet_read_like_text():
    expected = read(CLEAN).assign(since=pd.date_range("2025-01-30", periods=5, unit="us"))
    for name, write in (("t.xlsx", expected.to_excel), ("t.parquet", expected.to_parquet)):
        write(file := io.BytesIO(), index=False)
        pd.testing.assert_frame_equal(read_table(file.getvalue(), name).frame, expected)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "7"], [1234.5, 7]),
        (["1 234,5", "−2"], [1234.5, -2]),
        (["€5", "(3)", "1e3"], [5, -3, 1000]),
        (["12%", "7.5 %"], [0.12, 0.075]),
        (["1", "?", "n/a", "#DIV/0!", " ", "NA", "inf"], [1] + [np.nan] * 6),
    ],
)
def test_numbers(cells, values):
    assert column(*cells).tolist() == pytest.approx(values, nan_ok=True)


def test_na_is_missing_only_if_number_columns_use_it():
    assert read("land,n\nNA,1\nZA,\nNA,3\n")["land"].tolist() == ["NA", "ZA", "NA"]
    assert read("land,n\nNA,1\nZA,NA\nZA,3\n")["land"].isna().tolist() == [True, False, False]


@pytest.mark.parametrize(
    "cell", ["2025-03-14", "14/03/2025", "3/14/2025", "14.03.2025", "14 Mar 2025"]
)
def test_dates(cell):
    assert column(cell, cell)[0].date() == date(2025, 3, 14)


def test_an_ambiguous_column_is_named_and_the_answer_is_used():
    for cells in (["1,234", "5,678"], ["03/04/2025", "05/04/2025"]):
        with pytest.raises(AmbiguityError, match="“value”"):
            column(*cells)
    assert column("1,234", "5,678", decimal=",")[0] == 1.234
    assert column("1,234", "5,678", decimal=".")[0] == 1234
    assert column("03/04/2025", "05/04/2025", date_order="day")[0].month == 4


def test_no_header_repeated_names_and_years_as_names():
    assert read(CLEAN.split("\n", 1)[1]).shape == (5, 3)
    assert read("a,a,a (2)\n1,2,3\n4,5,6\n").columns.tolist() == ["a", "a (3)", "a (2)"]
    assert read("land,2020,2021\nA,1.5,2\nB,3,4\n").columns.tolist() == ["land", "2020", "2021"]


@pytest.mark.parametrize(
    ("content", "name", "reason"),
    [
        (b"", "t.csv", "empty"),
        (b"a,b\n", "t.csv", "no rows"),
        (b'a,b\n1,"2\n3,4\n', "t.csv", "quotation mark"),
        (b"PK\x03\x04 broken", "t.xlsx", "workbook"),
        (b"PAR1 broken", "t.parquet", "Parquet"),
        (bytes(range(256)) * 8, "t.png", "not text"),
        (",".join(["1"] * (limits.MAX_COLUMNS + 1)).encode(), "t.csv", "2,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gets_a_reason(content, name, reason):
    with pytest.raises(TableError, match=reason):
        read_table(content, name)
