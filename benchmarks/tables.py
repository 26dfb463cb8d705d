"""The tables that training is measured on: real ones, and made-up ones of several shapes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from algorithms.arrays import Floats
from lab.data import features, roles
from lab.data.dataset import Dataset, Feature
from lab.data.reading import read_table

SHARED = Path(__file__).parents[2] / "shared" / "tables"
TARGETS = {
    "bank.csv": "y",
    "adult.test": "column 15",
    "abalone.csv": "column 9",
    "ionosphere.csv": "column 35",
    "winequality-red.csv": "quality",
    "bike_day.csv": "cnt",
    "real_estate.xlsx": "Y house price of unit area",
    "ecoli.csv": "column 8",
    "penguins.csv": "species",
    "mushrooms.csv": "type",
}
TABLES = ("squared error", "log loss", "categories and gaps")


def real(name: str) -> Dataset:
    """With the columns that the data page would switch on."""
    table = read_table((SHARED / name).read_bytes(), name)
    return features.from_table(table, roles.for_target(table, TARGETS[name]))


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


def made_up(X: Floats, y: Floats, categorical: Sequence[int] = (), classes: int = 0) -> Dataset:
    levels = tuple(map(str, range(12)))
    own = tuple(Feature(str(n), levels * (n in categorical)) for n in range(X.shape[1]))
    return Dataset("", X, y, own, "y", tuple(map(str, range(classes))), np.arange(len(y)))


def large(rows: int, table: str) -> Dataset:
    return made_up(*friedman(rows, table), classes=2 * (table == TABLES[1]))


def small() -> Dataset:
    return large(1_000, TABLES[0]).select(range(10))


def ten_classes() -> Dataset:
    X, y, _none = friedman(20_000, TABLES[0])
    return made_up(X, (y.argsort().argsort() * 10 // len(y)).astype(float), classes=10)


def indicators() -> Dataset:
    """Thirty categories of ten levels, already spread over a column a level."""
    random = np.random.default_rng(0)
    X = np.eye(10)[random.integers(10, size=(20_000, 30))].reshape(20_000, 300)
    return made_up(X, X @ random.normal(size=300) ** 3 + 3 * random.normal(size=len(X)))


REAL: dict[str, Callable[[], Dataset]] = {name: partial(real, name) for name in TARGETS}
SHAPES = {"1000x10": small, "ten-classes": ten_classes, "indicators": indicators}
