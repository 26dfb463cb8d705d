"""Grow a tree from histograms, a whole level at a time."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints
from . import histograms, nursery
from .binning import Bins
from .candidates import Candidates
from .gain import Rule
from .histograms import Pairs
from .growing import Growing, Leaf, Seed
from .sweep import Search
from .tree import Tree


def by_level(tree: Growing) -> Iterator[list[Leaf]]:
    """Split every leaf that has a split worth making, then every one of their children."""
    level = [0]
    while level := [node for node in level if tree.nodes[node].best]:
        yield [tree.nodes[node] for node in level]  # to have their children worked out
        level = [child for node in level for child in tree.split(node)]


def grow(bins: Bins, features: Ints, pairs: Pairs, rule: Rule, max_depth: int) -> tuple[Tree, Ints]:
    """One tree that asks about these columns of numbers, and each row's leaf."""
    search, usable = Search(bins, rule, {}), np.isin(np.arange(len(bins.codes)), features)
    seed = Seed(pairs.real, pairs.imag, np.arange(len(pairs)), columns=lambda _depth: usable)
    ((grown,),) = nursery.grow(by_level, [nursery.Bed(search, [seed])], max_depth)
    return grown.tree, grown.ends


def candidates(sums: Floats, bins: Bins, features: Ints) -> Candidates:
    """Every cut of every bin, from running sums."""
    sides = (False, True) if bins.width > bins.cuts else (False,)
    return histograms.table(
        [histograms.scan(sums, bins, side) for side in sides], sums, bins, features
    )
