"""From JSON or ARFF to cells. These name their own columns, so there is no layout to find."""

import csv
import json
import re
from itertools import chain
from typing import Any

import pandas as pd

from lab.data.layout import unique_names
from lab.data.numbers import spelt
from lab.data.table import Kind, TableError, check_size
from lab.text import _

ATTRIBUTE = r"""(?im)^[ \t]*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\S)"""


def is_json(text: str, name: str) -> bool:
    begins = re.match(r'\s*(\[\s*[\[{]|\{\s*"[^"]*"\s*:)', text[:5_000])
    return bool(begins) or name.lower().endswith((".json", ".jsonl", ".ndjson"))


def from_json(text: str, one_will_do: bool) -> pd.DataFrame:
    """A list of records, a record a line, or columns as pandas saves them."""
    check_size(0, 0, text.count(",") // 2)  # before the parser makes an object of each
    try:
        try:
            found = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            found = [json.loads(line) for line in text.split("\n") if line.strip()]
        rows = [_flat(record) for record in _records(found)]
    except (ValueError, RecursionError):
        raise TableError(_("This JSON cannot be read. It may be damaged or cut short.")) from None
    if isinstance(found, dict) and len(rows) == 1 and not one_will_do:  # such as a server's error
        raise TableError(_no_table())
    names = list(dict.fromkeys(chain.from_iterable(rows)))
    check_size(len(rows), len(names))
    return pd.DataFrame({name: [row.get(name, "") for row in rows] for name in names}, dtype="str")


def _records(found: Any) -> list[dict[str, Any]]:
    if isinstance(found, list) and found and all(isinstance(each, dict) for each in found):
        return found
    if isinstance(found, list) and len(found) > 1 and all(isinstance(each, list) for each in found):
        named = all(isinstance(name, str) for name in found[0])
        names = (
            unique_names(found[0])
            if named
            else [f"{n}" for n in range(1, max(map(len, found)) + 1)]
        )
        return [dict(zip(names, row, strict=True)) for row in found[named:]]
    if isinstance(found, dict) and found:
        parts = list(found.values())
        if all(isinstance(found.get(key), list) for key in ("columns", "data")):
            return _records([list(map(str, found["columns"])), *found["data"]])
        lists = [
            each for each in parts if isinstance(each, list) and each and isinstance(each[0], dict)
        ]
        if lists and "cells" not in found:  # a notebook's are no rows
            return _records(max(lists, key=len))
        if all(isinstance(each, list) and len(each) == len(parts[0]) for each in parts):
            return [dict(zip(found, row, strict=True)) for row in zip(*parts, strict=True)]
        if all(isinstance(each, dict) and each.keys() == parts[0].keys() for each in parts):
            if all(map(str.isdecimal, found)) and not all(map(str.isdecimal, parts[0])):
                return parts
            return [{name: found[name][row] for name in found} for row in parts[0]]
        if not any(isinstance(each, list | dict) for each in parts):
            return [found]
    raise TableError(_no_table())


def _no_table() -> str:
    return _("This JSON holds no table. It should be a list of records, one for each row.")


def _flat(record: dict[str, Any], within: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            cells |= _flat(value, f"{within}{name}.")
        elif value is not None or not within:
            cells[_whole(within + name)] = "" if value is None else _whole(spelt(value).strip())
    return cells


def _whole(text: str) -> str:
    """A text that was cut short can end in half an emoji, which pandas cannot hold."""
    return text.encode(errors="replace").decode()


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?i)(\s*%.*\n)*\s*@relation\b", text[:200_000]))


def from_arff(text: str) -> tuple[pd.DataFrame, dict[int, Kind]]:
    """The cells, and the places of the columns that are declared to be categories."""
    head, *data = re.split(r"(?im)^[ \t]*@data\b.*$", text, maxsplit=1)
    declared = re.findall(ATTRIBUTE, head)
    lines = [
        line for line in map(str.strip, "".join(data).split("\n")) if line[:1] not in ("", "%")
    ]
    check_size(len(lines), len(declared))
    if any(line[0] == "{" for line in lines):
        raise TableError(_("This ARFF file is sparse, which we do not read. Save it as CSV."))
    quote = re.search(r"""(?m)(?:^|,) *(["'])""", "".join(data))
    try:
        rows = list(
            csv.reader(
                lines, quotechar=quote[1] if quote else "'", escapechar="\\", skipinitialspace=True
            )
        )
    except csv.Error:
        raise TableError(_("This ARFF file cannot be read. It may be damaged.")) from None
    for number, row in enumerate(rows, 1):
        if len(row) < len(declared) or any(row[len(declared) :]):
            message = _("Row {row} of the data has {found} cells, but the header names {expected}.")
            raise TableError(message.format(row=number, found=len(row), expected=len(declared)))
    cells = pd.DataFrame(
        [[cell.strip() for cell in row[: len(declared)]] for row in rows],
        columns=[name.strip("'\"") for name, _type in declared],
        dtype="str",
    )
    return cells, {n: Kind.CATEGORY for n, (_name, kind) in enumerate(declared) if kind == "{"}
