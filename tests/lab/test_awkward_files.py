"""Each kind of trouble that people's files have, against what a person would read in them."""

import gzip
import io
import json
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.data import dates, features, roles
from lab.data.reading import Reading, TableError, read_table
from lab.data.table import Kind, kind_of
from tests.lab.test_reading import CLEAN, read

NAN = np.nan
HEADER, BODY = CLEAN.split("\n", 1)


def table(*cells, name="value", **asked):
    text = f"key;{name}\n" + "".join(f"k;{cell}\n" for cell in cells)
    return read_table(text.encode(), "t.csv", Reading(**asked))


def same(content, name, expected=CLEAN, **asked):
    content = content.encode() if isinstance(content, str) else content
    found = read_table(content, name, Reading(**asked))
    pd.testing.assert_frame_equal(found.frame, read(expected))
    return found


def workbook(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("separator", " \t,")
@pytest.mark.parametrize("title", ["", "Rents\n"])
@pytest.mark.parametrize("names", ["12345", "vwxyz"])
def test_a_header_one_cell_short_is_over_row_names(separator, title, names):
    rows = "".join(f'"{name}",{row}\n' for name, row in zip(names, BODY.split(), strict=True))
    frame = read(title + f"{HEADER}\n{rows}".replace(",", separator))
    pd.testing.assert_frame_equal(frame.iloc[:, 1:], read(CLEAN))


def test_a_last_name_that_is_blank_or_rows_that_end_in_a_separator_shift_nothing():
    assert list(read("id,a,\n1,5,7\n2,6,8\n")) == ["id", "a", "column 3"]
    assert read("id,a\n1,5,\n2,6,\n").to_dict("list") == {"id": [1, 2], "a": [5, 6]}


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


def test_long_ids_are_kept_apart_but_large_amounts_are_numbers():
    ids = [str(10**18 + n) for n in range(9)]
    assert table(*ids).frame["value"].tolist() == ids
    assert table(10**15, 2 * 10**17).frame["value"].tolist() == [1e15, 2e17]


def test_merged_cells_are_filled_in_and_a_merged_title_is_a_title():
    rows = [
        ["Rents"],
        ["town", "area", "rent"],
        ["Bonn", 5, 9],
        [None, 6, 8],
        ["Celle", 7, 6],
        [None, 8, 5],
    ]
    found = same(
        workbook(rows, "A1:C1", "A3:A4", "A5:A6"),
        "t.xlsx",
        "town,area,rent\nBonn,5,9\nBonn,6,8\nCelle,7,6\nCelle,8,5\n",
    )
    assert found.notes[0] == "Filled in 2 merged cells."


@pytest.mark.parametrize(
    "content",
    [
        workbook(
            [
                ["id", "Before", None, "After", None],
                [None, "w", "p", "w", "p"],
                *[[n, 2, 3, 4, 5] for n in (1, 2, 3)],
            ],
            "A1:A2",
            "B1:C1",
            "D1:E1",
        ),
        b",Before,,After,\nid,w,p,w,p\n1,2,3,4,5\n2,2,3,4,5\n",
        b"id,Before,Before,After,After\n,w,p,w,p\n1,2,3,4,5\n2,2,3,4,5\n",
        b"Trial 7\n,Before,Before,After,After\nid,w,p,w,p\n1,2,3,4,5\n2,2,3,4,5\n",
    ],
    ids=range(4),
)
def test_two_header_rows_are_joined(content):
    frame = read_table(content, "t").frame
    assert list(frame) == ["id", "Before w", "Before p", "After w", "After p"]
    assert frame.iloc[0].tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\nWhere,How large,How dear\n,m2,EUR\ntext,number,number\n{BODY}",
        "Rents\n" + CLEAN.replace("Bonn,44", f"Rents\n{HEADER}\nBonn,44"),
        "North\n\n" + CLEAN.replace("Bonn,44", f"Total,9,9\n\nSouth\n\n{HEADER.upper()}\nBonn,44"),
        f"{HEADER}\n,m2,EUR\n" + BODY.replace("Bonn,44", f"{HEADER}\n,m2,EUR\nBonn,44"),
        CLEAN + "\nOwners\nname,age,flats\nAda,50,2\nBo,60,3\n",
    ],
)
def test_descriptions_and_second_headers_are_left_out_with_a_note(text):
    assert any("Left out" in note for note in same(text, "t.csv").notes)


