"""Batch, mini-batch and stochastic descent on one surface and one timeline."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.linear import descent
from algorithms.linear.cost import LinearCost
from algorithms.linear.schedules import Constant
from algorithms.stepping import Stop
from lab.arithmetic import denoised
from lab.compare.contenders import Contender, contender
from lab.data.dataset import Dataset
from lab.stage import bowl as bowls
from lab.stage import picks, quizzes, rows, traces
from lab.stage.bowl import Bowl
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, ByStep, Points
from lab.stage.reel import thinning
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.topic import Script, Topic
from lab.stage.traces import trace
from lab.text import _, number, rounded

STEPS = 80
PASSES = 20
MOST_ROWS = 35_000  # to read in all; each costs SGD an update
PARAMETERS = 2
CLOSEST = 1e-5  # of the first distance; nearer than that is drawn as arrived


@dataclass(frozen=True)
class Options:
    column: int
    by_rows: bool
    batch_size: int
    boost: float  # times each runner's safe rate
    seed: int
    start: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Runner(traces.Runner):
    plan: descent.Plan
    distances: Floats

    def rows_read(self, frame: int) -> int:
        passes, batches = divmod(int(self.run.counts[frame]), self.plan.batches)
        return passes * self.plan.cost.rows + batches * self.plan.size


def controls(form: Form) -> Options:
    column = picks.column(form)
    clock = form.buttons("count", _("Count time in"), {"steps": _("Steps"), "rows": _("Rows read")})
    size = form.ladder("batch", _("Rows in a mini-batch"), (2, 4, 8, 16, 32, 64, 128), 16)
    with form.group(_("More")):
        boosts = (0.1, 0.25, 0.5, 1.0, 1.5, 2.5)
        boost = form.ladder("boost", _("Multiply all three rates by"), boosts, 1.0)
        seed = form.seed()
    return Options(column, clock == "rows", size, boost, seed, form.numbers("start", bowls.START))


def contenders(data: Dataset, options: Options) -> list[Contender]:
    chosen = plans(bowls.of(data, options.column).cost, options)
    return [
        contender(kind, {"learning_rate": plan.rate, "batch_size": plan.size})
        for kind, plan in zip(("batch", "mini-batch", "sgd"), chosen, strict=True)
    ]


def topic() -> Topic:
    code = descent.next_batches, descent.step, LinearCost.safe_rate
    return Topic(
        _("The race"),
        _(
            "Read every row before each step, a handful, or just one (SGD)? Fewer rows make "
            "cheaper, noisier steps."
        ),
        "tips",
        Script(controls, build, code, bowls.clicked, contenders),
    )


def build(data: Dataset, options: Options) -> Scene:
    bowl = bowls.of(data, options.column)
    clock, field = race(bowl, options)
    paths = [runner.path(width) for runner, width in zip(field, (2.5, 1.8, 1.3), strict=True)]
    lines = [bowl.line(runner.run.thetas, runner.colour) for runner in field]
    lit = [_batch(bowl.data, runner) for runner in field[1:]]
    notes = [*bowl.data.notes, _("Each runs at a constant rate that suits its batch size.")]
    if options.by_rows:
        notes.append(_("The clock speeds up, so a late frame spans many steps."))
    return Scene(
        {
            "bowl": bowl.surface.plot(_("Click to move the start"), paths[::-1], "start"),
            "fit": bowl.plot(_("Rows in this step"), field[0].run.thetas[0], [*lines, *lit]),
            "curve": _curve(clock, field, options.by_rows),
            "table": _table(field, len(clock)),
        },
        [_step(clock, field, frame, options.by_rows) for frame in range(len(clock))],
        layout=["bowl fit curve", "table table table"],
        widths=(1.2, 1.1, 0.9),
        heights=(1, 0),
        opening=45 if options.by_rows else 12,
        seconds=0.2,
        notes=notes,
        quiz=_quiz(clock, field, options.by_rows),
    )


def _quiz(clock: Ints, field: list[Runner], by_rows: bool) -> Quiz | None:
    frame = int(clock.searchsorted(field[0].plan.size)) if by_rows else STEPS
    distances = {runner.name: runner.distances[frame] for runner in field}
    question = (
        _("After {steps} steps each, which will be closest to the exact solution?")
        if not by_rows
        else _("When each has read every row once, which will be closest to the exact solution?")
    )
    because = _("The distances left are: {distances}.")
    return quizzes.lowest(
        question.format(steps=STEPS),
        distances,
        because.format(distances=quizzes.listed(distances)),
        shown=frame,
    )


def plans(cost: LinearCost, options: Options) -> Iterator[descent.Plan]:
    for size in (cost.rows, min(options.batch_size, max(cost.rows // 2, 1)), 1):
        rate = rounded(options.boost * min(cost.safe_rate(size), cost.curvature.limit / 2), 2)
        yield descent.Plan(
            cost, rate, STEPS, batch_size=size, schedule=Constant(), seed=options.seed
        )


def race(bowl: Bowl, options: Options) -> tuple[Ints, list[Runner]]:
    """The timeline, in steps or in rows read, and each runner's place at each of its frames."""
    m, clock = bowl.cost.rows, np.arange(STEPS + 1)
    if options.by_rows:
        passes = min(PASSES, max(MOST_ROWS // m, 2))
        clock = np.union1d(thinning(12, m, 45), np.arange(2, 2 * passes + 1) * m // 2)
    field, names = [], (_("Batch"), _("Mini-batch"), _("SGD"))
    for name, colour, plan in zip(names, RUN_COLOURS, plans(bowl.cost, options), strict=False):
        moments = clock // m * plan.batches + clock % m // plan.size if options.by_rows else clock
        run = trace(descent.start_at(bowl.surface.at(options.start), plan), moments.tolist())
        distances = np.linalg.norm(run.thetas - bowl.best, axis=1)
        field.append(Runner(name, colour, run, plan, denoised(distances, distances[0])))
    return clock, field


def _batch(data: Dataset, runner: Runner) -> Points:
    places = np.full((len(runner.run.updates), runner.plan.size, 2), np.nan)
    points = np.column_stack([data.X[:, 0], data.y])
    for frame, update in enumerate(runner.run.updates):
        if update and update.rows is not None:
            places[frame, : len(update.rows)] = points[update.rows]
    single = runner.plan.size == 1
    return Points(
        ByStep(places[..., 0], smooth=False),
        ByStep(places[..., 1], smooth=False),
        size=rows.radius(data) + (4 if single else 2.5),
        hollow=not single,
        shape="diamond" if single else "circle",
        colour=runner.colour,
        key=runner.name,
    )


def _curve(clock: Ints, field: list[Runner], by_rows: bool) -> Plot:
    start = field[0].distances[0] or 1.0
    x = clock.clip(0.7) if by_rows else clock
    heights = [runner.distances.clip(start * CLOSEST) for runner in field]
    return Plot(
        _("Distance to the exact solution"),
        Axis.around(_("rows read") if by_rows else _("step"), x, log=by_rows, pad=0.03),
        Axis.around("", start / 1000, *heights, log=True),
        [runner.line(clock, runner.distances, 1.6, pinned=True) for runner in field],
    )


def _table(field: list[Runner], frames: int) -> Sheet:
    def row(runner: Runner, frame: int) -> list[str]:
        size = runner.plan.size
        figures = (
            size,
            (2 * size + 1) * PARAMETERS,  # Xθ, Xᵀ(errors), and the rate
            8 * (size * (PARAMETERS + 1) + 2 * PARAMETERS),  # the batch, θ and the gradient
            runner.plan.rate,
            runner.run.counts[frame],
            runner.rows_read(frame),
            runner.distances[frame],
        )
        return [runner.name, *map(number, figures)]

    header = [
        "",
        _("Rows a step"),
        _("Multiplications a step"),
        _("Memory a step (bytes)"),
        _("Rate"),
        _("Steps made"),
        _("Rows read"),
        _("Distance to exact"),
    ]
    cells = ByStep([[row(runner, frame) for runner in field] for frame in range(frames)])
    return Sheet("", header, cells, colours=[runner.colour for runner in field])


def _step(clock: Ints, field: list[Runner], frame: int, by_rows: bool) -> Step:
    batch, _mini, sgd = field
    leader = min(field, key=lambda runner: runner.distances[frame])
    lost = [runner.name for runner in field if runner.run.states[frame].stop is Stop.DIVERGED]
    if frame == 0:
        words = _(
            "All three start from the same model; they differ in how many rows each step reads."
        )
    elif lost:
        words = _("The rate is too large for {lost}: the steps overshoot further and further.")
    elif not by_rows:
        words = _(
            "Step for step, {leader} is closest. Batch has read {batch_rows:,} rows, and SGD "
            "only {sgd_rows:,}."
        )
    elif batch.run.counts[frame] == 0:
        words = _(
            "Batch cannot move until it has read all {rows:,} rows, while SGD is already at step "
            "{sgd_steps:,}."
        )
    else:
        words = _(
            "Row for row, {leader} is closest, with Batch at step {batch_steps:,} and SGD at step "
            "{sgd_steps:,}."
        )
    caption = words.format(
        lost=", ".join(lost),
        leader=leader.name,
        rows=batch.plan.size,
        batch_rows=batch.rows_read(frame),
        sgd_rows=sgd.rows_read(frame),
        batch_steps=batch.run.counts[frame],
        sgd_steps=sgd.run.counts[frame],
    )
    label = _("{number} of {count} rows") if by_rows else _("Step {number} of {count}")
    arithmetic = "\n".join(f"{runner.name}: {runner.run.arithmetic(frame)}" for runner in field)
    return Step(
        label.format(number=number(clock[frame]), count=number(clock[-1])), caption, arithmetic
    )
