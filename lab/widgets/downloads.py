"""What a comparison gives to take away, and the second table that it predicts for."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial

import streamlit as st

from lab.compare import decisions, exports, reasons
from lab.compare.outcome import Outcome
from lab.data import second
from lab.data.dataset import Dataset
from lab.data.loaded import Problem, Upload
from lab.data.second import NewRows
from lab.data.table import TableError
from lab.text import _, language, literal, ngettext
from lab.widgets import keeping, overrules, source, upload, visits


def offer(outcome: Outcome) -> None:
    if not outcome.entries:
        return
    st.subheader(_("Take it with you"), anchor=False)
    caution = st.empty()  # it keeps its place, or the uploader below would be made anew
    if outcome.unfinished:
        words = _("Not finished, so missing from these files: {names}.")
        caution.warning(
            words.format(names=", ".join(outcome.unfinished)), icon=":material/hourglass:"
        )
    policy = decisions.read(st.query_params.to_dict())
    held_out = partial(exports.out_of_fold, policy=policy)
    with st.container(horizontal=True):
        _button(outcome, _("Scores"), "scores.csv", exports.score_table)
        _button(outcome, _("Out-of-fold predictions"), "predictions.csv", held_out)
        _button(outcome, _("Python script and cleaned table"), "comparison.zip", exports.bundle)
        keeping.offer(source.on_screen())
    if outcome.recommended.final.fitted.model:  # the baseline has no reasons
        st.caption(literal(_contents(outcome, policy)))
    _predict(outcome, policy)


def _contents(outcome: Outcome, policy: decisions.Policy) -> str:
    name, classes = outcome.recommended.name, outcome.data.classes
    if len(classes) != 2:
        return _("Predictions come with {name}'s three main reasons.").format(name=name)
    return _(
        "Predictions come with {name}'s three main reasons, and its decision: “{yes}” at a chance "
        "of {threshold:g} or more. Set that under Diagnose, Threshold."
    ).format(name=name, yes=classes[policy.yes], threshold=reasons.threshold(outcome, policy))


def _button(outcome: Outcome, label: str, name: str, make: Callable[[Outcome], bytes]) -> None:
    """The file is made only when asked for, on another thread, in the page's language."""
    context = copy_context()
    st.download_button(
        label,
        lambda: context.copy().run(make, outcome),
        name.replace(".", "-unfinished.") if outcome.unfinished else name,
        key=f"download-{name}",
        on_click="ignore",
        icon=":material/download:",
    )


def _keep(file: Upload | None) -> None:
    visits.own().second = file


def _read(data: Dataset, file: Upload) -> NewRows | Problem:
    try:
        return second.read(data, file.content, file.name, file.asked)
    except TableError as error:
        return Problem(file, error.with_traceback(None))


def _predict(outcome: Outcome, policy: decisions.Policy) -> None:
    visit, data = visits.own(), outcome.data
    label = _("Predict for another table with the same columns")
    sent = st.file_uploader(label, key="second", on_change=lambda: _keep(None))
    # Not in the callback: this page reruns by itself, and a callback that is cut short is lost.
    if sent and sent.file_id != st.session_state.get("second-taken"):
        _keep(Upload(sent.name, sent.getvalue()))
        st.session_state["second-taken"] = sent.file_id
    if not (file := visit.second):
        return
    key = (
        data.digest,
        data.table,
        hash(file.content),
        file.name,
        repr(file.asked),
        language.get(),
    )
    if isinstance(new := visit.results.get(key, lambda: _read(data, file)), Problem):
        upload.explain(new, _keep)
        overrules.sheets(file, new.error.sheets, None, _keep, "second")
        return
    overrules.describe(new.table, new.notes, named=True)
    overrules.offer(new.table, file, _keep, "second", kinds=False)
    label = ngettext(
        "Predictions for its {rows} row", "Predictions for its {rows:,} rows", len(new.X)
    )
    _button(
        outcome,
        label.format(rows=len(new.X)),
        "new-predictions.csv",
        lambda done: exports.predictions(done, new, policy),
    )
    words = _(
        "Each finished contender was trained again on all {rows:,} rows. The columns of {best}, "
        "which is recommended, come first."
    )
    st.caption(literal(words.format(rows=len(data.y), best=outcome.recommended.name)))
