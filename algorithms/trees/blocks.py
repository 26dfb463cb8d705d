"""Grow a tree from compressed blocks on disk, with one block of the table in memory at a time."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import checks
from ..arrays import Floats, Pairs
from . import histograms, levelwise
from .binning import Bins
from .candidates import Choice, best
from .gain import Rule
from .given import NO_SPLITS, Splits, check_made, cut_of
from .tree import Sapling, Split, Tree


class Block(NamedTuple):
    file: Path
    shard: int
    rows: slice
    raw: int  # bytes
    stored: int


@dataclass(frozen=True, eq=False)
class Store:
    blocks: list[Block]
    layout: Bins  # the edges, and none of the rows

    def read(self, block: Block) -> Bins:
        codes = np.frombuffer(zlib.decompress(block.file.read_bytes()), self.layout.codes.dtype)
        return replace(self.layout, codes=codes.reshape(len(self.layout.codes), -1))


def write(bins: Bins, shards: Sequence[Path], budget: int) -> Store:
    """Deal blocks out to the shards in turn. A block and its packed form fit in `budget`."""
    rows, row_bytes = bins.codes.shape[1], bins.codes[:, 0].nbytes
    size = (budget // 2 - 64) // row_bytes  # zlib can add a few bytes to what it cannot shrink
    checks.setting(size > 0, "budget", budget, "room for at least one row")
    blocks = []
    for number, first in enumerate(range(0, rows, size)):
        raw, shard = bins.codes[:, first : first + size].tobytes(), number % len(shards)
        file = shards[shard] / f"{number}.block"
        stored = file.write_bytes(zlib.compress(raw))
        blocks.append(Block(file, shard, slice(first, min(first + size, rows)), len(raw), stored))
    return Store(blocks, replace(bins, codes=bins.codes[:, :0].copy()))


def grow(store: Store, pairs: Pairs, rule: Rule, max_depth: int, given: Splits = NO_SPLITS) -> Tree:
    """One pass over the blocks for each level. Only gradients and histograms stay in memory."""
    sapling, level, layout = Sapling(), [0], store.layout
    made: dict[int, tuple[Choice, int]] = {}
    features = np.arange(len(layout.codes))
    for _ in range(max_depth):
        sums = np.zeros((len(level), len(features), layout.width), dtype=np.complex128)
        for block in store.blocks:
            sums += _histograms(store.read(block), pairs[block.rows], made, level)
        running, new = histograms.running(sums), {}
        for place, choice in enumerate(best(levelwise.candidates(running, layout, features), rule)):
            if split := given.get(sapling.paths[level[place]]):
                choice = _scored(split, running[place : place + 1], layout, rule)
            if choice:
                new[level[place]] = choice, sapling.add(level[place], choice.split)
        made |= new
        if not (level := [left + side for _choice, left in new.values() for side in (0, 1)]):
            break
    check_made(given, sapling.made)
    return sapling.tree()


def _scored(split: Split, sums: Floats, bins: Bins, rule: Rule) -> Choice:
    """The rows are on disk, so a given split's gain is read off the node's running sums."""
    cut, scan = cut_of(split, bins), histograms.scan(sums, bins, split.missing_left)
    table = histograms.table([scan], sums, bins, np.arange(len(bins.codes)))
    gain = float(table.gains(rule)[0, split.feature, cut])
    checks.setting(gain > -np.inf, "given", split, "a split with enough weight on each side")
    return Choice(split._replace(gain=gain), cut, cut)


def _histograms(
    bins: Bins, pairs: Pairs, made: dict[int, tuple[Choice, int]], level: list[int]
) -> Pairs:
    rows = {0: np.arange(len(pairs))}
    for node, ((split, cut, *_rest), left) in made.items():
        goes_left = bins.sends_left(split.feature, cut, split.missing_left, rows[node])
        rows[left], rows[left + 1] = rows[node][goes_left], rows[node][~goes_left]
    return np.concatenate([histograms.build(bins, pairs[rows[node]], rows[node]) for node in level])
