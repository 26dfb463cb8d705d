"""CatBoost, beside the library."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.boosting import catboost
from algorithms.boosting.category_columns import MOST_CLASSES
from algorithms.trees.tree import Split
from lab.data.dataset import Dataset, Feature
from lab.learners.learner import (
    RATE,
    Footprint,
    Knob,
    Learner,
    Pace,
    Pairing,
    Stepper,
    every_knob,
    of_trees,
)
from lab.libraries import real_catboost
from lab.stage.trees.questions import Subject
from lab.text import _


def _settings(knobs: Mapping[str, Any], data: Dataset, rounds: int) -> catboost.Settings:
    return catboost.Settings(rounds=rounds, loss=data.loss, categorical=data.categorical, **knobs)


def _begin(settings: catboost.Settings, data: Dataset) -> Stepper:
    return Stepper(catboost.start(data.X, data.y, settings), catboost.step)


def _footprint(settings: catboost.Settings, data: Dataset) -> Footprint:
    each = max(min(data.outputs, MOST_CLASSES), min(settings.one_hot_max_size - 1, 255))
    prefixes = 2 * np.log2(len(data.y)) if settings.boosting_type == "Ordered" else 1
    width, tallies = len(data.features) + len(data.categorical) * (each - 1), 2 * data.outputs + 4
    return of_trees(data, width, 2**settings.depth, settings.border_count + 1, tallies * prefixes)


def _twin(settings: catboost.Settings, data: Dataset, share_bins: bool) -> Pairing:
    """The library is given our statistics as plain columns, and our order of the rows."""
    first: catboost.State = (ours := _begin(settings, data)).first
    given = first.bins.codes.T.astype(np.float64) if share_bins else first.X
    plain = replace(settings, categorical=(), has_time=True)
    twin = real_catboost.train_catboost(given, data.y[first.order], plain, seen_as=first.X)
    subjects = [
        Subject(Feature(_("statistic of {column}").format(column=data.features[part.source].name)))
        if part.lookup
        else Subject(data.features[part.source], part.level)
        for part in first.columns.parts
    ]
    return Pairing(
        ours,
        twin.scores(given),
        twin.rounds,
        subjects,
        trees=lambda record: [record.trees[0].unfolded()],
        other_bins=not share_bins,
        scored=_scored,
    )


def _scored(state: catboost.State, record: catboost.Round, node: int, split: Split) -> Split:
    """The library reports no scores, so score its question as we would, if it is among ours."""
    tree, score, level = record.trees[0], catboost.scorer(state), (node + 1).bit_length() - 1
    leaves = tree.apply(state.X)
    terms = [
        score(leaves >> max(len(tree.features) - n, 0), n)
        for n in range(min(level, len(tree.features)) + 1)
    ][-1]
    cut, column = (
        int(state.bins.edges[split.feature].searchsorted(split.threshold)),
        state.X[:, split.feature],
    )
    same = np.array_equal(column > split.threshold, state.bins.codes[split.feature] > cut)
    return (
        split._replace(gain=float(catboost.judge(state.settings)(terms)[split.feature, cut]))
        if same
        else split
    )


def _script(settings: catboost.Settings, data: Dataset) -> tuple[str, dict[str, Any]]:
    return "catboost", real_catboost.catboost_options(
        settings, len(set(data.y)) if data.classes else 0
    )


LEARNER = Learner(
    "catboost",
    lambda _classes: _("CatBoost"),
    Pace.BY_ROUNDS,
    every_knob(
        catboost.Settings(),
        learning_rate=RATE,
        depth=Knob(6, (1, 8)),
        l2_leaf_reg=Knob(3.0, (0, 1e6)),
        boosting_type=Knob("Plain", words=("Plain", "Ordered")),
        score_function=Knob("Cosine", words=("Cosine", "L2"), usual=False),
        border_count=Knob(254, (1, 1_023), usual=False),
        one_hot_max_size=Knob(2, (0, 255), usual=False),
    ),
    _settings,
    _begin,
    _footprint,
    _twin,
    _script,
    "catboost",
)
