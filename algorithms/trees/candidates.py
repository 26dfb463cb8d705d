"""The table of candidate splits. Every split search fills one, and gain rules only read it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .gain import TINY, Rule, Sums
from .tree import Split

TIE = 1e-12  # scores this close differ only by rounding


class Scan(NamedTuple):
    """One pass along each column. Sums are shaped (node, column, cut), and may broadcast."""

    left: Sums
    right: Sums
    allowed: Bools | None
    missing_left: bool
    from_top: bool = False  # the highest of equal cuts wins, not the lowest


@dataclass(frozen=True, eq=False)
class Candidates:
    """Among equal gains the first column wins, then the first scan, then the first cut met."""

    scans: Sequence[Scan]
    total: Sums
    features: Ints
    threshold: Callable[[int, int], float]  # from a column of this table, and a cut

    def scores(self, rule: Rule) -> Floats:
        """Both children's scores added, for the scans end to end; −∞ where a split is barred."""
        parts = [_scores(scan, rule) for scan in self.scans]
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)

    def gains(self, rule: Rule) -> Floats:
        return self.scores(rule) - self.unsplit(rule)

    def unsplit(self, rule: Rule) -> Floats:
        return rule.score(self.total.G, np.maximum(self.total.H, TINY))

    @property
    def cuts(self) -> int:
        return int(self.scans[0].left.G.shape[-1])

    def locate(self, slot: int) -> tuple[Scan, int]:
        """The scan and the cut at this place in `scores`."""
        scan, cut = divmod(slot, self.cuts)
        return self.scans[scan], cut


class Choice(NamedTuple):
    split: Split
    cut: int
    slot: int


@np.errstate(all="ignore")  # an empty side divides by 0, and is barred
def _scores(scan: Scan, rule: Rule) -> Floats:
    scores = rule.score(*scan.left)
    scores += rule.score(*scan.right)
    barred = np.minimum(scan.left.H, scan.right.H) < rule.min_child_weight
    if scan.allowed is not None:
        barred = barred | ~scan.allowed
    if barred.shape == scores.shape or np.count_nonzero(barred):
        np.copyto(scores, -np.inf, where=barred)
    return scores


def best(table: Candidates, rule: Rule, scores: Floats | None = None) -> list[Choice | None]:
    """Each node's best split, or None if it has none that gains enough."""
    scores = table.scores(rule) if scores is None else scores
    tops, unsplit = np.maximum.reduce(scores, 2).tolist(), table.unsplit(rule).ravel().tolist()
    return [winner(table, rule, scores[n], tops[n], unsplit[n]) for n in range(len(tops))]


def winner(
    table: Candidates, rule: Rule, scores: Floats, tops: list[float], unsplit: float
) -> Choice | None:
    """From one node's scores, and the top one of each column."""
    top = max(tops)
    gain = float(np.float32(top - unsplit)) if rule.single else top - unsplit
    if not gain > rule.min_gain:
        return None
    enough = top * (1 - TIE)
    column = [each >= enough for each in tops].index(True)
    tied = (scores[column] >= enough).nonzero()[0].tolist()
    scan, cut = table.locate(slot := tied[0])
    if scan.from_top and len(tied) > 1:
        cut += tied[bisect_left(tied, slot - cut + table.cuts) - 1] - slot
    feature, threshold = int(table.features[column]), table.threshold(column, cut)
    return Choice(Split(feature, threshold, gain, scan.missing_left), cut, slot)


def better(first: Choice | None, second: Choice | None) -> Choice | None:
    if first is None or second is None:
        return first or second
    return second if second.split.gain > first.split.gain + TIE * abs(first.split.gain) else first
