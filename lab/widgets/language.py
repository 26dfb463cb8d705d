"""Which language a visitor reads: the address says, else their last choice, else their browser."""

import streamlit as st

from lab import text


def choose() -> None:
    browser = (st.context.locale or "").split("-")[0].lower()
    wishes = st.query_params.get("lang"), st.session_state.get("language"), browser, "en"
    code = st.session_state["language"] = next(each for each in wishes if each in text.LANGUAGES)
    # Streamlit empties the address between pages, and a reload must not change the language.
    if {code, browser} & (text.LANGUAGES.keys() - {"en"}) and st.query_params.get("lang") != code:
        st.query_params["lang"] = code
    speak()


def speak() -> None:
    """Callbacks and fragments start on threads of their own, and must call this first."""
    text.language.set(st.session_state.get("language", "en"))


def switch() -> None:
    """Each language is named in its own words, for those who cannot read the present one."""
    others = [each for each in text.LANGUAGES.items() if each[0] != text.language.get()]
    for place, (code, name) in enumerate(others):
        st.button(
            name,
            key=f"gl-language-{place}",  # the same button in any language, to keep the focus
            on_click=st.query_params.update,
            args=({"lang": code},),
            icon=":material/language:",
            type="tertiary",
        )
