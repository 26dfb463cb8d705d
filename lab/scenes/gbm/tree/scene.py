"""Any round's tree on all columns, with the drill-down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms import encoding
from algorithms.arrays import Ints
from algorithms.boosting import gbm
from algorithms.boosting.ensemble import by_output
from algorithms.stepping import before_round
from algorithms.trees import exact
from algorithms.trees.gain import Rule
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset, Feature
from lab.learners.gbm import LEARNER
from lab.scenes.gbm import rates
from lab.stage import picks
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees import cuts, drill
from lab.stage.trees.questions import Subject, subjects
from lab.text import _, number, operand


@dataclass(frozen=True)
class Options:
    choices: drill.Choices
    settings: gbm.Settings


def controls(form: Form) -> Options:
    choices, depth = picks.tree(form), form.whole("depth", _("Tree depth"), 1, 4, 3)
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


def build(data: Dataset, options: Options) -> Scene:
    data, choices = drill.affordable(data), options.choices
    settings = replace(options.settings, categorical=data.categorical)
    state = before_round(gbm.start(data.X, data.y, settings), gbm.step, choices.round)
    g, h = (
        by_output(of(state.y, state.scores))[choices.output]
        for of in (state.loss.gradient, state.loss.hessian)
    )
    search, classes = gbm.search(-g, settings), len(data.classes)

    def offered(rows: Ints) -> list[cuts.Cut]:
        here = state.columns.only(np.isin(np.arange(len(g)), rows))
        return list(cuts.read(search.candidates(here), search.rule)) if len(rows) > 1 else []

    def leaf_sum(rows: Ints) -> str:
        words = (
            _("rate × Σ residual ÷ Σ p(1 − p) = {rate} × {G} ÷ {H}")
            if classes
            else _("rate × Σ residual ÷ rows = {rate} × {G} ÷ {H}")
        )
        rate = rates.in_a_leaf(settings.learning_rate, data)
        return words.format(rate=rate, G=operand(-g[rows].sum()), H=number(h[rows].sum()))

    terms = encoding.learn(data.X, data.categorical, baseline=False).terms
    tree = gbm.step(state)[1].trees[choices.output]
    data = data.noting(_("Each term of the gain is (Σ residual)² ÷ rows."))
    if classes > 2:
        note = _(
            "With K classes a leaf is also multiplied by (K − 1)/K, since K trees share the work."
        )
        data = data.noting(note)
    if np.isnan(np.delete(data.X, data.categorical, axis=1)).any():
        data = data.noting(_("Gaps in numbers are filled with the column's mean."))
    asked = subjects(data, terms)
    seen = drill.Inspection(data, state.X, asked, tree, g, h, search.rule, offered, leaf_sum)
    return replace(drill.build(seen, choices), quiz=_quiz(asked, offered(np.arange(len(g)))))


def _quiz(asked: Sequence[Subject], at_root: Sequence[cuts.Cut]) -> Quiz:
    by_column: dict[Feature, float] = {}
    for option in at_root:
        column = asked[option.split.feature].feature
        by_column[column] = max(by_column.get(column, 0.0), option.split.gain)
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
    )
