"""Deck: the scenes that were collected, to put in order, present and download."""

from functools import partial
from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab import memory, text
from lab.data.dataset import UnsuitableError
from lab.data.loaded import Loaded
from lab.deck import document, pinning
from lab.deck.slide import Slide
from lab.keeping.served import DECKS
from lab.text import _, literal
from lab.widgets import frame, keeping, source, visits
from lab.widgets.presenting import Deck
from pages import catalogue


def page() -> None:
    frame.heading(_("Deck"))
    own = Deck.named("")
    if own.visit.deck:
        with _offers(own):
            keeping.offer(source.loaded())
        st.caption(
            _("The deck goes two minutes after you close the app, unless you save your work.")
        )
        for place in range(len(own.visit.deck)):
            _slide(own, place)
    else:
        words = _(
            "Set up any scene, stop at a step, and press “Add to the deck” under its picture."
        )
        st.info(words, icon=":material/library_add:")
        st.button(_("Start from the short path"), on_click=_keep, args=(pinning.short_path(),))
    for name in DECKS:
        deck = Deck.named(name)
        st.subheader(literal(name), anchor=False)
        with _offers(deck):
            st.button(
                _("Copy to my deck"),
                f"gl-copy-{name}",
                on_click=_keep,
                args=(deck.visit.deck,),
                disabled=bool(own.visit.deck),
            )
        titles = (document.title(each, catalogue.headings()) for each in deck.visit.deck)
        st.markdown("\n".join(f"1. {each}" for each in titles))


def _offers(deck: Deck) -> DeltaGenerator:
    language, pages = text.language.get(), catalogue.headings()

    def file() -> str:
        """Made at the click, on a thread of its own."""
        text.language.set(language)
        memory.own.set(deck.visit.results)
        return document.html(deck.visit.deck, deck.visit, pages)

    row = st.container(horizontal=True, vertical_alignment="center")
    row.container(key=f"gl-start-{deck.name}", width="content").page_link(
        catalogue.page(deck.visit.deck[0].page),
        label=_("Present"),
        icon=":material/slideshow:",
        query_params=deck.query(0),
    )
    row.download_button(
        _("Download as one HTML file"),
        file,
        f"{PurePath(deck.name).stem or 'deck'}.html",
        "text/html",
        f"download-deck-{deck.name}",
        _("It plays with no server or network, and holds values from the slides' tables."),
        on_click="ignore",
        icon=":material/download:",
    )
    return row


def _slide(deck: Deck, place: int) -> None:
    slides, slide = deck.visit.deck, deck.visit.deck[place]
    before, after = slides[:place], slides[place + 1 :]
    box = st.container(border=True, gap="xsmall", key=f"gl-slide-{place}")
    row = box.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with row.container(gap=None, width="stretch"):
        st.page_link(
            catalogue.page(slide.page),
            label=f"**{place + 1} · {document.title(slide, catalogue.headings())}**",
            query_params=deck.query(place),
        )
        if about := " · ".join(filter(None, [slide.about, slide.label])):
            st.caption(literal(about))

    buttons = row.container(horizontal=True, width="content")

    def button(label: str, icon: str, then: tuple[Slide, ...], possible: bool = True) -> None:
        buttons.button(
            label,
            f"gl-{icon}-{place}",
            on_click=partial(_keep, then),
            icon=f":material/{icon}:",
            type="tertiary",
            disabled=not possible,
        )

    button(_("Earlier"), "arrow_upward", (*before[:-1], slide, *before[-1:], *after), bool(before))
    button(_("Later"), "arrow_downward", (*before, *after[:1], slide, *after[1:]), bool(after))
    button(_("Remove"), "delete", (*before, *after))
    loaded: Loaded | None = None
    try:
        pinning.check_model(slide, deck.visit)
        loaded = source.loaded()
        pinning.table(slide, deck.visit)
    except UnsuitableError as reason:
        box.warning(literal(str(reason)), icon=":material/warning:")
        if loaded:
            box.button(
                literal(_("Renew it on {table}").format(table=loaded.table.name)),
                f"gl-renew-{place}",
                on_click=partial(_keep, (*before, pinning.renewed(slide, loaded), *after)),
            )


def _keep(slides: tuple[Slide, ...]) -> None:
    visits.own().deck = slides
