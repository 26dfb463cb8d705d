"""What the normal equation and descent cost, as a table grows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from algorithms.arrays import Ints
from algorithms.linear import descent
from algorithms.linear.normal_equation import Multiplications, multiplications
from algorithms.stepping import finish
from lab.arithmetic import added, worked
from lab.data.axes import narrowed
from lab.data.dataset import Dataset, as_number
from lab.memory import remembered
from lab.progress import counted
from lab.stage import picks
from lab.stage.controls import Button
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Rule, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Script, Topic
from lab.text import _, apart, number
from lab.timing import Timing, affordable, measure

COLUMNS = (2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000)
ROWS = (100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000, 1_000_000)
CAP = 2_000
COLOURS = (RUN_COLOURS[3], RUN_COLOURS[0])


@dataclass(frozen=True)
class Options:
    grow_rows: bool
    shapes: tuple[tuple[int, int], ...]  # rows and columns
    steps: int
    timings: tuple[Timing, ...]


def controls(form: Form) -> Options:
    data = picks.two_classes(form)
    grow = form.buttons("grow", _("Grow the"), {"columns": _("Columns"), "rows": _("Rows")})
    if grow == "rows":
        shapes = tuple(product(ROWS, [form.ladder("columns", _("Columns"), COLUMNS[:10], 50)]))
    else:
        shapes = tuple(product([form.ladder("rows", _("Rows"), ROWS, 5_000)], COLUMNS))
    needed = steps_needed(data)
    counts = {"table": _("{steps:,}, as on this table").format(steps=needed)}
    counts |= {str(n): number(n) for n in (10, 100, 1_000)}
    code = form.choice("steps", _("Steps that descent takes"), counts)
    steps = needed if code == "table" else int(code)
    return Options(grow == "rows", shapes, steps, _timings(form, shapes))


def _timings(form: Form, shapes: Sequence[tuple[int, int]]) -> tuple[Timing, ...]:
    """None until every shape has been measured: another setting may have left a few."""
    wanted, known = [shape for shape in shapes if affordable(*shape)], form.visit.timings

    def work() -> None:
        for shape in counted(wanted):
            known[shape] = measure(*shape)

    form.controls.append(Button(_("Measure the times"), work, "timer", primary=True))
    return tuple(known[shape] for shape in wanted) if known.keys() >= set(wanted) else ()


def topic() -> Topic:
    return Topic(
        _("Solve or descend?"),
        _(
            "The exact answer grows dear as columns are added. Descent's steps stay cheap, but "
            "it needs many."
        ),
        "tips",
        Script(controls, build, (multiplications, steps_needed)),
    )


@remembered
def steps_needed(data: Dataset) -> int:
    """Until the gradient is a thousandth of the target's spread."""
    data = narrowed(as_number(data), 100)
    settings = descent.Settings(
        rounds=CAP, tolerance=1e-3 * data.y.std(), categorical=data.categorical
    )
    return finish(descent.start(data.X, data.y, settings), descent.step).updates


def build(_data: Dataset, options: Options) -> Scene:
    grow_rows, shapes, steps = options.grow_rows, options.shapes, options.steps
    counts = [multiplications(m, n, steps) for m, n in shapes]
    x = np.array(shapes)[:, 0 if grow_rows else 1]
    opening = len(x) - 4
    x_axis = Axis.around(_("rows") if grow_rows else _("columns"), x, log=True)
    totals = np.array([(count.exact, count.descent) for count in counts]).T
    now = ByStep(np.arange(len(x)))
    lines = [
        Line(x, total, upto=now, colour=colour, label=name, hover={x_axis.title: x, name: total})
        for total, colour, name in zip(totals, COLOURS, _names(), strict=True)
    ]
    note = _(
        "Descent is given {steps:,} steps at every size; a real table's needs depend on its "
        "condition number."
    )
    return Scene(
        {
            "terms": _terms(counts),
            "totals": Plot(
                _("Multiplications in all"), x_axis, Axis.around("", totals, log=True), lines
            ),
            "times": _times(options, x_axis, x),
        },
        [_step(shape, count, steps) for shape, count in zip(shapes, counts, strict=True)],
        layout=["terms totals times"],
        opening=opening,
        seconds=1.1,
        notes=[
            note.format(steps=steps),
            _(
                "Times are the best of three on random numbers; descent's is one step's time × the "
                "steps."
            ),
        ],
        quiz=_quiz(grow_rows, *shapes[opening], steps, opening),
    )


