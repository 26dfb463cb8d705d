"""A round of gradient boosting: the residuals, a tree through them, shrunk and added."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import gbm
from lab.data.dataset import Dataset, sampled
from lab.scenes.gbm.residuals.story import ADD, DROP, FIT, SHRINK, STICKS, Story, narrate, tell
from lab.stage import canvas as canvases
from lab.stage import curves, sum_of_trees
from lab.stage.canvas import SIGNS
from lab.stage.marks import ByStep, Line, Points, Rule, Segments, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene
from lab.stage.scoring import cost_name
from lab.text import _, number, rounded

ROWS = 600  # sticks that can still be told apart


def build(data: Dataset, columns: tuple[int, ...], settings: gbm.Settings, output: int) -> Scene:
    canvas = canvases.of(sampled(data, ROWS), columns, curve=len(columns) == 1)
    story = tell(canvas, settings, output)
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
        _("start {value}").format(value=number(story.first)),
        *(_("tree {number}").format(number=n + 1) for n in range(len(steps))),
    ]
    small = (
        pictures
        if canvas.curve
        else [canvases.by_sign(each, np.abs(steps[0]).max()) for each in pictures]
    )
    panels = {
        "terms": sum_of_trees.strip(
            _("The model is a sum"), canvas, small, labels, done + 1, SIGNS
        ),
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
        [narrate(story, n, phase) for n, phase in frames],
        layout=["model terms", "model loss"]
        if canvas.curve
        else ["model left loss", "terms terms terms"],
        widths=(1.15, 1) if canvas.curve else (1.2, 1.2, 0.8),
        heights=(1, 2) if canvas.curve else (2.4, 1),
        opening=frames.index((0, FIT)),
        seconds=1.5,
        notes=canvas.train.notes,
        quiz=_quiz(story.losses[0]),
    )


def _quiz(losses: Floats) -> Quiz:
    first, rest = losses[0] - losses[1], losses[1] - losses[-1]
    because = _(
        "The training loss starts at {start}. It is {one} after the first tree, and {end} after "
        "the last."
    )
    return Quiz(
        _("Which will remove more of the training loss?"),
        [_("The first tree alone"), _("All the later trees together"), _("They remove the same")],
        2 if abs(first - rest) <= 1e-9 * losses[0] else int(rest > first),
        because.format(start=number(losses[0]), one=number(losses[1]), end=number(losses[-1])),
    )


def _sticks(story: Story, rounds: Ints, phases: Ints) -> Plot:
    """Data above and residuals below, on one scale, so that a dropping stick keeps its length."""
    canvas, residuals = story.canvas, story.residuals
    (x, y), grid, done = canvas.places, canvas.grid[:, 0], rounds + (phases == ADD)
    # A model that overshoots must not run into the residuals below.
    up = canvas.y if canvas.train.classes else Axis.around(canvas.y.title, y, *story.on_grid)
    reach = 1.08 * np.abs(residuals).max() or 1.0
    zero = up.low - 1.15 * reach
    dropped = (phases > STICKS) & (phases < ADD)
    feet = np.where(dropped[:, None], zero, y - residuals[done])
    model = np.array([canvas.picture(each) for each in story.on_grid])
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
    multiples = np.arange(np.ceil(up.low / unit), up.high / unit)
    shown = unit * multiples[:: len(multiples) // 5 + 1]
    above = up.ticks or {tick: number(tick, 6) for tick in shown}
    ticks = {**above, **{zero + k * unit: number(k * unit) for k in (-1, 0, 1)}}
    return Plot(
        _("Fit what is left"),
        canvas.x,
        Axis(up.title, zero - reach, up.high, ticks=ticks),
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
