import base64
import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from lab.compare import jobs
from lab.widgets.visits import Visit


def _one_page(address):
    from importlib import import_module

    import streamlit as st

    from lab.widgets import language

    try:
        language.choose()
        import_module(f"pages.{address.replace('-', '_')}").page()
    except Exception as error:  # the app's own settings would hide it
        st.session_state["error"] = error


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


def channels(part):
    if isinstance(part, dict) and "size" in part and "data" in part:
        yield part
    elif isinstance(part, dict | list):
        for child in part.values() if isinstance(part, dict) else part:
            yield from channels(child)


def _check(scene):
    assert set(" ".join(scene["layout"]).split()) - {"."} == set(scene["panels"])
    for step in scene["steps"]:
        assert step["caption"]
        assert step["arithmetic"]
        assert not re.search(r"\bnan\b|(?<!%){\w*[}:]|∞", " ".join(step.values())), step
    quiz = scene["quiz"]
    assert 2 <= len(quiz["options"]) == len(set(quiz["options"])) <= 7
    assert 0 <= quiz["answer"] < len(quiz["options"])
    assert not re.search(
        r"\bnan\b|(?<!%){\w*[}:]|∞", " ".join([quiz["question"], quiz["because"]])
    ), quiz
    for channel in channels(scene["panels"]):
        values = np.frombuffer(base64.b64decode(channel["data"]), channel["type"])
        assert channel.get("hovered") or len(channel.get("at", scene["steps"])) == len(
            scene["steps"]
        )
        assert len(values) == channel["size"] * (max(channel.get("at", [0])) + 1)
    for panel in scene["panels"].values():
        go.Figure(panel.get("figure"))
        for mark in panel.get("marks", ()):
            assert len({channel["size"] for channel in channels(mark)} - {1}) <= 1, mark["kind"]
    assert len(json.dumps(scene)) < 3e6


@pytest.fixture
def check():
    return _check
