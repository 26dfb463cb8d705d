"""Boost on a table with a column of IDs added, encoded by the greedy statistic and the ordered."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.boosting import catboost
from algorithms.stepping import walk
from lab.data.axes import as_axes, ranked
from lab.data.dataset import Dataset, above_median, sampled
from lab.scenes.catboost import categories
from lab.scenes.catboost.leakage.panels import shapes, strip
from lab.scenes.catboost.leakage.run import ROWS, Trial, split, trials
from lab.stage import picks, scoring
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line
from lab.stage.reel import round_label
from lab.stage.scene import Axis, Panel, Plot, Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.text import _, number, percent

COLUMNS = 4  # of the table's own, after the IDs
SETTINGS = replace(
    catboost.TEXTBOOK, rounds=20, learning_rate=0.3, depth=3, border_count=32, loss="log_loss"
)
ROUNDS = np.arange(SETTINGS.rounds + 1)


@dataclass(frozen=True, eq=False)
class Outcome:
    trial: Trial
    losses: Floats  # for the training rows and the held-out ones, by round
    right: Floats  # the share of each that is classed rightly, by round
    led_by_ids: int  # trees whose first question is about the IDs


def controls(form: Form) -> int:
    picks.two_classes(form)
    return form.seed()


def boost(data: Dataset, held: Bools, way: str, seed: int) -> Outcome:
    """With the greedy way, each training row's encoded ID is made of its own target alone."""
    ids = np.arange(len(data.y), dtype=float)
    trial = trials(ids, data.y, held, seed)[categories.WAYS.index(way)]
    X = np.column_stack([trial.values, data.X])
    steps = list(walk(catboost.start(X[~held], data.y[~held], SETTINGS), catboost.step))
    scores = np.array(list(steps[-1][0].model.staged_scores(X)))
    parts = [(data.take(rows), scores[:, rows]) for rows in (~held, held)]
    return Outcome(
        trial,
        np.array([[scoring.loss(part, each) for each in own] for part, own in parts]),
        np.array([((own > 0) == part.y).mean(axis=1) for part, own in parts]),
        sum(done.trees[0].features[:1].tolist() == [0] for _state, done in steps),
    )


def run(data: Dataset, seed: int) -> tuple[Dataset, Bools, list[Outcome]]:
    """The rows used, those held out, and the greedy outcome before the ordered."""
    data = above_median(sampled(data, ROWS))
    held = split(data, seed)
    data = as_axes(data, ranked(data)[:COLUMNS], ~held)
    return data, held, [boost(data, held, way, seed) for way in ("greedy", "ordered")]


def build(data: Dataset, seed: int) -> Scene:
    data, held, both = run(data, seed)
    height = Axis.around(cost_name(data), 0, *(each.losses for each in both))
    still = np.zeros(SETTINGS.rounds, dtype=np.intp)
    panels: dict[str, Panel] = {}
    for n, (name, each) in enumerate(zip((_("Greedy"), _("Ordered")), both, strict=True)):
        panels[f"ids{n}"] = strip(name, data, held, [each.trial], still, [_("unique IDs")])
        panels[f"loss{n}"] = _losses(_("{way}: loss").format(way=name), each, height)
    return Scene(
        panels,
        [_step(both[0], both[1], int(n)) for n in ROUNDS[1:]],
        layout=["ids0 ids1", "loss0 loss1"],
        heights=(1, 1.3),
        opening=11,
        seconds=0.6,
        notes=[
            _("Both models get a made-up column of IDs beside the real columns."),
            shapes(data),
            *data.notes,
        ],
        quiz=_quiz(*both),
    )


def _losses(title: str, outcome: Outcome, height: Axis) -> Plot:
    train, held = outcome.losses
    now = ByStep(ROUNDS[1:])
    marks = [
        Line(ROUNDS, train, upto=now, colour="model", key=_("training")),
        Line(ROUNDS, held, upto=now, colour="held", dashed=True, key=_("held out")),
    ]
    return Plot(title, Axis.counting(_("round"), ROUNDS), height, marks, height=170)


def _step(greedy: Outcome, ordered: Outcome, n: int) -> Step:
    caption = _(
        "With greedy IDs the model is right on {a} of training rows and {b} of held-out ones; with "
        "ordered IDs, on {c} and {d}."
    )
    a, b, c, d = (
        percent(round(share, 2)) for each in (greedy, ordered) for share in each.right[:, n]
    )
    sums = _("held-out log loss: greedy {greedy}, ordered {ordered}")
    return Step(
        round_label(n, SETTINGS.rounds),
        caption.format(a=a, b=b, c=c, d=d),
        sums.format(greedy=number(greedy.losses[1, n]), ordered=number(ordered.losses[1, n])),
    )


def _quiz(greedy: Outcome, ordered: Outcome) -> Quiz:
    question = _(
        "The greedy model has real columns to choose from too. How many of its {rounds} trees ask "
        "about the IDs first?"
    )
    because = _(
        "Trees that ask about the IDs first: {greedy} of {rounds} with the greedy statistic, and "
        "{ordered} with the ordered one. The upper pictures show what each has to split."
    )
    return Quiz(
        question.format(rounds=SETTINGS.rounds),
        [_("None of them"), _("Some of them"), _("All of them")],
        (greedy.led_by_ids > 0) + (greedy.led_by_ids == SETTINGS.rounds),
        because.format(
            greedy=greedy.led_by_ids, ordered=ordered.led_by_ids, rounds=SETTINGS.rounds
        ),
    )
