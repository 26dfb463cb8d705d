"""A clean file, and small ones with one kind of trouble each."""

import io
import zipfile

import openpyxl
import pandas as pd

from lab.data.reading import Reading, read_table

CLEAN = """town,area,rent
Aachen,58.5,1210
Bonn,71.25,940
Aachen,102,1650
Bonn,44.5,720
Celle,80,880
"""


def read(text, encoding="utf-8", **answers):
    return read_table(text.encode(encoding), "table.csv", Reading(**answers)).frame


def table(*cells, name="value", **asked):
    text = f"key;{name}\n" + "".join(f"k;{cell}\n" for cell in cells)
    return read_table(text.encode(), "t.csv", Reading(**asked))


def column(*cells, **asked):
    return table(*cells, **asked).frame["value"]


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
