"""JSON, ARFF and packed files, and files that are no table."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.data.reading import TableError, read_table
from tests.lab.awkward.files import CLEAN, read, same, zipped

NAN = np.nan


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


def test_json_with_a_repeated_name_and_half_an_emoji():
    text = json.dumps({"columns": ["a", "a", "say"], "data": [[1, 2, "hi \ud83d"]] * 2})
    assert read(text).iloc[0].to_dict() == {"a": 1, "a (2)": 2, "say": "hi ?"}
