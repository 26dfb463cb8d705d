"""The final model as a sum of weak ones, built term by term."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import adaboost
from algorithms.boosting.vote import Vote
from lab.data.dataset import Dataset
from lab.scenes.adaboost import asking
from lab.scenes.adaboost.run import Boosting, boost, notes
from lab.scenes.adaboost.vote import unnormalised
from lab.stage import canvas as canvases
from lab.stage import curves, sum_of_trees
from lab.stage.form import Form
from lab.stage.marks import CLASS_COLOURS, Boxes, ByStep, Rule
from lab.stage.reel import round_label
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.scoring import error_name
from lab.stage.topic import Code, Script, Topic
from lab.text import _, number, subscript

BARS = 20
SOON = 10  # rounds, for the quiz


def controls(form: Form) -> asking.Setup:
    return asking.setup(form, 30, 80)


def code(data: Dataset, options: asking.Setup) -> Code:
    canvas = canvases.of(data, options.columns, hold_out=True)
    return asking.code(canvas, options, Vote.staged_scores, adaboost.amount_of_say)


def topic() -> Topic:
    return Topic(
        _("The vote"),
        _("This is boosting: weak learners, trained one after another, add up to a strong one."),
        "moons",
        Script(controls, build, code, contenders=asking.contenders),
        broken=unnormalised.preset(),
    )


def build(data: Dataset, options: asking.Setup) -> Scene:
    run = boost(canvas := canvases.of(data, options.columns, hold_out=True), options.settings)
    rounds = np.arange(1, len(run.rounds) + 1)
    errors = run.errors(canvas.train, canvas.test)[:, 1:]
    labels = [f"α{subscript(n)}={number(each.say, 2)}" for n, each in enumerate(run.rounds, 1)]
    if canvas.curve:
        title, sign = _("The weighted median of these trees"), ","
    else:
        title, sign = _("Each tree's answer, times its say α"), "+"
    terms = sum_of_trees.strip(title, canvas, run.trees, labels, rounds, CLASS_COLOURS, sign)
    vote = canvas.show(run.votes, rounds)
    return Scene(
        {
            "terms": terms,
            "vote": canvas.plot(_("= The vote"), [vote, canvas.rows()]),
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


def _quiz(errors: Floats, unit: str) -> Quiz | None:
    if not errors[0]:
        return None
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
        shown=n if len(reached) else -1,
    )


def margins(data: Dataset, shares: Floats) -> Floats:
    """The true class's share of the say, less that of its strongest rival."""
    right = np.eye(shares.shape[1], dtype=bool)[data.y.astype(int)]
    return np.asarray(shares[right] - np.where(right, 0, shares).max(axis=1))


def _margins(run: Boosting) -> Plot:
    data = run.canvas.train
    _start, *values = (margins(data, s) if data.classes else data.y - s for s in run.scores(data))
    reach = 1.0 if data.classes else np.abs(values).max() or 1.0
    edges = np.linspace(-reach, reach, BARS + 1)
    counts = np.array([np.histogram(each.clip(-reach, reach), edges)[0] for each in values])
    heights = counts / counts.max(axis=1, keepdims=True)
    bars = Boxes(
        edges[:-1], 0, edges[1:] - reach / 100, ByStep(heights), hover={_("Rows"): ByStep(counts)}
    )
    if data.classes:
        title, across = _("Margins"), _("the true class's lead in the vote")
        key = _("wrong"), _("correct")
        bars = replace(bars, colour=("error", "model"), tone=edges[1:] > 1e-9, key=key)
    else:
        title, across = _("Residuals"), _("actual − predicted")
        bars = replace(bars, colour="error")
    up = Axis(_("training rows"), 0, 1.05, ticks={})
    return Plot(title, Axis.around(across, edges), up, [bars, Rule(x=0, colour="muted")])


def _step(run: Boosting, n: int, errors: Floats) -> Step:
    y, classes = run.canvas.train.y, run.canvas.train.classes
    guessing = 100 * (1 - np.bincount(y.astype(int)).max() / len(y)) if classes else np.inf
    if n >= 4 and errors[0, n] > 0.95 * guessing:
        words = _(
            "The vote gets {train}% of training rows wrong, and always naming the commonest class "
            "gets {guessing}%: so far the trees have added little."
        )
    elif n == 0 and classes:
        words = _("One weak tree alone gets {train}% of the training rows wrong.")
    elif n == 0:
        words = _("One weak tree alone has a training MSE of {train}.")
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
    caption = words.format(
        count=n + 1,
        train=number(errors[0, n]),
        test=number(errors[1, n]),
        guessing=number(guessing),
    )
    label = round_label(n + 1, len(run.rounds))
    return Step(label, run.ending(n) or caption, run.term(n))
