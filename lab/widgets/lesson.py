"""The frame of every algorithm page: a row of scenes, the player, and the prose beneath."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab import crowd, progress
from lab.compare import contenders
from lab.compare.contenders import Contender
from lab.course import Stop
from lab.data import samples
from lab.data.dataset import Dataset, UnsuitableError
from lab.data.edits import Editing
from lab.memory import remembered
from lab.player import pads, wire
from lab.player.component import Mode, Setting, play
from lab.stage import glossary, pad
from lab.stage.controls import Changes, UndecidedError
from lab.stage.form import Form, numbers
from lab.stage.scene import Scene
from lab.stage.topic import Broken, Event, Script, Topic, folder
from lab.text import _, literal, shorten
from lab.widgets import (
    comparison,
    controls,
    downloads,
    drawing,
    frame,
    models,
    onwards,
    prose,
    quiz,
    upload,
    visits,
)
from lab.widgets.source import GoneError, is_damaged_drawing, is_editable, loaded, pick_table


@dataclass(frozen=True)
class Lesson:
    address: str
    title: str
    topics: Mapping[str, Topic]
    opens: str  # the scene of an address that names none
    ways: onwards.Ways
    kind: str | None  # of contender that this page is about
    carried: Sequence[str]  # keys in the address that all its scenes share


def teach(lesson: Lesson) -> None:
    header = frame.heading(lesson.title)
    titles = {
        code: onwards.numbered(Stop(lesson.address, code), topic.title)
        for code, topic in lesson.topics.items()
    }
    name = controls.scene(titles, lesson.opens, lesson.carried)
    topic, here = lesson.topics[name], Stop(lesson.address, name)
    broken = topic.broken if st.query_params.get("broken") == "1" else None
    script = broken.script if broken else topic.script
    if broken:
        header.button(
            _("Mend it"),
            on_click=_mend,
            args=(lesson, name),
            icon=":material/build:",
            type="primary",
            key="gl-mend",
        )
    key = f"{lesson.address}-{name}" + "-broken" * bool(broken)
    more = _("Read more")
    if quiz.is_pending(key):  # the lead may hold the answer
        st.markdown(_("Make your prediction under the picture, then press Reveal."))
    else:
        lead = onwards.badge(here, lesson.ways) + glossary.marked(topic.lead)
        st.markdown(f"{lead} [{more}&nbsp;↓](#more)")
    bar = st.container(key="gl-progress").empty()
    progress.listener.set(frame.progress_bar(bar))
    crowd.may_travel.set(here in lesson.ways.scenes)  # the others lean on what their visit holds
    notices, form, asked, code = st.container(key="gl-notices"), None, None, None
    with st.container(key="gl-scene"):
        try:
            with st.sidebar:
                data = _table(topic, broken)
                form = Form(data, st.query_params.to_dict(), visits.own(), visits.tab())
                form.editable = is_editable(data)
                options = _ask(form, script)
                if not broken:
                    _offers(lesson, name, script.contenders(form.data, options))
            _notices(notices, form)
            about = _about(header, form)
            scene = _encoded(form.data, script.build, options, form.editing)
            setting = Setting(
                key,
                f"{lesson.title} · {topic.title}",
                about,
                form.data.private,
                _("Broken on purpose: {fault}").format(fault=broken.fault) if broken else "",
                round(numbers(st.query_params.get("step", ""), (-1,), -1, 1e6)[0]),
                quiz.cue(key, scene),
                glossary.for_player(here),
            )
            play(
                scene,
                key,
                setting,
                lambda click: controls.change(_clicked(script, options, click)),
                _mode(),
            )
            asked, code = scene, script.shown(form.data, options)
        except GoneError:
            upload.ask_again(lesson.ways.page("data"))
        except UnsuitableError as reason:
            _refuse(reason, key, form.editing if form else None, here)
    bar.empty()
    if form and form.comparison and not broken:  # scores that cheat are not offered
        with st.container(horizontal=True):
            controls.draw(form.afterwards)
        models.offer(form.comparison, lesson.ways.page("model"))
        downloads.offer(form.comparison)
    prose.explain(key, folder(lesson.address, name), code, asked)
    onwards.draw(here, titles, lesson.ways, lesson.carried)


def _clicked(script: Script[Any], options: Any, click: Event) -> Changes:
    return pad.changes(click) if click.name == pad.NAME else script.clicked(options, click)


def _refuse(reason: UnsuitableError, key: str, editing: Editing | None, here: Stop) -> None:
    if editing and editing.edits:  # the player stays, so that they can be undone
        scene = pads.encode(*pad.refused(editing, str(reason)))
        setting = Setting(key, terms=glossary.for_player(here))
        play(scene, key, setting, lambda click: controls.change(pad.changes(click)))
        return
    st.info(literal(str(reason)), icon=":material/info:")
    with st.container(horizontal=True):
        controls.draw(reason.answers if isinstance(reason, UndecidedError) else ())


def _mode() -> Mode:
    """A link's `play` acts once. Taking it out of the address would be one more stop for Back."""
    linked = "play" in st.query_params and not st.session_state.get("played")
    st.session_state["played"] = True
    return "autoplay" if linked else "scene"


