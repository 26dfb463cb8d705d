"""Each row's main reasons, as columns for a download."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.arithmetic import denoised
from lab.data.dataset import Dataset, Feature
from lab.data.table import Table
from lab.stage.reasons import models, words
from lab.stage.reasons.models import Named
from lab.stage.reasons.words import MAIN
from lab.text import _

EFFORT = 5e9  # nodes × rows: about a minute
BLOCK = 2**23  # shares at a time

Column = tuple[str, Any]


def columns(
    data: Dataset, model: Named, X: Floats, table: Table | None = None, yes: int = 1
) -> list[Column]:
    """For the number, the chance of `yes` among two classes, or that of the predicted class.

    `table` is where X was read from, if that may have levels which `data` lacks.
    If there are too many rows for the model, the highest predictions are served.
    """
    outputs = model.answers.argmax(axis=1) if len(data.classes) > 2 else np.full(len(X), yes)
    most = int(EFFORT // max(models.effort(each, crowded=True) for each in model.versions))
    rows = np.argsort(-models.pick(model.answers, outputs), kind="stable")[:most]
    main, amounts = _main(model, X, outputs, np.sort(rows))
    said = np.full(main.shape, None, dtype=object)
    for column, feature in enumerate(data.features):
        row, place = np.nonzero((main == column) & (np.abs(amounts) > 0))
        cells = _cells(feature, X[:, column], row, table)
        said[row, place] = [f"{feature.shown_name} = {cell}" for cell in cells]
    said[np.isnan(amounts[:, 0]), 0] = _("(too many rows to explain with this model)")
    amounts[amounts == 0] = np.nan
    effect = _("Effect {number} on the {quantity}") if data.classes else _("Effect {number}")
    quantity = (
        words.quantity(data, yes) if len(data.classes) == 2 else _("predicted class's chance")
    )
    return [
        each
        for n in range(main.shape[1])
        for each in (
            (_("Reason {number}").format(number=n + 1), said[:, n]),
            (
                effect.format(number=n + 1, quantity=quantity),
                amounts[:, n] / (100 if data.classes else 1),
            ),
        )
    ]


def _main(model: Named, X: Floats, outputs: Ints, rows: Ints) -> tuple[Ints, Floats]:
    """The columns of the largest shares in these rows, and those shares. The rest are NaN."""
    main = np.zeros((len(X), min(MAIN, X.shape[1])), dtype=np.intp)
    amounts, size = np.full(main.shape, np.nan), BLOCK // X.shape[1] // model.answers[0].size + 1
    for number, version in enumerate(model.versions):
        own = rows if model.version_of is None else rows[model.version_of[rows] == number]
        for block in filter(len, np.split(own, range(size, len(own), size))):
            base, shares = models.reasons(version, X[block], outputs[block])
            shares = denoised(shares, (np.abs(base) + np.abs(shares).sum(axis=1))[:, None])
            main[block] = np.argsort(-np.abs(shares), axis=1, kind="stable")[:, :MAIN]
            amounts[block] = np.take_along_axis(shares, main[block], axis=1)
    return main, amounts


def _cells(feature: Feature, values: Floats, rows: Ints, table: Table | None) -> Sequence[str]:
    if table and feature.levels and not feature.part:
        cells = table.frame[feature.source].iloc[rows].astype(object)
        return list(cells.where(cells.notna(), feature.level(np.nan)))
    distinct, places = np.unique(values[rows], return_inverse=True)
    spelt = [words.in_full(feature, own) for own in distinct]
    return [spelt[place] for place in places]
