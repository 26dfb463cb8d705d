"""Put an encoded scene on the page, and hear its clicks and drags."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import streamlit as st

from lab.player import assets
from lab.stage.topic import Event
from lab.text import _, language

LAST_TURN = "last-edit"  # by which the player tells a late answer from the latest

# Streamlit also cleans up after a call that was overtaken, though the player is still on the page.
LOADER = """
export default async function (component) {
  const { data, parentElement } = component;
  const call = (parentElement.latestCall = {});
  const load = (name) => import(`${location.origin}${data.assets}/player/${name}`);
  const [{ mount }] = await Promise.all(["main.js", ...data.modules].map(load));
  if (!parentElement.isConnected || parentElement.latestCall !== call) return;
  const remove = mount(component);
  return () => setTimeout(() => parentElement.isConnected || remove());
}
"""


@dataclass(frozen=True)
class Cue:
    """Sends the player to `start`, and plays it on to `to`. It acts whenever `id` is new."""

    id: str
    start: int
    to: int


@dataclass(frozen=True)
class Show:
    """Where a scene stands in a talk."""

    on: bool = False
    before: str = ""  # the address of the scene before it, if there is one
    after: str = ""
    place: str = ""
    notices: Sequence[str] = ()  # which the page would have shown
    exit: str = ""  # where Escape leads, if not to this scene's page


@dataclass(frozen=True)
class Setting:
    """Where a scene stands on its page. Links and saved copies say the same."""

    name: str = ""  # for files
    title: str = ""
    about: str = ""
    private: bool = False  # it runs on an upload
    growing: bool = False  # its run is not finished
    warning: str = ""
    step: int = -1  # to open on, in place of the scene's own choice
    cue: Cue | None = None
    terms: Sequence[Mapping[str, str]] = ()  # of the glossary, to explain wherever they stand
    show: Show | None = None  # if it can be presented
    shortcut: str = ""  # the token for fetching the run on edited points


Mode = Literal["scene", "autoplay", "loop", "poster", "saved"]


def play(
    scene: Mapping[str, Any],
    key: str,
    setting: Setting | None = None,
    listen: Callable[[Event], None] | None = None,
    mode: Mode = "scene",
) -> None:
    """It keeps its place for as long as `key` stays the same."""

    def dispatch() -> None:
        heard = st.session_state[key].get("event") or {}
        shares = tuple(float(share) for share in heard.get("shares", ()))
        item, step, turn = (int(heard.get(each, 0)) for each in ("item", "step", "turn"))
        if listen and heard and all(map(math.isfinite, shares)):
            listen(
                Event(str(heard.get("name", "")), item, step, shares, str(heard.get("code", "")))
            )
        if turn:  # only now, since a newer rerun can cut `listen` short
            st.session_state[LAST_TURN] = turn

    # Registered on each run, since every Streamlit runtime keeps its own registry.
    component = st.components.v2.component(
        "gradient_lens_player",
        js=LOADER,
        css=assets.styles(),
        isolate_styles=False,
    )
    data = payload(scene, setting or Setting(), mode)
    data["heard"] = st.session_state.get(LAST_TURN, 0)
    component(key=key, data=data, on_event_change=dispatch)


def warm_up() -> None:
    """Start Plotly, which takes a second, while the visitor is still choosing a file."""
    folder = json.dumps(assets.address())
    start = f"import({folder} + '/player/plotly.js').then((own) => own.loadPlotly({folder}))"
    st.container(key="gl-unseen-plotly").html(
        f"<script>{start}</script>", unsafe_allow_javascript=True
    )


def payload(scene: Mapping[str, Any], setting: Setting, mode: Mode) -> dict[str, Any]:
    return {
        "scene": scene,
        "setting": asdict(replace(setting, terms=())) | {"terms": setting.terms},  # not copied
        "mode": mode,
        "language": language.get(),
        "assets": assets.address(),
        "modules": assets.MODULES,
        "words": _words(),
    }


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
        "explore": _("Arrow keys move about this picture. Enter chooses."),
        "scrub": _("Arrow keys move the line. With Shift it moves further."),
        "turn": _("The left and right arrow keys turn this picture."),
        "climb": _("Arrow keys move from node to node. Enter chooses, F folds, + and − zoom."),
        "answers": _("yes ↙ ↘ no"),
        "zoomIn": _("Zoom in"),
        "zoomOut": _("Zoom out"),
        "whole": _("Show the whole tree"),
        "lastRun": _("last run"),
        "draggedOffline": _("A run from this line needs the app. Press Play for the saved one."),
        "notSaved": _("The file could not be made. Check that the app is running, and try again."),
        "present": _("Present"),
        "collect": _("Add to the deck"),
        "before": _("Previous scene"),
        "after": _("Next scene"),
        "fill": _("Full screen"),
        "leave": _("Stop presenting"),
        "question": _("Try this"),
        "reveal": _("Reveal"),
        "right": _("Right. {because}"),
        "answer": _("The answer: {answer}. {because}"),
        "link": _("Copy link"),
        "copied": _("Link copied."),
        "withoutTable": _("It does not carry your table, so others will see a sample."),
        "copyByHand": _("Copy this link:"),
        "download": _("Download"),
        "png": _("This frame (PNG)"),
        "csv": _("The steps' numbers (CSV)"),
        "html": _("The scene, to play offline (HTML)"),
        "savedWith": _("The file holds values from your table."),
        "saved": _(
            "A saved run from Gradient Lens. Clicks that need a new run work only in the app."
        ),
    }
