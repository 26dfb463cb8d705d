"""One row: its values, and every model's waterfall side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from lab.arithmetic import terms, worked
from lab.data.dataset import Dataset
from lab.stage.marks import ByStep
from lab.stage.reasons import finding, models, waterfall, words
from lab.stage.reasons.models import Named
from lab.stage.reasons.waterfall import Fall
from lab.stage.scene import Panel, Quiz, Scene, Sheet, Step, two_rows
from lab.text import _, shorten

ACROSS = 6  # waterfalls in a row; long names need more room
SHORT, FIGURE = 21, 6  # letters of a column's name and value, and of its effect beside them
BARS = 6


@dataclass(frozen=True)
class Row:
    place: int  # in the dataset
    output: int = 1  # the class whose chance is explained
    changes: tuple[tuple[int, float], ...] = ()  # by column
    bar: tuple[str, int] | None = None  # a model's code and a column, to look behind
    tree: int | None = None  # which of the trees there to show

    def values(self, data: Dataset) -> Floats:
        values = data.X[self.place].copy()
        for column, value in self.changes:
            values[column] = value
        return values


def fall(data: Dataset, model: Named, row: Row) -> Fall:
    base, shares = models.reasons(model.members(row.place), row.values(data)[None], row.output)
    before = models.pick(model.answers[[row.place]], row.output)[0]
    return Fall(model, float(base[0]), shares[0], float(before) if row.changes else None)


def build(data: Dataset, field: Sequence[Named], row: Row) -> Scene:
    """Each step is one model's sentence."""
    falls, values = [fall(data, model, row) for model in field], row.values(data)
    shown = waterfall.columns(falls, BARS, dict(row.changes))
    across = waterfall.axis(data, falls, shown, row.output)
    drawn: dict[str, Panel] = {
        f"fall{n}": waterfall.draw(data, values, each, shown, across, step=n)
        for n, each in enumerate(falls)
    }
    which = _("row {row} as changed") if row.changes else _("row {row}")
    which = which.format(row=data.rows[row.place])
    steps = [
        Step(
            each.model.name,
            words.sentence(
                data, each.model.name, which, values, each.base, each.shares, row.output
            ),
            _sum(data, each, each.amounts(shown)),
        )
        for each in falls
    ]
    sampled = [each.name for each in field if not models.is_exact(each.members(row.place))]
    hint = _(
        "Click a bar for the trees and splits behind it, or an answer for that model's sentence."
    )
    name = max(len(words.cell(data.features[column], values[column])) for column in shown)
    figure = max(len(words.signed(data, amount)) for amount in falls[0].amounts(shown))
    fits = len(drawn) <= (ACROSS if name + max(figure - FIGURE, 0) <= SHORT else ACROSS // 2 + 1)
    rows = [list(drawn)] if fits else two_rows(list(drawn))
    return Scene(
        {"values": _values(data, falls, row)} | drawn,
        steps,
        [" ".join(["values"] * len(rows[0])), *map(" ".join, rows)],
        heights=[0, *[1] * len(rows)],
        least=720 * (len(rows) > 1),
        notes=[hint, *words.cautions(data, sampled)],
        quiz=quiz(data, falls[0], row),
        timeline=False,
    )


def _sum(data: Dataset, own: Fall, amounts: Floats) -> str:
    parts = np.append(own.base, amounts)
    least = 5e-5 if data.classes else 1e-9 * np.abs(parts).max()
    parts = parts[(np.abs(parts) > least) | (np.arange(len(parts)) == 0)]
    added = worked(terms("{}", len(parts)), *parts, gives=parts.sum())
    return _("in points: {sum}").format(sum=added) if data.classes else added


def _values(data: Dataset, falls: Sequence[Fall], row: Row) -> Sheet:
    cells = [
        shorten(each.show(value))
        for each, value in zip(data.features, data.X[row.place], strict=True)
    ]
    lit = np.zeros((2, len(cells) + 1), dtype=int)
    for column, value in row.changes:
        cells[column] += f" → {shorten(data.features[column].show(value))}"
        lit[0, column + 1] = 2
    lines = [
        [_("Value"), *cells, each.model.name, *(words.signed(data, own) for own in each.shares)]
        for each in falls
    ]
    title = finding.title(data, row.place)
    if np.isfinite(data.y[row.place]):
        title = _("{row}, whose {target} is really {truth}").format(
            row=title, target=shorten(data.target), truth=words.truth(data, row.place)
        )
    header = ["", *(shorten(each.shown_name) for each in data.features)]
    return Sheet(title, header, ByStep(lines), lit.ravel())


def quiz(data: Dataset, own: Fall, row: Row) -> Quiz:
    column, values = int(np.abs(own.shares).argmax()), row.values(data)
    feature, known = data.features[column], np.sort(data.X[:, column])
    if len(known := known[~np.isnan(known)]):
        usual = np.bincount(known.clip(0).astype(int)).argmax() if feature.levels else None
        values[column] = known[len(known) // 2] if usual is None else usual
    after = models.answers(own.model.members(row.place), values[None], row.output)[0]
    facts = {
        "name": own.model.name,
        "cell": words.cell(feature, values[column]),
        "before": words.answer(data, own.answer),
        "after": words.answer(data, after),
    }
    question = _("With the usual value, {cell}, what would {name}'s answer for this row do?")
    because = _("It goes from {before} to {after}. Try it under “Change a value”.")
    return Quiz(
        question.format(**facts),
        [_("Go down"), _("Stay as it is"), _("Go up")],
        1 if facts["before"] == facts["after"] else 2 * int(after > own.answer),
        because.format(**facts),
        shown=0,
    )
