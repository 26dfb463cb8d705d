"""The uploader, and the questions that a file can raise."""

import streamlit as st
from streamlit.navigation.page import Page

from lab.compare.work import warm_up
from lab.data import roles
from lab.data.loaded import Loaded, Problem, Upload
from lab.data.reading import read_table
from lab.data.table import AmbiguityError, TableError
from lab.keeping import work
from lab.models.brought import bring
from lab.models.reading import ModelError, is_model
from lab.text import _, literal
from lab.widgets import language, onwards, overrules, visits


def key(name: str = "upload") -> str:
    return f"{name}-{st.session_state.get('uploads-dropped', 0)}"


def drop() -> None:
    """Empty the uploader, once something else has taken its file's place."""
    st.session_state["uploads-dropped"] = st.session_state.get("uploads-dropped", 0) + 1
    st.session_state.pop("problem", None)


def arrived(widget: str) -> Upload | None:
    file = st.session_state[widget]
    return Upload(file.name, file.getvalue()) if file else None


def read(file: Upload | None) -> None:
    """A table that is read again keeps its roles, as far as they still fit."""
    language.speak()
    st.session_state.pop("problem", None)
    if not file:
        return
    if is_model(file.content, file.name):
        _open_model(file)
        return
    old = (visit := visits.own()).table
    try:
        if old and old.upload and old.upload.content is file.content:
            table = read_table(file.content, file.name, file.asked)
            visit.load(Loaded(table, roles.carried(old.roles, old.table, table), upload=file))
        else:
            work.restore(visit, found := work.read(file))
            _announce(found)
    except TableError as error:
        st.session_state["problem"] = Problem(file, error.with_traceback(None))
    else:
        st.session_state["sample"] = None
        warm_up()


def _announce(found: work.Work) -> None:
    """What came back with saved work, but is not seen on the data page."""
    parts = {_("Compare"): found.line_up, _("Your model"): found.model, _("Deck"): found.deck}
    if pages := [name for name, own in parts.items() if own]:
        st.toast(
            _("Your saved work is back on these pages too: {pages}.").format(pages=", ".join(pages))
        )


def _open_model(file: Upload) -> None:
    """The tables stay as they are."""
    try:
        visits.own().open(bring(file.content, file.name))
    except ModelError as error:
        st.session_state["problem"] = Problem(file, TableError(str(error)))
    else:
        st.session_state["model-arrived"] = True
        drop()


def uploader() -> None:
    label = _("Upload a table (CSV, Excel, Parquet, JSON or ARFF, packed or not) or saved work")
    st.file_uploader(label, key=key(), on_change=lambda: read(arrived(key())))
    promise()
    refusal()


def promise() -> None:
    st.caption(
        _("Your file is never saved or shared. It goes two minutes after you close the app.")
    )


def refusal() -> None:
    """Why the last file was not loaded, if it was not."""
    if problem := st.session_state.get("problem"):
        explain(problem, read)
        overrules.sheets(problem.upload, problem.error.sheets, None, read, "refused")


def explain(problem: Problem, again: overrules.Again) -> None:
    file, error = problem.upload, problem.error
    if not isinstance(error, AmbiguityError):
        message = _("{name} was not loaded. {reason}").format(name=file.name, reason=error)
        st.error(literal(message), icon=":material/error:")
        return
    st.warning(literal(str(error)), icon=":material/help:")
    choices = st.container(horizontal=True)
    for answer, words in error.choices.items():
        choices.button(words, on_click=again, args=(overrules.changed(file, error.topic, answer),))


def ask_again(data_page: Page | None = None) -> None:
    """In place of anything that would have shown the visitor's table."""
    st.warning(
        _(
            "Your table is gone: the app was restarted, or its pages were closed for over two "
            "minutes. Please upload the file again."
        ),
        icon=":material/hourglass_disabled:",
    )
    if data_page:
        row = st.container(horizontal=True, vertical_alignment="center")
        row.page_link(
            data_page,
            label=_("Upload it again"),
            icon=":material/upload:",
            query_params=onwards.language(),
        )
        row.button(_("Go on with the samples"), on_click=visits.own().load, args=(None,))
