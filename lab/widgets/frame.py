"""What surrounds every page: the look, and a safe end to an unexpected error."""

import json
import logging
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab import logs, progress, text
from lab.text import _
from lab.widgets import language

HERE = Path(__file__).parent
QUICK = 0.4  # seconds; for a shorter run a progress bar would only flash, and hold up the picture


def dress(more_script: str) -> None:
    st.set_page_config(page_icon=str(HERE / "logo.svg"), layout="wide", initial_sidebar_state=280)
    if "play" not in st.query_params:
        st.session_state["played"] = False  # the next link that has it starts its scene
    st.logo(str(HERE / "logo.svg"))
    label = json.dumps(_("Settings, pages"), ensure_ascii=False)
    css = (HERE / "page.css").read_text(encoding="utf-8")
    st.html(f"<style>:root {{ --gl-menu: {label}; }} {css}</style>")
    # So that a screen reader takes the right voice, and Korean breaks between words.
    script = (
        f"<script>document.documentElement.lang = '{text.language.get()}'; {more_script}</script>"
    )
    st.container(key="gl-unseen").html(script, unsafe_allow_javascript=True)


def heading(title: str) -> DeltaGenerator:
    """The page's first line. Returns the room between its title and the language switch."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="gl-header"):
        st.title(title, anchor=False, width="content")
        room = st.container(horizontal=True, vertical_alignment="bottom", key="gl-about")
        language.switch()
    return room


def progress_bar(place: DeltaGenerator) -> progress.Listener:
    """It also ends a run whose visitor has left, or has asked for another."""
    due = time.monotonic() + QUICK

    @progress.paced
    def hear(share: float) -> None:
        st.session_state.get("language")  # Streamlit stops such a script here, and sends nothing
        if time.monotonic() > due:
            draw(round(share, 2))

    @lru_cache(maxsize=1)  # only a change is sent, or a long queue would make itself longer
    def draw(share: float) -> None:
        place.progress(float(share), _("Running the experiment…"))

    return hear


def guarded(run: Callable[[], None]) -> None:
    try:
        run()
    except Exception as error:
        logging.getLogger(__name__).error(logs.described(error))
        st.error(_("Something went wrong here. Your table is still loaded: try other settings."))
