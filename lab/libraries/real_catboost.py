"""Train catboost on one thread, with settings that match ours."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import catboost
from algorithms.boosting.catboost_settings import bootstrap_of
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import Tree
from lab.libraries.twin import Twin, count_classes, shared

# Left out at their defaults: naming one ends the automatic rate, and the other needs two classes.
UNSAID = ("l2_leaf_reg", "scale_pos_weight")


def catboost_options(settings: catboost.Settings, classes: int) -> dict[str, Any]:
    """What we do not build is switched off: combined categories, and the penalty on their size."""
    usual = catboost.Settings()
    options = {
        name: value
        for name, value in shared(settings).items()
        if value not in (None, "None") and (name not in UNSAID or value != getattr(usual, name))
    }
    if bootstrap_of(settings, classes) != "Bayesian":
        options.pop("bagging_temperature")
    options |= {
        "loss_function": {0: "RMSE", 2: "Logloss"}.get(classes, "MultiClass"),
        "iterations": settings.rounds,
        "random_seed": settings.seed,
        "thread_count": 1,
        "verbose": False,
        "allow_writing_files": False,
    }
    statistics = {"max_ctr_complexity": 1, "model_size_reg": 0}
    return options | statistics if len(settings.categorical) else options


def catboost_pool(
    X: Floats, y: Floats | None, categorical: Sequence[int], weights: Floats | None = None
) -> Any:
    table = X.astype(object) if len(categorical) else X
    for column in categorical:
        table[:, column] = np.nan_to_num(X[:, column], nan=-1).astype(int)
    return import_module("catboost").Pool(table, y, cat_features=list(categorical), weight=weights)


def train_catboost(
    X: Floats,
    y: Floats,
    settings: catboost.Settings,
    seen_as: Floats | None = None,
    weights: Floats | None = None,
    **more: Any,
) -> Twin:
    """With `seen_as`, columns that sort as X's do, the trees are read back in terms of those."""
    model = import_module("catboost").CatBoost(
        catboost_options(settings, count_classes(settings, y)) | more
    )
    model.fit(pool := catboost_pool(X, y, settings.categorical, weights))
    rounds = []
    if seen_as is not None:
        by_tree = zip(model.calc_leaf_indexes(pool).T, model.get_tree_leaf_counts(), strict=True)
        rounds = [
            [_from_leaves(seen_as, leaves, int(count).bit_length() - 1)]
            for leaves, count in by_tree
        ]
    return Twin(lambda new: model.predict(catboost_pool(new, None, settings.categorical)), rounds)


def _from_leaves(X: Floats, leaves: Ints, depth: int) -> Tree:
    """The library shows its questions only in a file, so find those that give its leaves' bits."""
    features, thresholds = [], []
    for level in range(depth):
        yes = leaves >> level & 1 == 1
        below = X[~yes].max(axis=0, initial=-np.inf)
        features.append(int(np.argmax(below < X[yes].min(axis=0, initial=np.inf))))
        thresholds.append(below[features[-1]])
    return SymmetricTree(
        np.array(features), np.array(thresholds), np.full(depth, np.nan), np.zeros(2**depth)
    ).unfolded()
