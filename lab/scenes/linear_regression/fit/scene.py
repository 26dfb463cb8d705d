"""Drag a line by hand, then watch it move to the least-squares one."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.arrays import Floats
from algorithms.linear import least_squares
from algorithms.linear.cost import LinearCost
from lab.arithmetic import denoised, terms, worked
from lab.data.dataset import Dataset, as_number
from lab.scenes.linear_regression import handles
from lab.stage import bowl as bowls
from lab.stage import picks, quizzes, rows, traces
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Points, Segments, Text
from lab.stage.reel import evenly
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Event, Script, Topic
from lab.text import _, apart, number, operand

HANDLES = (0.2, 0.8)  # their places along the x axis
START = (0.5, 0.4)  # and their first heights
STEPS = 20
MOST_SQUARES = 250


@dataclass(frozen=True)
class Options:
    column: int
    heights: tuple[float, ...]  # of the handles, as shares of the axis


def controls(form: Form) -> Options:
    return Options(picks.column(form), form.numbers("line", START))


def clicked(_options: Options, drag: Event) -> Changes:
    return at("line", drag.shares)


def topic() -> Topic:
    return Topic(
        _("Fit by hand"),
        _(
            "Each miss is drawn as a square. The best line is the one whose squares are "
            "smallest on average."
        ),
        "line",
        Script(controls, build, (LinearCost.values, least_squares.fit), clicked),
        rows=20,
    )


def build(data: Dataset, options: Options) -> Scene:
    bowl = replace(bowls.of(as_number(data), options.column), reach=2.6)
    data, x, y = bowl.data, bowl.data.X[:, 0], bowl.data.y
    x_axis, best = rows.column_axis(data, 0), least_squares.fit(data.X, y)
    anchors = np.array([x_axis.at(share) for share in HANDLES])
    y_axis = Axis.around(data.target, y, best.predict(anchors[:, None]), pad=0.15)

    blend = partial(handles.blend, anchors)
    mine = [y_axis.at(share) for share in options.heights]
    heights = np.linspace(mine, best.predict(anchors[:, None]), STEPS + 1)

    def follow(weights: Floats) -> ByStep:
        """Values that are these sums of the handles' heights, in playback and in a drag."""
        return handles.live(heights @ weights.T, weights)

    cost = replace(bowl.cost, X=blend(x))
    costs = denoised(cost.values(heights), y.var())
    at_origin, a_unit_on = blend(np.array([bowl.origin, bowl.origin + bowl.unit]))
    to_theta = np.array([at_origin, a_unit_on - at_origin])
    shown = evenly(len(x), MOST_SQUARES)
    ends = x_axis.spread(2)
    marks = [
        Segments(
            x[shown],
            y[shown],
            x[shown],
            follow(blend(x[shown])),
            square=True,
            colour="error",
            opacity=min(1, (20 / len(shown)) ** 0.7),
            key=_("squared error"),
        ),
        rows.points(data, x, y, opacity=0.9),
        Line(ends, follow(blend(ends)), colour="model", width=2.5),
        handles.grips(anchors, follow(np.eye(2)), "line"),
        Text(
            x_axis.at(0.02),
            y_axis.at(0.95),
            _("MSE = {value}"),
            value=ByStep(costs, live=quadratic(cost)),
            align="left",
            size=18,
            colour="error",
        ),
    ]
    thetas, behind = heights @ to_theta.T, ByStep(np.arange(STEPS + 1) - 1)
    on_bowl = [
        Line(*thetas.T, upto=behind, colour="model", width=1, dashed=True, tip=False),
        Points(
            follow(to_theta[:1]), follow(to_theta[1:]), size=7, colour="model", label=_("this line")
        ),
    ]
    if len(shown) < len(x):
        note = _("Squares are drawn for {count} rows; the MSE counts them all.")
        data = data.noting(note.format(count=len(shown)))
    errors = [denoised(y - cost.X @ each, y.std()) for each in heights]
    return Scene(
        {
            "fit": Plot(_("Make the squares small"), x_axis, y_axis, marks),
            "bowl": bowl.surface.plot(_("The MSE of every line"), on_bowl),
        },
        [_step(n, bowl.equation(thetas[n]), errors[n], costs) for n in range(STEPS + 1)],
        layout=["fit bowl"],
        widths=(1.3, 1),
        seconds=0.15,
        notes=data.notes,
        quiz=_quiz(errors[0], errors[-1]),
    )


def _quiz(mine: Floats, best: Floats) -> Quiz:
    """From each line's residuals."""
    shrunk = int((np.abs(best) < np.abs(mine) - 1e-9 * np.abs(mine).max()).sum())
    yours, least = apart(np.mean(mine**2), np.mean(best**2))
    because = _(
        "The MSE goes from {yours} to {least}, and {shrunk:,} of the {rows:,} squares shrink."
    )
    return quizzes.how_many(
        _("When your line moves to the least-squares one, how many of the squares will shrink?"),
        shrunk,
        len(mine),
        because.format(yours=yours, least=least, shrunk=shrunk, rows=len(mine)),
    )


def quadratic(cost: LinearCost) -> Floats:
    """The coefficients of 1, a, b, a², ab and b² in an MSE of two parameters."""
    zero = cost.zeros()
    (aa, ab), (_ba, bb) = cost.hessian(zero)
    return np.array([cost.value(zero), *cost.gradient(zero), aa / 2, ab, bb / 2])


def _step(n: int, line: str, errors: Floats, costs: Floats) -> Step:
    if n == 0:
        words = _(
            "Your line's squares have a mean area of {now}, which is its MSE. Drag its handles to "
            "shrink them, or press Play."
        )
    elif n < STEPS:
        words = _(
            "As the line moves towards the least-squares one, the mean square falls to {now}."
        )
    else:
        words = _(
            "This is the least-squares line: none has an MSE below {now}, and yours had {yours}."
        )
    yours, now = apart(costs[0], costs[n]) if n else (number(costs[0]),) * 2
    if len(errors) <= 4:
        mean = worked(f"({terms('{}²', len(errors))}) ÷ {len(errors)}", *errors, gives=costs[n])
    else:
        squares = " + ".join(f"{operand(error)}²" for error in errors[:4])
        mean = f"({squares} + …) ÷ {len(errors)} = {now}"
    mean = _("MSE = {sum}").format(sum=mean)
    return Step(traces.label(n, STEPS), words.format(now=now, yours=yours), f"{line}\n{mean}")
