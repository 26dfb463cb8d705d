"""Which visit a page belongs to.

The browser holds only a random token, in a cookie that is set once there is an upload or a
deck. So a token that the server does not know means that a table has gone, unless it is marked.
"""

import re
from functools import partial

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lab import memory
from lab.stage.form import Tab
from lab.visit import Visit

VISITS: dict[tuple[str, str], Visit] = {}
NO_TABLE = ".deck"  # after the token


def _cookie() -> str:
    """All ports of a host share their cookies."""
    return f"gradient-lens-{st.get_option('server.port')}"


def _key(token: str) -> tuple[str, str]:
    """A page from another port would send the cookie too, but not from this origin."""
    return token, st.context.headers.get("Origin", "")


def _brought() -> str:
    """The token in the cookie, as it was when this page opened."""
    token = str(st.context.cookies.get(_cookie())).removesuffix(NO_TABLE)
    return token if re.fullmatch(r"[\w-]{43}", token, re.ASCII) else ""


def own() -> Visit:
    if "visit" not in st.session_state:
        had_table = st.context.cookies.get(_cookie()) == _brought() != ""
        st.session_state["visit"] = VISITS.get(_key(_brought())) or Visit(lost=had_table)
    memory.own.set((visit := st.session_state["visit"]).results)
    return visit


def tab() -> Tab:
    if not ((context := get_script_run_ctx()) and runtime.exists()):
        return Tab("", lambda: True)
    return Tab(
        context.session_id, partial(runtime.get_instance().is_active_session, context.session_id)
    )


def end(visit: Visit) -> None:
    visit.load(None)
    visit.model, visit.deck = None, ()
    for key in [key for key, each in list(VISITS.items()) if each is visit]:
        del VISITS[key]


def cookie_script() -> str:
    """JavaScript that brings the cookie up to date."""
    visit, name = own(), _cookie()
    path = "/" + st.get_option("server.baseUrlPath").strip("/")  # not for the host's other sites
    files = (visit.model and not visit.model.served) or (visit.table and not visit.table.origin)
    if files or visit.deck:
        value = visit.token + NO_TABLE * (not files)
        VISITS[_key(visit.token)] = visit
        secure = "(location.protocol === 'https:' ? '; secure' : '')"
        return f"document.cookie = '{name}={value}; path={path}; samesite=lax' + {secure}"
    # Only our own token is removed: a tab that was opened earlier may since have set another.
    ours = "|".join(filter(None, [visit.token, _brought()]))
    remove = f"document.cookie = '{name}=; path={path}; max-age=0'"
    return "" if visit.lost else f"if (/{ours}/.test(document.cookie)) {remove}"
