"""Editing the contenders of a comparison."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from lab.compare import contenders
from lab.compare.contenders import KINDS, LEAST, MEAN, MOST, Contender
from lab.text import _


def _keep(line_up: Sequence[Contender]) -> None:
    st.query_params["with"] = contenders.write(line_up)


def edit(line_up: Sequence[Contender], classes: bool) -> None:
    with st.container(gap="xxsmall"):
        for place, name in enumerate(contenders.names(line_up, classes)):
            # Another name makes another expander. So it is told to stay open, and the knobs stand
            # under it and not in it, where they would lose the focus. Only an open one has them.
            key = f"contender-{place}-{line_up[place].kind}"
            was_open = st.session_state.get(key, False)
            with st.container(border=True, gap=None, key=f"gl-{key}"):
                if st.expander(name, was_open, key=key, on_change="rerun").open:
                    with st.container(key=f"gl-knobs-{place}"):
                        _edit(line_up, place)
    titles = {
        kind: learner.title(classes)
        for kind, learner in KINDS.items()
        if not (kind == MEAN.kind and MEAN in line_up)
    }

    def add() -> None:
        _keep([*line_up, Contender(st.session_state["add"])])
        st.session_state["add"] = None

    full = len(line_up) == MOST
    st.selectbox(
        _("Add a contender"),
        list(titles),
        None,
        titles.__getitem__,
        "add",
        on_change=add,
        placeholder=_("Eight at most") if full else _("Add a contender"),
        disabled=full,
        label_visibility="collapsed",
    )


def _edit(line_up: Sequence[Contender], place: int) -> None:
    own = line_up[place]
    shown = dict(sorted(own.learner.knobs.items(), key=lambda each: not each[1].usual))
    if own.trials:
        st.caption(
            _("Found by tuning, and scored as that search. A change makes it an ordinary one.")
        )
    # A change from elsewhere, such as Back, makes new widgets: the old could still send old values.
    code, edition = st.session_state.get(slot := f"knobs-{place}", ("", 0))
    edition += code != own.code
    st.session_state[slot] = own.code, edition
    keys = {name: f"knob-{place}-{edition}-{name}" for name in shown}

    def changed() -> None:
        new = contenders.contender(
            own.kind, {name: st.session_state[key] for name, key in keys.items()}
        )
        st.session_state[slot] = new.code, edition
        _keep([*line_up[:place], new, *line_up[place + 1 :]])

    for name, knob in shown.items():
        st.session_state.setdefault(keys[name], own.knobs[name])
        bound: dict[str, Any] = {
            "key": keys[name],
            "on_change": changed,
            "help": knob.help and knob.help(),
        }
        if knob.words:
            st.selectbox(name, knob.words, **bound)
        elif isinstance(knob.default, bool):
            st.toggle(name, **bound)
        elif isinstance(knob.default, int):
            st.number_input(name, int(knob.ends[0]), int(knob.ends[1]), **bound)
        else:
            low, high = map(float, knob.ends)
            st.number_input(name, low, high, step=0.05, format="%g", **bound)
    others = [*line_up[:place], *line_up[place + 1 :]]
    st.button(
        _("Remove"),
        f"remove-{place}",
        on_click=_keep,
        args=(others,),
        disabled=len(contenders.trained(others)) < LEAST,
    )
