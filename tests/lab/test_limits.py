"""Small files that unpack to something huge, read in a process with 2 GB to spend."""

import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lab.data import cells
from lab.data.reading import TableError, read_table
from tests.lab.awkward.files import zipped

READ = """
import sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 2**30, 2 * 2**30))
from lab.data.reading import TableError, read_table
try:
    print(read_table(sys.stdin.buffer.read(), "file").frame.shape)
except TableError as error:
    print(error)
"""


def workbook(cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def one_long_text_in_every_cell():
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 100_000))
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 32_000}</t></si></sst>",
    }
    old = zipfile.ZipFile(io.BytesIO(workbook({"A1": "a"})))
    return zipped(**{name: old.read(name) for name in old.namelist()} | parts)


def parquet(columns):
    pq.write_table(pa.table(columns), file := io.BytesIO(), store_schema=False)
    return file.getvalue()


def repeated(text, rows):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), [text])


@pytest.mark.parametrize(
    ("make", "answer"),
    [
        (lambda: workbook({"A1": "a", "XFD1048576": 1}), "2,000 columns"),
        (lambda: workbook({"A1": "a", "AZZ900000": 1}), "50,000,000 cells"),
        (one_long_text_in_every_cell, "1,000 MB"),
        (lambda: parquet({"a": np.zeros(2_000_001, bool)}), "2,000,000 rows"),
        (
            lambda: parquet(dict.fromkeys(map(str, range(60)), np.zeros(10**6, bool))),
            "50,000,000 cells",
        ),
        (lambda: parquet({"a": repeated("x" * 30_000, 10**6)}), "(1000000, 1)"),
        (lambda: b"a,b\n" + b"1,2\n" * 2_000_200, "2,000,000 rows"),
        (lambda: b"a,b\n" + b'"x\ny\nz",2\n' * 800_000, "(800000, 2)"),
        (lambda: gzip.compress(b"1,2\n" * 2**18) * 1_001, "1,000 MB"),
        (lambda: b"[" + b",".join(b'{"k%d":1}' % n for n in range(10**5)) + b"]", "2,000 columns"),
        (lambda: b"[" * 10**6, "JSON cannot be read"),
        (lambda: b"1" * (200 * 2**20 + 1), "200 MB"),
    ],
)
def test_a_limit_is_named(make, answer):
    run = subprocess.run(
        [sys.executable, "-c", READ],
        input=make(),
        capture_output=True,
        cwd=Path(__file__).parents[2],
        check=True,
    )
    assert answer in run.stdout.decode()


def test_lines_keep_their_numbers_across_pieces(monkeypatch):
    monkeypatch.setattr(cells, "PIECE", 256)
    body = b"a,b\n" + b"1,2\n" * 1_500
    assert read_table(body + b"3\n4,5\n", "a.csv").frame["a"].tolist()[-3:] == [1, 3, 4]
    with pytest.raises(TableError, match="Line 1502 has 3 cells"):
        read_table(body + b"3,4,5\n6,7\n", "a.csv")
    with pytest.raises(TableError, match="A line is longer"):
        read_table(body + b"3," + b"x" * 999 + b"\n", "a.csv")
