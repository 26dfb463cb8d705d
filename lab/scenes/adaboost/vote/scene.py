"""The final model as a sum of weak ones, built term by term."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting.adaboost import Settings
from lab.data.dataset import Dataset
from lab.scenes.adaboost.run import Boosting, boost, error_name, notes
from lab.stage import canvas as canvases
from lab.stage import curves, sum_of_trees
from lab.stage.marks import CLASS_COLOURS, Boxes, ByStep, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number, subscript

BARS = 20
SOON = 10  # rounds, for the quiz


def build(data: Dataset, columns: tuple[int, ...], settings: Settings) -> Scene:
    run = boost(canvas := canvases.of(data, columns, hold_out=True), settings)
    rounds = np.arange(1, len(run.rounds) + 1)
    errors = run.errors(canvas.train, canvas.test)[:, 1:]
    pictures = run.trees if canvas.curve else [canvases.by_class(tree) for tree in run.trees]
    labels = [f"α{subscript(n)}={number(each.say, 2)}" for n, each in enumerate(run.rounds, 1)]
    title = (
        _("The weighted median of these trees")
        if canvas.curve
        else _("Each tree's answer, times its say α")
    )
    return Scene(
        {
            "terms": sum_of_trees.strip(
                title, canvas, pictures, labels, rounds, CLASS_COLOURS, "," if canvas.curve else "+"
            ),
            "vote": canvas.plot(
                _("= The vote"), [canvas.model(run.staged(canvas.grid), rounds), canvas.rows()]
            ),
            "errors": curves.learning(
                _("Error"), _("round"), error_name(data), rounds, errors, rounds - 1
            ),
            "margins": _margins(run),
        },
        [_step(run, n, errors) for n in range(len(rounds))],
        layout=["terms terms terms", "vote errors margins"],
        widths=(1.25, 1, 0.9),
        heights=(1, 2.2),
        opening=4,
        seconds=0.9,
        notes=notes(canvas.train),
        quiz=_quiz(errors[0], "%" if data.classes else ""),
    )


def _quiz(errors: Floats, unit: str) -> Quiz:
    reached = np.flatnonzero(errors <= errors[0] / 4)
    n = int(reached[0] if len(reached) else errors.argmin())
    if len(reached):
        because = _("The training curve starts at {first}, and is down to {now} in round {round}.")
    else:
        because = _(
            "The training curve starts at {first}, and its lowest is {now}, in round {round}."
        )
    return Quiz(
        _("When will the vote have cut the first tree's training error to a quarter?"),
        [
            _("By round {round}").format(round=SOON),
            _("After round {round}").format(round=SOON),
            _("Not in this run"),
        ],
        int(n >= SOON) if len(reached) else 2,
        because.format(first=number(errors[0]) + unit, now=number(errors[n]) + unit, round=n + 1),
    )


def margins(data: Dataset, shares: Floats) -> Floats:
    """The true class's share of the say, less that of its strongest rival."""
    right = np.eye(shares.shape[1], dtype=bool)[data.y.astype(int)]
    return np.asarray(shares[right] - np.where(right, 0, shares).max(axis=1))


def _margins(run: Boosting) -> Plot:
    data = run.canvas.train
    values = np.array([margins(data, s) if data.classes else data.y - s for s in run.on_rows[1:]])
    reach = 1.0 if data.classes else np.abs(values).max() or 1.0
    edges = np.linspace(-reach, reach, BARS + 1)
    counts = np.array([np.histogram(each.clip(-reach, reach), edges)[0] for each in values])
    heights = counts / counts.max(axis=1, keepdims=True)
    look = (
        {"colour": ("error", "model"), "tone": edges[1:] > 1e-9, "key": (_("wrong"), _("correct"))}
        if data.classes
        else {"colour": "error"}
    )
    bars = Boxes(
        edges[:-1], 0, edges[1:] - reach / 100, ByStep(heights), hover={_("Rows"): ByStep(counts)}
    )
    across = Axis.around(
        _("the true class's lead in the vote") if data.classes else _("actual − predicted"), edges
    )
    marks = [Boxes(**vars(bars) | look), Rule(x=0, colour="muted")]
    return Plot(
        _("Margins") if data.classes else _("Residuals"),
        across,
        Axis(_("training rows"), 0, 1.05, ticks={}),
        marks,
    )


def _step(run: Boosting, n: int, errors: Floats) -> Step:
    classes = run.canvas.train.classes
    if n == 0:
        words = (
            _("One weak tree alone gets {train}% of the training rows wrong.")
            if classes
            else _("One weak tree alone has a training MSE of {train}.")
        )
    elif classes:
        words = _(
            "With {count} trees, each aimed at the last one's misses, the vote gets {train}% of "
            "training rows and {test}% of held-out rows wrong."
        )
    else:
        words = _(
            "With {count} trees, each aimed at the last one's misses, the MSE is {train} on "
            "training rows and {test} on held-out rows."
        )
    guessing = (
        100 * (1 - np.bincount(run.canvas.train.y.astype(int)).max() / len(run.canvas.train.y))
        if classes
        else np.inf
    )
    if n >= 4 and errors[0, n] > 0.95 * guessing:
        words = _(
            "The vote gets {train}% of training rows wrong, no better than always naming the "
            "commonest class: these columns cannot part the classes."
        )
    caption = run.ending(n) or words.format(
        count=n + 1, train=number(errors[0, n]), test=number(errors[1, n])
    )
    sums = _("Tree {number} is {tree}: {say}").format(
        number=n + 1, tree=run.name(n), say=run.say_arithmetic(n)
    )
    return Step(
        _("Round {number} of {count}").format(number=n + 1, count=len(run.rounds)), caption, sums
    )
