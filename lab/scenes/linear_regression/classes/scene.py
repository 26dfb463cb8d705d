"""From a line to a chance: log-odds, the sigmoid, and each row's log loss."""

from dataclasses import dataclass

import numpy as np

from algorithms import losses
from algorithms.linear import newton
from lab.arithmetic import added, denoised, worked
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError, above_median, sampled
from lab.scenes.linear_regression import handles
from lab.scenes.linear_regression.classes import run as runs
from lab.scenes.linear_regression.classes.run import TOLD, Run
from lab.stage import picks, quizzes, rows
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Points, Rule, Segments, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Event, Script, Topic
from lab.text import _, apart, number, percent, shorten

ROWS = 400
START = (0.56, 0.46)  # the handles' first heights
STEEPEST = 6.0  # log-odds beyond this are chances of 0 or 1 to the eye
DEAREST = 4.0  # the top of the axis of losses


@dataclass(frozen=True)
class Options:
    column: int
    heights: tuple[float, ...]  # of the handles, as shares of the axis
    row: int | None


def controls(form: Form) -> Options:
    form.data = above_median(form.data)
    return Options(picks.column(form, ROWS), form.numbers("curve", START), form.item("row"))


def clicked(_options: Options, event: Event) -> Changes:
    return at("row", [event.item]) if event.name == "row" else at("curve", event.shares)


def topic() -> Topic:
    return Topic(
        _("Yes or no"),
        _("To answer yes or no, bend the line into an S. Its height is then a chance."),
        "penguins",
        Script(controls, build, (losses.sigmoid, losses.LogLoss.value, newton.minimum), clicked),
    )


