"""Two ways to make a tree heed the weights: draw its rows by them, or hand them over."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import adaboost
from lab.arithmetic import worked
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset, sampled
from lab.learners.adaboost import LEARNER
from lab.scenes.adaboost import asking
from lab.scenes.adaboost.run import Boosting, boost, exactly, notes
from lab.stage import canvas as canvases
from lab.stage.form import Form
from lab.stage.marks import CLASS_COLOURS, RUN_COLOURS, ByStep, Line, Points, Wedges
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene
from lab.stage.scoring import error_name
from lab.stage.topic import Script, Topic
from lab.text import _, percent

ROWS = 400  # slices that can still be told apart


def controls(form: Form) -> asking.Setup:
    return asking.setup(form, 10, 20, ROWS, seeded=True)


def contenders(_data: Dataset, options: asking.Setup) -> list[Contender]:
    return [running(LEARNER, settings) for settings in _both(options)]


def topic() -> Topic:
    code = adaboost.spins, adaboost.training_weights, adaboost.weak_learner
    return Topic(
        _("Resampling"),
        _("A learner that cannot take weights can be given rows drawn by weight instead."),
        "moons",
        Script(controls, build, code, contenders=contenders),
        rows=60,
    )


def _both(options: asking.Setup) -> list[adaboost.Settings]:
    return [replace(options.settings, resample=flag) for flag in (True, False)]


def build(data: Dataset, options: asking.Setup) -> Scene:
    canvas = canvases.of(sampled(data, ROWS), options.columns, hold_out=True)
    drawn, weighed = (boost(canvas, settings) for settings in _both(options))
    counts = np.array([adaboost.training_weights(state) for state in drawn.states[:-1]])
    reel = _timeline(drawn, weighed, counts)
    rounds, theirs, shares = map(reel.each, ("round", "theirs", "shares"))
    picks = canvas.rows(
        size=ByStep(drawn.sizes(shares)), opacity=ByStep(np.where(shares > 0, 0.85, 0.2)), key=()
    )
    by_draws = [
        canvas.show(drawn.trees, rounds, opacity=reel.fitted),
        replace(picks, hover={**picks.hover, _("Times drawn"): ByStep(counts, rounds)}),
    ]
    by_weights = [
        canvas.show(weighed.trees, theirs, opacity=reel.fitted),
        canvas.rows(size=ByStep(weighed.sizes(weighed.weights), theirs)),
    ]
    return Scene(
        {
            "wheel": _wheel(drawn, reel),
            "drawn": canvas.plot(_("Resampling: size is times drawn"), by_draws),
            "weighed": canvas.plot(_("Reweighting: size is weight"), by_weights),
            "errors": _errors([drawn, weighed], reel.each("voted")),
        },
        reel.steps,
        layout=["wheel drawn weighed", "errors drawn weighed"],
        widths=(0.85, 1, 1),
        heights=(1.3, 1),
        opening=reel.opening or len(reel.steps) - 1,
        seconds=1.6,
        notes=notes(canvas.train),
        quiz=_quiz(counts),
    )


def _timeline(drawn: Boosting, weighed: Boosting, counts: Floats) -> Reel:
    reel, rows = Reel(voted=0), drawn.canvas.train.rows
    label = _("Round {number} of {count} · {part}/3")
    for n, times in enumerate(counts):
        labels = (label.format(number=n + 1, count=len(counts), part=k) for k in (1, 2, 3))
        weights, top = drawn.weights[n], drawn.weights[n].argmax()
        theirs = min(n, len(weighed.rounds) - 1)  # that run may have stopped sooner
        reel.set(round=n, theirs=theirs, shares=weights, spun=False, fitted=False)
        reel.say(
            next(labels),
            _("Each row's slice of the wheel is as wide as its weight."),
            _("no slice is wider than row {row}'s, {share} of the wheel").format(
                row=rows[top], share=percent(weights[top])
            ),
        )
        reel.set(shares=times / len(rows), spun=True)
        heavy = weights > 1.001 * weights.mean()
        if heavy.any() and times[heavy].mean() > 1:
            caption = _(
                "{rows} spins pick the next training set: heavy rows come up often, and {left_out} "
                "rows not at all."
            )
        else:
            caption = _(
                "{rows} spins pick the next training set, and by chance they miss {left_out} rows."
            )
        expected = worked(
            "{} × {}", len(rows), exactly(weights[top]), gives=len(rows) * weights[top]
        )
        reel.say(
            next(labels),
            caption.format(rows=len(rows), left_out=(times == 0).sum()),
            _("draws of row {row}: {expected} expected, and {count} made").format(
                row=rows[top], expected=expected, count=int(times[top])
            ),
        )
        if n == 2:  # by now the slices are plainly unequal
            reel.open_here()
        caption = _("The drawn rows give {drawn}; the weights themselves give {weighed}.")
        reel.set(fitted=True, voted=n + 1)
        reel.say(
            next(labels),
            drawn.ending(n) or caption.format(drawn=drawn.name(n), weighed=weighed.name(theirs)),
            _("resampling: {drawn}      reweighting: {weighed}").format(
                drawn=drawn.say_arithmetic(n), weighed=weighed.say_arithmetic(theirs)
            ),
        )
    return reel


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
        shown=-2,
    )


def _wheel(run: Boosting, reel: Reel) -> Plot:
    data, ends, rounds = run.canvas.train, run.weights.cumsum(axis=1), reel.each("round")
    turns = 2 * np.pi * np.array([adaboost.spins(state) for state in run.states[:-1]])
    reach = np.outer(reel.each("spun"), np.linspace(0.7, 0.96, turns.shape[1]))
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
            opacity=reel.spun,
            key=_("a draw"),
        ),
    ]
    axis = Axis.hidden(-1.02, 1.02)
    return Plot(_("A slice for each row"), axis, axis, marks, aspect=1)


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
