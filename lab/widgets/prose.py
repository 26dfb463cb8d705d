"""What stands under a scene: its idea, its maths, its code, and a prediction to try."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from lab.stage.topic import Code
from lab.text import _, language, literal


def explain(folder: Path, code: Code | None, quiz: Mapping[str, Any] | None) -> None:
    st.subheader(_("How it works"), anchor="more")
    lesson = (folder / f"{language.get()}.md").read_text(encoding="utf-8")
    idea, maths = (section.split("\n", 1) for section in lesson.split("## ")[1:])
    st.expander(idea[0], expanded=True).markdown(idea[1])
    # Formulas and coloured code hold up the first picture, so they are sent only when opened.
    if (box := st.expander(maths[0], key="maths", on_change="rerun")).open:
        box.markdown(maths[1])
    if code and (box := st.expander(_("The code"), key="code", on_change="rerun")).open:
        box.caption(_("These are the functions that just ran."))
        box.code("\n\n".join(map(_source, code)))
    if quiz:
        with st.expander(_("Try this"), expanded=True):
            _ask(**quiz)


def _source(part: Callable[..., object]) -> str:
    """Under its full name, since several learners have a `step` and each schedule a `__call__`."""
    body = inspect.cleandoc("\n" + inspect.getsource(part))
    return f"# {part.__module__}.{part.__qualname__}\n{body}"


def _ask(question: str, options: Sequence[str], answer: int, because: str) -> None:
    """Another run is another question. A class may predict aloud, so Reveal needs no choice."""
    key = f"quiz-{hash((question, because))}"
    guess = st.radio(
        literal(question), range(len(options)), None, lambda n: literal(options[n]), key
    )
    if not st.button(_("Reveal"), key=f"{key}-reveal", icon=":material/visibility:"):
        return
    if guess == answer:
        st.success(literal(_("Right. {because}").format(because=because)), icon=":material/check:")
    else:
        words = _("The answer: {answer}. {because}")
        st.info(literal(words.format(answer=options[answer], because=because)))
    back = _("Back to the picture")
    st.markdown(f"[{back}&nbsp;↑](#picture)")
