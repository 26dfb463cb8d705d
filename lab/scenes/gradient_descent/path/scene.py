"""One run of batch descent: on the cost's map, over the data, and as a loss curve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.linear import descent
from algorithms.stepping import Stop
from lab.data.dataset import Dataset
from lab.stage import bowl as bowls
from lab.stage.bowl import Bowl
from lab.stage.marks import ByStep, Line, Mark, Points, Rule, Segments
from lab.stage.scene import Axis, Panel, Plot, Quiz, Scene, Step
from lab.stage.traces import Trace, trace
from lab.text import _, apart, number, rounded, vector

MOST_STICKS = 400
RUNAWAY = 200  # times the first gradient; further out there is nothing left to see


def build(
    data: Dataset, column: int, rate: float, start: Sequence[float], cap: int, solid: bool
) -> Scene:
    bowl = bowls.of(data, column)
    tolerance = rounded(0.003 if data.classes else 0.01 * data.y.std(), 1)
    first = descent.start_at(bowl.surface.at(start), descent.Plan(bowl.cost, rate, cap, tolerance))
    first = replace(first, runaway=RUNAWAY * max(descent.norm(first.gradient), data.y.std()))
    run = trace(first, range(trace(first, [cap]).end.updates + 1))
    return Scene(
        {"bowl": _bowl(bowl, run, solid), "fit": _fit(bowl, run), "curve": _curve(bowl, run)},
        [_step(bowl, run, n) for n in run.counts],
        layout=["bowl fit", "bowl curve"],
        widths=(1.1, 1),
        heights=(1.35, 1),
        opening=2,
        seconds=0.22,
        notes=bowl.data.notes,
        quiz=_quiz(first, run),
    )


def too_fast(bowl: Bowl) -> float:
    """A rate above 2 ÷ the steepest curvature at the minimum, where descent then cannot rest."""
    limit = 2 / np.linalg.eigvalsh(bowl.cost.hessian(bowl.best))[-1]
    # Log loss flattens further out, so it takes more to make the bouncing plain.
    return rounded(limit * (3 if bowl.data.classes else 1.15), 2)


def _quiz(first: descent.State, run: Trace) -> Quiz:
    plan = first.plan
    twice = replace(first, plan=replace(plan, rate=2 * plan.rate))
    now, then = run.end, trace(twice, [plan.rounds]).end
    if then.stop is Stop.CONVERGED:
        answer = int(now.stop is Stop.CONVERGED and then.updates >= now.updates)
        because = _(
            "At a rate of {rate}, descent converges in {steps} steps. The run on screen makes "
            "{made}."
        )
    else:
        answer = 2
        because = _(
            "At a rate of {rate}, the cost is {cost} after {steps} steps; it began at {start}."
        )
    return Quiz(
        _("What would descent do at twice this rate?"),
        [
            _("Converge sooner"),
            _("Converge, but no sooner"),
            _("Not converge in the steps allowed"),
        ],
        answer,
        because.format(
            rate=number(then.plan.rate),
            steps=then.updates,
            made=now.updates,
            cost=number(then.value),
            start=number(first.value),
        ),
    )


def _bowl(bowl: Bowl, run: Trace, solid: bool) -> Panel:
    surface, now = bowl.surface, ByStep(run.counts)
    if solid:
        trail = surface.trail(run.thetas, run.values, now, "model")
        return surface.solid(_("The cost as a bowl: drag to turn it"), [trail])
    (x, y), gradients = run.thetas.T, np.array([state.gradient for state in run.states])
    tips = run.thetas - gradients / bowl.cost.curvature.most
    hover = {_("Step"): run.counts, "θ₀": x, "θ₁": y, surface.name: run.values}
    away = [not surface.holds(theta) for theta in run.thetas]
    edge_x, edge_y = (
        np.clip(v, a.at(0.02), a.at(0.98)) for v, a in ((x, surface.x), (y, surface.y))
    )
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
            ByStep(edge_x, smooth=False),
            ByStep(edge_y, smooth=False),
            opacity=ByStep(away, smooth=False),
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
        misses = Segments(
            x,
            y,
            x,
            ByStep(bowl.predict(run.thetas, x)),
            colour="error",
            opacity=0.22,
            key=_("error"),
        )
        marks.insert(0, misses)
    return bowl.plot(_("The model now"), run.thetas[0], marks)


def _curve(bowl: Bowl, run: Trace) -> Plot:
    least, name = bowl.cost.value(bowl.best), bowl.surface.name
    explodes = run.values.max() > 20 * run.values[0]
    height = (
        Axis.around(name, run.values, run.values[0] / 10, log=True)
        if explodes
        else Axis.around(name, run.values, 0)
    )
    marks = [
        Rule(y=least, colour="muted", key=_("minimum {cost}").format(cost=number(least))),
        Line(
            run.counts,
            run.values,
            upto=ByStep(run.counts),
            colour="model",
            hover={_("Step"): run.counts, name: run.values},
        ),
    ]
    return Plot(_("The cost by step"), Axis.counting(_("step"), run.counts), height, marks)


def _step(bowl: Bowl, run: Trace, n: int) -> Step:
    state = run.states[n]
    facts = _("{name} = {cost}    gradient = {gradient}    its length = {norm}").format(
        name=bowl.surface.name,
        cost=number(state.value, 4),
        gradient=vector(state.gradient),
        norm=number(descent.norm(state.gradient)),
    )
    label = _("Step {number} of {count}").format(number=n, count=run.end.updates)
    return Step(label, _caption(bowl, run, n), f"{run.arithmetic(n)}\n{facts}")


def _caption(bowl: Bowl, run: Trace, n: int) -> str:
    state, before = run.states[n], run.states[max(n - 1, 0)]
    rate, limit = state.plan.rate, bowl.cost.curvature.limit
    quadratic = not bowl.data.classes
    if n == 0:
        words = _(
            "Descent starts with a poor model, whose cost is {now}; the arrow points downhill."
        )
    elif state.stop is Stop.CONVERGED:
        words = _(
            "The gradient is shorter than the tolerance of {tolerance}, so descent stops: it has "
            "converged."
        )
    elif quadratic and rate == limit:
        words = _(
            "At exactly the limit of {limit}, each step lands as high on the far wall as it began, "
            "so it never settles."
        )
    elif quadratic and rate > limit and state.stop:
        words = _(
            "Descent has diverged: {rate} is above the limit of {limit}, and every step overshoots "
            "further."
        )
    elif quadratic and rate > limit:
        words = _(
            "The rate is above the limit of {limit}, so each swing across the valley is wider than "
            "the last."
        )
    elif state.stop and run.values[-2:].max() > run.values.min():
        words = _(
            "The steps have run out with descent still bouncing: {rate} is too large a rate to "
            "settle."
        )
    elif state.stop:
        words = _("The steps have run out at a cost of {now}, short of the minimum of {least}.")
    elif state.value > before.value:
        words = _(
            "The step overshoots the valley and lands higher: the cost rises from {was} to {now}."
        )
    elif state.gradient @ before.gradient < 0:
        words = _(
            "The step crosses the valley but lands lower: the cost falls from {was} to {now}."
        )
    else:
        words = _("A step against the gradient lowers the cost from {was} to {now}.")
    least = bowl.cost.value(bowl.best)
    other, now = apart(least if state.stop or n == 0 else before.value, state.value)
    return words.format(
        was=other,
        least=other,
        now=now,
        rate=number(rate),
        limit=number(limit),
        tolerance=number(state.plan.tolerance),
    )
