"""Where a scene stands on the short path, and the ways on from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.navigation.page import Page

from lab import course
from lab.course import Stop
from lab.stage import topic
from lab.text import _
from lab.widgets import controls


@dataclass(frozen=True)
class Ways:
    page: Callable[[str], Page]  # by address
    scenes: Sequence[Stop]  # of every page that teaches, in order
    after: str  # the address of the next page


def language() -> dict[str, str]:
    """Carried along, or the next page would add it, and Back would need two presses."""
    return controls.kept("lang")


def link(page: Page, label: str, query: Mapping[str, str]) -> None:
    st.page_link(
        page,
        label=label,
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params={**query, **language()},
    )


def numbered(stop: Stop, title: str) -> str:
    return f"{number} · {title}" if (number := course.number(stop)) else title


def badge(here: Stop, ways: Ways) -> str:
    """In Markdown."""
    if number := course.number(here):
        words = _("Short path, {number} of {count}").format(number=number, count=len(course.PATH))
        return f":violet-badge[{words}] "
    return ":gray-badge[{}] ".format(_("Going deeper")) if here in ways.scenes else ""


def _following(here: Stop, ways: Ways) -> Stop | None:
    """The path's first stop after this scene."""
    later = ways.scenes[ways.scenes.index(here) + 1 :] if here in ways.scenes else ()
    return next((each for each in later if each in course.PATH), None)


def _link_on(here: Stop, stop: Stop, ways: Ways, label: str) -> None:
    table = controls.kept("data") if stop.page == here.page else {}
    link(ways.page(stop.page), label, course.query(stop) | table)


def ahead(here: Stop, ways: Ways) -> None:
    """For the top of the page: the foot is out of sight when a scene ends."""
    if here in course.PATH and (stop := _following(here, ways)):
        with st.container(key="gl-ahead", width="content"):
            _link_on(here, stop, ways, _("Next"))


def draw(here: Stop, titles: Mapping[str, str], ways: Ways, carried: Sequence[str]) -> None:
    """`titles` are those of this page's scenes."""
    names, on_path = list(titles), here in course.PATH
    stop = _following(here, ways)
    others = [Stop(here.page, name) for name in names[names.index(here.scene) + 1 :]]
    others = [each for each in others if not (on_path and each in course.PATH)]

    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if others:
            words = _("Go deeper: {title}") if on_path else _("Next scene: {title}")
            st.button(
                words.format(title=titles[others[0].scene]),
                key="gl-next-scene",
                on_click=controls.open_scene,
                args=(others[0].scene, carried),
            )
        if not on_path and not (others and stop):
            after = ways.page(ways.after)
            link(after, _("Next page: {title}").format(title=after.title), {})
        with st.container(key="gl-next", width="content"):
            if stop:
                words = _("Next: {title}") if on_path else _("Back to the short path: {title}")
                title = numbered(stop, topic.load(*stop).title)
                _link_on(here, stop, ways, words.format(title=title))
            elif on_path:
                link(ways.page("data"), _("That was the short path. Now bring your own table"), {})
