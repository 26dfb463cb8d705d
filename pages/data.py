"""Your data: load a table, see its columns, and say what to predict."""

from typing import Any

import streamlit as st

from lab.data import samples, summary
from lab.data.dataset import UnsuitableError
from lab.data.loaded import Loaded
from lab.data.recipes import Sample
from lab.data.roles import Roles
from lab.keeping import work
from lab.keeping.served import SERVED
from lab.player import component
from lab.text import _, literal, ngettext
from lab.widgets import (
    drawing,
    frame,
    keeping,
    language,
    models,
    onwards,
    overrules,
    role_picker,
    source,
    upload,
    visits,
)
from pages import catalogue

PREVIEW_ROWS = 200


def page() -> None:
    if scene := models.first_scene():
        st.switch_page(catalogue.page("model"), query_params={"scene": scene} | onwards.language())
    frame.heading(_("Your data"))
    left, right = st.columns(2, gap="medium")
    with st.container(key="gl-notices"):
        drawn = drawing.current()
    with left:
        upload.uploader()
    with right:
        _sample()
        drawing.choose(drawn)
    if drawn:
        drawing.surface(drawn, catalogue.page)
    if loaded := source.loaded():
        _show(loaded)
    elif visits.own().lost:
        upload.ask_again()
    elif not drawn:
        st.info(
            _("Until you load a table, each scene runs on a sample chosen to show its idea."),
            icon=":material/lightbulb:",
        )
    component.warm_up()


def _sample() -> None:
    titles, state = {name: name for name in SERVED} | samples.titles(), st.session_state
    kept: dict[str, Any] = {"on_change": _load_sample, "persist_state": "session"}
    code = st.selectbox(
        _("Or pick a table that is here") if SERVED else _("Or pick a sample"),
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
    elif code in SERVED:
        st.caption(_("Whoever started this server offers it to every visitor."))
    elif code:
        st.caption(samples.credit(state["sample"]))


def _load_sample() -> None:
    language.speak()
    state = st.session_state
    if (code := state["sample"]) in SERVED:
        work.restore(visits.own(), SERVED[code].work)
        upload.drop()
    elif code:
        sample = Sample(
            code, **{key: state[key] for key in ("rows", "noise", "seed") if key in state}
        )
        visits.own().load(Loaded(*sample.load(), sample))
        upload.drop()


def _show(loaded: Loaded) -> None:
    table = loaded.table
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(literal(table.name), anchor=False, width="stretch")
        keeping.offer(loaded)
    overrules.describe(table, table.notes)
    if loaded.upload:
        overrules.offer(table, loaded.upload, upload.read, "reading")
    chosen, advice = loaded.roles, loaded.advice(loaded.roles.target)
    with st.container():
        if chosen.guessed:
            role_picker.ask(loaded)
        else:
            role_picker.pick(loaded)
            _warn(advice, chosen)
            _lead_on(loaded)
    columns, preview = st.tabs([_("Columns"), _("First rows")])
    config: dict[str, Any] = {
        "column": _("Column"),
        "kind": _("Kind"),
        "missing": _("Missing"),
        "bars": st.column_config.BarChartColumn(_("Distribution"), y_min=0),
        "values": _("Values"),
        "role": _("Role"),
    }
    roles = {"role": [summary.role(name, chosen, advice) for name in table.frame.columns]}
    columns.dataframe(
        loaded.summary() if chosen.guessed else loaded.summary().assign(**roles),
        column_config=config,
        hide_index=True,
    )
    head = table.frame.head(PREVIEW_ROWS)
    preview.dataframe(head.set_axis(head.index + 1), placeholder="")


def _lead_on(loaded: Loaded) -> None:
    try:
        notes = loaded.dataset.notes
    except UnsuitableError as reason:
        st.warning(literal(str(reason)), icon=":material/warning:")
        return
    row = st.container(horizontal=True, vertical_alignment="center", key="gl-onwards")
    row.page_link(
        catalogue.page("compare"),
        label=_("Find the best model for this table"),
        icon=":material/compare_arrows:",
        query_params={"scene": "score"} | onwards.language(),
    )
    row.page_link(
        catalogue.page("gradient-descent"),
        label=_("Watch descent race on this table"),
        icon=":material/play_arrow:",
        query_params={"scene": "race", "play": "1"} | onwards.language(),
    )
    row.caption(literal(" ".join([_("Every page now uses this table."), *notes])))


def _warn(advice: dict[str, tuple[bool, str]], chosen: Roles) -> None:
    by_reason: dict[tuple[bool, str], list[str]] = {}
    for name, (off, why) in advice.items():
        if (name in chosen.left_out) <= off:
            by_reason.setdefault((name in chosen.left_out, why), []).append(name)
    said = []
    for (off, why), names in by_reason.items():
        words = (
            ngettext(
                "Switched off {columns}: {reason}.",
                "Switched off {columns}, each because {reason}.",
                len(names),
            )
            if off
            else ngettext(
                "Check {columns}: {reason}.", "Check {columns}, each because {reason}.", len(names)
            )
        )
        said.append(words.format(columns=", ".join(names[:6]) + "…" * (len(names) > 6), reason=why))
    if said:
        st.info(literal(" ".join(said)), icon=":material/policy:")
