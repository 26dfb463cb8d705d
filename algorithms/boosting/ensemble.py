"""The model that every gradient booster builds: a first score, plus a sum of trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..arrays import Floats, Labels
from ..intake import Intake
from ..losses import probabilities
from ..trees import grove, symmetric
from ..trees.routing import Rows
from ..trees.symmetric import SymmetricTree
from ..trees.tree import Tree

FEW_ROWS, FEW_NODES = 2_500, 200  # up to these, trees answer quicker together than one by one
ANSWERS = 50_000  # by round, score and row, that are worked out in the same calls


class Predictor(Protocol):
    def predict(self, X: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Ensemble:
    first: Floats  # one score, or one for each of three or more classes
    prepare: Intake
    classes: Labels | None
    rounds: tuple[Sequence[Predictor], ...] = ()  # a round may have a tree for each class

    def plus(self, trees: Sequence[Predictor]) -> "Ensemble":
        return Ensemble(self.first, self.prepare, self.classes, (*self.rounds, trees))

    def first_scores(self, rows: int) -> Floats:
        return np.full((rows, *np.shape(self.first)), self.first, order="F")

    def staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        """The scores before the first round, and after each."""
        rows = Rows(self.prepare(X), shared=True)
        yield (scores := self.first_scores(len(rows.X)))
        for trees in self.rounds:
            yield (scores := added(scores, [_answers(tree, rows) for tree in trees]))

    def scores(self, X: ArrayLike) -> Floats:
        rows = Rows(self.prepare(X), shared=True)
        scores, rounds = self.first_scores(len(rows.X)), iter(self.rounds)
        if len(rows.X) <= FEW_ROWS:
            by_score, size = by_output(scores), ANSWERS // max(scores.size, 1) + 1
            for first in range(0, len(self.rounds) if len(scores) else 0, size):
                for move in moves(self.rounds[first : first + size], rows.X):
                    by_score += move
            return by_score.T.reshape(scores.shape)
        alike = [own[0] for own in self.rounds if isinstance(own[0], SymmetricTree)]
        if rows.condenses and alike and len(alike) == sum(map(len, self.rounds)):
            rounds = ([tree] for tree in symmetric.merged(alike, len(scores)))
            scores = np.ascontiguousarray(scores)  # as a tree for all the classes answers
        for trees in rounds:
            for own, tree in zip(scores.T if len(trees) > 1 else [scores], trees, strict=True):
                own += _answers(tree, rows)
        return np.asfortranarray(scores)

    def predict(self, X: ArrayLike) -> Labels:
        if self.classes is None:
            return self.scores(X)
        return np.asarray(self.classes[self.predict_proba(X).argmax(axis=1)])

    def predict_proba(self, X: ArrayLike) -> Floats:
        checks.setting(self.classes is not None, "loss", "for numbers", "log_loss")
        return probabilities(self.scores(X))


def _answers(tree: Predictor, rows: Rows) -> Floats:
    if isinstance(tree, SymmetricTree):
        return tree.answers(rows)
    return rows.look_up(tree, tree.value) if isinstance(tree, Tree) else tree.predict(rows.X)


def moves(rounds: Sequence[Sequence[Predictor]], columns: Floats) -> Floats:
    """What each round adds, by round, score and row. `columns` are what the trees ask about."""
    every, rows = [tree for trees in rounds for tree in trees], Rows(columns, shared=True)
    plain = [tree for tree in every if isinstance(tree, Tree) and tree.cover is not None]
    small = sum(len(tree.left) for tree in plain) <= FEW_NODES * len(plain)
    if len(plain) == len(every) > 8 and len(columns) <= FEW_ROWS and small:
        trees = grove.of(plain)
        answers = trees.value.take(trees.apply(columns), axis=0).swapaxes(1, 2)
    else:
        answers = np.array([_answers(tree, rows).T for tree in every])
    return answers.reshape(len(rounds), -1, len(columns))


def by_output(values: Floats) -> Floats:
    """A row for each score that the model has: one, or one a class."""
    return np.ascontiguousarray(values.reshape(len(values), -1).T)


def added(scores: Floats, steps: Sequence[Floats]) -> Floats:
    return scores + (steps[0] if len(steps) == 1 else np.array(steps).T)
