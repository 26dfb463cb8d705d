import io
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.data import table as limits
from lab.data.reading import TableError, read_table
from lab.data.table import AmbiguityError, Kind, Reading
from tests.lab.awkward.files import CLEAN, column, read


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
        CLEAN.replace("town,", "town, ").replace("58.5", ' "58.5"'),
        CLEAN + ",,Source: a survey\n",
        CLEAN.rstrip(),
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
    [
        ("utf-16", "Köln"),
        ("cp1252", "Köln"),
        ("cp949", "서울특별시"),
        ("utf-8", "서울"),
        ("cp932", "東京都 大阪府 さいたま"),
        ("gbk", "北京市 广州"),
        ("cp1250", "Kraków Gdańsk Łódź"),
        ("cp1251", "Москва"),
        ("cp1254", "Şanlıurfa Muğla"),
    ],
)
def test_encodings(encoding, word):
    assert read(CLEAN.replace("Bonn", word), encoding)["town"][1] == word


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "größe"),
        ("cp1252", "tamaño"),
        ("cp1252", "price £"),
        ("cp932", "年齢と身長"),
        ("cp1251", "Возраст"),
    ],
)
def test_one_word_above_many_figures_is_read_and_a_note_shows_it(encoding, name):
    table = read_table(f"{name},y\n".encode(encoding) + b"12.5,7\n31.25,40\n" * 999, "t.csv")
    assert table.frame.columns[0] == name
    assert name.split()[-1] in table.notes[-1]


def test_pounds_in_every_row_are_not_taken_for_a_language():
    rows = "".join(f"{n},£{n}.50\n" for n in range(40))
    assert read(f"rooms,price\n{rows}", "cp1252")["price"][3] == 3.5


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


def test_the_table_says_what_was_decided_and_each_matter_can_be_overruled():
    content = "Köln 2025\n\nzip;größe\n01067;1,5\n50667;-999,0\n80331;x\nTotal;9\n".encode("cp1252")
    decided = read_table(content, "t.csv").reading
    assert (decided.separator, decided.header) == (";", 3)
    assert "größe" in content.decode(decided.encoding)
    asked = Reading(missing=("−999",), kinds={"zip": Kind.CATEGORY, "größe": Kind.NUMBER})
    table = read_table(content, "t.csv", asked)
    assert table.frame["zip"].tolist() == ["01067", "50667", "80331"]
    assert table.frame["größe"].tolist() == pytest.approx([1.5, np.nan, np.nan], nan_ok=True)
    assert any("“x”" in note for note in table.notes)
    assert read_table(content, "t.csv", Reading(keep_asides=True)).frame.shape == (4, 2)
    assert read_table(content, "t.csv", Reading(header=4)).frame.columns.tolist() == [
        "01067",
        "1,5",
    ]
    assert read_table(content, "t.csv", Reading(separator="|", header=0)).frame.shape == (6, 1)
    assert read_table(content, "t.csv", Reading(encoding="cp1251")).frame.columns[1] == "grцЯe"


def test_the_largest_sheet_is_read_unless_another_is_asked_for():
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        pd.DataFrame({"about": ["rents"]}).to_excel(writer, sheet_name="Notes", index=False)
        read(CLEAN).to_excel(writer, sheet_name="Data", index=False, startrow=2, startcol=1)
    table = read_table(file.getvalue(), "t.xlsx")
    assert (table.sheets, table.reading.sheet, table.reading.header) == (
        ("Notes", "Data"),
        "Data",
        3,
    )
    assert read_table(file.getvalue(), "t.xlsx", Reading(sheet="Notes")).frame.shape == (1, 1)


def test_parquet_columns_can_change_their_kind():
    pd.DataFrame({"zip": [1067, -9], "n": ["1.5", "2"]}).to_parquet(file := io.BytesIO())
    asked = Reading(missing=("-9",), kinds={"zip": Kind.CATEGORY, "n": Kind.NUMBER})
    frame = read_table(file.getvalue(), "t.parquet", asked).frame
    assert (frame["zip"].cat.categories.tolist(), frame["n"].tolist()) == (["1067"], [1.5, 2])


def test_short_rows_are_padded_and_a_long_one_far_down_is_named():
    assert read(CLEAN + "Bonn,50\nBonn,60,700\n")["rent"].isna().tolist()[-3:] == [
        False,
        True,
        False,
    ]
    with pytest.raises(TableError, match="Line 1502 has 3 cells"):
        read("a,b\n" + "1,2\n" * 1_500 + "1,2,3\n")


@given(
    st.integers(0, 10**6),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
    st.booleans(),
)
def test_a_random_table_in_a_random_dialect_reads_back(
    seed, separator, decimal, encoding, quote_all, title
):
    random = np.random.default_rng(seed)
    rows = random.integers(8, 40)
    words = ["São Paulo", "a, b", 'say "hi"', "x;y|z", "서울", "two\nlines"]
    frame = pd.DataFrame(
        {
            "amount €": (random.normal(size=rows) * 10.0 ** random.integers(5)).round(2),
            "place": pd.Categorical(random.choice(words, rows)),
            "count": np.where(np.arange(rows) % 7 == 3, np.nan, random.integers(-99, 9_999, rows)),
            "day": pd.date_range("2024-12-13", periods=rows, unit="us"),
        }
    ).iloc[:, random.permutation(4)]
    spelling = random.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"])
    text = frame.to_csv(
        sep=separator,
        decimal=decimal,
        index=False,
        quoting=int(quote_all),
        date_format=str(spelling),
        na_rep=random.choice(["", "n/a", "?"]),
        lineterminator=random.choice(["\n", "\r\n"]),
    )
    pd.testing.assert_frame_equal(read("A report\n\n" * title + text, encoding), frame)


@given(
    st.one_of(st.binary(max_size=200), st.text('ab1.,;" \n\t-/:%€', max_size=60).map(str.encode)),
    st.sampled_from([b"", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"]),
)
def test_any_bytes_give_a_table_or_a_reason(content, mark):
    try:
        assert read_table(mark + content, "t").frame.size
    except TableError as error:
        assert str(error)


def test_in_a_workbook_a_number_is_itself_and_text_like_1_234_is_asked_about():
    pd.DataFrame({"a": [1.234, 5.678], "b": ["1.234", "5.678"]}).to_excel(
        file := io.BytesIO(), index=False
    )
    with pytest.raises(AmbiguityError, match="“b”"):
        read_table(file.getvalue(), "t.xlsx")
    assert read_table(file.getvalue(), "t.xlsx", Reading(decimal=",")).frame.iloc[0].tolist() == [
        1.234,
        1234,
    ]


def test_a_header_of_two_rows_keeps_both():
    frame = read("Store,Size,,Sales\n,m2,staff,EUR\nA,50,3,900\nB,70,4,1200\nC,65,2,800\n")
    assert frame.columns.tolist() == ["Store", "Size m2", "Size staff", "Sales EUR"]


def test_padded_codes_are_categories_and_a_date_that_breaks_the_order_is_not_swapped():
    assert column("01067", "50667").tolist() == ["01067", "50667"]
    assert column("03/04/2025", "24/12/2023", date_order="month").isna().tolist() == [False, True]
