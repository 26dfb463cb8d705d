"""Why this question? A node's columns by their best gain, each with its candidates."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.data.rescaling import NONE
from lab.stage.trees import diagram
from lab.stage.trees.cuts import thinned
from lab.stage.trees.offers import Offers
from lab.stage.trees.panels import Candidate, Column, Page, Ring
from lab.stage.trees.questions import Subject
from lab.text import _, shorten

BARS = 16
NO_BARS = np.zeros(BARS, dtype=np.intp)
# The least and the most for one node, and what all the nodes share beyond the least.
COLUMNS = 4, 40, 2_500
CANDIDATES = 6, 120, 30_000


class Ranker:
    """Makes the pages of one tree. `rows` is the sum of their rows, among which room is shared."""

    def __init__(self, subjects: Sequence[Subject], X: Floats, rows: int = 1) -> None:
        self.subjects, self.X, self.rows = subjects, X, rows

    @cached_property
    def _owners(self) -> Ints:
        """The indicators of a category's values all belong to its column."""
        places: dict[str, int] = {}
        names = (each.feature.name for each in self.subjects)
        return np.array([places.setdefault(name, len(places)) for name in names])

    def page(self, offers: Offers, rows: Ints, rings: Sequence[Ring] = (), says: str = "") -> Page:
        tops, share = offers.gains.max(axis=1), len(rows) / self.rows
        # Of equal columns, the one that was taken comes first.
        taken = np.arange(len(tops)) == (rings[0].feature if rings else -1)
        order = np.lexsort((~taken, -tops.astype(np.float32)))[: (tops > -np.inf).sum()]
        ranked = list(dict.fromkeys(self._owners[order].tolist()))
        most, ringed = (
            _room(COLUMNS, share),
            self._owners[[ring.feature for ring in rings]].tolist(),
        )
        shown = [owner for n, owner in enumerate(ranked) if n < most or owner in ringed]
        columns = []
        for owner in shown:
            room = _room(CANDIDATES, share * (0.5 if owner in ringed else 0.5 / len(shown)))
            features = order[self._owners[order] == owner].tolist()
            columns.append(self._column(offers, features, rows, rings, room))
        if len(shown) < len(ranked):
            note = _("{shown} of {count} columns are listed.")
            says = f"{says} {note.format(shown=len(shown), count=len(ranked))}".strip()
        return Page(says, columns, rings)

    def _column(
        self, offers: Offers, features: list[int], rows: Ints, rings: Sequence[Ring], most: int
    ) -> Column:
        # CatBoost has several statistics of one category, and only one can be drawn.
        first = next(
            (ring.feature for ring in rings[::-1] if ring.feature in features), features[0]
        )
        about = self.subjects[first].feature
        name, gains = shorten(about.name, 60), offers.gains
        kept = {ring[:2] for ring in rings if ring.feature in features and offers.has(*ring[:2])}
        if about.levels:
            own = gains[features]
            best = np.argsort(-own, axis=None, kind="stable")[: min(most, (own > -np.inf).sum())]
            kept |= {(features[n // own.shape[1]], n % own.shape[1]) for n in best.tolist()}
            splits = [(place, offers.split(*place)) for place in sorted(kept)]
            named = [
                Candidate(*place, split.gain, 0, self.subjects[place[0]].question(split, True))
                for place, split in sorted(splits, key=lambda pair: -pair[1].gain)
            ]
            return Column(name, named, 0, 0, False, NO_BARS)
        values = self.X[rows, first]
        values = values[~np.isnan(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        bins = ((values - low) * (BARS / ((high - low) or 1))).astype(np.intp)
        bars = diagram.heights(np.bincount(np.minimum(bins, BARS - 1), minlength=BARS))
        kept = {place for place in kept if place[0] == first}
        kept |= {(first, slot) for slot in thinned(gains[first], most).tolist()}
        along = [
            Candidate(*place, split.gain, min(max(split.threshold, low), high), "")
            for place in sorted(kept)
            for split in [offers.split(*place)]
        ]
        dated = about.is_date and about.rescaling == NONE
        return Column(name, along, low, high, dated, bars)


def _room(limits: tuple[int, int, int], share: float) -> int:
    least, most, spare = limits
    return min(least + int(spare * share), most)