def build(data: Dataset, options: Options) -> Scene:
    data = as_axes(sampled(data, ROWS), [options.column])
    if not np.ptp(data.X):
        raise UnsuitableError(
            _("This column has one value in the rows that are drawn. Choose another.")
        )
    run = runs.of(data, options.heights)
    typical = int(run.losses[-1].argsort()[len(data.y) * 9 // 10])  # a miss that can be seen
    row = options.row if options.row is not None and options.row < len(data.y) else typical
    return Scene(
        {"chance": _curve(run, row), "line": _line(run, row), "loss": _losses(run, row)},
        [_begin(run), *_follow(run, row), *(_move(run, n) for n in range(TOLD, len(run.handles)))],
        layout=["chance line", "chance loss"],
        widths=(1.45, 1),
        seconds=0.6,
        notes=data.notes,
        quiz=_quiz(run),
    )


def _ring(run: Run, x: ByStep | float, y: ByStep, first: int) -> Points:
    """On the row that is followed, from this step until the curve moves."""
    steps = np.arange(len(run.handles))
    return Points(x, y, size=8, hollow=True, opacity=ByStep((steps >= first) & (steps < TOLD)))


def _curve(run: Run, row: int) -> Plot:
    data, smooth, x = run.data, run.across.spread(120), run.x
    spread = data.y + np.random.default_rng(0).uniform(-0.04, 0.04, len(x))  # so that all show
    mean = run.live(run.losses.mean(axis=1), x, "softplus", -run.signs)
    followed = ByStep(np.isin(np.arange(len(run.handles)), range(1, TOLD)))
    falls = run.handles[-1, 1] < run.handles[-1, 0]
    marks = [
        Segments(
            x, data.y, x, run.chances(x), colour="error", opacity=min(0.6, (8 / len(x)) ** 0.5)
        ),
        rows.points(data, x, spread, event="row"),
        Line(smooth, run.chances(smooth), colour="model", width=2.5),
        Segments(x[row], spread[row], x[row], run.chances(x[[row]]), width=2, opacity=followed),
        _ring(run, x[row], run.chances(x[[row]]), 1),
        handles.grips(run.anchors, run.chances(run.anchors), "curve"),
        Text(
            run.across.at(0.98 if falls else 0.02),
            0.84,
            _("log loss = {value}"),
            value=mean,
            align="right" if falls else "left",
            size=18,
            colour="error",
        ),
    ]
    return Plot(_("Bring the curve close to the rows"), run.across, run.up, marks, height=300)


def _line(run: Run, row: int) -> Plot:
    def straight(places: np.ndarray) -> ByStep:
        return run.live(run.scores(places), places, "straight")

    ends = run.across.spread(2)
    marks = [
        Rule(y=0, colour="muted", label=_("a chance of 50%")),
        Line(ends, straight(ends), colour="model", width=2.5),
        Points(run.anchors, straight(run.anchors), size=4, colour="model"),
        _ring(run, run.x[row], straight(run.x[[row]]), 1),
    ]
    reach = max(STEEPEST, 1.15 * abs(run.scores(run.x[[row]])[0, 0]))
    up = Axis(_("log-odds"), -reach, reach)
    return Plot(_("The line behind the curve"), run.across, up, marks, height=180)


def _losses(run: Run, row: int) -> Plot:
    def of(chosen: slice) -> tuple[ByStep, ByStep]:
        x, signs = run.x[chosen], run.signs[chosen]
        return run.chances(x, signs), run.live(run.losses[:, chosen], x, "softplus", -signs)

    scores = np.linspace(-DEAREST - 1, 8, 80)
    cost = losses.LogLoss().value(np.ones(len(scores)), scores)
    marks = [
        Line(losses.sigmoid(scores), cost, colour="error", width=1.2),
        rows.points(run.data, *of(slice(None)), key=(), event="row", pinned=True),
        _ring(run, *of(slice(row, row + 1)), TOLD - 1),
    ]
    across = Axis(_("chance given to the row's true class"), -0.03, 1.03)
    up = Axis(_("log loss"), -0.25, DEAREST)
    return Plot(_("What each row costs"), across, up, marks, height=180)


def _mean(run: Run, step: int) -> str:
    own = run.losses[step]
    total = added(denoised(np.sort(own)[::-1], 1), own.sum(), most=3)
    mean = worked("{} ÷ {}", own.sum(), len(own), gives=own.mean())
    return _("all rows, dearest first: {total}      their mean: {mean}").format(
        total=total, mean=mean
    )


def _begin(run: Run) -> Step:
    words = _(
        "Rows of “{yes}” stand at 1, and the others at 0. The curve gives each a chance of being "
        "“{yes}”: drag its handles, or step forward."
    )
    return Step(_("Your curve"), words.format(yes=shorten(run.data.classes[1])), _mean(run, 0))


def _follow(run: Run, row: int) -> list[Step]:
    data, x, loss = run.data, run.x[row], run.losses[0, row]
    score = float(denoised(run.scores(run.x)[0, row], 1))
    chance, own = losses.sigmoid(np.array([score, score * run.signs[row]]))
    named = {
        "row": data.rows[row],
        "score": number(score),
        "chance": percent(chance),
        "own": percent(own),
        "loss": number(denoised(loss, 1)),
        "yes": shorten(data.classes[1]),
        "truth": shorten(data.classes[int(data.y[row])]),
    }
    line = _(
        "Behind the curve is a straight line, whose height is called log-odds. At row {row} it is "
        "{score}. Click another row to follow that one."
    )
    bend = _(
        "The sigmoid squeezes any log-odds into a chance between 0 and 1, and turns {score} into a "
        "{chance} chance of “{yes}”."
    )
    cost = _(
        "Row {row} is really “{truth}”, to which the curve gave {own}. The less it gave, the more "
        "the row costs: its log loss is {loss}."
    )
    place = f"{shorten(data.features[0].shown_name)}: {data.features[0].show(x)}"
    squeezed = worked("1 ÷ (1 + exp({}))", -score, gives=chance, as_percent=True)
    return [
        Step(_("The line"), line.format(**named), f"{place}  →  {named['score']}"),
        Step(_("The sigmoid"), bend.format(**named), squeezed),
        Step(_("The log loss"), cost.format(**named), worked("−ln({})", own, gives=loss)),
    ]


def _move(run: Run, step: int) -> Step:
    means, last = run.losses.mean(axis=1), len(run.handles) - 1
    if step < last:
        words = _("On the way to the best curve, the rows' mean log loss is {now}.")
    elif run.overlap < 0:
        words = _(
            "This column parts the classes cleanly, so a steeper curve always does better. This "
            "one stops at a log loss of {now}; yours had {yours}."
        )
    elif run.overlap == 0:
        words = _(
            "The classes mix at only one value of this column, so a steeper curve always does "
            "better. This one stops at a log loss of {now}; yours had {yours}."
        )
    else:
        words = _(
            "This is logistic regression: no such curve has a mean log loss below {now}, and yours "
            "had {yours}."
        )
    yours, now = apart(means[0], means[step])
    return Step(_("To the best curve"), words.format(now=now, yours=yours), _mean(run, step))


def _quiz(run: Run) -> Quiz:
    mine, best = run.losses[[0, -1]]
    cheaper = int((best < mine - 1e-9).sum())
    yours, least = apart(mine.mean(), best.mean())
    because = _(
        "The mean log loss goes from {yours} to {least}, and {cheaper:,} of the {rows:,} rows "
        "cost less."
    )
    return quizzes.how_many(
        _("When your curve moves to the best one, how many rows will cost less?"),
        cheaper,
        len(mine),
        because.format(yours=yours, least=least, cheaper=cheaper, rows=len(mine)),
    )
