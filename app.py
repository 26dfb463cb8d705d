"""Start Gradient Lens: `streamlit run app.py`."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from lab.compare import workers
from lab.keeping import served
from lab.player import assets
from lab.stage import glossary, topic
from lab.widgets import frame, language, privacy, source, visits
from pages import catalogue


def main() -> None:
    privacy.note_visitor()
    language.choose()
    frame.guarded(source.translate)
    frame.dress(visits.cookie_script())
    pages = {title: list(map(catalogue.page, own)) for title, own in catalogue.groups().items()}
    frame.guarded(st.navigation(pages, position="top").run)


@asynccontextmanager
async def lifespan(server: object) -> AsyncIterator[None]:
    for address in catalogue.entries():
        for name in getattr(catalogue.module(address), "SCENES", ()):
            topic.load(address, name)
    glossary.marked("")  # or each of the first visitors would compile its patterns
    gc.freeze()  # or all visitors would wait while each collection walks the imports
    # The thread that sends pages waits this long after every message, while another computes.
    sys.setswitchinterval(0.001)
    async with privacy.lifespan(server):
        yield
    workers.LIGHT.close()
    workers.HEAVY.close()


print(served.serve(sys.argv[1:]), flush=True)
app = st.App(main, routes=assets.routes(), lifespan=lifespan)
