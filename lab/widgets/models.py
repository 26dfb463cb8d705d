"""The ways in to the model page: its uploaders, and Compare's buttons."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.navigation.page import Page

from lab.compare.contenders import BASELINE
from lab.compare.outcome import Outcome
from lab.compare.scores import Entry
from lab.data.loaded import Upload
from lab.models import formats, ours
from lab.models.reading import is_model
from lab.text import _, literal
from lab.widgets import controls, keeping, language, source, upload, visits


def uploader() -> None:
    """It takes a model, its table or both, and is then empty again."""
    key = upload.key("model")
    st.file_uploader(
        _("Open a saved model, or its table"),
        accept_multiple_files=True,
        key=key,
        on_change=lambda: _take(
            [Upload(own.name, own.getvalue()) for own in st.session_state[key]]
        ),
    )
    upload.refusal()


def _take(files: list[Upload]) -> None:
    """Of two tables, the second is the held-out one."""
    upload.drop()
    tables = [each for each in files if not is_model(each.content, each.name)]
    for file in [each for each in files if each not in tables][:1] + tables[:1]:
        upload.read(file)
        if "problem" in st.session_state:
            break
    if scene := first_scene():
        controls.open_scene(scene, ("lang",) if tables else ("lang", "data"))
    elif tables:
        controls.change({"data": None, "target": None, "row": None})
    for file in tables[1:2]:
        _hold(file)


def first_scene() -> str:
    """Where to go if a model has just been opened."""
    if not st.session_state.pop("model-arrived", False):
        return ""
    return "rounds" if visits.own().table else "forest"


def _hold(file: Upload | None) -> None:
    language.speak()
    if brought := (visit := visits.own()).model:
        visit.model = replace(brought, held=file)


def is_own_shown() -> bool:
    """The visitor's own model, which the page's sample will seldom fit."""
    return bool(visits.own().model) and st.query_params.get("of", "mine") == "mine"


def more() -> None:
    """Under the scene's own controls."""
    if brought := visits.own().model:
        keeping.offer(source.on_screen())
        if brought.held:
            _offer_to_close(brought.held, "close-held", lambda: _hold(None))
        elif is_own_shown():
            key = f"held-{brought.token}"
            label = _("A held-out table, with the same columns")
            st.file_uploader(label, key=key, on_change=lambda: _hold(upload.arrived(key)))
        _offer_to_close(brought.file, "close-model", _close)
    with st.expander(_("How to save a model")):
        for library, line in formats.SAVING.items():
            st.caption(library)
            st.code(line, wrap_lines=True)
        upload.promise()


def _offer_to_close(file: Upload, key: str, close: Callable[[], None]) -> None:
    label = literal(_("Close {name}").format(name=file.name))
    st.button(label, key, on_click=close, icon=":material/close:", type="tertiary")


def _close() -> None:
    visits.own().open(None)
    controls.open_scene(st.query_params.get("scene", ""), ("lang", "data"))


def offer(outcome: Outcome, page: Page) -> None:
    """Under a comparison: each contender's model, as trained on all the rows."""
    entries = [each for each in outcome.entries if each.final.contender != BASELINE]
    if not entries:
        return
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    row.caption(_("Look inside:"), width="content")
    for entry in entries:
        if row.button(literal(entry.name), f"inside-{entry.place}"):
            kept = controls.kept("lang", "data")
            st.switch_page(
                page, query_params={"scene": _hand(outcome, entry), "of": "compare"} | kept
            )


def _hand(outcome: Outcome, entry: Entry) -> str:
    final, job = entry.final, outcome.standing[entry.place].job
    inside = ours.of(final.contender, final.fitted, outcome.data, entry.name, job)
    note = _("This is Compare's model, trained on all the rows. Its held-out scores are there.")
    visits.own().typed["handed"] = replace(inside, notes=[note])
    return "rounds" if inside.rounds else "explain"
