"""The worst-predicted rows, and one row's prediction built up round by round."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.data.dataset import Dataset
from lab.scenes.compare import field
from lab.scenes.compare.asking import Standing
from lab.stage import scoring
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.marks import Line, Mark, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.topic import Event
from lab.text import _, number, percent, shorten

LISTED = 12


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
    places = split.scored
    scored, answers = data.take(places), [entry.answers for entry in entries]
    misses = [scoring.misses(data, scored.y, own) for own in answers]
    worst = np.argsort(-np.mean(misses, axis=0), kind="stable")[:LISTED]
    known = typed is not None and typed in scored.rows
    row = (
        int(np.argmax(scored.rows == typed))
        if known and listed is None
        else int(worst[min(listed or 0, len(worst) - 1)])
    )

    def actual(n: int) -> str:
        return shorten(data.classes[int(scored.y[n])], 12) if data.classes else number(scored.y[n])

    def answer(own: np.ndarray, n: int) -> float:
        return float(own[int(scored.y[n])] if data.classes else own)

    fold = next(n for n, each in enumerate(split.folds) if places[row] in each.test)
    paths = [
        np.array(
            [
                answer(own[0], row)
                for own in entry.results[fold].fitted.staged(scored.X[row : row + 1])
            ]
        )
        for entry in entries
    ]
    last = max(max(map(len, paths)) - 1, 1)
    truth = 1.0 if data.classes else scored.y[row]
    marks: list[Mark] = [Rule(y=truth, key=_("the truth"))]
    for entry, path in zip(entries, paths, strict=True):
        marks.append(
            Line(
                np.arange(last + 1),
                np.pad(path, (0, last + 1 - len(path)), "edge"),
                colour=entry.colour,
                key=entry.name,
            )
        )
    up = _("chance of {name}").format(name=actual(row)) if data.classes else data.target
    cells = [
        cell
        for n in worst
        for cell in (
            str(scored.rows[n]),
            actual(n),
            *(number(answer(own[n], n)) for own in answers),
        )
    ]
    title = (
        _("Worst rows, with the chance given to the truth: click one")
        if data.classes
        else _("Worst rows: click one")
    )
    caption = _(
        "Row {row} is really {actual}; each booster moves towards its answer a tree at a time, "
        "until it stops."
    ).format(row=scored.rows[row], actual=actual(row))
    values = ", ".join(
        f"{shorten(f.shown_name)} = {shorten(f.show(v), 26)}"
        for f, v in list(zip(data.features, scored.X[row], strict=True))[:16]
    )
    sums = "      ".join(
        f"{entry.name} {number(path[-1])}" for entry, path in zip(entries, paths, strict=True)
    )
    unknown = (
        [_("Row {row} was not scored in any fold.").format(row=typed)]
        if typed is not None and not known
        else []
    )
    return Scene(
        {
            "worst": Sheet(
                title,
                [_("Row"), _("Actual"), *(entry.name for entry in entries)],
                cells,
                (worst == row).repeat(len(entries) + 2),
                roomy=True,
                event="worst",
            ),
            "path": Plot(
                _("Row {row}, round by round").format(row=scored.rows[row]),
                Axis.counting(_("round"), [0, last]),
                Axis.around(up, *paths, truth, pad=0.1),
                marks,
            ),
        },
        [Step(_("Rows"), caption, sums)],
        ["worst path"],
        widths=(max(len(entries) / 3, 1), 1),
        notes=[
            *field.absent(standing),
            *unknown,
            _("Row {row}: {values}.").format(row=scored.rows[row], values=values),
        ],
        quiz=_quiz(np.mean(misses, axis=0), worst, bool(data.classes)),
    )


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
