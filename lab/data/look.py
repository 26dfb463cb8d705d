"""A few rows at a glance: which cells are figures, which are words, and which are blank."""

import re
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from algorithms.arrays import Bools
from lab.data import missing

HEAD = 200  # rows enough to tell what each column holds
FIGURE = re.compile(r"[\W_]{0,4}\d[\W\d_TZeE]*")  # a number or a date, however it is punctuated
QUANTITY = re.compile(r"[\W_]{0,4}\d[\d.,:]*[ -]?([^\W\d_]|°).{0,14}")  # 72 kg, 14 Mar 2025


class Look:
    """Each attribute has an entry for each cell."""

    def __init__(self, rows: pd.DataFrame) -> None:
        columns = [pa.array(column.array).to_pylist() for _place, column in rows.items()]
        self.text = np.array(columns, dtype=object).reshape(rows.shape[::-1]).T
        self.filled = self.text != ""
        found = np.fromiter(map(bool, map(FIGURE.fullmatch, chain(*columns))), bool)
        figure = found.reshape(rows.shape[::-1]).T
        self.present, quantity, others = figure.copy(), np.zeros_like(figure), self.text[~figure]
        self.present[~figure] = [cell.lower() not in missing.POSSIBLE for cell in others]
        quantity[~figure] = [bool(QUANTITY.fullmatch(cell)) for cell in others]
        # "2019 sales" is a name, unless the cells below it look the same.
        measured = quantity.sum(axis=0) > np.maximum(self.present.sum(axis=0) / 2, 1)
        self.figure = figure | (quantity & measured)
        self.word = self.present & ~self.figure

    def figure_columns(self, start: int = 0) -> Bools:
        return self.figure[start:].sum(axis=0) > self.present[start:].sum(axis=0) / 2
