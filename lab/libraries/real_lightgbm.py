"""Train lightgbm on one thread, with settings that match ours."""

from importlib import import_module
from typing import Any

from algorithms.arrays import Floats
from algorithms.boosting import lightgbm
from lab.libraries.twin import Twin, count_classes, shared
from lab.models import lightgbm as reader


def lightgbm_options(settings: lightgbm.Settings, classes: int) -> dict[str, Any]:
    objective = {0: "regression", 2: "binary"}.get(classes, "multiclass")
    many = {"num_class": classes} if classes > 2 else {}
    return (
        shared(settings)
        | many
        | {"objective": objective, "seed": settings.seed, "num_threads": 1, "verbose": -1}
    )


def train_lightgbm(
    X: Floats, y: Floats, settings: lightgbm.Settings, weights: Floats | None = None
) -> Twin:
    library, classes = import_module("lightgbm"), count_classes(settings, y)
    data = library.Dataset(X, y, weight=weights, categorical_feature=list(settings.categorical))
    model = library.train(lightgbm_options(settings, classes), data, settings.rounds)
    saved = reader.read(model.model_to_string())
    return Twin(lambda new: model.predict(new, raw_score=True), saved.trees)
