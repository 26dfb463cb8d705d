"""Train xgboost on one thread, with settings that match ours."""

import json
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import xgboost
from algorithms.trees.categories import every_level
from algorithms.trees.tree import Split, Tree
from lab.libraries.twin import Twin, by_round, converted, count_classes, shared

NEVER_REACHED = 1_000  # levels


def named_alike(settings: xgboost.Settings) -> dict[str, Any]:
    """The library's exact search must be given a depth."""
    unlimited = settings.tree_method == "exact" and not settings.max_depth
    return shared(settings) | ({"max_depth": NEVER_REACHED} if unlimited else {})


def xgboost_options(settings: xgboost.Settings, classes: int) -> dict[str, Any]:
    objective = {0: "reg:squarederror", 2: "binary:logistic"}.get(classes, "multi:softprob")
    many = {"num_class": classes} if classes > 2 else {}
    own = {"objective": objective, "seed": settings.seed, "nthread": 1}
    return named_alike(settings) | many | own


def train_xgboost(
    X: Floats, y: Floats, settings: xgboost.Settings, weights: Floats | None = None
) -> tuple[Twin, list[Floats] | None]:
    """With "hist", also the library's bin edges, which come from a sketch of its own."""
    library, classes = import_module("xgboost"), count_classes(settings, y)
    grouped = () if settings.sorts else settings.categorical
    kinds = ["c" if column in grouped else "q" for column in range(X.shape[1])]
    matrix = partial(library.DMatrix, feature_types=kinds, enable_categorical=True, nthread=1)
    data = matrix(X, y, weight=weights)
    model = library.train(xgboost_options(settings, classes), data, settings.rounds)

    def tree(saved: dict[str, Any]) -> Tree:
        def read(node: int) -> tuple[Split, int, int] | float:
            number = float(np.float32(saved["split_conditions"][node]))
            if saved["left_children"][node] < 0:
                return number
            left, right = saved["left_children"][node], saved["right_children"][node]
            if saved["split_type"][node]:
                split, swapped = _grouping(saved, node, X)
                return (split, right, left) if swapped else (split, left, right)
            split = Split(
                saved["split_indices"][node],
                np.nextafter(number, -np.inf),
                saved["loss_changes"][node],
                bool(saved["default_left"][node]),
            )
            return split, left, right

        return converted(0, read)

    saved = json.loads(model.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    twin = Twin(
        lambda new: model.predict(matrix(new), output_margin=True),
        by_round(list(map(tree, saved)), classes),
    )
    if settings.tree_method != "hist":
        return twin, None
    starts, cuts = data.get_quantile_cut()
    own = np.split(cuts.astype(np.float64), starts[1:-1].astype(int))
    return twin, [np.nextafter(each[1:], -np.inf) for each in own]


def _grouping(saved: dict[str, Any], node: int, X: Floats) -> tuple[Split, bool]:
    """Our members are the side without the missing values. Also whether that is its right side."""
    place, feature = saved["categories_nodes"].index(node), saved["split_indices"][node]
    first = saved["categories_segments"][place]
    right = np.array(saved["categories"][first : first + saved["categories_sizes"][place]], float)
    swapped = bool(saved["default_left"][node])
    members = right if swapped else np.setdiff1d(every_level(X[:, feature]), right)
    return Split(feature, np.nan, saved["loss_changes"][node], False, members), swapped