def test_questions_under_a_header_of_words_only_are_left_out_but_an_odd_first_row_stays():
    body = "".join(f"{'ab'[n % 2]},{'cde'[n % 3]},{'fg'[n % 5 > 1]}\n" for n in range(30))
    assert len(read("Q1,Q2,Q3\nWho?,How?,Why?\n{ID1},{ID2},{ID3}\n" + body)) == 30
    assert len(read("town,area,rent\nBonn,unknown,unknown\n" + BODY * 5)) == 26


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "   ").replace("Bonn   71", "Bonn\t71"),
        CLEAN.replace(",", "\t").replace("Celle\t", "Celle\t\t"),
        CLEAN.replace(",", ";").replace("\n", ",,,\n"),
        CLEAN.replace("\n", ";;;\n"),
        CLEAN.replace(",", "\t").replace("\n", ",,\n"),
        "town;area;rent,\nAachen;58,5;1210\nBonn;71,25;940\nAachen;102;1650,\nBonn;44,5;720\nCelle;80;880,\n",
    ],
)
def test_stray_tabs_and_padding_make_no_columns(text):
    same(text, "t.txt")


def test_aligned_numbers_before_a_tab():
    frame = read(
        '18.0   8   307.0\t"ford torino"\n15.5   6   ?    \t"amc rebel sst"\n'
        '9.0    4   97.0 \t"vw"\n'
    )
    assert frame.iloc[1].tolist()[:2] + frame.iloc[1].tolist()[3:] == [15.5, 6, "amc rebel sst"]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "lines"])
def test_json_as_pandas_saves_it(orient):
    how = {"orient": "records", "lines": True} if orient == "lines" else {"orient": orient}
    same(read(CLEAN).to_json(**how, **{"index": False} if orient == "table" else {}), "t.json")


def test_nested_json_is_flattened_and_its_numbers_are_numbers():
    text = json.dumps(
        {"page": 1, "rows": [{"a": {"b": 1.234}, "c": "5 kg"}, {"a": {"b": 5.678}, "c": None}]}
    )
    np.testing.assert_equal(
        read_table(text.encode(), "t").frame.to_dict("list"), {"a.b": [1.234, 5.678], "c": [5, NAN]}
    )


def test_arff():
    text = (
        "% x\n@RELATION r\n@attribute 'in town' {0,1}\n@attribute name string\n"
        "@ATTRIBUTE n REAL\n@data\n% y\n1, 'O\\'Hara, J', 2.5\n0,?,?\n"
    )
    frame = read_table(text.encode(), "t").frame
    assert frame.iloc[0].to_dict() == {"in town": "1", "name": "O'Hara, J", "n": 2.5}
    assert frame.isna().sum().tolist() == [0, 1, 1]


