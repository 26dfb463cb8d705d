"""Train lightgbm on one thread, with settings that match ours."""

from importlib import import_module
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import lightgbm
from algorithms.trees.tree import Split
from lab.libraries.twin import Twin, by_round, converted, count_classes, shared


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

    def read(node: dict[str, Any]) -> tuple[Split, Any, Any] | float:
        if "leaf_value" in node:
            return float(node["leaf_value"])
        if node["decision_type"] == "==":
            members = np.array(str(node["threshold"]).split("||"), dtype=np.float64)
            split = Split(node["split_feature"], np.nan, node["split_gain"], False, members)
        else:
            missing_left = (
                node["default_left"] if node["missing_type"] == "NaN" else node["threshold"] >= 0
            )
            split = Split(
                node["split_feature"], node["threshold"], node["split_gain"], missing_left
            )
        return split, node["left_child"], node["right_child"]

    trees = [converted(each["tree_structure"], read) for each in model.dump_model()["tree_info"]]
    return Twin(lambda new: model.predict(new, raw_score=True), by_round(trees, classes))
