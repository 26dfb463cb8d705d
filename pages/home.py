"""Home: something moving, the short path in pictures, and how the boosters differ."""

import math
from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from lab import course
from lab.course import Stop
from lab.data import samples
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.player import wire
from lab.player.component import play
from lab.scenes.home.posters import POSTERS, hero, pictured
from lab.stage import topic
from lab.text import _
from lab.widgets import frame, onwards
from pages import catalogue

BOOSTERS = ("adaboost", "gbm", "xgboost", "lightgbm", "catboost")
YOURS = ("data", "compare", "model")
ACROSS = 4  # cards, at most


def page() -> None:
    frame.heading(_("Gradient Lens"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            _("Watch gradient descent and boosting learn, one step at a time, on your own data.")
        )
        first = course.PATH[0]
        with st.container(key="gl-next", width="content"):
            label = _("New to this? Start the short path")
            onwards.link(catalogue.page(first.page), label, course.query(first))
    play(_hero(samples.dataset("tips")), "home", mode="loop")
    st.header(_("The short path"), anchor="path")
    words = _("{count} scenes, from a line to CatBoost. You need only know what a mean is.")
    st.markdown(words.format(count=len(course.PATH)))
    for title, stops in course.chapters().items():
        st.subheader(title, anchor=False)
        _cards(stops)
    st.header(_("Now try them on your own table"), anchor=False)
    _cards([Stop(address, "") for address in YOURS])
    st.header(_("Going deeper"), anchor="deeper")
    _deeper()
    _table()


def _cards(stops: Sequence[Stop]) -> None:
    across = math.ceil(len(stops) / math.ceil(len(stops) / ACROSS))
    for first in range(0, len(stops), across):
        for column, stop in zip(st.columns(across), stops[first:], strict=False):
            name = "-".join(filter(None, stop))
            with column.container(
                border=True, height="stretch", gap="xxsmall", key=f"gl-card-{name}"
            ):
                _card(stop, f"card-{name}")


def _card(stop: Stop, key: str) -> None:
    """Of a scene, or of a whole page."""
    target, entry = catalogue.page(stop.page), catalogue.entries()[stop.page]
    title, blurb, query = entry.title, entry.blurb, onwards.language()
    if stop.scene:
        own = topic.load(*stop)
        title, blurb = onwards.numbered(stop, f"{title}: {own.title}"), own.lead
        query = {"scene": stop.scene} | query
    if stop.page != "data" and stop not in course.HANDS_ON:
        query |= {"play": "1"}
    play(_poster(POSTERS[stop].data, stop), key, mode="poster")
    onwards.link(target, f"**{title}**", query)
    st.caption(blurb)


def _deeper() -> None:
    """Every scene that the path leaves out, a row for each page."""
    others = [stop for stop in catalogue.taught() if stop not in course.PATH]
    with st.container(key="gl-deeper", gap="xsmall"):
        for address, stops in groupby(others, lambda stop: stop.page):
            target = catalogue.page(address)
            with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
                st.markdown(f"**{target.title}**", width=150)
                for stop in stops:
                    query = {"scene": stop.scene} | onwards.language()
                    st.page_link(target, label=topic.load(*stop).title, query_params=query)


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
                    pages[address], label=answer, query_params={"scene": scene} | onwards.language()
                )


@remembered
def _hero(tips: Dataset) -> wire.Json:
    return wire.encode(hero(tips))


@remembered
def _poster(data: Dataset, stop: Stop) -> wire.Json:
    poster = POSTERS[stop]
    return wire.poster(pictured(data, stop), poster.panel, poster.step)