def _table(topic: Topic, broken: Broken | None) -> Dataset:
    if not topic.any_table:
        return samples.dataset(topic.sample, topic.rows)
    sample = (broken and broken.sample) or topic.sample
    return pick_table(sample, topic.rows, topic.every_row, topic.opens_on_formula)


def _ask(form: Form, script: Script[Any]) -> Any:
    """The controls are drawn even if the table does not suit, so that one can be changed."""
    try:
        options = script.controls(form)
    except UnsuitableError:
        controls.draw(form.controls)
        raise
    controls.change(form.address)
    controls.draw(form.controls)
    return options


@remembered
@crowd.shared_out
def _encoded(
    data: Dataset,
    build: Callable[[Dataset, Any], Scene],
    options: Hashable,
    editing: Editing | None,
) -> wire.Json:
    scene = build(data, options)
    return pads.encode(scene, pad.over(scene, editing)) if editing else wire.encode(scene)


def _notices(place: DeltaGenerator, form: Form) -> None:
    if st.query_params.get("made-on") == "upload" and not loaded():
        elsewhere = _(
            "This link was made on an uploaded table, which links never carry. It shows a sample "
            "instead."
        )
        place.info(elsewhere, icon=":material/link:")
    if is_damaged_drawing():
        place.warning(drawing.damaged())
    for notice in form.notices:
        place.info(literal(notice), icon=":material/info:")


def _offers(lesson: Lesson, name: str, sent: Sequence[Contender]) -> None:
    with st.container(gap=None):
        if lesson.kind:
            line_up = contenders.joined(visits.own().line_up, sent or [Contender(lesson.kind)])
            table = {key: value for key, value in st.query_params.items() if key == "data"}
            st.page_link(
                lesson.ways.page("compare"),
                label=_("Send to Compare"),
                icon=":material/compare_arrows:",
                query_params={"with": line_up} | table,
            )
        if broken := lesson.topics[name].broken:
            st.button(
                _("Break it: {fault}").format(fault=broken.name),
                key=f"gl-break-{name}",
                on_click=_break,
                args=(lesson, name),
                icon=":material/bomb:",
                type="tertiary",
            )


def _break(lesson: Lesson, scene: str) -> None:
    st.session_state["unbroken"] = {(lesson.address, scene): st.query_params.to_dict()}
    controls.open_scene(scene, lesson.carried, broken="1")


def _mend(lesson: Lesson, scene: str) -> None:
    """Back to where Break it was pressed, if it was, on the table and in the language of now."""
    before = st.session_state.pop("unbroken", {}).get((lesson.address, scene), {"scene": scene})
    own = {key: value for key, value in before.items() if key not in lesson.carried}
    controls.open_scene("", lesson.carried, **own)


def _about(header: DeltaGenerator, form: Form) -> str:
    if form.comparison:
        with header.container():
            comparison.status(form.comparison)
            controls.draw(form.actions)
    elif form.actions:
        with header.container(horizontal=True, width="content", key="gl-actions"):
            controls.draw(form.actions)
    else:
        header.empty()  # the caption keeps its place, or its stale twin would show during a run
    words = form.about or _("{table} · predicting {target}").format(
        table=shorten(form.data.name, 40), target=shorten(form.data.target, 40)
    )
    header.caption(literal(words), text_alignment="right")
    return words
