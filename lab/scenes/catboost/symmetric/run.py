"""Grow a symmetric tree and an ordinary one on the same residuals, and boost with each kind."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import catboost, xgboost
from algorithms.stepping import before_round
from algorithms.trees import histograms, levelwise
from algorithms.trees.gain import Rule
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tally import Terms
from algorithms.trees.tree import Split, Tree
from lab.data.dataset import Dataset, UnsuitableError
from lab.stage import picks, scoring
from lab.stage.canvas import Canvas
from lab.stage.form import Form
from lab.stage.trees.cuts import Cut
from lab.text import _

ROWS, RATE = 1_500, 0.3
SETTINGS = replace(catboost.TEXTBOOK, rounds=60, learning_rate=RATE, border_count=64, has_time=True)


@dataclass(frozen=True)
class Shape:
    columns: tuple[int, ...]
    depth: int


def shape(form: Form) -> Shape:
    picks.two_classes(form)
    return Shape(picks.columns(form, 2), form.whole("depth", _("Depth"), 1, 4, 3))


def settings(data: Dataset, depth: int) -> catboost.Settings:
    return replace(SETTINGS, depth=depth, loss=data.loss)


@dataclass(frozen=True, eq=False)
class Grown:
    canvas: Canvas
    state: catboost.State
    residuals: Floats
    tree: SymmetricTree
    ordinary: Tree
    offers: list[list[Cut]]  # by level


def grow(canvas: Canvas, depth: int, number_of_round: int) -> Grown:
    data = canvas.train
    first = catboost.start(data.X, data.y, settings(data, depth))
    state = before_round(first, catboost.step, number_of_round)
    residuals, bins = -state.loss.gradient(state.y, state.scores), state.bins
    (tree,) = catboost.step(state)[1].trees
    if not len(tree.features) or not residuals.any():
        raise UnsuitableError(_("No question tells these rows apart. Choose other columns."))
    ordinary, _ends = levelwise.grow(
        bins,
        np.arange(len(bins.codes)),
        histograms.paired(residuals, 1.0),
        Rule(SETTINGS.l2_leaf_reg, min_child_weight=0.5, min_gain=0),
        depth,
    )
    score, levels = catboost.scorer(state), len(tree.features)
    offers = [
        candidates(state, score(tree.apply(state.X) >> (levels - level), level))
        for level in range(levels)
    ]
    return Grown(canvas, state, residuals, tree, ordinary, offers)


def candidates(state: catboost.State, terms: Terms) -> list[Cut]:
    """Every question that a level could ask, with its cosine in place of a gain."""
    bins, length = state.bins, np.linalg.norm(state.loss.gradient(state.y, state.scores))
    cosines = terms.cosine() / (length or 1)
    return [
        Cut(Split(int(f), bins.edges[f, cut], cosine), float(np.mean(bins.codes[f] <= cut)))
        for f, cut, cosine in zip(
            state.questions.feature, state.questions.cut, cosines, strict=True
        )
    ]


def losses(canvas: Canvas, depth: int) -> Floats:
    data = canvas.train
    rival = xgboost.Settings(
        SETTINGS.rounds,
        RATE,
        data.loss,
        depth,
        SETTINGS.l2_leaf_reg,
        min_child_weight=0,
        max_bin=SETTINGS.border_count + 1,
    )
    models = catboost.fit(data.X, data.y, settings(data, depth)), xgboost.fit(data.X, data.y, rival)
    return np.array([scoring.by_round(model, [data, canvas.test]) for model in models])
