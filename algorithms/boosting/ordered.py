"""Ordered boosting: judge a split on rows whose gradients come from models that never saw them.

Rows are in the order of the permutation. A model for each prefix of it would cost n² work, so
there is one for each prefix of doubling length, which serves the rows up to twice that length.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..arrays import Floats
from ..losses import Loss
from ..trees import symmetric
from ..trees.binning import Bins
from ..trees.symmetric import Scorer, Tally
from .ensemble import by_output


@dataclass(frozen=True, eq=False)
class Prefix:
    """A model whose leaves are fitted on the first `length` rows, and its scores for `served`."""

    length: int
    scores: Floats

    @property
    def served(self) -> int:
        return len(self.scores)

    def residuals(self, loss: Loss, y: Floats) -> Floats:
        return -loss.gradient(y[: self.served], self.scores)


def prefixes(first_scores: Floats) -> tuple[Prefix, ...]:
    rows = len(first_scores)
    lengths = [1 if rows <= 500 else min(100, rows // 50)]
    while 2 * lengths[-1] < rows:
        lengths.append(2 * lengths[-1])
    return tuple(Prefix(length, first_scores[: 2 * length]) for length in lengths)


def every_prefix(first_scores: Floats) -> tuple[Prefix, ...]:
    """The paper's first form: each row is served by the model of all the rows before it."""
    return tuple(Prefix(n, first_scores[: n + 1]) for n in range(1, len(first_scores)))


def scorer(
    bins: Bins, models: Sequence[Prefix], residuals: Sequence[Floats], depth: int, l2: float
) -> Scorer:
    """Leaf estimates come from a prefix's own rows, and are held against the rows after them."""
    tallies = [
        Tally(bins, each, depth, model.length)
        for model, own in zip(models, residuals, strict=True)
        for each in by_output(own)
    ]
    return symmetric.scorer(tallies, l2)
