"""The frame of every algorithm page: a row of scenes, the player, and the prose beneath."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab import crowd, progress
from lab.compare import contenders
from lab.compare.contenders import Contender
from lab.course import Stop
from lab.data.dataset import Dataset, UnsuitableError
from lab.data.edits import Editing
from lab.player import pads, shortcut
from lab.player.channels import Json
from lab.player.component import Mode, Setting, play
from lab.stage import glossary, pad
from lab.stage.controls import UndecidedError
from lab.stage.form import Form, numbers
from lab.stage.topic import Event, Script, Topic, folder
from lab.text import _, literal
from lab.widgets import (
    comparison,
    controls,
    downloads,
    drawing,
    frame,
    models,
    onwards,
    presenting,
    prose,
    quiz,
    source,
    upload,
    visits,
)


@dataclass(frozen=True)
class Lesson:
    address: str
    title: str
    topics: Mapping[str, Topic]
    opens: str  # the scene of an address that names none
    ways: onwards.Ways
    kind: str | None  # of contender that this page is about
    carried: Sequence[str]  # keys in the address that all its scenes share
    compares_in: str = ""  # the scene that Send to Compare opens, if not the usual one
    names_sample: bool = True  # in the sidebar, before any table is chosen


def teach(lesson: Lesson) -> None:
    header = frame.heading(lesson.title)
    titles = {
        code: onwards.numbered(Stop(lesson.address, code), topic.title)
        for code, topic in lesson.topics.items()
    }
    row = st.container(horizontal=True, vertical_alignment="center", key="gl-scenes")
    with row:
        name = controls.scene(titles, lesson.opens, lesson.carried)
    topic, here = lesson.topics[name], Stop(lesson.address, name)
    with row:
        onwards.ahead(here, lesson.ways)
    broken = topic.broken_by(st.query_params.to_dict())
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
    more = _("Read more").replace(" ", "&nbsp;")
    if quiz.is_pending(key):  # the lead may hold the answer
        st.markdown(_("Make your prediction under the picture, then press Reveal."))
    else:
        lead = onwards.badge(here, lesson.ways) + glossary.marked(topic.lead)
        st.markdown(f"{lead} [{more}&nbsp;↓](#more)")
    bar = st.container(key="gl-progress").empty()
    progress.listener.set(frame.progress_bar(bar))
    crowd.may_travel.set(here in lesson.ways.scenes)  # the others lean on what their visit holds
    notices, form, played, code = st.container(key="gl-notices"), None, None, None
    setting = Setting(key, f"{lesson.title} · {topic.title}")
    show = partial(presenting.show, here, list(titles), lesson.carried)
    with st.container(key="gl-scene"):
        try:
            with st.sidebar:
                data = source.pick_table(topic, lesson.names_sample)
                presenting.check(here)
                form = Form(data, st.query_params.to_dict(), visits.own(), visits.tab())
                form.editable = source.is_editable(data)
                options = _ask(form, script)
                if not broken:
                    _offers(lesson, name, script.contenders(form.data, options))
            said = _notices(notices, form)
            _about(header, form)
            scene = pads.run(form.data, script.build, options, form.editing)
            setting = replace(
                setting,
                about=form.subject,
                private=form.data.private,
                growing=bool(form.comparison and form.comparison.growing),
                warning=broken.warning if broken else "",
                step=round(numbers(st.query_params.get("step", ""), (-1,), -1, 1e6)[0]),
                cue=quiz.cue(key, scene),
                terms=glossary.for_player(here),
                show=show(said),
                shortcut=shortcut.offer(partial(_edited, data, form, script))
                if form.editing
                else "",
            )
            heard = partial(_heard, here, form, script, options)
            play(scene, presenting.key(key), setting, heard, _mode())
            played, code = scene, script.shown(form.data, options)
        except source.GoneError:
            upload.ask_again(lesson.ways.page("data"))
            presenting.excuse(
                replace(setting, show=show(())), _("Your table is gone. Please upload it again.")
            )
        except UnsuitableError as reason:
            _refuse(reason, replace(setting, show=show(())), form.editing if form else None, here)
    bar.empty()
    if form and form.comparison and not broken:  # scores that cheat are not offered
        with st.container(horizontal=True):
            controls.draw(form.afterwards)
        with st.container():  # it keeps its place, or an upload under it would be cut short
            models.offer(form.comparison, lesson.ways.page("model"))
        downloads.offer(form.comparison)
    prose.explain(key, folder(lesson.address, name), code, played)
    onwards.draw(here, titles, lesson.ways, lesson.carried)


def _heard(here: Stop, form: Form, script: Script[Any], options: Hashable, event: Event) -> None:
    if event.name == "deck":
        presenting.add(here, form, event.step, event.code)
    elif event.name == pad.NAME:
        _heard_edits(event)
    else:
        controls.change(script.clicked(options, event))


def _heard_edits(event: Event) -> None:
    if event.name == pad.NAME:
        controls.change(pad.changes(event), surely=True)


def _edited(data: Dataset, page: Form, script: Script[Any], code: str) -> Json:
    """The run that the page will have once it hears of these edits."""
    address = page.address | {pad.NAME: pad.in_address(code) or ""}
    form = Form(data, address, page.visit, editable=True)
    options = script.controls(form)
    return pads.run(form.data, script.build, options, form.editing)


def _refuse(reason: UnsuitableError, setting: Setting, editing: Editing | None, here: Stop) -> None:
    if editing and editing.edits:  # the player stays, so that they can be undone
        scene = pads.encode(*pad.refused(editing, str(reason)))
        setting = replace(setting, terms=glossary.for_player(here))
        play(scene, presenting.key(setting.name), setting, _heard_edits)
        return
    st.info(literal(str(reason)), icon=":material/info:")
    with st.container(horizontal=True):
        controls.draw(reason.answers if isinstance(reason, UndecidedError) else ())
    presenting.excuse(setting, str(reason))


def _mode() -> Mode:
    """A link's `play` acts once. Taking it out of the address would be one more stop for Back."""
    linked = "play" in st.query_params and not st.session_state.get("played")
    st.session_state["played"] = True
    return "autoplay" if linked else "scene"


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


