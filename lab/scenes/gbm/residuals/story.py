"""A run of gradient boosting on a canvas, and the parts of each round in playing order."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Bools, Floats, Ints
from algorithms.boosting import gbm
from algorithms.stepping import walk
from algorithms.trees.tree import Tree
from lab.arithmetic import denoised, worked
from lab.data.dataset import Dataset, sampled
from lab.scenes.gbm import rates
from lab.stage import canvas as canvases
from lab.stage.canvas import Canvas
from lab.stage.reel import Reel, round_label
from lab.stage.scoring import cost_name
from lab.stage.trees.drill import meaning
from lab.text import _, apart, number

ROWS = 600  # sticks that can still be told apart


@dataclass(frozen=True, eq=False)
class Story:
    """Lists run by round; those of the model also have an entry for after the last."""

    canvas: Canvas
    rate: float
    output: int
    first: float  # the constant that the model starts as
    trees: list[Tree]
    ends: list[Ints]  # each row's leaf
    fits: list[ArrayLike]  # pictures of the mean residual in each leaf
    residuals: Floats
    hessians: Floats
    models: list[Floats]  # pictures
    losses: Floats

    @property
    def followed(self) -> int:
        """The class whose residuals these are."""
        return 1 if len(self.canvas.train.classes) == 2 else self.output

    def fullest(self, n: int) -> tuple[Bools, float]:
        """The rows in a tree's largest leaf, and that leaf's value."""
        leaf = np.bincount(self.ends[n]).argmax()
        return self.ends[n] == leaf, self.trees[n].value[leaf]


def tell(data: Dataset, columns: tuple[int, ...], settings: gbm.Settings, output: int) -> Story:
    canvas = canvases.of(sampled(data, ROWS), columns, curve=len(columns) == 1)
    first = gbm.start(canvas.train.X, canvas.train.y, settings)
    later, rounds = zip(*walk(first, gbm.step), strict=True)
    targets = [gbm.residuals(state)[output] for state in (first, *later)]
    trees, fits = [each.trees[output] for each in rounds], []
    ends = [tree.apply(first.X) for tree in trees]
    for tree, leaves, target in zip(trees, ends, targets, strict=False):
        means = tree.totals(leaves, target.r) / tree.totals(leaves, np.ones(len(leaves)))
        fit = tree.with_values(means).predict(canvas.grid)
        fits.append(fit if canvas.curve else canvases.by_sign(fit, np.abs(fit).max()))
    models, losses = canvas.replay(later[-1].model)
    return Story(
        canvas,
        settings.learning_rate,
        output,
        float(np.ravel(first.model.first)[output]),
        trees,
        ends,
        fits,
        np.array([target.r for target in targets]),
        np.array([target.h for target in targets]),
        [np.asarray(each) for each in models],
        losses,
    )


def timeline(story: Story) -> Reel:
    """On a curve the sticks are `dropped`, and the tree stands `apart`, below the rows."""
    curve, models = story.canvas.curve, story.models
    reel = Reel(done=0, residuals=story.residuals[0], dropped=False, strength=0)
    for n, fit in enumerate(story.fits):
        label = round_label(n + 1, len(story.trees))
        reel.set(round=n, tree=fit, apart=True)
        caption, sums = _residuals(story, n)
        if n:
            _pose_residual(reel, story, n)
        reel.say(label, caption, sums)
        if curve:
            caption = _(
                "The residuals become a data set of their own: this is what the next tree must "
                "predict."
            )
            reel.set(dropped=True)
            reel.say(label, caption, sums)
        reel.set(strength=1)
        reel.say(label, *_fitted(story, n))
        if n == 0:
            reel.open_here()
        reel.set(strength=max(story.rate, 0.25))  # a field is shrunk by fading it
        if curve:
            reel.set(tree=models[n + 1] - models[n])
        _pose_leaf(reel, story, n)
        reel.say(label, *_shrunk(story, n))
        reel.set(done=n + 1, residuals=story.residuals[n + 1], dropped=False, strength=0)
        if curve:
            reel.set(tree=models[n + 1], apart=False)
        reel.say(label, *_added(story, n))
    return reel


def _furthest(story: Story, n: int) -> tuple[int, float, float]:
    """The row with the largest residual: its number, its actual value and that residual."""
    data, row = story.canvas.train, np.abs(story.residuals[n]).argmax()
    actual = float(data.y[row] == story.followed) if data.classes else data.y[row]
    return data.rows[row], actual, float(denoised(story.residuals[n, row], actual))


def _pose_residual(reel: Reel, story: Story, n: int) -> None:
    row, actual, residual = _furthest(story, n)
    question = _(
        "Row {row}'s actual value is {actual}, and the model now predicts {predicted}. What "
        "residual does it hand the next tree?"
    )
    reel.pose(
        question.replace("{row}", str(row)),
        _("actual − predicted"),
        "{actual} − {predicted}",
        residual,
        actual=actual,
        predicted=actual - residual,
    )


def _pose_leaf(reel: Reel, story: Story, n: int) -> None:
    (rows, value), data = story.fullest(n), story.canvas.train
    rate = rates.in_a_leaf(story.rate, data)
    total, count = _total(story, n)
    if data.classes:
        rule, weight = _("{rate} × Σ residual ÷ Σ p(1 − p)"), story.hessians[n, rows].sum()
        question = _(
            "In the leaf with most rows, the residuals add up to {total} and p(1 − p) to {weight}. "
            "At a rate of {rate}, what does the leaf add to their scores?"
        )
    else:
        rule, weight = _("{rate} × Σ residual ÷ rows"), count
        question = _(
            "The leaf with most rows has {weight} of them, and their residuals add up to {total}. "
            "At a rate of {rate}, what does it add to their predictions?"
        )
    if total:
        reel.pose(
            question.replace("{rate}", number(story.rate)),
            rule.format(rate=rate),
            rate + " × {total} ÷ {weight}",
            value,
            total=total,
            weight=weight,
        )


def _residuals(story: Story, n: int) -> tuple[str, str]:
    row, actual, residual = _furthest(story, n)
    sums = _("row {row}: residual = actual − predicted = {sum}")
    caption = _("The residuals are what the trees so far have left unexplained.")
    if n == 0:
        caption = _(
            "The model starts with one answer for all rows. What it misses in each row is that "
            "row's residual."
        )
    difference = worked("{} − {}", actual, actual - residual, gives=residual)
    return caption, sums.format(row=row, sum=difference)


def _total(story: Story, n: int) -> tuple[float, int]:
    """The sum of the residuals in a tree's largest leaf, and their number."""
    own = story.residuals[n, story.fullest(n)[0]]
    return float(denoised(own.sum(), np.abs(story.residuals[0]).sum())), len(own)


