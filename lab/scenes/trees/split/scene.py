"""Drag one threshold through the rows, and then watch the algorithm try them all."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms import decision_tree
from algorithms.arrays import Ints
from algorithms.trees import candidates, exact
from lab.arithmetic import worked
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.trees import TREE
from lab.scenes.trees import judging
from lab.scenes.trees.split import sweep as sweeps
from lab.scenes.trees.split.sweep import Sweep
from lab.stage import canvas as canvases
from lab.stage import picks
from lab.stage.canvas import Canvas
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.marks import (
    CLASS_COLOURS,
    Boxes,
    ByStep,
    Mark,
    Numbers,
    Points,
    Rule,
    Segments,
    Text,
    Words,
)
from lab.stage.reel import evenly
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Event, Script, Topic
from lab.text import _, apart, number

START = 0.15  # the threshold's first place among the others
MOST_MISSES = 150


@dataclass(frozen=True)
class Options:
    column: int
    places: tuple[int, ...]  # among the thresholds: the reader's, then the least and most tried


def controls(form: Form) -> Options:
    column, places = picks.columns(form, 1)[0], form.items("cut", 3) or ()
    return Options(column, places if len(places) == 3 else ())


def clicked(options: Options, drop: Event) -> Changes:
    tried = (*options.places, drop.step)
    return at("cut", (drop.step, min(tried), max(tried)))


def contenders(_data: Dataset, _options: Options) -> list[Contender]:
    return [running(TREE, decision_tree.Settings(max_depth=1))]


def topic() -> Topic:
    code = exact.SortedSearch.candidates, candidates.winner
    return Topic(
        _("One split"),
        _("Ask one yes-or-no question, and give each side its own answer. Where should it cut?"),
        "wave",
        Script(controls, build, code, clicked, contenders),
        rows=50,
    )


def build(data: Dataset, options: Options) -> Scene:
    canvas = canvases.of(data, [options.column])
    sweep = sweeps.of(canvas.train)
    count = len(sweep.thresholds)
    first = int(START * count)
    mine, *tried = np.minimum(options.places or (first,), count - 1).tolist()
    # The reader's places, then the sweep's, and then the best.
    places = np.concatenate([np.arange(count), np.arange(count), [sweep.best]])
    notes = list(canvas.train.notes)
    if count < sweep.tried:
        note = _("Of {tried:,} thresholds, the best of each stretch is drawn: {count} in all.")
        notes.append(note.format(tried=sweep.tried, count=count))
    return Scene(
        {
            "rows": _rows(canvas, sweep, places),
            "error": _errors(canvas.x, sweep, places, mine, [first, mine, *tried]),
        },
        [
            *(_by_hand(sweep, n) for n in range(count)),
            *(_swept(sweep, n) for n in range(count)),
            _verdict(sweep, mine),
        ],
        layout=["rows", "error"],
        heights=(1.45, 1),
        opening=mine,
        plays_from=count,
        seconds=float(np.clip(6 / count, 0.06, 1)),
        notes=notes,
        quiz=_quiz(sweep, mine),
    )


def _rows(canvas: Canvas, sweep: Sweep, places: Ints) -> Plot:
    data, across, cut = sweep.data, canvas.x, sweep.thresholds
    starts = ByStep(np.column_stack([np.full(len(cut), across.low), cut]), places)
    ends = ByStep(np.column_stack([cut, np.full(len(cut), across.high)]), places)
    up = Axis(canvas.y.title, canvas.y.low, canvas.y.at(1.12), ticks=canvas.y.ticks)
    if data.classes:
        tone = ByStep(sweep.answers.argmax(axis=2), places, smooth=False)
        sides = Boxes(starts, up.low, ends, up.high, fill=0.14, colour=CLASS_COLOURS, tone=tone)
        marks: list[Mark] = [sides, canvas.rows()]
        up = replace(up, ticks={up.low: ""})  # a blank tick keeps the panels in line
    else:
        some = evenly(len(data.y), MOST_MISSES)
        x, y = (each[some] for each in canvas.places)
        own = np.where(data.X[some, 0] <= cut[:, None], *sweep.answers.T[..., None])
        means = ByStep(sweep.answers, places)
        marks = [
            Segments(x, y, x, ByStep(own, places), colour="error", opacity=0.5, key=_("residual")),
            canvas.rows(),
            Segments(
                starts, means, ends, means, colour="model", width=3, key=_("each side's mean")
            ),
        ]
    marks.append(Rule(x=ByStep(cut, places), scrubs=len(cut), event="cut"))
    for side, words in enumerate((_("yes: predict {answer}"), _("no: predict {answer}"))):
        said = [words.format(answer=judging.answer(data, own[side])) for own in sweep.answers]
        edge, align = across.at((0.01, 0.99)[side]), ("left", "right")[side]
        label, room = ByStep(said, places), (across.high - across.low) / 2
        marks.append(Text(edge, up.at(0.94), label, align=align, colour="model", room=room))
    titles = ByStep([f"{sweep.question(n)}?" for n in range(len(cut))], places)
    untitled = Axis("", across.low, across.high, ticks=across.ticks)
    return Plot(titles, untitled, up, marks, gutter=7, height=260)


def _measure(sweep: Sweep) -> str:
    return _("impurity") if sweep.data.classes else _("MSE")


def _errors(across: Axis, sweep: Sweep, places: Ints, mine: int, tried: list[int]) -> Plot:
    x, y, steps = sweep.thresholds, sweep.errors, np.arange(len(places))
    by_hand, done = steps < len(x), steps == steps[-1]
    low = np.where(by_hand, np.minimum(places, min(tried)), 0)
    high = np.where(by_hand, np.maximum(places, max(tried)), np.where(done, len(x), places))
    traced = (np.arange(len(x)) >= low[:, None]) & (np.arange(len(x)) <= high[:, None])
    name = _measure(sweep)
    joined = ByStep(traced & np.roll(traced, -1, axis=1) & (x < x[-1]), smooth=False)
    hover: dict[str, Numbers | Words] = {
        _("Question"): [sweep.question(n) for n in range(len(x))],
        name: y,
    }

    def ring(place: int, shown: np.ndarray, label: str, colour: str) -> Points:
        words, seen = ByStep(np.where(shown, label, "")), ByStep(shown)
        return Points(
            x[place], y[place], size=8, hollow=True, opacity=seen, label=words, colour=colour
        )

    marks = [
        Rule(y=sweep.unsplit, colour="muted", label=_("with no split")),
        Segments(x, y, np.roll(x, -1), np.roll(y, -1), opacity=joined, colour="error", width=2),
        Points(x, y, size=2, opacity=ByStep(traced, smooth=False), colour="error", hover=hover),
        Rule(x=ByStep(x, places), opacity=0.5),
        ring(mine, ~by_hand, _("yours"), "ink"),
        ring(sweep.best, done, _("best"), "model"),
        Points(
            ByStep(x, places),
            ByStep(y, places),
            size=5,
            colour="error",
            label=ByStep([number(each) for each in y], places),
        ),
    ]
    up = Axis.around(name, y, sweep.unsplit, pad=0.22)
    return Plot("", across, up, marks, gutter=7, height=180)


def _sums(sweep: Sweep, place: int) -> str:
    (left, right), (first, second) = sweep.counts[place], sweep.spreads[place]
    parts = left, first, right, second, left + right
    sums = worked("({} × {} + {} × {}) ÷ {}", *parts, gives=sweep.errors[place])
    if not sweep.data.classes:
        return _("each side's MSE, counted by its rows: {sums}").format(sums=sums)
    words = _("each side's impurity, counted by its rows: {sums}      rows wrong: {wrong:,}")
    return words.format(sums=sums, wrong=sweep.wrong[place])


def _by_hand(sweep: Sweep, place: int) -> Step:
    words = (
        _(
            "Each side predicts its commonest class. Drag the threshold until the sides are least "
            "mixed, which is the lowest impurity. Then press Play."
        )
        if sweep.data.classes
        else _(
            "Each side predicts the mean of its rows. Drag the threshold until the MSE is as low "
            "as you can get it. Then press Play."
        )
    )
    return Step(_("Your turn"), words, _sums(sweep, place))


def _swept(sweep: Sweep, place: int) -> Step:
    words = _(
        "The algorithm simply tries each gap between rows, from left to right. The best so far is "
        "“{question}”."
    )
    leader = sweep.best if place >= sweep.best else int(sweep.errors[: place + 1].argmin())
    label = _("Candidate {number} of {count}").format(number=place + 1, count=len(sweep.errors))
    return Step(label, words.format(question=sweep.question(leader)), _sums(sweep, place))


def _level(sweep: Sweep, mine: int) -> bool:
    return bool(np.isclose(sweep.errors[mine], sweep.errors[sweep.best], rtol=1e-9, atol=0))


def _against_best(words: str, sweep: Sweep, mine: int) -> str:
    yours, least = sweep.errors[[mine, sweep.best]]
    shown = (number(least),) * 2 if _level(sweep, mine) else apart(yours, least)
    question, measure = sweep.question(sweep.best), _measure(sweep)
    return words.format(question=question, measure=measure, yours=shown[0], least=shown[1])


def _verdict(sweep: Sweep, mine: int) -> Step:
    words = (
        _("The best is “{question}”, with an {measure} of {least}. Yours is just as good.")
        if _level(sweep, mine)
        else _("The best is “{question}”, with an {measure} of {least}. Yours has {yours}.")
    )
    words += " " + _("The {measure} that a split removes is its gain.")
    least = sweep.errors[sweep.best]
    gain = worked("{} − {}", sweep.unsplit, least, gives=sweep.unsplit - least)
    return Step(
        _("The verdict"),
        _against_best(words, sweep, mine),
        _("gain = with no split − with this one = {sum}").format(sum=gain),
    )


def _quiz(sweep: Sweep, mine: int) -> Quiz:
    because = _("The {measure} is lowest at “{question}”: {least}, against your {yours}.")
    return Quiz(
        _("Where is the best threshold?"),
        [_("To the left of yours"), _("None is better than yours"), _("To the right of yours")],
        1 if _level(sweep, mine) else 2 * int(sweep.best > mine),
        _against_best(because, sweep, mine),
        before=mine,
    )
