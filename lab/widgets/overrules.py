"""Say how a file was read, and let the visitor overrule each decision."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from lab.data import decoding
from lab.data.loaded import Upload
from lab.data.table import Kind, Table, kind_of
from lab.text import _, literal
from lab.widgets import binding

Again = Callable[[Upload], None]  # reads the file as it is now asked for
SHOWN = 6  # notes; the rest fold away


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
    return {"day": _("day first"), "month": _("month first"), "year": _("year first")}


def describe(table: Table, notes: Sequence[str], named: bool = False) -> None:
    size = _("{rows:,} rows × {columns:,} columns.").format(
        rows=len(table.frame), columns=table.frame.shape[1]
    )
    st.caption(literal(" ".join([f"{table.name}:" * named, size, _decided(table)])))
    if lines := [f"- {literal(note)}" for note in notes]:
        with st.container(key=f"gl-notes-{named}", gap=None):
            st.markdown("\n".join(lines[:SHOWN]))
            if rest := lines[SHOWN:]:
                with st.expander(
                    _("More notes: {count:,}").format(count=len(rest)), type="compact"
                ):
                    st.markdown("\n".join(rest))


def _decided(table: Table) -> str:
    reading = table.reading
    if reading.header is None:
        return ""
    parts = [
        _("sheet “{sheet}”").format(sheet=reading.sheet) if reading.sheet else "",
        decoding.NAMES.get(reading.encoding or "", (reading.encoding or "").upper()),
        _separators().get(reading.separator or ""),
        _("header in row {row}").format(row=reading.header) if reading.header else _("no header"),
        _marks().get(reading.decimal or ""),
        _orders().get(reading.date_order or ""),
    ]
    return _("Read as: {choices}.").format(choices=", ".join(filter(None, parts)))


def changed(file: Upload, topic: str, value: Any) -> Upload:
    return replace(file, asked=replace(file.asked, **{topic: value}))


def _bound(
    file: Upload, again: Again, key: str, topic: str, value: Any, convert: Callable[[Any], Any]
) -> dict[str, Any]:
    def heard(chosen: Any) -> None:
        # As one file replaces another, Streamlit also calls this for the old one's idle widgets.
        if chosen != value:
            again(changed(file, topic, convert(chosen)))

    return binding.bound(f"{key}-{topic}", value, heard)


def sheets(file: Upload, names: Sequence[str], chosen: str | None, again: Again, key: str) -> None:
    if len(names) > 1:
        chosen = next((each for each in (chosen, file.asked.sheet) if each in names), None)
        bound = _bound(file, again, key, "sheet", chosen, str)
        st.selectbox(_("Sheet"), names, None, placeholder=_("Choose…"), width=320, **bound)


def offer(table: Table, file: Upload, again: Again, key: str, kinds: bool = True) -> None:
    asked = file.asked

    def bound(topic: str, value: Any, convert: Any = lambda chosen: chosen) -> dict[str, Any]:
        return _bound(file, again, key, topic, value, convert)

    def pick(topic: str, label: str, options: dict[str, str]) -> None:
        every = {"": _("Automatic")} | options
        row.selectbox(
            label,
            list(every),
            format_func=every.__getitem__,
            **bound(topic, getattr(asked, topic) or "", lambda code: code or None),
        )

    with st.container(key=f"gl-sheets-{key}"):
        sheets(file, table.sheets, table.reading.sheet, again, key)
    with st.expander(_("Change how the file is read"), type="compact"):
        row = st.container(horizontal=True)
        if table.reading.encoding:
            pick("encoding", _("Encoding"), decoding.NAMES)
        if table.reading.separator:
            pick("separator", _("Separator"), _separators())
        if table.reading.header is not None:
            row.number_input(
                _("Header row (0 for none)"),
                0,
                value=None,
                placeholder=_("Automatic"),
                **bound("header", asked.header),
            )
            st.toggle(
                _("Keep rows that look like units, totals or notes"),
                **bound("keep_asides", asked.keep_asides),
            )
        pick("decimal", _("Numbers"), _marks())
        pick("date_order", _("Dates"), _orders())
        st.text_input(
            _("Other codes that mean missing, with semicolons between"),
            placeholder=_("None yet. For example, -999; unknown"),
            **bound(
                "missing",
                "; ".join(asked.missing),
                lambda text: tuple(filter(None, map(str.strip, text.split(";")))),
            ),
        )
        if kinds:
            which, what = st.columns(2)
            name = which.selectbox(_("Change the kind of"), list(table.frame), key=f"{key}-column")
            words = {Kind.NUMBER: _("Number"), Kind.CATEGORY: _("Category"), Kind.DATE: _("Date")}
            what.segmented_control(
                _("Its kind"),
                list(words),
                format_func=words.__getitem__,
                required=True,
                **bound(
                    "kinds",
                    kind_of(table.frame[name]),
                    lambda kind: {**asked.kinds, str(name): kind},
                ),
            )
