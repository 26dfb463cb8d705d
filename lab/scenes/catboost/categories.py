"""A category column and a yes/no target, made from any table; and the four ways to encode it."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.boosting import target_statistics as statistics
from algorithms.boosting.target_statistics import Prior
from lab.data.dataset import Dataset, Feature, above_median
from lab.text import _

WAYS = ("greedy", "holdout", "leave_one_out", "ordered")
HOLDOUT, ORDERED = WAYS.index("holdout"), WAYS.index("ordered")


def names() -> list[str]:
    return [_("Greedy"), _("Holdout"), _("Leave-one-out"), _("Ordered")]


def as_category(data: Dataset, column: int, thirds: bool) -> Dataset:
    """A gap is one more category. Numbers are cut into thirds, or each value is its own."""
    data = above_median(data).select([column])
    feature, values = data.features[0], data.X[:, 0]
    if not feature.levels and thirds:
        values = np.where(
            np.isnan(values), np.nan, np.nanquantile(values, [1 / 3, 2 / 3]).searchsorted(values)
        )
        feature = Feature(feature.name, (_("low"), _("middle"), _("high")))
        data = data.noting(
            _("{column} is cut into thirds, to make categories.").format(column=feature.name)
        )
    elif not feature.levels:
        data = data.noting(
            _("Each value of {column} counts as a category.").format(column=feature.name)
        )
    return replace(data, X=np.where(np.isnan(values), np.inf, values)[:, None], features=(feature,))


def encode(codes: Floats, y: Floats, prior: Prior, order: Ints, aside: Bools) -> list[Floats]:
    """The training rows' values under each of WAYS."""
    return [
        statistics.greedy(codes, y, prior),
        statistics.holdout(codes, y, prior, aside),
        statistics.leave_one_out(codes, y, prior),
        statistics.ordered(codes, y, prior, order),
    ]
