"""Any round's tree, with gain, cover, default directions and pruning."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms import encoding
from algorithms.arrays import Ints
from algorithms.boosting import xgboost
from algorithms.stepping import before_round
from algorithms.trees.gain import Rule
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.scenes.xgboost import penalties, runs
from lab.scenes.xgboost.tree import unpenalised
from lab.stage import picks
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees import drill
from lab.stage.trees.questions import subjects
from lab.text import _, number, operand

GAMMAS = (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1.1)  # as shares of the root's gain


@dataclass(frozen=True)
class Options:
    choices: drill.Choices
    settings: xgboost.Settings


def controls(form: Form) -> Options:
    choices = picks.tree(form)
    gamma = penalties.gamma(form, _root_gain(form.data), GAMMAS, 0.03)
    reg_lambda = penalties.reg_lambda(form)
    with form.group(_("More")):
        settings = xgboost.Settings(
            tree_method="exact",
            gamma=gamma,
            reg_lambda=reg_lambda,
            max_depth=form.whole("depth", _("Tree depth"), 1, 4, 3),
            min_child_weight=form.ladder("cover", _("Least cover in a child"), penalties.LADDER, 1),
            reg_alpha=form.ladder("alpha", _("α: the L1 penalty"), penalties.LADDER, 0),
        )
    return Options(choices, settings)


def clicked(options: Options, click: Event) -> Changes:
    return picks.candidate(options.choices, click)


def topic() -> Topic:
    code = xgboost.step, xgboost.prunable, Rule.score, Rule.leaf
    return Topic(
        _("One tree"),
        _("The tree grows to its full depth, and then γ prunes weak splits from the bottom up."),
        "gappy",
        Script(controls, build, code, clicked, lambda _data, own: runs.sent(own.settings)),
        broken=unpenalised.preset(),
    )


def _start(data: Dataset, settings: xgboost.Settings) -> xgboost.State:
    return runs.start(data, replace(settings, categorical=data.categorical))


@remembered
def _root_gain(data: Dataset) -> float:
    """The size of gains on this table, for the control of γ."""
    state = _start(drill.affordable(data), xgboost.Settings(max_depth=1))
    return float(max(tree.gain[0] for tree in xgboost.step(state)[1].trees))


def build(data: Dataset, options: Options) -> Scene:
    data, settings, choices = drill.affordable(data), options.settings, options.choices
    state = before_round(_start(data, settings), xgboost.step, choices.round)
    drawn = xgboost.derivatives(state)[choices.output]
    grown = xgboost.step(state)[1].grown[choices.output]

    def leaf_sum(rows: Ints) -> str:
        G, H = settings.rule.shrunk(np.asarray(drawn.g[rows].sum())), drawn.h[rows].sum()
        if settings.min_child_weight > H:
            return _("the value of a leaf whose cover is below min_child_weight")
        rate, penalty = number(settings.learning_rate), number(settings.reg_lambda)
        words = _("−rate × G ÷ (H + λ) = −{rate} × {G} ÷ ({H} + {penalty})")
        return words.format(rate=rate, G=operand(G), H=number(H), penalty=penalty)

    terms = encoding.learn(data.X, data.categorical, baseline=False).terms
    seen = drill.Inspection(
        data.noting(_("Cover is a node's sum of Hessians, H.")),
        state.X,
        subjects(data, terms),
        grown,
        drawn.g,
        drawn.h,
        settings.rule,
        partial(runs.offered, state, drawn),
        leaf_sum,
        xgboost.prunable(grown, settings.gamma),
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
