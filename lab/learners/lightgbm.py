"""LightGBM, beside the library."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.boosting import lightgbm
from lab.data.dataset import Dataset
from lab.learners.learner import (
    RATE,
    SECOND_CLASS,
    SHARE,
    Knob,
    Learner,
    Pace,
    Pairing,
    Stepper,
    every_knob,
    of_trees,
)
from lab.libraries import real_lightgbm
from lab.libraries.twin import shared
from lab.stage.trees.questions import subjects
from lab.text import _

LIBRARY = lightgbm.Settings()
AT_LEAST_ONE = "min_data_in_bin", "max_cat_to_onehot", "max_cat_threshold", "min_data_per_group"


def for_table(settings: lightgbm.Settings, data: Dataset) -> lightgbm.Settings:
    """The library's 20 rows a leaf would leave a small table unsplit. What was set stays."""
    least = int(np.clip(len(data.y) // 20, 1, LIBRARY.min_data_in_leaf))
    smaller: dict[str, Any] = {
        "min_data_in_leaf": least,
        "min_data_in_bin": min(least, LIBRARY.min_data_in_bin),
        "min_data_per_group": 5 * least,
        "cat_smooth": least / 2,
    }
    unset = {
        name: own for name, own in smaller.items() if vars(settings)[name] == vars(LIBRARY)[name]
    }
    return replace(settings, loss=data.loss, **unset)


def _settings(knobs: Mapping[str, Any], data: Dataset, rounds: int) -> lightgbm.Settings:
    """Of two knobs that the library refuses together, the switch wins."""
    if knobs.get("is_unbalance") or len(data.classes) != 2:
        knobs = {**knobs, "scale_pos_weight": 1.0}
    if knobs.get("data_sample_strategy") == "goss":
        knobs = {**knobs, "bagging_freq": 0}
    return for_table(lightgbm.Settings(rounds=rounds, categorical=data.categorical, **knobs), data)


def _begin(settings: lightgbm.Settings, data: Dataset) -> Stepper:
    return Stepper(lightgbm.start(data.X, data.y, settings), lightgbm.step)


def _draws(state: lightgbm.State) -> bool:
    drawn = lightgbm.sampled_derivatives(state)[0]
    return drawn.columns is not None or len(drawn.rows) < len(state.y)


def _twin(settings: lightgbm.Settings, data: Dataset, _share_bins: bool) -> Pairing:
    twin = real_lightgbm.train_lightgbm(data.X, data.y, settings)
    return Pairing(
        _begin(settings, data),
        twin.scores(data.X),
        twin.rounds,
        subjects(data),
        draws=_draws,
    )


LEARNER = Learner(
    "lightgbm",
    lambda _classes: _("LightGBM"),
    Pace.BY_ROUNDS,
    every_knob(
        LIBRARY,
        learning_rate=RATE,
        num_leaves=Knob(31, (2, 255)),
        max_bin=Knob(255, (2, 1_023)),
        data_sample_strategy=Knob("bagging", words=("bagging", "goss")),
        top_rate=Knob(0.2, (0.01, 0.5)),
        other_rate=Knob(0.1, (0.01, 0.5)),
        max_conflict_rate=Knob(
            0.0, (0, 0.5), help=lambda: _("From the paper. Today’s library has no such setting.")
        ),
        feature_fraction=SHARE,
        bagging_fraction=replace(
            SHARE, usual=False, help=lambda: _("Used only when bagging_freq is above 0.")
        ),
        bagging_freq=Knob(0, (0, 100), usual=False),
        scale_pos_weight=SECOND_CLASS,
        max_depth=Knob(-1, (-1, 255), usual=False, help=lambda: _("−1 and 0 set no limit.")),
        level_wise=Knob(
            False,
            usual=False,
            help=lambda: _("Ours, for comparison. The library always grows leaf-wise."),
        ),
        **{name: Knob(vars(LIBRARY)[name], (1, 1e6), usual=False) for name in AT_LEAST_ONE},
    ),
    _settings,
    _begin,
    lambda own, data: of_trees(data, len(data.features), own.num_leaves, own.max_bin, 3),
    _twin,
    lambda settings, _data: ("lightgbm", shared(settings) | {"random_state": settings.seed}),
    "lightgbm",
    step_together=lightgbm.step_together,
)
