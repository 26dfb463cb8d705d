"""AdaBoost's model, which a forest builds on: trees that vote, each with its own amount of say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, encoding, intake
from ..arrays import Floats, Labels
from ..intake import Intake
from ..losses import AbsoluteError, softmax
from ..stepping import Stop
from ..trees.routing import Rows
from ..trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Vote:
    prepare: Intake
    classes: Labels | None
    guess: float  # the answer before any tree has a say
    trees: tuple[Tree, ...] = ()
    says: tuple[float, ...] = ()
    stop: Stop | None = None

    @classmethod
    def before(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        weights: ArrayLike | None,
        categorical: Sequence[int],
        for_classes: bool,
    ) -> tuple[Self, Floats, Floats, Floats]:
        """A vote with no trees yet, and the columns, target and weights to grow them on."""
        table = checks.features(X)
        own = checks.weights(weights, len(table))
        if for_classes:
            classes, codes = checks.classes(y, len(table))
            target, guess = codes.astype(np.float64), float(np.bincount(codes, own).argmax())
        else:
            classes, target = None, checks.numbers(y, len(table))
            guess = float(AbsoluteError().best_constant(target, own))
        encoder = encoding.learn(table, categorical, baseline=False)
        prepare = intake.of(X, encoder.in_float32, encoder.sources)
        own = np.ones(len(table)) if own is None else own
        return cls(prepare, classes, guess), prepare(table), target, own

    @property
    def class_count(self) -> int:
        return 0 if self.classes is None else len(self.classes)

    def plus(self, tree: Tree, say: float) -> Self:
        return replace(self, trees=(*self.trees, tree), says=(*self.says, say))

    def staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        """Before the first round and after each: every class's share of the say, or the number."""
        rows = Rows(self.prepare(X), shared=True)
        yield self.guesses(len(rows.X))
        if self.classes is None:
            ballots = Ballots.cast(self, rows)
            yield from map(ballots.weighted_median, range(1, len(self.trees) + 1))
        else:
            yield from map(np.divide, self._tallies(rows), np.cumsum(self.says))

    def scores(self, X: ArrayLike) -> Floats:
        rows = Rows(self.prepare(X), shared=True)
        if not self.trees:
            return self.guesses(len(rows.X))
        if self.classes is None:
            return Ballots.cast(self, rows).weighted_median(len(self.trees))
        *_same, tally = self._tallies(rows)
        return np.asarray(tally / np.cumsum(self.says)[-1])

    def guesses(self, rows: int) -> Floats:
        """The scores before any tree."""
        if self.classes is None:
            return np.full(rows, self.guess)
        return np.tile(np.eye(len(self.classes))[int(self.guess)], (rows, 1))

    def _tallies(self, rows: Rows) -> Iterator[Floats]:
        """The say that each class has won after each round, in one array that keeps growing."""
        tally = np.zeros_like(self.guesses(len(rows.X)))
        codes = np.arange(tally.shape[1])
        for tree, say in zip(self.trees, self.says, strict=True):
            tally += rows.look_up(tree, say * (tree.value[:, None] == codes))
            yield tally

    def predict(self, X: ArrayLike) -> Labels:
        scores = self.scores(X)
        return scores if self.classes is None else np.asarray(self.classes[scores.argmax(axis=1)])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """scikit-learn's formula. It ranks rows well, but stays close to even odds."""
        checks.setting(self.classes is not None, "loss", "for numbers", "exponential")
        shares = self.scores(X)
        classes = shares.shape[1]
        return softmax(shares * classes / (classes - 1) ** 2)


class Ballots(NamedTuple):
    """The trees' answers for a number, as ranks among all their leaves: those sort quickly."""

    ranks: NDArray[np.int32]  # by tree and row
    answers: Floats  # by rank
    says: Floats

    @classmethod
    def cast(cls, vote: Vote, rows: Rows) -> "Ballots":
        sizes = np.array([len(tree.value) for tree in vote.trees], dtype=np.intp)
        answers = np.concatenate([[], *(tree.value for tree in vote.trees)])
        order = answers.argsort(kind="stable")
        by_tree = np.split(order.argsort().astype(np.int32), sizes.cumsum())
        ranks = np.array(list(map(rows.look_up, vote.trees, by_tree)))
        return cls(ranks, answers[order], np.repeat(vote.says, sizes)[order])

    def weighted_median(self, trees: int) -> Floats:
        """For each row, the least answer of the first trees with half their say at or below it."""
        ranks = self.ranks[:trees].T.copy()
        ranks.sort()
        heard = self.says.take(ranks, mode="clip").cumsum(axis=1)
        middle = (heard >= heard[:, -1:] / 2).argmax(axis=1)
        return self.answers.take(ranks[np.arange(len(ranks)), middle])
