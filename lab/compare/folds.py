"""Divide the rows into folds, so that no contender is scored on what it has in effect seen."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Ints
from lab.compare.training import Fold
from lab.data.dataset import Dataset, Marker, UnsuitableError
from lab.text import _, ngettext

FOLDS = 5
CROWD = 5  # rows to each combination of values, from which they may be kinds and not copies


@dataclass(frozen=True)
class Split:
    """Two are equal if they divide the same table by the same column."""

    data: Dataset  # without the columns that only name a group
    folds: list[Fold] = field(compare=False)
    note: str = field(compare=False)
    by: str | None = None
    by_time: bool = False
    # By time: never scored, it chooses the rounds for the first fold.
    pilot: Fold | None = field(default=None, compare=False)

    @cached_property
    def digest(self) -> str:
        """Of all that training sees. Names are left out, as they change with the language."""
        data, rows = self.data, [own for part in self.judged for own in (part.train, part.test)]
        shape = [len(each.levels) for each in data.features], len(data.classes), self.by_time
        digest = hashlib.sha256(repr((shape, [len(own) for own in rows])).encode())
        for part in (data.X, data.y, *rows):
            digest.update(part.tobytes())
        return digest.hexdigest()

    @property
    def judged(self) -> list[Fold]:
        """All that hold rows out: the folds, and then any pilot."""
        return [*self.folds, *filter(None, [self.pilot])]

    @property
    def weights(self) -> Floats:
        """A fold counts as much as the rows that it scores."""
        return np.array([len(fold.test) for fold in self.folds], dtype=float)

    @property
    def scored(self) -> Ints:
        return np.concatenate([fold.test for fold in self.folds])

    @property
    def scoring(self) -> Ints:
        """For each of the `scored` rows, the place of its fold."""
        return np.arange(len(self.folds)).repeat(self.weights.astype(int))


def make(data: Dataset, by: Marker | None = None, seed: int = 0) -> Split:
    if by and by.is_time:
        split = _by_time(data, by)
    elif by:
        split = _by_group(data, by, seed)
    else:
        groups = copies(data)
        split = Split(data, _stratified(data.y, groups, seed), _about_copies(groups))
    if len(split.folds) < 2:
        raise UnsuitableError(
            _("There are too few rows, groups or times to train on some and score on others.")
        )
    return split


def copies(data: Dataset) -> Ints:
    """A group for each row, which it shares only with copies of the same record.

    Rows also agree by chance, where there are few combinations. Keeping those together would
    score every contender on combinations that it has never seen.
    """
    groups, random = _alike(data.X), np.random.default_rng(0)
    alone = np.arange(len(groups))
    if not (repeats := _repeats(groups)):
        return alone
    if repeats <= 2 * _repeats(_alike(random.permuted(data.X, axis=0))):
        return alone
    # A shop's town and size go with the shop, which passes the test above. Its sales still vary.
    agree = pd.Series(data.y).groupby(groups).transform("nunique").eq(1).mean() > 0.9
    return groups if agree or len(groups) < CROWD * (groups.max() + 1) else alone


def _alike(X: Floats) -> Ints:
    tidy = pd.DataFrame(np.where(np.isnan(X), np.nan, X + 0.0))  # one spelling of NaN and of 0
    return pd.factorize(pd.util.hash_pandas_object(tidy, index=False))[0]


def _repeats(groups: Ints) -> int:
    return int(len(groups) - groups.max() - 1)


def _about_copies(groups: Ints) -> str:
    if not (repeats := _repeats(groups)):
        return _("Folds are shuffled and stratified.")
    return ngettext(
        "Folds are stratified, and {count} row that repeats another's columns shares its fold.",
        "Folds are stratified, and the {count:,} rows that repeat another's columns share its "
        "fold.",
        repeats,
    ).format(count=repeats)


def _by_group(data: Dataset, by: Marker, seed: int) -> Split:
    """Every scored group is new, so a column that names the groups can only mislead."""
    naming = [
        place
        for place, feature in enumerate(data.features)
        if feature.source == by.name or (feature.levels and _within(data.X[:, place], by.values))
    ]
    if not (kept := [place for place in range(len(data.features)) if place not in naming]):
        reason = _("With rows grouped by {column}, no column is left to predict from.")
        raise UnsuitableError(reason.format(column=by.name))
    note = _("Rows with the same {column} share a fold.").format(column=by.name)
    if naming:
        note += " " + _("Not used to predict, as every scored group is new: {columns}.").format(
            columns=", ".join(data.features[place].name for place in naming)
        )
    own = np.where(np.isnan(by.values), np.arange(len(data.y)), -1 - pd.factorize(by.values)[0])
    # Records that agree in all but their group are not copies.
    groups, data = _joined(copies(data), own), data.select(kept) if naming else data
    return Split(data, _stratified(data.y, groups, seed), note, by.name)


def _within(codes: Floats, groups: Floats) -> bool:
    """Whether each of a category's values occurs in one group only."""
    return bool(pd.Series(groups).groupby(codes).nunique().max() == 1)


def _joined(a: Ints, b: Ints) -> Ints:
    """Groups in which any two rows that share an `a` or a `b` are together."""
    labels = pd.Series(np.arange(len(a)))
    while not (merged := labels.groupby(a).transform("min").groupby(b).transform("min")).equals(
        labels
    ):
        labels = merged
    return pd.factorize(labels)[0]


def _stratified(y: Floats, groups: Ints, seed: int) -> list[Fold]:
    """Groups line up by size and mean target, and are dealt to the folds a hand at a time."""
    random, sizes = np.random.default_rng(seed), np.bincount(groups)
    count = min(FOLDS, len(sizes))
    order = np.lexsort(
        (
            random.random(len(sizes)),
            np.bincount(groups, y) / sizes,
            -np.log2(sizes).astype(int) // 2,
        )
    )
    hands = random.random((-(-len(order) // count), count)).argsort(axis=1).ravel()
    parts = hands[order.argsort()][groups]
    folds = [Fold(np.flatnonzero(parts != n), np.flatnonzero(parts == n)) for n in range(count)]
    return [fold for fold in folds if len(fold.train) > 1]


def _by_time(data: Dataset, by: Marker) -> Split:
    """Each fold trains on the past and is scored on what comes next. Rows with no time sit out."""
    times, known = by.values, by.values[~np.isnan(by.values)]

    def between(start: float, end: float) -> Fold:
        return Fold(np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end)))

    shares = np.arange(1, FOLDS + 1) / (FOLDS + 1)
    starts = np.unique(np.quantile(known, shares, method="higher")) if len(known) else known
    folds = [fold for fold in map(between, starts, [*starts[1:], np.inf]) if len(fold.train) > 1]
    pilot = None
    if folds:
        late = np.quantile(times[folds[0].train], 1 - 1 / FOLDS, method="higher")
        pilot = between(late, times[folds[0].test].min())
        if len(pilot.train) < 2:  # nearly all of one time, as in a table of a few years
            pilot = _drawn_from(data, folds[0].train)
    note = _("Each fold trains on earlier {column} and is scored on what follows.")
    return Split(data, folds, note.format(column=by.name), by.name, True, pilot)


def _drawn_from(data: Dataset, rows: Ints) -> Fold | None:
    """A random fifth of these rows, held out from the rest."""
    own = data.take(rows)
    drawn = _stratified(own.y, copies(own), seed=0)
    return Fold(rows[drawn[0].train], rows[drawn[0].test]) if drawn else None
