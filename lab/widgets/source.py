"""Which table a scene runs on, and which of its columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import pandas as pd
import streamlit as st

from lab.data import axes, samples, summary
from lab.data.dataset import Dataset, from_table, one_against_rest, sampled
from lab.data.roles import Roles
from lab.data.table import Reading, Table
from lab.text import _
from lab.widgets import controls
from lab.widgets.memory import Recent, remember


@dataclass(frozen=True, repr=False)
class Upload:
    name: str
    content: bytes
    asked: Reading = field(default_factory=Reading)


@dataclass(frozen=True)
class Loaded:
    """The visitor's table. It lives in their session and nowhere else."""

    table: Table
    roles: Roles
    sample: str | None = None
    upload: Upload | None = None
    number: int = field(default_factory=count().__next__)  # a new table gets new controls
    known: Recent = field(default_factory=lambda: Recent(8))  # facts that outlast a change of roles

    def summary(self) -> pd.DataFrame:
        return self.known.get("summary", lambda: summary.describe(self.table))

    def advice(self, target: str) -> dict[str, tuple[bool, str]]:
        return self.known.get(f"advice {target}", lambda: summary.advice(self.table, target))

    @cached_property
    def dataset(self) -> Dataset:
        return from_table(self.table, self.roles, private=self.sample is None)

    @cached_property
    def for_scenes(self) -> Dataset:
        return sampled(self.dataset)


def loaded() -> Loaded | None:
    table: Loaded | None = st.session_state.get("table")
    return table


def load(table: Loaded) -> None:
    st.session_state["table"] = table


def pick_table(sample: str, rows: int, every_row: bool) -> Dataset:
    """The visitor's table if there is one, else the sample that shows the scene best."""
    mine = loaded()
    options = {"mine": _("Loaded: {name}").format(name=mine.table.name)} if mine else {}
    code = controls.choice(
        "data", _("Table"), options | samples.titles(), "mine" if mine else sample
    )
    if mine and code == "mine":
        return mine.dataset if every_row else mine.for_scenes
    return samples.dataset(code, rows)


def pick_columns(
    data: Dataset, count: int, prefer: Collection[int] = (), labels: Sequence[str] = ()
) -> tuple[int, ...]:
    """Up to `count` columns to draw. The address holds their places, never a user's names."""
    free = sorted(remember(axes.ranked, data), key=lambda place: place not in prefer)
    labels = labels or ([_("Column")] if count == 1 else [_("Column across"), _("Column up")])
    if len(data.features) == 2 == count:
        free = sorted(free)  # the table's own order, when there is nothing to choose
    chosen: list[int] = []
    for key, label in zip(("x", "y"), labels[: len(free)], strict=False):
        options = {str(place): data.features[place].name for place in free if place not in chosen}
        chosen.append(int(controls.choice(key, label, options)))
    return tuple(chosen)


def pick_canvas(data: Dataset) -> tuple[int, ...]:
    """Two columns for a map of classes, or one for a curve."""
    return pick_columns(data, 2 if data.classes else 1)


def pick_class(data: Dataset) -> Dataset:
    """For scenes that can draw only two classes."""
    if len(data.classes) <= 2:
        return data
    options = {str(code): name for code, name in enumerate(data.classes)}
    commonest = str(max(range(len(options)), key=lambda code: (data.y == code).sum()))
    return one_against_rest(
        data, int(controls.choice("class", _("Class against the rest"), options, commonest))
    )
