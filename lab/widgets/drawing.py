"""Draw your own data. The address holds the drawing, so that a reload does not lose it."""

from collections.abc import Callable

import streamlit as st
from streamlit.navigation.page import Page

from lab.data import drawing as drawings
from lab.data.drawing import Drawing
from lab.data.loaded import Loaded
from lab.data.recipes import Drawn
from lab.player import pads
from lab.player.component import Setting, play
from lab.stage import pad
from lab.stage.topic import Event
from lab.text import _, language
from lab.widgets import binding, controls, onwards, upload, visits

KEY = "drawing"
CLOSED = "off"


def current() -> Drawing | None:
    """The address's drawing, else the one that is loaded. A usable one becomes the table."""
    loaded, state = visits.own().table, st.session_state
    if loaded and state.get("drawn-beside", _table()) != _table():  # another table has come
        controls.change({KEY: None})
    mine = loaded.origin.drawing if loaded and isinstance(loaded.origin, Drawn) else None
    code = st.query_params.get(KEY)
    drawn = drawings.read(code) if code else mine
    if code not in (None, CLOSED) and not drawn:
        st.warning(damaged())
    if drawn and drawn != mine and not (loaded and loaded.upload) and (mine or not drawn.lack):
        _use(drawn)
    state["drawn-beside"] = _table()
    return drawn


def damaged() -> str:
    return _("The drawing in this link is damaged or cut short, so it was not opened.")


def _table() -> int:
    """Only its identity is kept, so that nothing here holds on to an upload."""
    loaded = visits.own().table
    return id(loaded.table) if loaded else 0


def _use(drawn: Drawing) -> None:
    if (old := visits.own().table) and old.upload:
        upload.drop()
    visits.own().load(None if drawn.lack else Loaded(*drawn.load(), Drawn(drawn)))
    st.session_state["sample"] = None


def choose(drawn: Drawing | None) -> None:
    """Each kind keeps its points while the other is open."""
    kept: dict[str, Drawing] = st.session_state.setdefault("drawings", {})
    if drawn:
        kept[drawn.kind] = drawn

    def chosen(kind: str | None) -> None:
        controls.change({KEY: kept.get(kind, Drawing(kind)).code if kind else CLOSED})

    kinds = {"classes": _("Paint classes"), "curve": _("Sketch a curve")}
    bound = binding.bound("drawing-kind", drawn.kind if drawn else None, chosen)
    st.segmented_control(_("Or draw your own"), list(kinds), format_func=kinds.__getitem__, **bound)


def surface(drawn: Drawing, page: Callable[[str], Page]) -> None:
    def redraw(event: Event) -> None:
        kind, _mark, code = event.code.partition("_")
        if kind == drawn.kind:
            controls.change({KEY: drawn.redrawn(code).code}, surely=True)

    picture, beside = st.columns([3, 1], gap="medium")
    with picture:
        # The same run for the same drawing, or the player would start afresh at every rerun.
        scene = pads.encode(*pad.for_drawing(drawn)) | {"id": f"{hash(drawn)}{language.get()}"}
        play(scene, "gl-drawing", Setting(KEY, _("Drawing")), redraw)
    if drawn.lack:
        return
    with beside:
        if (loaded := visits.own().table) and loaded.upload:
            st.caption(_("Your file is still the table that every page uses."))
            st.button(_("Use the drawing instead"), on_click=_use, args=(drawn,), type="primary")
            return
        st.caption(_("See what learns it:"))
        for address, name, label in (
            ("trees", "depth", _("One tree")),
            ("adaboost", "vote", page("adaboost").title),
            ("gbm", "residuals", _("Gradient boosting")),
            ("compare", "watch", _("All of them, side by side")),
        ):
            onwards.link(page(address), label, {"scene": name})
