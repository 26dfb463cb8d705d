"""One category column encoded row by row, in four ways side by side."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.boosting import target_statistics
from algorithms.boosting.target_statistics import Prior
from lab.data.dataset import Dataset, sampled
from lab.scenes.catboost import asking, categories
from lab.scenes.catboost.categories import HOLDOUT, ORDERED
from lab.stage import exercises, fresh
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, ByStep
from lab.stage.scene import Exercise, Quiz, Scene, Sheet, Step
from lab.stage.topic import Script, Topic
from lab.text import _, number, shorten

ROWS, LEVELS = 10, 3
POOL = 60  # fresh rows, so that the commonest categories can still fill the table


@dataclass(frozen=True)
class Options:
    column: int
    prior: Prior
    seed: int


def controls(form: Form) -> Options:
    fresh.rows(form, POOL)
    column = asking.category(form, _("Column"))
    value = form.ladder("p", _("p: the prior"), (0.0, 0.05, 0.25, 0.5, 0.75, 1.0), 0.5)
    weight = form.ladder("a", _("a: the prior's weight"), (0.1, 0.5, 1.0, 2.0, 5.0, 10.0), 1.0)
    return Options(column, Prior(value, weight), asking.shuffle(form))


def topic() -> Topic:
    ways = [getattr(target_statistics, way) for way in categories.WAYS]
    return Topic(
        _("Target statistics"),
        _("Replace a category by the mean target of its rows. But which rows should count?"),
        "penguins",
        Script(controls, build, (Prior.blend, *ways)),
    )


@dataclass(frozen=True, eq=False)
class Example:
    """Rows in the permutation's order, then two new ones: a known value and an unseen one."""

    labels: list[str]
    codes: Floats
    y: Floats
    aside: Bools
    used: Bools  # by way, encoded row and summed row
    values: Floats  # by way and encoded row


def _common(data: Dataset) -> Bools:
    """Rows of the commonest categories. If all share a y, one that differs takes last place."""
    _levels, codes, counts = np.unique(data.X[:, 0], return_inverse=True, return_counts=True)
    ranks = np.argsort(-counts, kind="stable").argsort()[codes]
    others = ranks[data.y != data.y[ranks.argmin()]]
    last = max(others.min() if len(others) else 0, LEVELS - 1)
    return np.asarray((ranks < LEVELS - 1) | (ranks == last))


def example(data: Dataset, prior: Prior, seed: int) -> Example:
    few = sampled(data.take(_common(data)), ROWS)
    few = few.take(np.random.default_rng(seed).permutation(len(few.y)))
    codes, y, count = few.X[:, 0], few.y, len(few.y)
    aside, new = few.rows.argsort().argsort() % 2 == 0, np.array([codes[0], -1.0])
    same, place = np.append(codes, new)[:, None] == codes, np.arange(count + 2)[:, None]
    used = np.array(
        [same, same & aside, same & (place != np.arange(count)), same & (place > np.arange(count))]
    )
    known = categories.encode(codes, y, prior, np.arange(count), aside)
    later = [
        target_statistics.lookup(codes[rows], y[rows], prior)(new)
        for rows in (aside | (way != "holdout") for way in categories.WAYS)
    ]
    labels = [shorten(data.features[0].level(code), 14) for code in (*codes, new[0])]
    return Example([*labels, _("(never seen)")], codes, y, aside, used, np.hstack([known, later]))


def build(data: Dataset, options: Options) -> Scene:
    data, prior = categories.as_category(data, options.column, thirds=True), options.prior
    seen = example(data, prior, options.seed)
    count = len(seen.y)
    text = np.array([[number(value) for value in own] for own in seen.values], dtype=object).T
    text[:count, HOLDOUT][seen.aside] = _("aside")
    places = [*map(str, range(1, count + 1)), _("new"), _("new")]
    left = np.column_stack([places, seen.labels, [*map(number, seen.y), "?", "?"]])
    cells, lit = [], np.zeros((count + 2, count + 2, 7), dtype=int)
    for row in range(count + 2):
        so_far = np.where(np.arange(count + 2)[:, None] <= row, text, "")
        cells.append(np.hstack([left, so_far]).astype(str))
        lit[row, :count, 3:] = seen.used[:, row].T
        lit[row, row, :3] = 2
        if row < count and seen.aside[row]:
            lit[row, :, 3 + HOLDOUT] = 0
    header = [_("Order"), shorten(data.features[0].name, 14), "y", *categories.names()]
    note = _("{rows} rows of {levels} common categories; y is 1 for “{yes}”.").format(
        rows=count, levels=min(LEVELS, len(np.unique(data.X))), yes=data.classes[1]
    )
    return Scene(
        {
            "table": Sheet(
                _("Violet cells mark the rows that each sum uses"),
                header,
                ByStep(cells),
                ByStep(lit),
                roomy=True,
            ),
            "sums": Sheet(
                _("(Σy + a × p) ÷ (count + a)"),
                ["", "", ""],
                ByStep([_sums(seen, prior, row) for row in range(count + 2)]),
                colours=RUN_COLOURS,
                roomy=True,
            ),
        },
        [_step(seen, prior, row) for row in range(count + 2)],
        layout=["table sums"],
        widths=(1.4, 1),
        opening=int((seen.used[ORDERED].sum(axis=1)[:count] * ~seen.aside).argmax()),
        seconds=2.4,
        notes=[note, *data.notes],
        quiz=_quiz(seen, prior),
        exercises=_exercises(seen, prior),
    )


