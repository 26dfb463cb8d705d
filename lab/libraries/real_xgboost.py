"""Train xgboost on one thread, with settings that match ours."""

import json
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import xgboost
from algorithms.trees.categories import every_level
from algorithms.trees.tree import LEAF, Split, Tree
from lab.libraries.twin import Twin, converted, count_classes, shared
from lab.models import xgboost as reader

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
    saved = reader.read(json.loads(model.save_raw("json")))
    rounds = [[_as_ours(tree, X) for tree in trees] for trees in saved.trees]
    twin = Twin(lambda new: model.predict(matrix(new), output_margin=True), rounds)
    if settings.tree_method != "hist":
        return twin, None
    starts, cuts = data.get_quantile_cut()
    own = np.split(cuts.astype(np.float64), starts[1:-1].astype(int))
    return twin, [np.nextafter(each[1:], -np.inf) for each in own]


def _as_ours(tree: Tree, X: Floats) -> Tree:
    """Our learner's members are the side without the missing values, which have no code in X."""

    def read(node: int) -> tuple[Split, int, int] | float:
        if tree.feature[node] == LEAF:
            return float(tree.value[node])
        split, (left, right) = tree.split(node), tree.children(node)
        if split.members is None or not split.missing_left:
            return split, left, right
        others = np.setdiff1d(every_level(X[:, split.feature]), split.members)
        return split._replace(members=others, missing_left=False), right, left

    return converted(0, read) if tree.members else tree
