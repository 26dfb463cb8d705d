"""A booster's settings as a call to its real library."""

import textwrap
from typing import Any

from lab.data.dataset import Dataset
from lab.learners.learner import Learner

ESTIMATORS = {
    "adaboost": ("sklearn.ensemble", "AdaBoost"),
    "gbm": ("sklearn.ensemble", "GradientBoosting"),
    "xgboost": ("xgboost", "XGB"),
    "lightgbm": ("lightgbm", "LGBM"),
    "catboost": ("catboost", "CatBoost"),
}


def call(learner: Learner[Any], settings: Any, data: Dataset) -> str:
    """Python that makes an untrained `model`. It holds no word of the table."""
    name, options = learner.script(settings, data)
    (module, family), task = ESTIMATORS[name], "Classifier" if data.classes else "Regressor"
    imports = [f"from {module} import {family}{task}"]
    given = {key: repr(value) for key, value in options.items()}
    if name == "adaboost":
        imports.append(f"from sklearn.tree import DecisionTree{task}")
        given = {
            "estimator": f"DecisionTree{task}(max_depth={given['max_depth']})",
            "learning_rate": given["learning_rate"],
            "random_state": given["seed"],
        }
    if "iterations" not in given:
        given = {"n_estimators": str(settings.rounds)} | given
    arguments = ", ".join(f"{key}={value}" for key, value in given.items())
    lines = textwrap.wrap(arguments, 88, break_long_words=False, break_on_hyphens=False)
    return "\n".join([*imports, "", f"model = {family}{task}(", *(f"    {n}" for n in lines), ")"])
