"""Five update rules race over one landscape."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.linear import descent, landscapes
from algorithms.linear.cost import LinearCost
from algorithms.linear.landscapes import Landscape
from algorithms.stepping import Stop
from lab.data.dataset import Dataset
from lab.stage import bowl as bowls
from lab.stage import quizzes
from lab.stage.marks import RUN_COLOURS, ByStep, Line, Mark, Points, Segments
from lab.stage.scene import Axis, Panel, Plot, Quiz, Scene, Sheet, Step
from lab.stage.surface import Surface, window
from lab.stage.traces import Trace, trace
from lab.text import _, number, rounded, vector

STEPS = 250
NEAR = 0.01  # of the map's width
ARROW = 3  # times the real update, which is too short to see


@dataclass(frozen=True, eq=False)
class Course:
    cost: Landscape | LinearCost
    surface: Surface
    rate: float  # for plain descent
    stride: float  # Adam's rate; an adaptive rule's rate is a distance
    power: float = 0.5  # spaces the contours
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Layout:
    landscape: Landscape
    centre: tuple[float, float]
    reach: float
    start: tuple[float, float]
    rate: float
    stride: float
    power: float = 0.5


LAYOUTS = {
    "ravine": Layout(landscapes.RAVINE, (-0.6, 0), 1.6, (0.05, 0.8), 0.045, 0.1),
    "saddle": Layout(landscapes.SADDLE, (0, 0), 1.6, (0.06, 0.503), 0.06, 0.05),
    "plateau": Layout(landscapes.PLATEAU, (-0.3, 0), 2, (0.07, 0.85), 0.3, 0.08, power=2),
    "rosenbrock": Layout(landscapes.ROSENBROCK, (0, 0.6), 1.5, (0.25, 0.3), 0.0018, 0.1, power=0.2),
}


def titles() -> dict[str, str]:
    return {
        "ravine": _("A ravine"),
        "saddle": _("A saddle"),
        "plateau": _("A plateau"),
        "rosenbrock": _("Rosenbrock's valley"),
        "table": _("The table's own cost"),
    }


def names() -> dict[str, str]:
    return {
        "plain": _("Plain"),
        "momentum": _("Momentum"),
        "adagrad": _("AdaGrad"),
        "rmsprop": _("RMSProp"),
        "adam": _("Adam"),
    }


def course(data: Dataset, place: str, column: int) -> Course:
    if place not in LAYOUTS:
        bowl = bowls.of(data, column)
        span = bowl.surface.y.high - bowl.surface.y.low
        return Course(
            bowl.cost,
            bowl.surface,
            0.3 * bowl.cost.curvature.limit,
            span / 40,
            notes=bowl.data.notes,
        )
    layout = LAYOUTS[place]
    axes = window(["θ₀", "θ₁"], np.array(layout.centre), (layout.reach,) * 2)
    surface = Surface.of(
        layout.landscape.values, *axes, _("cost"), np.array(layout.landscape.minima), grid=81
    )
    return Course(layout.landscape, surface, layout.rate, layout.stride, layout.power)


def race(course: Course, start: Sequence[float], boost: float) -> dict[str, Trace]:
    # Momentum piles steps up and AdaGrad only shrinks them; RMSProp has no momentum to calm it.
    rates = {
        "plain": course.rate,
        "momentum": course.rate / 3,
        "adagrad": 3 * course.stride,
        "rmsprop": course.stride / 3,
        "adam": course.stride,
    }
    plans = {
        rule: descent.Plan(course.cost, rounded(boost * rate, 2), STEPS + 1, optimiser=rule)
        for rule, rate in rates.items()
    }
    return {
        rule: trace(descent.start_at(course.surface.at(start), plan), range(STEPS + 2))
        for rule, plan in plans.items()
    }


def build(
    data: Dataset,
    place: str,
    column: int,
    start: Sequence[float],
    boost: float,
    followed: str,
    solid: bool,
) -> Scene:
    ground = course(data, place, column)
    runs = race(ground, start, boost)
    return Scene(
        {"map": _map(ground, runs, solid), "compass": _compass(runs), "table": _table(runs)},
        [_step(runs, followed, n) for n in range(STEPS + 1)],
        layout=["map compass", "map table"],
        widths=(1.35, 1),
        heights=(1, 0),
        opening=12,
        seconds=0.12,
        notes=[
            *ground.notes,
            _(
                "Arrows on the map are {times} times the next update. Other rates can change the "
                "winner."
            ).format(times=ARROW),
        ],
        quiz=_quiz(ground.surface, runs),
    )


def _quiz(surface: Surface, runs: dict[str, Trace]) -> Quiz | None:
    arrivals, near = {}, NEAR * (surface.x.high - surface.x.low)
    for rule, run in runs.items():
        gaps = np.linalg.norm(run.thetas[: STEPS + 1, None] - surface.best, axis=2).min(axis=1)
        arrival = np.flatnonzero(gaps > near).max(initial=-1) + 1
        arrivals[names()[rule]] = arrival if arrival <= STEPS else np.inf
    arrived = {name: step for name, step in arrivals.items() if step <= STEPS}
    because = (
        _(
            "These come within {near} of a minimum for good, at these steps: {arrivals}. Play on "
            "and watch the star."
        )
        if arrived
        else _("After {steps} steps, none is within {near} of a minimum. Play on to see why.")
    )
    return quizzes.lowest(
        _("Which will be first to reach a minimum and stay there?"),
        arrivals,
        because.format(near=number(near, 2), steps=STEPS, arrivals=quizzes.listed(arrived)),
    )


def _moves(run: Trace) -> Floats:
    return np.diff(run.thetas, axis=0)


def _map(ground: Course, runs: dict[str, Trace], solid: bool) -> Panel:
    now, surface = ByStep(np.arange(STEPS + 1)), ground.surface
    styled = list(zip(runs.values(), RUN_COLOURS, names().values(), strict=False))
    if solid:
        trails = [
            surface.trail(run.thetas, run.values, now, colour) for run, colour, _name in styled
        ]
        return surface.solid(_("Drag to turn"), trails)
    marks: list[Mark] = [Points(*runs["plain"].thetas[0], size=7, hollow=True, colour="muted")]
    for run, colour, name in styled:
        here = run.thetas[:-1]
        marks += [
            Line(*here.T, upto=now, colour=colour, width=1.5, label=name),
            Segments(
                *map(ByStep, here.T),
                *map(ByStep, (here + ARROW * _moves(run)).T),
                colour=colour,
                width=2.5,
                arrow=True,
            ),
        ]
    return surface.plot(_("Click to move the start"), marks, "start", ground.power)


def _compass(runs: dict[str, Trace]) -> Plot:
    moves = np.array([_moves(run) for run in runs.values()]).transpose(2, 1, 0)
    x, y = moves / np.hypot(*moves).max(axis=1, keepdims=True).clip(1e-300)
    arrows = Segments(
        0,
        0,
        ByStep(x),
        ByStep(y),
        colour=RUN_COLOURS,
        tone=np.arange(len(runs)),
        width=2.5,
        arrow=True,
        label=list(names().values()),
    )
    return Plot(
        _("The next updates, against the longest"),
        Axis.hidden(-2.2, 2.2),
        Axis.hidden(-1.1, 1.1),
        [Points(0, 0, colour="muted"), arrows],
        aspect=2,
    )


def _table(runs: dict[str, Trace]) -> Sheet:
    columns = [
        [
            [names()[rule], number(run.end.plan.rate), number(length, 2), number(cost)]
            for length, cost in zip(np.hypot(*_moves(run).T), run.values, strict=False)
        ]
        for rule, run in runs.items()
    ]
    cells = ByStep(np.array(columns).transpose(1, 0, 2))
    return Sheet(
        "", ["", _("Rate"), _("Next update's length"), _("Cost")], cells, colours=RUN_COLOURS
    )


def _step(runs: dict[str, Trace], followed: str, n: int) -> Step:
    ranking = sorted(runs, key=lambda rule: runs[rule].values[n])
    lost = [names()[rule] for rule, run in runs.items() if run.states[n].stop is Stop.DIVERGED]
    if n == 0:
        words = _("All five feel the same gradient here, and each turns it into a different step.")
    elif len({number(run.values[n]) for run in runs.values()}) == 1:
        words = _("All five are level, at a cost of {low}.")
    elif lost:
        words = _("The rate is too large for {lost}, which diverged; {first} is lowest.")
    else:
        words = _("{first} is lowest, at a cost of {low}, and {last} is highest, at {high}.")
    first, last = ranking[0], ranking[-1]
    caption = words.format(
        lost=", ".join(lost),
        first=names()[first],
        last=names()[last],
        low=number(runs[first].values[n]),
        high=number(runs[last].values[n]),
    )
    run = runs[followed]
    update, memory = run.updates[n + 1], run.states[n + 1].memory
    facts = {
        "plain": _("{name} goes by the gradient, {gradient}"),
        "momentum": _(
            "{name}: velocity = 0.9 × the old velocity + gradient {gradient} = {velocity}"
        ),
        "adagrad": _(
            "{name} divides the gradient {gradient} by the root of its summed squares {squares}"
        ),
        "rmsprop": _(
            "{name} divides the gradient {gradient} by the root of its recent mean squares "
            "{squares}"
        ),
        "adam": _(
            "{name} divides the mean gradient {velocity} by the root of the mean squares "
            "{squares}, both corrected for starting at 0"
        ),
    }[followed].format(
        name=names()[followed],
        gradient=vector(update.gradient if update else []),
        velocity=vector(memory.velocity),
        squares=vector(memory.squares),
    )
    return Step(
        _("Step {number} of {count}").format(number=n, count=STEPS),
        caption,
        f"{facts}\n{run.arithmetic(n + 1)}",
    )
