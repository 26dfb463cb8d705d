"""One node's sweep as tables of candidates, for those who draw a search."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Ints, Pairs
from .candidates import Candidates, Scan
from .categories import Groupings
from .gain import Sums
from .histograms import as_sums
from .plan import Way
from .sweep import Search, Sweep


def cuts(search: Search, found: Sweep, usable: Bools | None = None) -> Candidates:
    """By feature and bin, for the `usable` features or all. A category has no cuts."""
    route, bins, scans = search.route, search.bins, []
    numbers = (walk for walk in route.walks if walk.bins and walk.feature not in search.levels)
    for way in dict.fromkeys(walk.way for walk in numbers) or [Way.UP]:
        places, steps = _offered(found, way, usable)
        down = way is Way.DOWN
        cells = route.features[steps], route.cuts[steps]
        sides = found.sides[:: -1 if down else 1, places]
        scans.append(_scan(sides, cells, (len(bins.codes), bins.width), missing_left=down))
    return Candidates(scans, _whole(found), np.arange(len(bins.codes)), bins.threshold)


def groupings(search: Search, found: Sweep) -> list[Groupings]:
    """A table for each way of grouping categories that has anything on offer."""
    route, order, tables = search.route, found.nodes[0].order, []
    for way in (Way.ALONE, Way.SORTED):
        places, steps = _offered(found, way)
        if not len(places):
            continue
        features, columns = np.unique(route.features[steps], return_inverse=True)
        slots = np.arange(len(places)) - columns.searchsorted(columns)
        splits = [route.split(step, order, 0.0) for step in steps.tolist()]
        chosen = {
            (column, slot): search.levels[split.feature].searchsorted(split.members)
            for column, slot, split in zip(columns.tolist(), slots.tolist(), splits, strict=True)
            if split.members is not None
        }
        sides = found.sides[:, places]
        sides = np.where(route.takes_right[steps], sides[::-1], sides)
        scan = _scan(sides, (columns, slots), (len(features), slots.max() + 1), missing_left=False)
        penalty = search.rule.reg_lambda + search.extra_penalty(splits[0])
        table = Candidates([scan], _whole(found), features, lambda _column, _cut: np.nan)
        tables.append(Groupings(table, replace(search.rule, reg_lambda=penalty), chosen))
    return tables


def _offered(found: Sweep, way: Way, usable: Bools | None = None) -> tuple[Ints, Ints]:
    """The places of the splits that are allowed on walks of this kind, and their steps."""
    route, steps = found.plan.routes[0], found.plan.steps[0, found.slots]
    wanted = np.append(route.goes(way), False) & (
        True if usable is None else usable[route.features]
    )
    places = np.flatnonzero((found.scores > -np.inf) & wanted[steps])
    return places, steps[places]


def _scan(
    sides: Pairs, cells: tuple[Ints, Ints], shape: tuple[int, int], missing_left: bool
) -> Scan:
    sums = np.zeros((2, 1, *shape), dtype=np.complex128)
    allowed: Bools = np.zeros((1, *shape), dtype=bool)
    sums[:, 0, cells[0], cells[1]], allowed[0][cells] = sides, True
    return Scan(as_sums(sums[0]), as_sums(sums[1]), allowed, missing_left, missing_left)


def _whole(found: Sweep) -> Sums:
    return as_sums(np.array([[[found.nodes[0].total]]]))
