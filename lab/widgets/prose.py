"""What stands under a scene: its questions, its idea, its maths and its code."""

import inspect
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from lab.player.channels import Json
from lab.stage import glossary
from lab.stage.topic import Code, sections
from lab.text import _
from lab.widgets import quiz


def explain(scene: str, folder: Path, code: Code | None, sent: Json | None) -> None:
    if sent:
        quiz.offer(scene, sent, {f"idea-{scene}": True, "maths": False, "code": False})
    st.subheader(_("How it works"), anchor="more")
    idea, maths = sections(folder)
    if code:  # the player is there to explain the terms
        idea[1], maths[1] = glossary.marked(idea[1]), glossary.marked(maths[1])
    st.expander(idea[0], True, key=f"idea-{scene}", on_change="rerun").markdown(idea[1])
    # Formulas and coloured code hold up the first picture, so they are sent only when opened.
    if (box := st.expander(maths[0], key="maths", on_change="rerun")).open:
        box.markdown(maths[1])
    if code and (box := st.expander(_("The code"), key="code", on_change="rerun")).open:
        box.caption(_("These are the functions that just ran."))
        box.code("\n\n".join(map(_source, code)))


def _source(part: Callable[..., object]) -> str:
    """Under its full name, since several learners have a `step` and each schedule a `__call__`."""
    body = inspect.cleandoc("\n" + inspect.getsource(part))
    return f"# {part.__module__}.{part.__qualname__}\n{body}"
