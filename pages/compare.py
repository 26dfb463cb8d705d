"""Compare: any contenders side by side, scored fairly, and checked against the real libraries."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from algorithms import metrics
from lab.compare import contenders, folds, protocol
from lab.compare import fitted as learners
from lab.compare import verify as measuring
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.player.component import Event
from lab.scenes.compare.diagnose import columns, errors, worst
from lab.scenes.compare.score import leak
from lab.scenes.compare.score import scene as score
from lab.scenes.compare.verify import scene as verify
from lab.scenes.compare.watch import scene as watch
from lab.stage.scene import Scene
from lab.text import _
from lab.widgets import comparison, controls, downloads, line_up
from lab.widgets.comparison import UndecidedError
from lab.widgets.drill import pick_output
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.memory import remember
from lab.widgets.source import loaded, pick_canvas, pick_columns
from pages import catalogue


def _watch(data: Dataset) -> Run:
    chosen = line_up.pick(bool(data.classes))
    by_seconds = (
        controls.buttons(
            "clock", _("Count time in"), {"rounds": _("Rounds"), "seconds": _("Seconds")}
        )
        == "seconds"
    )
    pair = None
    if controls.switch("pair", _("Look at two in detail")):
        names = {
            str(n): name for n, name in enumerate(contenders.names(chosen, bool(data.classes)))
        }
        first = controls.choice("a", _("This one"), names, str(len(names) - 2))
        others = {code: name for code, name in names.items() if code != first}
        pair = int(first), int(controls.choice("b", _("Against"), others, list(others)[-1]))
    with st.expander(_("Columns to draw")):
        drawn = pick_canvas(data)
    return Run(watch.build, data, (drawn, chosen, by_seconds, pair, remember))


def _refuse(_data: Dataset, reason: str) -> Scene:
    raise UnsuitableError(reason)


def _compared(data: Dataset, look: Callable[[Dataset], Run]) -> Run:
    """`look` gets the columns that are compared on, and its builder gets the folds and jobs too."""
    chosen = line_up.pick(bool(data.classes))
    try:
        running = comparison.start(data, chosen)
    except UndecidedError as question:
        return Run(_refuse, data, (str(question),), below=partial(comparison.ask_for_split, data))
    run = look(running.data)
    return replace(
        run,
        settings=(running.split, running.jobs, *run.settings),
        status=partial(comparison.status, running),
        below=partial(downloads.offer, running),
    )


def _noticed(show: Callable[[Dataset], Run], data: Dataset) -> Run:
    mine, guess = loaded(), ""
    if data.private and mine and mine.roles.guessed:
        guess = _("Predicting “{target}” is only a guess. Choose the column on the Your data page.")
    notices = line_up.crowded_out(bool(data.classes)), guess.format(target=data.target)
    return replace(show(data), notices=notices)


def _score(data: Dataset) -> Run:
    return _compared(data, partial(Run, score.build))


def _leaky(data: Dataset) -> Run:
    run = _compared(remember(leak.leaked, data), partial(Run, leak.build))
    # Scores that cheat are not offered for download.
    return replace(run, below=None) if run.build is leak.build else run


def _diagnose(data: Dataset) -> Run:
    view = controls.buttons(
        "view", _("Look at"), {"errors": _("Errors"), "columns": _("Columns"), "rows": _("Rows")}
    )
    beside = st.container()

    def look(data: Dataset) -> Run:
        with beside:
            if view == "errors":
                return Run(errors.build, data)
            return _columns(data) if view == "columns" else _rows(data)

    return _compared(data, look)


def _columns(data: Dataset) -> Run:
    (column,) = pick_columns(sampled(data), 1)
    return Run(columns.build, data, (column, 1 if len(data.classes) == 2 else pick_output(data)))


def _rows(data: Dataset) -> Run:
    typed = controls.entry("row", _("Follow row"), 1, int(data.rows.max()))
    listed = None if typed else round(controls.numbers("worst", (0,), 0, worst.LISTED)[0])

    def choose(click: Event) -> None:
        st.query_params.pop("row", None)
        controls.keep("worst", [click.item])

    return Run(worst.build, data, (listed, typed), {"worst": choose})


def _verify(data: Dataset) -> Run:
    chosen = line_up.pick(bool(data.classes))
    why = _(
        "XGBoost and CatBoost make bins in ways of their own. Those of XGBoost's approx cannot be "
        "shared."
    )
    return Run(
        verify.build,
        data,
        (chosen, controls.switch("bins", _("Give both sides the same bins"), True, why)),
    )


def topics() -> dict[str, Topic]:
    return {
        "watch": Topic(
            _("Watch"),
            _("The same rows, the same axes, one clock. See how differently each contender draws."),
            "moons",
            partial(_noticed, _watch),
            (learners.learn,),
            rows=400,
        ),
        "score": Topic(
            _("Score"),
            _("All rows and all columns, on the same folds for all. Each dot is one fold."),
            "gappy",
            partial(_noticed, _score),
            (folds.make, protocol.choose, metrics.corrected_t_test),
            every_row=True,
            broken=Broken(
                _("a leaked target"),
                _("the target is also a column, so the scores are too good to be true."),
                _leaky,
                (leak.leaked, leak.on_new_rows),
            ),
        ),
        "diagnose": Topic(
            _("Diagnose"),
            _("Where does each contender go wrong, and on what does it rely? Step through them."),
            "gappy",
            partial(_noticed, _diagnose),
            (columns.importance, columns.dependence),
            every_row=True,
        ),
        "verify": Topic(
            _("Verify"),
            _("Are these the real algorithms? Train the libraries beside ours, and measure."),
            "tips",
            partial(_noticed, _verify),
            (measuring.check,),
        ),
    }


def page() -> None:
    catalogue.teach("compare", topics(), shared=("rounds",))