def _notices(place: DeltaGenerator, form: Form) -> list[str]:
    said = []
    if st.query_params.get("made-on") == "upload" and not source.loaded():
        elsewhere = _(
            "This link was made on an uploaded table, which links never carry. It shows a sample "
            "instead."
        )
        place.info(elsewhere, icon=":material/link:")
        said.append(elsewhere)
    if source.is_damaged_drawing():
        place.warning(drawing.damaged())
        said.append(drawing.damaged())
    if source.is_unknown():
        words = _("This server does not offer the table that the link names, so it shows {table}.")
        said.append(words.format(table=form.data.name))
        place.warning(literal(said[-1]), icon=":material/link_off:")
    for notice in form.notices:
        place.info(literal(notice), icon=":material/info:")
    return [*said, *form.notices]


def _offers(lesson: Lesson, name: str, sent: Sequence[Contender]) -> None:
    with st.container(gap=None):
        if lesson.kind:
            line_up = contenders.joined(visits.own().line_up, sent or [Contender(lesson.kind)])
            scene = {"scene": lesson.compares_in} if lesson.compares_in else {}
            st.page_link(
                lesson.ways.page("compare"),
                label=_("Send to Compare"),
                icon=":material/compare_arrows:",
                query_params=scene | {"with": line_up} | controls.kept("data", "lang"),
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


def _about(header: DeltaGenerator, form: Form) -> None:
    if form.comparison:
        with header.container():
            comparison.status(form.comparison)
            controls.draw(form.actions)
    elif form.actions:
        with header.container(horizontal=True, width="content", key="gl-actions"):
            controls.draw(form.actions)
    else:
        header.empty()  # the caption keeps its place, or its stale twin would show during a run
    header.caption(literal(form.subject), text_alignment="right")
