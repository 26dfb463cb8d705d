"""The shape of each contender's mistakes on held-out rows."""

import re

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats, Ints
from lab.compare.folds import Split
from lab.compare.scores import Entry
from lab.data.dataset import Dataset
from lab.scenes.compare import field
from lab.scenes.compare.asking import Standing
from lab.stage import quizzes
from lab.stage.form import Form
from lab.stage.marks import Boxes, Line, Mark, Points, Rule
from lab.stage.reel import evenly
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Code
from lab.text import _, number, percent, shorten

DOTS, CLASSES, GROUPS = 1_000, 10, 8
RATES = np.linspace(0, 1, 201)
UNIT = {0: "0", 0.5: "0.5", 1: "1"}


def ask(form: Form) -> bool:
    return not form.data.classes and form.switch("residuals", _("Show residuals"))


def code(data: Dataset) -> Code:
    return (metrics.log_loss, metrics.surprise) if data.classes else (metrics.rmse, metrics.mae)


def build(data: Dataset, standing: Standing, residuals: bool) -> Scene:
    entries, split = field.finished(standing), standing.split
    scored, best, beside = data.take(split.scored), entries[0], {}
    if data.classes:
        plots = [_confusion(scored, each) for each in entries]
        beside = _curves(scored, entries, split)
    else:
        plots = _scatters(scored, entries, residuals)
    pooled = _(
        "The rarer classes are pooled as “others”, whose corner holds right and wrong alike."
    )
    panels = {f"errors{n}": plot for n, plot in enumerate(plots)}
    return Scene(
        panels | beside,
        [_about_classes(scored, best) if data.classes else _about_numbers(scored, best)],
        field.grid(list(panels), list(beside)),
        notes=[
            *field.unseen(standing),
            _("Each ROC curve is the mean over folds and classes. The other pictures pool them.")
            if data.classes
            else _("Folds are pooled here, so the RMSE differs a little from Score's mean."),
            *[pooled] * (len(data.classes) > CLASSES),
            split.note,
        ],
        quiz=_quiz(scored, entries),
    )


def _quiz(data: Dataset, entries: list[Entry]) -> Quiz | None:
    if data.classes:
        faults = {each.name: (each.answers.argmax(axis=1) != data.y).sum() for each in entries}
        question = _("Which contender gets the fewest rows wrong?")
        because = _("Rows wrong: {faults}.")
    else:
        faults = {each.name: np.abs(each.answers - data.y).max() for each in entries}
        question = _("Which contender's worst miss is the smallest?")
        because = _("Worst misses: {faults}.")
    return quizzes.lowest(question, faults, because.format(faults=quizzes.listed(faults)))


def _scatters(data: Dataset, entries: list[Entry], residuals: bool) -> list[Plot]:
    shown = evenly(len(data.y), DOTS)
    y, predicted = data.y[shown], np.array([entry.answers[shown] for entry in entries])
    # One wild row would flatten the rest.
    tame = predicted.clip(y.min() - np.ptp(y), y.max() + np.ptp(y))
    across = Axis.around(_("predicted {target}").format(target=shorten(data.target)), tame, y)
    ends = [across.low, across.high]
    up = (
        Axis.around(_("actual − predicted"), y - tame, 0)
        if residuals
        else Axis(_("actual"), across.low, across.high)
    )
    perfect = (
        Rule(y=0, colour="muted")
        if residuals
        else Line(ends, ends, colour="muted", dashed=True, width=1)
    )
    plots = []
    for entry, own in zip(entries, predicted, strict=True):
        hover = {_("Row"): data.rows[shown], _("Actual"): y, _("Predicted"): own}
        dots = Points(
            own, y - own * residuals, size=2, opacity=0.55, colour=entry.colour, hover=hover
        )
        plots.append(Plot(entry.name, across, up, [perfect, dots], height=190))
    return plots


def _about_numbers(data: Dataset, entry: Entry) -> Step:
    misses = data.y - entry.answers
    caption = _(
        "Half of {name}'s predictions are within {typical}, and its worst misses by {worst}."
    )
    sums = _("over all {rows:,} scored rows: RMSE {rmse}, mean residual {bias}")
    facts = {
        "name": entry.name,
        "typical": number(np.median(np.abs(misses))),
        "worst": number(np.abs(misses).max()),
        "rows": len(misses),
        "rmse": number(metrics.rmse(data.y, entry.answers)),
        "bias": number(misses.mean()),
    }
    return Step(entry.name, caption.format(**facts), sums.format(**facts))


def roc(positive: np.ndarray, chances: Floats) -> Floats:
    """The true positive rate at each of the false positive RATES. Ties make a slope."""
    thresholds = np.append(np.inf, np.unique(chances)[::-1])
    false, true = (
        1 - np.sort(own).searchsorted(thresholds) / len(own)
        for own in (chances[~positive], chances[positive])
    )
    return np.interp(RATES, false, true)


