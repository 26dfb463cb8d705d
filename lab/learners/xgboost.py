"""XGBoost, beside the library."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from algorithms import encoding
from algorithms.boosting import xgboost
from lab.data.dataset import Dataset
from lab.learners.learner import (
    RATE,
    SHARE,
    Knob,
    Learner,
    Pace,
    Pairing,
    Stepper,
    every_knob,
    of_trees,
)
from lab.libraries import real_xgboost
from lab.libraries.twin import shared
from lab.stage.trees.questions import subjects
from lab.text import _


def _settings(knobs: Mapping[str, Any], data: Dataset, rounds: int) -> xgboost.Settings:
    return xgboost.Settings(rounds=rounds, loss=data.loss, categorical=data.categorical, **knobs)


def _begin(settings: xgboost.Settings, data: Dataset) -> Stepper:
    return Stepper(xgboost.start(data.X, data.y, settings), xgboost.step)


def _twin(settings: xgboost.Settings, data: Dataset, share_bins: bool) -> Pairing:
    X = xgboost.start(data.X, data.y, settings).X
    twin, edges = real_xgboost.train_xgboost(X, data.y, settings)
    return Pairing(
        Stepper(
            xgboost.start(data.X, data.y, settings, edges if share_bins else None), xgboost.step
        ),
        twin.scores(X),
        twin.rounds,
        subjects(data, encoding.learn(data.X, data.categorical, baseline=False).terms),
        draws=lambda _state: min(settings.subsample, settings.colsample_bytree) < 1,
        other_bins=settings.tree_method == "approx"
        or (settings.tree_method == "hist" and not share_bins),
    )


LEARNER = Learner(
    "xgboost",
    lambda _classes: _("XGBoost"),
    Pace.BY_ROUNDS,
    every_knob(
        xgboost.Settings(),
        learning_rate=RATE,
        max_depth=Knob(6, (1, 10)),
        reg_lambda=Knob(1.0, (0, 1e6)),
        reg_alpha=Knob(0.0, (0, 1e6)),
        gamma=Knob(0.0),
        min_child_weight=Knob(1.0, (0, 1e6)),
        subsample=SHARE,
        tree_method=Knob("hist", words=("hist", "approx", "exact")),
        max_bin=Knob(256, (2, 1_024)),
        colsample_bytree=replace(SHARE, usual=False),
        proposal=Knob("global", words=("global", "local"), usual=False),
    ),
    _settings,
    _begin,
    lambda own, data: of_trees(data, data.encoded_width, 2**own.max_depth, own.max_bin, 8),
    _twin,
    lambda settings, _data: ("xgboost", shared(settings) | {"random_state": settings.seed}),
    "xgboost",
)
