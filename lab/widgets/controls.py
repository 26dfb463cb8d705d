"""Draw controls, and write their changes to the address.

The address is the only state: a link, the Back button and a click all take the same path.
"""

import html
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import streamlit as st

from lab import progress
from lab.stage.controls import (
    Asked,
    Button,
    Changes,
    Choice,
    Control,
    Group,
    LineUp,
    Several,
    Snippet,
    Switch,
    Whole,
)
from lab.text import _, literal
from lab.widgets import asked, binding, line_up

CARRIED = ("data", "lang", "with", "split")  # from one scene of a page to the next


def change(changes: Changes, surely: bool = False) -> None:
    """All at once, since each write to the address is a stop for the Back button.

    A quick second change can be made before the browser has the first, and so look like none.
    `surely` writes it even so.
    """
    before = st.query_params.to_dict()
    after = {key: code for key, code in {**before, **changes}.items() if code is not None}
    if surely or after != before:
        st.query_params.from_dict(after)


def kept(*keys: str) -> dict[str, str]:
    """These parts of the address, to carry to another."""
    return {key: code for key, code in st.query_params.items() if key in keys}


def draw(controls: Sequence[Control]) -> None:
    for tabbed, run in groupby(controls, lambda each: isinstance(each, Group) and each.tab):
        own = list(run)
        tabs = st.tabs([each.title for each in own if isinstance(each, Group)]) if tabbed else ()
        for place, control in enumerate(own):
            if isinstance(control, Group):
                with tabs[place] if tabbed else st.expander(control.title):
                    draw(control.controls)
            else:
                _draw(control)


def _draw(control: Control) -> None:
    match control:
        case Choice():
            _choice(control)
        case Several():
            _several(control)
        case Whole(key, label, low, high, value, default, help):
            bound = _in_address(key, value, default, (label, low, high))
            bound["help"] = help
            if default is None:
                st.number_input(label, low, high, value=None, **bound)
            else:
                st.slider(label, low, high, **bound)
        case Switch(key, label, value, default, help):
            st.toggle(label, help=help, **_in_address(key, value, default, label))
        case Button():
            _button(control)
        case LineUp(value, classes):
            line_up.edit(value, classes)
        case Asked():
            asked.draw(control, change)
        case Snippet(code):
            st.code(code)


def _key(name: str, shape: object) -> str:
    """Other options make another widget."""
    return f"{name}-{hash(repr(shape))}"


def _in_address(key: str, value: object, default: object, shape: object) -> dict[str, Any]:
    def heard(chosen: object) -> None:
        code = str(int(chosen) if isinstance(chosen, bool) else chosen)
        change({key: None if chosen == default else code})

    return binding.bound(_key(key, shape), value, heard)


def _choice(own: Choice) -> None:
    options: Mapping[Any, str] = own.options
    bound = _in_address(own.key, own.value, own.default, (own.label, options))
    bound |= {"options": list(options), "format_func": options.get}
    if own.look == "list":
        st.selectbox(own.label, **bound)
    elif own.look == "buttons":
        st.segmented_control(own.label, required=True, **bound)
    else:
        st.select_slider(own.label, **bound)
    if own.gauge:
        fastest, limit = (
            100 * list(options).index(code) / (len(options) - 1) for code in own.gauge
        )
        words = "".join(f"<span>{html.escape(each)}</span>" for each in own.gauge.values())
        st.html(
            f'<div class="gl-gauge" style="--fastest:{fastest}%;--limit:{limit}%">{words}</div>'
        )


def _several(own: Several) -> None:
    def heard(codes: list[str]) -> None:
        change({own.key: ",".join(codes[-own.most :] or own.value)})

    st.pills(
        own.label,
        list(own.options),
        selection_mode="multi",
        format_func=own.options.__getitem__,
        **binding.bound(_key(own.key, own.options), list(own.value), heard),
    )


def _button(own: Button) -> None:
    look: dict[str, Any] = {"icon": own.icon and f":material/{own.icon}:", "disabled": own.disabled}
    look["type"] = "primary" if own.primary else "secondary"
    if not callable(own.does):
        st.button(literal(own.label), on_click=change, args=(own.does,), **look)
    elif st.button(literal(own.label), **look):
        progress.listener.set(st.progress(0.0).progress)
        own.does()
        st.rerun()


def open_scene(name: str, carried: Sequence[str], /, **settings: str) -> None:
    """Leaving a scene drops its settings, since the next may mean something else by their keys."""
    st.query_params.from_dict(({"scene": name} if name else {}) | kept(*carried) | settings)


def scene(titles: Mapping[str, str], usual: str, carried: Sequence[str]) -> str:
    name = wanted if (wanted := st.query_params.get("scene", "")) in titles else usual
    st.pills(
        _("Scene"),
        list(titles),
        required=True,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        wrap=True,
        **binding.bound(_key("scene", titles), name, lambda chosen: open_scene(chosen, carried)),
    )
    return name
