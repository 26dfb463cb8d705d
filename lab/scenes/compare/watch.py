"""Every contender learns the same one or two columns, on one timeline."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import LEAF, Split, Tree
from lab.compare import contenders, learners, scores
from lab.compare.contenders import Contender
from lab.compare.learners import Fitted
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.libraries.twin import converted, first_difference
from lab.progress import counted
from lab.scenes import canvas as canvases
from lab.scenes.canvas import Canvas
from lab.scenes.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark
from lab.scenes.runs import thinning
from lab.scenes.scene import Axis, Panel, Plot, Scene, Step
from lab.scenes.trees import diagram
from lab.scenes.trees.questions import ask, subjects
from lab.text import _, number, percent

ROWS, ROUNDS, LEVELS = 1_200, 60, 3


@dataclass(frozen=True, eq=False)
class Runner:
    name: str
    colour: str
    fits: list[Fitted]  # before the first round, and after each
    seconds: Floats
    losses: Floats
    on_grid: list[Floats]

    def at(self, clock: Floats, by_seconds: bool) -> Ints:
        """Its round at each moment."""
        return (self.seconds if by_seconds else np.arange(len(self.fits))).searchsorted(
            clock, side="right"
        ) - 1


def _run(contender: Contender, name: str, colour: str, canvas: Canvas, test: Dataset) -> Runner:
    train = replace(
        canvas.train, features=tuple(replace(each, levels=()) for each in canvas.train.features)
    )
    rounds = max(ROUNDS * 3 // max(len(train.classes), 3), 5)
    fits, seconds, began = [learners.baseline(train)], [0.0], time.thread_time()
    for fitted, _stop in learners.learn(contender, train, rounds):
        fits.append(fitted)
        seconds.append(max(time.thread_time() - began, seconds[-1] + 1e-5))
    last = fits[-1].calibrated(train)

    def staged(X: Floats) -> list[Floats]:
        answers = (
            list(last.staged(X))[1:]
            if isinstance(last.model, Ensemble | Vote)
            else [each.answers(X) for each in fits[1:]]
        )
        return [fits[0].answers(X), *answers, last.answers(X)][: len(fits)]

    losses = np.array([learners.loss(test, each) for each in staged(test.X)])
    return Runner(name, colour, fits, np.array(seconds), losses, staged(canvas.grid))


def race(
    data: Dataset, columns: tuple[int, ...], line_up: Sequence[Contender]
) -> tuple[Canvas, dict[int, Runner], list[str]]:
    """The runners by their place in the line-up, and a note for each that could not run."""
    canvas, field, notes = canvases.of(sampled(data, ROWS), columns, hold_out=True), {}, []
    for place, name in enumerate(counted(contenders.names(line_up, bool(data.classes)))):
        try:
            field[place] = _run(
                line_up[place], name, RUN_COLOURS[place], canvas, canvas.test or canvas.train
            )
        except UnsuitableError as reason:
            notes.append(_("{name} is left out: {reason}.").format(name=name, reason=reason))
    if not field:
        raise UnsuitableError(" ".join(notes))
    return (
        canvas,
        field,
        [*contenders.described(line_up, bool(data.classes)), *canvas.train.notes, *notes],
    )


def build(
    data: Dataset,
    columns: tuple[int, ...],
    line_up: Sequence[Contender],
    by_seconds: bool,
    pair: tuple[int, int] | None,
) -> Scene:
    canvas, runners, notes = race(data, columns, line_up)
    paired = pair is not None and set(pair) <= set(runners)
    field = [runners[place] for place in pair] if pair and paired else list(runners.values())
    clock = thinning(8, max(len(each.fits) for each in field) - 1, 16).astype(float)
    if by_seconds:
        clock = np.append(
            0,
            np.geomspace(
                min(each.seconds[1] for each in field), max(each.seconds[-1] for each in field), 22
            )
            * 1.0001,
        )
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
    across = -(-len(field) // 2)
    cells = [f"fit{n}" if n < len(field) else "." for n in range(2 * across)]
    layout = [" ".join([*cells[first : first + across], "curves"]) for first in (0, across)]
    if paired:
        panels["apart"] = _disagreement(canvas, field, reached)
        trees, note = _trees(canvas, field)
        panels, notes = panels | trees, [note, *notes]
        layout = (
            ["fit0 fit0 fit1 fit1 apart apart", "tree0 tree0 tree1 tree1 curves curves"]
            if trees
            else ["fit0 apart", "fit1 curves"]
        )
    return Scene(panels, steps, layout, opening=len(clock) - 6, seconds=0.4, notes=notes)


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


def _disagreement(canvas: Canvas, pair: list[Runner], reached: list[Ints]) -> Plot:
    a, b = ([each.on_grid[k] for k in rounds] for each, rounds in zip(pair, reached, strict=True))
    if canvas.curve:
        x = canvas.grid[::4, 0]
        band = Boxes(
            x,
            ByStep(np.array(a)[:, ::4]),
            x + x[1] - x[0],
            ByStep(np.array(b)[:, ::4]),
            colour="error",
            fill=0.6,
        )
        return canvas.plot(_("Where they disagree"), [band])
    other = [p.argmax(axis=1) != q.argmax(axis=1) for p, q in zip(a, b, strict=True)]
    cells = [
        np.where(flipped, 31, 14 * np.abs(p - q).max(axis=1)).astype(np.uint8)
        for flipped, p, q in zip(other, a, b, strict=True)
    ]
    title = ByStep(
        [
            _("They disagree on {share} of the map").format(share=percent(round(each.mean(), 3)))
            for each in other
        ]
    )
    return canvas.plot(
        title, [canvas.field(cells, ("error",), None), canvas.rows(size=1.5, opacity=0.5, key=())]
    )


def _first_trees(runner: Runner) -> list[Tree]:
    """For each round, the top of its tree; with many classes, of the first class's."""
    model = runner.fits[-1].model
    trees = (
        model.trees
        if isinstance(model, Vote)
        else [own[0] for own in model.rounds]
        if isinstance(model, Ensemble)
        else []
    )
    unfolded = (tree.unfolded() if isinstance(tree, SymmetricTree) else tree for tree in trees)
    return [_top(tree) for tree in unfolded if isinstance(tree, Tree)]


