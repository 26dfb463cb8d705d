"""A prediction to make. Asking it hides the answer, in the picture and in the prose."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from lab.player.component import Cue
from lab.text import _, literal

Asked = Mapping[str, Any]  # a Quiz, as it is sent to the player


def is_open(scene: str) -> bool:
    return bool(st.session_state.get(f"asking-{scene}"))


def cue(scene: str, quiz: Asked | None) -> Cue | None:
    """Where the question wants the player: before the answer, and after Reveal at it."""
    if not quiz or not is_open(scene):
        return None
    reveals = _reveals(quiz)
    return Cue(f"{_key(quiz)}-{reveals}", quiz["before"], quiz["shown" if reveals else "before"])


def ask(scene: str, quiz: Asked, folded: Mapping[str, bool]) -> None:
    """`folded` names the boxes of prose to close meanwhile, and whether each opens again after.

    A class may predict aloud, so Reveal needs no choice.
    """

    def toggled() -> None:
        st.session_state["revealed"] = {}
        for box, reopens in folded.items():
            st.session_state[box] = reopens and not is_open(scene)

    def reveal() -> None:
        st.session_state["revealed"] = {key: _reveals(quiz) + 1}

    key, options = _key(quiz), quiz["options"]
    box = st.expander(_("Try this"), key=f"asking-{scene}", on_change=toggled)
    if not box.open:
        return
    guess = box.radio(
        literal(quiz["question"]),
        range(len(options)),
        None,
        lambda n: literal(options[n]),
        key,
        horizontal=True,
    )
    row = box.container(horizontal=True, vertical_alignment="center")
    row.button(_("Reveal"), key=f"{key}-reveal", on_click=reveal, icon=":material/visibility:")
    if not _reveals(quiz):
        return
    if guess == quiz["answer"]:
        words = _("Right. {because}").format(because=quiz["because"])
        row.success(literal(words), icon=":material/check:")
    else:
        words = _("The answer: {answer}. {because}")
        row.info(literal(words.format(answer=options[quiz["answer"]], because=quiz["because"])))


def _key(quiz: Asked) -> str:
    """Another run is another question."""
    return f"quiz-{hash((quiz['question'], quiz['because']))}"


def _reveals(quiz: Asked) -> int:
    return int(st.session_state.get("revealed", {}).get(_key(quiz), 0))
