"""What one browser has brought and computed. It outlasts a reload, and all its tabs share it.

The browser holds only a random token, in a cookie that is set once there is an upload. So a
token that the server does not know means that a table has gone.
"""

import re
import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from lab.compare.jobs import Desk
from lab.data.loaded import Loaded, Upload
from lab.recent import Recent


class Answer(NamedTuple):
    """How the visitor wants the rows split, and the columns that they had been asked about."""

    column: str | None
    suspects: frozenset[str]


@dataclass(eq=False, repr=False)
class Visit:
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    table: Loaded | None = None
    lost: bool = False  # this browser had a table
    second: Upload | None = None  # to predict for
    line_up: str = ""
    splits: dict[str, Answer] = field(default_factory=dict)  # by table
    results: Recent = field(default_factory=lambda: Recent(24))
    desk: Desk = field(default_factory=Desk)

    def load(self, table: Loaded | None) -> None:
        """What came of another file goes with it."""
        old, new = (each.upload if each else None for each in (self.table, table))
        if old and not (new and new.content is old.content):
            self.second, self.splits, self.results = None, {}, Recent(24)
            self.desk.clear()
        self.table, self.lost = table, False

    def end(self) -> None:
        self.load(None)
        self.second = None
        self.desk.clear()
        for key in [key for key, visit in list(VISITS.items()) if visit is self]:
            del VISITS[key]


VISITS: dict[tuple[str, str], Visit] = {}


def _cookie() -> str:
    return (
        f"gradient-lens-{st.get_option('server.port')}"  # all ports of a host share their cookies
    )


def _key(token: str) -> tuple[str, str]:
    """A page from another port would send the cookie too, but not from this origin."""
    return token, st.context.headers.get("Origin", "")


def _brought() -> str:
    """The token in the cookie, as it was when this page opened."""
    token = str(st.context.cookies.get(_cookie()))
    return token if re.fullmatch(r"[\w-]{43}", token, re.ASCII) else ""


def own() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = VISITS.get(_key(_brought())) or Visit(lost=bool(_brought()))
    return st.session_state["visit"]


def cookie_script() -> str:
    """JavaScript that brings the cookie up to date."""
    visit, name = own(), _cookie()
    if visit.table and visit.table.upload:
        VISITS[_key(visit.token)] = visit
        secure = "(location.protocol === 'https:' ? '; secure' : '')"
        return f"document.cookie = '{name}={visit.token}; path=/; samesite=lax' + {secure}"
    # Only our own token is removed: a tab that was opened earlier may since have set another.
    ours = "|".join(filter(None, [visit.token, _brought()]))
    remove = f"if (/{ours}/.test(document.cookie)) document.cookie = '{name}=; path=/; max-age=0'"
    return "" if visit.lost else remove
