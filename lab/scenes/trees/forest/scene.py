"""One deep tree, a forest of them averaged, and small trees boosted, on one clock."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms import decision_tree, forest
from algorithms.arrays import Floats, Ints
from algorithms.boosting import gbm
from algorithms.boosting.ensemble import Ensemble
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.gbm import LEARNER as GBM
from lab.learners.trees import FOREST, TREE
from lab.memory import remembered
from lab.scenes.trees import judging
from lab.stage import picks, quizzes, scoring
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line
from lab.stage.reel import round_label, thinning
from lab.stage.scene import Axis, Panel, Plot, Quiz, Scene, Step
from lab.stage.topic import Broken, Script, Topic
from lab.text import _, ngettext

ROUNDS = 50
RATE = 0.15
COLOURS = ("run3", "run1", "model")

Settings = decision_tree.Settings | forest.Settings | gbm.Settings


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    alone: decision_tree.Settings
    averaged: forest.Settings
    boosted: gbm.Settings


class Run(NamedTuple):
    pictures: list[ArrayLike]  # after each tree
    errors: Floats  # by part of the rows, and after each tree


def controls(form: Form) -> Options:
    columns, loss = picks.canvas(form, judging.ROWS), form.data.loss
    depth = form.whole("depth", _("Depth of the boosted trees"), 1, 4, 2)
    rounds = max(ROUNDS // max(len(form.data.classes) // 3, 1), 10)  # each class has its own trees
    return Options(
        columns,
        decision_tree.Settings(loss),
        forest.Settings(rounds, loss, seed=form.seed()),
        gbm.Settings(rounds, RATE, loss, depth),
    )


def _same_rows(form: Form) -> Options:
    options = controls(form)
    return replace(options, averaged=replace(options.averaged, bootstrap=False, max_features=None))


def contenders(_data: Dataset, own: Options) -> list[Contender]:
    return [running(TREE, own.alone), running(FOREST, own.averaged), running(GBM, own.boosted)]


def topic() -> Topic:
    fault = _(
        "every tree of the forest gets the same rows and columns, so averaging cures nothing."
    )
    return Topic(
        _("Many trees"),
        _("Two cures for a deep tree: average many of them, or add up small ones in turn."),
        "wave",
        Script(controls, build, (forest.step, forest.bootstrap, gbm.step), contenders=contenders),
        rows=100,
        broken=Broken(_("the same rows"), fault, Script(_same_rows, build, (forest.step,))),
    )


def _fit(data: Dataset, settings: Settings) -> forest.Forest | Ensemble:
    if isinstance(settings, decision_tree.Settings):
        return decision_tree.fit(data.X, data.y, settings)
    if isinstance(settings, forest.Settings):
        return forest.fit(data.X, data.y, settings)
    return gbm.fit(data.X, data.y, settings)


@remembered
def _train(data: Dataset, columns: tuple[int, ...], settings: Settings) -> Run:
    """Kept, so that a change to one model does not train the others again."""
    canvas = judging.canvas(data, columns)
    model, pictures, errors = _fit(canvas.train, settings), [], []
    for scores in canvas.staged(model.staged_scores):
        *own, on_grid = (
            scoring.answers(model, each) if isinstance(model, Ensemble) else each for each in scores
        )
        pictures.append(canvas.picture(on_grid))
        errors.append([scoring.error(*each) for each in zip(canvas.parts, own, strict=True)])
    return Run(pictures[1:], np.array(errors[1:]).T)


def build(data: Dataset, options: Options) -> Scene:
    canvas, rounds = judging.canvas(data, options.columns), options.averaged.rounds
    runs = [
        _train(data, options.columns, settings)
        for settings in (options.alone, options.averaged, options.boosted)
    ]
    errors = np.array([np.broadcast_to(run.errors, (2, rounds)) for run in runs])
    moments = thinning(10, rounds - 1, 14)
    names = [_("One deep tree"), _("Forest"), _("Boosting")]
    titles = [[names[0]] * rounds, *zip(*map(_titles, range(1, rounds + 1)), strict=True)]
    panels: dict[str, Panel] = {}
    dots = canvas.rows(opacity=0.6, size=0.7 * canvas.radius)
    for name, title, run, colour in zip(
        ("alone", "averaged", "boosted"), titles, runs, COLOURS, strict=True
    ):
        model = canvas.show(run.pictures, np.minimum(moments, len(run.pictures) - 1))
        marks = [
            replace(model, colour=colour, width=1.8) if isinstance(model, Line) else model,
            dots if name == "alone" else replace(dots, key=()),
        ]
        panels[name] = replace(canvas.plot(ByStep(title, moments), marks), height=190)
    for part, title in enumerate((_("Error on training rows"), _("Error on held-out rows"))):
        panels[("train", "test")[part]] = _curves(title, data, names, errors, part, moments)
    return Scene(
        panels,
        [_step(data, names, errors, int(n), options) for n in moments],
        layout=[
            "alone alone averaged averaged boosted boosted",
            "train train train test test test",
        ],
        heights=(1.2, 1),
        opening=len(moments) - 1,
        seconds=0.9,
        notes=canvas.train.notes,
        quiz=_quiz(data, names, errors[:, 1, -1], rounds),
    )


def _titles(trees: int) -> tuple[str, str]:
    averaged = ngettext("Forest: {count} deep tree", "Forest: {count} deep trees, averaged", trees)
    boosted = ngettext("Boosting: {count} round", "Boosting: {count} rounds, added up", trees)
    return averaged.format(count=trees), boosted.format(count=trees)


def _curves(
    title: str, data: Dataset, names: list[str], errors: Floats, part: int, moments: Ints
) -> Plot:
    x, up = np.arange(1, errors.shape[2] + 1), scoring.error_name(data)
    lines = [
        Line(x, own, upto=ByStep(moments), colour=colour, key=name, hover={_("Round"): x, up: own})
        for own, name, colour in zip(errors[:, part], names, COLOURS, strict=True)
    ]
    lines[0] = replace(lines[0], dashed=True)
    # Boosting starts far above the rest, and would flatten their differences.
    top = min(errors.max(), 1.5 * max(errors[:2].max(), errors[..., -1].max())) or errors.max()
    height = Axis.around(up, 0, top, pad=0.08)
    return Plot(title, Axis.counting(_("round"), x), height, lines, height=180)


def _step(data: Dataset, names: list[str], errors: Floats, n: int, options: Options) -> Step:
    held, rounds = errors[:, 1, n], errors.shape[2]
    alone, averaged, boosted = shown = [judging.written(data, each) for each in held]
    if n == rounds - 1:
        best = [name for name, own in zip(names, shown, strict=True) if own == shown[held.argmin()]]
        words = _(
            "On held-out rows the deep tree's error is {alone}, the forest's {averaged}, and "
            "boosting's {boosted}. Lowest here: {best}."
        ).format(alone=alone, averaged=averaged, boosted=boosted, best=", ".join(best))
    elif not options.averaged.bootstrap:
        words = _("The forest's trees all learn the same rows by heart, and so the same noise.")
    elif n == 0:
        words = _(
            "A forest grows each deep tree on its own random draw of the rows. Boosting starts "
            "with one small tree, and takes only a little of its advice."
        )
    else:
        words = _(
            "Each round, the forest averages in another deep tree, with other mistakes. Boosting "
            "adds a small tree, trained on what is still wrong."
        )
    title = _("Error on held-out rows")
    if n == rounds - 1:  # the caption has those
        title = _("Error on training rows")
        shown = [judging.written(data, each) for each in errors[:, 0, n]]
    sums = "      ".join(f"{name}: {own}" for name, own in zip(names, shown, strict=True))
    return Step(
        round_label(n + 1, rounds),
        words,
        f"{title}      {sums}",
    )


def _quiz(data: Dataset, names: list[str], held: Floats, rounds: int) -> Quiz | None:
    question = _("After {rounds} rounds, which will have the lowest error on held-out rows?")
    shown = [judging.written(data, each) for each in held]
    because = ", ".join(f"{name} {own}" for name, own in zip(names, shown, strict=True))
    # Errors that read the same tie, as they do in the last caption.
    values = {name: held[shown.index(own)] for name, own in zip(names, shown, strict=True)}
    return quizzes.lowest(question.format(rounds=rounds), values, f"{because}.")
