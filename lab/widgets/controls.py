"""Controls whose value lives in the address, under keys and codes that no translation changes.

The address is the only state: a link, the Back button and a click all take the same path.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from lab.player.component import Listeners
from lab.text import _, number

Value = TypeVar("Value", int, float)

CARRIED = ("data", "lang", "with", "split")  # from one scene of a page to the next


def _bind(key: str, value: object, default: object, shape: object) -> dict[str, Any]:
    """The keywords that make a widget show `value` and write its changes to the address."""
    widget = f"{key}-{hash(repr(shape))}"  # other options make another widget
    st.session_state[widget] = value

    def changed() -> None:
        chosen = st.session_state[widget]
        if chosen == default:
            st.query_params.pop(key, None)
        else:
            st.query_params[key] = str(int(chosen) if isinstance(chosen, bool) else chosen)

    return {"key": widget, "on_change": changed}


def _among(
    key: str, options: Mapping[str, str], default: str | None, always: bool = False
) -> dict[str, Any]:
    default = next(iter(options)) if default is None else default
    code = st.query_params.get(key, default)
    bound = _bind(key, code if code in options else default, None if always else default, options)
    return bound | {"options": list(options), "format_func": options.get}


def choice(
    key: str,
    label: str,
    options: Mapping[str, str],
    default: str | None = None,
    always: bool = False,
) -> str:
    """With `always`, even the default is written to the address, once it has been chosen."""
    return str(st.selectbox(label, **_among(key, options, default, always)))


def buttons(key: str, label: str, options: Mapping[str, str], default: str | None = None) -> str:
    return str(st.segmented_control(label, required=True, **_among(key, options, default)))


def open_scene(name: str, carried: Sequence[str], /, **settings: str) -> None:
    """Leaving a scene drops its settings, since the next may mean something else by their keys."""
    kept = {key: value for key, value in st.query_params.items() if key in carried}
    st.query_params.from_dict(({"scene": name} if name else {}) | kept | settings)


def scene(titles: Mapping[str, str], carried: Sequence[str]) -> str:
    bound = _among("scene", titles, None)
    keywords: dict[str, Any] = bound | {
        "on_change": lambda: open_scene(st.session_state[bound["key"]], carried),
        "label_visibility": "collapsed",
        "wrap": True,
    }
    return str(st.pills(_("Scene"), required=True, **keywords))


def steps(
    key: str, label: str, options: Mapping[str, str], default: str, help: str | None = None
) -> str:
    return str(st.select_slider(label, help=help, **_among(key, options, default)))


def ladder(
    key: str, label: str, values: Sequence[Value], default: Value, help: str | None = None
) -> Value:
    """A slider over a few numbers. Any other number in the address goes to the nearest."""
    wanted = numbers(key, (default,), min(values), max(values))[0]
    nearest = min(values, key=lambda value: abs(value - wanted))
    if len(values) == 1:
        return nearest
    bound = _bind(key, nearest, default, (label, values))
    st.select_slider(label, values, format_func=lambda value: number(value), help=help, **bound)
    return nearest


def whole(key: str, label: str, low: int, high: int, default: int, help: str | None = None) -> int:
    default = min(max(default, low), high)
    value = round(numbers(key, (default,), low, high)[0])
    if low < high:
        st.slider(label, low, high, help=help, **_bind(key, value, default, (label, low, high)))
    return value


def switch(key: str, label: str, default: bool = False, help: str | None = None) -> bool:
    value = {"1": True, "0": False}.get(st.query_params.get(key, ""), default)
    return st.toggle(label, help=help, **_bind(key, value, default, label))


def several(
    key: str, label: str, options: Mapping[str, str], default: Sequence[str], most: int
) -> list[str]:
    """One to `most` of the options, in their own order."""
    wanted = st.query_params.get(key, "").split(",")
    codes = [code for code in options if code in wanted][:most] or list(default)
    bound = _bind(key, codes, None, options)

    def changed() -> None:
        st.query_params[key] = ",".join(st.session_state[bound["key"]][-most:] or codes)

    st.pills(
        label,
        list(options),
        selection_mode="multi",
        format_func=options.__getitem__,
        key=bound["key"],
        on_change=changed,
    )
    return codes


def seed() -> int:
    return whole("seed", _("Random seed"), 0, 99, 0)


def numbers(
    key: str, default: Sequence[float], low: float = 0.0, high: float = 1.0
) -> tuple[float, ...]:
    """Numbers kept in the address with no widget of their own, such as a clicked point."""
    try:
        values = [float(part) for part in st.query_params.get(key, "").split(",")]
    except ValueError:
        return tuple(default)
    if len(values) != len(default):
        return tuple(default)
    return tuple(min(high, max(low, value)) for value in values)


def whole_numbers(key: str, most: int) -> tuple[int, ...] | None:
    """A list of places kept in the address, or None if it names none."""
    if key not in st.query_params:
        return None
    return tuple(
        int(part)
        for part in st.query_params[key].split(",")[:most]
        if part.isdecimal() and len(part) < 9
    )


def keep(key: str, values: Sequence[float]) -> None:
    st.query_params[key] = ",".join(f"{round(value, 4):.10g}" for value in values)


def clicked_point(
    key: str, default: Sequence[float], event: str | None = None
) -> tuple[tuple[float, ...], Listeners]:
    """A point set in the player, as shares of the axes so that a link holds none of the data."""
    return numbers(key, default), {event or key: lambda click: keep(key, click.shares)}


def clicked_item(key: str) -> tuple[int | None, Listeners]:
    """The item last clicked in the player. A second click lets it go."""
    item = round(numbers(key, (-1,), -1, 1e9)[0])
    return None if item < 0 else item, {
        key: lambda click: keep(key, [-1 if click.item == item else click.item])
    }


def entry(key: str, label: str, low: int, high: int, help: str | None = None) -> int | None:
    """A whole number to type in, or none."""
    value = round(numbers(key, (low,), low, high)[0]) if key in st.query_params else None
    st.number_input(
        label, low, high, value=None, help=help, **_bind(key, value, None, (label, low, high))
    )
    return value
