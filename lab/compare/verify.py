"""Train a real library beside one of our learners, and measure how far they agree."""

from dataclasses import dataclass, replace
from enum import StrEnum
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import adaboost, catboost, lightgbm, xgboost
from algorithms.linear import descent
from algorithms.stepping import walk
from algorithms.trees.tree import LEAF, Split, Tree
from lab.compare import learners
from lab.compare.contenders import BOOSTERS, Contender
from lab.compare.training import PASSES
from lab.data.dataset import Dataset
from lab.libraries import real
from lab.libraries.twin import Twin, first_difference

ROUNDS = 15
INSTALL = "pip install scikit-learn xgboost lightgbm catboost"


class Cause(StrEnum):
    TIE = "tie"
    BINS = "bins"
    DRAWS = "draws"
    CATEGORIES = "categories"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Parting:
    round: int
    rows: int
    ours: Split | None
    theirs: Split | None
    cause: Cause


@dataclass(frozen=True, eq=False)
class Check:
    """Raw scores on the training rows; for AdaBoost and linear models of classes, chances."""

    ours: Floats
    theirs: Floats
    parting: Parting | None = None

    @property
    def largest(self) -> float:
        return float(np.abs(self.ours - self.theirs).max())

    @property
    def matches(self) -> bool:
        """To the rounding of float32, in which the libraries work."""
        return self.largest <= 1e-5 * max(np.abs(self.theirs).max(), 1e-300)


def library(contender: Contender) -> str:
    return contender.kind if contender.kind in ("xgboost", "lightgbm", "catboost") else "sklearn"


def installed(contender: Contender) -> bool:
    return find_spec(library(contender)) is not None


def check(contender: Contender, data: Dataset, share_bins: bool) -> Check:
    """Both get the same columns, filled and encoded by us. With `share_bins`, the same bins too."""
    if contender.kind not in BOOSTERS:
        return _linear(contender, data)
    module, settings = BOOSTERS[contender.kind], learners.booster_settings(contender, data, ROUNDS)
    first = module.start(data.X, data.y, settings)
    X, y = first.X, data.y[first.order] if module is catboost else data.y
    if module is xgboost:
        twin, edges = real.train_xgboost(X, y, settings)
        first = xgboost.start(data.X, y, settings, edges) if share_bins else first
    elif module is catboost:
        twin = _catboost(first, y, share_bins)
    else:
        twin = getattr(real, f"train_{contender.kind}")(X, y, settings)
    later, records = zip(*walk(first, module.step), strict=True)
    if module is adaboost:
        ours = (later[-1].model.predict_proba if data.classes else later[-1].model.predict)(data.X)
    else:
        ours = later[-1].scores
    found = Check(ours, np.reshape(twin.scores(X), ours.shape))
    return (
        found
        if found.matches
        else replace(found, parting=_parting([first, *later], records, twin, share_bins))
    )


def _catboost(state: catboost.State, y: Floats, share_bins: bool) -> Twin:
    """The library is given our statistics as plain columns, and our order of the rows."""
    settings = replace(state.settings, categorical=(), has_time=True)
    given = state.bins.codes.T.astype(np.float64) if share_bins else state.X
    twin = real.train_catboost(given, y, settings, seen_as=state.X)
    return Twin(lambda _X: twin.scores(given), twin.rounds)


def trees_of(record: Any) -> list[Tree]:
    if isinstance(record, adaboost.Round):
        return [record.tree]
    return [record.trees[0].unfolded()] if isinstance(record, catboost.Round) else record.trees


def _parting(
    states: list[Any], records: tuple[Any, ...], twin: Twin, share_bins: bool
) -> Parting | None:
    for number, (state, record, theirs) in enumerate(
        zip(states, records, twin.rounds, strict=False), 1
    ):
        for a, b in zip(trees_of(record), theirs, strict=True):
            found = first_difference(a, b, state.X)
            if found and not _same_answers(a, b, state.X[found.rows], first=number == 1):
                splits = [
                    None if tree.feature[node] == LEAF else tree.split(node)
                    for tree, node in ((a, found.ours), (b, found.theirs))
                ]
                if isinstance(state, catboost.State) and splits[1]:
                    splits[1] = _scored(state, record, found.theirs, splits[1])
                scale = float(np.abs(a.gain).max())
                return Parting(
                    number,
                    len(found.rows),
                    splits[0],
                    splits[1],
                    _cause(state, splits, scale, share_bins),
                )
    return None


def _scored(state: catboost.State, record: catboost.Round, node: int, split: Split) -> Split:
    """The library reports no scores, so score its question as we would, if it is among ours."""
    tree, score, level = record.trees[0], catboost.scorer(state), (node + 1).bit_length() - 1
    leaves = tree.apply(state.X)
    terms = [
        score(leaves >> max(len(tree.features) - n, 0), n)
        for n in range(min(level, len(tree.features)) + 1)
    ][-1]
    cut, column = (
        int(state.bins.edges[split.feature].searchsorted(split.threshold)),
        state.X[:, split.feature],
    )
    same = np.array_equal(column > split.threshold, state.bins.codes[split.feature] > cut)
    return (
        split._replace(gain=float(catboost.judge(state.settings)(terms)[split.feature, cut]))
        if same
        else split
    )


def _same_answers(a: Tree, b: Tree, X: Floats, first: bool) -> bool:
    """A split whose two sides say the same is no real difference."""
    gaps = a.predict(X) - b.predict(X)
    return bool(
        b.value.any() and np.abs(gaps - first * gaps.mean()).max() <= 1e-7 * np.abs(a.value).max()
    )


def _cause(state: Any, splits: list[Split | None], scale: float, share_bins: bool) -> Cause:
    settings = state.settings
    draws = getattr(settings, "subsample", 1) < 1 or (
        isinstance(state, adaboost.State) and adaboost.resamples(state)
    )
    if draws or (
        isinstance(state, lightgbm.State)
        and len(lightgbm.sampled_derivatives(state)[0].rows) < len(state.y)
    ):
        return Cause.DRAWS
    ours, theirs = (split.gain if split else 0.0 for split in splits)
    if abs(ours - theirs) <= 1e-5 * max(abs(ours), scale * 1e-2):
        return Cause.TIE
    if any(split and split.members is not None for split in splits):
        return Cause.CATEGORIES
    method = getattr(settings, "tree_method", "hist" if isinstance(state, catboost.State) else None)
    return (
        Cause.BINS if method == "approx" or (method == "hist" and not share_bins) else Cause.UNKNOWN
    )


def _linear(contender: Contender, data: Dataset) -> Check:
    *_earlier, fitted = learners.learn(contender, data, PASSES)
    l2, models = contender.settings.get("l2", 0), import_module("sklearn.linear_model")
    X = descent.prepare(data.X, data.y, descent.Settings(categorical=data.categorical)).cost.X[
        :, 1:
    ]
    if data.classes:
        oracle = models.LogisticRegression(
            C=1 / ((l2 or descent.CLASS_PENALTY) * len(X)), tol=1e-10, max_iter=5_000
        )
        return Check(fitted.answers(data.X), oracle.fit(X, data.y).predict_proba(X))
    oracle = models.Ridge(l2 * len(X) / 2) if l2 else models.LinearRegression()
    return Check(fitted.answers(data.X), oracle.fit(X, data.y).predict(X))
