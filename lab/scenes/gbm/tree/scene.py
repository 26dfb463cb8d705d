"""Any round's tree on all columns, with the drill-down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms import encoding
from algorithms.arrays import Ints
from algorithms.boosting import gbm
from algorithms.trees import exact
from algorithms.trees.gain import Rule
from lab.arithmetic import denoised, worked
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset, Feature
from lab.learners.gbm import LEARNER
from lab.scenes.gbm import rates
from lab.stage import picks
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees import drill, offers, overrules
from lab.stage.trees.inspection import Choices, Inspection, Limits
from lab.stage.trees.questions import Subject, subjects
from lab.text import _, number


@dataclass(frozen=True)
class Options:
    choices: Choices
    settings: gbm.Settings


def controls(form: Form) -> Options:
    depth = form.whole("depth", _("Tree depth"), 1, picks.DEEPEST, 3)
    choices = picks.tree(form, 2**depth)
    rate = rates.ask(form, 0.1)
    return Options(choices, gbm.Settings(learning_rate=rate, loss=form.data.loss, max_depth=depth))


def clicked(options: Options, click: Event) -> Changes:
    return picks.candidate(options.choices, click)


def contenders(_data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, options.settings)]


def topic() -> Topic:
    return Topic(
        _("One tree"),
        _(
            "At each node, a tree tries every threshold of every column and keeps the one that "
            "gains most."
        ),
        "tips",
        Script(controls, build, (exact.grow, Rule.score, gbm.newton_step), clicked, contenders),
    )


def _search(state: gbm.State, output: int) -> offers.Search:
    residuals = gbm.residuals(state)[output].r
    return offers.of_sorted(state.columns, gbm.search(residuals, state.settings))


def _start(data: Dataset, settings: gbm.Settings) -> gbm.State:
    return gbm.start(data.X, data.y, replace(settings, categorical=data.categorical))


BOOSTER = overrules.node_by_node(_start, gbm.step, _search)


def build(data: Dataset, options: Options) -> Scene:
    data, settings, choices = drill.affordable(data), options.settings, options.choices
    run = data, BOOSTER, settings, choices.overrules, choices.round
    (state, given, taken), (losses, notes) = overrules.turn(*run), overrules.losses(*run)
    target, classes = gbm.residuals(state)[choices.output], len(data.classes)
    g, h = -target.r, target.h
    tree = gbm.step(state, given)[1].trees[choices.output]

    def leaf_sum(node: int, rows: Ints) -> str:
        words = (
            _("rate × Σ residual ÷ Σ p(1 − p) = {sum}")
            if classes
            else _("rate × Σ residual ÷ rows = {sum}")
        )
        G, H = denoised(-g[rows].sum(), np.abs(g[rows]).sum()), h[rows].sum()
        if H <= gbm.FLAT:
            return _("a leaf whose rows leave no doubt takes no step")
        formula = rates.in_a_leaf(settings.learning_rate, data) + " × {} ÷ {}"
        return words.format(sum=worked(formula, G, H, gives=tree.value[node]))

    terms = encoding.learn(data.X, data.categorical, baseline=False).terms
    data = data.noting(_("Each term of the gain is (Σ residual)² ÷ rows."))
    if classes > 2:
        note = _(
            "With K classes a leaf is also multiplied by (K − 1)/K, since K trees share the work."
        )
        data = data.noting(note)
    if np.isnan(np.delete(data.X, data.categorical, axis=1)).any():
        data = data.noting(_("Gaps in numbers are filled with the column's mean."))
    asked, search = subjects(data, terms), _search(state, choices.output)
    limits = Limits(depth=settings.max_depth or 0)
    seen = Inspection(data, state.X, asked, tree, g, h, Rule(), search, leaf_sum, limits, taken)
    scene, quiz = drill.build(seen, choices, losses), _quiz(asked, search(np.arange(len(g))))
    return replace(scene, notes=[*scene.notes, *notes], quiz=quiz)


def _quiz(asked: Sequence[Subject], at_root: offers.Offers) -> Quiz:
    by_column: dict[Feature, float] = {}
    for subject, gain in zip(asked, at_root.gains.max(axis=1), strict=True):
        by_column[subject.feature] = max(by_column.get(subject.feature, 0.0), gain)
    best, rival, *_rest = sorted([*by_column.values(), 0.0, 0.0], reverse=True)
    because = _(
        "The root's best candidate gains {best}, and the best in any other column gains {rival}. "
        "Click the root to see them all."
    )
    return Quiz(
        _("If the root could not use its best column, how much of its gain would it keep?"),
        [_("Less than half"), _("Half to nine tenths"), _("More than nine tenths")],
        int(rival >= 0.5 * best > 0) + int(rival > 0.9 * best),
        because.format(best=number(best), rival=number(rival)),
        before=-1,
        shown=0,
    )
