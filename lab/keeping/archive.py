"""The saved-work file: a zip of the files as they were uploaded, and JSON that says the rest.

People keep these files, so a change to `Contents` must read every earlier version.
docs/keeping.md describes each field.
"""

import io
import re
import zipfile
from collections.abc import Mapping
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from lab.data import decoding, separators, unpacking
from lab.data.roles import Task
from lab.data.table import MAX_BYTES, MAX_ROWS, Reading, TableError, check_bytes
from lab.deck.slide import Slide
from lab.text import _

VERSION = 1
INDEX = "gradient-lens.json"
MAX_INDEX = 4 * 2**20


class File(Struct, frozen=True):
    name: str
    path: str  # in the zip
    asked: Reading = msgspec.field(default_factory=Reading)
    decided: Reading = msgspec.field(default_factory=Reading)

    def __post_init__(self) -> None:
        for own in (self.asked, self.decided):
            if not (
                own.encoding in (None, *decoding.UNICODE, *decoding.WINDOWS)
                and own.separator in (None, *separators.SEPARATORS)
                and 0 <= (own.header or 0) <= MAX_ROWS
                and own.decimal in (None, ".", ",")
                and own.date_order in (None, "day", "month", "year")
            ):
                raise ValueError("no such way to read a file")


class Roles(Struct, frozen=True):
    columns: list[str]
    target: str
    task: Task
    left_out: list[str] = []
    positive: str | None = None
    guessed: bool = False


class Split(Struct, frozen=True):
    column: str | None
    suspects: list[str]


class Contender(Struct, frozen=True):
    learner: str
    settings: dict[str, bool | int | float | str]  # all of them, since defaults may change
    trials: int = 0


class Contents(Struct, frozen=True):
    version: Literal[1]
    table: File | str | None = None  # or what a link would call a sample or a drawing
    roles: Roles | None = None
    split: Split | None = None
    line_up: list[Contender] = []
    tuned: list[Contender] = []
    deciding: str = ""
    second: File | None = None
    model: File | None = None
    held: File | None = None  # rows that the model was not trained on
    matched: dict[str, str] = {}  # the table's column for the model's, as the user answered
    deck: list[Slide] = []
    decision: dict[str, str] = {}  # the threshold, its costs and the class to catch, as in a link


class _Head(Struct):
    version: int


class Archive(NamedTuple):
    contents: Contents
    files: Mapping[str, bytes]  # by path


def path(folder: str, name: str) -> str:
    """A name that unpacks inside its folder, on any system."""
    return f"{folder}/{re.sub(r'[^-.() 0-9A-Za-z가-힣]', '_', name)[-100:].strip('. ') or folder}"


def write(archive: Archive) -> bytes:
    index = msgspec.json.format(msgspec.json.encode(archive.contents))
    with zipfile.ZipFile(whole := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
        for name, content in {INDEX: index, **archive.files}.items():
            out.writestr(name, content)
    return whole.getvalue()


def read(content: bytes) -> Archive | None:
    """None for any other file."""
    if not content.startswith(unpacking.ZIP_MARK):
        return None
    check_bytes(len(content))
    try:
        packed = zipfile.ZipFile(io.BytesIO(content))
        # A zip that was unpacked and packed again has gained a folder.
        found = [name for name in packed.namelist() if name.rpartition("/")[2] == INDEX]
        return _unpacked(packed, found[0].removesuffix(INDEX)) if found else None
    except (*unpacking.DAMAGE, KeyError, msgspec.DecodeError):
        if INDEX.encode() not in content:
            return None
        raise damaged() from None


def damaged() -> TableError:
    return TableError(_("This saved work is damaged. Try another copy of the file."))


def _unpacked(packed: zipfile.ZipFile, folder: str) -> Archive:
    def member(name: str, most: int) -> bytes:
        check_bytes(size := packed.getinfo(folder + name).file_size, most)
        with packed.open(folder + name) as file:
            return file.read(size)

    index = member(INDEX, MAX_INDEX)
    if (version := msgspec.json.decode(index, type=_Head).version) > VERSION:
        message = _(
            "This work was saved by a newer Gradient Lens, in version {version} of the format. "
            "Update the app to open it."
        )
        raise TableError(message.format(version=version))
    contents = msgspec.json.decode(index, type=Contents)
    paths = [each.path for each in msgspec.structs.astuple(contents) if isinstance(each, File)]
    return Archive(contents, {each: member(each, MAX_BYTES) for each in paths})
