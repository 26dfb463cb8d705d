"""A contender's settings as a call to its real library."""

import textwrap
from typing import Any, NamedTuple

from lab.data.dataset import Dataset
from lab.learners.learner import Learner
from lab.text import _

UNSAID = ("thread_count", "allow_writing_files", "loss_function")  # the script's own business


class Estimator(NamedTuple):
    module: str
    family: str
    rounds: str = "n_estimators"


ESTIMATORS = {
    "decision_tree": Estimator("sklearn.tree", "DecisionTree", ""),
    "forest": Estimator("sklearn.ensemble", "RandomForest"),
    "adaboost": Estimator("sklearn.ensemble", "AdaBoost"),
    "gbm": Estimator("sklearn.ensemble", "GradientBoosting"),
    "xgboost": Estimator("xgboost", "XGB"),
    "lightgbm": Estimator("lightgbm", "LGBM"),
    "catboost": Estimator("catboost", "CatBoost", "iterations"),
}


def call(learner: Learner[Any], settings: Any, data: Dataset) -> str:
    """Python that makes an untrained `model`. It holds no word of the table."""
    name, options = learner.script(settings, data)
    (module, family, rounds), target = ESTIMATORS[name], options.pop("target", None)
    task, usual = "Classifier" if data.classes else "Regressor", vars(type(settings)())
    imports, given = [f"from {module} import {family}{task}"], {}
    if rounds:
        given[rounds] = str(settings.rounds)
    if name == "adaboost":
        imports.append(f"from sklearn.tree import DecisionTree{task}")
        given["estimator"] = f"DecisionTree{task}(max_depth={options['max_depth']})"
        options = {"learning_rate": options["learning_rate"], "random_state": options["seed"]}
    given |= {
        key: repr(value)
        for key, value in options.items()
        # CatBoost works out a rate of its own unless it is given one.
        if key == "learning_rate" or (key not in UNSAID and value != usual.get(key, ...))
    }
    arguments = ", ".join(f"{key}={value}" for key, value in given.items())
    wrapped = textwrap.wrap(arguments, 88, break_long_words=False, break_on_hyphens=False)
    lines = [f"model = {family}{task}(", *(f"    {each}" for each in wrapped), ")"]
    if target:
        imports.append("from sklearn.compose import TransformedTargetRegressor")
        lines += [
            "model = TransformedTargetRegressor(",
            f"    model, func=lambda y: (y - {target.origin!r}) / {target.unit!r},",
            f"    inverse_func=lambda y: y.astype(float) * {target.unit!r} + {target.origin!r},",
            ")",
        ]
    return "\n".join([*imports, "", *lines, *[f"# {_feeding(name)}"] * bool(data.categorical)])


def _feeding(name: str) -> str:
    if name == "catboost":
        return _("Name the columns of categories in fit(X, y, cat_features=[...]).")
    if name in ("xgboost", "lightgbm"):
        return _('Give each column of categories the type "category" first.')
    return _("Turn categories into indicators first, as pandas.get_dummies does.")
