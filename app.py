"""Start Gradient Lens: `streamlit run app.py`."""

import streamlit as st

from lab.player import assets
from lab.widgets import frame, language, privacy, source
from pages import catalogue


def main() -> None:
    privacy.note_visitor()
    language.choose()
    frame.guarded(source.translate)
    frame.dress()
    pages = [catalogue.page(address) for address in catalogue.entries()]
    frame.guarded(st.navigation(pages, position="top").run)


app = st.App(main, routes=assets.routes(), lifespan=privacy.lifespan)
