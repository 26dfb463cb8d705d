"""What a node is worth, from the sums of its rows' gradients G and Hessians H."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

TINY = 1e-300  # the least weight that counts as any


class Sums(NamedTuple):
    G: Floats
    H: Floats


@dataclass(frozen=True)
class Rule:
    """A split gains score(left) + score(right) − score(both).

    With no penalties and H counting rows, that is the fall in squared error about the mean.
    """

    reg_lambda: float = 0.0
    reg_alpha: float = 0.0
    min_child_weight: float = TINY
    min_gain: float = -np.inf  # a split must gain more than this
    single: bool = False  # compare gains in float32, so that ties fall as XGBoost's do

    def shrunk(self, G: Floats) -> Floats:
        """The L1 penalty moves G towards 0, and no further."""
        return G - np.clip(G, -self.reg_alpha, self.reg_alpha) if self.reg_alpha else G

    def leaf(self, G: Floats, H: Floats) -> Floats:
        """The value that minimises the second-order loss: −G / (H + λ)."""
        return -self.shrunk(G) / np.maximum(H + self.reg_lambda, TINY)

    def score(self, G: Floats, H: Floats) -> Floats:
        """Twice the loss that the best leaf value removes: G² / (H + λ)."""
        score = np.square(self.shrunk(G))
        score /= H + self.reg_lambda if self.reg_lambda else H
        return score.astype(np.float32) if self.single else score


@dataclass(frozen=True)
class Gini(Rule):
    """G holds each class's weight and H their sum; the gain is then the fall in Gini impurity."""

    def score(self, G: Floats, H: Floats) -> Floats:
        return np.asarray(np.einsum("k...,k...->...", G, G) / H)
