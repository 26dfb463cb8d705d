"""The two kinds of tree, as cuts in the plane and as diagrams. `reached` counts levels by step."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees.tree import LEAF, Tree
from lab.scenes.catboost.symmetric.run import SETTINGS, Grown
from lab.stage import canvas as canvases
from lab.stage.canvas import SIGNS, Canvas
from lab.stage.marks import RUN_COLOURS, ByStep, Line
from lab.stage.scene import Axis, Plot
from lab.stage.trees import diagram
from lab.stage.trees.panels import Branches
from lab.stage.trees.questions import asked
from lab.text import _


def plane(
    title: str, canvas: Canvas, seen: Grown, tree: Tree, reached: Ints, row: int | None = None
) -> Plot:
    levels = diagram.levels(tree)
    ends, tints = tree.route(seen.state.X), []
    nodes = [seen.residuals[ends[node]] for node in sorted(ends)]
    means = np.array([own.sum() / (len(own) + SETTINGS.l2_leaf_reg) for own in nodes])
    for level in range(1, reached.max() + 1):
        stub = tree.without([node for node in tree.splits() if levels[node] >= level])
        values = stub.with_values(means).predict(canvas.grid)
        tints.append(canvases.by_sign(values, 2.5 * seen.residuals.std()))
    x, y = canvas.places
    marks = [
        canvas.field(tints, SIGNS, reached - 1),
        canvas.rows(size=min(canvas.radius, 2.4), key=(), event="row"),
        canvas.cuts(
            tree,
            width=np.where(levels[tree.splits()] < 4, 1.5, 0.6),
            opacity=ByStep(levels[tree.splits()] < reached[:, None]),
        ),
    ]
    if row is not None:
        marks.append(canvas.rings(8, 1, x=x[row], y=y[row]))
    return canvas.plot(title, marks)


def _rows(seen: Grown, tree: Tree) -> Floats:
    return tree.totals(tree.apply(seen.state.X))


def by_level(
    seen: Grown, tree: Tree, reached: Ints, row: int, answered: Ints, yours: list[int]
) -> Branches:
    """`yours` lists the levels whose question the reader chose."""
    levels, depth = diagram.levels(tree), len(seen.tree.features)
    bits = [
        format(n - len(seen.tree.value) + 1, f"0{depth}b") if tree.feature[n] == LEAF else "?"
        for n in range(len(levels))
    ]
    path = diagram.path_of(tree, seen.state.X[row])
    finished = diagram.whole(tree, asked(seen.about, tree), rows=_rows(seen, tree))
    picture = replace(
        finished,
        asking=levels < reached[:, None],
        idle=bits,
        focus=[path[n or level - 1] for n, level in zip(answered, reached, strict=True)],
        goto=np.where(levels < depth, levels, 2 * depth),
        marked=np.flatnonzero(np.isin(levels, yours)).tolist(),
    )
    return diagram.draw(_("One question for each level"), picture)


def by_node(seen: Grown, reached: Ints) -> Branches:
    tree = seen.ordinary
    asks = tree.feature != LEAF
    picture = diagram.Diagram(
        tree,
        (diagram.levels(tree) < reached[:, None]) & asks,
        asked(seen.about, tree),
        _("leaf"),
        depth=int(reached.max()),
        rows=_rows(seen, tree),
        waiting="?",
    )
    return diagram.draw(_("A question for each node"), picture)


def loss_plot(curves: Floats, name: str) -> Plot:
    rounds, colours = np.arange(curves.shape[2]), (*RUN_COLOURS[1:3], "high")
    parts = _("training"), _("held out")
    kinds = _("symmetric"), _("ordinary"), _("yours")
    marks = [
        Line(
            rounds,
            own,
            colour=colour,
            dashed=bool(part),
            width=1.6,
            key="" if part else kind,
            hover={_("Round"): rounds, f"{kind}, {parts[part]}": own},
        )
        for both, colour, kind in zip(curves, colours, kinds, strict=False)
        for part, own in enumerate(both)
    ]
    return Plot(
        _("Loss (dashed: held out)"),
        Axis.counting(_("round"), rounds),
        Axis.around(name, curves.clip(curves.max() / 1e3), log=True),
        marks,
    )
