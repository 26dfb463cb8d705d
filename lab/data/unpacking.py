"""Take a table's file out of a .gz or a .zip, within the limit on its unpacked size."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from typing import NamedTuple

from lab.data.table import TableError, check_unpacked
from lab.text import _

GZIP_MARK, ZIP_MARK = b"\x1f\x8b", b"PK\x03\x04"
TABLES = r"(?i).*\.(csv|tsv|tab|txt|data?|train|test|xlsx?|xlsm|parquet|arff|json|jsonl|ndjson)"
ASIDES = r"(?i)(.*/)?(\.|__MACOSX/|readme|licen[cs]e).*"
PIECE = 2**24
DAMAGE = zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError


class File(NamedTuple):
    content: bytes
    name: str
    others: tuple[str, ...] = ()  # all the tables of its zip, if there are several


def unpacked(content: bytes, name: str, wanted: str | None) -> File:
    """From a zip, the table that is wanted, or else the largest. Other files stay as they are."""
    try:
        if content.startswith(GZIP_MARK):
            return File(_gunzipped(content), re.sub(r"(?i)\.gz$", "", name))
        if content.startswith(ZIP_MARK) and not name.lower().endswith(".xlsx"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a document's
                return _member(archive, wanted)
    except DAMAGE:
        raise TableError(
            _("This packed file cannot be opened. It may be damaged or have a password.")
        ) from None
    return File(content, name)


def _gunzipped(content: bytes) -> bytes:
    file = gzip.GzipFile(fileobj=io.BytesIO(content))
    while file.read(PIECE):  # measured first, so that a refusal costs no memory
        check_unpacked(file.tell())
    return gzip.decompress(content)


def _member(archive: zipfile.ZipFile, wanted: str | None) -> File:
    sizes = {
        each.filename: each.file_size
        for each in archive.infolist()
        if re.fullmatch(TABLES, each.filename) and not re.fullmatch(ASIDES, each.filename)
    }
    if not sizes:
        raise TableError(_("This zip holds no table: no CSV, Excel, Parquet, JSON or ARFF file."))
    name = wanted if wanted and wanted in sizes else max(sizes, key=sizes.__getitem__)
    check_unpacked(sizes[name])
    with archive.open(name) as member:
        return File(member.read(sizes[name]), name, tuple(sizes) if len(sizes) > 1 else ())
