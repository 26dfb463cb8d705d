"""A decision tree on its canvas, and as a diagram."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees.tree import Tree
from lab.scenes.trees import judging
from lab.stage.canvas import Canvas
from lab.stage.marks import Numbers, Segments
from lab.stage.trees import diagram, questions
from lab.stage.trees.diagram import Diagram
from lab.text import _


def regions(canvas: Canvas, tree: Tree) -> Floats:
    """Each node's box, by end (low or high) and axis."""
    boxes = np.tile(
        [[canvas.x.low, canvas.y.low], [canvas.x.high, canvas.y.high]], (len(tree.feature), 1, 1)
    ).astype(float)
    for node in tree.splits():
        (left, right), axis = tree.children(node), tree.feature[node]
        boxes[[left, right]] = boxes[node]
        boxes[left, 1, axis] = boxes[right, 0, axis] = tree.threshold[node]
    return boxes


def cuts(canvas: Canvas, tree: Tree, opacity: Numbers = 0.6) -> Segments:
    """Each split as a line across its own region, in the order of `tree.splits()`."""
    nodes = np.array(tree.splits(), dtype=np.intp)
    ends = regions(canvas, tree)[nodes]
    ends[np.arange(len(nodes)), :, tree.feature[nodes]] = tree.threshold[nodes, None]
    return Segments(*ends.reshape(-1, 4).T, opacity=opacity, dashed=canvas.curve)


def cards(canvas: Canvas, tree: Tree) -> Diagram:
    """Every node can say its answer, as it does for as long as it is a leaf."""
    data = canvas.train
    answers = [judging.answer(data, value) for value in tree.value]
    asked = questions.asked(questions.subjects(data), tree)
    whole = diagram.whole(tree, asked, answers, tree.cover)
    return replace(whole, hover={**whole.hover, _("Value"): answers})