def _top(tree: Tree) -> Tree:
    def read(place: tuple[int, int]) -> tuple[Split, tuple[int, int], tuple[int, int]] | float:
        node, level = place
        if tree.feature[node] == LEAF or level == LEVELS:
            return float(tree.feature[node] != LEAF)  # 1 marks a branch that goes on
        left, right = tree.children(node)
        return tree.split(node), (left, level + 1), (right, level + 1)

    return converted((0, 0), read)


def _trees(canvas: Canvas, pair: list[Runner]) -> tuple[dict[str, Panel], str]:
    rounds, X = (
        list(zip(*map(_first_trees, pair), strict=False)),
        canvas.train.X.astype(np.float32).astype(float),
    )
    if not rounds:
        return {}, _("Choose two boosters to see their trees.")
    differences = ((n, first_difference(a, b, X)) for n, (a, b) in enumerate(rounds))
    n, found = next((each for each in differences if each[1]), (0, None))
    panels: dict[str, Panel] = {}
    asked = []
    for side, (runner, tree) in enumerate(zip(pair, rounds[n], strict=True)):
        questions = [
            ask(subjects(canvas.train), tree.split(k))
            if tree.feature[k] != LEAF
            else "…"
            if tree.value[k]
            else _("leaf")
            for k in range(len(tree.value))
        ]
        node = (found.ours, found.theirs)[side] if found else -1
        picture = diagram.Diagram(
            tree, (tree.feature != LEAF)[None], questions, questions, focus=[node]
        )
        panels[f"tree{side}"] = diagram.draw(
            _("{name}, round {round}").format(name=runner.name, round=n + 1), picture
        )
        asked.append(questions[node])
    if not found:
        return panels, _(
            "Their trees divide the rows alike in the top {levels} levels of every round."
        ).format(levels=LEVELS)
    note = _(
        "The trees first differ in round {round}, on the same {rows} rows: “{a}” against “{b}”."
    )
    return panels, note.format(round=n + 1, rows=len(found.rows), a=asked[0], b=asked[1])


def _step(
    field: list[Runner], rounds: list[int], moment: float, by_seconds: bool, metric: str
) -> Step:
    losses = [each.losses[k] for each, k in zip(field, rounds, strict=True)]
    if moment:
        caption = _(
            "On these columns and this one split, {name} has the lowest held-out loss so far."
        ).format(name=field[int(np.argmin(losses))].name)
    else:
        caption = _(
            "Before it has learned anything, each contender gives every row the same answer."
        )
    label = (
        _("{seconds} s").format(seconds=number(moment, 2))
        if by_seconds
        else _("Round {number}").format(number=int(moment))
    )
    return Step(
        label,
        caption,
        f"{metric}:  "
        + "      ".join(
            f"{each.name} {number(loss)}" for each, loss in zip(field, losses, strict=True)
        ),
    )
