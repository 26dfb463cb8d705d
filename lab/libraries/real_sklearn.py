"""Train scikit-learn's trees and boosters, with settings that match ours."""

from dataclasses import asdict
from importlib import import_module
from typing import Any

from algorithms import decision_tree, forest
from algorithms.arrays import Floats
from algorithms.boosting import adaboost, gbm
from algorithms.trees.tree import Split, Tree
from lab.libraries.twin import Twin, converted, count_classes, shared


def estimator_for(module: str, family: str, classes: int) -> Any:
    name = family + ("Classifier" if classes else "Regressor")
    return getattr(import_module(f"sklearn.{module}"), name)


def sklearn_tree(estimator: Any, scale: float = 1.0) -> Tree:
    tree = estimator.tree_
    impurity = tree.impurity * tree.weighted_n_node_samples

    def read(node: int) -> tuple[Split, int, int] | float:
        left = tree.children_left[node]
        right = tree.children_right[node]
        value = tree.value[node, 0]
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
    classifies = settings.loss in adaboost.FOR_CLASSES
    options: dict[str, Any] = {
        "n_estimators": settings.rounds,
        "learning_rate": settings.learning_rate,
        "random_state": settings.seed,
    }
    if not classifies:
        options["loss"] = "square" if settings.loss == "squared_error" else "linear"
    tree = estimator_for("tree", "DecisionTree", classifies)(max_depth=settings.limits.max_depth)
    return estimator_for("ensemble", "AdaBoost", classifies)(tree, **options)


def train_adaboost(X: Floats, y: Floats, settings: adaboost.Settings) -> Twin:
    model = adaboost_estimator(settings).fit(X, y)
    rounds = [[sklearn_tree(estimator)] for estimator in model.estimators_]
    return Twin(model.predict_proba if count_classes(settings, y) else model.predict, rounds)


def gbm_options(settings: gbm.Settings) -> dict[str, Any]:
    options = shared(settings) | {"random_state": settings.seed, "loss": settings.loss}
    return {
        name: own for name, own in options.items() if name != "alpha" or settings.loss != "log_loss"
    }


def train_gbm(X: Floats, y: Floats, settings: gbm.Settings, weights: Floats | None = None) -> Twin:
    estimator = estimator_for("ensemble", "GradientBoosting", count_classes(settings, y))
    model = estimator(n_estimators=settings.rounds, **gbm_options(settings)).fit(X, y, weights)
    rounds = [
        [sklearn_tree(each, settings.learning_rate) for each in row] for row in model.estimators_
    ]
    return Twin(model.decision_function if count_classes(settings, y) else model.predict, rounds)


def with_shares(estimator: Any) -> Tree:
    """For classes, a node answers with each class's share, and not with the commonest."""
    tree, theirs, nodes = sklearn_tree(estimator), estimator.tree_, [0]
    if not hasattr(estimator, "classes_"):
        return tree
    for node in nodes:  # level by level, as ours are numbered
        if theirs.children_left[node] >= 0:
            nodes += theirs.children_left[node], theirs.children_right[node]
    return tree.with_values(theirs.value[nodes, 0])


def tree_options(settings: decision_tree.Settings) -> dict[str, Any]:
    return shared(settings) | {"random_state": settings.seed}


def forest_options(settings: forest.Settings) -> dict[str, Any]:
    return shared(settings) | asdict(settings.limits) | {"random_state": settings.seed}


def train_tree(X: Floats, y: Floats, settings: decision_tree.Settings) -> Twin:
    classes = count_classes(settings, y)
    model = estimator_for("tree", "DecisionTree", classes)(**tree_options(settings)).fit(X, y)
    return Twin(model.predict_proba if classes else model.predict, [[with_shares(model)]])


def train_forest(X: Floats, y: Floats, settings: forest.Settings) -> Twin:
    classes = count_classes(settings, y)
    estimator = estimator_for("ensemble", "RandomForest", classes)
    model = estimator(settings.rounds, **forest_options(settings)).fit(X, y)
    rounds = [[with_shares(each)] for each in model.estimators_]
    return Twin(model.predict_proba if classes else model.predict, rounds)
