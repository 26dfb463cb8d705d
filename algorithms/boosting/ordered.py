"""Ordered boosting: judge a split on rows whose gradients come from models that never saw them.

Rows are in the order of the permutation. A model for each prefix of it would cost n² work, so
there is one for each prefix of doubling length, which serves the rows up to twice that length.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..losses import Loss
from ..trees.tally import Sample, weighed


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


def served(models: Sequence[Prefix], residuals: Sequence[Floats]) -> Floats:
    """Each row's residual under the model that serves it. The first model serves its own too."""
    tails = (own[model.length :] for model, own in zip(models, residuals, strict=True))
    return np.concatenate([residuals[0][: models[0].length], *tails])


def sample(
    models: Sequence[Prefix], residuals: Sequence[Floats], weights: Floats, drawn: Floats
) -> Sample:
    """Leaf estimates come from a prefix's own rows, and are held against the rows after them.

    Only the latter have the bootstrap's weights, `drawn`. The former are scaled to a mean of 1.
    """
    pieces = []
    for number, (model, own) in enumerate(zip(models, residuals, strict=True)):
        seen = weights[: model.length]
        counts = np.append(seen / (seen.mean() or 1), drawn[model.length : model.served])
        rows, amounts = weighed(own, counts)
        pieces.append((rows, amounts, np.full(len(rows), number), 1 * (rows >= model.length)))
    return Sample(*(np.concatenate(each, axis=-1) for each in zip(*pieces, strict=True)))
