"""The same descent on two columns as they are, and standardised."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from algorithms.linear.cost import Curvature
from algorithms.linear.scaling import Scaling
from lab.arithmetic import worked
from lab.compare.contenders import Contender, contender
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError
from lab.scenes.gradient_descent.scaling import runs
from lab.scenes.gradient_descent.scaling.runs import CAP, TOLERANCE, Side
from lab.stage import bowl, picks, traces
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Points, Rule
from lab.stage.reel import thinning
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.surface import Surface, window
from lab.stage.topic import Code, Script, Topic
from lab.text import _, number, percent, rounded, shorten, vector

MOST_SQUEEZE = 7  # a valley thinner than this cannot be seen, so its axis is stretched


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    share: float  # of each run's fastest rate


def controls(form: Form) -> Options:
    picks.two_classes(form)
    columns, shares = picks.columns(form, 2), (0.1, 0.25, 0.5, 0.75, 0.9, 1.0)
    share = form.ladder("rate", _("Rate, as a share of each run's fastest"), shares, 1.0)
    return Options(columns, share)


def contenders(data: Dataset, options: Options) -> list[Contender]:
    """Not the raw run: Compare always standardises."""
    if len(options.columns) < 2:
        return []
    rate = runs.standardised_rate(as_axes(data, options.columns), options.share)
    return [contender("batch", {"learning_rate": rounded(rate, 3)})]


def topic() -> Topic:
    measures = [vars(Curvature)[name].fget for name in ("condition", "limit", "fastest")]
    code: Code = runs.standardising, Scaling.apply, *measures
    return Topic(
        _("Scaling"),
        _(
            "Columns of different sizes make a thin valley, and descent zigzags. Standardising "
            "rounds it out."
        ),
        "flats",
        Script(controls, build, code, contenders=contenders),
    )


def build(data: Dataset, options: Options) -> Scene:
    if len(options.columns) < 2:
        raise UnsuitableError(
            _("Scaling compares two columns, and this table has only one that varies.")
        )
    data = bowl.with_penalty_noted(as_axes(data, options.columns))
    raw, scaled = runs.sides(data, options.share)
    moments = thinning(40, max(raw.steps, scaled.steps), 40)
    notes = [
        *data.notes,
        _(
            "Both runs centre the columns, start from zero weights and hold the intercept at its "
            "best value."
        ),
    ]
    if (stretch := raw.spreads.max() / raw.spreads.min() / MOST_SQUEEZE) > 1.1:
        note = _("The raw valley is really {times} times thinner than it is drawn.")
        notes.append(note.format(times=number(stretch, 2)))
    return Scene(
        {
            "raw": _map(data, raw, moments),
            "scaled": _map(data, scaled, moments),
            "curve": _curve([raw, scaled], moments),
            "table": _table([raw, scaled], moments),
        },
        [_step(raw, scaled, n, moments[-1]) for n in moments],
        layout=["raw scaled curve", "table table table"],
        widths=(1, 1, 0.72),
        heights=(1, 0),
        opening=12,
        notes=notes,
        quiz=_quiz(raw, scaled),
    )


def _quiz(raw: Side, scaled: Side) -> Quiz:
    bold = runs.descend(raw.name, raw.colour, raw.spreads, raw.cost, raw.best, 2 * raw.rate)
    if bold.arrived:
        answer = int(scaled.arrived and bold.steps > scaled.steps)
        because = _(
            "At a rate of {rate} it arrives at step {steps:,}. Compare that with the table."
        )
    else:
        answer = 2
        because = _(
            "At a rate of {rate} it is {left} times its first distance from the minimum after "
            "{steps:,} steps. The steep walls are sure to be safe only below a rate of {limit}."
        )
    return Quiz(
        _("Could the raw run keep up with the standardised one by doubling its rate?"),
        [
            _("Yes"),
            _("No, it would arrive later"),
            _("No, it would not arrive in the steps allowed"),
        ],
        answer,
        because.format(
            rate=number(bold.rate),
            steps=bold.steps,
            left=number(bold.left[-1], 2),
            limit=number(raw.cost.curvature.limit),
        ),
    )


def _map(data: Dataset, side: Side, moments: Ints) -> Plot:
    reach = np.minimum(side.spreads / side.spreads.min(), MOST_SQUEEZE) / side.spreads
    reach *= 1.2 * np.abs(side.best / reach).max()
    titles = [
        _("weight of {column}").format(column=shorten(feature.name)) for feature in data.features
    ]
    surface = Surface.of(
        side.cost.values, *window(titles, side.best, reach), bowl.cost_title(data), side.best
    )
    x, y = side.thetas.T
    marks = [
        Line(x, y, upto=ByStep(moments), colour=side.colour, width=1.5, dots=side.steps < 200),
        Points(0, 0, size=7, hollow=True, colour=side.colour, label=_("start")),
    ]
    return surface.plot(side.name, marks)


def _curve(both: list[Side], moments: Ints) -> Plot:
    lines = [
        Line(
            np.arange(side.steps + 1),
            side.left,
            pinned=True,
            upto=ByStep(moments),
            colour=side.colour,
            label=side.name,
        )
        for side in both
    ]
    ticks = {share: percent(share) for share in (1, 0.1, 0.01, TOLERANCE)}
    return Plot(
        _("Distance still to go"),
        Axis.counting(_("step"), moments),
        Axis("", TOLERANCE / 10, 2, log=True, ticks=ticks),
        [Rule(y=TOLERANCE, colour="muted", key=_("tolerance")), *lines],
    )


def _table(both: list[Side], moments: Ints) -> Sheet:
    def row(side: Side, n: int) -> list[str]:
        steps = number(side.steps) if side.arrived else _("more than {cap:,}").format(cap=CAP)
        figures = map(number, (side.cost.curvature.condition, side.rate))
        return [side.name, vector(side.spreads), *figures, side.left_after(n), steps]

    header = [
        _("Columns"),
        _("Their spreads"),
        _("Condition number"),
        _("Rate"),
        _("Distance to go"),
        _("Steps to tolerance"),
    ]
    cells = ByStep([[row(side, n) for side in both] for n in moments])
    return Sheet("", header, cells, colours=[side.colour for side in both])


def _step(raw: Side, scaled: Side, n: int, last: int) -> Step:
    done = [side.arrived and n >= side.steps for side in (raw, scaled)]
    if n == 0:
        words = _("Both runs start from the same model; only the units of the columns differ.")
    elif all(done):
        words = _(
            "Steps to reach the same minimum: {raw:,} on raw columns, {scaled:,} on standardised "
            "ones."
        )
    elif done[1] and raw.cost.curvature.condition > 2 * scaled.cost.curvature.condition:
        words = _(
            "The standardised run arrived at step {scaled:,}; the raw run, held back by its steep "
            "walls, has {raw_left} of the way still to go."
        )
    else:
        words = _(
            "The raw run has {raw_left} of the way still to go, and the standardised run "
            "{scaled_left}."
        )
    caption = words.format(
        raw=raw.steps,
        scaled=scaled.steps,
        raw_left=raw.left_after(n),
        scaled_left=scaled.left_after(n),
    )
    arithmetic = "\n".join(_arithmetic(side, min(n, side.steps)) for side in (raw, scaled))
    return Step(traces.label(n, last), caption, arithmetic)


def _arithmetic(side: Side, n: int) -> str:
    if n == 0:
        least, most = side.cost.curvature
        words = _("{name}: condition number = steepest ÷ flattest curvature = {sum}")
        return words.format(name=side.name, sum=worked("{} ÷ {}", most, least, gives=most / least))
    before = side.thetas[n - 1]
    operands = before, side.rate, side.cost.gradient(before)
    return f"{side.name}: θ ← " + worked("{} − {} × {}", *operands, gives=side.thetas[n])
