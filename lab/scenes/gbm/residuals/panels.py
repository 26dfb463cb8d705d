"""The pictures of a story: sticks over one column, or planes over two."""

import numpy as np

from lab.scenes.gbm.residuals.story import Story, timeline
from lab.stage import canvas as canvases
from lab.stage import curves, sum_of_trees
from lab.stage.canvas import SIGNS
from lab.stage.marks import ByStep, Line, Points, Rule, Segments, Text
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene
from lab.stage.scoring import cost_name
from lab.text import _, number, rounded


def draw(story: Story, quiz: Quiz) -> Scene:
    reel, curve, data = timeline(story), story.canvas.curve, story.canvas.train
    rounds, done = np.arange(len(story.trees) + 1), reel.each("done")
    loss = curves.learning(
        _("Training loss"), _("round"), cost_name(data), rounds, story.losses, done
    )
    pictured = {"model": _sticks(story, reel)} if curve else _planes(story, reel)
    return Scene(
        pictured | {"terms": _terms(story, reel), "loss": loss},
        reel.steps,
        layout=["model terms", "model loss"] if curve else ["model left loss", "terms terms terms"],
        widths=(1.15, 1) if curve else (1.2, 1.2, 0.8),
        heights=(1, 2) if curve else (2.4, 1),
        opening=reel.opening,
        seconds=1.5,
        notes=data.notes,
        quiz=quiz,
        exercises=reel.exercises,
    )


def _terms(story: Story, reel: Reel) -> Plot:
    canvas = story.canvas
    moves = [tree.predict(canvas.grid) for tree in story.trees]
    terms, full = [0 * moves[0], *moves], np.abs(moves[0]).max()
    pictures = terms if canvas.curve else [canvases.by_sign(each, full) for each in terms]
    labels = [
        _("start {value}").format(value=number(story.first)),
        *(_("tree {number}").format(number=n + 1) for n in range(len(moves))),
    ]
    counts = reel.each("done") + 1
    return sum_of_trees.strip(_("The model is a sum"), canvas, pictures, labels, counts, SIGNS)


def _sticks(story: Story, reel: Reel) -> Plot:
    """Data above and residuals below, on one scale, so that a dropping stick keeps its length."""
    canvas, residuals = story.canvas, reel.each("residuals")
    (x, y), grid = canvas.places, canvas.grid[:, 0]
    # A model that overshoots must not run into the residuals below.
    up = canvas.y if canvas.train.classes else Axis.around(canvas.y.title, y, *story.models)
    reach = 1.08 * np.abs(residuals).max() or 1.0
    zero = up.low - 1.15 * reach
    feet = np.where(reel.each("dropped")[:, None], zero, y - residuals)
    tree = reel.each("tree") + zero * reel.each("apart")[:, None]
    seen = ByStep(reel.each("strength") > 0)
    marks = [
        Rule(y=zero, colour="muted"),
        Points(x, ByStep(zero + residuals), size=1.5, colour="error", opacity=0.45),
        Segments(
            x,
            ByStep(feet),
            x,
            ByStep(feet + residuals),
            colour="error",
            opacity=min(0.8, 6 / len(x) ** 0.5),
            key=_("residual"),
        ),
        canvas.rows(),
        Line(
            grid, ByStep(story.models, reel.each("done")), colour="model", width=2.5, key=_("model")
        ),
        Line(grid, ByStep(tree), colour="ink", width=2.5, opacity=seen, key=_("new tree")),
        Text(canvas.x.at(0.01), zero + 0.9 * reach, _("Residuals"), align="left", colour="muted"),
    ]
    unit = rounded(0.7 * reach, 1)
    multiples = np.arange(np.ceil(up.low / unit), up.high / unit)
    shown = unit * multiples[:: len(multiples) // 5 + 1]
    above = up.ticks or {tick: number(tick, 6) for tick in shown}
    ticks = {**above, **{zero + k * unit: number(k * unit) for k in (-1, 0, 1)}}
    heights = Axis(up.title, zero - reach, up.high, ticks=ticks)
    return Plot(_("Fit what is left"), canvas.x, heights, marks, height=380)


def _planes(story: Story, reel: Reel) -> dict[str, Plot]:
    canvas, data, residuals = story.canvas, story.canvas.train, reel.each("residuals")
    full = np.abs(residuals[0]).max() or 1.0
    left = Points(
        *canvas.places,
        size=ByStep(1.8 * canvas.radius * np.sqrt(np.abs(residuals) / full) + 0.4),
        colour=SIGNS,
        shape=("wedge", "triangle"),
        tone=ByStep(residuals > 0),
        opacity=0.85,
        key=(_("below 0"), _("above 0")),
        hover={_("Row"): data.rows, _("Residual"): reel.residuals},
    )
    title = _("Residuals")
    if data.classes:
        title = _("Residuals of “{name}”").format(name=data.classes[story.followed])
    tree = canvas.field(story.fits, SIGNS, reel.each("round"), opacity=reel.strength)
    model = canvas.show(story.models, reel.each("done"))
    return {
        "model": canvas.plot(_("The model"), [model, canvas.rows()]),
        "left": canvas.plot(title, [tree, left]),
    }
