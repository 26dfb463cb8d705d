"""The worst-predicted rows, and one row's prediction built up round by round."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.compare.scores import Entry
from lab.data.dataset import Dataset
from lab.scenes.compare import field
from lab.scenes.compare.asking import Standing
from lab.stage import picks, scoring
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.marks import Line, Rule
from lab.stage.reasons import words
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.topic import Event
from lab.text import _, number, percent, shorten

LISTED = 12
TOLD = 16  # columns of a row


class Followed(NamedTuple):
    listed: int | None  # a place in the table of the worst
    typed: int | None  # or else a row's number


def ask(form: Form) -> Followed:
    typed = form.entry("row", _("Follow row"), 1, int(form.data.rows.max()))
    return Followed(None if typed else round(form.numbers("worst", (0,), 0, LISTED)[0]), typed)


def clicked(_followed: Followed, click: Event) -> Changes:
    return {"row": None, **at("worst", [click.item])}


def build(data: Dataset, standing: Standing, followed: Followed) -> Scene:
    entries, split, (listed, typed) = field.finished(standing), standing.split, followed
    scored, notes = data.take(split.scored), field.absent(standing)
    misses = np.mean([scoring.misses(data, scored.y, each.answers) for each in entries], axis=0)
    worst = np.argsort(-misses, kind="stable")[:LISTED]
    row = int(worst[min(listed or 0, len(worst) - 1)])
    if typed is not None and typed in scored.rows:
        row = int(np.argmax(scored.rows == typed))
    elif typed is not None:
        notes.append(_("Row {row} was not scored in any fold.").format(row=typed))
    fold = next(n for n, each in enumerate(split.folds) if split.scored[row] in each.test)
    stages = (each.results[fold].fitted.staged(scored.X[[row]]) for each in entries)
    paths = [np.array([_answer(scored, row, own[0]) for own in each]) for each in stages]
    many = len(data.features) > TOLD
    told = sorted(picks.ranked(data, to_draw=False)[:TOLD]) if many else range(len(data.features))
    cells = [words.cell(data.features[column], scored.X[row, column]) for column in told]
    values = ", ".join(cells + ["…"] * many)
    return Scene(
        {"worst": _table(scored, entries, worst, row), "path": _paths(scored, entries, paths, row)},
        [_step(scored, entries, paths, row)],
        ["worst path"],
        widths=(max(len(entries) / 3, 1), 1),
        notes=[*notes, _("Row {row}: {values}.").format(row=scored.rows[row], values=values)],
        quiz=_quiz(misses, worst, bool(data.classes)),
    )


def _actual(data: Dataset, row: int) -> str:
    return shorten(data.classes[int(data.y[row])], 12) if data.classes else number(data.y[row])


def _answer(data: Dataset, row: int, given: Floats) -> float:
    """The number, or the chance given to the row's true class."""
    return float(given[int(data.y[row])] if data.classes else given)


def _table(data: Dataset, entries: list[Entry], worst: Ints, row: int) -> Sheet:
    cells = []
    for n in worst:
        answers = (number(_answer(data, n, each.answers[n])) for each in entries)
        cells += [str(data.rows[n]), _actual(data, n), *answers]
    title = (
        _("Worst rows, with the chance given to the truth: click one")
        if data.classes
        else _("Worst rows: click one")
    )
    header = [_("Row"), _("Actual"), *(each.name for each in entries)]
    return Sheet(
        title, header, cells, (worst == row).repeat(len(header)), roomy=True, event="worst"
    )


def _paths(data: Dataset, entries: list[Entry], paths: list[Floats], row: int) -> Plot:
    rounds, truth = np.arange(max(*map(len, paths), 2)), 1.0 if data.classes else data.y[row]
    lines = [
        Line(rounds, path.take(rounds, mode="clip"), colour=each.colour, key=each.name)
        for each, path in zip(entries, paths, strict=True)
    ]
    up = _("chance of {name}").format(name=_actual(data, row)) if data.classes else data.target
    return Plot(
        _("Row {row}, round by round").format(row=data.rows[row]),
        Axis.counting(_("round"), rounds),
        Axis.around(up, *paths, truth, pad=0.1),
        [Rule(y=truth, key=_("the truth")), *lines],
    )


def _step(data: Dataset, entries: list[Entry], paths: list[Floats], row: int) -> Step:
    caption = (
        _(
            "Row {row} is really {actual}; each booster moves towards its answer a tree at a time, "
            "until it stops."
        )
        if max(map(len, paths)) > 1
        else _("Row {row} is really {actual}; each level line is one contender's answer.")
    )
    sums = "      ".join(
        f"{each.name} {number(path[-1])}" for each, path in zip(entries, paths, strict=True)
    )
    return Step(_("Rows"), caption.format(row=data.rows[row], actual=_actual(data, row)), sums)


def _quiz(misses: Floats, worst: Ints, classes: bool) -> Quiz:
    share = misses[worst].sum() / (misses.sum() or 1)
    question = (
        _("What share of the contenders' total log loss comes from the {count} rows listed?")
        if classes
        else _(
            "What share of the contenders' total absolute error comes from the {count} rows listed?"
        )
    )
    because = _(
        "They are {rows} of the scored rows, and carry {share} of it. Click one to see how its "
        "predictions were built."
    )
    return Quiz(
        question.format(count=len(worst)),
        [_("Up to a tenth"), _("Between a tenth and a third"), _("More than a third")],
        int(share > 1 / 10) + int(share > 1 / 3),
        because.format(rows=percent(len(worst) / len(misses)), share=percent(share)),
    )
