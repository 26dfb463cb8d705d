"""A symmetric tree grows beside an ordinary one; then a row's answers turn into bits."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.boosting.category_columns import LOWEST
from algorithms.trees import symmetric, tally
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset, held_out
from lab.learners.catboost import LEARNER
from lab.scenes.catboost.symmetric import run, smallest
from lab.scenes.catboost.symmetric.panels import by_level, by_node, loss_plot, plane
from lab.scenes.catboost.symmetric.run import ROWS, SETTINGS, Grown, Shape
from lab.scenes.catboost.symmetric.steps import timeline
from lab.stage import canvas as canvases
from lab.stage import picks
from lab.stage.controls import Changes, toggled
from lab.stage.form import Form
from lab.stage.marks import ByStep
from lab.stage.scene import Panel, Quiz, Scene
from lab.stage.scoring import cost_name
from lab.stage.topic import Broken, Event, Script, Topic
from lab.stage.trees import drill, verdicts
from lab.stage.trees.inspection import Choices
from lab.stage.trees.panels import Ranking
from lab.stage.trees.ranking import Ranker
from lab.stage.trees.verdicts import Verdict
from lab.text import _


@dataclass(frozen=True)
class Options:
    shape: Shape
    choices: Choices  # on a map, its row is the one clicked, by its place among the training rows


def _shape(form: Form, mapped: bool = True) -> Shape:
    picks.two_classes(form)
    columns = picks.columns(form, 2, edit=ROWS) if mapped else ()
    return Shape(columns, form.whole("depth", _("Depth"), 1, picks.DEEPEST, 3))


def controls(form: Form) -> Options:
    if {"x", "y"} & set(form.address):
        form.address.setdefault("map", "1")
    mapped = len(form.data.features) <= 2 or form.switch("map", _("Two columns, on a map"))
    shape, choices = _shape(form, mapped), picks.tree(form, by_number=not mapped)
    return Options(shape, replace(choices, row=form.item("row")) if mapped else choices)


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
            Script(_shape, smallest.build, (smallest.step,)),
        ),
    )


def build(data: Dataset, options: Options) -> Scene:
    shape, choices, data = options.shape, options.choices, drill.affordable(data, ROWS)
    canvas = canvases.of(data, shape.columns, hold_out=True, curve=False) if shape.columns else None
    train, test = canvas.parts if canvas else canvases.parted(data, held_out(data))
    settings = run.settings(train, shape.depth, () if canvas else train.categorical)
    seen = run.grow(train, settings, choices)
    curves, notes = run.losses(train, test, settings, choices.overrules)
    row, levels = _row(seen, choices.row, bool(canvas)), _verdicts(seen, choices)
    if not canvas and choices.row not in (None, train.rows[row]):
        notes = [*notes, _("Row {row} is not among the training rows.").format(row=choices.row)]
    reel = timeline(seen, levels, row, curves)
    unfolded, reached = seen.tree.unfolded(), reel.each("reached")
    yours = [n for n, each in enumerate(levels) if each.yours]
    pages = [each.page for each in levels]
    title = _("Why this question?")
    panels: dict[str, Panel] = {
        "tree": by_level(seen, unfolded, reached, row, reel.each("answered"), yours),
        "gains": Ranking(title, pages, ByStep(reached - 1), _("cosine"), "pick", from_zero=False),
        "ordinary": by_node(seen, reached),
        "losses": loss_plot(curves, cost_name(data)),
    }
    layout, widths = ["tree tree gains", "ordinary losses gains"], [2, 1, 1.15]
    if canvas:
        panels = {
            "plane": plane(_("Symmetric: click a row"), canvas, seen, unfolded, reached, row),
            "other": plane(_("Ordinary"), canvas, seen, seen.ordinary, reached),
            **panels,
        }
        layout, widths = [f"plane {layout[0]}", f"other {layout[1]}"], [0.9, 1.55, 0.85, 1]
    penalty = _("G is the sum of a leaf's n residuals, and λ = {penalty:g}.")
    asked = {seen.about[n].name: seen.state.X[:, n] for n in seen.tree.features}
    return Scene(
        panels,
        reel.steps,
        layout=layout,
        widths=widths,
        heights=() if canvas else (1.3, 1),
        opening=reel.opening,
        seconds=2.2,
        notes=[penalty.format(penalty=SETTINGS.l2_leaf_reg), *train.notes, *notes],
        quiz=_quiz(seen),
        rows={_("Row"): train.rows, **asked, _("residual"): seen.residuals},
    )


def _row(seen: Grown, wanted: int | None, by_place: bool) -> int:
    """The place of the row to follow: by default, one in the last leaf that has any."""
    names = list(range(len(seen.data.y))) if by_place else seen.data.rows.tolist()
    if wanted is not None and wanted in names:
        return names.index(wanted)
    return int(seen.tree.apply(seen.state.X).argmax())


def _quiz(seen: Grown) -> Quiz:
    leaves, used = len(seen.tree.value), len(np.unique(seen.tree.apply(seen.state.X)))
    question = _(
        "Every node on a level must ask the same question. How many of the tree's {leaves} leaves "
        "are left with no training row?"
    )
    because = _(
        "Training rows reach {used} of the {leaves} leaves. Point at a leaf to see its rows."
    )
    return Quiz(
        question.format(leaves=leaves),
        [_("None of them"), _("Some, up to a quarter"), _("More than a quarter")],
        (used < leaves) + (used < 0.75 * leaves),
        because.format(used=used, leaves=leaves),
        shown=len(seen.tree.features) - 1,
    )


def _verdicts(seen: Grown, choices: Choices) -> list[Verdict]:
    X, taken = seen.state.X, {place.node: place for place in seen.taken}
    ranker, found = Ranker(seen.about, np.where(X == LOWEST, np.nan, X)), []
    for level, offers in enumerate(seen.offers):
        node, feature = choices.node("L" * level), int(seen.tree.features[level])
        slot = int(seen.state.bins.edges[feature].searchsorted(seen.tree.thresholds[level]))
        made, rows = offers.split(feature, slot), np.arange(len(X))
        found.append(verdicts.of(ranker, offers, rows, node, made, choices.pick, taken.get(node)))
    return found
