"""Train a real library beside one of our learners, and measure how far they agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib.util import find_spec
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.stepping import walk
from algorithms.trees.tree import LEAF, Split, Tree
from lab.compare.contenders import Contender
from lab.compare.training import PASSES
from lab.data.dataset import Dataset
from lab.learners.learner import Pairing
from lab.libraries.twin import differences
from lab.stage.trees.questions import Subject

ROUNDS = 15
INSTALL = "pip install scikit-learn xgboost lightgbm catboost"


class Cause(StrEnum):
    TIE = "tie"
    BINS = "bins"
    DRAWS = "draws"
    OWN_LABELS = "own_labels"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Parting:
    round: int
    rows: int
    ours: Split | None
    theirs: Split | None
    cause: Cause
    subjects: Sequence[Subject]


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


def installed(contender: Contender) -> bool:
    return find_spec(contender.learner.library) is not None


def check(contender: Contender, data: Dataset, share_bins: bool) -> Check:
    """Both get the same columns, filled and encoded by us. With `share_bins`, the same bins too."""
    settings = contender.settings(data, ROUNDS if contender.boosts else PASSES)
    pair = contender.learner.twin(settings, data, share_bins)
    later, records = zip(*walk(pair.ours.first, pair.ours.step), strict=True)
    ours = pair.scores(later[-1])
    found = Check(ours, np.reshape(pair.theirs, ours.shape))
    if found.matches:
        return found
    return replace(found, parting=_parting(pair, [pair.ours.first, *later], records))


def _parting(pair: Pairing, states: list[Any], records: tuple[Any, ...]) -> Parting | None:
    rounds = zip(states, records, pair.rounds, strict=False)
    for number, (state, record, trees) in enumerate(rounds, 1):
        for a, b in zip(pair.trees(record), trees, strict=True):
            for found in differences(a, b, state.X):
                if _same_answers(a, b, state.X[found.rows], first=number == 1):
                    continue
                ours, theirs = (
                    None if tree.feature[node] == LEAF else tree.split(node)
                    for tree, node in ((a, found.ours), (b, found.theirs))
                )
                theirs = theirs and pair.scored(state, record, found.theirs, theirs)
                cause = _cause(pair, state, [ours, theirs], float(np.abs(a.gain).max()))
                return Parting(number, len(found.rows), ours, theirs, cause, pair.subjects)
    return None


def _same_answers(a: Tree, b: Tree, X: Floats, first: bool) -> bool:
    """A split whose two sides say the same is no real difference."""
    gaps = a.predict(X) - b.predict(X)
    return bool(
        b.value.any() and np.abs(gaps - first * gaps.mean()).max() <= 1e-7 * np.abs(a.value).max()
    )


def _cause(pair: Pairing, state: Any, splits: list[Split | None], scale: float) -> Cause:
    if pair.draws(state):
        return Cause.DRAWS
    ours, theirs = (split.gain if split else 0.0 for split in splits)
    if abs(ours - theirs) <= 1e-5 * max(abs(ours), scale * 1e-2):
        return Cause.TIE
    if pair.peeks(state):
        return Cause.OWN_LABELS
    return Cause.BINS if pair.other_bins else Cause.UNKNOWN
