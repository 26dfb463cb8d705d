"""Grow a symmetric tree and an ordinary one on the same residuals, and boost with each kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, paired
from algorithms.boosting import catboost, xgboost
from algorithms.trees import levelwise
from algorithms.trees.gain import Rule
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tally import Terms
from algorithms.trees.tree import Split, Tree
from lab.data.dataset import Dataset, UnsuitableError
from lab.learners.catboost import subject
from lab.memory import remembered
from lab.stage import scoring
from lab.stage.trees import overrules
from lab.stage.trees.cuts import Cut
from lab.stage.trees.inspection import Choices
from lab.stage.trees.offers import Offers
from lab.stage.trees.overrules import Place
from lab.stage.trees.questions import Subject
from lab.text import _

ROWS, RATE = 1_500, 0.3
SETTINGS = replace(catboost.TEXTBOOK, rounds=60, learning_rate=RATE, border_count=64, has_time=True)


@dataclass(frozen=True)
class Shape:
    columns: tuple[int, ...]  # none for them all, with no map
    depth: int


def settings(data: Dataset, depth: int, categorical: Sequence[int] = ()) -> catboost.Settings:
    return replace(SETTINGS, depth=depth, loss=data.loss, categorical=categorical)


@dataclass(frozen=True, eq=False)
class Grown:
    data: Dataset
    about: list[Subject]
    state: catboost.State
    residuals: Floats
    tree: SymmetricTree
    ordinary: Tree
    offers: list[Offers]  # by level
    taken: Sequence[Place]


def _questions(tree: SymmetricTree) -> list[Split]:
    return [Split(int(f), float(at)) for f, at in zip(tree.features, tree.thresholds, strict=True)]


def _by_level(state: catboost.State, tree: SymmetricTree) -> list[Offers]:
    score, levels, leaves = catboost.scorer(state), len(tree.features), tree.apply(state.X)
    return [candidates(state, score(leaves >> (levels - n), n)) for n in range(levels)]


def _take(state: catboost.State, given: Sequence[Split], place: Place) -> list[Split] | None:
    """The levels above keep their questions, and those below are chosen anew."""
    (tree,), level = catboost.step(state, given)[1].trees, len(place.path)
    if place.output or "R" in place.path or not len(given) <= level < len(tree.features):
        return None
    offers = _by_level(state, tree)[level]
    return [*_questions(tree)[:level], offers.split(*place[3:])] if offers.has(*place[3:]) else None


def _start(data: Dataset, own: catboost.Settings) -> catboost.State:
    return catboost.start(data.X, data.y, own)


BOOSTER = overrules.Booster(_start, catboost.step, _take)


def grow(data: Dataset, own: catboost.Settings, choices: Choices) -> Grown:
    state, given, taken = overrules.turn(data, BOOSTER, own, choices.overrules, choices.round)
    residuals, bins = -state.loss.gradient(state.y, state.scores), state.bins
    (tree,) = catboost.step(state, given)[1].trees
    if not len(tree.features) or not residuals.any():
        raise UnsuitableError(_("No question tells these rows apart. Choose other columns."))
    ordinary, _ends = levelwise.grow(
        bins,
        np.arange(len(bins.codes)),
        paired(residuals, 1.0),
        Rule(SETTINGS.l2_leaf_reg, min_child_weight=0.5, min_gain=0),
        own.depth,
    )
    about = [subject(data.features[part.source], part) for part in state.columns.parts]
    return Grown(data, about, state, residuals, tree, ordinary, _by_level(state, tree), taken)


def candidates(state: catboost.State, terms: Terms) -> Offers:
    """Every question that a level could ask, with its cosine in place of a gain."""
    edges, length = state.bins.edges, np.linalg.norm(state.loss.gradient(state.y, state.scores))
    cosines = np.full(edges.shape, -np.inf)
    cosines[state.questions.feature, state.questions.cut] = terms.cosine() / (length or 1)

    def split(feature: int, cut: int) -> Split:
        return Split(feature, float(edges[feature, cut]), float(cosines[feature, cut]))

    return Offers(cosines, split, lambda *place: Cut(split(*place)))


@remembered
def losses(
    train: Dataset, test: Dataset, own: catboost.Settings, places: tuple[Place, ...]
) -> tuple[Floats, list[str]]:
    """By model, part and round: symmetric, ordinary, and the reader's if it differs. With notes."""
    if places:
        end = overrules.turn(train, BOOSTER, own, places, SETTINGS.rounds + 1)
        curves = losses(train, test, own, ())[0]
        yours = [scoring.by_round(end.state.model, [train, test])] if end.taken else []
        return np.array([*curves, *yours]), overrules.notes(places, end.taken)
    rival = xgboost.Settings(
        SETTINGS.rounds,
        RATE,
        train.loss,
        own.depth,
        SETTINGS.l2_leaf_reg,
        min_child_weight=0,
        max_bin=SETTINGS.border_count + 1,
        categorical=own.categorical,
    )
    models = catboost.fit(train.X, train.y, own), xgboost.fit(train.X, train.y, rival)
    return np.array([scoring.by_round(model, [train, test]) for model in models]), []
