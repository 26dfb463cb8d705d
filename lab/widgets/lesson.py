"""The frame of every algorithm page: a row of scenes, the player, and the prose beneath."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from lab import progress
from lab.data import samples
from lab.data.dataset import Dataset, UnsuitableError
from lab.player import wire
from lab.player.component import Listeners, play
from lab.scenes.scene import Scene
from lab.text import _, literal, shorten
from lab.widgets import controls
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


@dataclass(frozen=True)
class Topic:
    title: str
    lead: str
    sample: str
    controls: Callable[[Dataset], Run]
    code: Sequence[Callable[..., object]]
    rows: int = samples.ROWS  # of a made-up sample
    any_table: bool = True


def lesson(page: str, title: str, topics: Mapping[str, Topic]) -> None:
    header = st.container(horizontal=True, vertical_alignment="bottom", key="gl-header")
    header.title(title, anchor=False, width="content")
    scene = controls.scene({code: topic.title for code, topic in topics.items()})
    topic = topics[scene]
    st.markdown(f"{topic.lead} [{_('Read more')}&nbsp;↓](#more)")
    bar = st.container(key="gl-progress").empty()
    progress.listener.set(lambda share: bar.progress(share, _("Running the experiment…")))
    with st.container(key="gl-scene"):
        try:
            with st.sidebar:
                data = (pick_table if topic.any_table else samples.dataset)(
                    topic.sample, topic.rows
                )
                run = topic.controls(data)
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
    _prose(LESSONS / page / f"{scene}.md", topic.code)


def _encoded(data: Dataset, build: Callable[..., Scene], *settings: object) -> wire.Json:
    return wire.encode(build(data, *settings))


def _prose(file: Path, code: Sequence[Callable[..., object]]) -> None:
    st.subheader(_("How it works"), anchor="more")
    for section in file.read_text(encoding="utf-8").split("## ")[1:]:
        heading, text = section.split("\n", 1)
        st.expander(heading).markdown(text)
    with st.expander(_("The code")):
        st.caption(_("These are the functions that just ran."))
        st.code("\n\n".join(inspect.cleandoc("\n" + inspect.getsource(part)) for part in code))
