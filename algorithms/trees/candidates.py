"""The table of candidate splits. Every split search fills one, and gain rules only read it."""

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
    cuts: Ints  # the bin or sorted place that each slot cuts after
    missing_left: bool


@dataclass(frozen=True, eq=False)
class Candidates:
    """Among equal gains the first column wins, then the first scan, then the first slot."""

    scans: Sequence[Scan]
    total: Sums
    features: Ints
    threshold: Callable[[int, Ints], Floats]  # from a column of this table, and cuts

    def scores(self, rule: Rule) -> Floats:
        """Both children's scores added, for the scans end to end; −∞ where a split is barred."""
        parts = [_scores(scan, rule) for scan in self.scans]
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)

    def gains(self, rule: Rule) -> Floats:
        return self.scores(rule) - self.unsplit(rule)

    def unsplit(self, rule: Rule) -> Floats:
        return rule.score(self.total.G, np.maximum(self.total.H, TINY))

    def locate(self, slot: int) -> tuple[Scan, int]:
        scan, place = divmod(slot, len(self.scans[0].cuts))
        return self.scans[scan], place


class Choice(NamedTuple):
    split: Split
    cut: int


def _scores(scan: Scan, rule: Rule) -> Floats:
    with np.errstate(
        divide="ignore", invalid="ignore", over="ignore"
    ):  # empty sides are barred below
        scores = rule.score(*scan.left)
        scores += rule.score(*scan.right)
    barred = np.minimum(scan.left.H, scan.right.H) < rule.min_child_weight
    if scan.allowed is not None:
        barred = barred | ~scan.allowed
    if barred.any():
        np.copyto(scores, -np.inf, where=barred)
    return scores


def best(table: Candidates, rule: Rule, scores: Floats | None = None) -> list[Choice | None]:
    """Each node's best split, or None if it has none that gains enough."""
    scores = table.scores(rule) if scores is None else scores
    by_column = scores.max(axis=2)
    tops = by_column.max(axis=1)
    enough = (tops * (1 - TIE))[:, None]
    columns = (by_column >= enough).argmax(axis=1)
    slots = (scores[np.arange(len(scores)), columns] >= enough).argmax(axis=1)
    gains = tops - table.unsplit(rule).ravel()
    choices: list[Choice | None] = []
    for column, slot, gain in zip(columns.tolist(), slots.tolist(), gains.tolist(), strict=True):
        scan, place = table.locate(slot)
        if gain > rule.min_gain:
            cut = scan.cuts[place]
            split = Split(
                int(table.features[column]),
                float(table.threshold(column, cut)),
                gain,
                scan.missing_left,
            )
            choices.append(Choice(split, int(cut)))
        else:
            choices.append(None)
    return choices


def better(first: Choice | None, second: Choice | None) -> Choice | None:
    if first is None or second is None:
        return first or second
    return second if second.split.gain > first.split.gain + TIE * abs(first.split.gain) else first
