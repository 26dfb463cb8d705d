"""The uploader, the questions that a file can raise, and the ways to overrule how it was read."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from lab.data import roles
from lab.data.reading import read_table
from lab.data.table import AmbiguityError, Kind, Table, TableError, kind_of
from lab.text import _, literal
from lab.widgets import language, source
from lab.widgets.source import Loaded, Upload

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp949": "CP949",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "gb18030": "GB 18030",
}


@dataclass(frozen=True)
class Problem:
    upload: Upload
    error: TableError


def _key() -> str:
    return f"upload-{st.session_state.get('uploads-dropped', 0)}"


def drop() -> None:
    """Empty the uploader, once something else has taken its file's place."""
    st.session_state["uploads-dropped"] = st.session_state.get("uploads-dropped", 0) + 1
    st.session_state.pop("problem", None)


def _read(upload: Upload) -> None:
    """A table that is read again keeps its roles, as far as they still fit."""
    language.speak()
    st.session_state.pop("problem", None)
    try:
        table = read_table(upload.content, upload.name, upload.asked)
    except TableError as error:
        st.session_state["problem"] = Problem(upload, error.with_traceback(None))
        return
    old, chosen = source.loaded(), roles.suggest(table)
    if (
        old
        and old.upload
        and old.upload.content is upload.content
        and list(old.table.frame) == list(table.frame)
    ):
        target = table.frame[old.roles.target]
        fits = old.roles.task in roles.tasks(target)
        chosen = replace(
            old.roles, task=old.roles.task if fits else roles.suggest_task(target), positive=None
        )
    source.load(Loaded(table, chosen, upload=upload))
    st.session_state["sample"] = None


def uploader() -> None:
    def arrived() -> None:
        st.session_state.pop("problem", None)
        if file := st.session_state[_key()]:
            _read(Upload(file.name, file.getvalue()))

    st.file_uploader(_("Upload a table: CSV, TSV, Excel or Parquet"), key=_key(), on_change=arrived)
    st.caption(
        _("Your file stays in this app's memory for this visit only. It is never saved or shared.")
    )
    if problem := st.session_state.get("problem"):
        _explain(problem.upload, problem.error)


def _explain(upload: Upload, error: TableError) -> None:
    if not isinstance(error, AmbiguityError):
        message = _("{name} was not loaded. {reason}").format(name=upload.name, reason=error)
        st.error(literal(message), icon=":material/error:")
        return
    st.warning(literal(str(error)), icon=":material/help:")
    choices = st.container(horizontal=True)
    for answer, words in error.choices.items():
        choices.button(words, on_click=_change, args=(upload, error.topic, answer))


def _change(upload: Upload, topic: str, value: Any) -> None:
    _read(replace(upload, asked=replace(upload.asked, **{topic: value})))


def _separators() -> dict[str, str]:
    return {
        ",": _("commas"),
        ";": _("semicolons"),
        "\t": _("tabs"),
        "|": _("bars"),
        " ": _("spaces"),
    }


def _marks() -> dict[str, str]:
    return {".": _("decimal point"), ",": _("decimal comma")}


def _orders() -> dict[str, str]:
    return {"day": _("day first"), "month": _("month first")}


def decided(table: Table) -> str:
    """What reading decided, in a line."""
    reading = table.reading
    if reading.header is None:
        return ""
    parts = [
        _("sheet “{sheet}”").format(sheet=reading.sheet)
        if reading.sheet
        else ENCODINGS.get(reading.encoding or "", (reading.encoding or "").upper()),
        _separators().get(reading.separator or ""),
        _("header in row {row}").format(row=reading.header) if reading.header else _("no header"),
        _marks().get(reading.decimal or ""),
        _orders().get(reading.date_order or ""),
    ]
    return _("Read as: {choices}.").format(choices=", ".join(filter(None, parts)))


def overrules(loaded: Loaded, upload: Upload) -> None:
    table, asked = loaded.table, upload.asked

    def bound(topic: str, value: Any, convert: Any = lambda chosen: chosen) -> dict[str, Any]:
        st.session_state[key := f"reading-{topic}"] = value
        return {
            "key": key,
            "on_change": lambda: _change(upload, topic, convert(st.session_state[key])),
        }

    def pick(topic: str, label: str, options: dict[str, str]) -> None:
        every = {"": _("Automatic")} | options
        row.selectbox(
            label,
            list(every),
            format_func=every.__getitem__,
            **bound(topic, getattr(asked, topic) or "", lambda code: code or None),
        )

    row = st.container(horizontal=True)
    if table.reading.separator:
        pick("encoding", _("Encoding"), ENCODINGS)
        pick("separator", _("Separator"), _separators())
    if len(table.sheets) > 1:
        pick("sheet", _("Sheet"), {name: name for name in table.sheets})
    if table.reading.header is not None:
        row.number_input(
            _("Header row (0 for none)"),
            0,
            value=None,
            placeholder=_("Automatic"),
            **bound("header", asked.header),
        )
        pick("decimal", _("Numbers"), _marks())
        pick("date_order", _("Dates"), _orders())
        st.toggle(
            _("Keep rows that look like units, totals or notes"),
            **bound("keep_asides", asked.keep_asides),
        )
    st.text_input(
        _("Other codes that mean missing, with semicolons between"),
        placeholder=_("None yet. For example, -999; unknown"),
        **bound(
            "missing",
            "; ".join(asked.missing),
            lambda text: tuple(filter(None, map(str.strip, text.split(";")))),
        ),
    )
    which, what = st.columns(2)
    names = list(table.frame)
    name = which.selectbox(_("Change the kind of"), names, key="reading-column")
    kinds = {Kind.NUMBER: _("Number"), Kind.CATEGORY: _("Category"), Kind.DATE: _("Date")}
    what.segmented_control(
        _("Its kind"),
        list(kinds),
        format_func=kinds.__getitem__,
        required=True,
        **bound(
            "kinds", kind_of(table.frame[name]), lambda kind: dict(asked.kinds) | {str(name): kind}
        ),
    )
