"""The frame of every algorithm page: a row of scenes, the player, and the prose beneath."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from lab import progress
from lab.compare.contenders import Contender
from lab.data import samples
from lab.data.dataset import Dataset, UnsuitableError
from lab.player import wire
from lab.player.component import Listeners, play
from lab.scenes.scene import Scene
from lab.text import _, literal, shorten
from lab.widgets import controls, line_up
from lab.widgets.memory import remember
from lab.widgets.source import pick_table

LESSONS = Path(__file__).parent.parent / "lessons" / "en"


@dataclass(frozen=True)
class Run:
    """A scene's builder with its arguments, and who hears its clicks."""

    build: Callable[..., Scene]
    data: Dataset
    settings: tuple[object, ...] = ()
    listeners: Listeners | None = None
    about: str | None = None  # for the header, when the scene does not use the table
    contenders: Sequence[Contender] = ()  # these settings, as Compare would take them
    status: Callable[[], None] | None = None  # shown in the header
    below: Callable[[], None] | None = None  # shown under the scene


@dataclass(frozen=True)
class Topic:
    title: str
    lead: str
    sample: str
    controls: Callable[[Dataset], Run]
    code: Sequence[Callable[..., object]]
    rows: int = samples.ROWS  # of a made-up sample
    any_table: bool = True
    every_row: bool = False


def lesson(
    page: str, title: str, topics: Mapping[str, Topic], compare: tuple[Page, str] | None = None
) -> None:
    """`compare` is that page, and the kind of contender that this one is about."""
    header = st.container(horizontal=True, vertical_alignment="bottom", key="gl-header")
    header.title(title, anchor=False, width="content")
    scene = controls.scene({code: topic.title for code, topic in topics.items()})
    topic = topics[scene]
    st.markdown(f"{topic.lead} [{_('Read more')}&nbsp;↓](#more)")
    bar = st.container(key="gl-progress").empty()
    progress.listener.set(lambda share: bar.progress(share, _("Running the experiment…")))
    run = None
    with st.container(key="gl-scene"):
        try:
            with st.sidebar:
                data = (
                    pick_table(topic.sample, topic.rows, topic.every_row)
                    if topic.any_table
                    else samples.dataset(topic.sample, topic.rows)
                )
                run = topic.controls(data)
                if compare:
                    _send(compare[0], run.contenders or [Contender(compare[1])])
            with header:
                if run.status:
                    run.status()
            source = _("{table} · predicting {target}")
            words = source.format(
                table=shorten(run.data.name, 40), target=shorten(run.data.target, 40)
            )
            header.caption(literal(run.about or words), text_alignment="right")
            play(
                remember(_encoded, run.data, run.build, *run.settings),
                f"{page}-{scene}",
                listeners=run.listeners,
                mode="autoplay" if st.query_params.pop("play", None) else "scene",
            )
        except UnsuitableError as reason:
            st.info(literal(str(reason)), icon=":material/info:")
    bar.empty()
    if run and run.below:
        run.below()
    _prose(LESSONS / page / f"{scene}.md", topic.code)


def _send(compare: Page, contenders: Sequence[Contender]) -> None:
    table = {key: value for key, value in st.query_params.items() if key == "data"}
    query = {"with": line_up.joined(contenders)} | table
    st.page_link(
        compare, label=_("Send to Compare"), icon=":material/compare_arrows:", query_params=query
    )


def _encoded(data: Dataset, build: Callable[..., Scene], *settings: object) -> wire.Json:
    return wire.encode(build(data, *settings))


def _prose(file: Path, code: Sequence[Callable[..., object]]) -> None:
    st.subheader(_("How it works"), anchor="more")
    for place, section in enumerate(file.read_text(encoding="utf-8").split("## ")[1:]):
        heading, text = section.split("\n", 1)
        st.expander(heading, expanded=place == 0).markdown(text)
    with st.expander(_("The code")):
        st.caption(_("These are the functions that just ran."))
        st.code("\n\n".join(inspect.cleandoc("\n" + inspect.getsource(part)) for part in code))
