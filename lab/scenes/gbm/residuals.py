"""A round of gradient boosting: the residuals, a tree through them, shrunk and added."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import gbm
from algorithms.boosting.ensemble import by_output
from algorithms.stepping import walk
from algorithms.trees.tree import Tree
from lab.data.dataset import Dataset, sampled
from lab.scenes import canvas as canvases
from lab.scenes import curves, scoring, terms
from lab.scenes.bowl import cost_name, rounded
from lab.scenes.canvas import SIGNS, Canvas
from lab.scenes.marks import ByStep, Line, Points, Rule, Segments, Text
from lab.scenes.scene import Axis, Plot, Scene, Step
from lab.scenes.trees.drill import meaning
from lab.text import _, number, operand

STICKS, DROP, FIT, SHRINK, ADD = range(5)
ROWS = 600  # sticks that can still be told apart


@dataclass(frozen=True, eq=False)
class Story:
    """Lists run by round; those of the model also have an entry for after the last."""

    canvas: Canvas
    settings: gbm.Settings
    output: int
    trees: list[Tree]
    residuals: Floats
    hessians: Floats
    on_grid: list[Floats]  # the model's answers
    fits: Floats  # on the grid, the mean residual in each leaf of the round's tree
    losses: Floats


def tell(canvas: Canvas, settings: gbm.Settings, output: int) -> tuple[Story, Floats]:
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
    story = Story(
        canvas,
        settings,
        output,
        trees,
        -residuals,
        hessians,
        on_grid,
        np.array(fits),
        scoring.by_round(model, [data]),
    )
    return story, np.ravel(model.first)[output]


def build(data: Dataset, columns: tuple[int, ...], settings: gbm.Settings, output: int) -> Scene:
    canvas = canvases.of(sampled(data, ROWS), columns, curve=len(columns) == 1)
    story, first = tell(canvas, settings, output)
    frames = [
        (n, phase)
        for n in range(len(story.trees))
        for phase in range(5)
        if canvas.curve or phase != DROP
    ]
    rounds, phases = np.array(frames).T
    done = rounds + (phases == ADD)
    steps = [tree.predict(canvas.grid) for tree in story.trees]
    pictures = [0 * steps[0], *steps]
    labels = [
        _("start {value}").format(value=number(first)),
        *(_("tree {number}").format(number=n + 1) for n in range(len(steps))),
    ]
    small = (
        pictures
        if canvas.curve
        else [canvases.by_sign(each, np.abs(steps[0]).max()) for each in pictures]
    )
    panels = {
        "terms": terms.strip(_("The model is a sum"), canvas, small, labels, done + 1, SIGNS),
        "loss": curves.learning(
            _("Training loss"),
            _("round"),
            cost_name(data),
            np.arange(len(steps) + 1),
            story.losses,
            done,
        ),
    }
    pictured = (
        {"model": _sticks(story, rounds, phases)}
        if canvas.curve
        else _planes(story, rounds, phases)
    )
    return Scene(
        pictured | panels,
        [_step(story, n, phase) for n, phase in frames],
        layout=["model terms", "model loss"]
        if canvas.curve
        else ["model left loss", "terms terms terms"],
        widths=(1.15, 1) if canvas.curve else (1.2, 1.2, 0.8),
        heights=(1, 2) if canvas.curve else (2.4, 1),
        opening=frames.index((0, FIT)),
        seconds=1.5,
        notes=canvas.train.notes,
    )


def _sticks(story: Story, rounds: Ints, phases: Ints) -> Plot:
    """Data above and residuals below, on one scale, so that a dropping stick keeps its length."""
    canvas, residuals = story.canvas, story.residuals
    (x, y), grid, done = canvas.places, canvas.grid[:, 0], rounds + (phases == ADD)
    reach = 1.08 * np.abs(residuals).max() or 1.0
    zero = canvas.y.low - 1.15 * reach
    dropped = (phases > STICKS) & (phases < ADD)
    feet = np.where(dropped[:, None], zero, y - residuals[done])
    model = np.array([each[:, 1] if each.ndim == 2 else each for each in story.on_grid])
    changes = np.diff(model, axis=0)[rounds]
    tree = np.select(
        [phases[:, None] <= FIT, phases[:, None] == SHRINK],
        [zero + story.fits[rounds], zero + changes],
        model[done],
    )
    marks = [
        Rule(y=zero, colour="muted"),
        Segments(
            x,
            ByStep(feet),
            x,
            ByStep(feet + residuals[done]),
            colour="error",
            opacity=min(0.8, 6 / len(x) ** 0.5),
            key=_("residual"),
        ),
        canvas.rows(),
        Line(grid, ByStep(model, done), colour="model", width=2.5, key=_("model")),
        Line(
            grid,
            ByStep(tree),
            colour="ink",
            width=2.5,
            opacity=ByStep((phases == FIT) | (phases == SHRINK)),
            key=_("new tree"),
        ),
        Text(canvas.x.at(0.01), zero + 0.9 * reach, _("Residuals"), align="left", colour="muted"),
    ]
    unit = rounded(0.7 * reach, 1)
    multiples = np.arange(np.ceil(canvas.y.low / unit), canvas.y.high / unit)
    shown = unit * multiples[:: len(multiples) // 5 + 1]
    above = canvas.y.ticks or {tick: number(tick, 6) for tick in shown}
    ticks = {**above, **{zero + k * unit: number(k * unit) for k in (-1, 0, 1)}}
    return Plot(
        _("Fit what is left"),
        canvas.x,
        Axis(canvas.y.title, zero - reach, canvas.y.high, ticks=ticks),
        marks,
        height=380,
    )


def _planes(story: Story, rounds: Ints, phases: Ints) -> dict[str, Plot]:
    canvas, done, data = story.canvas, rounds + (phases == ADD), story.canvas.train
    full = np.abs(story.residuals[0]).max() or 1.0
    left = Points(
        *canvas.places,
        size=ByStep(1.8 * canvas.radius * np.sqrt(np.abs(story.residuals) / full) + 0.4, done),
        colour=SIGNS,
        shape=("wedge", "triangle"),
        tone=ByStep(story.residuals > 0, done),
        opacity=0.85,
        key=(_("below 0"), _("above 0")),
        hover={_("Row"): data.rows, _("Residual"): ByStep(story.residuals, done)},
    )
    strength = np.select(
        [phases == FIT, phases == SHRINK], [1, max(story.settings.learning_rate, 0.25)], 0
    )
    tree = canvas.field(
        [canvases.by_sign(fit, np.abs(fit).max()) for fit in story.fits],
        SIGNS,
        rounds,
        opacity=ByStep(strength),
    )
    title = (
        _("Residuals of “{name}”").format(name=data.classes[story.output or len(data.classes) == 2])
        if data.classes
        else _("Residuals")
    )
    return {
        "model": canvas.plot(_("The model"), [canvas.model(story.on_grid, done), canvas.rows()]),
        "left": canvas.plot(title, [tree, left]),
    }


def _step(story: Story, n: int, phase: int) -> Step:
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
        caption = _("The tree is shrunk by the learning rate, so that no one tree decides much.")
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
        caption = _(
            "The shrunk tree is added to the model, and the residuals, measured again, are smaller."
        )
        sums = f"{cost_name(data)}: {number(story.losses[0, n])} → {number(story.losses[0, n + 1])}"
    return Step(
        _("Round {number} of {count}").format(number=n + 1, count=len(story.trees)), caption, sums
    )
