"""The two kinds of tree, as cuts in the plane and as diagrams. `reached` counts levels by step."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees.tree import LEAF, Tree
from lab.scenes.catboost.symmetric.run import SETTINGS, Grown
from lab.stage import canvas as canvases
from lab.stage.canvas import SIGNS
from lab.stage.marks import RUN_COLOURS, ByStep, Line, Segments
from lab.stage.scene import Axis, Plot
from lab.stage.trees import diagram
from lab.stage.trees.questions import ask, subjects
from lab.text import _


def plane(title: str, seen: Grown, tree: Tree, reached: Ints, row: int | None = None) -> Plot:
    canvas, levels = seen.canvas, diagram.layout(tree)[2]
    boxes, cuts = {0: np.array([[canvas.x.low, canvas.y.low], [canvas.x.high, canvas.y.high]])}, []
    for node in tree.splits():
        feature, (left, right) = tree.feature[node], tree.children(node)
        at = np.clip(tree.threshold[node], *boxes[node][:, feature])
        line, boxes[left], boxes[right] = (boxes[node].copy() for _copy in range(3))
        line[:, feature] = boxes[left][1, feature] = boxes[right][0, feature] = at
        cuts.append(line.ravel())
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
        Segments(
            *np.reshape(cuts, (-1, 4)).T,
            width=1.5,
            opacity=ByStep(levels[tree.splits()] < reached[:, None]),
        ),
    ]
    if row is not None:
        marks.append(canvas.rings(8, 1, x=x[row], y=y[row]))
    return canvas.plot(title, marks)


def _questions(seen: Grown, tree: Tree) -> list[str]:
    return [
        "" if tree.feature[n] == LEAF else ask(subjects(seen.canvas.train), tree.split(n))
        for n in range(len(tree.feature))
    ]


def by_level(seen: Grown, tree: Tree, reached: Ints, row: int, answered: Ints) -> Plot:
    levels, depth = diagram.layout(tree)[2], len(seen.tree.features)
    bits = [
        format(n - len(seen.tree.value) + 1, f"0{depth}b") if tree.feature[n] == LEAF else "?"
        for n in range(len(levels))
    ]
    path = diagram.path_of(tree, seen.state.X[row])
    picture = diagram.Diagram(
        tree,
        levels < reached[:, None],
        _questions(seen, tree),
        bits,
        focus=[path[n] if n else -1 for n in answered],
        goto=np.where(levels < depth, levels, 2 * depth),
        hover={_("Value"): tree.value},
    )
    return diagram.draw(_("One question for each level"), picture)


def by_node(seen: Grown, reached: Ints) -> Plot:
    tree = seen.ordinary
    asking = (diagram.layout(tree)[2] < reached[:, None]) & (tree.feature != LEAF)
    return diagram.draw(
        _("A question for each node"),
        diagram.Diagram(tree, asking, _questions(seen, tree), _("leaf"), depth=int(reached.max())),
    )


def loss_plot(curves: Floats, name: str) -> Plot:
    rounds = np.arange(curves.shape[2])
    marks = [
        Line(rounds, own, colour=colour, dashed=bool(part), width=1.6, key="" if part else kind)
        for both, colour, kind in zip(
            curves, RUN_COLOURS[1:], (_("symmetric"), _("ordinary")), strict=False
        )
        for part, own in enumerate(both)
    ]
    return Plot(
        _("Loss"),
        Axis.counting(_("round (dashed: held out)"), rounds),
        Axis.around(name, curves.clip(curves.max() / 1e3), log=True),
        marks,
    )
