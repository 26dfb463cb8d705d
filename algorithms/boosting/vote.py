"""AdaBoost's model: trees that vote, each with its own amount of say."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..arrays import Floats, Labels
from ..intake import Intake
from ..losses import softmax
from ..stepping import Stop
from ..trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Vote:
    prepare: Intake
    classes: Labels | None
    guess: float  # the answer before any tree has a say
    trees: tuple[Tree, ...] = ()
    says: tuple[float, ...] = ()
    stop: Stop | None = None

    def plus(self, tree: Tree, say: float) -> "Vote":
        return replace(self, trees=(*self.trees, tree), says=(*self.says, say))

    def staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        """Before the first round and after each: every class's share of the say, or the number."""
        columns = self.prepare(X)
        answers = (tree.predict(columns) for tree in self.trees)
        if self.classes is None:
            yield np.full(len(columns), self.guess)
            heard = np.array(list(answers)).reshape(-1, len(columns))
            yield from (weighted_median(heard[:n], self.says[:n]) for n in range(1, len(heard) + 1))
            return
        codes = np.arange(len(self.classes))
        tally = np.zeros((len(columns), len(codes)))
        yield tally + (codes == self.guess)
        for answer, say, total in zip(answers, self.says, np.cumsum(self.says), strict=True):
            tally += say * (answer[:, None] == codes)
            yield tally / total

    def scores(self, X: ArrayLike) -> Floats:
        if self.classes is None and self.trees:
            columns = self.prepare(X)
            return weighted_median(
                np.array([tree.predict(columns) for tree in self.trees]), self.says
            )
        for scores in self.staged_scores(X):  # noqa: B007
            pass
        return scores

    def predict(self, X: ArrayLike) -> Labels:
        scores = self.scores(X)
        return scores if self.classes is None else np.asarray(self.classes[scores.argmax(axis=1)])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """scikit-learn's formula. It ranks rows well, but stays close to even odds."""
        checks.setting(self.classes is not None, "loss", "for numbers", "exponential")
        shares = self.scores(X)
        classes = shares.shape[1]
        return softmax(shares * classes / (classes - 1) ** 2)


def weighted_median(answers: Floats, says: tuple[float, ...]) -> Floats:
    """For each column, the least answer with half the say at or below it."""
    order = answers.argsort(axis=0)
    heard = np.array(says)[order].cumsum(axis=0)
    rows = np.arange(answers.shape[1])
    return np.asarray(answers[order[(heard >= heard[-1] / 2).argmax(axis=0), rows], rows])
