"""XGBoost, beside the library."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from algorithms.boosting import xgboost
from lab.data.dataset import Dataset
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
    depth_knob,
    every_knob,
    of_trees,
)
from lab.libraries import real_xgboost
from lab.stage.trees.questions import subjects
from lab.text import _


def _settings(knobs: Mapping[str, Any], data: Dataset, rounds: int) -> xgboost.Settings:
    own = xgboost.Settings(rounds=rounds, loss=data.loss, categorical=data.categorical, **knobs)
    return own if len(data.classes) == 2 else replace(own, scale_pos_weight=1.0)


def _footprint(settings: xgboost.Settings, data: Dataset) -> Footprint:
    width = data.encoded_width if settings.sorts else len(data.features)
    # A deep level's histograms are made a few at a time.
    return of_trees(data, width, 2 ** min(settings.max_depth or 8, 8), settings.max_bin, 4)


def _begin(settings: xgboost.Settings, data: Dataset) -> Stepper:
    return Stepper(xgboost.start(data.X, data.y, settings), xgboost.step)


def _twin(settings: xgboost.Settings, data: Dataset, share_bins: bool) -> Pairing:
    X = xgboost.start(data.X, data.y, settings).X
    twin, edges = real_xgboost.train_xgboost(X, data.y, settings)
    return Pairing(
        Stepper(
            xgboost.start(data.X, data.y, settings, None, edges if share_bins else None),
            xgboost.step,
        ),
        twin.scores(X),
        twin.rounds,
        subjects(data, xgboost.encoded(data.X, settings).terms),
        draws=lambda _state: settings.draws,
        other_bins=settings.tree_method == "approx"
        or (settings.tree_method == "hist" and not share_bins),
    )


def _script(settings: xgboost.Settings, _data: Dataset) -> tuple[str, dict[str, Any]]:
    """The library's exact search takes no categories, and there we make indicators too."""
    own = {"enable_categorical": not settings.sorts, "random_state": settings.seed}
    return "xgboost", real_xgboost.named_alike(settings) | own


LEARNER = Learner(
    "xgboost",
    lambda _classes: _("XGBoost"),
    Pace.BY_ROUNDS,
    every_knob(
        xgboost.Settings(),
        learning_rate=RATE,
        max_depth=depth_knob(6, 20),
        reg_lambda=Knob(1.0, (0, 1e6)),
        reg_alpha=Knob(0.0, (0, 1e6)),
        gamma=Knob(0.0),
        min_child_weight=Knob(1.0, (0, 1e6)),
        subsample=SHARE,
        tree_method=Knob("hist", words=("hist", "approx", "exact")),
        max_bin=Knob(256, (2, 1_024)),
        colsample_bytree=replace(SHARE, usual=False),
        colsample_bylevel=replace(SHARE, usual=False),
        colsample_bynode=replace(SHARE, usual=False),
        scale_pos_weight=SECOND_CLASS,
        max_cat_to_onehot=Knob(4, (1, 1_000), usual=False),
        max_cat_threshold=Knob(64, (1, 1_000), usual=False),
        proposal=Knob(
            "global",
            words=("global", "local"),
            usual=False,
            help=lambda: _("From the paper. Today’s library has no such setting."),
        ),
    ),
    _settings,
    _begin,
    _footprint,
    _twin,
    _script,
    "xgboost",
    step_together=xgboost.step_together,
)
