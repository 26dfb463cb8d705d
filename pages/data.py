"""Your data: load a table, see its columns, and say what to predict."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from lab.data import roles, samples, summary
from lab.data.dataset import UnsuitableError
from lab.data.reading import read_table
from lab.data.roles import Roles, Task
from lab.data.table import AmbiguityError, Kind, TableError, kind_of
from lab.text import _, literal
from lab.widgets import source
from lab.widgets.source import Loaded
from pages import catalogue

PREVIEW_ROWS = 200


def page() -> None:
    st.title(_("Your data"), anchor=False)
    upload, sample = st.columns(2, gap="medium")
    with upload:
        _upload()
    with sample:
        _sample()
    if loaded := source.loaded():
        _show(loaded)
    else:
        st.info(
            _("Until you load a table, each scene runs on a sample chosen to show its idea."),
            icon=":material/lightbulb:",
        )


def _upload_key() -> str:
    """A new key empties the uploader, once a sample has taken the file's place."""
    return f"upload-{st.session_state.get('samples_picked', 0)}"


def _upload() -> None:
    label = _("Upload a table: CSV, TSV, Excel or Parquet")
    file = st.file_uploader(label, key=_upload_key(), on_change=_read, args=({},))
    st.caption(
        _("Your file stays in this app's memory for this visit only. It is never saved or shared.")
    )
    problem = st.session_state.get("problem")
    if file and problem:
        _explain(file, *problem)


def _read(answers: dict[str, str]) -> None:
    file = st.session_state[_upload_key()]
    st.session_state["problem"] = None
    if file is None:
        return
    try:
        table = read_table(file.getvalue(), file.name, answers)
    except TableError as error:
        st.session_state["problem"] = (error.with_traceback(None), answers)
    else:
        source.load(Loaded(table, roles.suggest(table)))
        st.session_state.update(sample=None, answers=answers)


def _explain(file: UploadedFile, error: TableError, answers: dict[str, str]) -> None:
    if isinstance(error, AmbiguityError):
        st.warning(literal(str(error)), icon=":material/help:")
        choices = st.container(horizontal=True)
        for answer, words in error.choices.items():
            choices.button(words, on_click=_read, args=(answers | {error.topic: answer},))
    else:
        message = _("{name} was not loaded. {reason}").format(name=file.name, reason=error)
        st.error(literal(message), icon=":material/error:")


def _sample() -> None:
    titles, state = samples.titles(), st.session_state
    kept: dict[str, Any] = {"on_change": _load_sample, "persist_state": "session"}
    code = st.selectbox(
        _("Or pick a sample"),
        list(titles),
        index=None,
        format_func=titles.__getitem__,
        placeholder=_("Real and made-up tables"),
        key="sample",
        **kept,
    )
    if code in samples.MADE_UP:
        size, noise, seed = st.columns(3)
        size.select_slider(
            _("Rows"),
            (20, 50, 100, 200, 500, 1_000, 5_000, 20_000, 100_000),
            samples.ROWS,
            key="rows",
            **kept,
        )
        noise.slider(_("Noise"), 0.0, 1.0, samples.NOISE, 0.05, key="noise", **kept)
        seed.slider(_("Random seed"), 0, 99, key="seed", **kept)
    elif code:
        st.caption(samples.credit(state["sample"]))


def _load_sample() -> None:
    state = st.session_state
    if code := state["sample"]:
        shape = (
            state.get("rows", samples.ROWS),
            state.get("noise", samples.NOISE),
            state.get("seed", 0),
        )
        source.load(Loaded(*samples.load(code, *shape), sample=code))
        state["samples_picked"] = state.get("samples_picked", 0) + 1


