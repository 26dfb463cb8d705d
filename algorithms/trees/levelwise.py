"""Grow a tree from histograms, a whole level at a time."""

from math import inf

import numpy as np

from ..arrays import Floats, Ints, Pairs
from . import histograms, nursery
from .binning import Bins
from .candidates import Candidates
from .gain import Rule
from .nodes import Seed
from .sweep import Search
from .tree import Tree


def by_level(trees: nursery.Nursery) -> None:
    """Split every leaf that has a split worth making, then every one of their children."""
    level = [root for stem in trees.stems for root in stem.searched]
    while level := [leaf for leaf in level if leaf.gain > -inf]:
        trees.branch([leaf for leaf in level if not leaf.last])
        level = [child for leaf in level for child in trees.stems[leaf.tree].ask(leaf)]


BY_LEVEL = nursery.Grower(by_level, breadth=7)


def grow(bins: Bins, features: Ints, pairs: Pairs, rule: Rule, max_depth: int) -> tuple[Tree, Ints]:
    """One tree that asks about these columns of numbers, and each row's leaf."""
    search, usable = Search(bins, rule, {}), np.isin(np.arange(len(bins.codes)), features)
    seed = Seed(pairs.real, pairs.imag, np.arange(len(pairs)), columns=lambda _depth: usable)
    ((grown,),) = nursery.grow(BY_LEVEL, [nursery.Bed.of(search, [seed])], max_depth)
    return grown.tree, grown.ends


def candidates(sums: Floats, bins: Bins, features: Ints) -> Candidates:
    """Every cut of every bin, from running sums."""
    sides = (False, True) if bins.width > bins.cuts else (False,)
    return histograms.table(
        [histograms.scan(sums, bins, side) for side in sides], sums, bins, features
    )
