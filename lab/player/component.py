"""Put an encoded scene on the page, and hear its clicks and drags."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import streamlit as st

from lab.player import assets
from lab.text import _

LOADER = """
export default async function (component) {
  const { mount } = await import(`${location.origin}${component.data.assets}/player/main.js`);
  return mount(component);
}
"""


@dataclass(frozen=True)
class Event:
    """`item` is the clicked item; `shares` are places along the axes, from 0 to 1."""

    item: int
    step: int
    shares: tuple[float, ...]


Listeners = Mapping[str, Callable[[Event], None]]


def play(
    scene: Mapping[str, Any],
    key: str,
    *,
    listeners: Listeners | None = None,
    mode: Literal["scene", "autoplay", "loop", "poster"] = "scene",
) -> bool:
    """Whether it was just clicked. It keeps its place for as long as `key` stays the same."""

    def dispatch() -> None:
        heard = st.session_state[key].get("event") or {}
        shares = tuple(float(share) for share in heard.get("shares", ()))
        if (listen := (listeners or {}).get(heard.get("name", ""))) and all(
            map(math.isfinite, shares)
        ):
            listen(Event(int(heard.get("item", 0)), int(heard.get("step", 0)), shares))

    # Registered on each run, since every Streamlit runtime keeps its own registry.
    component = st.components.v2.component(
        "gradient_lens_player",
        js=LOADER,
        css=(assets.WEB / "player.css").read_text(encoding="utf-8"),
        isolate_styles=False,
    )
    data = {"scene": scene, "mode": mode, "assets": assets.address(), "words": _words()}
    return bool(component(key=key, data=data, on_event_change=dispatch).get("event"))


def _words() -> dict[str, str]:
    return {
        "first": _("First step"),
        "back": _("Step back"),
        "play": _("Play"),
        "pause": _("Pause"),
        "forward": _("Step forward"),
        "last": _("Last step"),
        "step": _("Step"),
        "speed": _("Speed"),
        "dragging": _("Let go to set the line here."),
    }
