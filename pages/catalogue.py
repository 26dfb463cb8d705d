"""The pages that exist, in the order of the navigation."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

import streamlit as st
from streamlit.navigation.page import Page

from lab.stage import topic
from lab.text import _
from lab.widgets import lesson
from lab.widgets.controls import CARRIED


@dataclass(frozen=True)
class Entry:
    title: str
    blurb: str = ""
    heading: str = ""  # on the page itself, where there is more room


def entries() -> dict[str, Entry]:
    """By address. A page's module has the same name, with underscores."""
    return {
        "home": Entry(_("Home")),
        "data": Entry(
            _("Your data"), _("Drop in a CSV, Excel or Parquet file. Every scene then runs on it.")
        ),
        "linear-regression": Entry(
            _("Linear regression"), _("Fit a line by hand, then solve for the best one exactly.")
        ),
        "gradient-descent": Entry(
            _("Gradient descent"),
            _("Walk downhill to the best line, then race batch, mini-batch and SGD."),
        ),
        "schedules": Entry(
            _("Schedules"),
            _("Shrink the rate, hop out of local minima, and race Adam against momentum."),
        ),
        "trees": Entry(
            _("Trees"), _("Split the rows by hand, grow a tree, and see why one is not enough.")
        ),
        "adaboost": Entry(
            _("AdaBoost"), _("Weak trees take turns, and the rows that they miss gain weight.")
        ),
        "gbm": Entry(
            _("GBM"), _("Each tree fits what the ones before it left over."), _("Gradient boosting")
        ),
        "xgboost": Entry(
            _("XGBoost"),
            _("Second-order gains, buckets, missing values and the system behind them."),
        ),
        "lightgbm": Entry(
            _("LightGBM"), _("Bundle sparse features, sample rows, and grow the best leaf first.")
        ),
        "catboost": Entry(
            _("CatBoost"), _("Symmetric trees, and an order that keeps the target from leaking.")
        ),
        "compare": Entry(
            _("Compare"), _("Which should you use on your table? Score them fairly, side by side.")
        ),
    }


def module(address: str) -> ModuleType:
    return import_module(f"pages.{address.replace('-', '_')}")


def page(address: str) -> Page:
    show = module(address).page
    return st.Page(
        show, title=entries()[address].title, url_path=address, default=address == "home"
    )


def teach(
    address: str, scenes: Sequence[str], kind: str | None = None, shared: Sequence[str] = ()
) -> None:
    """Show a page of scenes, which keep `shared` settings. It sends `kind` to Compare."""
    order, entry = list(entries()), entries()[address]
    after = [*order, "data"][order.index(address) + 1]
    title, carried = entry.heading or entry.title, (*CARRIED, *shared)
    topics = {name: topic.load(address, name) for name in scenes}
    lesson.teach(
        lesson.Lesson(
            address, title, topics, page(after), page("compare"), page("data"), kind, carried
        )
    )
