"""The working of one round of ordered boosting, row by row."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import catboost, ordered
from algorithms.losses import sigmoid
from algorithms.stepping import before_round
from algorithms.trees.tree import Split
from lab.arithmetic import denoised
from lab.data.dataset import Dataset, UnsuitableError
from lab.stage.trees.questions import ask, subjects
from lab.text import _

ROWS = 10
SETTINGS = replace(
    catboost.TEXTBOOK,
    learning_rate=0.5,
    depth=1,
    l2_leaf_reg=0,
    border_count=2,
    boosting_type="Ordered",
)


@dataclass(frozen=True, eq=False)
class Working:
    """By row, in the order of the permutation. The first row has no earlier ones, and sits out."""

    data: Dataset
    known: Ints  # how many earlier rows the row's model has seen
    predictions: Floats
    residuals: Floats
    in_hindsight: list[Floats]  # for each row, the earlier rows' residuals under its model
    questions: list[str]
    right: Ints  # by candidate and row
    earlier: list[list[Floats]]  # the residuals of the earlier rows in the same leaf
    estimates: Floats
    cosines: Floats


def settings(data: Dataset, seed: int) -> catboost.Settings:
    return replace(SETTINGS, loss=data.loss, seed=seed)


def work(data: Dataset, number_of_round: int, doubling: bool, seed: int) -> Working:
    state = catboost.start(data.X, data.y, settings(data, seed))
    state = state if doubling else replace(state, prefixes=ordered.every_prefix(state.scores))
    state, count = before_round(state, catboost.step, number_of_round), len(data.y)
    models = [next(each for each in state.prefixes if each.served > row) for row in range(1, count)]
    seen = [denoised(each.residuals(state.loss, state.y), data.y.std()) for each in models]
    residuals = np.array([0.0] + [own[row] for row, own in enumerate(seen, 1)])
    scores = np.array([np.nan] + [each.scores[row] for row, each in enumerate(models, 1)])
    features, cuts = np.nonzero(np.isfinite(state.bins.edges))
    if not len(features) or not residuals.any():
        raise UnsuitableError(_("These few rows leave nothing to split. Choose other columns."))
    right = (state.bins.codes[features] > cuts[:, None]).astype(int)
    earlier = [
        [np.zeros(0)]
        + [
            own[: each.length][sides[: each.length] == sides[row]]
            for row, (each, own) in enumerate(zip(models, seen, strict=True), 1)
        ]
        for sides in right
    ]
    estimates = np.array([[own.sum() / max(len(own), 1) for own in by_row] for by_row in earlier])
    estimates = denoised(estimates, data.y.std())
    terms = catboost.scorer(state)(np.zeros(count, dtype=np.intp), 0)
    cosines = terms.cosine() / np.linalg.norm(residuals)
    questions = [
        ask(subjects(data), Split(int(f), state.bins.edges[f, cut], 0))
        for f, cut in zip(features, cuts, strict=True)
    ]
    known = np.array([0] + [each.length for each in models])
    return Working(
        data.take(state.order),
        known,
        sigmoid(scores) if data.classes else scores,
        residuals,
        [np.zeros(0), *(own[: each.length] for each, own in zip(models, seen, strict=True))],
        questions,
        right,
        earlier,
        estimates,
        cosines,
    )
