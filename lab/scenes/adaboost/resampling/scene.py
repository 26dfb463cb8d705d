"""Two ways to make a tree heed the weights: draw its rows by them, or hand them over."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import adaboost
from lab.data.dataset import Dataset, sampled
from lab.scenes.adaboost.run import Boosting, boost, error_name, fraction, notes
from lab.stage import canvas as canvases
from lab.stage.marks import CLASS_COLOURS, RUN_COLOURS, ByStep, Line, Points, Wedges
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number, percent

WHEEL, DRAWS, TREE = range(3)
ROWS = 400  # slices that can still be told apart


def build(data: Dataset, columns: tuple[int, ...], settings: adaboost.Settings) -> Scene:
    canvas = canvases.of(sampled(data, ROWS), columns, hold_out=True)
    drawn, weighed = (boost(canvas, replace(settings, resample=flag)) for flag in (True, False))
    frames = [(n, phase) for n in range(len(drawn.rounds)) for phase in range(3)]
    rounds, phases = np.array(frames).T
    counts = np.array([adaboost.training_weights(state) for state in drawn.states[:-1]])
    shares = np.where(
        (phases == WHEEL)[:, None], drawn.weights[rounds], counts[rounds] / counts.shape[1]
    )
    fitted, theirs = ByStep(phases == TREE), rounds.clip(max=len(weighed.rounds) - 1)
    picks = canvas.rows(
        size=ByStep(drawn.sizes(shares)), opacity=ByStep(np.where(shares > 0, 0.85, 0.2))
    )
    return Scene(
        {
            "wheel": _wheel(drawn, rounds, phases),
            "drawn": canvas.plot(
                _("Resampling: size is times drawn"),
                [
                    canvas.model(drawn.trees, rounds, opacity=fitted),
                    replace(
                        picks,
                        key=(),
                        hover={**picks.hover, _("Times drawn"): ByStep(counts, rounds)},
                    ),
                ],
            ),
            "weighed": canvas.plot(
                _("Reweighting: size is weight"),
                [
                    canvas.model(weighed.trees, theirs, opacity=fitted),
                    canvas.rows(size=ByStep(weighed.sizes(weighed.weights), theirs)),
                ],
            ),
            "errors": _errors([drawn, weighed], rounds + (phases == TREE)),
        },
        [_step(drawn, weighed, counts[n], n, phase) for n, phase in frames],
        layout=["wheel drawn weighed", "errors drawn weighed"],
        widths=(0.85, 1, 1),
        heights=(1.3, 1),
        opening=3 * 2 + DRAWS,
        seconds=1.6,
        notes=notes(canvas.train),
        quiz=_quiz(counts),
    )


def _quiz(counts: Floats) -> Quiz:
    (first, last), rows = (counts[[0, -1]] == 0).sum(axis=1), counts.shape[1]
    because = _(
        "Round {round} leaves out {last} of the {rows} rows, which are drawn faint. Round 1, with "
        "equal weights, leaves out {first}."
    )
    return Quiz(
        _("There are as many spins as rows. How many rows will the last round never draw?"),
        [_("Less than a quarter"), _("A quarter to a half"), _("More than half")],
        int(4 * last >= rows) + int(2 * last > rows),
        because.format(round=len(counts), last=last, rows=rows, first=first),
    )


def _wheel(run: Boosting, rounds: Ints, phases: Ints) -> Plot:
    data, ends = run.canvas.train, run.weights.cumsum(axis=1)
    turns = 2 * np.pi * np.array([adaboost.spins(state) for state in run.states[:-1]])
    reach = (phases[:, None] > WHEEL) * np.linspace(0.7, 0.96, turns.shape[1])
    marks = [
        Wedges(
            ByStep(ends - run.weights, rounds),
            ByStep(ends, rounds),
            colour=CLASS_COLOURS if data.classes else ("rows-of-data", "low"),
            tone=data.y.astype(int) if data.classes else np.arange(len(data.y)) % 2,
            opacity=0.75,
        ),
        Points(
            ByStep(reach * np.sin(turns[rounds])),
            ByStep(reach * np.cos(turns[rounds])),
            size=1.8,
            opacity=ByStep(phases > WHEEL),
            key=_("a draw"),
        ),
    ]
    return Plot(
        _("A slice for each row"),
        Axis.hidden(-1.02, 1.02),
        Axis.hidden(-1.02, 1.02),
        marks,
        aspect=1,
    )


def _errors(runs: list[Boosting], voted: Ints) -> Plot:
    errors = [run.errors(run.canvas.test)[0] for run in runs]
    lines = [
        Line(np.arange(len(error)), error, upto=ByStep(voted), colour=colour, label=name)
        for error, colour, name in zip(
            errors, RUN_COLOURS[1:], (_("resampling"), _("reweighting")), strict=False
        )
    ]
    return Plot(
        _("Held-out error"),
        Axis.counting(_("round"), [0, voted.max()]),
        Axis.around(error_name(runs[0].canvas.train), *errors, 0),
        lines,
    )


def _step(drawn: Boosting, weighed: Boosting, counts: Floats, n: int, phase: int) -> Step:
    weights, rows = drawn.weights[n], drawn.canvas.train.rows
    top = int(weights.argmax())
    if phase == WHEEL:
        caption = _("Each row's slice of the wheel is as wide as its weight.")
        sums = _("row {row} has the widest, {share} of the wheel").format(
            row=rows[top], share=percent(weights[top])
        )
    elif phase == DRAWS:
        caption = _(
            "{rows} spins pick the next training set: heavy rows come up often, and {left_out} "
            "rows not at all."
        ).format(rows=len(rows), left_out=(counts == 0).sum())
        words = _("row {row}: {rows} × {weight} = {expected} draws expected, and {count} made")
        sums = words.format(
            row=rows[top],
            rows=len(rows),
            weight=fraction(weights[top]),
            expected=number(len(rows) * weights[top]),
            count=int(counts[top]),
        )
    else:
        other = min(n, len(weighed.rounds) - 1)
        caption = drawn.ending(n) or _(
            "The drawn rows give {drawn}; the weights themselves give {weighed}."
        ).format(drawn=drawn.name(n), weighed=weighed.name(other))
        sums = _("resampling: {drawn}      reweighting: {weighed}").format(
            drawn=drawn.say_arithmetic(n), weighed=weighed.say_arithmetic(other)
        )
    return Step(
        _("Round {number} of {count} · {part}/3").format(
            number=n + 1, count=len(drawn.rounds), part=phase + 1
        ),
        caption,
        sums,
    )
