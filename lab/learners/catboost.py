"""CatBoost, beside the library."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.boosting import catboost
from algorithms.boosting.catboost_settings import BALANCES, BOOTSTRAPS, SHARES, TWO_CLASS_STEPS
from algorithms.boosting.category_columns import MOST_TARGETS, PRIORS, Column
from algorithms.trees.tally import BLOCK, KEPT
from algorithms.trees.tree import Split
from lab.data.dataset import Dataset, Feature
from lab.learners.learner import (
    RATE,
    SECOND_CLASS,
    SHARE,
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
    """A knob that does not apply to this table, or beside the other knobs, is left out."""
    classes, balance = len(set(data.y)) if data.classes else 0, knobs["auto_class_weights"]
    balance = balance if classes and balance != "None" else None
    own = {
        "subsample": knobs["subsample"] if knobs["bootstrap_type"] in SHARES else None,
        "leaf_estimation_iterations": knobs["leaf_estimation_iterations"]
        or (TWO_CLASS_STEPS if classes == 2 else 1),
        "scale_pos_weight": knobs["scale_pos_weight"] if classes == 2 and not balance else 1.0,
        "auto_class_weights": balance,
    }
    return catboost.Settings(
        rounds=rounds, loss=data.loss, categorical=data.categorical, **{**knobs, **own}
    )


def _begin(settings: catboost.Settings, data: Dataset) -> Stepper:
    return Stepper(catboost.start(data.X, data.y, settings), catboost.step)


def _footprint(settings: catboost.Settings, data: Dataset) -> Footprint:
    statistics = len(PRIORS) * min(max(data.outputs - 1, 1), MOST_TARGETS) + 1
    each = max(statistics, min(settings.one_hot_max_size, 255))
    prefixes = 2 * np.log2(len(data.y)) if settings.boosting_type == "Ordered" else 1
    width, tallies = len(data.features) + len(data.categorical) * (each - 1), 2 * data.outputs + 4
    work, whole = of_trees(
        data, width, 2**settings.depth, settings.border_count + 1, tallies * prefixes
    )
    # Past a limit the sums are not kept, but made for a block of columns at a time.
    return Footprint(work, min(whole, 8 * len(data.y) * width + KEPT + 4 * (BLOCK + whole / width)))


def _twin(settings: catboost.Settings, data: Dataset, share_bins: bool) -> Pairing:
    """The library is given our statistics as plain columns, and our order of the rows.

    It cannot be given our draws, so both go without: no noise, no bootstrap, and every column.
    """
    settings = replace(settings, random_strength=0, bootstrap_type="No", subsample=None, rsm=1)
    first: catboost.State = (ours := _begin(settings, data)).first
    given = first.bins.codes.T.astype(np.float64) if share_bins else first.X
    plain = replace(settings, categorical=(), has_time=True)
    twin = real_catboost.train_catboost(given, data.y[first.order], plain, seen_as=first.X)
    return Pairing(
        ours,
        twin.scores(given),
        twin.rounds,
        [subject(data.features[part.source], part) for part in first.columns.parts],
        trees=lambda record: [record.trees[0].unfolded()],
        other_bins=not share_bins,
        peeks=lambda state: bool(state.prefixes and state.y.ndim == 2 and state.model.rounds),
        scored=_scored,
    )


def subject(feature: Feature, part: Column) -> Subject:
    if part.lookup is None:
        return Subject(feature, part.level)
    name = _("statistic of {column}") if part.prior else _("frequency of {column}")
    return Subject(Feature(name.format(column=feature.name)))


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
    if not (same and np.isfinite(state.bins.edges[split.feature, cut])):
        return split
    place = state.questions.place(split.feature, cut)
    return split._replace(gain=float(catboost.judge(state.settings)(terms)[place]))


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
        learning_rate=replace(RATE, default=0.05),
        depth=Knob(6, (1, 8)),
        l2_leaf_reg=Knob(3.0, (0, 1e6)),
        boosting_type=Knob("Plain", words=("Plain", "Ordered")),
        score_function=Knob("Cosine", words=("Cosine", "L2"), usual=False),
        border_count=Knob(254, (1, 1_023), usual=False),
        one_hot_max_size=Knob(2, (0, 255), usual=False),
        random_strength=Knob(1.0, (0, 100), usual=False),
        bootstrap_type=Knob("MVS", words=BOOTSTRAPS, usual=False),
        subsample=replace(SHARE, default=SHARES["MVS"], usual=False),
        bagging_temperature=Knob(1.0, (0, 10), usual=False),
        rsm=replace(SHARE, usual=False),
        leaf_estimation_iterations=Knob(
            0,
            (0, 100),
            usual=False,
            help=lambda: _("0 takes ten steps for two classes, and otherwise one."),
        ),
        scale_pos_weight=SECOND_CLASS,
        auto_class_weights=Knob("None", words=tuple(BALANCES), usual=False),
    ),
    _settings,
    _begin,
    _footprint,
    _twin,
    _script,
    "catboost",
)
