"""A running comparison on the page: how its rows are split, and its progress."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lab.compare import contenders, folds, jobs, outcome, protocol
from lab.compare.contenders import Contender
from lab.compare.folds import Split
from lab.compare.outcome import Outcome
from lab.data.dataset import Dataset, Marker, UnsuitableError
from lab.text import _, literal
from lab.widgets import controls, language, visits
from lab.widgets.memory import remember
from lab.widgets.visits import Answer

FIRST_WAIT = 1.0  # seconds, for the first contender, so that the page opens with a result
CAPS = (20, 50, 100, 200, 500, 1_000)


class UndecidedError(UnsuitableError):
    """The visitor must first say how to split the rows."""


def start(data: Dataset, line_up: Sequence[Contender]) -> Outcome:
    try:
        place = _pick_marker(data)
    finally:  # the slider is there while the question is open too
        cap = controls.ladder("rounds", _("Most rounds for each booster"), CAPS, protocol.CAP)
    running = outcome.start(
        visits.own().desk, remember(_split, data, place), line_up, cap, *_page()
    )
    if not any(job.results for job in running.jobs[:-1]):
        first = next((job for job in running.jobs[:-1] if job.instant), running.jobs[0])
        jobs.progress([first], FIRST_WAIT)
    return running


def _split(data: Dataset, place: int | None) -> Split:
    return folds.make(data, None if place is None else data.markers[place])


def _page() -> tuple[str, Callable[[], bool]]:
    """This page's name, and a way to ask whether it is still open."""
    if not ((context := get_script_run_ctx()) and runtime.exists()):
        return "", lambda: True
    return context.session_id, partial(runtime.get_instance().is_active_session, context.session_id)


def _code(data: Dataset, marker: Marker | None) -> str:
    """An answer about one table's split must not carry over to another, hence the stamp."""
    return data.stamp + (str(data.markers.index(marker)) if marker else "shuffle")


def _words(marker: Marker | None) -> str:
    if not marker:
        return _("Shuffled")
    return (_("By time: {column}") if marker.is_time else _("By group: {column}")).format(
        column=marker.name
    )


def _pick_marker(data: Dataset) -> int | None:
    """The address's answer, else the visitor's last on this file, however it is now read."""
    ways = {_code(data, each): each for each in (None, *data.markers)}
    suspects = [each.name for each in data.markers if each.suspect]
    answers, table = visits.own().splits, "mine" if data.private else data.name
    usual = "ask" if suspects else _code(data, None)
    if (last := answers.get(table)) and st.query_params.get("split") not in (*ways, "ask"):
        for code, each in ways.items():
            if (
                each.name == last.column
                if each
                else not last.column and last.suspects >= set(suspects)
            ):
                st.query_params["split"] = code
    asking = {"ask": _("Choose…")} if suspects else {}
    options = asking | {code: _words(each) for code, each in ways.items()}
    code = controls.choice("split", _("Split the rows"), options, usual, always=True)
    if code == "ask":
        question = _(
            "Rows that are close in {columns} are likely to be alike, so shuffled folds would "
            "flatter every contender. How should the rows be split?"
        )
        raise UndecidedError(question.format(columns=", ".join(suspects)))
    marker = ways[code]
    if "split" in st.query_params:
        answers[table] = Answer(marker.name if marker else None, frozenset(suspects))
    return data.markers.index(marker) if marker else None


def ask_for_split(data: Dataset) -> None:
    row = st.container(horizontal=True)
    for marker in [*(each for each in data.markers if each.suspect), None]:
        row.button(
            literal(_words(marker)) if marker else _("Shuffle anyway"),
            on_click=st.query_params.update,
            args=({"split": _code(data, marker)},),
            type="primary" if marker else "secondary",
        )


def status(running: Outcome) -> None:
    own, desk, seen = running.jobs, visits.own().desk, repr(running.jobs)
    names = contenders.names([job.contender for job in own], bool(running.data.classes))

    @st.fragment(run_every=0.7)
    def watch() -> None:
        language.speak()
        # A job also pauses when its page seems closed, and goes on when it is asked for again.
        if repr(own) != seen or not all(job.running or job.done for job in own):
            st.rerun()
        busy = [
            _("{name}: round {number:,}").format(name=name, number=job.reached)
            for name, job in zip(names, own, strict=True)
            if job.reached > 1 and not job.done
        ]
        row = st.container(horizontal=True, vertical_alignment="center")
        row.progress(jobs.progress(own[:-1]), next(iter(busy), _("Starting…")))
        row.button(_("Cancel"), on_click=desk.cancel, type="tertiary")

    if not all(job.done for job in own):
        watch()
    elif any(job.stopped for job in own):
        st.button(_("Run the rest"), on_click=desk.resume, icon=":material/play_arrow:")
