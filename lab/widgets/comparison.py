"""A running comparison on the page: how rows are split, its progress, and its downloads."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lab.compare import exports, folds, jobs, scores
from lab.compare.contenders import BASELINE, Contender
from lab.compare.folds import Split
from lab.compare.jobs import Desk, Job
from lab.data.dataset import Dataset, UnsuitableError
from lab.data.features import like
from lab.data.reading import read_table
from lab.data.table import Reading, TableError
from lab.text import _, literal
from lab.widgets import controls, language, source
from lab.widgets.memory import remember

FIRST_WAIT = 1.0  # seconds, for the first contender, so that the page opens with a result


class UndecidedError(UnsuitableError):
    """The visitor must first say how to split the rows."""


@dataclass(frozen=True)
class Comparison:
    data: Dataset
    line_up: Sequence[Contender]
    marker: int | None
    split: Split
    rounds: int
    jobs: list[Job]

    def status(self) -> None:
        seen = repr(self.jobs)

        @st.fragment(run_every=0.7)
        def watch() -> None:
            language.speak()
            share = jobs.progress(self.jobs)
            if repr(self.jobs) != seen:
                st.rerun()
            row = st.container(horizontal=True, vertical_alignment="center")
            row.progress(share)
            row.button(_("Cancel"), on_click=_desk().cancel, type="tertiary")

        if not all(job.done for job in self.jobs):
            watch()
        elif any(job.stopped for job in self.jobs):
            st.button(_("Run the rest"), on_click=_desk().resume, icon=":material/play_arrow:")

    def downloads(self) -> None:
        data, split = self.data, self.split
        if not (entries := scores.entries(data, split, self.jobs)):
            return
        st.subheader(_("Take it with you"), anchor=False)
        row = st.container(horizontal=True)
        for label, name, make in (
            (_("Scores"), "scores.csv", lambda: exports.score_table(data, entries)),
            (
                _("Out-of-fold predictions"),
                "predictions.csv",
                lambda: exports.out_of_fold(data, split, entries),
            ),
            (
                _("Python script and cleaned table"),
                "comparison.zip",
                lambda: exports.bundle(data, split, self.line_up, self.rounds),
            ),
        ):
            with row:
                _offer(label, make, name)
        if file := st.file_uploader(_("Predict for another table with the same columns")):
            try:
                X = like(data, read_table(file.getvalue(), file.name, _as_before()))
            except (TableError, UnsuitableError) as reason:
                st.error(literal(str(reason)))
            else:
                label = _("Predictions for its {rows:,} rows").format(rows=len(X))
                _offer(label, lambda: exports.predictions(data, entries, X), "new-predictions.csv")
                st.caption(_("Each contender answers with the mean of its models from the folds."))


def _offer(label: str, make: Callable[[], bytes], name: str) -> None:
    """The file is made only when asked for, on another thread, in the page's language."""
    context = copy_context()
    st.download_button(
        label, lambda: context.copy().run(make), name, on_click="ignore", icon=":material/download:"
    )


def _as_before() -> Reading:
    """A second file's columns are read as the first's were."""
    first = source.loaded()
    asked = first.upload.asked if first and first.upload else Reading()
    return Reading(
        decimal=asked.decimal, date_order=asked.date_order, missing=asked.missing, kinds=asked.kinds
    )


def _desk() -> Desk:
    if "desk" not in st.session_state:
        context = get_script_run_ctx()
        connected = (
            context
            and runtime.exists()
            and partial(runtime.get_instance().is_active_session, context.session_id)
        )
        st.session_state["desk"] = Desk(connected) if connected else Desk()
    return st.session_state["desk"]


def _ways(data: Dataset) -> dict[str, str]:
    words = _("By group: {column}"), _("By time: {column}")
    return {"shuffle": _("Shuffled")} | {
        str(n): words[each.is_time].format(column=each.name) for n, each in enumerate(data.markers)
    }


def ask_for_split(data: Dataset) -> None:
    ways, row = _ways(data), st.container(horizontal=True)
    for code in [*(str(n) for n, each in enumerate(data.markers) if each.suspect), "shuffle"]:
        label = _("Shuffle anyway") if code == "shuffle" else literal(ways[code])
        row.button(
            label,
            on_click=st.query_params.update,
            args=({"split": f"{data.stamp}{code}"},),
            type="secondary" if code == "shuffle" else "primary",
        )


def start(data: Dataset, line_up: Sequence[Contender]) -> Comparison:
    """An answer about one table's split must not carry over to another, hence the stamp."""
    suspects = [each.name for each in data.markers if each.suspect]
    ways = {f"{data.stamp}{code}": words for code, words in _ways(data).items()}
    asking, answers = (
        {"ask": _("Choose…")} if suspects else {},
        st.session_state.setdefault("splits", {}),
    )
    if repr(data) in answers and st.query_params.get("split") not in ways:
        st.query_params["split"] = answers[repr(data)]
    code = controls.choice("split", _("Split the rows"), asking | ways)
    if suspects and code in ways:
        answers[repr(data)] = code
    rounds = controls.ladder(
        "rounds", _("Most rounds for each booster"), (20, 50, 100, 200, 500, 1_000), 200
    )
    if code == "ask":
        question = _(
            "Rows that are close in {columns} are likely to be alike, so shuffled folds would "
            "flatter every contender. How should the rows be split?"
        )
        raise UndecidedError(question.format(columns=", ".join(suspects)))
    way = code.removeprefix(data.stamp)
    marker = None if way == "shuffle" else int(way)
    split = remember(folds.make, data, marker)
    # The baseline goes first, as it is quickest, and is listed last.
    first, *others = _desk().ask([BASELINE, *line_up], data, split, marker, rounds)
    if not any(job.results for job in others):
        jobs.progress(others[:1], FIRST_WAIT)
    return Comparison(data, line_up, marker, split, rounds, [*others, first])
