"""Two settings side by side, with the round at which each should stop."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import gbm
from lab.data.dataset import Dataset, sampled
from lab.scenes import canvas as canvases
from lab.scenes import curves, scoring
from lab.scenes.bowl import cost_name
from lab.scenes.runs import thinning
from lab.scenes.scene import Axis, Panel, Scene, Step
from lab.text import _, number, percent

ROUNDS = 150
ROWS = 2_000


def build(data: Dataset, columns: tuple[int, ...], both: Sequence[gbm.Settings]) -> Scene:
    trees_a_round = len(data.classes) if len(data.classes) > 2 else 1
    rounds = max(ROUNDS // max(trees_a_round // 3, 1), 10)
    canvas = canvases.of(sampled(data, ROWS), columns, hold_out=True)
    train = canvas.train
    models = [
        gbm.fit(train.X, train.y, replace(each, rounds=rounds, loss=data.loss)) for each in both
    ]
    losses = np.array([scoring.by_round(model, [train, canvas.test]) for model in models])
    moments = np.union1d(thinning(15, rounds, 30), losses[:, 1].argmin(axis=1))
    floor = losses[:, 1].min() / 3 or losses.max() / 1e3  # a log axis shows a small rise
    height = Axis.around(cost_name(data), losses.clip(floor, 2 * losses[..., 0].max()), log=True)
    panels: dict[str, Panel] = {}
    for side, settings, model, own in zip("AB", both, models, losses, strict=True):
        title = _("{side}: rate {rate}, depth {depth}, {share} of the rows").format(
            side=side,
            rate=number(settings.learning_rate),
            depth=settings.max_depth,
            share=percent(settings.subsample),
        )
        answers = [
            scoring.answers(model, scores)
            for n, scores in enumerate(model.staged_scores(canvas.grid))
            if n in moments
        ]
        panels[f"fit{side}"] = canvas.plot(title, [canvas.model(answers), canvas.rows(opacity=0.6)])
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
        notes=train.notes,
    )


def _step(losses: Floats, n: int, name: str) -> Step:
    clauses, sums = [], []
    for side, (train, test) in zip("AB", losses, strict=True):
        best = int(test.argmin())
        if train[n] > train[0]:
            words = _("{side} has blown up, since a leaf with almost no curvature took a huge step")
        elif test[n] <= 1.03 * test[best]:
            words = _("{side} is at about its best, which is round {round}")
        elif n < best:
            words = _("{side} has more to learn")
        else:
            words = _("{side} should have stopped at round {round}, and now fits noise")
        clauses.append(words.format(side=side, round=best))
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
        "; ".join(clauses) + ".",
        "      ".join(sums),
    )
