"""A very large or very small target in a round unit, so that its sums can be read."""

import math
from dataclasses import replace

from lab.data.dataset import Dataset
from lab.text import _, number

READABLE = (1e-3, 1e4)  # spreads that need no unit


def in_round_unit(data: Dataset) -> Dataset:
    spread = float(data.y.std())
    if data.classes or not spread or READABLE[0] <= spread < READABLE[1]:
        return data
    unit = 1000.0 ** math.floor(math.log10(spread / 10 if spread > 1 else spread) / 3)
    names = {1e3: _("{target} (thousands)"), 1e6: _("{target} (millions)")}
    target = names.get(unit, "{target} (× {unit})").format(target=data.target, unit=number(unit))
    note = _("{target} is counted in units of {unit}.")
    return replace(data, y=data.y / unit, target=target, unit=unit).noting(
        note.format(target=data.target, unit=number(unit))
    )
