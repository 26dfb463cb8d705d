"""Columns sorted once into blocks of row numbers, against sorting again in every node."""

from dataclasses import replace
from functools import cmp_to_key

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import xgboost
from algorithms.trees import exact
from lab.data.axes import as_axes, ranked
from lab.data.dataset import Dataset, sampled
from lab.scenes.xgboost import runs
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Text
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene
from lab.stage.trees.questions import ask, subjects
from lab.text import _, shorten

ROWS, COLUMNS = 16, 3
SETTINGS = xgboost.Settings(tree_method="exact", max_depth=3, min_child_weight=0, reg_lambda=0)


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
    state, reel = runs.start(data, SETTINGS), Reel()
    first = _sort(reel, state.X)
    totals = np.cumsum([first, *_deal(reel, data, state)])  # when each node is sorted again

    splits, once = np.arange(len(totals)), np.full(len(totals), first)
    lines = [
        Line(splits, totals, upto=reel.splits, colour="error", label=_("sort in each node")),
        Line(splits, once, upto=reel.splits, colour="model", label=_("sort once")),
    ]
    across, up = Axis.counting(_("splits made"), splits), Axis.around("", totals, 0, pad=0.1)
    note = _(
        "Every later tree reuses the same blocks, while sorting in each node would start again."
    )
    return Scene(
        {
            "blocks": _blocks(data, reel.each("order"), reel.each("owner")),
            "work": Plot(_("Comparisons"), across, up, lines),
        },
        reel.steps,
        ["blocks work"],
        widths=(2.4, 1),
        opening=reel.opening,
        seconds=2.2,
        notes=[*data.notes, note],
        quiz=_quiz(first, totals[-1]),
    )


def _sort(reel: Reel, X: Floats) -> int:
    """Returns the comparisons made."""
    (rows, columns), made = X.shape, comparisons(X)
    reel.set(order=np.tile(np.arange(rows), (columns, 1)), owner=np.zeros(rows, int), splits=-1)
    reel.say(
        _("The table"),
        _(
            "A split search needs each column in order; each box here is one cell, named by its "
            "row."
        ),
        _("{rows} rows × {columns} columns").format(rows=rows, columns=columns),
    )
    reel.set(order=exact.sort(X).order, splits=0)
    reel.say(
        _("Sorted once"),
        _(
            "Each column is sorted once, before any tree, and keeps its row numbers: that is a "
            "block."
        ),
        _("comparisons made: {count}").format(count=made),
    )
    reel.open_here()
    return made


def _deal(reel: Reel, data: Dataset, state: xgboost.State) -> list[int]:
    """Returns the comparisons that each split saves."""
    (tree,) = xgboost.step(state)[1].trees
    rows, blocks, nodes = tree.route(state.X), {0: exact.sort(state.X)}, [0]
    owner, saved = np.zeros(len(state.X), dtype=int), []
    caption = _(
        "“{question}” deals the rows into two nodes, and each column is still in order within both."
    )
    sums = _(
        "sorting the two nodes again would take {extra} more comparisons; the blocks need none"
    )
    for n, node in enumerate(tree.splits(), 1):
        split, children = tree.split(node), tree.children(node)
        halves = blocks[node].halves(split.sends_left(state.X[:, split.feature]))
        blocks |= zip(children, halves, strict=True)
        nodes[nodes.index(node) : nodes.index(node) + 1] = children
        for place, each in enumerate(nodes):
            owner[rows[each]] = place
        saved.append(sum(comparisons(state.X[rows[child]]) for child in children))
        reel.set(order=np.hstack([blocks[each].order for each in nodes]), owner=owner, splits=n)
        reel.say(
            _("Split {number} of {count}").format(number=n, count=len(tree.splits())),
            caption.format(question=ask(subjects(data), split)),
            sums.format(extra=saved[-1]),
        )
        if n == 1:
            reel.open_here()
    return saved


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
            colour=RUN_COLOURS,
            tone=ByStep(owners),
            fill=0.18,
            outline=1,
            label=[str(n + 1) for n in range(count)],
            hover={_("Row of the table"): data.rows, feature.name: values},
        )
        bar = Boxes(ByStep(x + 0.25), y + 0.02, ByStep(x + 0.65), y + tall, colour="rows-of-data")
        marks += [
            box,
            replace(bar, key=_("value") * (column == 0)),
            Text(0, y + 0.5, shorten(feature.name), align="left", size=12),
        ]
    across, up = Axis.hidden(-0.1, places.max() + 1), Axis.hidden(0.68 - len(data.features), 0.62)
    return Plot(_("Blocks: a colour for each node"), across, up, marks, height=300)
