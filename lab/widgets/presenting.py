"""A scene's place in a talk: what comes before and after it, and its way into the deck."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st

from lab import course
from lab.course import Stop
from lab.data.dataset import UnsuitableError
from lab.deck import pinning
from lab.deck.slide import MOST
from lab.keeping import work
from lab.keeping.served import DECKS
from lab.player import wire
from lab.player.component import Setting, Show, play
from lab.stage.form import Form
from lab.text import _
from lab.visit import Visit
from lab.widgets import controls, language, onwards, source, visits


class Deck(NamedTuple):
    name: str  # of the served file, or nothing for the visitor's own
    visit: Visit  # which holds its slides, and what they run on

    @classmethod
    def named(cls, name: str) -> "Deck":
        if not name:
            return cls(name, visits.own())
        visit = Visit()
        if name in DECKS:
            work.restore(visit, DECKS[name].work)
            visit.deck = DECKS[name].deck
        return cls(name, visit)

    def query(self, place: int) -> dict[str, str]:
        """The address that presents this slide, counted from 0."""
        address = (slide := self.visit.deck[place]).address
        with suppress(UnsuitableError):  # the slide will say so itself
            address = pinning.address(slide, self.visit)
        where = {"slide": str(place + 1), "deck": self.name, "present": "1"}
        step = {"step": str(slide.step)} if slide.step >= 0 else {}
        whole = {**address, "scene": slide.scene, **step, **where, **onwards.language()}
        return {key: code for key, code in whole.items() if code or key in address}


def is_on() -> bool:
    return st.query_params.get("present") == "1"


def key(scene: str) -> str:
    """For the player. Two slides of one scene must not share its step."""
    number = st.query_params.get("slide", "")
    return f"{scene}-slide-{number}" if number.isdecimal() else scene


def _slide(here: Stop) -> tuple[Deck, int | None]:
    deck = Deck.named(st.query_params.get("deck", ""))
    places = {str(n + 1): n for n, each in enumerate(deck.visit.deck) if each.stop == here}
    return deck, places.get(st.query_params.get("slide", ""))


def check(here: Stop) -> None:
    """A slide is presented on its own table and model, or not at all."""
    if not is_on() or "slide" not in st.query_params:
        return
    deck, place = _slide(here)
    if place is None:
        raise UnsuitableError(_("This slide's deck is not here. Open the saved work that has it."))
    slide = deck.visit.deck[place]
    if (code := pinning.address(slide, deck.visit)["data"]) != st.query_params.get("data"):
        controls.change({"data": code})
        st.rerun()
    pinning.check_model(slide, visits.own())


def show(here: Stop, scenes: Sequence[str], carried: Sequence[str], notices: Sequence[str]) -> Show:
    """In the deck's order, else the short path's, else that of the page's `scenes`."""
    deck, place = _slide(here)
    if in_deck := place is not None:
        stops = [each.stop for each in deck.visit.deck]
    elif here in course.PATH:
        stops = [*course.PATH]
    else:
        stops = [Stop(here.page, each) for each in scenes]
    at = stops.index(here) if place is None else place

    def address(to: int) -> str:
        if not 0 <= to < len(stops):
            return ""
        kept = controls.kept(*(carried if stops[to].page == here.page else ("data", "lang")))
        query = deck.query(to) if in_deck else {"scene": stops[to].scene, **kept, "present": "1"}
        return f"{stops[to].page}?{urlencode(query)}"

    return Show(is_on(), address(at - 1), address(at + 1), f"{at + 1} / {len(stops)}", notices)


def excuse(setting: Setting, reason: str) -> None:
    """In place of a scene that cannot be shown, so that the talk can go on past it."""
    if not ((show := setting.show) and show.on):
        return
    if "slide" in st.query_params:  # or leaving would show the scene on whatever table is loaded
        show = replace(show, exit=f"deck?{urlencode(onwards.language())}")
    play(wire.blank(), f"{key(setting.name)}-excuse", replace(setting, warning=reason, show=show))


def add(here: Stop, form: Form, step: int, label: str) -> None:
    language.speak()
    visit = visits.own()
    if len(visit.deck) >= MOST:
        st.toast(_("A deck holds {count} slides at most.").format(count=MOST))
        return
    slide = pinning.pin(here, form, source.on_screen(), step, label)
    visit.deck += (slide,)
    words = _("Added as slide {number}. The Deck page has them all.")
    st.toast(words.format(number=len(visit.deck)), icon=":material/library_add:")
