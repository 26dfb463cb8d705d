"""Our training and prediction time over the real libraries', in CPU time on one thread.

Name learners or sizes to run only those: `python -m benchmarks.training xgboost 10000`.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from algorithms import encoding, losses
from algorithms.arrays import Floats
from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from lab.libraries import real_catboost, real_lightgbm, real_sklearn, real_xgboost

Result = TypeVar("Result")
ROUNDS, SIZES, NEW_ROWS = 100, (10_000, 100_000), 20_000
TABLES = ("squared error", "log loss", "categories and gaps")
LEARNERS: dict[str, tuple[ModuleType, Any]] = {
    "xgboost": (xgboost, xgboost.Settings(ROUNDS, 0.1)),
    "lightgbm": (lightgbm, lightgbm.Settings(ROUNDS, 0.1)),
    "catboost": (catboost, catboost.Settings(ROUNDS, 0.1)),
    "catboost-ordered": (catboost, catboost.Settings(ROUNDS, 0.1, boosting_type="Ordered")),
    "gbm": (gbm, gbm.Settings(ROUNDS, 0.1)),
    "adaboost": (adaboost, adaboost.Settings(ROUNDS, max_depth=1)),
}


def friedman(rows: int, table: str) -> tuple[Floats, Floats, tuple[int, ...]]:
    """Friedman's first problem, on 20 columns."""
    random = np.random.default_rng(0)
    X = random.random((rows, 20)).astype(np.float32).astype(np.float64)
    y = (
        10 * np.sin(np.pi * X[:, 0] * X[:, 1])
        + 20 * (X[:, 2] - 0.5) ** 2
        + 10 * X[:, 3]
        + 5 * X[:, 4]
    )
    y += random.normal(size=rows)
    if table != TABLES[2]:
        return X, y if table == TABLES[0] else np.where(y > np.median(y), 1.0, 0.0), ()
    X[:, 3:7] = (X[:, 3:7] * 12 // 1) * 5 % 12
    X[:, ::2][random.random((rows, 10)) < 0.1] = np.nan
    return X, y, (3, 4, 5, 6)


def timed(
    work: Callable[[], Result], clock: Callable[[], float] = time.process_time
) -> tuple[Result, float]:
    began, result = clock(), work()
    return result, clock() - began


def library(
    module: ModuleType, settings: Any, X: Floats, y: Floats, threads: int
) -> Callable[[Floats], Floats]:
    """Train the real thing and nothing else. Returns its way to raw scores."""
    classes = 2 * (settings.loss == "log_loss")
    if module is xgboost:
        xgb_library = import_module("xgboost")
        options = real_xgboost.xgboost_options(settings, classes) | {"nthread": threads}
        booster = xgb_library.train(
            options, xgb_library.QuantileDMatrix(X, y, nthread=threads), settings.rounds
        )
        return partial(booster.inplace_predict, predict_type="margin")
    if module is lightgbm:
        lgb_library = import_module("lightgbm")
        data = lgb_library.Dataset(X, y, categorical_feature=list(settings.categorical))
        booster = lgb_library.train(
            real_lightgbm.lightgbm_options(settings, classes) | {"num_threads": threads},
            data,
            settings.rounds,
        )
        return partial(booster.predict, raw_score=True, num_threads=threads)
    if module is catboost:
        return real_catboost.train_catboost(X, y, settings, thread_count=threads).scores
    return (real_sklearn.train_gbm if module is gbm else real_sklearn.train_adaboost)(
        X, y, settings
    ).scores


def measure(name: str, rows: int, table: str) -> str:
    module, settings = LEARNERS[name]
    X, y, categorical = friedman(rows + NEW_ROWS, table)
    loss = "log_loss" if table == TABLES[1] else "squared_error"
    settings = replace(settings, loss=loss, categorical=categorical)
    given = X
    if categorical and module in (xgboost, gbm, adaboost):
        given = encoding.learn(
            X[:rows], categorical, baseline=False, fill=module is not xgboost
        ).apply(X)
    repeats = 5 if rows <= SIZES[0] else 1 if module in (gbm, adaboost) else 3
    ours = theirs = np.inf
    for _ in range(repeats):  # in turns, so that a busy moment falls on both
        model, seconds = timed(lambda: module.fit(X[:rows], y[:rows], settings))
        ours = min(ours, seconds)
        predict, seconds = timed(lambda: library(module, settings, given[:rows], y[:rows], 1))
        theirs = min(theirs, seconds)
    all_cores = "–"
    if module not in (gbm, adaboost):
        every_core = partial(library, module, settings, given[:rows], y[:rows], -1)
        all_cores = f"{timed(every_core, time.perf_counter)[1]:.2f}"
    own = model.predict_proba if module is adaboost and table == TABLES[1] else model.scores
    (a, our_answer), (b, their_answer) = (
        timed(lambda: own(X[rows:])),
        timed(lambda: predict(given[rows:])),
    )
    measure, truth, _classes = losses.named(loss, y[rows:], NEW_ROWS)
    ratio = np.divide(
        *(
            measure.value(truth, np.log(s[:, 1] / s[:, 0]) if s.ndim == 2 else s).mean()
            for s in (a, b)
        )
    )
    times = f"{ours:.2f} | {theirs:.2f} | **{ours / theirs:.2f}** | {all_cores}"
    return (
        f"| {name} | {rows:,} | {table} | {times} | {ratio:.3f} | {our_answer / their_answer:.1f} |"
    )


def main(wanted: list[str]) -> None:
    print(
        "| Learner | Rows | Table | Ours (s) | Library (s) | Ratio | Library, all cores (s) | Loss "
        "ratio | Prediction ratio |"
    )
    print("| --- " * 9 + "|")
    for name in [name for name in LEARNERS if name in wanted] or LEARNERS:
        for rows in [int(word) for word in wanted if word.isdigit()] or SIZES:
            for table in TABLES:
                print(measure(name, rows, table), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
