"""Two settings side by side, with the round at which each should stop."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from algorithms.boosting import gbm
from lab.data.dataset import Dataset, sampled
from lab.stage import canvas as canvases
from lab.stage import curves
from lab.stage.canvas import Canvas
from lab.stage.reel import thinning
from lab.stage.scene import Axis, Panel, Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.text import _, apart, number, percent

ROUNDS = 150
ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Side:
    """One setting's run, kept apart so that changing the other does not train it again."""

    columns: tuple[int, ...]
    settings: gbm.Settings
    canvas: Canvas = field(repr=False)
    losses: Floats = field(repr=False)  # on the training rows, then the held-out ones, by round
    pictures: list[ArrayLike] = field(repr=False)


def train(data: Dataset, columns: tuple[int, ...], settings: gbm.Settings) -> Side:
    rounds = max(ROUNDS // max(len(data.classes) // 3, 1), 10)  # each class has its own trees
    canvas = canvases.of(sampled(data, ROWS), columns, hold_out=True)
    model = gbm.fit(
        canvas.train.X, canvas.train.y, replace(settings, rounds=rounds, loss=data.loss)
    )
    pictures, losses = canvas.replay(model)
    return Side(columns, settings, canvas, losses, pictures)


def build(data: Dataset, both: Sequence[Side]) -> Scene:
    canvas, losses = both[0].canvas, np.array([each.losses for each in both])
    rounds = losses.shape[2] - 1
    moments = np.union1d(thinning(15, rounds, 30), losses[:, 1].argmin(axis=1))
    floor = losses[:, 1].min() / 10 or losses.max() / 1e3  # a log axis shows a small rise
    height = Axis.around(cost_name(data), losses.clip(floor, 2 * losses[..., 0].max()), log=True)
    panels: dict[str, Panel] = {}
    for side, run in zip("AB", both, strict=True):
        settings, own = run.settings, run.losses
        title = _("{side}: rate {rate}, depth {depth}, {share} of the rows").format(
            side=side,
            rate=number(settings.learning_rate),
            depth=settings.max_depth,
            share=percent(settings.subsample),
        )
        panels[f"fit{side}"] = canvas.plot(
            title, [canvas.show(run.pictures, moments), canvas.rows(opacity=0.6)]
        )
        panels[f"loss{side}"] = replace(
            curves.learning(
                "", _("round"), cost_name(data), np.arange(rounds + 1), own, moments, _("stop here")
            ),
            y=height,
        )
    return Scene(
        panels,
        [_step(losses, int(n), cost_name(data)) for n in moments],
        layout=["fitA fitB", "lossA lossB"],
        heights=(1.35, 1),
        opening=len(moments) - 8,
        seconds=0.4,
        notes=canvas.train.notes,
        quiz=_quiz(losses[0, 1], losses[1, 1]),
    )


def _quiz(a: Floats, b: Floats) -> Quiz:
    question = _(
        "A stops at its best round, and B runs all {rounds} rounds. Which has the lower held-out "
        "loss?"
    )
    because = _("A's dashed curve is lowest in round {round}, at {a}. B's ends at {b}.")
    lowest, last = apart(a.min(), b[-1])
    return Quiz(
        question.format(rounds=len(b) - 1),
        [_("Setting A"), _("Setting B"), _("They tie")],
        2 if lowest == last else int(b[-1] < a.min()),
        because.format(round=a.argmin(), a=lowest, b=last),
    )


def _step(losses: Floats, n: int, name: str) -> Step:
    sentences, sums = [], []
    for side, (train, test) in zip("AB", losses, strict=True):
        best = int(test.argmin())
        if train[n] > train[0]:
            words = _(
                "{side} has blown up, since a leaf with almost no curvature took a huge step."
            )
        elif test[n] <= 1.03 * test[best]:
            words = _("{side} is at about its best, which is round {round}.")
        elif n < best:
            words = _("{side} has more to learn.")
        else:
            words = _("{side} should have stopped at round {round}, and now fits noise.")
        sentences.append(words.format(side=side, round=best))
        line = _("{side}: {name} {train} in training, {test} held out (lowest {least})")
        sums.append(
            line.format(
                side=side,
                name=name,
                train=number(train[n]),
                test=number(test[n]),
                least=number(test[best]),
            )
        )
    return Step(
        _("Round {number} of {count}").format(number=n, count=losses.shape[2] - 1),
        " ".join(sentences),
        "      ".join(sums),
    )
