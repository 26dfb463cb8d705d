"""How heavy a contender is on a table, judged by the columns that it makes and not by the file."""

from typing import NamedTuple

import numpy as np

from algorithms.boosting.category_columns import MOST_CLASSES
from lab.compare.contenders import BOOSTERS, Contender
from lab.data.dataset import Dataset


class Footprint(NamedTuple):
    work: float  # about the cells that one round, pass or solution reads
    memory: float  # bytes at the peak, on the safe side


def of(contender: Contender, data: Dataset) -> Footprint:
    kind, own, rows = contender.kind, contender.settings, len(data.y)
    outputs = len(data.classes) if len(data.classes) > 2 else 1
    width = {
        "baseline": 1,
        "lightgbm": len(data.features),
        "catboost": len(data.features) + len(data.categorical) * (min(outputs, MOST_CLASSES) - 1),
    }.get(kind, data.encoded_width)
    cells, work = rows * width, float(rows * width * outputs)
    if kind in BOOSTERS:
        bins = min(own.get("max_bin", 255), rows)
        leaves = min(own.get("num_leaves") or 2 ** (own.get("depth") or own["max_depth"]), rows)
        tallies = {"xgboost": 8, "lightgbm": 3, "catboost": 2 * outputs + 4}.get(kind, 0)
        if own.get("boosting_type") == "Ordered":
            tallies *= 2 * np.log2(rows)
        numbers = 8 * cells + tallies * leaves * width * bins
    elif kind != "least-squares":
        numbers = 5 * cells + 4 * width**2  # the safe rate comes from an SVD
    elif data.classes:
        numbers = 3 * cells + 60 * width * outputs
    else:
        numbers, work = 16 * width * min(width, rows), work * max(width / 30, 1)
    return Footprint(work, 8 * (4 * data.X.size + 12 * rows * outputs + numbers) + 50e6)
