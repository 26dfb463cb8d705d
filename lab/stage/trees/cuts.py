"""A candidate split with its sums, and the arithmetic of its gain."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees.candidates import Candidates
from algorithms.trees.gain import Rule
from algorithms.trees.tree import Split
from lab.arithmetic import worked
from lab.text import _

MOST = 700  # candidates drawn for one node


class Cut(NamedTuple):
    split: Split
    share: float  # of the node that goes left
    sums: tuple[float, float, float, float] = (0, 0, 0, 0)  # G and H on the left, then the right
    rule: Rule = Rule()


def thinned(gains: Floats, most: int) -> Ints:
    """The slots that are allowed; if there are too many, the best of each stretch."""
    slots = np.flatnonzero(np.isfinite(gains))
    if len(slots) <= most:
        return slots
    stretches = np.arange(len(slots)) * most // len(slots)
    order = np.lexsort((-gains[slots], stretches))
    return np.asarray(slots[order[stretches.searchsorted(np.arange(most))]])


def read(
    table: Candidates,
    rule: Rule,
    gains: Floats | None = None,
    members: Callable[[int, int], Floats] | None = None,
) -> Iterator[Cut]:
    """The first node's candidates. `members` gives a category split's levels by column and slot."""
    gains = (table.gains(rule) if gains is None else gains)[0]
    shape = (1, len(gains), table.cuts)
    sums = np.concatenate(
        [
            [np.broadcast_to(part, shape)[0] for part in (*scan.left, *scan.right)]
            for scan in table.scans
        ],
        axis=2,
    )
    wide = np.isfinite(gains).sum(axis=1) > 4
    for column, own in enumerate(gains):
        # Empty bins repeat the split before them.
        own = np.where(np.abs(np.diff(sums[1, column], prepend=np.nan)) < 1e-11, -np.inf, own)
        for slot in thinned(own, max(MOST // max(int(wide.sum()), 1), 4)).tolist():
            scan, cut = table.locate(slot)
            threshold = table.threshold(column, cut)
            split = Split(
                int(table.features[column]),
                threshold,
                float(own[slot]),
                scan.missing_left,
                members and members(column, slot),
            )
            GL, HL, GR, HR = sums[:, column, slot].tolist()
            yield Cut(split, HL / (HL + HR), (GL, HL, GR, HR), rule)


def arithmetic(option: Cut, unsplit: Rule | None = None) -> str:
    """G²/(H + λ) for the left, plus the right, less the node whole."""
    rules = option.rule, option.rule, unsplit or option.rule
    GL, HL, GR, HR = option.sums
    terms, operands = [], []
    for G, H, rule in zip((GL, GR, GL + GR), (HL, HR, HL + HR), rules, strict=True):
        terms.append("{}²/({} + {})" if rule.reg_lambda else "{}²/{}")
        G = float(rule.shrunk(np.asarray(G if abs(G) > 1e-9 * H else 0)))
        operands += [G, H, rule.reg_lambda][: terms[-1].count("{}")]
    sums = worked("{} + {} − {}".format(*terms), *operands, gives=option.split.gain)
    extra = _(" (each side of a category split adds a penalty to H)")
    words = _("gain = left + right − whole = {sums}").format(sums=sums)
    return words + extra * (rules[0].reg_lambda != rules[2].reg_lambda)
