"""Small tables of every kind."""

import numpy as np
import pandas as pd

from lab.data import roles
from lab.data.loaded import Loaded
from lab.data.reading import from_frame


def loaded(table):
    return Loaded(table, roles.suggest(table))


def messy(target):
    """Gaps, a category, a date, a constant and very different scales."""
    random = np.random.default_rng(0)
    size, town = random.normal(size=120), random.integers(0, 4, 120)
    signal = size + town + random.normal(0, 0.5, 120)
    frame = pd.DataFrame(
        {
            "size": np.where(random.random(120) < 0.1, np.nan, 1e6 + 1e4 * size),
            "tiny": random.normal(0, 1e-6, 120),
            "town": np.where(random.random(120) < 0.1, None, np.array(list("abcd"))[town]),
            "day": pd.date_range("2025-01-01", periods=120),
            "same": 1.0,
            "y": target(signal),
        }
    )
    return loaded(from_frame(frame, "messy"))


def small(**columns):
    return loaded(from_frame(pd.DataFrame(columns), "small"))


USABLE = {
    "number": messy(lambda signal: 1e5 * signal),
    "yes/no": messy(lambda signal: np.where(signal > 2, "yes", "no")),
    "classes": messy(
        lambda signal: np.array(list("pqrs"))[np.digitize(signal, [1, 2, np.sort(signal)[-1]])]
    ),
    "categories only": small(a=list("xyz") * 20, b=list("ppqq") * 15, y=list("nynyyynynnyn") * 5),
}
DEGENERATE = {
    "two rows": small(x=[1.5, 2], y=[3, 5]),
    "three numbers": small(x=[1.5, 2, 4], y=[3, 5, 4]),
    "one column": small(y=[1, 5, 2]),
    "one feature": small(x=np.arange(40) % 13, y=np.arange(40) % 13 * 2.0),
    "all missing": small(x=[np.nan] * 9, y=range(9)),
    "constant target": small(x=[3, 1, 2, 7], y=[1] * 4),
    "no signal": small(a=[0, 0, 1, 1] * 5, b=[0, 1, 0, 1] * 5, y=list("nyyn") * 5),
}
