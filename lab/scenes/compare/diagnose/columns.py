"""Which columns each contender leans on, and how its answer moves with one of them."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from lab.compare import scores
from lab.compare.fitted import Fitted, loss_of
from lab.compare.folds import Split
from lab.compare.jobs import Status
from lab.data.axes import ranked
from lab.data.dataset import Dataset, sampled
from lab.progress import counted
from lab.scenes.compare.diagnose import field
from lab.stage.marks import Boxes, ByStep, Line, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number

ROWS, TRIED, DRAWN, PLACES = 500, 30, 12, 24


def importance(fitted: Fitted, test: Dataset, columns: Sequence[int]) -> Floats:
    """How much the loss rises when one column is shuffled. A category is shuffled whole."""
    random, rows = np.random.default_rng(0), len(test.y)
    shuffles = min(max(ROWS // rows, 2), 5)  # few rows need more to steady the figure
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


def build(data: Dataset, split: Split, jobs: Sequence[Status], column: int, output: int) -> Scene:
    entries = field.finished(split, jobs)
    few, test = (
        sampled(data),
        sampled(data.take(split.folds[-1].test), min(ROWS, 50_000 // len(data.features))),
    )
    tried, fits = ranked(few)[:TRIED], [entry.results[-1].fitted for entry in entries]
    rises = np.array([importance(fitted, test, tried) for fitted in counted(fits)])
    order, metric = (
        np.argsort(-rises.max(axis=0), kind="stable")[:DRAWN],
        scores.measures(data)[0].name,
    )
    lanes, colours = -np.arange(len(order)), field.colours(entries)
    bars = Boxes(
        0,
        lanes - 0.36,
        ByStep(rises[:, order]),
        lanes + 0.36,
        colour=colours,
        tone=ByStep(np.arange(len(entries))),
        hover={
            _("Column"): [data.features[tried[n]].name for n in order],
            _("Rise"): ByStep(rises[:, order]),
        },
    )
    names = Axis(
        "",
        0.4 - len(order),
        0.6,
        ticks={
            float(lane): data.features[tried[n]].name for lane, n in zip(lanes, order, strict=True)
        },
    )
    steps, leanings = [], {}
    for entry, fitted, own in zip(entries, fits, rises, strict=True):
        top, before = (
            data.features[tried[own.argmax()]].name,
            loss_of(test, fitted.answers(test.X)),
        )
        leanings[entry.name] = top if own.max() > 0 else None
        words = (
            _("{name} leans most on {column}: shuffling it does the most harm.")
            if own.max() > 0
            else _("No shuffled column does {name} any harm.")
        )
        steps.append(
            Step(
                entry.name,
                words.format(name=entry.name, column=top),
                f"{metric}: {number(before)} → {number(before + own.max())}",
            )
        )
    notes = [
        _(
            "Measured on {rows:,} held-out rows of the last fold. Columns that say the same thing "
            "can hide each other."
        ).format(rows=len(test.y))
    ]
    if len(data.features) > TRIED:
        notes.append(_("The {count} most informative columns were tried.").format(count=TRIED))
    panels = {
        "importance": Plot(
            ByStep(
                [_("Permutation importance: {name}").format(name=each.name) for each in entries]
            ),
            Axis.around(_("rise in {metric}").format(metric=metric), rises, 0),
            names,
            [Rule(x=0, colour="muted"), bars],
        ),
        "dependence": _dependence(
            few, test, fits, [entry.name for entry in entries], colours, column, output
        ),
    }
    return Scene(
        panels,
        steps,
        ["importance dependence"],
        seconds=2.5,
        notes=[*field.absent(data, jobs, entries), *notes],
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
        _("The most harmful shuffle for each: {pairs}. Step through them to see the bars.").format(
            pairs=pairs
        ),
    )


def _dependence(
    data: Dataset,
    test: Dataset,
    fits: list[Fitted],
    names: list[str],
    colours: list[str],
    column: int,
    output: int,
) -> Plot:
    feature, values = data.features[column], data.X[:, column]
    values = values[~np.isnan(values)]
    if feature.levels:
        places = np.argsort(-np.bincount(values.astype(int)), kind="stable")[:6].astype(float)
        x = np.arange(len(places), dtype=float)
        across = Axis(
            feature.name,
            -0.4,
            len(x) - 0.6,
            ticks={n: feature.level(code) for n, code in enumerate(places)},
        )
    else:
        x = places = np.unique(np.quantile(values, np.linspace(0.02, 0.98, PLACES), method="lower"))
        across = Axis.around(feature.name, x)
    curves = [dependence(fitted, test, column, places, output) for fitted in fits]
    marks = [
        Line(
            x,
            curve,
            colour=colour,
            dots=len(x) < 10,
            key=name,
            opacity=ByStep(np.where(np.arange(len(fits)) == n, 1, 0.25)),
        )
        for n, (curve, colour, name) in enumerate(zip(curves, colours, names, strict=True))
    ]
    up = _("chance of {name}").format(name=data.classes[output]) if data.classes else data.target
    return Plot(_("Partial dependence"), across, Axis.around(up, *curves), marks)
