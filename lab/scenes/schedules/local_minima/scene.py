"""A bumpy cost on which batch descent sticks, and the noise of small batches escapes."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools
from algorithms.linear.landscapes import Wave
from algorithms.linear.schedules import Cosine
from lab.arithmetic import denoised, worked
from lab.compare.contenders import Contender, contender
from lab.data.dataset import Dataset
from lab.scenes.schedules.local_minima import runs
from lab.scenes.schedules.local_minima.runs import CLOCK, OMEGA, SEEDS, STEPS, Method, Terrain
from lab.stage import bowl, picks, quizzes, rows, traces
from lab.stage.form import Form
from lab.stage.marks import Boxes, ByStep, Line, Mark, Points, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Script, Topic
from lab.text import _, number, percent


@dataclass(frozen=True)
class Options:
    settings: runs.Settings
    seed: int  # on show


def controls(form: Form) -> Options:
    column = picks.column(form, runs.ROWS)
    size = form.ladder("batch", _("Rows in a mini-batch"), (2, 3, 4, 6, 10, 20, 40), 3)
    rate = form.ladder("rate", _("Starting rate"), (0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0), 0.8)
    start, _height = form.numbers("start", (-1, -1))
    return Options(runs.Settings(column, size, rate, start if start >= 0 else None), form.seed())


def contenders(_data: Dataset, options: Options) -> list[Contender]:
    """Not the rate: one that suits a wave's frequency makes a linear model diverge."""
    return [contender("mini-batch", {"batch_size": options.settings.batch_size})]


def topic() -> Topic:
    code = Wave.predict, Wave.values, Wave.gradient, Cosine.__call__
    return Topic(
        _("Local minima"),
        _(
            "Fit a wave's frequency, and the cost has many valleys. Noise can shake a run out "
            "of a shallow one."
        ),
        "ripple",
        Script(controls, build, code, bowl.clicked, contenders),
        rows=runs.ROWS,
    )


def build(data: Dataset, options: Options) -> Scene:
    data, terrain, methods = runs.experiment(data, options.settings)
    seed = options.seed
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
        place = ByStep(omega), ByStep(terrain.wave.values(omega))
        marks.append(Points(*place, size=size, colour=method.colour, label=method.name))
    title = _("One run of each, with seed {seed}: click to move the start").format(seed=seed)
    across, up = replace(terrain.axis, title=""), Axis.around(_("cost"), y, pad=0.15)
    return Plot(title, across, up, marks, event="start", gutter=4)


def _seeds(terrain: Terrain, methods: list[Method]) -> Plot:
    axis = terrain.axis
    changes = np.flatnonzero(np.diff(terrain.deepest, prepend=False, append=False))
    edges = OMEGA[changes.clip(0, len(OMEGA) - 1)]
    marks: list[Mark] = [
        Boxes(edges[::2], 0, edges[1::2], 3, fill=0.14, colour="model", key=_("the deepest valley"))
    ]
    for lane, method in zip((2, 1, 0), methods, strict=True):
        shares = [f"{method.name}: {percent(share)}" for share in method.arrived.mean(axis=1)]
        y, colour = lane + np.linspace(0.1, 0.9, SEEDS), method.colour
        marks += [
            Points(ByStep(method.run.thetas), y, size=1.8, opacity=0.6, colour=colour, pinned=True),
            Text(axis.at(0.01), lane + 0.5, ByStep(shares), align="left", colour=colour, size=14),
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
    up = Axis.around(data.target, data.y, *waves)
    return Plot(_("Their waves"), across, up, [rows.points(data, ranks, data.y), *lines])


def _step(methods: list[Method], frame: int, seed: int) -> Step:
    batch, mini, sgd = (percent(method.arrived[frame].mean()) for method in methods)
    climbed = (np.diff(methods[0].run.values[: frame + 1]) > 1e-9).any()
    if methods[0].arrived[0, seed]:
        words = _(
            "This start is already in the deepest valley; noise can only throw a run out, and "
            "{sgd} of SGD's runs are in it."
        )
    elif frame == 0:
        words = _(
            "Every run starts in a shallow valley, with a hill between it and the deepest one."
        )
    elif frame < len(CLOCK) - 1 and (
        methods[0].arrived[frame, 0] or not methods[-1].arrived[frame].any() or climbed
    ):
        words = _(
            "In the deepest valley now are {sgd} of SGD's runs, {mini} of mini-batch's and {batch} "
            "of batch's."
        )
    elif frame < len(CLOCK) - 1:
        words = _(
            "Batch descent only goes downhill, while noise has carried {sgd} of SGD's runs into "
            "the deepest valley."
        )
    else:
        words = _(
            "The rate has died away: {sgd} of SGD's runs, {mini} of mini-batch's and {batch} of "
            "batch's end in the deepest valley."
        )
    sums = []
    for method in methods:
        if update := method.run.updates[frame]:
            own = seed % len(update.after)  # batch descent has one run
            operands = update.before[own], update.rate, denoised(update.gradient[own], 1)
            change = worked("{} − {} × {}", *operands, gives=update.after[own])
            sums.append(f"{method.name}: ω ← {change}")
    arithmetic = "      ".join(sums) or f"ω = {number(methods[0].run.thetas[0, seed])}"
    label = traces.label(CLOCK[frame], STEPS)
    return Step(label, words.format(batch=batch, mini=mini, sgd=sgd), arithmetic)
