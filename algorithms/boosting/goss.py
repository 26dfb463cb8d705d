"""Gradient-based one-side sampling: keep the rows with most to learn, and a few of the others."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Sample:
    top: Ints
    drawn: Ints
    multiplier: float  # (1 − a) / b, from the counts that a and b round to

    @property
    def rows(self) -> Ints:
        return np.sort(np.concatenate([self.top, self.drawn]))

    def weights(self, rows: int) -> Floats:
        """The drawn rows stand in for those left out, which keeps every sum unbiased."""
        weights = np.zeros(rows)
        weights[self.top], weights[self.drawn] = 1.0, self.multiplier
        return weights


def sizes(gradients: Floats, hessians: Floats) -> Floats:
    """The library ranks rows by |g·h|, summed over classes; the paper, by |g|."""
    return np.asarray(np.abs(gradients * hessians).sum(axis=0))


def draw(sizes: Floats, top_rate: float, other_rate: float, random: np.random.Generator) -> Sample:
    kept = max(int(top_rate * len(sizes)), 1)
    order = np.argpartition(-sizes, kept - 1)
    top, rest = order[:kept], order[kept:]
    drawn = random.choice(rest, min(max(int(other_rate * len(sizes)), 1), len(rest)), replace=False)
    return Sample(top, drawn, len(rest) / max(len(drawn), 1))


def warm_up(learning_rate: float) -> int:
    """The rounds in which the library uses every row, since gradients are still much alike."""
    return int(1 / learning_rate)
