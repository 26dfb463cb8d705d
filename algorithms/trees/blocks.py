"""Grow a tree from compressed blocks on disk, with one block of the table in memory at a time."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import checks
from . import histograms, levelwise
from .binning import Bins
from .candidates import Choice
from .gain import Rule
from .histograms import Pairs
from .tree import Sapling, Tree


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


def grow(store: Store, pairs: Pairs, rule: Rule, max_depth: int) -> Tree:
    """One pass over the blocks for each level. Only gradients and histograms stay in memory."""
    sapling, level, layout = Sapling(), [0], store.layout
    made: dict[int, tuple[Choice, int]] = {}
    features = np.arange(len(layout.codes))
    for _ in range(max_depth):
        sums = np.zeros((len(level), len(features), layout.width), dtype=np.complex128)
        for block in store.blocks:
            sums += _histograms(store.read(block), pairs[block.rows], made, level)
        choices = zip(
            level, levelwise.choose(histograms.running(sums), layout, features, rule), strict=True
        )
        new = {
            node: (choice, sapling.add(node, choice.split)) for node, choice in choices if choice
        }
        made |= new
        if not (level := [left + side for _choice, left in new.values() for side in (0, 1)]):
            break
    return sapling.tree()


def _histograms(
    bins: Bins, pairs: Pairs, made: dict[int, tuple[Choice, int]], level: list[int]
) -> Pairs:
    rows = {0: np.arange(len(pairs))}
    for node, ((split, cut, _slot), left) in made.items():
        goes_left = bins.sends_left(split.feature, cut, split.missing_left, rows[node])
        rows[left], rows[left + 1] = rows[node][goes_left], rows[node][~goes_left]
    return np.concatenate([histograms.build(bins, pairs[rows[node]], rows[node]) for node in level])
