"""Two contenders in detail: where their answers disagree, and where their trees first part."""

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import LEAF, Split, Tree
from lab.libraries.twin import converted, first_difference
from lab.scenes.compare.watch.runners import Runner
from lab.stage.canvas import Canvas
from lab.stage.marks import Boxes, ByStep
from lab.stage.scene import Panel, Plot
from lab.stage.trees import diagram
from lab.stage.trees.questions import ask, subjects
from lab.text import _, percent

LEVELS = 3


def disagreement(canvas: Canvas, pair: list[Runner], reached: list[Ints]) -> Plot:
    a, b = ([each.on_grid[k] for k in rounds] for each, rounds in zip(pair, reached, strict=True))
    if canvas.curve:
        x, (one, two) = canvas.grid[::4, 0], (ByStep(np.array(own)[:, ::4]) for own in (a, b))
        band = Boxes(x, one, x + x[1] - x[0], two, colour="error", fill=0.6)
        return canvas.plot(_("Where they disagree"), [band])
    other = [p.argmax(axis=1) != q.argmax(axis=1) for p, q in zip(a, b, strict=True)]
    cells = [
        np.where(flipped, 31, 14 * np.abs(p - q).max(axis=1)).astype(np.uint8)
        for flipped, p, q in zip(other, a, b, strict=True)
    ]
    words = _("They disagree on {share} of the map")
    title = ByStep([words.format(share=percent(round(each.mean(), 3))) for each in other])
    return canvas.plot(
        title, [canvas.field(cells, ("error",), None), canvas.rows(size=1.5, opacity=0.5, key=())]
    )


def _first_trees(runner: Runner) -> list[Tree]:
    """For each round, the top of its tree; with many classes, of the first class's."""
    model = runner.fits[-1].model
    if not isinstance(model, Ensemble | Vote):
        return []
    trees = model.trees if isinstance(model, Vote) else [own[0] for own in model.rounds]
    unfolded = (tree.unfolded() if isinstance(tree, SymmetricTree) else tree for tree in trees)
    return [_top(tree) for tree in unfolded if isinstance(tree, Tree)]


def _top(tree: Tree) -> Tree:
    def read(place: tuple[int, int]) -> tuple[Split, tuple[int, int], tuple[int, int]] | float:
        node, level = place
        if tree.feature[node] == LEAF or level == LEVELS:
            return float(tree.feature[node] != LEAF)  # 1 marks a branch that goes on
        left, right = tree.children(node)
        return tree.split(node), (left, level + 1), (right, level + 1)

    return converted((0, 0), read)


def _words(canvas: Canvas, top: Tree, node: int) -> str:
    if top.feature[node] != LEAF:
        return ask(subjects(canvas.train), top.split(node))
    return _("more below") if top.value[node] else _("leaf")


def parting_trees(canvas: Canvas, pair: list[Runner]) -> tuple[dict[str, Panel], str]:
    rounds = list(zip(*map(_first_trees, pair), strict=False))
    X = canvas.train.X.astype(np.float32).astype(float)
    if not rounds:
        return {}, _("Choose two boosters to see their trees.")
    differences = ((n, first_difference(a, b, X)) for n, (a, b) in enumerate(rounds))
    n, found = next((each for each in differences if each[1]), (0, None))
    panels: dict[str, Panel] = {}
    asked = []
    for side, (runner, tree) in enumerate(zip(pair, rounds[n], strict=True)):
        questions = [_words(canvas, tree, node) for node in range(len(tree.value))]
        node = (found.ours, found.theirs)[side] if found else -1
        picture = diagram.Diagram(
            tree, (tree.feature != LEAF)[None], questions, questions, focus=[node]
        )
        panels[f"tree{side}"] = diagram.draw(
            _("{name}, round {round}").format(name=runner.name, round=n + 1), picture
        )
        asked.append(questions[node])
    if not found:
        return panels, _(
            "Their trees divide the rows alike in the top {levels} levels of every round."
        ).format(levels=LEVELS)
    note = _(
        "The trees first differ in round {round}, on the same {rows} rows: “{a}” against “{b}”."
    )
    return panels, note.format(round=n + 1, rows=len(found.rows), a=asked[0], b=asked[1])
