"""A model's splits, gathered into a lane for each column: by round, and by threshold."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.models.inside import Inside
from lab.scenes.model import shares
from lab.scenes.model.shares import Ranked

LANES, BLOCKS, PLACES = 14, 100, 150


class Cells(NamedTuple):
    lane: Ints
    place: Ints
    gain: Floats  # of all its splits
    strongest: Ints  # of them, as a place in `Inside.splits`


@dataclass(frozen=True)
class Lanes:
    inside: Inside
    first: int  # the rank of the top lane, from 0

    @cached_property
    def ranked(self) -> Ranked:
        return shares.of(self.inside)

    @property
    def names(self) -> list[str]:
        return self.ranked.names[self.first : self.first + LANES]

    @cached_property
    def lane(self) -> Ints:
        """Of each split, or −1."""
        own = self.ranked.rank - self.first
        return np.where((own >= 0) & (own < LANES), own, -1)

    @property
    def block(self) -> int:
        """Rounds to a cell."""
        return -(-len(self.inside.rounds) // BLOCKS)

    @cached_property
    def by_round(self) -> Cells:
        return self.gathered((self.inside.splits.round - 1) // self.block, BLOCKS)

    @cached_property
    def on_a_scale(self) -> Ints:
        """The splits whose threshold is a value of their column."""
        splits = self.inside.splits
        plain = np.array([not own.feature.levels for own in self.inside.subjects])
        plain[list(self.inside.statistics)] = False
        usual = np.abs(splits.threshold) < 1e37  # past that, a split asks only if there is a gap
        return np.flatnonzero(plain[splits.feature] & usual & (self.lane >= 0))

    @cached_property
    def ends(self) -> Floats:
        """Each lane's lowest threshold, and its highest."""
        found, own = np.full((2, LANES), np.nan), self.on_a_scale
        np.fmin.at(found[0], self.lane[own], self.inside.splits.threshold[own])
        np.fmax.at(found[1], self.lane[own], self.inside.splits.threshold[own])
        return found

    @cached_property
    def by_threshold(self) -> Cells:
        own, place = self.on_a_scale, np.full(len(self.lane), -1)
        low, high = self.ends[:, self.lane[own]]
        share = (self.inside.splits.threshold[own] - low) / np.where(high > low, high - low, 1)
        place[own] = np.where(high > low, share, 0.5) * (PLACES - 1) + 0.5
        return self.gathered(place, PLACES)

    def gathered(self, place: Ints, places: int) -> Cells:
        """Add up the gains of the splits that share a lane and a place."""
        own = np.flatnonzero((self.lane >= 0) & (place >= 0))
        cell, gains = self.lane[own] * places + place[own], self.ranked.gains[own]
        tops, strongest = np.zeros(LANES * places), np.full(LANES * places, -1)
        np.maximum.at(tops, cell, gains)
        strongest[cell[gains == tops[cell]]] = own[gains == tops[cell]]
        filled = np.flatnonzero(strongest >= 0)
        totals = np.bincount(cell, gains, len(tops))[filled].astype(np.float64)
        return Cells(filled // places, filled % places, totals, strongest[filled])
