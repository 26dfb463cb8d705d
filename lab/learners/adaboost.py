"""AdaBoost, beside scikit-learn's."""

from collections.abc import Mapping
from typing import Any

from algorithms.boosting import adaboost
from lab.data.dataset import Dataset
from lab.learners.gbm import encoded_subjects
from lab.learners.learner import (
    RATE,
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
from lab.libraries.twin import shared
from lab.text import _

RESAMPLE = {"auto": None, "yes": True, "no": False}


def _settings(knobs: Mapping[str, Any], data: Dataset, rounds: int) -> adaboost.Settings:
    own = {**knobs, "resample": RESAMPLE[knobs["resample"]]}
    loss = data.loss if data.classes else "absolute_error"
    return adaboost.Settings(rounds=rounds, loss=loss, categorical=data.categorical, **own)


def _knobs_of(settings: adaboost.Settings) -> dict[str, Any]:
    word = next(word for word, value in RESAMPLE.items() if value is settings.resample)
    return vars(settings) | {"resample": word, "max_depth": settings.limits.max_depth or 0}


def _begin(settings: adaboost.Settings, data: Dataset) -> Stepper:
    return Stepper(adaboost.start(data.X, data.y, settings), adaboost.step)


def _twin(settings: adaboost.Settings, data: Dataset, _share_bins: bool) -> Pairing:
    ours = _begin(settings, data)
    twin = real_sklearn.train_adaboost(ours.first.X, data.y, settings)
    return Pairing(
        ours,
        twin.scores(ours.first.X),
        twin.rounds,
        encoded_subjects(data),
        lambda state: (state.model.predict_proba if data.classes else state.model.predict)(data.X),
        lambda record: [record.tree],
        lambda state: adaboost.resamples(state) or not data.classes,  # the library then draws
    )


LEARNER = Learner(
    "adaboost",
    lambda _classes: _("AdaBoost"),
    Pace.BY_ROUNDS,
    every_knob(
        adaboost.Settings(),
        learning_rate=Knob(1.0, RATE.ends),
        max_depth=depth_knob(2, 8),
        resample=Knob("auto", words=tuple(RESAMPLE), usual=False),
    ),
    _settings,
    _begin,
    lambda _settings, data: of_trees(data, data.encoded_width, 0, 0, 0),
    _twin,
    lambda settings, _data: (
        "adaboost",
        shared(settings)
        | {
            "max_depth": settings.limits.max_depth,
            "seed": settings.seed,
            "resample": settings.resample,
        },
    ),
    knobs_of=_knobs_of,
)
