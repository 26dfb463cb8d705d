"""Home: something moving, the learning path in pictures, and how the boosters differ."""

import streamlit as st

from lab.data import samples
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.player import wire
from lab.player.component import play
from lab.scenes.home.posters import POSTERS, hero, pictured
from lab.text import _
from lab.widgets import frame
from pages import catalogue

BOOSTERS = ("adaboost", "gbm", "xgboost", "lightgbm", "catboost")
REGRESSION = ("linear-regression", "gradient-descent", "schedules")
YOURS = ("data", "compare")
PATH = (*REGRESSION, *BOOSTERS, *YOURS)


def page() -> None:
    frame.heading(_("Gradient Lens"))
    st.markdown(
        _("Watch gradient descent and boosting learn, one step at a time, on your own data.")
    )
    play(_hero(samples.dataset("tips")), "home", mode="loop")
    for title, addresses in (
        (_("Start with one line, and how to find it"), REGRESSION),
        (_("Then add up many small trees"), BOOSTERS),
        (_("Now try them on your own table"), YOURS),
    ):
        st.subheader(title, anchor=False)
        for column, address in zip(st.columns(len(addresses)), addresses, strict=True):
            with column.container(border=True, height="stretch", gap="xxsmall"):
                _card(address)
        if addresses is BOOSTERS:
            _table()


def _card(address: str) -> None:
    target, query = catalogue.page(address), {} if address == "data" else {"play": "1"}
    query |= _language()
    entry = catalogue.entries()[address]
    picture = _poster(POSTERS[address].data, address)
    if play(picture, f"card-{address}", mode="poster"):
        # `switch_page` would write `play` into Home's address first: one more stop for Back.
        st.session_state["autoplay"] = "play" in query
        st.switch_page(target, query_params=_language())
    st.page_link(
        target,
        label=f"**{PATH.index(address) + 1} · {entry.title}**",
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=query,
    )
    st.caption(entry.blurb)


def _language() -> dict[str, str]:
    """Carried along, or the next page would add it, and Back would need two presses."""
    return {key: code for key, code in st.query_params.items() if key == "lang"}


def differences() -> dict[str, list[tuple[str, str]]]:
    """For each question, each booster's answer and the scene that shows it."""
    return {
        _("Each tree learns from"): [
            (_("Reweighted rows"), "adaboost/reweighting"),
            (_("Residuals"), "gbm/residuals"),
            (_("Gradients and Hessians"), "xgboost/gain"),
            (_("The largest gradients, with GOSS"), "lightgbm/goss"),
            (_("Residuals of unseen rows, if ordered"), "catboost/ordered"),
        ],
        _("Tree shape"): [
            (_("A stump"), "adaboost/vote"),
            (_("Shallow, to a set depth"), "gbm/tree"),
            (_("By level, then pruned"), "xgboost/tree"),
            (_("Best leaf first"), "lightgbm/leaf-wise"),
            (_("One question a level"), "catboost/symmetric"),
        ],
        _("Splits tried"): [
            (_("Every threshold"), "adaboost/reweighting"),
            (_("Every threshold"), "gbm/tree"),
            (_("Bucket boundaries"), "xgboost/buckets"),
            (_("Histogram bins"), "lightgbm/histograms"),
            (_("Borders, for a whole level"), "catboost/symmetric"),
        ],
        _("Known for"): [
            (_("Weak learners making a strong one"), "adaboost/vote"),
            (_("Any loss with a gradient"), "gbm/losses"),
            (_("Learning where missing values go"), "xgboost/missing"),
            (_("Bundling sparse features"), "lightgbm/efb"),
            (_("Categories without leaks"), "catboost/statistics"),
        ],
        _("Watch out for"): [
            (_("Wrong labels"), "adaboost/noise"),
            (_("Too many large steps"), "gbm/shrinkage"),
            (_("Too few buckets"), "xgboost/proposals"),
            (_("Too many conflicts"), "lightgbm/merge"),
            (_("Prediction shift, if plain"), "catboost/shift"),
        ],
    }


def _table() -> None:
    """Built of page links, since a link in Markdown would start a new visit, without the table."""
    st.subheader(_("How the five boosters differ"), anchor="boosters")
    pages = {address: catalogue.page(address) for address in BOOSTERS}
    with st.container(key="gl-boosters", gap=None):
        for cell, target in zip(st.columns(6, gap=None)[1:], pages.values(), strict=True):
            cell.markdown(f"**{target.title}**")
        for question, answers in differences().items():
            first, *cells = st.columns(6, gap=None, vertical_alignment="center")
            first.markdown(f"**{question}**")
            for cell, (answer, place) in zip(cells, answers, strict=True):
                address, scene = place.split("/")
                cell.page_link(
                    pages[address], label=answer, query_params={"scene": scene} | _language()
                )


@remembered
def _hero(tips: Dataset) -> wire.Json:
    return wire.encode(hero(tips))


@remembered
def _poster(data: Dataset, address: str) -> wire.Json:
    poster = POSTERS[address]
    return wire.poster(pictured(data, address), poster.panel, poster.step)
