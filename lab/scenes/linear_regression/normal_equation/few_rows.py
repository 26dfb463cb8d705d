"""Which rows go into the matrices."""

import numpy as np

from algorithms.arrays import Ints
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, as_number
from lab.stage.reel import evenly

ROWS = 5


def chosen(data: Dataset, column: int) -> Ints:
    """Points that were added or changed take the places of the rows nearest to them."""
    own = as_axes(as_number(data), [column])
    if not (before := data.unedited):
        return _spread(own)
    old = {cells.tobytes() for cells in np.column_stack([before.rows, before.X, before.y])}
    now, x = np.column_stack([data.rows, data.X, data.y]), own.X[:, 0]
    touched = [place for place, cells in enumerate(now) if cells.tobytes() not in old][-ROWS:]
    others = np.isin(data.rows, before.rows[chosen(before, column)]).nonzero()[0].tolist()
    others = list(dict.fromkeys([*others, *_spread(own).tolist()]))[:ROWS]  # for any deleted
    others = [place for place in others if place not in touched]
    for place in touched[: len(touched) + len(others) - ROWS] if len(data.y) > ROWS else ():
        others.pop(int(np.abs(x[others] - x[place]).argmin()))
    rows = np.array(sorted([*others, *touched], key=x.item))
    return rows if np.ptp(own.y[rows]) else _spread(own)


def _spread(data: Dataset) -> Ints:
    """A few rows from end to end of the first column, whose targets are not all alike."""
    order = np.argsort(data.X[:, 0], kind="stable")
    rows = order[evenly(len(order), ROWS)]
    if np.ptp(data.y[rows]) == 0:
        rows[-2] = order[data.y[order] != data.y[rows[0]]][-1]
    return rows