def _quiz(grow_rows: bool, m: int, n: int, steps: int, frame: int) -> Quiz:
    doubled = (2 * m, n) if grow_rows else (m, 2 * n)
    now, then = multiplications(m, n, steps), multiplications(*doubled, steps)
    growth = then.exact / now.exact
    question = (
        _("Double the rows of a {m:,} × {n:,} table. How does the normal equation's work grow?")
        if grow_rows
        else _(
            "Double the columns of a {m:,} × {n:,} table. How does the normal equation's work grow?"
        )
    )
    because = _(
        "It makes {exact} times as many multiplications, and descent {descent} times as many."
    )
    return Quiz(
        question.format(m=m, n=n),
        [_("At most 2 times"), _("Between 2 and 4 times"), _("More than 4 times")],
        (growth > 2) + (growth > 4),
        because.format(exact=number(growth, 4), descent=number(then.descent / now.descent)),
        before=frame,
        shown=frame + 1,
    )


def _names() -> tuple[str, str]:
    return _("Normal equation"), _("Descent")


def _terms(counts: list[Multiplications]) -> Plot:
    names = [
        _("Form XᵀX"),
        _("Form Xᵀy"),
        _("Solve"),
        _("Predict, every step"),
        _("Gradient, every step"),
    ]
    y, tone = np.array([5, 4, 3, 1.7, 0.7]), [0, 0, 0, 1, 1]
    labels = [
        [f"{name}: {number(term, 2)}" for name, term in zip(names, count, strict=True)]
        for count in counts
    ]
    shares = [np.array(count) / max(count) for count in counts]
    marks = [
        Boxes(
            0, y - 0.5, ByStep(shares), y - 0.1, colour=COLOURS, tone=tone, key=_names(), outline=1
        ),
        Text(0, y + 0.1, ByStep(labels), align="left"),
    ]
    return Plot(_("Term by term"), Axis.hidden(-0.01, 1.02), Axis.hidden(0, 5.5), marks)


def _times(options: Options, x_axis: Axis, x: Ints) -> Plot:
    title = _("Seconds on this machine")
    if not (timings := options.timings):
        words = [_("Not measured yet: press “Measure"), _("the times” in the settings.")]
        prompt = Text(0.5, [0.54, 0.46], words, colour="muted")
        return Plot(title, Axis.hidden(), Axis.hidden(), [prompt])
    sizes = [timing.rows if options.grow_rows else timing.columns for timing in timings]
    seconds = np.array([(timing.exact, timing.step * options.steps) for timing in timings]).T
    marks: list[Mark] = [Rule(x=ByStep(x), colour="muted")]
    for times, colour, name in zip(seconds, COLOURS, _names(), strict=True):
        hover = {x_axis.title: sizes, _("Seconds"): times}
        marks.append(Line(sizes, times, colour=colour, dots=True, label=name, hover=hover))
    return Plot(title, x_axis, Axis.around("", seconds, log=True), marks)


def _step(shape: tuple[int, int], count: Multiplications, steps: int) -> Step:
    if count.exact <= count.descent:
        words = _(
            "With {m} rows and {n} columns the normal equation wins: descent makes {times} times "
            "as many multiplications."
        )
    else:
        words = _(
            "With {m} rows and {n} columns descent wins: the normal equation makes {times} times "
            "as many multiplications."
        )
    m, n = map(number, shape)
    times, _even = apart(max(count.exact, count.descent) / min(count.exact, count.descent), 1)
    exact = _("Normal equation: about ½mn² + mn + ⅓n³ = {sum}").format(
        sum=added([count.gram, count.moment, count.elimination], count.exact)
    )
    walked = _("Descent: steps × 2mn = {sum}").format(
        sum=worked("{} × 2 × {} × {}", steps, *shape, gives=count.descent)
    )
    return Step(f"{m} × {n}", words.format(m=m, n=n, times=times), f"{exact}\n{walked}")
