"""Depth is the timeline: the tree memorises, and training and held-out error part."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms import decision_tree
from algorithms.arrays import Floats
from algorithms.trees import exact
from algorithms.trees.tree import LEAF, Tree
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.trees import TREE
from lab.scenes.trees import judging, pictures
from lab.stage import curves, picks, scoring
from lab.stage.form import Form
from lab.stage.scene import Quiz, Scene, Step
from lab.stage.topic import Script, Topic
from lab.stage.trees import diagram
from lab.text import _

DEEPEST = 16
LEAF_SIZES = (1, 2, 5, 10, 20)


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    settings: decision_tree.Settings


def controls(form: Form) -> Options:
    columns = picks.canvas(form, judging.ROWS)
    least = form.ladder("leaf", _("Fewest rows in a leaf"), LEAF_SIZES, 1)
    return Options(columns, decision_tree.Settings(form.data.loss, DEEPEST, min_samples_leaf=least))


def contenders(_data: Dataset, options: Options) -> list[Contender]:
    return [running(TREE, options.settings)]


def topic() -> Topic:
    return Topic(
        _("Depth"),
        _("Each level of questions fits the training rows better. Does it help on other rows?"),
        "wave",
        Script(controls, build, (decision_tree.step, exact.grow), contenders=contenders),
        rows=100,
    )


def build(data: Dataset, options: Options) -> Scene:
    canvas = judging.canvas(data, options.columns)
    (tree,) = decision_tree.fit(canvas.train.X, canvas.train.y, options.settings).trees
    levels = diagram.levels(tree)
    depths = np.arange(levels.max() + 1)
    # A node's split does not depend on those below it, so each tree is the top of the deepest.
    trees = [tree.without(np.flatnonzero(levels >= depth).tolist()) for depth in depths]
    errors = np.array([judging.errors(canvas, each) for each in trees]).T
    asking = (tree.feature != LEAF) & (levels < depths[:, None])
    marks = [
        canvas.model([each.predict(canvas.grid) for each in trees]),
        canvas.rows(opacity=0.7),
        judging.held_rows(canvas),
    ]
    name = scoring.error_name(data)
    return Scene(
        {
            "rows": canvas.plot(_("Hollow rows are held out"), marks),
            "tree": diagram.draw(
                _("The tree"), replace(pictures.cards(canvas, tree), asking=asking)
            ),
            "errors": curves.learning(_("The error"), _("depth"), name, depths, errors, depths),
        },
        [_step(canvas.train, each, errors, depth) for depth, each in enumerate(trees)],
        layout=["rows tree errors"],
        widths=(1.15, 1.2, 0.9),
        opening=2,
        seconds=1.3,
        notes=canvas.train.notes,
        quiz=_quiz(data, errors),
    )


def _step(data: Dataset, tree: Tree, errors: Floats, depth: int) -> Step:
    (train, test), best, leaves = errors[:, depth], int(errors[1].argmin()), len(tree.leaves())
    unharmed = depth < best or judging.written(data, test) == judging.written(data, errors[1, best])
    if depth == 0:
        words = _(
            "With no question, one answer serves all rows. The hollow rows are held out: the tree "
            "never learns from them, so they test it fairly."
        )
    elif depth == best:
        words = _("At depth {depth}, with {leaves} leaves, the held-out error is at its lowest.")
    elif unharmed and test < errors[1, depth - 1]:
        words = _("Another level makes {leaves} leaves, and the held-out error falls.")
    elif unharmed:
        words = _("Another level makes {leaves} leaves, but the held-out error does not fall.")
    elif train >= errors[0, best]:
        words = _(
            "With {leaves} leaves the tree does worse on held-out rows than at depth {best}, and "
            "no better on its training rows."
        )
    elif train == 0:
        words = _(
            "The tree now knows every training row by heart, yet does worse on held-out rows than "
            "at depth {best}. That is overfitting."
        )
    else:
        words = _(
            "With {leaves} leaves the tree does worse on held-out rows than at depth {best}. It "
            "is learning the noise of its training rows, which is overfitting."
        )
    return Step(
        _("Depth {depth} of {deepest}").format(depth=depth, deepest=errors.shape[1] - 1),
        words.format(depth=depth, leaves=leaves, best=best),
        judging.both(data, train, test),
    )


def _quiz(data: Dataset, errors: Floats) -> Quiz | None:
    held, deepest = errors[1], errors.shape[1] - 1
    if deepest < 2:
        return None
    least, last = (judging.written(data, each) for each in (held.min(), held[-1]))
    because = _("It is lowest at depth {best}, with {least}. At depth {deepest} it is {last}.")
    return Quiz(
        _("Will any shallower tree beat the deepest one on held-out rows?"),
        [_("Yes, one will"), _("No, none will")],
        int(least == last),
        because.format(best=held.argmin(), least=least, deepest=deepest, last=last),
    )
