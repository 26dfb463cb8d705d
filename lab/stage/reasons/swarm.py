"""The whole table: every row's reasons as a beeswarm, and one column's effect by its value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Ints
from lab import progress
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.stage import quizzes, rows
from lab.stage.marks import Boxes, Mark, Numbers, Points, Rule, Words
from lab.stage.reasons import models, words
from lab.stage.reasons.models import Members, Named
from lab.stage.scene import Axis, Plot, Scene, Step
from lab.text import _, number, percent, shorten

FEWEST, MOST = 40, 1_000  # rows
EFFORT = 6e7  # nodes × rows: a few seconds
LANES, CELLS = 10, 70
COLOURS = "low", "rows-of-data", "high", "model"
SHAPES = "wedge", "circle", "triangle", "diamond"


@dataclass(frozen=True)
class Swarm:
    model: str  # its code
    output: int
    column: int
    rows: tuple[int, ...]  # the numbers of those that are drawn


def sample(data: Dataset, model: Named) -> Ints:
    """At random, and fewer for a large model."""
    count = int(np.clip(EFFORT // max(map(models.effort, model.versions)), FEWEST, MOST))
    return np.sort(np.random.default_rng(0).permutation(len(data.y))[:count])


def shares(data: Dataset, model: Named, output: int) -> tuple[Ints, Floats]:
    """The sample's places, and its shares by row and column."""
    places = sample(data, model)
    version_of = 0 * places if model.version_of is None else model.version_of[places]
    return places, _shares(data.take(places), model.versions, tuple(version_of.tolist()), output)


@remembered
def _shares(
    data: Dataset, versions: tuple[Members, ...], version_of: tuple[int, ...], output: int
) -> Floats:
    found = np.zeros(data.X.shape)
    for version in progress.counted(sorted(set(version_of))):
        own = np.equal(version_of, version)
        found[own] = models.reasons(versions[version], data.X[own], output).shares
    return found


def ranked(found: Floats) -> Ints:
    return np.argsort(-np.abs(found).mean(axis=0), kind="stable")


def build(whole: Dataset, field: Sequence[Named], own: Swarm) -> Scene:
    model = models.by_code(field, own.model)
    places, found = shares(whole, model, own.output)
    data, order, sizes = whole.take(places), ranked(found), np.abs(found).mean(axis=0)
    shown = order[(np.arange(len(order)) < LANES) | (order == own.column)]
    effect, first = words.effect(data, own.output), data.features[order[0]].name
    caption = (
        _("{column} moves {name}'s chances the most: by {size} points on average, up or down.")
        if data.classes
        else _("{column} moves {name}'s answers the most: by {size} on average, up or down.")
    )
    if not sizes.any():
        caption = _("No column moves {name}'s answers.")
    means = ", ".join(f"{shorten(data.features[n].name)} {number(sizes[n])}" for n in order[:5])
    step = Step(
        model.name,
        caption.format(column=shorten(first), name=model.name, size=number(sizes[order[0]])),
        _("mean size of effect: {sizes}").format(sizes=means),
    )
    leads = int(((np.abs(found).argmax(axis=1) == order[0]) & found.any(axis=1)).sum())
    some = _("Uses a random sample of {count:,} of the {total:,} rows.")
    return Scene(
        {
            "swarm": _swarm(data, found, shown, own.column, effect),
            "effect": _effect(data, found[:, own.column], own.column, effect),
        },
        [step],
        ["swarm effect"],
        widths=[6, 5],
        notes=[
            *[some.format(count=len(places), total=len(whole.y))] * (len(places) < len(whole.y)),
            *words.cautions(data, [model.name] * (not all(map(models.is_exact, model.versions)))),
        ],
        quiz=quizzes.how_many(
            _("For how many of the rows is {column} the largest reason?").format(column=first),
            leads,
            len(places),
            _("It is for {share} of them.").format(share=percent(leads / len(places))),
        ),
    )


def _tones(data: Dataset, column: int) -> Ints:
    """The third of the column in which each value lies. A category or a gap is in none."""
    values = pd.Series(data.X[:, column])
    third = 3 * (values.rank() - 0.5) // max(values.count(), 1)
    if values.nunique() == 2:  # the commoner would be in the middle
        third = third.where(values.isna(), 2 * (values == values.max()))
    third = third.where(values.notna() & (not data.features[column].levels), 3)
    return np.asarray(third, dtype=np.intp)


def _piled(shares: Floats, across: Axis) -> Floats:
    """Dots at about the same place take turns above and below the line."""
    cells = pd.Series(CELLS * (shares - across.low) // (across.high - across.low))
    turn = cells.groupby(cells).cumcount().to_numpy()
    return np.asarray((turn + 1) // 2 * (-1) ** turn * min(0.76 / (turn.max() + 1), 0.09))


def _dots(data: Dataset, column: int, x: Floats, y: Floats, shares: Floats) -> Points:
    feature = data.features[column]
    hover: dict[str, Numbers | Words] = {
        _("Row"): data.rows,
        feature.shown_name: [feature.show(value) for value in data.X[:, column]],
        _("Effect"): shares,
    }
    tones = _tones(data, column)
    return Points(
        x, y, size=2.4, colour=COLOURS, shape=SHAPES, tone=tones, opacity=0.7, hover=hover
    )


def _swarm(data: Dataset, found: Floats, shown: Ints, picked: int, title: str) -> Plot:
    across, keys = Axis.around(title, found[:, shown], 0), set[int]()
    marks: list[Mark] = [Rule(x=0, colour="muted")]
    for lane, column in enumerate(shown.tolist()):
        own, event, fill = found[:, column], f"column-{column}", 0.1 * (column == picked)
        band = Boxes(across.low, -lane - 0.5, across.high, -lane + 0.5, colour="model", fill=fill)
        dots = _dots(data, column, own, _piled(own, across) - lane, own)
        marks += replace(band, event=event), replace(dots, event=event)
        keys |= set(_tones(data, column).tolist())
    names = _("low value"), _("middling"), _("high value"), _("category or gap")
    marks[-1] = replace(marks[-1], key=[name * (n in keys) for n, name in enumerate(names)])
    ticks = {float(-lane): data.features[column].name for lane, column in enumerate(shown)}
    up = Axis("", 0.5 - len(shown), 0.5, ticks=ticks)
    return Plot(_("A dot for each row"), across, up, marks, height=80 + 30 * len(shown))


def _effect(data: Dataset, own: Floats, column: int, title: str) -> Plot:
    across, x = rows.column_axis(data, column), rows.spread_out(data)[:, column]
    marks: list[Mark] = [Rule(y=0, colour="muted")]
    if (gaps := np.isnan(x)).any():
        marks.append(Rule(x=across.high, colour="muted", label=_("(missing)")))
        x = np.where(gaps, across.at(1.06), x)
        across = replace(across, high=across.at(1.12))
    marks.append(replace(_dots(data, column, x, own, own), size=3, event="row"))
    name = _("{column}: click a dot for its row").format(column=shorten(data.features[column].name))
    return Plot(name, across, Axis.around(title, own, 0), marks, height=300)
