import json
from functools import cache

import pytest
from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest

from lab.compare import jobs
from lab.visit import Visit


def _one_page(address):
    from importlib import import_module

    import streamlit as st

    from lab.widgets import language

    try:
        language.choose()
        import_module(f"pages.{address.replace('-', '_')}").page()
    except Exception as error:  # the app's own settings would hide it
        st.session_state["error"] = error


# Or each new AppTest would read the metadata of every installed package.
manifest_scanner.scan_component_manifests = cache(manifest_scanner.scan_component_manifests)


@pytest.fixture
def visit():
    """Run a page without a browser. Returns the app, and the scene that it sent to the player."""

    def run(address, table=None, **query):
        app = AppTest.from_function(_one_page, args=(address,), default_timeout=120)
        app.query_params.update(query)
        if table:
            app.session_state["visit"] = Visit(table=table)
        app.run()
        if "visit" in app.session_state and (asked := app.session_state["visit"].desk.jobs):
            jobs.progress(list(asked.values()), patience=300)
            app.run()
        if "error" in app.session_state:
            raise app.session_state["error"]
        players = app.get("bidi_component")
        if not players:
            return app, None
        proto = players[0].proto
        return app, json.loads(proto.json or proto.mixed.json, parse_constant=pytest.fail)["scene"]

    return run
