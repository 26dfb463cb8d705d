"""Two settings side by side, with the round at which each should stop."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from algorithms.boosting import gbm
from lab.arithmetic import denoised
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset, sampled
from lab.learners.gbm import LEARNER
from lab.memory import remembered
from lab.scenes.gbm import rates
from lab.stage import canvas as canvases
from lab.stage import curves, picks
from lab.stage.canvas import Canvas
from lab.stage.form import Form
from lab.stage.reel import round_label, thinning
from lab.stage.scene import Axis, Panel, Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.stage.topic import Script, Topic
from lab.text import _, apart, number, percent

ROUNDS = 150
ROWS = 2_000
SHARES = (0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    sides: tuple[gbm.Settings, gbm.Settings]


def controls(form: Form) -> Options:
    columns = picks.canvas(form, ROWS)
    a, b = _side(form, "a", _("Setting A"), 0.8), _side(form, "b", _("Setting B"), 0.05)
    return Options(columns, (a, b))


def _side(form: Form, side: str, title: str, rate: float) -> gbm.Settings:
    with form.group(title, tab=True):
        rate = rates.ask(form, rate, f"rate-{side}")
        depth = form.whole(f"depth-{side}", _("Tree depth"), 1, 6, 2)
        share = form.ladder(f"rows-{side}", _("Share of rows for each tree"), SHARES, 1.0)
    rounds = max(ROUNDS // max(len(form.data.classes) // 3, 1), 10)  # each class has its own trees
    return gbm.Settings(rounds, rate, form.data.loss, depth, subsample=share)


def contenders(_data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, settings) for settings in options.sides]


def topic() -> Topic:
    return Topic(
        _("Shrinkage"),
        _(
            "Large steps learn fast and soon fit noise. Small steps take longer, and usually "
            "end lower."
        ),
        "wave",
        Script(controls, build, (gbm.step, gbm.rows_used), contenders=contenders),
    )


def _canvas(data: Dataset, columns: tuple[int, ...]) -> Canvas:
    return canvases.of(sampled(data, ROWS), columns, hold_out=True)


@remembered
def _train(
    data: Dataset, columns: tuple[int, ...], settings: gbm.Settings
) -> tuple[list[ArrayLike], Floats]:
    """One side's pictures and losses, kept so that changing the other does not train it again."""
    canvas = _canvas(data, columns)
    return canvas.replay(gbm.fit(canvas.train.X, canvas.train.y, settings))


def build(data: Dataset, options: Options) -> Scene:
    canvas, name = _canvas(data, options.columns), cost_name(data)
    runs = [_train(data, options.columns, settings) for settings in options.sides]
    losses = np.array([own for _pictures, own in runs])  # by side, by part of the rows, by round
    rounds = losses.shape[2] - 1
    moments = np.union1d(thinning(15, rounds, 30), losses[:, 1].argmin(axis=1))
    floor = losses[:, 1].min() / 10 or losses.max() / 1e3  # a log axis shows a small rise
    height = Axis.around(name, losses.clip(floor, 2 * losses[..., 0].max()), log=True)
    panels: dict[str, Panel] = {}
    for side, settings, (pictures, own) in zip("AB", options.sides, runs, strict=True):
        title = _("{side}: rate {rate}, depth {depth}, {share} of the rows").format(
            side=side,
            rate=number(settings.learning_rate),
            depth=settings.max_depth,
            share=percent(settings.subsample),
        )
        marks = [canvas.show(pictures, moments), canvas.rows(opacity=0.6)]
        loss = curves.learning(
            "", _("round"), name, np.arange(rounds + 1), own, moments, _("stop here")
        )
        panels |= {f"fit{side}": canvas.plot(title, marks), f"loss{side}": replace(loss, y=height)}
    return Scene(
        panels,
        [_step(denoised(losses, losses[0, 0, 0]), int(n), data) for n in moments],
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


def _step(losses: Floats, n: int, data: Dataset) -> Step:
    name, sentences, sums = cost_name(data), [], []
    for side, (train, test) in zip("AB", losses, strict=True):
        best = int(test.argmin())
        if data.classes and train[n] > 1.5 * train[0]:
            words = _(
                "{side} has blown up, since a leaf with almost no curvature took a huge step."
            )
        elif test[n] <= 1.03 * test[best]:
            words = _("{side} is at about its best, which is round {round}.")
        elif n < best:
            words = _("{side} has more to learn.")
        elif train[n] >= train[best]:
            words = _("{side} is doing worse than at round {round}, on training rows too.")
        else:
            words = _("{side} should have stopped at round {round}, and now fits noise.")
        sentences.append(words.format(side=side, round=best))
        line = _("{side}: {name} {train} in training, {test} held out (lowest so far {least})")
        now = {"train": number(train[n]), "test": number(test[n])}
        sums.append(line.format(side=side, name=name, least=number(test[: n + 1].min()), **now))
    return Step(
        round_label(n, losses.shape[2] - 1),
        " ".join(sentences),
        "      ".join(sums),
    )
