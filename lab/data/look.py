"""A few rows at a glance: which cells are figures, which are words, and which are blank."""

from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from algorithms.arrays import Bools
from lab.data import missing

HEAD = 200  # rows enough to tell what each column holds
FIGURE = r"^[^\pL\d]{0,4}\d[\d\s\pP\pSTZeE]*$"  # a number or a date, however it is punctuated
QUANTITY = r"^[^\pL\d]{0,4}\d[\d.,:]*[ -]?[\pL°].{0,14}$"  # 72 kg, 2h 50m, 14 Mar 2025


class Look:
    """Each attribute has an entry for each cell."""

    def __init__(self, rows: pd.DataFrame) -> None:
        columns = [pa.array(column.array).to_pylist() for _place, column in rows.items()]
        self.text = np.array(columns, dtype=object).reshape(rows.shape[::-1]).T
        cells, shape = pd.Series(self.text.ravel(), dtype="str"), rows.shape
        self.filled = self.text != ""
        self.present = ~missing.possible(cells).to_numpy().reshape(shape)
        figure, quantity = (
            cells.str.contains(each).to_numpy().reshape(shape) for each in (FIGURE, QUANTITY)
        )
        # "2019 sales" is a name, unless the cells below it look the same.
        measured = (quantity & ~figure).sum(axis=0) > np.maximum(self.present.sum(axis=0) / 2, 1)
        self.figure = figure | (quantity & measured)

    @cached_property
    def word(self) -> Bools:
        return self.present & ~self.figure

    def figure_columns(self, start: int = 0) -> Bools:
        return self.figure[start:].sum(axis=0) > self.present[start:].sum(axis=0) / 2
