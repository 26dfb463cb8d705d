"""A run of gradient boosting on a canvas, and the words for each part of a round."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import gbm
from algorithms.boosting.ensemble import by_output
from algorithms.stepping import walk
from algorithms.trees.tree import Tree
from lab.stage import scoring
from lab.stage.canvas import Canvas
from lab.stage.scene import Step
from lab.stage.scoring import cost_name
from lab.stage.trees.drill import meaning
from lab.text import _, number, operand

STICKS, DROP, FIT, SHRINK, ADD = range(5)


@dataclass(frozen=True, eq=False)
class Story:
    """Lists run by round; those of the model also have an entry for after the last."""

    canvas: Canvas
    settings: gbm.Settings
    output: int
    first: float  # the constant that the model starts as
    trees: list[Tree]
    residuals: Floats
    hessians: Floats
    on_grid: list[Floats]  # the model's answers
    fits: Floats  # on the grid, the mean residual in each leaf of the round's tree
    losses: Floats


def tell(canvas: Canvas, settings: gbm.Settings, output: int) -> Story:
    data = canvas.train
    first = gbm.start(data.X, data.y, replace(settings, loss=data.loss))
    later, rounds = zip(*walk(first, gbm.step), strict=True)
    states, model, trees = [first, *later], later[-1].model, [each.trees[output] for each in rounds]
    residuals, hessians = (
        np.array([by_output(of(first.y, state.scores))[output] for state in states])
        for of in (first.loss.gradient, first.loss.hessian)
    )
    fits = []
    for tree, own in zip(trees, -residuals, strict=False):
        ends = tree.apply(first.X)
        fits.append(
            tree.with_values(tree.totals(ends, own) / tree.totals(ends, np.ones(len(own)))).predict(
                canvas.grid
            )
        )
    on_grid = [scoring.answers(model, scores) for scores in model.staged_scores(canvas.grid)]
    return Story(
        canvas,
        settings,
        output,
        float(np.ravel(model.first)[output]),
        trees,
        -residuals,
        hessians,
        on_grid,
        np.array(fits),
        scoring.by_round(model, [data]),
    )


def narrate(story: Story, n: int, phase: int) -> Step:
    data, tree, residuals = story.canvas.train, story.trees[n], story.residuals[n]
    ends = tree.apply(data.X.astype(np.float32).astype(float))
    leaf = int(np.bincount(ends).argmax())
    own, rate, row = ends == leaf, story.settings.learning_rate, int(np.abs(residuals).argmax())
    actual = (
        float(data.y[row] == (story.output or len(data.classes) == 2))
        if data.classes
        else data.y[row]
    )
    if phase in (STICKS, DROP):
        if phase == DROP:
            caption = _(
                "The residuals become a data set of their own: this is what the next tree must "
                "predict."
            )
        elif n == 0:
            caption = _(
                "The model starts as the best constant; what it misses in each row is that row's "
                "residual."
            )
        else:
            caption = _("The residuals are what the trees so far have left unexplained.")
        words = _("row {row}: residual = actual − predicted = {actual} − {predicted} = {residual}")
        sums = words.format(
            row=data.rows[row],
            actual=number(actual),
            predicted=operand(actual - residuals[row]),
            residual=number(residuals[row]),
        )
    elif phase == FIT:
        caption = _("A small tree, with {leaves} leaves, fits the residuals.").format(
            leaves=len(tree.leaves())
        )
        words = _("leaf with most rows: mean residual = {total} ÷ {rows} = {mean}")
        sums = words.format(
            total=number(residuals[own].sum()), rows=own.sum(), mean=number(residuals[own].mean())
        )
    elif phase == SHRINK and not data.classes:
        caption = (
            _("The tree is shrunk by the learning rate, so that no one tree decides much.")
            if rate < 1
            else _("A learning rate of {rate} does not shrink the tree: it multiplies every leaf.")
        ).format(rate=number(rate))
        sums = _("leaf with most rows: {rate} × {mean} = {value}").format(
            rate=number(rate), mean=operand(residuals[own].mean()), value=number(tree.value[leaf])
        )
    elif phase == SHRINK:
        caption = _(
            "A Newton step turns each leaf into a change in {what}, and the learning rate shrinks "
            "it."
        ).format(what=meaning(data, story.output))
        classes = len(data.classes)
        words = _(
            "leaf with most rows: rate × Σ residual ÷ Σ p(1 − p) = {rate} × {total} ÷ {curve} = "
            "{value}"
        )
        factor = number(rate) + (f" × {classes - 1}/{classes}" if classes > 2 else "")
        sums = words.format(
            rate=factor,
            total=operand(residuals[own].sum()),
            curve=number(story.hessians[n][own].sum()),
            value=number(tree.value[leaf]),
        )
    else:
        before, after = story.losses[0, n : n + 2]
        caption, sums = (
            _added(before, after),
            f"{cost_name(data)}: {number(before)} → {number(after)}",
        )
    return Step(
        _("Round {number} of {count}").format(number=n + 1, count=len(story.trees)), caption, sums
    )


def _added(before: float, after: float) -> str:
    if np.isclose(after, before, rtol=1e-9, atol=0):
        return _("The tree is added to the model, but the loss stays as it was.")
    if after > before:
        return _("The tree is added, and the model overshoots the rows: the loss has grown.")
    return _(
        "The shrunk tree is added to the model, and the residuals, measured again, are smaller."
    )