def test_a_zip_offers_its_tables_and_their_sheets():
    assert same(gzip.compress(CLEAN.encode()), "t.csv.gz").name == "t.csv.gz"
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for sheet in ("one", "two"):
            read(CLEAN).to_excel(writer, sheet_name=sheet, index=False)
    members = {
        "README.txt": "x" * 99_999,
        "d/a.csv": CLEAN,
        "__MACOSX/d/._a.csv": "",
        "b.xlsx": book.getvalue(),
    }
    assert same(content := zipped(**members), "t.zip").sheets == (
        "d/a.csv",
        "b.xlsx › one",
        "b.xlsx › two",
    )
    for sheet in ("d/a.csv", "b.xlsx › two"):
        assert same(content, "t.zip", sheet=sheet).reading.sheet == sheet


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\n<!doctype html><title>Sign in, please</title>", "web page"),
        (b"<html>\n<body>1,2</body></html>", "web page"),
        (b'<?xml version="1.0"?>\n<a>1,2</a>', "document"),
        (b"%PDF-1.7\n1 0 obj\n", "not text"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 5\n", "LFS"),
        (
            b"Dear all,\n\nthe figures are late, sorry.\nI will send them on Monday.\nYours\nAda\n",
            "not a table",
        ),
        (
            b"import os\n\ndef main(a, b):\n    return os.path.join(a, b)\n\nmain('x', 'y')\n",
            "not a table",
        ),
        (b'{"name": "app", "scripts": {"a": "b"}}', "no table"),
        (b'[{"a": 1}, {"a"', "cut short"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged"),
        (zipped(**{"a.png": "x"}), "no table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_by_name(content, reason):
    with pytest.raises(TableError, match=reason):
        read_table(content, "t.csv")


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


@given(
    st.integers(0, 10**6),
    st.sampled_from([",.", ";,", "\t."]),
    st.sampled_from(["", "gz", "zip", "json", "R", "twice"]),
)
def test_a_random_table_of_awkward_columns_reads_back(seed, dialect, wrapping):
    random = np.random.default_rng(seed)
    rows, (separator, decimal) = int(random.integers(12, 40)), dialect
    weights, minutes = random.integers(100, 9_999, rows) / 100, random.integers(1_440, size=rows)
    born = pd.Timestamp("1950-01-13") + pd.to_timedelta(
        np.append(0, random.integers(15_000, size=rows - 1)), "D"
    )
    ids = [str(10**18 + n) for n in random.integers(9, size=rows)]
    clock = random.choice(["{:02}:{:02}", "{}h {}m"])
    written = pd.DataFrame(
        {
            "weight": [f"{each:.2f} kg".replace(".", decimal) for each in weights],
            "start": [clock.format(*divmod(each, 60)) for each in minutes],
            "born": born.strftime(
                str(random.choice(["%Y%m%d", "%d/%m/%y", "%m/%d/%y", "%d-%b-%y"]))
            ),
            "account": ids,
        },
        index=[f"r{n}" for n in range(rows)],
    ).iloc[:, random.permutation(4)]
    text = written.to_csv(sep=separator, index=wrapping == "R", index_label=False)
    header, *lines = text.splitlines(keepends=True)
    content = {
        "gz": gzip.compress(text.encode()),
        "zip": zipped(**{"t.csv": text}),
        "json": written.to_json(orient="records").encode(),
        "twice": "".join(["One\n", header, *lines[:6], "\nTwo\n", header, *lines[6:]]).encode(),
    }.get(wrapping, text.encode())
    frame = read_table(content, "t").frame
    assert frame["weight"].tolist() == pytest.approx(weights)
    assert (60 * frame["start"]).tolist() == pytest.approx(minutes)
    assert (frame["born"].tolist(), frame["account"].tolist()) == (born.tolist(), ids)


@given(
    st.text('01.,;:"{}[]<>%@ \n\thmkg/-', max_size=50),
    st.sampled_from(["", "[{", "a,b\n", "@relation r\n@attribute a real\n@data\n"]),
)
def test_any_text_gives_a_table_or_a_reason(text, start):
    try:
        assert read_table((start + text).encode(), "t").frame.size
    except TableError as error:
        assert str(error)


DAYS = pd.date_range("2024-01-01", periods=60)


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


@pytest.mark.parametrize("index", [False, True])
def test_aligned_columns_with_blanks_and_spaces_in_cells(index):
    frame = pd.DataFrame(
        {
            "city": ["New York", "Paris", "San Luis Obispo"],
            "age": [31, NAN, 40],
            "t": [1.5, -2.25, 10],
        }
    )
    found = read_table(frame.to_string(index=index, na_rep="").encode(), "t.txt").frame
    assert found["city"].tolist() == frame["city"].tolist()
    np.testing.assert_equal(found[["age", "t"]].to_numpy(), frame[["age", "t"]].to_numpy())


def test_lines_that_are_each_one_quoted_cell():
    same("".join(f'"{line}"\n' for line in CLEAN.splitlines()), "t.csv")


def test_years_under_group_names_are_names():
    found = read("Region,Sales,,Cost,\n,2022,2023,2022,2023\nN,1,2,3,4\nS,5,6,7,8\n")
    assert list(found) == ["Region", "Sales 2022", "Sales 2023", "Cost 2022", "Cost 2023"]
    assert len(found) == 2


def test_subtotals_go_and_a_firm_called_total_stays():
    rows = "N,1,3\nN,2,3\nN Total,3,6\nS,4,1\nS,6,1\nS Total,10,2\nE,7,5\nTotal SA,9,8\nE,1,1\n"
    assert read("who,sales,n\n" + rows)["sales"].tolist() == [1, 2, 4, 6, 7, 9, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"message": "Not Found", "status": "404"}', "holds no table"),
        ("INSERT INTO t VALUES (0, 'a', 0);\n" * 5, "is code"),
        ("x = f(a, 0, 1)\n" * 5, "is code"),
        ("h,w,kind\n1,2,a\n3,4,b\nh,kind,w\n5,a,6\n", "line 4 the names come again"),
    ],
)
def test_what_would_make_a_nonsense_table_is_refused(text, cause):
    with pytest.raises(TableError, match=cause):
        read(text)
