"""One run of batch descent: on the cost's map, over the data, and as a loss curve."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.linear import descent
from algorithms.linear.cost import LinearCost
from lab.compare.contenders import Contender, contender
from lab.data.dataset import Dataset
from lab.scenes.gradient_descent.path import captions, questions, rates
from lab.stage import bowl as bowls
from lab.stage import fresh, picks
from lab.stage.bowl import Bowl
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Mark, Points, Rule, Segments
from lab.stage.scene import Axis, Plot, Scene, Solid
from lab.stage.topic import Broken, Script, Topic
from lab.stage.traces import Trace, trace
from lab.text import _, number, rounded

MOST_STICKS = 400
BY_HAND = 20  # rows
RUNAWAY = 200  # times the first gradient; further out there is nothing left to see


@dataclass(frozen=True)
class Options:
    column: int
    rate: float
    cap: int
    solid: bool
    start: tuple[float, ...]


def controls(form: Form) -> Options:
    fresh.rows(form, BY_HAND)
    return Options(
        column := picks.column(form),
        rates.pick(form, bowls.of(form.data, column)),
        form.ladder("steps", _("Most steps"), (10, 20, 40, 80, 150, 300), 80),
        form.switch("3d", _("Show the bowl in 3-D")),
        form.numbers("start", bowls.START),
    )


def _overshooting(form: Form) -> Options:
    column = picks.column(form)
    rate = rates.too_fast(bowls.of(form.data, column))
    return Options(column, rate, cap=40, solid=False, start=form.numbers("start", bowls.START))


def contenders(_data: Dataset, options: Options) -> list[Contender]:
    return [contender("batch", {"learning_rate": options.rate})]


def topic() -> Topic:
    code = LinearCost.gradient, descent.step
    return Topic(
        _("The path"),
        _(
            "Each point on the map is one line through the data. Descent walks downhill to the "
            "best one."
        ),
        "tips",
        Script(controls, build, code, bowls.clicked, contenders),
        broken=Broken(
            _("too large a rate"),
            _("the rate is above the limit, so the steps overshoot the valley."),
            Script(_overshooting, build, (rates.too_fast, *code), bowls.clicked),
        ),
    )


def build(data: Dataset, options: Options) -> Scene:
    bowl = bowls.of(data, options.column)
    tolerance = rounded(0.003 if data.classes else 0.01 * data.y.std(), 1)
    plan = descent.Plan(bowl.cost, options.rate, options.cap, tolerance)
    first = descent.start_at(bowl.surface.at(options.start), plan)
    first = replace(first, runaway=RUNAWAY * max(descent.norm(first.gradient), data.y.std()))
    run = trace(first, range(trace(first, [options.cap]).end.updates + 1))
    ground = _solid(bowl, run) if options.solid else _map(bowl, run)
    return Scene(
        {"bowl": ground, "fit": _fit(bowl, run), "curve": _curve(bowl, run)},
        [captions.step(bowl, run, n) for n in run.counts],
        layout=["bowl fit", "bowl curve"],
        widths=(1.1, 1),
        heights=(1.35, 1),
        opening=2,
        seconds=0.22,
        notes=bowl.data.notes,
        quiz=questions.quiz(run),
        exercises=questions.updates(run),
    )


def _solid(bowl: Bowl, run: Trace) -> Solid:
    trail = bowl.surface.trail(run.thetas, run.values, ByStep(run.counts), "model")
    return bowl.surface.solid(_("The cost as a bowl: drag to turn it"), [trail])


def _map(bowl: Bowl, run: Trace) -> Plot:
    surface, now = bowl.surface, ByStep(run.counts)
    (x, y), gradients = run.thetas.T, np.array([state.gradient for state in run.states])
    tips = run.thetas - gradients / bowl.cost.curvature.most
    hover = {_("Step"): run.counts, "θ₀": x, "θ₁": y, surface.name: run.values}
    away = [not surface.holds(theta) for theta in run.thetas]
    marks = [
        Line(x, y, upto=now, colour="model", dots=True, hover=hover),
        Points(x[0], y[0], size=7, hollow=True, colour="model", label=_("start")),
        Segments(
            ByStep(x),
            ByStep(y),
            ByStep(tips[:, 0]),
            ByStep(tips[:, 1]),
            colour="error",
            width=2.5,
            arrow=True,
            opacity=ByStep(np.logical_not(away)),
            key=_("downhill: −gradient"),
        ),
        Points(
            ByStep(x, smooth=False),
            ByStep(y, smooth=False),
            opacity=ByStep(away, smooth=False),
            pinned=True,
            shape="cross",
            size=6,
            colour="error",
            label=_("off the map"),
        ),
    ]
    return surface.plot(_("Every possible line: click one to start from"), marks, "start")


def _fit(bowl: Bowl, run: Trace) -> Plot:
    x, y = bowl.data.X[:, 0], bowl.data.y
    marks: list[Mark] = [bowl.line(run.thetas)]
    if len(x) <= MOST_STICKS:
        guesses = ByStep(bowl.predict(run.thetas, x))
        marks.insert(0, Segments(x, y, x, guesses, colour="error", opacity=0.22, key=_("error")))
    return bowl.plot(_("The model now"), run.thetas[0], marks)


def _curve(bowl: Bowl, run: Trace) -> Plot:
    least = bowl.cost.value(bowl.best)
    name = _("cost") if bowl.data.classes else bowl.surface.name  # its full name would not fit
    explodes = run.values.max() > 20 * run.values[0]
    height = (
        Axis.around(name, run.values, run.values[0] / 10, log=True)
        if explodes
        else Axis.around(name, run.values, 0)
    )
    hover = {_("Step"): run.counts, name: run.values}
    marks = [
        Rule(y=least, colour="muted", key=_("minimum {cost}").format(cost=number(least))),
        Line(run.counts, run.values, upto=ByStep(run.counts), colour="model", hover=hover),
    ]
    return Plot(_("The cost by step"), Axis.counting(_("step"), run.counts), height, marks)
