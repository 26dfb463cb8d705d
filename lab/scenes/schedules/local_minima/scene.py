"""A bumpy cost on which batch descent sticks, and the noise of small batches escapes."""

from dataclasses import dataclass, field, replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.linear import descent, landscapes
from algorithms.linear.landscapes import Wave
from algorithms.linear.schedules import Cosine
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, as_number, sampled
from lab.progress import counted
from lab.stage import quizzes, rows
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Points, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.traces import Trace, trace
from lab.text import _, number, operand, percent

SEEDS = 200
ROWS = 120
STEPS = 600
CLOCK = np.union1d(np.arange(20), np.arange(20, STEPS + 1, 5))
OMEGA = np.linspace(-60, 60, 4_801)


@dataclass(frozen=True)
class Settings:
    batch_size: int = 3
    rate: float = 0.8
    start: float | None = None  # a share of the axis; None is the valley next to the deepest


@dataclass(frozen=True, eq=False)
class Terrain:
    wave: Wave
    heights: Floats
    deepest: Bools  # for each of OMEGA, whether downhill from it lies the global minimum
    axis: Axis
    trap: float


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    colour: str
    run: Trace  # θ has a frequency for each seed
    arrived: Bools  # by frame and seed


@dataclass(frozen=True, eq=False)
class Experiment:
    """Every seed's runs, kept while the seed on show changes. Its `repr` is a cache key."""

    column: int
    settings: Settings
    data: Dataset = field(repr=False)
    terrain: Terrain = field(repr=False)
    methods: list[Method] = field(repr=False)


def survey(data: Dataset) -> Terrain:
    """Ranks stand in for the column: evenly spread rows are what make the cost's bumps."""
    ranks = data.X[:, 0].argsort(kind="stable").argsort()
    wave = landscapes.wave(
        2 * ranks / ranks.max() - 1, (data.y - data.y.mean()) / (data.y.std() or 1), SEEDS
    )
    heights = wave.values(OMEGA)
    floors = landscapes.basins(heights)
    best = OMEGA[np.where(OMEGA >= 0, heights, np.inf).argmin()]
    deepest = heights[floors] < heights.min() + 0.01  # a symmetric wave has two
    traps = OMEGA[floors[~deepest & (best + 4 < OMEGA)]]
    trap = float(traps[traps > best].min(initial=best + 14))
    return Terrain(wave, heights, deepest, Axis(_("frequency ω"), best - 12, best + 20), trap)


def race(terrain: Terrain, settings: Settings) -> list[Method]:
    start = terrain.trap + 1.2 if settings.start is None else terrain.axis.at(settings.start)
    sizes = {_("Batch"): None, _("Mini-batch"): settings.batch_size, _("SGD"): 1}
    methods = []
    for (name, size), colour in zip(counted(list(sizes.items())), RUN_COLOURS, strict=False):
        # Batch descent is the same for every seed, so one run stands for them all.
        count, wave = SEEDS if size else 1, terrain.wave
        cost = replace(wave, u=wave.u[:, :count], y=wave.y[:, :count])
        plan = descent.Plan(cost, settings.rate, STEPS, batch_size=size, schedule=Cosine(STEPS))
        run = trace(descent.start_at(np.full(count, start), plan), CLOCK.tolist())
        run = replace(run, thetas=np.broadcast_to(run.thetas, (len(CLOCK), SEEDS)))
        places = np.searchsorted(OMEGA[:-1], run.thetas)
        methods.append(Method(name, colour, run, terrain.deepest[places]))
    return methods


def experiment(data: Dataset, column: int, settings: Settings) -> Experiment:
    data = as_axes(sampled(as_number(data), ROWS), [column])
    terrain = survey(data)
    return Experiment(column, settings, data, terrain, race(terrain, settings))


def build(_table: Dataset, done: Experiment, seed: int) -> Scene:
    data, terrain, methods = done.data, done.terrain, done.methods
    note = _(
        "The model is a sine wave along the rows' ranks, with one parameter and a small penalty on "
        "it. The rate falls along a cosine. Batch descent draws nothing at random, so its seeds "
        "agree."
    )
    return Scene(
        {
            "cost": _cost(terrain, methods, seed),
            "seeds": _seeds(terrain, methods),
            "fit": _fit(data, terrain.wave, methods, seed),
        },
        [_step(methods, frame, seed) for frame in range(len(CLOCK))],
        layout=["cost fit", "seeds fit"],
        widths=(1.7, 1),
        opening=len(CLOCK) // 2,
        seconds=0.14,
        notes=[*data.notes, note],
        quiz=_quiz(methods[-1].arrived),
    )


