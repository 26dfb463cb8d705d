"""Every threshold of one column, with what each side would predict and the error that is left."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import candidates, cart, exact
from algorithms.trees.tree import Split
from lab.arithmetic import denoised
from lab.data.dataset import Dataset, UnsuitableError
from lab.stage.trees import cuts
from lab.stage.trees.questions import ask, subjects
from lab.text import _

MOST = 100  # thresholds that are drawn


@dataclass(frozen=True, eq=False)
class Sweep:
    """Arrays run by threshold, and then by side."""

    data: Dataset
    tried: int
    best: int
    thresholds: Floats
    counts: Ints
    answers: Floats  # a mean, or each class's share
    spreads: Floats  # the MSE about that mean, or the Gini impurity
    unsplit: float
    errors: Floats

    def question(self, place: int) -> str:
        return ask(subjects(self.data), Split(0, self.thresholds[place]))

    @property
    def wrong(self) -> Ints:
        """Rows that are not of their side's commonest class."""
        return np.asarray((self.counts * (1 - self.answers.max(axis=2))).sum(axis=1).round(), int)


def of(data: Dataset) -> Sweep:
    rows, y = len(data.y), data.y
    g, rule = cart.amounts(y, len(data.classes), np.ones(rows))
    columns = exact.sort(data.X)
    table = exact.SortedSearch(g, None, rule).candidates(columns)
    if not (winner := candidates.best(table, rule)[0]):
        raise UnsuitableError(
            _("This column has one value in the rows that are drawn. Choose another.")
        )
    gains = table.gains(rule).ravel()
    slots = np.union1d(cuts.thinned(gains, MOST), [winner.slot])
    # A class is a column of 0s and 1s, and Gini impurity is the sum of those columns' MSEs.
    targets = np.eye(len(data.classes))[y.astype(int)] if data.classes else y[:, None]
    sides = [np.split(targets[columns.rows], [slot + 1]) for slot in slots]
    unsplit = float(targets.var(axis=0).sum())
    means = np.array([[side.mean(axis=0) for side in pair] for pair in sides])
    return Sweep(
        data,
        int(np.isfinite(gains).sum()),
        int(slots.searchsorted(winner.slot)),
        np.array([table.threshold(0, slot) for slot in slots]),
        np.column_stack([slots + 1, rows - slots - 1]),
        means if data.classes else means[..., 0],
        denoised([[side.var(axis=0).sum() for side in pair] for pair in sides], unsplit),
        unsplit,
        denoised(unsplit - gains[slots] / rows, unsplit),
    )
