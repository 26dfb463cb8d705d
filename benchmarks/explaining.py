"""The time that Shapley values take, in CPU time on one thread."""

from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np

from algorithms import explain, forest
from algorithms.boosting import catboost, xgboost
from benchmarks.report import head, line, seconds
from benchmarks.tables import TABLES, friedman

ROWS, CLASSES = 10_000, 8


def main() -> None:
    X, y, _categorical = friedman(ROWS, TABLES[0])
    library = import_module("xgboost")
    theirs = library.train({"eta": 0.1, "nthread": 1}, table := library.DMatrix(X, y), 100)
    usual = xgboost.fit(X, y, xgboost.Settings(100, 0.1))
    codes = np.digitize(y, np.quantile(y, np.arange(1, CLASSES) / CLASSES))
    many = catboost.fit(X[:2_000], codes[:2_000], catboost.Settings(50, loss="log_loss"))
    ours = seconds(partial(explain.contributions, usual, X))
    real = seconds(partial(theirs.predict, table, pred_contribs=True))
    head("Model", "Rows", "Seconds")
    line("XGBoost, 100 trees of depth 6", f"{ROWS:,}", f"{ours:.2f}")
    line("The same by xgboost's `pred_contribs`", f"{ROWS:,}", f"{real:.2f}")
    for name, model, sizes in (
        ("XGBoost", usual, (1,)),
        (f"CatBoost with {CLASSES} classes", many, (1, ROWS)),
    ):
        long = replace(model, rounds=model.rounds * (1_000 // len(model.rounds)))
        for rows in sizes:
            taken = seconds(partial(explain.contributions, long, X[:rows]))
            line(f"{name}, 1,000 trees of depth 6", f"{rows:,}", f"{taken:.2f}")
    deep = forest.fit(X[:4_000], y[:4_000], forest.Settings(10))
    deep = replace(deep, trees=deep.trees * 10, says=deep.says * 10)
    taken = seconds(partial(explain.contributions, deep, X[:1]))
    line("A forest of 100 full-grown trees on 4,000 rows", "1", f"{taken:.2f}")
    print(f"\nOurs takes {ours / real:.3f} of xgboost's time.")


if __name__ == "__main__":
    main()
