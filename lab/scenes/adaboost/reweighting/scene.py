"""A round of AdaBoost in five frames: weights, tree, misses, say, new weights."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting.adaboost import Settings
from lab.data.dataset import Dataset
from lab.scenes.adaboost.run import Boosting, boost, fraction, notes
from lab.stage import canvas as canvases
from lab.stage.marks import ByStep, Line, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.text import _, number, percent

WEIGHTS, TREE, MISSES, SAY, REWEIGH = range(5)
BY_HAND = 12  # rows that fit in a table
TABLE_ROUNDS = 3


def build(data: Dataset, columns: tuple[int, ...], settings: Settings, row: int | None) -> Scene:
    run = boost(canvas := canvases.of(data, columns), replace(settings, resample=False))
    frames = [
        (n, phase)
        for n in range(len(run.rounds))
        for phase in range(5)
        if phase < REWEIGH or not run.ending(n)
    ]
    rounds, phases = np.array(frames).T
    weighed, voted = rounds + (phases == REWEIGH), rounds + (phases >= SAY)
    rows, sizes = len(canvas.train.y), run.sizes(run.weights)
    chosen = row if row is not None and row < rows else None
    followed = int(run.weights.max(axis=0).argmax()) if chosen is None else chosen
    missed = np.vstack([np.zeros(rows), run.misses])
    points = canvas.rows(size=ByStep(sizes, weighed), event="row")
    x, y = canvas.places
    numbers = [str(number) if rows <= BY_HAND else "" for number in canvas.train.rows]
    left = [
        canvas.model(run.trees, rounds, opacity=ByStep(phases >= TREE)),
        replace(
            points, hover={**points.hover, _("Weight"): ByStep(run.weights, weighed)}, label=numbers
        ),
        canvas.rings(
            ByStep(sizes * 1.3 + 2.5, weighed),
            ByStep(missed, (rounds + 1) * (phases >= MISSES)),
            key=_("missed"),
        ),
    ]
    if chosen is not None or rows > BY_HAND:
        size = ByStep(sizes[:, followed] * 1.3 + 6, weighed)
        left.append(
            canvas.rings(
                size,
                1,
                x=x[followed],
                y=y[followed],
                colour="ink",
                shape="square",
                label=_("row {number}").format(number=canvas.train.rows[followed]),
            )
        )
    return Scene(
        {
            "round": canvas.plot(_("This round: size is weight"), left),
            "vote": canvas.plot(
                ByStep(np.where(voted > 0, _("The vote so far"), _("No tree has voted yet"))),
                [
                    canvas.model(run.staged(canvas.grid), voted, opacity=ByStep(voted > 0)),
                    canvas.rows(key=()),
                ],
            ),
            "weights": _table(run, frames, chosen)
            if rows <= BY_HAND
            else _history(run, followed, weighed),
        },
        [_step(run, n, phase) for n, phase in frames],
        layout=["round vote weights"],
        widths=(1.35, 1, 0.95),
        opening=MISSES,
        seconds=1.8,
        notes=notes(canvas.train),
        quiz=_quiz(run),
    )


def _quiz(run: Boosting) -> Quiz:
    before, after = run.weights[:2] @ run.misses[0]
    because = _(
        "Its error is {before} on the first weights, and {after} on those of round 1, part 5."
    ).format(before=fraction(before), after=fraction(after))
    return Quiz(
        _("Score the first tree again, on the weights that it leaves behind. What is its error?"),
        [_("Less than one half"), _("Exactly one half"), _("More than one half")],
        1 + int(np.sign(round(after - 0.5, 9))),
        run.ending(0) or because,
    )


def _table(run: Boosting, frames: list[tuple[int, int]], chosen: int | None) -> Sheet:
    data, cells, lit = run.canvas.train, [], []
    for n, phase in frames:
        known = n + (phase == REWEIGH)
        first = max(n + 1 - TABLE_ROUNDS, 0)
        shown = np.arange(first, first + TABLE_ROUNDS + 1)
        columns = [
            [fraction(weight) for weight in run.weights[k]] if k <= known else [""] * len(data.y)
            for k in shown
        ]
        heads = [
            _("Row"),
            *(_("after {round}").format(round=k) if k else _("start") for k in shown),
        ]
        cells.append([heads, *zip(map(str, data.rows), *columns, strict=True)])
        light = np.zeros((len(data.y) + 1, len(heads)), dtype=int)
        if chosen is not None:
            light[chosen + 1] = 1
        if phase >= MISSES:
            light[1:, known - first + 1][run.misses[n] > 0.5] = 2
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
    rounds, weights, equal = (
        np.arange(len(run.weights)),
        run.weights[:, row],
        1 / len(run.canvas.train.y),
    )
    marks = [
        Rule(y=equal, colour="muted", label=_("equal share")),
        Line(
            rounds,
            weights,
            upto=ByStep(weighed),
            dots=True,
            hover={_("Round"): rounds, _("Weight"): weights},
        ),
    ]
    title = _("Row {number}'s weight: click another").format(number=run.canvas.train.rows[row])
    return Plot(
        title, Axis.counting(_("round"), rounds), Axis.around("", weights, 0, 2 * equal), marks
    )


def _step(run: Boosting, n: int, phase: int) -> Step:
    data, done, weights, misses = run.canvas.train, run.rounds[n], run.weights[n], run.misses[n]
    count, worst, kindest = (
        int((misses > 0).sum()),
        int(np.argmax(misses + weights)),
        int(misses.argmin()),
    )
    if phase == WEIGHTS and n == 0:
        caption, sums = _("Every row starts with the same weight."), f"w = 1/{len(weights)}"
    elif phase == WEIGHTS:
        caption = _(
            "The next tree will care most about the heavy rows, which earlier trees missed."
        )
        sums = _("weights run from {least} to {most}, and add up to 1").format(
            least=fraction(weights.min()), most=fraction(weights.max())
        )
    elif phase == TREE:
        caption = _("Under these weights, the best fit is {tree}.").format(tree=run.name(n))
        words = (
            _("its first split lowers the weighted Gini impurity by {gain}")
            if data.classes
            else _("its first split lowers the weighted MSE by {gain}")
        )
        sums = words.format(gain=number(max(done.tree.gain[0], 0)))
    elif phase == MISSES and data.classes:
        caption = _(
            "This tree misses {count:,} of {rows:,} rows, which hold {share} of the weight."
        ).format(count=count, rows=len(weights), share=percent(done.error))
        terms = " + ".join(map(fraction, weights[misses > 0][:6])) + " + …" * (count > 6)
        sums = f"e = {terms} = {fraction(done.error)}" if count else "e = 0"
    elif phase == MISSES:
        caption = _(
            "Each miss is measured against the largest, and their weighted mean is the error, "
            "{error}."
        ).format(error=number(done.error))
        sums = _("e = Σ weight × miss ÷ largest miss = {error}").format(error=number(done.error))
    elif phase == SAY:
        caption = run.ending(n) or _(
            "The lower its error, the more say a tree earns: this one joins the vote with α = "
            "{say}."
        ).format(say=number(done.say))
        sums = run.say_arithmetic(n)
    else:
        caption = _("The missed rows' weights grow, and then all are scaled to add up to 1 again.")
        factors = np.exp(np.minimum(done.say * misses, 600))
        line = _("row {row}: {old} × {factor} ÷ {total} = {new}")
        sums = "      ".join(
            line.format(
                row=data.rows[row],
                old=fraction(weights[row]),
                factor=f"exp({number(done.say * misses[row])})" if misses[row] else 1,
                total=number(weights @ factors),
                new=fraction(run.weights[n + 1, row]),
            )
            for row in (worst, kindest)
        )
    label = _("Round {number} of {count} · {part}/5").format(
        number=n + 1, count=len(run.rounds), part=phase + 1
    )
    return Step(label, caption, sums)
