"""Small models from the real libraries, on real tables with gaps."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from tests.shared import TABLES

xgboost, lightgbm, catboost = map(pytest.importorskip, ("xgboost", "lightgbm", "catboost"))


TASKS = {
    "number": ("winequality-red.csv", "quality"),
    "two": ("bank.csv", "y"),
    "many": ("penguins.csv", "species"),
}


@cache
def table(task):
    name, target = TASKS[task]
    frame = pd.read_csv(TABLES / name, sep="," if task == "many" else ";").head(1_200)
    y = frame.pop(target)
    frame = frame.mask(
        np.random.default_rng(0).random(frame.shape) < np.arange(frame.shape[1]) % 2 / 12
    )
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))
    return frame, y.to_numpy() if task == "number" else pd.factorize(y, sort=True)[0]


def train_xgboost(frame, y, rounds=8, **options):
    data = xgboost.DMatrix(frame, y, enable_categorical=True, nthread=1)
    return xgboost.train({"nthread": 1, "max_depth": 4, **options}, data, rounds)


def train_lightgbm(frame, y, rounds=8, **options):
    usual = {"num_threads": 1, "verbose": -1, "min_data_per_group": 10, "cat_smooth": 1}
    return lightgbm.train(usual | options, lightgbm.Dataset(frame, y), rounds)


def spelt(frame):
    words = frame.select_dtypes("category")
    return frame.assign(**words.astype(object).fillna("nan")), list(words)


def train_catboost(frame, y, rounds=12, **options):
    usual = {"depth": 4, "thread_count": 1, "verbose": False, "allow_writing_files": False}
    frame, words = spelt(frame)
    model = catboost.CatBoost(usual | {"iterations": rounds} | options)
    return model.fit(catboost.Pool(frame, y, cat_features=words))


def saved(theirs, folder, form="json"):
    theirs.save_model(folder / "model", format=form)
    return (folder / "model").read_bytes()
