"""Speed up exact search on columns of two values, such as a category's indicators.

Such a flag has one cut, so one product sums them all. Only those that might win are then scanned.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from .candidates import Choice
from .exact import Columns, Node, SortedSearch

MANY_CELLS = 20_000  # up to this, scanning the flags too is as quick
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Flagged:
    """A node whose rows are kept sorted only in the columns that are not flags."""

    whole: Columns
    others: Columns

    @property
    def values(self) -> Floats:
        return self.whole.values

    @property
    def rows(self) -> Ints:
        return self.others.rows

    def halves(self, goes_left: Bools) -> list[Node]:
        return [replace(self, others=half) for half in self.others.halves(goes_left)]

    def choose(self, search: SortedSearch, features: Ints | None = None) -> Choice | None:
        if features is None:
            choice, (scores, unsplit) = self.others.choose(search), self._scores(search)
            top = max(scores.max(), choice.split.gain + unsplit if choice else 0)
            if not len(hopeful := self.whole.flags[0][scores >= top * (1 - ROUNDING)]):
                return choice
            features = np.union1d(hopeful, choice.split.feature) if choice else hopeful
        keep = np.zeros(self.values.shape[1], dtype=bool)
        keep[self.rows] = True
        return self.whole.select(np.sort(features)).only(keep).choose(search)

    @np.errstate(all="ignore")  # an empty side divides by 0, and is barred
    def _scores(self, search: SortedSearch) -> tuple[Floats, float]:
        """What each flag's two sides are worth together, and what the node is worth unsplit."""
        rows, rule, ones = self.rows, search.rule, np.ones(len(self.rows))
        h = ones if search.h is None else search.h.take(rows)
        amounts = np.vstack([search.g.take(rows, axis=-1), h, ones])
        total = amounts.sum(axis=1, keepdims=True)
        raised = amounts @ self.whole.flags[1].take(rows, axis=0).astype(np.float64)
        sums = np.hstack([raised, total - raised, total])
        G, H, counts = sums[:-2] if search.g.ndim > 1 else sums[0], sums[-2], sums[-1]
        roomy = (counts >= search.min_samples_leaf) & (rule.min_child_weight <= H)
        scores = np.where(roomy, rule.score(G, H), -np.inf)
        return scores[:-1].reshape(2, -1).sum(axis=0), scores[-1]


def root(columns: Columns, keep: Bools) -> Node:
    """The rows marked in `keep`, of a whole table's columns."""
    features, raised = columns.flags
    if raised.size <= MANY_CELLS:
        return columns.only(keep)
    return Flagged(columns, columns.select(np.delete(columns.features, features)).only(keep))
