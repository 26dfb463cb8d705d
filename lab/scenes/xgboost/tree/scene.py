"""Any round's tree, with gain, cover, default directions and pruning."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting import xgboost
from algorithms.trees import exact
from algorithms.trees.gain import Rule
from lab.arithmetic import denoised
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.scenes.xgboost import penalties, runs
from lab.scenes.xgboost.tree import unpenalised
from lab.stage import picks
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees import cuts, drill, offers, overrules
from lab.stage.trees.inspection import Choices, Inspection, Limits
from lab.stage.trees.questions import subjects
from lab.text import _, number

GAMMAS = (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1.1)  # as shares of the root's gain


@dataclass(frozen=True)
class Options:
    choices: Choices
    settings: xgboost.Settings


def controls(form: Form) -> Options:
    depth = form.whole("depth", _("Tree depth"), 1, picks.DEEPEST, 3)
    choices = picks.tree(form, 2**depth)
    gamma = penalties.gamma(form, _root_gain(form.data), GAMMAS, 0.03)
    reg_lambda = penalties.reg_lambda(form)
    with form.group(_("More")):
        settings = xgboost.Settings(
            tree_method="exact",
            gamma=gamma,
            reg_lambda=reg_lambda,
            max_depth=depth,
            min_child_weight=form.ladder("cover", _("Least cover in a child"), penalties.LADDER, 1),
            reg_alpha=form.ladder("alpha", _("α: the L1 penalty"), penalties.LADDER, 0),
        )
    return Options(choices, settings)


def clicked(options: Options, click: Event) -> Changes:
    return picks.candidate(options.choices, click)


def topic() -> Topic:
    code = xgboost.step, xgboost.add_trees, xgboost.prunable, Rule.score, Rule.leaf
    return Topic(
        _("One tree"),
        _("The tree grows to its full depth, and then γ prunes weak splits from the bottom up."),
        "gappy",
        Script(controls, build, code, clicked, lambda data, own: runs.sent(data, own.settings)),
        broken=unpenalised.preset(),
    )


def _start(data: Dataset, settings: xgboost.Settings) -> xgboost.State:
    return runs.start(data, replace(settings, categorical=data.categorical))


@remembered
def _root_gain(data: Dataset) -> float:
    """The size of gains on this table, for the control of γ."""
    state = _start(drill.affordable(data), xgboost.Settings(max_depth=1))
    return float(max(tree.gain[0] for tree in xgboost.step(state)[1].trees))


def _search(state: xgboost.State, output: int) -> offers.Search:
    assert isinstance(state.prepared, exact.Columns)
    drawn = xgboost.derivatives(state)[output]
    return offers.of_sorted(state.prepared, xgboost.sorted_search(state.settings, drawn))


BOOSTER = overrules.node_by_node(_start, xgboost.step, _search, lambda record: record.grown)


def build(data: Dataset, options: Options) -> Scene:
    data, settings, choices = drill.affordable(data), options.settings, options.choices
    run = data, BOOSTER, settings, choices.overrules, choices.round
    (state, given, taken), (losses, notes) = overrules.turn(*run), overrules.losses(*run)
    drawn = xgboost.derivatives(state)[choices.output]
    grown = xgboost.step(state, given)[1].grown[choices.output]
    spared = [grown.paths()[path] for path in given[choices.output]] if given else []

    def leaf_sum(node: int, rows: Ints) -> str:
        g, H = drawn.g[rows], drawn.h[rows].sum()
        if settings.rule.min_child_weight > H:
            return _("a leaf whose cover is below min_child_weight adds 0")
        G = settings.rule.shrunk(denoised(g.sum(), np.abs(g).sum()))
        rate, value = settings.learning_rate, grown.value[node]
        return cuts.leaf_arithmetic(rate, G, H, settings.reg_lambda, value)

    seen = Inspection(
        data.noting(_("Cover is a node's sum of Hessians, H.")),
        state.X,
        subjects(data, xgboost.encoded(data.X, state.settings).terms),
        grown,
        drawn.g,
        drawn.h,
        settings.rule,
        _search(state, choices.output),
        leaf_sum,
        Limits(depth=settings.max_depth, cover=settings.min_child_weight),
        taken,
        xgboost.prunable(grown, settings.gamma, spared),
        settings.gamma,
        covers=True,
    )
    scene = drill.build(seen, choices, losses)
    return replace(scene, notes=[*scene.notes, *notes], quiz=_quiz(seen))


def _quiz(seen: Inspection) -> Quiz:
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
        shown=max(len(splits) + pruned - 1, 0),
    )
