"""What the steps that type a column share: how much evidence is enough, and what they give back."""

from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from lab.data.table import Form

GLANCE = 300  # cells, from all along a column, that can rule a kind out


class Read(NamedTuple):
    values: pd.Series  # may lack the rows that are known to be missing
    form: Form
    notes: tuple[str, ...] = ()


def glance(column: pd.Series) -> list[str]:
    return pa.array(column.array[:: len(column) // GLANCE + 1]).to_pylist()


def nearly_all(fit: pd.Series) -> bool:
    count, total = int(fit.sum()), len(fit)
    return count >= 0.9 * total or (count == total - 1 and count >= 4)
