"""Draw a control whose answer stays out of the address."""

from collections.abc import Callable

import streamlit as st

from lab.stage.controls import Asked, Changes
from lab.widgets import language

LONGEST = 200


def draw(own: Asked, change: Callable[[Changes], None]) -> None:
    # Another value makes another widget, so a rerun never undoes what is being typed.
    key = f"asked-{own.key}-{hash(repr((own.label, own.value, own.options)))}"

    def answered() -> None:
        language.speak()
        # Streamlit also calls this for a new widget, if the run that made it was cut short.
        if (answer := st.session_state[key]) != own.value:
            change(own.does(answer[:LONGEST].strip()))

    if own.options:
        codes, words = list(own.options), own.options.__getitem__
        place = codes.index(own.value) if own.value in codes else 0
        st.selectbox(own.label, codes, place, words, key, own.help, on_change=answered)
    else:
        st.text_input(
            own.label, own.value, key=key, help=own.help, autocomplete="off", on_change=answered
        )
