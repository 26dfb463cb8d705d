"""Every contender learns the same one or two columns, on one timeline."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.compare import contenders, fitted, scores
from lab.compare.contenders import Contender
from lab.data.dataset import Dataset
from lab.scenes.compare import asking
from lab.scenes.compare.watch.pair import disagreement, parting_trees
from lab.scenes.compare.watch.runners import ROWS, Runner, race
from lab.stage import picks, quizzes
from lab.stage.controls import by_place
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Mark
from lab.stage.reel import thinning
from lab.stage.scene import Axis, Panel, Plot, Quiz, Scene, Step, two_rows
from lab.stage.topic import Script, Topic
from lab.text import _, number

LENGTHS = (30, 60, 120)  # the first is short enough to follow an edit at once


@dataclass(frozen=True)
class Options:
    line_up: tuple[Contender, ...]
    rounds: int
    by_seconds: bool
    pair: tuple[int, int] | None  # places in the line-up
    columns: tuple[int, ...]


def controls(form: Form) -> Options:
    chosen, pair = asking.line_up(form), None
    rounds = form.ladder("length", _("Rounds to train"), LENGTHS, LENGTHS[0])
    clock = form.buttons(
        "clock", _("Count time in"), {"rounds": _("Rounds"), "seconds": _("Seconds")}
    )
    if form.switch("pair", _("Look at two in detail")):
        names = by_place(contenders.names(chosen, bool(form.data.classes)))
        first = form.choice("a", _("This one"), names, str(len(names) - 2))
        others = {code: name for code, name in names.items() if code != first}
        pair = int(first), int(form.choice("b", _("Against"), others, list(others)[-1]))
    with form.group(_("Columns to draw")):
        return Options(chosen, rounds, clock == "seconds", pair, picks.canvas(form, ROWS))


def topic() -> Topic:
    return Topic(
        _("Watch"),
        _("The same rows, the same axes, one clock. See how differently each contender draws."),
        "moons",
        Script(controls, build, (fitted.learn,)),
        rows=400,
    )


def build(data: Dataset, options: Options) -> Scene:
    line_up, by_seconds, pair = options.line_up, options.by_seconds, options.pair
    places = pair or range(len(line_up))
    canvas, field, notes = race(data, options.columns, line_up, places, options.rounds)
    clock = _clock(field, by_seconds)
    reached = [each.at(clock, by_seconds) for each in field]
    metric = scores.measures(data)[0].name
    panels: dict[str, Panel] = {}
    for n, (each, rounds) in enumerate(zip(field, reached, strict=True)):
        look = {"colour": each.colour} if canvas.curve else {}
        model = canvas.model([each.on_grid[k] for k in rounds], **look)
        panels[f"fit{n}"] = canvas.plot(
            each.name,
            [model, canvas.rows(size=min(canvas.radius, 2.2), **({} if n == 0 else {"key": ()}))],
        )
    panels["curves"] = _curves(field, reached, by_seconds, metric)
    steps = [
        _step(field, [own[frame] for own in reached], moment, by_seconds, metric)
        for frame, moment in enumerate(clock)
    ]
    rows = two_rows([f"fit{n}" for n in range(len(field))])
    layout, across = [" ".join([*row, "curves"]) for row in rows], len(rows[0])
    widths = (1,) * across + (1 + across / 8,)
    if pair and len(field) == 2:
        widths = ()
        panels["apart"] = disagreement(canvas, field, reached)
        trees, note = parting_trees(canvas, field)
        panels, notes = panels | trees, [note, *notes]
        layout = (
            ["fit0 fit0 fit1 fit1 apart apart", "tree0 tree0 tree1 tree1 curves curves"]
            if trees
            else ["fit0 apart", "fit1 curves"]
        )
    return Scene(
        panels,
        steps,
        layout,
        widths,
        opening=max(len(clock) - 4, 0),
        seconds=0.4,
        notes=notes,
        quiz=_quiz(field, metric),
    )


def _clock(field: list[Runner], by_seconds: bool) -> Floats:
    if not by_seconds:
        return thinning(8, max(len(each.fits) for each in field) - 1, 13).astype(float)
    first, last = min(each.seconds[1] for each in field), max(each.seconds[-1] for each in field)
    return np.append(0, np.geomspace(first, last, 22) * 1.0001)  # so that rounding loses no round


def _quiz(field: list[Runner], metric: str) -> Quiz | None:
    trained = {each.name: each.training_loss for each in field}
    because = _(
        "{metric} on the training rows: {trained}. On the held-out rows, as at the last step: "
        "{held}."
    )
    return quizzes.lowest(
        _("The curves show held-out rows. Which contender will fit the training rows best?"),
        trained,
        because.format(
            metric=metric,
            trained=quizzes.listed(trained),
            held=quizzes.listed({each.name: each.losses[-1] for each in field}),
        ),
    )


def _curves(field: list[Runner], reached: list[Ints], by_seconds: bool, metric: str) -> Plot:
    first = min(each.seconds[1] for each in field) / 2
    longest = max(len(each.fits) for each in field)
    xs = [each.seconds.clip(first) if by_seconds else np.arange(len(each.fits)) for each in field]
    marks: list[Mark] = []
    for each, x, upto in zip(field, xs, reached, strict=True):
        if len(x) < longest and not by_seconds:  # a finished fit stays as a level to beat
            marks.append(
                Line(
                    [x[-1], longest - 1],
                    each.losses[-1],
                    colour=each.colour,
                    dashed=True,
                    width=1,
                    opacity=ByStep(upto == len(x) - 1),
                )
            )
        marks.append(Line(x, each.losses, upto=ByStep(upto), colour=each.colour, key=each.name))
    across = (
        Axis.around(_("seconds"), *xs, log=True)
        if by_seconds
        else Axis.counting(_("round, or pass of descent"), [0, longest - 1])
    )
    return Plot(
        _("Held out"),
        across,
        Axis.around(metric, *(each.losses.clip(max=1.5 * each.losses[0]) for each in field)),
        marks,
    )


def _step(
    field: list[Runner], rounds: list[int], moment: float, by_seconds: bool, metric: str
) -> Step:
    losses = [each.losses[k] for each, k in zip(field, rounds, strict=True)]
    lowest = [
        each.name
        for each, loss in zip(field, losses, strict=True)
        if math.isclose(loss, min(losses))
    ]
    if not moment:
        words = _("Before it has learned anything, each contender gives every row the same answer.")
    elif len(lowest) > 1:
        words = _(
            "On these columns and this one split, the lowest held-out loss is shared: {name}."
        )
    else:
        words = _(
            "On these columns and this one split, {name} has the lowest held-out loss so far."
        )
    label = (
        _("{seconds} s").format(seconds=number(moment, 2))
        if by_seconds
        else _("Round {number}").format(number=int(moment))
    )
    sums = "      ".join(
        f"{each.name}\u00a0{number(loss)}" for each, loss in zip(field, losses, strict=True)
    )
    return Step(label, words.format(name=" · ".join(lowest)), f"{metric}:  {sums}")
