"""Encode a column in each way, fit a stump to it, and score that in training and on new rows."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.boosting import target_statistics
from algorithms.boosting.target_statistics import Prior
from algorithms.metrics import auc
from algorithms.trees import exact
from algorithms.trees.gain import TINY, Rule
from lab.data.dataset import Dataset, UnsuitableError, held_out
from lab.scenes.catboost import categories
from lab.text import _

ROWS, ROWS_A_CATEGORY = 2_000, 4
WHOLE_LEAK = 0.5  # the gap of a column that is perfect in training and useless after
EMPTY = 3  # columns that carry no information; the user's own comes after them


@dataclass(frozen=True, eq=False)
class Trial:
    values: Floats
    trained: Bools
    threshold: float
    train_auc: float
    test_auc: float

    @property
    def gap(self) -> float:
        return self.train_auc - self.test_auc


def trials(codes: Floats, y: Floats, held: Bools, seed: int) -> list[Trial]:
    """One for each of the four ways."""
    random, train = np.random.default_rng(seed), np.flatnonzero(~held)
    order = random.permutation(len(train))
    aside = order % 2 == 0
    encoded, found = categories.encode(codes[train], y[train], Prior(), order, aside), []
    for way, known in zip(categories.WAYS, encoded, strict=True):
        summed, fitted = (train[aside], train[~aside]) if way == "holdout" else (train, train)
        values = target_statistics.lookup(codes[summed], y[summed], Prior())(codes)
        values[train] = known
        search = exact.SortedSearch(y[fitted], None, Rule(min_gain=1e-9))
        tree, ends = exact.grow(exact.sort(values[fitted, None]), search, 1)
        counts = tree.totals(ends, np.ones(len(ends)))
        means = tree.totals(ends, y[fitted]) / np.maximum(counts, TINY)
        scores = tree.with_values(means).predict(values[:, None])
        train_auc, test_auc = (
            np.nan_to_num(auc(y[rows] > 0, scores[rows]), nan=0.5) for rows in (fitted, held)
        )
        trained = np.isin(np.arange(len(y)), fitted)
        found.append(Trial(values, trained, tree.threshold[0], train_auc, test_auc))
    return found


def split(data: Dataset, seed: int) -> Bools:
    held = held_out(data, 0.4, seed)
    if len(data.y) < 8 or min(data.y[part].var() for part in (held, ~held)) == 0:
        raise UnsuitableError(
            _("The experiment needs more rows of each class, to train on some and hold others out.")
        )
    return held


def experiment(data: Dataset, seed: int) -> tuple[Bools, list[list[Trial]]]:
    held, rows = split(data, seed), len(data.y)
    noise = np.random.default_rng(seed).integers(max(rows // ROWS_A_CATEGORY, 2), size=rows)
    columns = np.arange(rows), np.zeros(rows), noise, data.X[:, 0]
    return held, [trials(codes.astype(float), data.y, held, seed) for codes in columns]


def chance_gap(y: Floats, held: Bools) -> float:
    """Three standard errors of the difference of two AUCs, and at least 0.1."""
    sizes = [np.bincount(y[part].astype(int)) * share for part, share in ((held, 1), (~held, 0.5))]
    return float(max(3 * np.sqrt(np.sum(1 / np.concatenate(sizes)) / 12), 0.1))


def worst_gap(found: list[list[Trial]], way: int) -> float:
    return max(own[way].gap for own in found[:EMPTY])
