"""A candidate split with its sums, and the arithmetic of a gain and of a leaf."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees.candidates import Candidates
from algorithms.trees.gain import Rule
from algorithms.trees.tree import Split
from lab.arithmetic import SINGLE, Operand, worked
from lab.text import _

MOST = 700  # candidates drawn for one node


class Cut(NamedTuple):
    split: Split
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


def read(table: Candidates, rule: Rule) -> Iterator[Cut]:
    """The first node's candidates, with each side for the missing rows as one of its own."""
    gains = table.gains(rule)[0]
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
                int(table.features[column]), threshold, float(own[slot]), scan.missing_left
            )
            GL, HL, GR, HR = sums[:, column, slot].tolist()
            yield Cut(split, (GL, HL, GR, HR), rule)


def arithmetic(option: Cut, unsplit: Rule | None = None) -> str:
    """G²/(H + λ) for the left, plus the right, less the node whole."""

    def term(G: float, H: float, rule: Rule) -> tuple[str, list[float]]:
        top = float(rule.shrunk(np.asarray(G * (abs(G) > SINGLE * (abs(GL) + abs(GR)) + 1e-9 * H))))
        return (
            ("{}²/({} + {})", [top, H, rule.reg_lambda])
            if rule.reg_lambda
            else ("{}²/{}", [top, H])
        )

    GL, HL, GR, HR = option.sums
    (left, a), (right, b) = term(GL, HL, option.rule), term(GR, HR, option.rule)
    whole, c = term(GL + GR, HL + HR, unsplit or option.rule)
    gain = worked(f"{left} + {right} − {whole}", *a, *b, *c, gives=option.split.gain)
    extra = _(" (each side of a category split adds a penalty to H)") * (
        option.rule.reg_lambda != (unsplit or option.rule).reg_lambda
    )
    return _("gain = left + right − whole = {sum}").format(sum=gain) + extra


def leaf_arithmetic(rate: float, G: Operand, H: float, reg_lambda: float, value: float) -> str:
    sums = worked("−{} × {} ÷ ({} + {})", rate, G, H, reg_lambda, gives=value)
    return _("−rate × G ÷ (H + λ) = {sum}").format(sum=sums)
