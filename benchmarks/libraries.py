"""Train a real library and do nothing else, so that the clock sees only the library."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from algorithms import encoding
from algorithms.arrays import Floats, Labels
from lab.data.dataset import Dataset
from lab.libraries import real_catboost, real_lightgbm, real_sklearn, real_xgboost

Answers = Callable[[Any], Floats]  # numbers, or the chances of classes


@dataclass(frozen=True, eq=False)
class Job:
    X: Any  # as the library takes it
    y: Labels
    categorical: tuple[int, ...]
    classes: int
    settings: Any  # ours, to be matched
    defaults: bool = False  # or else only the loss is matched
    watched: tuple[Any, Floats] | None = None  # rows to score after every round
    threads: int = 1

    def options(self, matching: dict[str, Any]) -> dict[str, Any]:
        kept = ("objective", "num_class", "loss_function", "verbose", "allow_writing_files")
        return {name: own for name, own in matching.items() if name in kept or not self.defaults}

    @property
    def rounds(self) -> int:
        return 100 if self.defaults else int(self.settings.rounds)


def xgboost(job: Job) -> Answers:
    library = import_module("xgboost")
    library.set_config(nthread=max(job.threads, 0))  # or idle threads would spin, and be counted
    kinds = ["c" if n in job.categorical else "q" for n in range(job.X.shape[1])]
    matrix = partial(
        library.QuantileDMatrix, feature_types=kinds, enable_categorical=True, nthread=job.threads
    )
    options, data = real_xgboost.xgboost_options(job.settings, job.classes), matrix(job.X, job.y)
    watched = [(matrix(*job.watched, ref=data), "held")] if job.watched else []
    own = job.options(options) | {"nthread": job.threads}
    model = library.train(own, data, job.rounds, evals=watched, verbose_eval=False)
    return partial(model.inplace_predict)


def lightgbm(job: Job) -> Answers:
    library = import_module("lightgbm")
    data = library.Dataset(job.X, job.y, categorical_feature=list(job.categorical))
    options = job.options(real_lightgbm.lightgbm_options(job.settings, job.classes))
    model = library.train(
        options | {"num_threads": job.threads},
        data,
        job.rounds,
        [data.create_valid(*job.watched)] if job.watched else None,
        callbacks=[library.record_evaluation({})],
    )
    return partial(model.predict, num_threads=job.threads)


def catboost(job: Job) -> Answers:
    options = job.options(real_catboost.catboost_options(job.settings, job.classes))
    model = import_module("catboost").CatBoost(options | {"thread_count": job.threads})
    model.fit(job.X, job.y, cat_features=list(job.categorical), eval_set=job.watched)
    kind = "Probability" if job.classes else "RawFormulaVal"
    return partial(model.predict, prediction_type=kind, thread_count=job.threads)


def _fitted(job: Job, model: Any) -> Answers:
    model = type(model)(random_state=0) if job.defaults else model
    model.fit(job.X, job.y)
    name = "predict_proba" if job.classes else "predict"
    if job.watched and hasattr(model, f"staged_{name}"):
        list(getattr(model, f"staged_{name}")(job.watched[0]))
    return partial(getattr(model, name))


def _estimator(job: Job, name: str, options: dict[str, Any]) -> Any:
    estimator = real_sklearn.estimator_for("ensemble", name, job.classes)
    return estimator(n_estimators=job.rounds, **options)


def gbm(job: Job) -> Answers:
    options = real_sklearn.gbm_options(job.settings)
    return _fitted(job, _estimator(job, "GradientBoosting", options))


def forest(job: Job) -> Answers:
    return _fitted(job, _estimator(job, "RandomForest", real_sklearn.forest_options(job.settings)))


def adaboost(job: Job) -> Answers:
    return _fitted(job, real_sklearn.adaboost_estimator(job.settings))


def _as_they_are(_train: Dataset) -> Callable[[Floats], Any]:
    return np.ascontiguousarray


def _encoded(train: Dataset) -> Callable[[Floats], Any]:
    return encoding.learn(train.X, train.categorical, baseline=False).apply


def _with_whole_codes(train: Dataset) -> Callable[[Floats], Any]:
    def convert(X: Floats) -> Any:
        codes = {n: np.nan_to_num(X[:, n], nan=-1).astype(int) for n in train.categorical}
        return pd.DataFrame(dict(enumerate(X.T)) | codes) if codes else X

    return convert


class Library(NamedTuple):
    train: Callable[[Job], Answers]
    converter: Callable[[Dataset], Callable[[Floats], Any]]  # run before the clock starts


LIBRARIES = {
    "xgboost": Library(xgboost, _as_they_are),
    "lightgbm": Library(lightgbm, _as_they_are),
    "catboost": Library(catboost, _with_whole_codes),
    "gbm": Library(gbm, _encoded),
    "adaboost": Library(adaboost, _encoded),
    "forest": Library(forest, _encoded),
}
