"""Which columns each contender leans on, and how its answer moves with one of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from lab.compare import scores
from lab.compare.fitted import Fitted, loss_of
from lab.compare.scores import Entry
from lab.data.dataset import Dataset, sampled
from lab.progress import counted
from lab.scenes.compare import field
from lab.scenes.compare.asking import Standing
from lab.stage import picks, rows
from lab.stage.form import Form
from lab.stage.marks import Boxes, Line, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Code
from lab.text import _, number

ROWS, TRIED, PLACES = 500, 30, 24
DRAWN = 8, 6  # columns, in one row of panels and in two


def importance(fitted: Fitted, test: Dataset, columns: Sequence[int]) -> Floats:
    """How much the loss rises when one column is shuffled. A category is shuffled whole."""
    random = np.random.default_rng(0)
    shuffles = min(max(ROWS // len(test.y), 2), 5)  # few rows need more to steady the figure
    X = np.tile(test.X, (len(columns), shuffles, 1, 1))
    for copies, column in zip(X, columns, strict=True):
        copies[:, :, column] = random.permuted(copies[:, :, column], axis=1)
    answers = np.split(fitted.answers(X.reshape(-1, test.X.shape[1])), len(columns) * shuffles)
    shuffled = np.reshape([loss_of(test, each) for each in answers], (len(columns), shuffles))
    return shuffled.mean(axis=1) - loss_of(test, fitted.answers(test.X))


def dependence(fitted: Fitted, test: Dataset, column: int, places: Floats, output: int) -> Floats:
    """The mean answer, were every row to have each of these values."""
    X = np.tile(test.X, (len(places), 1))
    X[:, column] = places.repeat(len(test.y))
    return fitted.answers(X).reshape(len(places), len(test.y), -1)[..., output].mean(axis=1)


def ask(form: Form) -> tuple[int | None, int]:
    """The column whose effect is drawn, if one is chosen, and the class whose chance is."""
    names = {str(place): form.data.features[place].name for place in picks.ranked(form.data)}
    code = form.choice("x", _("Column"), {"most": _("The one that counts most")} | names)
    output = 1 if len(form.data.classes) == 2 else picks.output(form)
    return (int(code) if code in names else None), output


def code(_data: Dataset) -> Code:
    return importance, dependence


def build(data: Dataset, standing: Standing, drawn: tuple[int | None, int]) -> Scene:
    entries, few, metric = field.finished(standing), sampled(data), scores.measures(data)[0].name
    test = sampled(
        data.take(standing.split.folds[-1].test), min(ROWS, 50_000 // len(data.features))
    )
    tried = picks.ranked(data, to_draw=False)[:TRIED]
    fits = [entry.results[-1].fitted for entry in entries]
    rises = np.array([importance(fitted, test, tried) for fitted in counted(fits)])
    order = np.argsort(-rises.max(axis=0), kind="stable")[: DRAWN[len(entries) > 3]]
    names, lanes = [data.features[column].name for column in tried], -np.arange(len(order))
    across = Axis.around(_("rise in {metric}").format(metric=metric), rises, 0)
    shown, room = [names[n] for n in order], across.high - across.low
    labels = Text(
        across.low, lanes + 0.15, shown, align="left", size=12, bold=False, rim=False, room=room
    )
    panels = {}
    for n, (entry, own) in enumerate(zip(entries, rises[:, order], strict=True)):
        hover = {_("Column"): shown, _("Rise"): own}
        bars = Boxes(0, lanes - 0.48, own, lanes - 0.2, colour=entry.colour, fill=0.8, hover=hover)
        marks = [bars, labels]
        panels[f"importance{n}"] = Plot(
            entry.name,
            across,
            Axis.hidden(0.4 - len(order), 0.6),
            marks,
            height=60 + 22 * len(order),
        )
    leanings = {
        entry.name: names[own.argmax()] if own.max() > 0 else None
        for entry, own in zip(entries, rises, strict=True)
    }
    best, before = entries[0].name, loss_of(test, fits[0].answers(test.X))
    words = (
        _("{name} leans most on {column}: shuffling it does the most harm.")
        if leanings[best]
        else _("No shuffled column does {name} any harm.")
    )
    sums = f"{metric}: {number(before)} → {number(before + rises[0].max())}"
    notes = [
        _(
            "Measured on {rows:,} held-out rows of the last fold. Columns that say the same thing "
            "can hide each other."
        ).format(rows=len(test.y))
    ]
    if len(data.features) > TRIED:
        notes.append(_("The {count} most informative columns were tried.").format(count=TRIED))
    chosen, output = drawn
    column = tried[rises[0].argmax()] if chosen is None else chosen
    layout = field.grid(list(panels), ["dependence"] * 2)
    return Scene(
        panels | {"dependence": _dependence(few, test, entries, column, output)},
        [Step(best, words.format(name=best, column=leanings[best]), sums)],
        layout,
        widths=(*[1] * layout[0].count(" "), 1.5),
        notes=[*field.absent(standing), *notes],
        quiz=_quiz(leanings),
    )


def _quiz(leanings: dict[str, str | None]) -> Quiz | None:
    """From the column that each contender leans on most, if any."""
    if len(leanings) < 2:
        return None
    found = set(leanings.values())
    nothing = _("no column")
    pairs = ", ".join(f"{name} → {column or nothing}" for name, column in leanings.items())
    return Quiz(
        _("Will every contender lean most on the same column?"),
        [_("Yes"), _("No, they differ"), _("None leans on any column")],
        2 if found == {None} else int(len(found) > 1),
        _("The most harmful shuffle for each: {pairs}.").format(pairs=pairs),
    )


def _dependence(
    data: Dataset, test: Dataset, entries: list[Entry], column: int, output: int
) -> Plot:
    feature, values = data.features[column], data.X[:, column]
    values = values[~np.isnan(values)]
    if feature.levels:
        places = np.argsort(-np.bincount(values.astype(int)), kind="stable")[:6].astype(float)
        x = np.arange(len(places), dtype=float)
        ticks = {float(n): feature.level(code) for n, code in enumerate(places)}
        across = Axis(feature.name, -0.4, len(x) - 0.6, ticks=ticks)
    else:
        x = places = np.unique(np.quantile(values, np.linspace(0.02, 0.98, PLACES), method="lower"))
        across = rows.column_axis(replace(data, X=x[:, None], features=(feature,)), 0)
    curves = [dependence(each.results[-1].fitted, test, column, places, output) for each in entries]
    marks = [
        Line(x, curve, colour=each.colour, dots=len(x) < 10, key=each.name, width=1.4 if n else 2.6)
        for n, (curve, each) in enumerate(zip(curves, entries, strict=True))
    ]
    up = _("chance of {name}").format(name=data.classes[output]) if data.classes else data.target
    return Plot(_("Partial dependence"), across, Axis.around(up, *curves), marks)
