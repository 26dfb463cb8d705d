"""Contenders as models to explain, and the decision and main reasons beside each prediction."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.arithmetic import denoised
from lab.compare import contenders, decisions
from lab.compare.decisions import Policy
from lab.compare.fitted import Fitted, Mean
from lab.compare.folds import Split
from lab.compare.outcome import Outcome
from lab.compare.scores import Entry
from lab.data.dataset import Dataset, Feature
from lab.data.second import NewRows
from lab.stage.reasons import models
from lab.stage.reasons.models import Member, Members, Named
from lab.stage.reasons.words import MAIN
from lab.text import _

EFFORT = 1e10  # nodes × rows: about a minute
BLOCK = 2**23  # shares at a time

Column = tuple[str, Any]


def members(fitted: Fitted, name: str = "") -> Members:
    if not isinstance(model := fitted.model, Mean):
        return (Member(model, fitted.from_scores if model else fitted.answers, name),)
    line_up = [each.contender for each in model.members]
    names = contenders.names(line_up, bool(fitted.baseline.ndim))
    return tuple(
        members(each.fitted, own)[0] for each, own in zip(model.members, names, strict=True)
    )


def scored(split: Split) -> Dataset:
    """In the table's order."""
    return split.data.take(np.sort(split.scored))


def named(split: Split, entry: Entry) -> Named:
    """For the `scored` rows: each is answered by the model of the fold that held it out."""
    order = split.scored.argsort()
    folds = np.arange(len(split.folds)).repeat(split.weights.astype(int))
    versions = tuple(members(result.fitted) for result in entry.results)
    return Named(
        entry.name, entry.colour, entry.answers[order], versions, folds[order], str(entry.place)
    )


def out_of_fold(outcome: Outcome, policy: Policy) -> list[Column]:
    """The recommended contender's, for the `scored` rows."""
    data, model = scored(outcome.split), named(outcome.split, outcome.recommended)
    return [*_decision(outcome, model.answers, policy), *_reasons(data, model, data.X, None)]


def for_new_rows(outcome: Outcome, new: NewRows, answers: Floats, policy: Policy) -> list[Column]:
    """`answers` are the recommended contender's."""
    best = outcome.recommended
    model = Named(best.name, best.colour, answers, (members(best.final.fitted),))
    return [*_decision(outcome, answers, policy), *_reasons(outcome.data, model, new.X, new)]


def threshold(outcome: Outcome, policy: Policy) -> float:
    y, chances = outcome.data.y[outcome.split.scored], outcome.recommended.answers[:, 1]
    return float(decisions.THRESHOLDS[policy.chosen(decisions.count(y, chances))])


def _decision(outcome: Outcome, answers: Floats, policy: Policy) -> list[Column]:
    if len(classes := outcome.data.classes) != 2:
        return []
    cut = threshold(outcome, policy)
    title = _("Decision at {threshold}").format(threshold=f"{cut:g}")
    return [(title, np.where(answers[:, 1] >= cut, classes[1], classes[0]))]


def _main(model: Named, X: Floats, outputs: Ints, rows: Ints) -> tuple[Ints, Floats]:
    """The columns of the largest shares in these rows, and those shares. The rest are NaN."""
    columns = np.zeros((len(X), min(MAIN, X.shape[1])), dtype=np.intp)
    amounts, size = np.full(columns.shape, np.nan), BLOCK // X.shape[1] // model.answers[0].size + 1
    for number, version in enumerate(model.versions):
        own = rows if model.version_of is None else rows[model.version_of[rows] == number]
        for block in filter(len, np.split(own, range(size, len(own), size))):
            base, shares = models.reasons(version, X[block], outputs[block])
            shares = denoised(shares, (np.abs(base) + np.abs(shares).sum(axis=1))[:, None])
            columns[block] = np.argsort(-np.abs(shares), axis=1, kind="stable")[:, :MAIN]
            amounts[block] = np.take_along_axis(shares, columns[block], axis=1)
    return columns, amounts


def _reasons(data: Dataset, model: Named, X: Floats, new: NewRows | None) -> list[Column]:
    """For the chance of yes, or of the predicted class. The highest predictions are served first."""
    outputs = model.answers.argmax(axis=1) if len(data.classes) > 2 else np.ones(len(X), dtype=int)
    most = int(EFFORT // max(models.effort(each, crowded=True) for each in model.versions))
    rows = np.argsort(-models.pick(model.answers, outputs), kind="stable")[:most]
    columns, amounts = _main(model, X, outputs, np.sort(rows))
    words = np.full(columns.shape, None, dtype=object)
    for column, feature in enumerate(data.features):
        row, place = np.nonzero((columns == column) & (np.abs(amounts) > 0))
        cells = _cells(feature, X[:, column], row, new)
        words[row, place] = [f"{feature.name} = {cell}" for cell in cells]
    words[np.isnan(amounts[:, 0]), 0] = _("(too many rows to explain with this model)")
    amounts[amounts == 0] = np.nan
    effect = _("Effect {number} on the chance") if data.classes else _("Effect {number}")
    return [
        each
        for n in range(columns.shape[1])
        for each in (
            (_("Reason {number}").format(number=n + 1), words[:, n]),
            (effect.format(number=n + 1), amounts[:, n] / (100 if data.classes else 1)),
        )
    ]


def _cells(feature: Feature, values: Floats, rows: Ints, new: NewRows | None) -> Sequence[str]:
    if new and feature.levels:  # the first table may lack the level
        cells = new.table.frame[feature.source].iloc[rows].astype(object)
        return list(cells.where(cells.notna(), feature.level(np.nan)))
    distinct, places = np.unique(values[rows], return_inverse=True)
    plain = not (feature.levels or feature.is_date)
    words = [f"{own:.15g}" if plain and own == own else feature.show(own) for own in distinct]
    return [words[place] for place in places]
