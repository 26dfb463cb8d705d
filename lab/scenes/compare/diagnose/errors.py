"""The shape of each contender's mistakes on held-out rows."""

from collections.abc import Sequence

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats, Ints
from lab.compare.folds import Split
from lab.compare.jobs import Status
from lab.compare.scores import Entry
from lab.data.dataset import Dataset
from lab.scenes.compare.diagnose import field
from lab.stage import quizzes
from lab.stage.marks import Boxes, ByStep, Line, Mark, Points, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number, percent

DOTS, CLASSES, GROUPS = 1_500, 8, 8
RATES = np.linspace(0, 1, 201)
UNIT = {0: "0", 0.5: "0.5", 1: "1"}


def build(data: Dataset, split: Split, jobs: Sequence[Status]) -> Scene:
    entries = field.finished(split, jobs)
    scored = data.take(split.scored)
    panels, steps = (
        _for_classes(scored, entries, split) if data.classes else _for_numbers(scored, entries)
    )
    return Scene(
        panels,
        steps,
        [" ".join(panels)],
        seconds=2.5,
        notes=[
            *field.absent(data, jobs, entries),
            _("Every prediction is from a model that had not seen the row."),
            _("Each ROC curve is the mean over folds and classes. The other pictures pool them.")
            if data.classes
            else _("Folds are pooled here, so the RMSE differs a little from Score's mean."),
            split.note,
        ],
        quiz=_quiz(scored, entries),
    )


def _quiz(data: Dataset, entries: list[Entry]) -> Quiz | None:
    if data.classes:
        faults = {each.name: (each.answers.argmax(axis=1) != data.y).sum() for each in entries}
        question = _("Which contender gets the fewest rows wrong?")
        because = _("Rows wrong: {faults}. Step through the contenders to see which classes.")
    else:
        faults = {each.name: np.abs(each.answers - data.y).max() for each in entries}
        question = _("Which contender's worst miss is the smallest?")
        because = _("Worst misses: {faults}. Step through the contenders to see their residuals.")
    return quizzes.lowest(question, faults, because.format(faults=quizzes.listed(faults)))


def _for_numbers(data: Dataset, entries: list[Entry]) -> tuple[dict[str, Plot], list[Step]]:
    shown = np.unique(np.linspace(0, len(data.y) - 1, DOTS).astype(int))
    y, predicted = data.y[shown], np.array([entry.answers[shown] for entry in entries])
    tame = predicted.clip(
        y.min() - np.ptp(y), y.max() + np.ptp(y)
    )  # one wild row would flatten the rest
    across = Axis.around(_("predicted {target}").format(target=data.target), tame, y)

    def dots(heights: Floats | ByStep) -> Points:
        hover = {_("Row"): data.rows[shown], _("Actual"): y, _("Predicted"): ByStep(predicted)}
        return Points(
            ByStep(predicted),
            heights,
            size=2.6,
            opacity=0.55,
            colour=field.colours(entries),
            tone=ByStep(np.arange(len(entries))),
            hover=hover,
        )

    ends, steps = [across.low, across.high], []
    for entry in entries:
        misses = data.y - entry.answers
        caption = _(
            "Half of {name}'s predictions are within {typical}, and its worst misses by {worst}."
        )
        sums = _("over all {rows:,} scored rows: RMSE {rmse}, mean residual {bias}").format(
            rows=len(misses),
            rmse=number(metrics.rmse(data.y, entry.answers)),
            bias=number(misses.mean()),
        )
        steps.append(
            Step(
                entry.name,
                caption.format(
                    name=entry.name,
                    typical=number(np.median(np.abs(misses))),
                    worst=number(np.abs(misses).max()),
                ),
                sums,
            )
        )
    return {
        "actual": Plot(
            _("Actual against predicted"),
            across,
            Axis(_("actual"), across.low, across.high),
            [Line(ends, ends, colour="muted", dashed=True, width=1, key=_("perfect")), dots(y)],
        ),
        "residuals": Plot(
            _("Residuals"),
            across,
            Axis.around(_("actual − predicted"), y - tame, 0),
            [Rule(y=0, colour="muted"), dots(ByStep(y - predicted))],
        ),
    }, steps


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


def _for_classes(
    data: Dataset, entries: list[Entry], split: Split
) -> tuple[dict[str, Plot], list[Step]]:
    # For calibration with many classes, every pair of a row and a class is a yes-or-no case.
    kept = slice(1, 2) if len(data.classes) == 2 else slice(None)
    truth = np.eye(len(data.classes), dtype=bool)[data.y.astype(int)][:, kept].ravel()
    curves: list[list[Mark]] = [
        [Line([0, 1], [0, 1], colour="muted", dashed=True, width=1, key=key)]
        for key in (_("chance"), _("perfect"))
    ]
    steps = []
    for n, (entry, colour) in enumerate(zip(entries, field.colours(entries), strict=True)):
        chances, strength = (
            entry.answers[:, kept].ravel(),
            ByStep(np.where(np.arange(len(entries)) == n, 1, 0.18)),
        )
        curves[0].append(Line(*mean_roc(split, entry), colour=colour, opacity=strength))
        curves[1].append(
            Line(*calibration(truth, chances), colour=colour, opacity=strength, dots=True)
        )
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
            "auc": number(entry.overall[-1]),
        }
        steps.append(Step(entry.name, caption.format(**facts), sums.format(**facts)))

    def square(title: str, across: str, up: str, marks: list[Mark]) -> Plot:
        return Plot(
            title, Axis(across, -0.03, 1.03, ticks=UNIT), Axis(up, -0.03, 1.03, ticks=UNIT), marks
        )

    return {
        "roc": square(_("ROC"), _("false positive rate"), _("true positive rate"), curves[0]),
        "confusion": _confusion(data, entries),
        "calibration": square(
            _("Calibration"), _("chance given"), _("share that came true"), curves[1]
        ),
    }, steps


def _confusion(data: Dataset, entries: list[Entry]) -> Plot:
    common: Ints = np.sort(
        np.argsort(-np.bincount(data.y.astype(int), minlength=len(data.classes)), kind="stable")[
            :CLASSES
        ]
    )
    actual, guessed = np.indices((len(common),) * 2).reshape(2, -1)
    counts = np.array(
        [
            [
                ((data.y == common[a]) & (guesses == common[g])).sum()
                for a, g in zip(actual, guessed, strict=True)
            ]
            for guesses in (entry.answers.argmax(axis=1) for entry in entries)
        ]
    )
    sizes = np.array([(data.y == code).sum() for code in common]).clip(1)[actual]
    cells = Boxes(
        guessed - 0.48,
        -actual - 0.48,
        guessed + 0.48,
        -actual + 0.48,
        colour=("error", "model"),
        tone=actual == guessed,
        fill=ByStep(0.03 + 0.45 * counts / sizes),
        label=ByStep(counts.astype(str)),
    )
    names = [data.classes[code] for code in common]
    x = Axis(
        _("predicted"),
        -0.5,
        len(names) - 0.5,
        ticks={n: name[: 30 // len(names)] for n, name in enumerate(names)},
    )
    return Plot(
        _("Confusion"),
        x,
        Axis(_("actual"), 0.5 - len(names), 0.5, ticks={-n: name for n, name in enumerate(names)}),
        [cells],
    )
