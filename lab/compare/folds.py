"""Divide the rows into folds, so that no contender is scored on what it has in effect seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Ints
from lab.compare.training import Fold
from lab.data.dataset import Dataset, UnsuitableError
from lab.text import _, ngettext

FOLDS = 5
STOPPING_SHARE = 5  # one training row in this many decides when a booster stops


@dataclass(frozen=True, eq=False)
class Split:
    folds: list[Fold]
    note: str


def make(data: Dataset, marker: int | None = None, seed: int = 0) -> Split:
    """By one of the dataset's markers, or else shuffled."""
    by = None if marker is None else data.markers[marker]
    if by and by.is_time:
        split = _by_time(by.values, by.name)
    else:
        groups, note = _copies(data)
        if by:
            groups = _joined(
                groups, np.where(np.isnan(by.values), -1 - np.arange(len(groups)), by.values)
            )
            note = _("Rows with the same {column} share a fold.").format(column=by.name)
        split = Split(_by_group(data.y, groups, seed), note)
    if len(split.folds) < 2:
        raise UnsuitableError(
            _("There are too few rows, groups or times to train on some and score on others.")
        )
    return split


def _copies(data: Dataset) -> tuple[Ints, str]:
    groups = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(data.X + 0.0), index=False))[0]
    rows, distinct = len(groups), groups.max() + 1
    # With so few combinations, rows agree by chance, and holding one out would test something else.
    if distinct == rows or distinct < 4 * FOLDS:
        return np.arange(rows), _("Folds are shuffled and stratified.")
    note = ngettext(
        "Folds are stratified, and {count} row that repeats another's columns shares its fold.",
        "Folds are stratified, and the {count:,} rows that repeat another's columns share its "
        "fold.",
        rows - distinct,
    )
    return groups, note.format(count=rows - distinct)


def _joined(a: Ints, b: Floats) -> Ints:
    """Groups in which any two rows that share an `a` or a `b` are together."""
    labels = pd.Series(np.arange(len(a)))
    while not (merged := labels.groupby(a).transform("min").groupby(b).transform("min")).equals(
        labels
    ):
        labels = merged
    return pd.factorize(labels)[0]


def _deal(y: Floats, groups: Ints, most: int, seed: int) -> Ints:
    """Each row's part. Groups line up by size and mean target, and are dealt a hand at a time."""
    random, codes = np.random.default_rng(seed), pd.factorize(groups)[0]
    sizes = np.bincount(codes)
    parts = min(most, len(sizes))
    order = np.lexsort(
        (random.random(len(sizes)), np.bincount(codes, y) / sizes, -np.log2(sizes).astype(int) // 2)
    )
    hands = random.random((-(-len(order) // parts), parts)).argsort(axis=1).ravel()
    return hands[order.argsort()][codes]


def _by_group(y: Floats, groups: Ints, seed: int) -> list[Fold]:
    parts, folds = _deal(y, groups, FOLDS, seed), []
    for part in np.unique(parts):
        train = np.flatnonzero(parts != part)
        if len(train) > 1:
            inner = _deal(y[train], groups[train], STOPPING_SHARE, seed + 1)
            enough = inner.any()  # a lone group cannot be both trained and stopped on
            folds.append(Fold(train, train[(inner == 0) & enough], np.flatnonzero(parts == part)))
    return folds


def _by_time(times: Floats, name: str) -> Split:
    """Each fold trains on the past and is scored on what comes next. Rows with no time sit out."""
    known, folds = times[~np.isnan(times)], []
    starts = np.unique(np.quantile(known, np.arange(1, FOLDS + 1) / (FOLDS + 1), method="higher"))
    for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
        if len(train := np.flatnonzero(times < start)) > 1:
            stop = train[
                times[train] > np.quantile(times[train], 1 - 1 / STOPPING_SHARE, method="lower")
            ]
            folds.append(Fold(train, stop, np.flatnonzero((times >= start) & (times < end))))
    return Split(
        folds,
        _("Each fold trains on earlier {column} and is scored on what follows.").format(
            column=name
        ),
    )
