"""The run for edited points, fetched directly. `web/shortcut.js` is the other end.

A rerun of the page keeps the browser busy for longer than most runs take. So it comes afterwards,
and finds the run remembered.
"""

import json
import secrets
from collections.abc import Callable
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response

from lab import crowd, memory, progress
from lab.data.dataset import UnsuitableError
from lab.player.channels import Json
from lab.text import language

# With no encoding named, Streamlit would compress it while all other visitors wait.
HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}


class OvertakenError(Exception):
    """The visitor has edited again."""


class Shortcut:
    """One tab's. It lasts as long as the tab's session, and is never for an upload."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe()
        self.visitor: memory.Memory | None = None
        self.run: Callable[[str], Json] | None = None
        self.language, self.may_travel, self.latest = "", False, ""

    def answer(self, code: str) -> Json | None:
        def stop_if_overtaken(_share: float) -> None:
            if self.latest != code:
                raise OvertakenError

        self.latest = code
        language.set(self.language)
        memory.own.set(self.visitor)  # by which a crowd is counted
        crowd.may_travel.set(self.may_travel)
        progress.listener.set(stop_if_overtaken)
        try:
            return self.run(code) if self.run else None
        except (UnsuitableError, OvertakenError):
            return None


_OPEN = WeakValueDictionary[str, Shortcut]()


def offer(run: Callable[[str], Json]) -> str:
    """The token with which this tab's player can have `run` called on its edits."""
    own: Shortcut = st.session_state.setdefault("shortcut", Shortcut())
    own.run, own.visitor = run, memory.own.get()
    own.language, own.may_travel = language.get(), crowd.may_travel.get()
    _OPEN[own.token] = own
    return own.token


def serve(request: Request) -> Response:
    """No content leaves it to the page, which can say what is wrong."""
    own = _OPEN.get(request.headers.get("Lens-Token", ""))
    if not (scene := own and own.answer(request.query_params.get("edits", ""))):
        return Response(status_code=204, headers=HEADERS)
    return Response(json.dumps(scene), 200, HEADERS, "application/json")
