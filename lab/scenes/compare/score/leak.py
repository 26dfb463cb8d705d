"""Score, with the answer leaked in as a column: flawless in every fold, useless on new rows."""

from dataclasses import replace

import numpy as np

from lab.compare import scores
from lab.compare.fitted import loss_of
from lab.compare.folds import Split
from lab.compare.scores import Entry
from lab.data.dataset import Dataset, Feature, sampled
from lab.memory import remembered
from lab.scenes.compare.score import board, ranking
from lab.stage.marks import Points
from lab.stage.scene import Axis, Scene
from lab.text import _, number

ROWS = 1_000  # of each fold


@remembered
def leaked(data: Dataset) -> Dataset:
    """The table with a copy of its target as a last column."""
    copy = Feature(_("copy of {column}").format(column=data.target), data.classes)
    return replace(data, X=np.column_stack([data.X, data.y]), features=(*data.features, copy))


def on_new_rows(data: Dataset, split: Split, entry: Entry) -> float:
    """The mean loss over the folds when the copy is blank, as it is until the answer is known."""
    losses = []
    for fold, result in zip(split.folds, entry.results, strict=True):
        test = sampled(data.take(fold.test), ROWS)
        X = np.column_stack([test.X[:, :-1], np.full(len(test.y), np.nan)])
        losses.append(loss_of(test, result.fitted.answers(X)))
    return scores.mean(np.array(losses), split.weights)


def build(data: Dataset, asked: board.Board) -> Scene:
    split, jobs = asked.standing.split, asked.standing.jobs
    entries = scores.entries(split, jobs)
    scene = board.build(data, asked)
    rivals = [each for each in entries if each.place < len(jobs) - 1]
    if not (rivals and all(job.done for job in jobs)):
        return scene
    blank = [on_new_rows(data, split, entry) for entry in rivals]
    leaky, lanes = [entry.loss for entry in rivals], -np.arange(len(rivals))
    marks = [
        Points(leaky, lanes, size=4.5, key=_("with the copy")),
        Points(blank, lanes, shape="cross", size=6, colour="error", key=_("with the copy blank")),
    ]
    across = Axis.around(scores.measures(data)[0].name, blank, 0, pad=0.08)
    across = replace(across, ticks={each: number(each) for each in ranking.ticks(0, across.high)})
    rows = [ranking.Lane(entry.name, entry.colour) for entry in rivals]
    best = int(np.argmin(leaky))
    caption = _(
        "{name} scores {leaky} with the copy, but new rows come without it, and then its {metric} "
        "is {blank}."
    ).format(
        name=rivals[best].name,
        leaky=number(rivals[best].loss),
        metric=scores.measures(data)[0].name,
        blank=number(blank[best]),
    )
    sums = "      ".join(
        f"{entry.name} {number(entry.loss)} → {number(loss)}"
        for entry, loss in zip(rivals, blank, strict=True)
    )
    return replace(
        scene,
        panels={**scene.panels, "ranking": ranking.lanes(_("Held out"), across, rows, marks)},
        steps=[replace(scene.steps[-1], caption=caption, arithmetic=sums)],
    )
