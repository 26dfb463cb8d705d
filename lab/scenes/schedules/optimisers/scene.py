"""Five update rules race over one landscape."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.linear import descent
from algorithms.linear.optimisers import RULES
from algorithms.stepping import Stop
from lab.arithmetic import denoised
from lab.compare.contenders import Contender, contender
from lab.data import samples
from lab.data.dataset import Dataset
from lab.scenes.schedules import BOOSTS
from lab.scenes.schedules.optimisers import courses
from lab.scenes.schedules.optimisers.courses import STEPS, Course, names
from lab.stage import bowl as bowls
from lab.stage import picks, quizzes, traces
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, ByStep, Line, Mark, Points, Segments
from lab.stage.scene import Axis, Panel, Plot, Quiz, Scene, Sheet, Step
from lab.stage.surface import Surface
from lab.stage.topic import Event, Script, Topic
from lab.stage.traces import Trace
from lab.text import _, number, vector

SAMPLE = "tips"
NEAR = 0.01  # of the map's width
ARROW = 3  # times the real update, which is too short to see


@dataclass(frozen=True)
class Options:
    place: str
    column: int
    boost: float
    followed: str
    solid: bool
    start: tuple[float, ...]


def controls(form: Form) -> Options:
    usual = "table" if form.visit.table or "data" in form.address else "ravine"
    place = form.choice("on", _("Landscape"), courses.titles(), usual)
    if layout := courses.LAYOUTS.get(place):
        form.about = _("A formula, with no table behind it")
        form.data = samples.dataset(SAMPLE)  # or its links would count as made on an upload
    return Options(
        place,
        0 if layout else picks.column(form),
        form.ladder("boost", _("Multiply every rate by"), BOOSTS, 1.0),
        form.choice("follow", _("Show the arithmetic of"), names(), "momentum"),
        form.switch("3d", _("Show it in 3-D")),
        form.numbers(f"start-{place}", layout.start if layout else bowls.START),
    )


def clicked(options: Options, click: Event) -> Changes:
    return at(f"start-{options.place}", click.shares)


def contenders(data: Dataset, options: Options) -> list[Contender]:
    ground = courses.course(data, options.place, options.column)
    plan = courses.plans(ground, options.boost)[options.followed]
    return [contender("batch", {"optimiser": plan.optimiser, "learning_rate": plan.rate})]


def topic() -> Topic:
    return Topic(
        _("Optimisers"),
        _(
            "Remember earlier gradients, and a step can gather speed or set its own size in "
            "each direction."
        ),
        SAMPLE,
        Script(controls, build, tuple(RULES.values()), clicked, contenders),
        opens_on_formula=True,
    )


def build(data: Dataset, options: Options) -> Scene:
    ground = courses.course(data, options.place, options.column)
    runs = courses.race(ground, options.start, options.boost)
    note = _(
        "Arrows on the map are {times} times the next update. Other rates can change the winner."
    )
    return Scene(
        {
            "map": _map(ground, runs, options.solid),
            "compass": _compass(runs),
            "table": _table(runs),
        },
        [_step(runs, options.followed, n) for n in range(STEPS + 1)],
        layout=["map compass", "map table"],
        widths=(1.35, 1),
        heights=(1, 0),
        opening=12,
        seconds=0.12,
        notes=[*ground.notes, note.format(times=ARROW)],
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
        _("These come within {near} of a minimum for good, at these steps: {arrivals}.")
        if arrived
        else _("After {steps} steps, none is within {near} of a minimum.")
    )
    return quizzes.lowest(
        _("Which will be first to reach a minimum and stay there?"),
        arrivals,
        because.format(near=number(near, 2), steps=STEPS, arrivals=quizzes.listed(arrived)),
        shown=int(min(arrived.values(), default=STEPS)),
    )


def _moves(run: Trace) -> Floats:
    return denoised(np.diff(run.thetas, axis=0), np.abs(run.thetas[0]).max())


def _costs(run: Trace) -> Floats:
    return denoised(run.values, run.values[0])


def _map(ground: Course, runs: dict[str, Trace], solid: bool) -> Panel:
    now, surface = ByStep(np.arange(STEPS + 1)), ground.surface
    styled = list(zip(runs.values(), RUN_COLOURS, names().values(), strict=False))
    if solid:
        trails = [
            surface.trail(run.thetas, run.values, now, colour, name) for run, colour, name in styled
        ]
        return surface.solid(_("Drag to turn"), trails)
    marks: list[Mark] = [Points(*runs["plain"].thetas[0], size=7, hollow=True, colour="muted")]
    for run, colour, name in styled:
        here = run.thetas[:-1]
        ends = map(ByStep, (*here.T, *(here + ARROW * _moves(run)).T))
        marks += [
            Line(*here.T, upto=now, colour=colour, width=1.5, label=name),
            Segments(*ends, colour=colour, width=2.5, arrow=True),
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
            for length, cost in zip(np.hypot(*_moves(run).T), _costs(run), strict=False)
        ]
        for rule, run in runs.items()
    ]
    cells = ByStep(np.array(columns).transpose(1, 0, 2))
    return Sheet(
        "", ["", _("Rate"), _("Next update's length"), _("Cost")], cells, colours=RUN_COLOURS
    )


def _step(runs: dict[str, Trace], followed: str, n: int) -> Step:
    costs = {names()[rule]: _costs(run)[n] for rule, run in runs.items()}
    low, high = number(min(costs.values())), number(max(costs.values()))
    lost = [names()[rule] for rule, run in runs.items() if run.states[n].stop is Stop.DIVERGED]
    if n == 0:
        words = _("All five feel the same gradient here, and each turns it into a different step.")
    elif low == high:
        words = _("All five are level, at a cost of {low}.")
    elif lost:
        words = _(
            "The rate is too large for {lost}, which diverged. The lowest cost is {low} ({first})."
        )
    else:
        words = _("The lowest cost is {low} ({first}), and the highest is {high} ({last}).")
    first, last = (
        ", ".join(name for name, cost in costs.items() if number(cost) == end)
        for end in (low, high)
    )
    caption = words.format(lost=", ".join(lost), first=first, last=last, low=low, high=high)
    run = runs[followed]
    update, memory = run.updates[n + 1], run.states[n + 1].memory
    steep = descent.norm(run.states[0].gradient)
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
        gradient=vector(denoised(update.gradient if update else [], steep)),
        velocity=vector(denoised(memory.velocity, steep)),
        squares=vector(denoised(np.sqrt(memory.squares), steep) ** 2),
    )
    return Step(traces.label(n, STEPS), caption, f"{facts}\n{run.arithmetic(n + 1)}")
