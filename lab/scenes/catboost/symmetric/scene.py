"""A symmetric tree grows beside an ordinary one; then a row's answers turn into bits."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.trees import symmetric, tally
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset, sampled
from lab.learners.catboost import LEARNER
from lab.scenes.catboost.symmetric import run, smallest
from lab.scenes.catboost.symmetric.panels import by_level, by_node, loss_plot, plane
from lab.scenes.catboost.symmetric.run import ROWS, SETTINGS, Grown, Shape
from lab.scenes.catboost.symmetric.steps import timeline
from lab.stage import canvas as canvases
from lab.stage import picks
from lab.stage.controls import Changes, toggled
from lab.stage.form import Form
from lab.stage.scene import Quiz, Scene
from lab.stage.scoring import cost_name
from lab.stage.topic import Broken, Event, Script, Topic
from lab.stage.trees import cuts, drill
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import ask, subjects
from lab.text import _


@dataclass(frozen=True)
class Options:
    shape: Shape
    choices: drill.Choices  # whose row is the one clicked, by its place among the training rows


def controls(form: Form) -> Options:
    shape, choices = run.shape(form), picks.tree(form, by_number=False)
    return Options(shape, replace(choices, row=form.item("row")))


def clicked(options: Options, event: Event) -> Changes:
    if event.name == "row":
        return toggled("row", event.item, options.choices.row)
    return picks.candidate(options.choices, event)


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, run.settings(data, options.shape.depth))]


def topic() -> Topic:
    code = symmetric.levels, tally.terms, symmetric.SymmetricTree.apply
    return Topic(
        _("Symmetric trees"),
        _("Every node on a level asks the same question, so the tree cuts the map into a grid."),
        "moons",
        Script(controls, build, code, clicked, contenders),
        broken=Broken(
            _("smallest cosine"),
            _("each level takes the question with the smallest cosine, which explains least."),
            Script(run.shape, smallest.build, (smallest.step,)),
        ),
    )


def build(data: Dataset, options: Options) -> Scene:
    shape, choices = options.shape, options.choices
    canvas = canvases.of(sampled(data, ROWS), shape.columns, hold_out=True, curve=False)
    seen = run.grow(canvas, shape.depth, choices.round)
    row = choices.row
    if row is None or row >= len(canvas.train.y):
        row = int(seen.tree.apply(seen.state.X).argmax())
    marked, curves = _marked(seen, choices.pick), run.losses(canvas, shape.depth)
    reel = timeline(seen, marked, row, curves)
    unfolded, reached = seen.tree.unfolded(), reel.each("reached")
    return Scene(
        {
            "plane": plane(_("Symmetric: click a row"), seen, unfolded, reached, row),
            "tree": by_level(seen, unfolded, reached, row, reel.each("answered")),
            "gains": cuts.plot(
                _("The level's candidates"),
                subjects(canvas.train),
                [seen.offers[n] for n in reached - 1],
                [marked[n] for n in reached - 1],
                _("cosine"),
                _("share of rows that go left"),
                from_worst=True,
            ),
            "other": plane(_("Ordinary"), seen, seen.ordinary, reached),
            "ordinary": by_node(seen, reached),
            "losses": loss_plot(curves, cost_name(data)),
        },
        reel.steps,
        layout=["plane tree gains", "other ordinary losses"],
        widths=(0.95, 1.5, 0.95),
        opening=reel.opening,
        seconds=2.2,
        notes=[
            _("G is the sum of a leaf's n residuals, and λ = {penalty:g}.").format(
                penalty=SETTINGS.l2_leaf_reg
            ),
            *canvas.train.notes,
        ],
        quiz=_quiz(seen),
    )


def _quiz(seen: Grown) -> Quiz:
    leaves, used = len(seen.tree.value), len(np.unique(seen.tree.apply(seen.state.X)))
    question = _(
        "Every node on a level must ask the same question. How many of the tree's {leaves} leaves "
        "are left with no training row?"
    )
    because = _(
        "Training rows reach {used} of the {leaves} leaves. At the last level, count the cells of "
        "the symmetric map that hold rows."
    )
    return Quiz(
        question.format(leaves=leaves),
        [_("None of them"), _("Some, up to a quarter"), _("More than a quarter")],
        (used < leaves) + (used < 0.75 * leaves),
        because.format(used=used, leaves=leaves),
    )


def _marked(seen: Grown, pick: tuple[int, int] | None) -> list[list[tuple[Cut, str]]]:
    """By level: the winner, and then the reader's pick, each with its label."""
    about, marked = subjects(seen.canvas.train), []
    for level, offers in enumerate(seen.offers):
        asked = seen.tree.features[level], seen.tree.thresholds[level]
        best = next(each for each in offers if each.split[:2] == asked)
        marked.append([(best, ask(about, best.split))])
        if pick and pick[0] == level and pick[1] < len(offers):
            marked[level].append((offers[pick[1]], _("your pick")))
    return marked
