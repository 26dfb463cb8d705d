"""Which table a scene runs on."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from lab.data import drawing, recipes, roles, samples
from lab.data.dataset import Dataset, UnsuitableError
from lab.data.loaded import Loaded
from lab.data.reading import read_table
from lab.data.recipes import Sample
from lab.keeping import served, work
from lab.keeping.served import SERVED, Served
from lab.stage.controls import Choice
from lab.stage.topic import Topic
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
    table = old.table
    if old.origin:
        table = old.origin.load()[0]
    elif old.upload:
        table = read_table(old.upload.content, old.upload.name, old.upload.asked)
    visits.own().load(
        Loaded(table, roles.carried(old.roles, old.table, table), old.origin, old.upload)
    )


@lru_cache(maxsize=32)
def _linked(code: str, _language: str) -> Loaded | None:
    return served.read(code) or recipes.read(code)


def _adopt(linked: Loaded) -> None:
    """A served table follows its visitor from page to page, but never ousts one of their own."""
    visit, origin = visits.own(), linked.origin
    if not isinstance(origin, Served) or st.session_state.get("adopted") is origin:
        return
    st.session_state["adopted"], now = origin, visit.table.origin if visit.table else None
    if isinstance(now, Served) or not (visit.table or visit.lost):
        if now is not origin:
            model = visit.model if visit.model and not visit.model.served else origin.work.model
            work.restore(visit, replace(origin.work, table=linked, model=model))
    else:
        work.choose(visit, origin.work)


def on_screen() -> Loaded | None:
    """The table that the scene runs on, unless nobody chose it."""
    wanted = st.query_params.get("data", "")
    if wanted in samples.titles():
        return Loaded(*Sample(wanted).load(), Sample(wanted))
    if not wanted and st.query_params.get("made-on") == "sample":
        return None
    return _linked(wanted, language.get()) or loaded()


def is_damaged_drawing() -> bool:
    wanted = st.query_params.get("data", "")
    return wanted.partition("~")[0] in drawing.COLUMNS and not _linked(wanted, language.get())


def is_unknown() -> bool:
    """The address names a file that this server does not offer."""
    wanted = st.query_params.get("data", "")
    return "." in wanted and "~" not in wanted and not _linked(wanted, language.get())


def is_editable(data: Dataset) -> bool:
    """A file is never changed, be it an upload or a served one."""
    own = None if data.private else on_screen()
    return not (data.private or (own and isinstance(own.origin, Served)))


def pick_table(topic: Topic, names_sample: bool) -> Dataset:
    """The address's table, else the visitor's, else the sample that shows the scene best."""
    if not topic.any_table:
        return samples.dataset(topic.sample, topic.rows)
    sample = topic.sample_for(st.query_params.to_dict())
    wanted, tables, options = st.query_params.get("data", ""), {}, {name: name for name in SERVED}
    if linked := _linked(wanted, language.get()):
        _adopt(linked)
        tables[wanted] = linked
        options.setdefault(wanted, _("From the link: {name}").format(name=linked.table.name))
    if mine := loaded():
        tables[mine.code] = mine
        options[mine.code] = _("Loaded: {name}").format(name=mine.table.name)
    if gone := visits.own().lost:
        options["mine"] = _("Your table (gone)")
    own = mine.code if mine else "mine" if gone else sample
    usual = sample if st.query_params.get("made-on") == "sample" else own
    if not (names_sample or mine or gone):
        usual, options = "", {"": _("Choose…")} | options
    code = wanted if wanted in (options := options | samples.titles()) else usual
    default = "" if topic.opens_on_formula else usual
    controls.draw([Choice("data", _("Table"), options, code, default)])
    if gone and code == "mine":
        raise GoneError
    if code not in tables:
        return samples.dataset(code or sample, topic.rows)
    if tables[code].origin and code != wanted:
        st.query_params["data"] = code
    return tables[code].dataset if topic.every_row else tables[code].for_scenes
