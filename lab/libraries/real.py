"""Train scikit-learn, xgboost, lightgbm or catboost on one thread, with matching settings."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import Split, Tree
from lab.libraries.twin import Twin, converted

OURS_ALONE = (
    "rounds",
    "loss",
    "categorical",
    "seed",
    "proposal",
    "level_wise",
    "max_conflict_rate",
    "resample",
)


def shared(settings: Any) -> dict[str, Any]:
    """Most of our settings have the library's own names."""
    return {name: value for name, value in asdict(settings).items() if name not in OURS_ALONE}


def _classes(settings: Any, y: Floats) -> int:
    return len(np.unique(y)) if settings.loss in adaboost.FOR_CLASSES else 0


def sklearn_tree(estimator: Any, scale: float = 1.0) -> Tree:
    tree = estimator.tree_
    impurity = tree.impurity * tree.weighted_n_node_samples

    def read(node: int) -> tuple[Split, int, int] | float:
        left, right, value = (
            tree.children_left[node],
            tree.children_right[node],
            tree.value[node, 0],
        )
        if left < 0:
            return float(
                estimator.classes_[value.argmax()]
                if hasattr(estimator, "classes_")
                else scale * value[0]
            )
        gain = impurity[node] - impurity[left] - impurity[right]
        return Split(tree.feature[node], tree.threshold[node], gain), left, right

    return converted(0, read)


def adaboost_estimator(settings: adaboost.Settings) -> Any:
    ensemble, trees = import_module("sklearn.ensemble"), import_module("sklearn.tree")
    common = {
        "n_estimators": settings.rounds,
        "learning_rate": settings.learning_rate,
        "random_state": settings.seed,
    }
    if settings.loss in adaboost.FOR_CLASSES:
        return ensemble.AdaBoostClassifier(
            trees.DecisionTreeClassifier(max_depth=settings.max_depth or 1), **common
        )
    loss = "square" if settings.loss == "squared_error" else "linear"
    return ensemble.AdaBoostRegressor(
        trees.DecisionTreeRegressor(max_depth=settings.max_depth or 3), loss=loss, **common
    )


def train_adaboost(X: Floats, y: Floats, settings: adaboost.Settings) -> Twin:
    model = adaboost_estimator(settings).fit(X, y)
    rounds = [[sklearn_tree(estimator)] for estimator in model.estimators_]
    return Twin(model.predict_proba if _classes(settings, y) else model.predict, rounds)


def gbm_options(settings: gbm.Settings) -> dict[str, Any]:
    options = shared(settings) | {"random_state": settings.seed, "loss": settings.loss}
    return {
        name: own for name, own in options.items() if name != "alpha" or settings.loss != "log_loss"
    }


def train_gbm(X: Floats, y: Floats, settings: gbm.Settings) -> Twin:
    name = "GradientBoosting" + ("Classifier" if _classes(settings, y) else "Regressor")
    estimator = getattr(import_module("sklearn.ensemble"), name)
    model = estimator(n_estimators=settings.rounds, **gbm_options(settings)).fit(X, y)
    rounds = [
        [sklearn_tree(each, settings.learning_rate) for each in row] for row in model.estimators_
    ]
    return Twin(model.decision_function if _classes(settings, y) else model.predict, rounds)


def xgboost_options(settings: xgboost.Settings, classes: int) -> dict[str, Any]:
    objective = {0: "reg:squarederror", 2: "binary:logistic"}.get(classes, "multi:softprob")
    many = {"num_class": classes} if classes > 2 else {}
    return shared(settings) | many | {"objective": objective, "seed": settings.seed, "nthread": 1}


def train_xgboost(
    X: Floats, y: Floats, settings: xgboost.Settings
) -> tuple[Twin, list[Floats] | None]:
    """With "hist", also the library's bin edges, which come from a sketch of its own."""
    library, classes = import_module("xgboost"), _classes(settings, y)
    data = library.DMatrix(X, y, nthread=1)
    model = library.train(xgboost_options(settings, classes), data, settings.rounds)

    def tree(saved: dict[str, Any]) -> Tree:
        def read(node: int) -> tuple[Split, int, int] | float:
            number = float(np.float32(saved["split_conditions"][node]))
            if saved["left_children"][node] < 0:
                return number
            split = Split(
                saved["split_indices"][node],
                np.nextafter(number, -np.inf),
                saved["loss_changes"][node],
                bool(saved["default_left"][node]),
            )
            return split, saved["left_children"][node], saved["right_children"][node]

        return converted(0, read)

    saved = json.loads(model.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    twin = Twin(
        lambda new: model.predict(library.DMatrix(new), output_margin=True),
        _by_round(list(map(tree, saved)), classes),
    )
    if settings.tree_method != "hist":
        return twin, None
    starts, cuts = data.get_quantile_cut()
    own = np.split(cuts.astype(np.float64), starts[1:-1].astype(int))
    return twin, [np.nextafter(each[1:], -np.inf) for each in own]


def lightgbm_options(settings: lightgbm.Settings, classes: int) -> dict[str, Any]:
    objective = {0: "regression", 2: "binary"}.get(classes, "multiclass")
    many = {"num_class": classes} if classes > 2 else {}
    return (
        shared(settings)
        | many
        | {"objective": objective, "seed": settings.seed, "num_threads": 1, "verbose": -1}
    )


def train_lightgbm(X: Floats, y: Floats, settings: lightgbm.Settings) -> Twin:
    library, classes = import_module("lightgbm"), _classes(settings, y)
    data = library.Dataset(X, y, categorical_feature=list(settings.categorical))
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
    return Twin(lambda new: model.predict(new, raw_score=True), _by_round(trees, classes))


def catboost_options(settings: catboost.Settings, classes: int) -> dict[str, Any]:
    """What we do not build is switched off: random scores, bootstraps and combined categories."""
    options = shared(settings) | {
        "loss_function": {0: "RMSE", 2: "Logloss"}.get(classes, "MultiClass"),
        "iterations": settings.rounds,
        "random_seed": settings.seed,
        "bootstrap_type": "No",
        "random_strength": 0,
        "leaf_estimation_iterations": 1,
        "leaf_estimation_method": "Newton",
        "leaf_estimation_backtracking": "No",
        "thread_count": 1,
        "verbose": False,
        "allow_writing_files": False,
    }
    statistics = {
        "simple_ctr": ["Borders:CtrBorderCount=15:Prior=0.5"],
        "combinations_ctr": ["Borders"],
        "max_ctr_complexity": 1,
        "model_size_reg": 0,
    }
    return options | statistics if len(settings.categorical) else options


def catboost_pool(X: Floats, y: Floats | None, categorical: Sequence[int]) -> Any:
    table = X.astype(object) if len(categorical) else X
    for column in categorical:
        table[:, column] = np.nan_to_num(X[:, column], nan=-1).astype(int)
    return import_module("catboost").Pool(table, y, cat_features=list(categorical))


def train_catboost(
    X: Floats, y: Floats, settings: catboost.Settings, seen_as: Floats | None = None, **more: Any
) -> Twin:
    """With `seen_as`, columns that sort as X's do, the trees are read back in terms of those."""
    model = import_module("catboost").CatBoost(
        catboost_options(settings, _classes(settings, y)) | more
    )
    model.fit(pool := catboost_pool(X, y, settings.categorical))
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


def _by_round(trees: list[Tree], classes: int) -> list[list[Tree]]:
    size = classes if classes > 2 else 1
    return [trees[first : first + size] for first in range(0, len(trees), size)]
