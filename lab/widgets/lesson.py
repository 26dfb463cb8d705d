"""The frame of every algorithm page: a row of scenes, the player, and the prose beneath."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.navigation.page import Page

from lab import progress
from lab.compare.contenders import Contender
from lab.data import samples
from lab.data.dataset import Dataset, UnsuitableError
from lab.player import wire
from lab.player.component import Listeners, Mode, Setting, play
from lab.stage.scene import Scene
from lab.text import _, literal, shorten
from lab.widgets import controls, frame, line_up, prose, upload
from lab.widgets.memory import remember
from lab.widgets.source import GoneError, loaded, pick_table


@dataclass(frozen=True)
class Run:
    """A scene's builder with its arguments, and who hears its clicks."""

    build: Callable[..., Scene]
    data: Dataset
    settings: tuple[object, ...] = ()
    listeners: Listeners | None = None
    about: str | None = None  # for the header, when the scene does not use the table
    contenders: Sequence[Contender] = ()  # these settings, as Compare would take them
    notices: Sequence[str] = ()  # shown above the scene
    status: Callable[[], None] | None = None  # shown in the header
    below: Callable[[], None] | None = None  # shown under the scene


@dataclass(frozen=True)
class Broken:
    """A scene with a fault put in on purpose. Its controls replace the usual ones."""

    name: str  # on the button, in two to four words
    fault: str  # what is wrong, and what to look for
    controls: Callable[[Dataset], Run]
    code: Sequence[Callable[..., object]] = ()  # where the fault is, if not in a setting
    sample: str = ""  # if the scene's own would not show it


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
    broken: Broken | None = None


@dataclass(frozen=True)
class Lesson:
    address: str
    title: str
    topics: Mapping[str, Topic]
    after: Page  # the next on the learning path
    compare: Page
    data: Page
    kind: str | None  # of contender that this page is about
    carried: Sequence[str]  # keys in the address that all its scenes share


def teach(lesson: Lesson) -> None:
    header = frame.heading(lesson.title)
    name = controls.scene(
        {code: topic.title for code, topic in lesson.topics.items()}, lesson.carried
    )
    topic = lesson.topics[name]
    broken = topic.broken if st.query_params.get("broken") == "1" else None
    if broken:
        header.button(
            _("Mend it"),
            on_click=_mend,
            args=(lesson, name),
            icon=":material/build:",
            type="primary",
            key="gl-mend",
        )
    more = _("Read more")
    st.markdown(f"{topic.lead} [{more}&nbsp;↓](#more)")
    bar = st.container(key="gl-progress").empty()
    progress.listener.set(lambda share: bar.progress(share, _("Running the experiment…")))
    run = quiz = None
    notices = st.container(key="gl-notices")
    if st.query_params.get("made-on") == "upload" and not loaded():
        elsewhere = _(
            "This link was made on an uploaded table, which links never carry. It shows a sample "
            "instead."
        )
        notices.info(elsewhere, icon=":material/link:")
    with st.container(key="gl-scene"):
        try:
            with st.sidebar:
                run = _settings(lesson, topic, broken)
            with header:
                about = _about(run)
            for notice in filter(None, run.notices):
                notices.info(literal(notice), icon=":material/info:")
            scene = remember(_encoded, run.data, run.build, *run.settings)
            key = f"{lesson.address}-{name}" + "-broken" * bool(broken)
            setting = Setting(
                key,
                f"{lesson.title} · {topic.title}",
                about,
                run.data.private,
                _("Broken on purpose: {fault}").format(fault=broken.fault) if broken else "",
                round(controls.numbers("step", (-1,), -1, 1e6)[0]),
            )
            mode: Mode = "autoplay" if st.query_params.pop("play", None) else "scene"
            play(scene, key, setting, listeners=run.listeners, mode=mode)
            quiz = scene["quiz"]
        except GoneError:
            upload.ask_again(lesson.data)
        except UnsuitableError as reason:
            st.info(literal(str(reason)), icon=":material/info:")
    bar.empty()
    if run and run.below:
        run.below()
    prose.explain(lesson.address, name, [*(broken.code if broken else ()), *topic.code], quiz)
    _onwards(lesson, name)


def _settings(lesson: Lesson, topic: Topic, broken: Broken | None) -> Run:
    data = (
        pick_table((broken and broken.sample) or topic.sample, topic.rows, topic.every_row)
        if topic.any_table
        else samples.dataset(topic.sample, topic.rows)
    )
    if broken:
        return broken.controls(data)
    run = topic.controls(data)
    with st.container(gap=None):
        if lesson.kind:
            _send(lesson.compare, run.contenders or [Contender(lesson.kind)])
        for name, each in lesson.topics.items():
            if each.broken:
                st.button(
                    _("Break it: {fault}").format(fault=each.broken.name),
                    key=f"gl-break-{name}",
                    on_click=_break,
                    args=(lesson, name),
                    icon=":material/bomb:",
                    type="tertiary",
                )
    return run


def _break(lesson: Lesson, scene: str) -> None:
    st.session_state["unbroken"] = {(lesson.address, scene): st.query_params.to_dict()}
    controls.open_scene(scene, lesson.carried, broken="1")


def _mend(lesson: Lesson, scene: str) -> None:
    """Back to where Break it was pressed, if it was, on the table and in the language of now."""
    before = st.session_state.pop("unbroken", {}).get((lesson.address, scene), {"scene": scene})
    own = {key: value for key, value in before.items() if key not in lesson.carried}
    controls.open_scene("", lesson.carried, **own)


def _about(run: Run) -> str:
    if run.status:
        with st.container():
            run.status()
    else:
        st.empty()  # the caption keeps its place, or its stale twin would show during a run
    words = run.about or _("{table} · predicting {target}").format(
        table=shorten(run.data.name, 40), target=shorten(run.data.target, 40)
    )
    st.caption(literal(words), text_alignment="right")
    return words


def _send(compare: Page, contenders: Sequence[Contender]) -> None:
    table = {key: value for key, value in st.query_params.items() if key == "data"}
    query = {"with": line_up.joined(contenders)} | table
    st.page_link(
        compare, label=_("Send to Compare"), icon=":material/compare_arrows:", query_params=query
    )


def _encoded(data: Dataset, build: Callable[..., Scene], *settings: object) -> wire.Json:
    return wire.encode(build(data, *settings))


def _onwards(lesson: Lesson, name: str) -> None:
    names = list(lesson.topics)
    row = st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center")
    for following in names[names.index(name) + 1 :][:1]:
        row.button(
            _("Next scene: {title}").format(title=lesson.topics[following].title),
            key="gl-next-scene",
            on_click=controls.open_scene,
            args=(following, lesson.carried),
        )
    row.page_link(
        lesson.after,
        label=_("Next page: {title}").format(title=lesson.after.title),
        icon=":material/arrow_forward:",
        icon_position="right",
    )
