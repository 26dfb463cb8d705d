"""Ask what to predict, as what, and from which columns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.checks import MAX_CLASSES
from lab.data import roles
from lab.data.loaded import Loaded
from lab.data.roles import Roles, Task
from lab.data.table import Kind, kind_of
from lab.text import _, literal, shorten
from lab.widgets import binding, language, visits

LIKELY = 4  # columns offered as buttons


def _give(loaded: Loaded, chosen: Roles) -> None:
    if visits.own().table is loaded:  # another tab may have loaded another since
        visits.own().load(replace(loaded, roles=chosen))


def _retarget(loaded: Loaded, target: str) -> Roles:
    """Columns that the visitor left out stay out. Those that we did are judged anew."""
    language.speak()
    now = loaded.roles
    if target == now.target:
        return replace(now, guessed=False)
    before, after = (
        {name for name, (off, _why) in loaded.advice(each).items() if off}
        for each in (now.target, target)
    )
    left_out = (now.left_out - before | after) - {target}
    return Roles(target, roles.suggest_task(loaded.table, target), frozenset(left_out))


def _bound(loaded: Loaded, topic: str, value: Any, give: Callable[[Any], Roles]) -> dict[str, Any]:
    """The roles are the only state, so that every tab shows the same."""
    return binding.bound(f"roles-{topic}", value, lambda chosen: _give(loaded, give(chosen)))


def _pick_target(loaded: Loaded, chosen: str | None) -> None:
    st.selectbox(
        _("Column to predict"),
        roles.likely_targets(loaded.table) if chosen is None else list(loaded.table.frame),
        None if chosen is None else 0,
        placeholder=_("Or any other column"),
        width=320 if chosen is None else "stretch",
        **_bound(loaded, f"target-{chosen is None}", chosen, lambda name: _retarget(loaded, name)),
    )


def ask(loaded: Loaded) -> None:
    """For a table in which no name marks the target."""
    with st.container(border=True):
        st.subheader(_("What do you want to predict?"), anchor=False)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for place, name in enumerate(roles.likely_targets(loaded.table)[:LIKELY]):
                st.button(
                    literal(shorten(name, 32)),
                    key=f"likely-{place}",
                    on_click=lambda name=name: _give(loaded, _retarget(loaded, name)),
                    type="secondary" if place else "primary",
                )
            _pick_target(loaded, None)


def pick(loaded: Loaded) -> None:
    frame, now = loaded.table.frame, loaded.roles
    what, how, without = st.columns([1, 1, 1.2], gap="medium")
    with what:
        _pick_target(loaded, now.target)
    column = frame[now.target]
    words = {Task.NUMBER: _("Number"), Task.BINARY: _("Yes/no"), Task.MULTICLASS: _("Many classes")}
    how.segmented_control(
        _("Predict it as"),
        roles.tasks(column) or [Task.NUMBER],
        required=True,
        format_func=words.__getitem__,
        **_bound(loaded, "task", now.task, lambda task: replace(now, task=task)),
    )
    if kind_of(column) is Kind.CATEGORY and column.nunique() > MAX_CLASSES:
        how.caption(
            _("It has more than {limit} classes, which is the limit.").format(limit=MAX_CLASSES)
        )
    if now.task is Task.BINARY and column.nunique() > 2:
        if kind_of(column) is Kind.CATEGORY:
            yes = now.positive or str(column.mode().iloc[0])
            levels = list(dict.fromkeys([*column.value_counts().index[:200], yes]))
            bound = _bound(loaded, "yes", yes, lambda level: replace(now, positive=level))
            how.selectbox(_("Count as yes"), levels, **bound)
        else:
            how.caption(_("Yes means above the median."))
    others = [name for name in frame if name != now.target]
    off = [name for name in others if name in now.left_out]
    without.multiselect(
        _("Columns to leave out"),
        others,
        placeholder=_("None"),
        **_bound(loaded, "out", off, lambda names: replace(now, left_out=frozenset(names))),
    )
