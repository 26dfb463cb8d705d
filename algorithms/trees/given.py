"""Splits that the caller chooses. The growers make these, and search for the rest."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, repeat
from numbers import Integral
from types import MappingProxyType
from typing import NamedTuple, TypeVar

import numpy as np

from .. import checks
from ..arrays import Bools, Floats, Ints
from .binning import Bins
from .candidates import Choice
from .gain import TINY, Rule
from .tree import Split

Splits = Mapping[str, Split]  # by the way from the root: "" is the root, "LR" is left then right
NO_SPLITS: Splits = MappingProxyType({})
Target = TypeVar("Target")


class Given(NamedTuple):
    """They are asked of X itself, so a threshold need not be the edge of a bin."""

    splits: Splits
    X: Floats
    g: Floats
    h: Floats | None

    def sends_left(self, split: Split, rows: Ints) -> Bools:
        return split.sends_left(self.X[rows, split.feature])

    def choice(self, path: str, rows: Ints, rule: Rule, extra_penalty: float = 0) -> Choice:
        """The split given at this node, with what it gains there."""
        split = self.splits[path]
        check(split, self.X.shape[1])
        left = self.sends_left(split, rows)
        checks.setting(0 < left.sum() < len(rows), "given", split, "a split with rows on each side")
        parts = np.column_stack([left, ~left, left | ~left]).astype(np.float64)
        G, H = self.g[..., rows] @ parts, parts.sum(0) if self.h is None else self.h[rows] @ parts
        H[:2] += extra_penalty
        on_left, on_right, unsplit = rule.score(G, np.maximum(H, TINY)).tolist()
        return Choice(split._replace(gain=on_left + on_right - unsplit), cut=-1, slot=-1)

    def owed(self, made: Collection[str]) -> set[str]:
        """The nodes still to split: the given ones, and those on the way to them."""
        return {path[:n] for path in self.splits for n in range(len(path) + 1)}.difference(made)


NOTHING = Given(NO_SPLITS, np.empty((0, 0)), np.empty(0), None)


def check(split: Split, columns: int) -> None:
    known = isinstance(split, Split) and isinstance(split.feature, Integral)
    known = known and 0 <= split.feature < columns
    checks.setting(known, "given", split, f"a split of one of the {columns} columns")


def check_made(splits: Splits, made: Collection[str]) -> None:
    checks.setting(isinstance(splits, Mapping), "given", splits, "a dict of splits by path")
    for path in splits:
        checks.setting(path in made, "given", path, "a node that the tree has room to split")


def cut_of(split: Split, bins: Bins) -> int:
    """For growers that see only the bins."""
    check(split, len(bins.edges))
    cuts = np.flatnonzero(bins.edges[split.feature] == split.threshold)
    at_edge = split.members is None and len(cuts) > 0
    checks.setting(at_edge, "given", split, "a split at the edge of a bin")
    return int(cuts[0])


def with_given(
    targets: Sequence[Target], given: Sequence[Splits]
) -> Iterator[tuple[Target, Splits]]:
    """What each of a round's trees is fitted to, beside the splits given for it, if any."""
    fits = len(given) <= len(targets) and all(isinstance(each, Mapping) for each in given)
    checks.setting(fits, "given", given, f"a list of dicts, for at most {len(targets)} trees")
    return zip(targets, chain(given, repeat(NO_SPLITS)), strict=False)
