"""Widgets whose value is kept elsewhere: in the address, or on the visit."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bound(key: str, value: object, heard: Callable[[Any], object]) -> dict[str, Any]:
    """The keywords that make a widget show `value`, and pass on whatever is chosen in its place."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: heard(st.session_state[key])}
