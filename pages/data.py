"""Your data: load a table, see its columns, and say what to predict."""

from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.checks import MAX_CLASSES
from lab.data import roles, samples, summary
from lab.data.dataset import UnsuitableError
from lab.data.recipes import Sample
from lab.data.roles import Roles, Task
from lab.data.table import Kind, kind_of
from lab.text import _, literal
from lab.widgets import frame, language, source, upload
from lab.widgets.source import Loaded
from pages import catalogue

PREVIEW_ROWS = 200


def page() -> None:
    frame.heading(_("Your data"))
    left, right = st.columns(2, gap="medium")
    with left:
        upload.uploader()
    with right:
        _sample()
    if loaded := source.loaded():
        _show(loaded)
    else:
        st.info(
            _("Until you load a table, each scene runs on a sample chosen to show its idea."),
            icon=":material/lightbulb:",
        )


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
            samples.SIZES,
            samples.ROWS,
            key="rows",
            **kept,
        )
        noise.slider(_("Noise"), 0.0, 1.0, samples.NOISE, 0.05, key="noise", **kept)
        seed.slider(_("Random seed"), 0, 99, key="seed", **kept)
    elif code:
        st.caption(samples.credit(state["sample"]))


def _load_sample() -> None:
    language.speak()
    state = st.session_state
    if code := state["sample"]:
        sample = Sample(
            code, **{key: state[key] for key in ("rows", "noise", "seed") if key in state}
        )
        source.load(Loaded(*sample.load(), sample))
        upload.drop()


def _show(loaded: Loaded) -> None:
    table = loaded.table
    st.subheader(literal(table.name), anchor=False)
    size = _("{rows:,} rows × {columns:,} columns.").format(
        rows=len(table.frame), columns=table.frame.shape[1]
    )
    st.caption(literal(" ".join([size, upload.decided(table), *table.notes[:8]])))
    if loaded.upload:
        with st.expander(_("Change how the file is read"), type="compact"):
            upload.overrules(loaded, loaded.upload)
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
    if kind_of(column) is Kind.CATEGORY and column.nunique() > MAX_CLASSES:
        how.caption(
            _("It has more than {limit} classes, which is the limit.").format(limit=MAX_CLASSES)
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