def _fitted(story: Story, n: int) -> tuple[str, str]:
    total, count = _total(story, n)
    caption = _("A small tree, with {leaves} leaves, fits the residuals.")
    sums = _("leaf with most rows: mean residual = {sum}")
    return (
        caption.format(leaves=len(story.trees[n].leaves())),
        sums.format(sum=worked("{} ÷ {}", total, count, gives=total / count)),
    )


def _shrunk(story: Story, n: int) -> tuple[str, str]:
    rows, value = story.fullest(n)
    data, rate, (total, count) = story.canvas.train, story.rate, _total(story, n)
    if not data.classes:
        caption = (
            _("The tree is shrunk by the learning rate, so that no one tree decides much.")
            if story.rate < 1
            else _("A learning rate of {rate} does not shrink the tree: it multiplies every leaf.")
        )
        sums = _("leaf with most rows: {sum}")
        shrunk = worked("{} × {}", rate, total / count, gives=value)
        return caption.format(rate=number(rate)), sums.format(sum=shrunk)
    caption = _(
        "A Newton step turns each leaf into a change in {what}, and the learning rate multiplies "
        "it."
    )
    sums = _("leaf with most rows: rate × Σ residual ÷ Σ p(1 − p) = {sum}")
    formula = rates.in_a_leaf(rate, data) + " × {} ÷ {}"
    newton = worked(formula, total, story.hessians[n, rows].sum(), gives=value)
    return caption.format(what=meaning(data, story.output)), sums.format(sum=newton)


def _added(story: Story, n: int) -> tuple[str, str]:
    before, after = story.losses[0, n : n + 2]
    if np.isclose(after, before, rtol=1e-9, atol=0):
        caption = _("The tree is added to the model, but the loss stays as it was.")
    elif after > before:
        caption = _("The tree is added, and the model overshoots the rows: the loss has grown.")
    else:
        caption = _(
            "The tree is added to the model, and the residuals, measured again, are smaller."
        )
    change = " → ".join(apart(*denoised([before, after], story.losses[0, 0])))
    return caption, f"{cost_name(story.canvas.train)}: {change}"
