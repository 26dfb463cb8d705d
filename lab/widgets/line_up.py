"""The contenders of a comparison: editing them, and sending some from another page."""

from collections.abc import Sequence

import streamlit as st

from lab.compare import contenders
from lab.compare.contenders import KNOBS, LEAST, MOST, Contender
from lab.text import _, literal
from lab.widgets import visits


def joined(new: Sequence[Contender]) -> str:
    """The visitor's last line-up with these in it, as Compare's address takes it.

    Those that have to make room come last, so that Compare can name them.
    """
    kept = [each for each in contenders.read(visits.own().line_up) if each not in new]
    room = max(MOST - len(new), 0)
    return contenders.write([*kept[:room], *new, *kept[room:]])


def crowded_out(classes: bool) -> str:
    """Words on the contenders in the address that there is no room for, if any."""
    left = contenders.named(st.query_params.get("with", ""))[MOST:]
    titles = contenders.titles(classes)
    names = [
        " ".join([titles[each.kind], *(f"{knob}={value}" for knob, value in each.changes)])
        for each in left
    ]
    words = _("Compare takes six contenders at most, so it left out: {names}.")
    return words.format(names=", ".join(names)) if left else ""


def _keep(line_up: Sequence[Contender]) -> None:
    st.query_params["with"] = contenders.write(line_up)


def pick(classes: bool) -> tuple[Contender, ...]:
    visit = visits.own()
    line_up = contenders.read(st.query_params.get("with", visit.line_up))
    if line_up != contenders.USUAL or visit.line_up:
        visit.line_up = contenders.write(line_up)
        if "with" not in st.query_params:
            _keep(line_up)
    with st.container(gap="xxsmall"):
        for place, name in enumerate(contenders.names(line_up, classes)):
            with st.expander(name):
                _edit(line_up, place)
    titles = contenders.titles(classes)

    def add() -> None:
        _keep([*line_up, Contender(st.session_state["add"])])
        st.session_state["add"] = None

    full = len(line_up) == MOST
    hint = _("Six at most") if full else _("Add a contender")
    st.selectbox(
        _("Add a contender"),
        list(titles),
        None,
        titles.__getitem__,
        "add",
        on_change=add,
        placeholder=hint,
        disabled=full,
        label_visibility="collapsed",
    )
    return line_up


def _edit(line_up: Sequence[Contender], place: int) -> None:
    own = line_up[place]
    keys = {name: f"knob-{place}-{own.kind}-{name}" for name in KNOBS[own.kind]}

    def changed() -> None:
        new = contenders.contender(
            own.kind, {name: st.session_state[key] for name, key in keys.items()}
        )
        _keep([*line_up[:place], new, *line_up[place + 1 :]])

    for name, knob in KNOBS[own.kind].items():
        st.session_state[keys[name]] = own.settings[name]
        automatic = (
            _("0 lets descent work out a safe rate.")
            if knob is contenders.DESCENT["learning_rate"]
            else None
        )
        if knob.words:
            st.selectbox(literal(name), knob.words, key=keys[name], on_change=changed)
        elif isinstance(knob.default, int):
            st.number_input(
                literal(name),
                int(knob.ends[0]),
                int(knob.ends[1]),
                key=keys[name],
                on_change=changed,
            )
        else:
            low, high = map(float, knob.ends)
            st.number_input(
                literal(name),
                low,
                high,
                step=0.05,
                format="%g",
                key=keys[name],
                help=automatic,
                on_change=changed,
            )
    others = [*line_up[:place], *line_up[place + 1 :]]
    st.button(
        _("Remove"), f"remove-{place}", on_click=_keep, args=(others,), disabled=len(others) < LEAST
    )