def _show(loaded: Loaded) -> None:
    table = loaded.table
    st.subheader(literal(table.name), anchor=False)
    size = _("{rows:,} rows × {columns:,} columns.").format(
        rows=len(table.frame), columns=table.frame.shape[1]
    )
    st.caption(literal(" ".join([size, *table.notes[:8]])))
    chosen = _pick_roles(loaded)
    if chosen != loaded.roles:
        source.load(loaded := replace(loaded, roles=chosen))
    advice = loaded.advice(chosen.target)
    _warn(advice, chosen)
    try:
        notes = loaded.dataset.notes
    except UnsuitableError as reason:
        st.warning(literal(str(reason)), icon=":material/warning:")
    else:
        onwards = st.container(horizontal=True, vertical_alignment="center", key="gl-onwards")
        onwards.page_link(
            catalogue.page("gradient-descent"),
            label=_("Watch descent race on this table"),
            icon=":material/play_arrow:",
            query_params={"scene": "race", "play": "1"},
        )
        onwards.caption(literal(" ".join([_("Every page now uses this table."), *notes])))
    columns, preview = st.tabs([_("Columns"), _("First rows")])
    config: dict[str, Any] = {
        "column": _("Column"),
        "kind": _("Kind"),
        "missing": _("Missing"),
        "bars": st.column_config.BarChartColumn(_("Distribution"), y_min=0),
        "values": _("Values"),
        "role": _("Role"),
    }
    columns.dataframe(
        loaded.summary().assign(
            role=[summary.role(name, chosen, advice) for name in table.frame.columns]
        ),
        column_config=config,
        hide_index=True,
    )
    head = table.frame.head(PREVIEW_ROWS)
    preview.dataframe(head.set_axis(head.index + 1), placeholder="")


def _warn(advice: dict[str, tuple[bool, str]], chosen: Roles) -> None:
    by_reason: dict[tuple[bool, str], list[str]] = {}
    for name, (off, why) in advice.items():
        if (name in chosen.left_out) <= off:
            by_reason.setdefault((name in chosen.left_out, why), []).append(name)
    words = _("Check {columns}: {reason}."), _("Switched off {columns}: {reason}.")
    said = [
        words[off].format(columns=", ".join(names[:6]) + "…" * (len(names) > 6), reason=why)
        for (off, why), names in by_reason.items()
    ]
    if said:
        st.info(literal(" ".join(said)), icon=":material/policy:")


def _pick_roles(loaded: Loaded) -> Roles:
    frame, now, key = loaded.table.frame, loaded.roles, f"roles-{loaded.number}"
    what, how, without = st.columns([1, 1, 1.2], gap="medium")
    names = list(frame.columns)
    target = what.selectbox(
        _("Column to predict"), names, names.index(now.target), key=f"{key}-target"
    )
    column, same = frame[target], target == now.target
    words = {Task.NUMBER: _("Number"), Task.BINARY: _("Yes/no"), Task.MULTICLASS: _("Many classes")}
    possible = roles.tasks(column) or [Task.NUMBER]
    task = how.segmented_control(
        _("Predict it as"),
        possible,
        default=now.task if same else roles.suggest_task(column),
        required=True,
        format_func=words.__getitem__,
        key=f"{key}-task-{names.index(target)}",
    )
    positive = None
    if task is Task.BINARY and column.nunique() > 2:
        if kind_of(column) is Kind.CATEGORY:
            levels = column.value_counts().index[:200].tolist()
            place = levels.index(now.positive) if same and now.positive else 0
            positive = how.selectbox(
                _("Count as yes"), levels, place, key=f"{key}-yes-{names.index(target)}"
            )
        else:
            how.caption(_("Yes means above the median."))
    before, after = (
        {name for name, (off, _why) in loaded.advice(each).items() if off}
        for each in (now.target, target)
    )
    off = now.left_out if same else now.left_out - before | after
    others = [name for name in names if name != target]
    left_out = without.multiselect(
        _("Columns to leave out"),
        others,
        [name for name in others if name in off],
        placeholder=_("None"),
        key=f"{key}-out-{names.index(target)}",
    )
    return Roles(target, task, frozenset(left_out), positive)
