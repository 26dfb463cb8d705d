"""Linear regression: a line by hand, the normal equation, polynomials, and the cost of solving."""

import streamlit as st

from algorithms.linear import least_squares
from algorithms.linear import normal_equation as textbook
from algorithms.linear import polynomial as powers
from algorithms.linear.cost import LinearCost
from lab import timing
from lab.compare.contenders import contender
from lab.data.dataset import Dataset
from lab.scenes.linear_regression.cost import scene as cost
from lab.scenes.linear_regression.fit import scene as fit
from lab.scenes.linear_regression.normal_equation import scene as normal_equation
from lab.scenes.linear_regression.polynomial import scene as polynomial
from lab.text import _, number
from lab.widgets import controls
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.memory import remember
from lab.widgets.source import pick_class, pick_columns
from pages import catalogue


def _fit(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    heights, listeners = controls.clicked_point("line", fit.START)
    return Run(fit.build, data, (column, heights), listeners)


def _normal_equation(data: Dataset) -> Run:
    data = pick_class(data)
    options = {"one": _("One column"), "two": _("Two columns"), "copy": _("One column, duplicated")}
    shape = controls.choice("matrix", _("Put in X"), options)
    return Run(
        normal_equation.build,
        data,
        (pick_columns(data, 2 if shape == "two" else 1), shape == "copy"),
    )


def _duplicated(data: Dataset) -> Run:
    data = pick_class(data)
    return Run(normal_equation.build, data, (pick_columns(data, 1), True))


def _polynomial(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    l2 = controls.ladder("ridge", _("Ridge penalty"), (0.0, 1e-6, 1e-4, 0.001, 0.01, 0.1, 1.0), 0.0)
    rows = controls.ladder("rows", _("Most rows to use"), (20, 30, 50, 100, 200, 1_000, 5_000), 50)
    return Run(
        polynomial.build,
        data,
        (column, l2, rows, controls.seed()),
        contenders=[contender("least-squares", {"l2": l2})],
    )


def _cost(data: Dataset) -> Run:
    data = pick_class(data)
    grow_rows = (
        controls.buttons("grow", _("Grow the"), {"columns": _("Columns"), "rows": _("Rows")})
        == "rows"
    )
    if grow_rows:
        other = controls.ladder("columns", _("Columns"), cost.COLUMNS[:10], 50)
    else:
        other = controls.ladder("rows", _("Rows"), cost.ROWS, 5_000)
    needed = remember(cost.steps_needed, data)
    options = {"table": _("{steps:,}, as on this table").format(steps=needed)} | {
        str(n): number(n) for n in (10, 100, 1_000)
    }
    steps = controls.choice("steps", _("Steps that descent takes"), options)
    measured = st.session_state.setdefault("timings", {})
    shapes = [shape for shape in cost.sizes(grow_rows, other) if timing.affordable(*shape)]
    if st.button(_("Measure the times"), icon=":material/timer:", type="primary"):
        bar = st.progress(0.0)
        for done, (rows, columns) in enumerate(shapes):
            bar.progress(done / len(shapes), f"{rows:,} × {columns:,}")
            measured[rows, columns] = timing.measure(rows, columns)
        bar.empty()
    timings = (
        [measured[shape] for shape in shapes] if all(shape in measured for shape in shapes) else []
    )
    return Run(
        cost.build, data, (grow_rows, other, needed if steps == "table" else int(steps), timings)
    )


def topics() -> dict[str, Topic]:
    return {
        "fit": Topic(
            _("Fit by hand"),
            _(
                "Each miss is drawn as a square. The best line is the one whose squares are "
                "smallest on average."
            ),
            "line",
            _fit,
            (LinearCost.values, least_squares.fit),
            rows=20,
        ),
        "normal-equation": Topic(
            _("The normal equation"),
            _("The best line needs no search: a few matrix products give it exactly."),
            "tips",
            _normal_equation,
            (textbook.work, least_squares.solve),
            broken=Broken(
                _("a duplicated column"),
                _("X holds the same column twice, so XᵀX has no inverse."),
                _duplicated,
            ),
        ),
        "polynomial": Topic(
            _("Polynomials"),
            _(
                "More powers of x bend the line. Rows held out of training show when it bends too "
                "much."
            ),
            "wave",
            _polynomial,
            (powers.powers, powers.fit, least_squares.solve),
        ),
        "cost": Topic(
            _("Solve or descend?"),
            _(
                "The exact answer grows dear as columns are added. Descent's steps stay cheap, but "
                "it needs many."
            ),
            "tips",
            _cost,
            (textbook.multiplications, textbook.solve, timing.measure),
        ),
    }


def page() -> None:
    catalogue.teach("linear-regression", topics(), "least-squares")
