"""Columns sorted once into blocks of row numbers, against sorting again in every node."""

from dataclasses import replace
from functools import cmp_to_key

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import xgboost
from algorithms.trees import exact
from lab.data.axes import as_axes, ranked
from lab.data.dataset import Dataset, sampled
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.trees.questions import ask, subjects
from lab.text import _, shorten

ROWS, COLUMNS, DEPTH = 16, 3, 3


def comparisons(X: Floats) -> int:
    """Counted while really sorting each column."""
    made = 0

    def compare(a: float, b: float) -> int:
        nonlocal made
        made += 1
        return (a > b) - (a < b)

    for column in X.T:
        sorted(column.tolist(), key=cmp_to_key(compare))
    return made


def build(data: Dataset) -> Scene:
    data = as_axes(sampled(data, ROWS), ranked(data)[:COLUMNS])
    settings = xgboost.Settings(
        tree_method="exact", max_depth=DEPTH, min_child_weight=0, reg_lambda=0, loss=data.loss
    )
    state = xgboost.start(data.X, data.y, settings)
    (tree,), count = xgboost.step(state)[1].trees, len(data.y)
    rows = tree.route(state.X)
    blocks, groups = {0: exact.sort(state.X)}, [0]
    unsorted = np.tile(np.arange(count), (data.X.shape[1], 1))
    orders, owners = [unsorted, blocks[0].order], [np.zeros(count, dtype=int)] * 2
    once, again = [0, comparisons(state.X)], [0, comparisons(state.X)]
    steps = [
        Step(
            _("The table"),
            _(
                "A split search needs each column in order; each box here is one cell, named by "
                "its row."
            ),
            _("{rows} rows × {columns} columns").format(rows=count, columns=len(unsorted)),
        ),
        Step(
            _("Sorted once"),
            _(
                "Each column is sorted once, before any tree, and keeps its row numbers: that is a "
                "block."
            ),
            _("comparisons made: {count}").format(count=once[1]),
        ),
    ]
    for node in tree.splits():
        split, children = tree.split(node), tree.children(node)
        blocks |= zip(
            children, blocks[node].halves(split.sends_left(state.X[:, split.feature])), strict=True
        )
        groups[groups.index(node) : groups.index(node) + 1] = children
        orders.append(np.hstack([blocks[each].order for each in groups]))
        owners.append(np.zeros(count, dtype=int))
        for place, each in enumerate(groups):
            owners[-1][rows[each]] = place
        extra = sum(comparisons(state.X[rows[child]]) for child in children)
        once, again = [*once, once[-1]], [*again, again[-1] + extra]
        caption = _(
            "“{question}” deals the rows into two nodes, and each column is still in order within "
            "both."
        )
        sums = _(
            "sorting the two nodes again would take {extra} more comparisons; the blocks need none"
        )
        label = _("Split {number} of {count}").format(
            number=len(steps) - 1, count=len(tree.splits())
        )
        steps.append(
            Step(
                label, caption.format(question=ask(subjects(data), split)), sums.format(extra=extra)
            )
        )
    clock = np.arange(len(steps))
    lines = [
        Line(clock[1:] - 1, totals[1:], upto=ByStep(clock - 1), colour=colour, label=name)
        for totals, colour, name in (
            (again, "error", _("sort in each node")),
            (once, "model", _("sort once")),
        )
    ]
    work = Plot(
        _("Comparisons"),
        Axis.counting(_("splits made"), clock[1:] - 1),
        Axis.around("", again, pad=0.1),
        lines,
    )
    note = _(
        "Every later tree reuses the same blocks, while sorting in each node would start again."
    )
    return Scene(
        {"blocks": _blocks(data, np.array(orders), np.array(owners)), "work": work},
        steps,
        ["blocks work"],
        widths=(2.4, 1),
        opening=2,
        seconds=2.2,
        notes=[*data.notes, note],
        quiz=_quiz(once[-1], again[-1]),
    )


def _quiz(once: int, again: int) -> Quiz:
    because = _("The curves end at {again} comparisons for sorting in each node, against {once}.")
    return Quiz(
        _("By the last split, how many times the comparisons will sorting in each node take?"),
        [_("Less than twice"), _("Two to three times"), _("More than three times")],
        int(again >= 2 * once) + int(again > 3 * once),
        because.format(again=again, once=once),
    )


def _blocks(data: Dataset, orders: Ints, owners: Ints) -> Plot:
    count = orders.shape[2]
    places = orders.argsort(axis=2) + 0.45 * owners[:, None]
    marks: list[Mark] = []
    for column, feature in enumerate(data.features):
        x, values, y = places[:, column], data.X[:, column], -1.0 * column
        tall = 0.04 + 0.34 * (values - values.min()) / (np.ptp(values) or 1)
        box = Boxes(
            ByStep(x),
            y - 0.24,
            ByStep(x + 0.9),
            y,
            fill=0.18,
            outline=1,
            label=[str(n + 1) for n in range(count)],
            hover={_("Row of the table"): data.rows, feature.name: values},
        )
        marks += [
            replace(box, colour=RUN_COLOURS, tone=ByStep(owners)),
            Boxes(
                ByStep(x + 0.25),
                y + 0.02,
                ByStep(x + 0.65),
                y + tall,
                colour="rows-of-data",
                key=_("value") * (column == 0),
            ),
            Text(0, y + 0.5, shorten(feature.name), align="left", size=12),
        ]
    return Plot(
        _("Blocks: a colour for each node"),
        Axis.hidden(-0.1, places.max() + 1),
        Axis.hidden(0.68 - len(data.features), 0.62),
        marks,
        height=300,
    )
