"""Grow a tree from histograms, a whole level at a time."""

import numpy as np

from ..arrays import Floats, Ints
from . import histograms, nursery
from .binning import Bins
from .candidates import Candidates
from .gain import Rule
from .histograms import Pairs
from .sweep import Search
from .tree import Tree


def by_level(trees: nursery.Nursery) -> Ints:
    """Split every leaf that has a split worth making, then every one of their children."""
    level = trees.roots
    asked = [level[:0]]
    while len(level := level[trees.nodes.gain.take(level) > -np.inf]):
        asked.append(level)
        level = trees.branch(level, last=len(asked) - 1 == trees.max_depth)
    return np.concatenate(asked)


def grow(bins: Bins, features: Ints, pairs: Pairs, rule: Rule, max_depth: int) -> tuple[Tree, Ints]:
    """One tree that asks about these columns of numbers, and each row's leaf."""
    search, usable = Search(bins, rule, {}), np.isin(np.arange(len(bins.codes)), features)
    seed = nursery.Seed(
        pairs.real, pairs.imag, np.arange(len(pairs)), columns=lambda _depth: usable
    )
    ((grown,),) = nursery.grow(by_level, [nursery.Bed(search, [seed])], max_depth)
    return grown.tree, grown.ends


def candidates(sums: Floats, bins: Bins, features: Ints) -> Candidates:
    """Every cut of every bin, from running sums."""
    sides = (False, True) if bins.width > bins.cuts else (False,)
    return histograms.table(
        [histograms.scan(sums, bins, side) for side in sides], sums, bins, features
    )