def _quiz(arrived: Bools) -> Quiz:
    left = int((arrived[:-1] & ~arrived[1:]).any(axis=0).sum())
    because = _(
        "At the steps drawn, {entered} of the {seeds} runs are seen in it, {left} leave it at "
        "least once, and {ended} end in it. Watch the lowest lane from the start."
    )
    return quizzes.how_many(
        _("How many of SGD's runs will get into the deepest valley and be shaken out again?"),
        left,
        SEEDS,
        because.format(
            entered=arrived.any(axis=0).sum(), seeds=SEEDS, left=left, ended=arrived[-1].sum()
        ),
    )


def _cost(terrain: Terrain, methods: list[Method], seed: int) -> Plot:
    x = terrain.axis.spread(321)
    y = terrain.wave.values(x)
    marks: list[Mark] = [
        Line(x, y, colour="muted"),
        Points(x[y.argmin()], y.min(), shape="star", size=9, key=_("global minimum")),
    ]
    for method, size in zip(methods, (8, 6.5, 5), strict=True):
        omega = method.run.thetas[:, seed]
        marks.append(
            Points(
                ByStep(omega),
                ByStep(terrain.wave.values(omega)),
                size=size,
                colour=method.colour,
                label=method.name,
            )
        )
    title = _("One run of each, with seed {seed}: click to move the start").format(seed=seed)
    return Plot(
        title,
        replace(terrain.axis, title=""),
        Axis.around(_("cost"), y, pad=0.15),
        marks,
        event="start",
        gutter=4,
    )


def _seeds(terrain: Terrain, methods: list[Method]) -> Plot:
    axis = terrain.axis
    edges = OMEGA[
        np.flatnonzero(np.diff(terrain.deepest, prepend=False, append=False)).clip(
            0, len(OMEGA) - 1
        )
    ]
    marks: list[Mark] = [
        Boxes(edges[::2], 0, edges[1::2], 3, fill=0.14, colour="model", key=_("the deepest valley"))
    ]
    for lane, method in zip((2, 1, 0), methods, strict=True):
        x = method.run.thetas.clip(axis.at(0.005), axis.at(0.995))
        shares = [f"{method.name}: {percent(share)}" for share in method.arrived.mean(axis=1)]
        marks += [
            Points(
                ByStep(x),
                lane + np.linspace(0.1, 0.9, SEEDS),
                size=1.8,
                opacity=0.6,
                colour=method.colour,
            ),
            Text(
                axis.at(0.01),
                lane + 0.5,
                ByStep(shares),
                align="left",
                colour=method.colour,
                size=14,
            ),
        ]
    title = _("{seeds} seeds of each: the share in the deepest valley").format(seeds=SEEDS)
    return Plot(title, axis, Axis(_("seeds"), 0, 3, ticks={}), marks, gutter=4)


def _fit(data: Dataset, wave: Wave, methods: list[Method], seed: int) -> Plot:
    ranks = data.X[:, 0].argsort(kind="stable").argsort() + 1
    u, x = np.linspace(-1, 1, 120), np.linspace(1, len(ranks), 120)
    waves = [
        data.y.mean() + data.y.std() * wave.predict(u, each.run.thetas[:, seed, None])
        for each in methods
    ]
    lines = [
        Line(x, ByStep(y), colour=each.colour, key=each.name)
        for y, each in zip(waves, methods, strict=True)
    ]
    across = Axis.around(_("rank of {column}").format(column=data.features[0].name), ranks)
    return Plot(
        _("Their waves"),
        across,
        Axis.around(data.target, data.y, *waves),
        [rows.points(data, ranks, data.y), *lines],
    )


def _step(methods: list[Method], frame: int, seed: int) -> Step:
    batch, mini, sgd = (percent(method.arrived[frame].mean()) for method in methods)
    if methods[0].arrived[0, seed]:
        words = _(
            "This start is already in the deepest valley; noise can only throw a run out, and "
            "{sgd} of SGD's runs are in it."
        )
    elif frame == 0:
        words = _(
            "Every run starts in a shallow valley, with a hill between it and the deepest one."
        )
    elif frame < len(CLOCK) - 1:
        words = _(
            "Batch descent only goes downhill, while noise has carried {sgd} of SGD's runs into "
            "the deepest valley."
        )
    else:
        words = _(
            "The rate has died away: {sgd} of SGD's runs, {mini} of mini-batch's and {batch} of "
            "batch's end at the global minimum."
        )
    sums = []
    for method in methods:
        if update := method.run.updates[frame]:
            own = seed % len(update.after)  # batch descent has one run
            change = f"{number(update.rate)} × {operand(update.gradient[own], 2)}"
            before, after = number(update.before[own]), number(update.after[own])
            sums.append(f"{method.name}: ω ← {before} − {change} = {after}")
    arithmetic = "      ".join(sums) or f"ω = {number(methods[0].run.thetas[0, seed])}"
    label = _("Step {number} of {count}").format(number=CLOCK[frame], count=STEPS)
    return Step(label, words.format(batch=batch, mini=mini, sgd=sgd), arithmetic)
