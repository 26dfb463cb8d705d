"""Which table a scene runs on."""

from functools import lru_cache

import streamlit as st

from lab.data import recipes, roles, samples
from lab.data.dataset import Dataset, UnsuitableError
from lab.data.loaded import Loaded
from lab.data.reading import read_table
from lab.stage.controls import Choice
from lab.text import _, language
from lab.widgets import controls, visits


class GoneError(UnsuitableError):
    """The scene would have run on the visitor's table, which is no longer in memory."""


def loaded() -> Loaded | None:
    return visits.own().table


def translate() -> None:
    """Read the table again if its notes are in another language. Its roles stay."""
    if not (old := loaded()) or old.language == language.get():
        return
    table = old.sample.load()[0] if old.sample else old.table
    if old.upload:
        table = read_table(old.upload.content, old.upload.name, old.upload.asked)
    visits.own().load(
        Loaded(table, roles.carried(old.roles, old.table, table), old.sample, old.upload)
    )


@lru_cache(maxsize=8)
def _linked(recipe: str, _language: str) -> Loaded | None:
    made = recipes.read(recipe)
    return Loaded(made[1], made[2], made[0]) if made else None


def pick_table(sample: str, rows: int, every_row: bool, always_named: bool) -> Dataset:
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
    if gone := visits.own().lost:
        options["mine"] = _("Your table (gone)")
    usual = mine.code if mine else "mine" if gone else sample
    code = wanted if wanted in (options := options | samples.titles()) else usual
    controls.draw([Choice("data", _("Table"), options, code, "" if always_named else usual)])
    if gone and code == "mine":
        raise GoneError
    if code not in tables:
        return samples.dataset(code, rows)
    if tables[code].sample and code != wanted:
        st.query_params["data"] = code
    return tables[code].dataset if every_row else tables[code].for_scenes
