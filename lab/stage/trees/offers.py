"""Every candidate split of one node, whichever search found it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import exact
from algorithms.trees.candidates import Candidates
from algorithms.trees.gain import Rule
from algorithms.trees.tree import Split
from lab.arithmetic import NOISE, SINGLE
from lab.stage.trees.cuts import Cut

TIES = 30  # candidates of about the same gain that are looked through


@dataclass(frozen=True, eq=False)
class Offers:
    """A candidate is named by its feature and its slot, which tell nothing of the table."""

    gains: Floats  # by feature and slot; −∞ where there is no candidate
    split: Callable[[int, int], Split]
    cut: Callable[[int, int], Cut]  # the same, with its sums

    def has(self, feature: int, slot: int) -> bool:
        features, slots = self.gains.shape
        return feature < features and slot < slots and bool(self.gains[feature, slot] > -np.inf)

    def best(self) -> tuple[int, int] | None:
        feature, slot = divmod(int(self.gains.argmax()), self.gains.shape[1])
        return (feature, slot) if self.has(feature, slot) else None

    def find(self, split: Split) -> tuple[int, int]:
        """The place of a split that the search made."""
        slots = np.abs(self.gains[split.feature] - split.gain).argsort()[:TIES].tolist()
        same = (
            slot
            for slot in slots
            if self.has(split.feature, slot)
            and self.split(split.feature, slot).threshold == split.threshold
        )
        return split.feature, next(same, slots[0])


Search = Callable[[Ints], Offers]  # for a node with these rows, of which there are two or more


def read(
    table: Candidates,
    rule: Rule,
    width: int,
    gains: Floats | None = None,
    members: Callable[[int, int], Floats] | None = None,
) -> Offers:
    """The table's first node, among `width` features.

    `members` gives a category split's levels by column and slot. A threshold is offered once,
    with the missing rows on the side that gains more.
    """
    found = (table.gains(rule) if gains is None else gains)[0].astype(float)
    noise = (SINGLE if rule.single else NOISE) * float(table.unsplit(rule).ravel()[0])
    found[np.abs(found) <= noise] = 0
    scans = found.reshape(len(found), 1 if members else len(table.scans), -1)
    own = np.full((width, scans.shape[2]), -np.inf)
    own[table.features] = scans.max(axis=1)
    columns = {feature: column for column, feature in enumerate(table.features.tolist())}

    def place(feature: int, slot: int) -> tuple[int, int]:
        column = columns[feature]
        side = int(scans[column, :, slot].argmax()) if scans.shape[1] > 1 else 0
        return column, side * table.cuts + slot

    def split(feature: int, slot: int) -> Split:
        column, wide = place(feature, slot)
        scan, at = table.locate(wide)
        levels = members and members(column, wide)
        gain = float(own[feature, slot])
        return Split(feature, table.threshold(column, at), gain, scan.missing_left, levels)

    def cut(feature: int, slot: int) -> Cut:
        column, wide = place(feature, slot)
        (scan, at), shape = table.locate(wide), (1, len(found), table.cuts)
        parts = (*scan.left, *scan.right)
        GL, HL, GR, HR = (float(np.broadcast_to(part, shape)[0, column, at]) for part in parts)
        return Cut(split(feature, slot), (GL, HL, GR, HR), rule)

    return Offers(own, split, cut)


def joined(parts: Sequence[Offers]) -> Offers:
    """Each feature goes by the last of these that has a candidate for it."""
    gains = np.full((len(parts[0].gains), max(each.gains.shape[1] for each in parts)), -np.inf)
    owners = np.zeros(len(gains), dtype=np.intp)
    for n, each in enumerate(parts):
        own = each.gains.max(axis=1) > -np.inf
        gains[own], owners[own] = -np.inf, n
        gains[own, : each.gains.shape[1]] = each.gains[own]
    return Offers(
        gains,
        lambda feature, slot: parts[owners[feature]].split(feature, slot),
        lambda feature, slot: parts[owners[feature]].cut(feature, slot),
    )


def of_sorted(columns: exact.Columns, search: exact.SortedSearch) -> Search:
    """Sorting a node's own rows is far quicker, deep in a tree, than filtering the table's."""

    def offered(rows: Ints) -> Offers:
        order = rows[columns.values[:, rows][columns.features].argsort(axis=1)]
        table = search.candidates(replace(columns, order=order))
        return read(table, search.rule, len(columns.values))

    return offered
