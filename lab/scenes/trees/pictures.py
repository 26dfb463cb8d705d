"""A decision tree as a diagram."""

from dataclasses import replace

from algorithms.trees.tree import Tree
from lab.scenes.trees import judging
from lab.stage.canvas import Canvas
from lab.stage.trees import diagram, questions
from lab.stage.trees.diagram import Diagram
from lab.text import _


def cards(canvas: Canvas, tree: Tree) -> Diagram:
    """Every node can say its answer, as it does for as long as it is a leaf."""
    data = canvas.train
    answers = [judging.answer(data, value) for value in tree.value]
    asked = questions.asked(questions.subjects(data), tree)
    whole = diagram.whole(tree, asked, answers, tree.cover)
    return replace(whole, hover={**whole.hover, _("Value"): answers})
