"""Any round's tree, with gain, cover, default directions and pruning."""

from dataclasses import replace

import numpy as np

from algorithms import encoding
from algorithms.arrays import Ints
from algorithms.boosting import xgboost
from algorithms.stepping import before_round
from lab.data.dataset import Dataset
from lab.stage.scene import Quiz, Scene
from lab.stage.trees import cuts, drill
from lab.stage.trees.questions import subjects
from lab.text import _, number, operand


def _start(data: Dataset, settings: xgboost.Settings) -> xgboost.State:
    return xgboost.start(
        data.X, data.y, replace(settings, loss=data.loss, categorical=data.categorical)
    )


def root_gain(data: Dataset) -> float:
    """The size of gains on this table, for the control of γ."""
    state = _start(drill.affordable(data), xgboost.Settings(max_depth=1))
    return float(max(tree.gain[0] for tree in xgboost.step(state)[1].trees))


def build(data: Dataset, settings: xgboost.Settings, choices: drill.Choices) -> Scene:
    data = drill.affordable(data)
    state = before_round(_start(data, settings), xgboost.step, choices.round)
    task, grown, rule = (
        xgboost.derivatives(state)[choices.output],
        xgboost.step(state)[1].grown[choices.output],
        settings.rule,
    )

    def offered(rows: Ints) -> list[cuts.Cut]:
        return list(cuts.read(xgboost.candidates(state, task, rows), rule)) if len(rows) > 1 else []

    def leaf_sum(rows: Ints) -> str:
        if task.h[rows].sum() < settings.min_child_weight:
            return _("the value of a leaf whose cover is below min_child_weight")
        G, H = rule.shrunk(np.asarray(task.g[rows].sum())), task.h[rows].sum()
        words = _("−rate × G ÷ (H + λ) = −{rate} × {G} ÷ ({H} + {penalty})")
        return words.format(
            rate=number(settings.learning_rate),
            G=operand(G),
            H=number(H),
            penalty=number(rule.reg_lambda),
        )

    terms = encoding.learn(data.X, data.categorical, baseline=False).terms
    data = data.noting(_("Cover is a node's sum of Hessians, H."))
    pruned = xgboost.prunable(grown, settings.gamma)
    seen = drill.Inspection(
        data,
        state.X,
        subjects(data, terms),
        grown,
        task.g,
        task.h,
        rule,
        offered,
        leaf_sum,
        pruned,
        settings.gamma,
        covers=True,
    )
    return replace(drill.build(seen, choices), quiz=_quiz(seen))


def _quiz(seen: drill.Inspection) -> Quiz:
    splits, pruned = seen.tree.splits(), len(seen.pruned)
    because = _(
        "Splits grown: {splits}. Gaining less than γ = {gamma}: {weak}. Pruned, since no kept "
        "split hangs below them: {pruned}. Any pruning comes straight after the last split."
    )
    weak = (seen.tree.gain[splits] < seen.gamma).sum()
    return Quiz(
        _("Once the tree is grown, how many of its splits will γ prune?"),
        [_("None of them"), _("Some, but no more than half"), _("More than half")],
        int(pruned > 0) + int(2 * pruned > len(splits)),
        because.format(splits=len(splits), gamma=number(seen.gamma), weak=weak, pruned=pruned),
    )
