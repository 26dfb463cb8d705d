"""The pages that exist, in the order of the navigation."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

import streamlit as st
from streamlit.navigation.page import Page

from lab.course import PATH, Stop
from lab.stage import topic
from lab.text import _
from lab.widgets import lesson
from lab.widgets.controls import CARRIED
from lab.widgets.onwards import Ways


@dataclass(frozen=True)
class Entry:
    title: str
    blurb: str = ""  # for a page that has its own card on Home
    heading: str = ""  # on the page itself, where there is more room


def entries() -> dict[str, Entry]:
    """By address. A page's module has the same name, with underscores."""
    return {
        "home": Entry(_("Home")),
        "data": Entry(
            _("Your data"), _("Drop in a CSV, Excel or Parquet file. The scenes then run on it.")
        ),
        "deck": Entry(_("Deck")),
        "linear-regression": Entry(_("Linear regression")),
        "gradient-descent": Entry(_("Gradient descent")),
        "schedules": Entry(_("Schedules")),
        "trees": Entry(_("Trees")),
        "adaboost": Entry(_("AdaBoost")),
        "gbm": Entry(_("GBM"), heading=_("Gradient boosting")),
        "xgboost": Entry(_("XGBoost")),
        "lightgbm": Entry(_("LightGBM")),
        "catboost": Entry(_("CatBoost")),
        "compare": Entry(
            _("Compare"), _("Which should you use on your table? Score them fairly, side by side.")
        ),
        "model": Entry(
            _("Your model"), _("Open an XGBoost, LightGBM or CatBoost file, and see inside it.")
        ),
    }


def headings() -> dict[str, str]:
    return {address: entry.heading or entry.title for address, entry in entries().items()}


def groups() -> dict[str, list[str]]:
    """The navigation's menus. Pages under "" stand alone, and any page not named comes last."""
    named = {
        "": ["home", "data", "deck"],
        _("Lines and descent"): ["linear-regression", "gradient-descent", "schedules"],
        _("Trees and boosting"): ["trees", "adaboost", "gbm", "xgboost", "lightgbm", "catboost"],
    }
    rest = [each for each in entries() if not any(each in own for own in named.values())]
    return named | {_("Compare and inspect"): rest}


def taught() -> list[Stop]:
    """The scenes of the pages that the short path passes or lies between, in order."""
    order = list(entries())
    pages = order[order.index(PATH[0].page) : order.index(PATH[-1].page) + 1]
    return [Stop(address, name) for address in pages for name in module(address).SCENES]


def module(address: str) -> ModuleType:
    return import_module(f"pages.{address.replace('-', '_')}")


def page(address: str) -> Page:
    show = module(address).page
    return st.Page(
        show, title=entries()[address].title, url_path=address, default=address == "home"
    )


def teach(
    address: str,
    scenes: Sequence[str],
    kind: str | None = None,
    shared: Sequence[str] = (),
    opens: str = "",
    compares_in: str = "",
    names_sample: bool = True,
) -> None:
    """Show a page of scenes, which keep `shared` settings. It sends `kind` to Compare.

    An address that names no scene `opens` this one, or else the first.
    """
    order = list(entries())
    after = [*order, "data"][order.index(address) + 1]
    title, carried = headings()[address], (*CARRIED, *shared)
    topics = {name: topic.load(address, name) for name in scenes}
    ways = Ways(page, taught(), after)
    opens = opens or scenes[0]
    lesson.teach(
        lesson.Lesson(address, title, topics, opens, ways, kind, carried, compares_in, names_sample)
    )
