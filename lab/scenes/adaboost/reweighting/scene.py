"""A round of AdaBoost in five frames: weights, tree, misses, say, new weights."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting import adaboost
from lab.data.dataset import Dataset, sampled
from lab.scenes.adaboost import asking
from lab.scenes.adaboost.reweighting.story import timeline
from lab.scenes.adaboost.run import Boosting, boost, fraction, notes
from lab.stage import canvas as canvases
from lab.stage import fresh, scoring
from lab.stage.controls import Changes, toggled
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Rule
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet
from lab.stage.topic import Code, Event, Script, Topic
from lab.text import _

BY_HAND = 12  # rows that fit in a table
TABLE_ROUNDS = 3
ROWS = 400  # whose rings can still be told apart


@dataclass(frozen=True)
class Options(asking.Setup):
    row: int | None  # that was clicked


def controls(form: Form) -> Options:
    fresh.rows(form, BY_HAND - 2)
    setup = asking.setup(form, 3 if len(form.data.y) <= BY_HAND else 10, 15, ROWS)
    return Options(setup.columns, setup.settings, form.item("row"))


def clicked(options: Options, click: Event) -> Changes:
    return toggled("row", click.item, options.row)


def code(data: Dataset, options: Options) -> Code:
    canvas = canvases.of(sampled(data, ROWS), options.columns)
    return asking.code(canvas, options, adaboost.step, adaboost.amount_of_say)


def topic() -> Topic:
    return Topic(
        _("Reweighting"),
        _(
            "A stump is a tree with one question. Each new one concentrates on the rows that "
            "the last got wrong."
        ),
        "ten",
        Script(controls, build, code, clicked, asking.contenders),
    )


def build(data: Dataset, options: Options) -> Scene:
    run = boost(canvas := canvases.of(sampled(data, ROWS), options.columns), options.settings)
    reel, rows, sizes = timeline(run), len(canvas.train.y), run.sizes(run.weights)
    weighed, voted = reel.each("weighed"), reel.each("voted")
    chosen = options.row if options.row is not None and options.row < rows else None
    followed = int(run.weights.max(axis=0).argmax()) if chosen is None else chosen
    numbers = [str(number) if rows <= BY_HAND else "" for number in canvas.train.rows]
    points = canvas.rows(size=ByStep(sizes, weighed), event="row", label=numbers)
    marks = [
        canvas.show(run.trees, reel.each("round"), opacity=reel.fitted),
        replace(points, hover={**points.hover, _("Weight"): ByStep(run.weights, weighed)}),
        canvas.rings(ByStep(sizes * 1.3 + 2.5, weighed), reel.missed, key=_("missed")),
    ]
    if chosen is not None or rows > BY_HAND:
        x, y = (along[followed] for along in canvas.places)
        size = ByStep(sizes[:, followed] * 1.3 + 6, weighed)
        label = _("row {number}").format(number=canvas.train.rows[followed])
        marks.append(canvas.rings(size, 1, x=x, y=y, colour="ink", shape="square", label=label))
    vote = canvas.show(run.votes, voted, opacity=ByStep(voted > 0))
    title = ByStep(np.where(voted > 0, _("The vote so far"), _("No tree has voted yet")))
    weights = _table(run, reel, chosen) if rows <= BY_HAND else _history(run, followed, weighed)
    return Scene(
        {
            "round": canvas.plot(_("This round: size is weight"), marks),
            "vote": canvas.plot(title, [vote, canvas.rows(key=())]),
            "weights": weights,
        },
        reel.steps,
        layout=["round vote weights"],
        widths=(1.35, 1, 0.95),
        opening=reel.opening,
        seconds=1.8,
        notes=notes(canvas.train),
        quiz=_quiz(run),
        exercises=reel.exercises,
    )


def _quiz(run: Boosting) -> Quiz:
    before, after = run.weights[:2] @ run.misses[0]
    because = _(
        "Its error is {before} on the first weights, and {after} on those of round 1, part 5."
    ).format(before=fraction(before), after=fraction(after))
    return Quiz(
        _("Score the first tree again, on the weights that it leaves behind. What is its error?"),
        [_("Less than one half"), _("Exactly one half"), _("More than one half")],
        scoring.order(after, 0.5, margin=5e-10),
        run.ending(0) or because,
        before=2,  # the first tree's misses
        shown=4,  # and the weights that they leave
    )


def _table(run: Boosting, reel: Reel, chosen: int | None) -> Sheet:
    data, cells, lit = run.canvas.train, [], []
    for n, known, missed in zip(*map(reel.each, ("round", "weighed", "missed")), strict=True):
        first = max(n + 1 - TABLE_ROUNDS, 0)
        shown = np.arange(first, first + TABLE_ROUNDS + 1)
        columns = [
            [fraction(weight) for weight in run.weights[k]] if k <= known else [""] * len(data.y)
            for k in shown
        ]
        heads = [_("after {round}").format(round=k) if k else _("start") for k in shown]
        cells.append([[_("Row"), *heads], *zip(map(str, data.rows), *columns, strict=True)])
        light = np.zeros((len(data.y) + 1, len(heads) + 1), dtype=int)
        if chosen is not None:
            light[chosen + 1] = 1
        light[1:, known - first + 1][missed > 0.5] = 2
        lit.append(light)
    return Sheet(
        _("Weights: click a row"),
        None,
        ByStep(cells),
        ByStep(lit),
        width=TABLE_ROUNDS + 2,
        roomy=True,
        event="row",
    )


def _history(run: Boosting, row: int, weighed: Ints) -> Plot:
    weights, equal = run.weights[:, row], 1 / len(run.canvas.train.y)
    rounds = np.arange(len(weights))
    hover = {_("Round"): rounds, _("Weight"): weights}
    marks = [
        Rule(y=equal, colour="muted", label=_("equal share")),
        Line(rounds, weights, upto=ByStep(weighed), dots=True, hover=hover),
    ]
    title = _("Row {number}'s weight: click another").format(number=run.canvas.train.rows[row])
    return Plot(
        title, Axis.counting(_("round"), rounds), Axis.around("", weights, 0, 2 * equal), marks
    )