def _quiz(seen: Example, prior: Prior) -> Quiz:
    order, alike = np.arange(len(seen.y)), seen.codes[:, None] == seen.codes
    fellows = np.flatnonzero(alike[alike.sum(axis=1).argmax()])
    row = fellows[(len(fellows) - 1) // 2]
    flipped = np.where(order == row, 1 - seen.y, seen.y)
    moved = ~np.isclose(
        target_statistics.ordered(seen.codes, flipped, prior, order), seen.values[ORDERED, order]
    )
    changed = int(moved.sum())
    options = sorted({0, changed, changed + 1, len(fellows)})
    question = _("If the y of row {row} were flipped, how many of the ordered values would change?")
    because = _(
        "Only rows of “{name}” below row {row} sum its y: {changed} of that category's {count}."
    )
    return Quiz(
        question.format(row=row + 1),
        [str(each) for each in options],
        options.index(changed),
        because.format(name=seen.labels[row], row=row + 1, changed=changed, count=len(fellows)),
        shown=int(fellows[-1]),
    )


def _exercises(seen: Example, prior: Prior) -> list[Exercise]:
    """The sums are to be read off the table. A category's first row has none, so comes last."""
    question = _(
        "Row {row} is of “{name}”. From the table, with p = {p} and a = {a}, what is its ordered "
        "statistic?"
    )
    return [
        exercises.pose(
            question.format(row=row + 1, name=seen.labels[row], p="{p}", a="{a}"),
            _("(earlier Σy of its category + a × p) ÷ (their count + a)"),
            "({total} + {a} × {p}) ÷ ({count} + {a})",
            seen.values[ORDERED, row],
            row,
            total=seen.y[seen.used[ORDERED, row]].sum(),
            count=seen.used[ORDERED, row].sum(),
            a=prior.weight,
            p=prior.value,
        )
        for row in sorted(range(1, len(seen.y)), key=lambda row: not seen.used[ORDERED, row].any())
    ]


def _formula(seen: Example, prior: Prior, way: int, row: int) -> str:
    used, weight = seen.used[way, row], number(prior.weight)
    total = number(seen.y[used].sum())
    return f"({total} + {weight} × {number(prior.value)}) ÷ ({used.sum()} + {weight})"


def _sums(seen: Example, prior: Prior, row: int) -> list[list[str]]:
    rows = [
        [name, _formula(seen, prior, way, row), f"= {number(seen.values[way, row])}"]
        for way, name in enumerate(categories.names())
    ]
    if row < len(seen.y) and seen.aside[row]:
        rows[HOLDOUT][1:] = _("set aside, and not trained on"), ""
    return rows


def _step(seen: Example, prior: Prior, row: int) -> Step:
    count, earlier = len(seen.y), int(seen.used[ORDERED, row].sum())
    if row == count + 1:
        words = _(
            "A category that training never saw has nothing to sum, so every way gives it the "
            "prior."
        )
    elif row == count:
        words = _(
            "A new row has no target to leak, so all but holdout use every training row of "
            "“{name}”."
        )
    elif earlier:
        words = _(
            "Only the greedy sum includes this row's own y; the ordered one uses just the rows of "
            "“{name}” above it."
        )
    else:
        words = _(
            "CatBoost's ordered way averages only earlier rows. This is the first row of “{name}”, "
            "so it gets the prior: a guess made before any rows."
        )
    label = (
        _("Row {number} of {count}").format(number=row + 1, count=count)
        if row < count
        else _("A new row")
    )
    sums = _("ordered: {formula} = {value}").format(
        formula=_formula(seen, prior, ORDERED, row), value=number(seen.values[ORDERED, row])
    )
    return Step(label, words.format(name=seen.labels[row]), sums)
