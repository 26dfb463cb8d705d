"""Headers, merged cells, padding, and the rows that are no data."""

import numpy as np
import pandas as pd
import pytest

from lab.data.reading import read_table
from tests.lab.awkward.files import CLEAN, read, same, workbook

NAN = np.nan
HEADER, BODY = CLEAN.split("\n", 1)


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


def test_a_total_loss_is_no_subtotal_though_a_flag_adds_up():
    rows = "Total loss,5,0\nTotal loss,7,0\nMinor,2,1\nTotal loss,6,1\nMinor,1,0\n"
    assert read("damage,cost,fraud\n" + rows)["cost"].tolist() == [5, 7, 2, 6, 1]


def test_an_unquoted_line_far_below_quoted_ones_keeps_its_cells():
    assert read('"a,b"\n' + '"1,2"\n' * 70 + "3,4\n").iloc[-1].tolist() == [3, 4]


@pytest.mark.parametrize("cell", ["1 234,5", "1\xa0234,5", "1234,5 €"])
def test_decimal_commas_are_no_separators_where_there_is_no_header(cell):
    assert read(f"{cell};{cell}\n" * 2).to_numpy().tolist() == [[1234.5, 1234.5]] * 2
