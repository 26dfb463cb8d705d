"""Gradient boosting, beside scikit-learn's."""

from collections.abc import Mapping
from typing import Any

from algorithms import encoding
from algorithms.boosting import gbm
from lab.data.dataset import Dataset
from lab.learners.learner import (
    RATE,
    SHARE,
    Knob,
    Learner,
    Pace,
    Pairing,
    Stepper,
    depth_knob,
    every_knob,
    of_trees,
)
from lab.libraries import real_sklearn
from lab.stage.trees.questions import Subject, subjects
from lab.text import _

FOR_NUMBERS = tuple(loss for loss in gbm.LOSSES if loss != "log_loss")


def limit_knobs(depth: int, deepest: int) -> dict[str, Knob]:
    """For every learner that takes scikit-learn's limits on a tree."""
    return {
        "max_depth": depth_knob(depth, deepest),
        "min_samples_leaf": Knob(1, (1, 1e6), usual=not depth),
        "min_samples_split": Knob(2, (2, 1e6), usual=False),
        "max_features": Knob(1.0, (0.01, 1), usual=False),
    }


def limits(knobs: Mapping[str, Any]) -> dict[str, Any]:
    """A knob cannot hold None, which is scikit-learn's word for no limit."""
    share = None if knobs["max_features"] == 1 else knobs["max_features"]
    return {**knobs, "max_depth": knobs["max_depth"] or None, "max_features": share}


def limits_undone(settings: Any) -> dict[str, Any]:
    return vars(settings) | {"max_depth": settings.max_depth or 0}


def encoded_subjects(data: Dataset) -> list[Subject]:
    """What trees ask about once categories have become indicators."""
    return subjects(data, encoding.learn(data.X, data.categorical, baseline=False).terms)


def _settings(knobs: Mapping[str, Any], data: Dataset, rounds: int) -> gbm.Settings:
    own = {**limits(knobs), "loss": data.loss if data.classes else knobs["loss"]}
    return gbm.Settings(rounds=rounds, categorical=data.categorical, **own)


def _begin(settings: gbm.Settings, data: Dataset) -> Stepper:
    return Stepper(gbm.start(data.X, data.y, settings), gbm.step)


def _twin(settings: gbm.Settings, data: Dataset, _share_bins: bool) -> Pairing:
    ours = _begin(settings, data)
    twin = real_sklearn.train_gbm(ours.first.X, data.y, settings)
    return Pairing(
        ours,
        twin.scores(ours.first.X),
        twin.rounds,
        encoded_subjects(data),
        draws=lambda _state: settings.subsample < 1 or settings.max_features is not None,
    )


LEARNER = Learner(
    "gbm",
    lambda _classes: _("GBM"),
    Pace.BY_ROUNDS,
    every_knob(
        gbm.Settings(),
        learning_rate=RATE,
        **limit_knobs(3, 8),
        subsample=SHARE,
        loss=Knob("squared_error", words=FOR_NUMBERS, usual=False),
        alpha=Knob(0.9, (0.01, 0.99), usual=False),
    ),
    _settings,
    _begin,
    lambda _settings, data: of_trees(data, data.encoded_width, 0, 0, 0),
    _twin,
    lambda settings, _data: ("gbm", real_sklearn.gbm_options(settings)),
    knobs_of=limits_undone,
)
