"""Home: what this is, something moving, and a card for each page."""

import streamlit as st

from lab.data import samples
from lab.data.dataset import Dataset
from lab.player import wire
from lab.player.component import play
from lab.scenes.posters import POSTERS, hero
from lab.text import _
from lab.widgets.memory import remember
from pages import catalogue

CARDS_A_ROW = 5


def page() -> None:
    st.title(_("Gradient Lens"), anchor=False)
    st.markdown(
        _("Watch gradient descent and boosting learn, one step at a time, on your own data.")
    )
    play(remember(_hero, samples.dataset("tips")), "home", mode="loop")
    cards = list(catalogue.entries().items())[1:]
    for first in range(0, len(cards), CARDS_A_ROW):
        for column, (address, entry) in zip(st.columns(CARDS_A_ROW), cards[first:], strict=False):
            with column.container(border=True, height="stretch", gap="xxsmall"):
                _card(address, entry)


def _card(address: str, entry: catalogue.Entry) -> None:
    target, query = catalogue.page(address), {} if address == "data" else {"play": "1"}
    picture = remember(
        _poster, samples.dataset(POSTERS[address].sample, POSTERS[address].rows), address
    )
    if play(picture, f"card-{address}", mode="poster"):
        st.switch_page(target, query_params=query)
    st.page_link(
        target,
        label=f"**{entry.title}**",
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=query,
    )
    st.caption(entry.blurb)


def _hero(tips: Dataset) -> wire.Json:
    return wire.encode(hero(tips))


def _poster(data: Dataset, address: str) -> wire.Json:
    poster = POSTERS[address]
    return wire.poster(poster.build(data), poster.panel, poster.step)
