"""Any round's tree on all columns, with the drill-down."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms import encoding
from algorithms.arrays import Ints
from algorithms.boosting import gbm
from algorithms.boosting.ensemble import by_output
from algorithms.stepping import before_round
from lab.data.dataset import Dataset, Feature
from lab.stage.scene import Quiz, Scene
from lab.stage.trees import cuts, drill
from lab.stage.trees.questions import Subject, subjects
from lab.text import _, number, operand


def build(data: Dataset, settings: gbm.Settings, choices: drill.Choices) -> Scene:
    data = drill.affordable(data)
    settings = replace(settings, loss=data.loss, categorical=data.categorical)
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
        rate = number(settings.learning_rate) + (
            f" × {classes - 1}/{classes}" if classes > 2 else ""
        )
        return words.format(rate=rate, G=operand(-g[rows].sum()), H=number(h[rows].sum()))

    terms = encoding.learn(data.X, data.categorical, baseline=False).terms
    tree = gbm.step(state)[1].trees[choices.output]
    data = data.noting(_("Each term of the gain is (Σ residual)² ÷ rows."))
    if classes > 2:
        data = data.noting(
            _(
                "With K classes a leaf is also multiplied by (K − 1)/K, since K trees share the "
                "work."
            )
        )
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