def mean_roc(split: Split, entry: Entry) -> tuple[Floats, Floats]:
    """Pooled, a common class or an easy fold would rank above the rest with no skill at all."""
    curves, weights = [], []
    for fold, result in zip(split.folds, entry.results, strict=True):
        y = split.data.y[fold.test]
        if len(present := np.unique(y).astype(int)) > 1:
            drawn = present[len(split.data.classes) == 2 :]
            curves.append(np.mean([roc(y == k, result.answers[:, k]) for k in drawn], axis=0))
            weights.append(len(y))
    true = np.average(curves, axis=0, weights=weights) if curves else np.nan * RATES
    return np.append(0, RATES), np.append(0, true)


def calibration(positive: np.ndarray, chances: Floats) -> Floats:
    """The mean chance given, and the share that came true, in each band of chance."""
    bands = (chances * GROUPS).astype(int).clip(max=GROUPS - 1)
    return np.array(
        [[own[bands == band].mean() for band in np.unique(bands)] for own in (chances, positive)]
    )


def _curves(data: Dataset, entries: list[Entry], split: Split) -> dict[str, Plot]:
    # For calibration with many classes, every pair of a row and a class is a yes-or-no case.
    kept = slice(1, 2) if len(data.classes) == 2 else slice(None)
    truth = np.eye(len(data.classes), dtype=bool)[data.y.astype(int)][:, kept].ravel()

    def square(title: str, across: str, up: str, diagonal: str, curves: list[Floats]) -> Plot:
        marks: list[Mark] = [
            Line([0, 1], [0, 1], colour="muted", dashed=True, width=1, key=diagonal)
        ]
        for entry, (x, y) in reversed(list(zip(entries, curves, strict=True))):
            width = 2.5 if entry is entries[0] else 1.2
            marks.append(
                Line(x, y, colour=entry.colour, width=width, hover={_("Contender"): entry.name})
            )
        return Plot(
            title, Axis(across, -0.03, 1.03, ticks=UNIT), Axis(up, -0.03, 1.03, ticks=UNIT), marks
        )

    rocs = [np.array(mean_roc(split, entry)) for entry in entries]
    bands = [calibration(truth, entry.answers[:, kept].ravel()) for entry in entries]
    return {
        "roc": square(
            _("ROC"), _("false positive rate"), _("true positive rate"), _("chance"), rocs
        ),
        "calibration": square(
            _("Calibration"), _("chance given"), _("share that came true"), _("perfect"), bands
        ),
    }


def _about_classes(data: Dataset, entry: Entry) -> Step:
    right = int((entry.answers.argmax(axis=1) == data.y).sum())
    caption = _(
        "{name} gets {share} of the rows right; the nearer its calibration is to the diagonal, "
        "the more its chances can be trusted."
    )
    sums = _("accuracy = {right:,} ÷ {rows:,} = {share}; area under the ROC curve = {auc}")
    facts = {
        "name": entry.name,
        "right": right,
        "rows": len(data.y),
        "share": percent(right / len(data.y)),
        "auc": number(entry.overall[-1], 4),
    }
    return Step(entry.name, caption.format(**facts), sums.format(**facts))


def _telling(names: list[str]) -> list[str]:
    """Without the words that they all begin with, as in Iris-setosa and Iris-virginica."""
    starts = (names[0][: found.end()] for found in re.finditer(r"\w[ _-]", names[0]))
    shared = max((own for own in starts if all(name.startswith(own) for name in names)), default="")
    return [name.removeprefix(shared) or name for name in names]


def _confusion(data: Dataset, entry: Entry) -> Plot:
    """The diagonal has the contender's colour, which is the key to the curves."""
    sizes = np.bincount(data.y.astype(int), minlength=len(data.classes))
    size = min(len(sizes), CLASSES)
    common: Ints = np.sort(np.argsort(-sizes, kind="stable")[: size - (len(sizes) > size)])
    places = np.full(len(sizes), len(common))  # the rest share the last
    places[common] = np.arange(len(common))
    names = np.array([*(data.classes[n] for n in common), _("others")][:size])
    actual, guessed = np.indices((size, size)).reshape(2, -1)
    pairs = places[data.y.astype(int)] * size + places[entry.answers.argmax(axis=1)]
    counts = np.bincount(pairs, minlength=size**2)
    cells = Boxes(
        guessed - 0.48,
        -actual - 0.48,
        guessed + 0.48,
        -actual + 0.48,
        colour=("error", entry.colour, "muted"),
        tone=np.where(actual == guessed, 1 + (actual == len(common)), 0),
        fill=0.03 + 0.42 * counts / counts.reshape(size, size).sum(axis=1).clip(1)[actual],
        label=np.where((counts > 0) | (size < 4), counts.astype(str), "").tolist(),
        hover={
            _("Actual"): names[actual].tolist(),
            _("Predicted"): names[guessed].tolist(),
            _("Rows"): counts,
        },
    )
    words, room = list(enumerate(_telling(names.tolist()))), 20 // size
    below = {float(n): shorten(own, room) if room > 3 else own[:room] for n, own in words}
    x = Axis(_("predicted"), -0.5, len(words) - 0.5, ticks=below)
    y = Axis(_("actual"), 0.5 - len(words), 0.5, ticks={-n: shorten(own, 8) for n, own in words})
    ground = Boxes(x.low, y.low, x.high, y.high, colour="paper", fill=1)  # hides the grid
    return Plot(entry.name, x, y, [ground, cells], height=110 + 14 * len(words))
