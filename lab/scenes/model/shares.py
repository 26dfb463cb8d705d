"""Each column's share of a model's gain."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.models.inside import Inside
from lab.text import _


class Ranked(NamedTuple):
    """The columns that are asked about, the largest first. Indicators count for their category."""

    names: list[str]
    shares: Floats
    rank: Ints  # of each split's column
    gains: Floats  # of each split, and none below 0


def of(inside: Inside) -> Ranked:
    places: dict[str, int] = {}
    owners = [places.setdefault(each.feature.source, len(places)) for each in inside.subjects]
    owner, gains = np.array(owners)[inside.splits.feature], inside.splits.gain.clip(0)
    totals, asked = (np.bincount(owner, own, len(places)) for own in (gains, None))
    order, names = np.lexsort((-asked, -totals)), list(places)
    used = order[: np.count_nonzero(asked)]
    shares = totals[used] / (totals.sum() or 1)
    return Ranked([names[place] for place in used], shares, order.argsort()[owner], gains)


def measure(inside: Inside) -> str:
    return _("gain") if inside.has_gains else _("spread")


def notes(inside: Inside) -> list[str]:
    note = _("CatBoost keeps no gains. Spread is how far a split sets its leaves' values apart.")
    return [] if inside.has_gains else [note]
