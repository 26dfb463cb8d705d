"""Which table a scene runs on, and which of its columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import count

import pandas as pd
import streamlit as st

from lab.data import axes, recipes, samples, summary
from lab.data.dataset import Dataset, one_against_rest, sampled
from lab.data.features import from_table
from lab.data.reading import read_table
from lab.data.recipes import Sample
from lab.data.roles import Roles
from lab.data.table import Reading, Table
from lab.text import _, language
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
    sample: Sample | None = None
    upload: Upload | None = None
    number: int = field(default_factory=count().__next__)  # a new table gets new controls
    known: Recent = field(default_factory=lambda: Recent(8))  # facts that outlast a change of roles
    language: str = field(default_factory=language.get)  # of the table's notes

    def summary(self) -> pd.DataFrame:
        return self.known.get("summary", lambda: summary.describe(self.table))

    def advice(self, target: str) -> dict[str, tuple[bool, str]]:
        return self.known.get(f"advice {target}", lambda: summary.advice(self.table, target))

    @property
    def code(self) -> str:
        """For the address. A sample can be made again from it; an upload cannot."""
        return recipes.write(self.sample, self.table, self.roles) if self.sample else "mine"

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


def translate() -> None:
    """Read the table again if its notes are in another language. Its roles stay."""
    if not (old := loaded()) or old.language == language.get():
        return
    table = old.sample.load()[0] if old.sample else old.table
    if old.upload:
        table = read_table(old.upload.content, old.upload.name, old.upload.asked)
    renamed = dict(zip(old.table.frame, table.frame, strict=True))  # nameless columns' names change
    left_out = frozenset(str(renamed[name]) for name in old.roles.left_out)
    roles = replace(old.roles, target=str(renamed[old.roles.target]), left_out=left_out)
    load(Loaded(table, roles, old.sample, old.upload))


@lru_cache(maxsize=8)
def _linked(recipe: str, _language: str) -> Loaded | None:
    made = recipes.read(recipe)
    return Loaded(made[1], made[2], made[0]) if made else None


def pick_table(sample: str, rows: int, every_row: bool) -> Dataset:
    """The address's table, else the visitor's, else the sample that shows the scene best."""
    mine, wanted = loaded(), st.query_params.get("data", "")
    tables, options = {}, {}
    if linked := _linked(wanted, language.get()):
        tables[wanted], options[wanted] = (
            linked,
            _("From the link: {name}").format(name=linked.table.name),
        )
    if mine:
        tables[mine.code], options[mine.code] = (
            mine,
            _("Loaded: {name}").format(name=mine.table.name),
        )
    code = controls.choice(
        "data", _("Table"), options | samples.titles(), mine.code if mine else sample
    )
    if code not in tables:
        return samples.dataset(code, rows)
    if tables[code].sample and code != wanted:
        st.query_params["data"] = code
    return tables[code].dataset if every_row else tables[code].for_scenes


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
