"""XGBoost saves no settings, but its trees give some of them away."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees import grove
from algorithms.trees.tree import LEAF, Tree
from lab.models.nodes import depths
from lab.text import rounded

TREES = 40  # are evidence enough
AGREE = 1e-3


def settings(trees: Sequence[Tree]) -> dict[str, object]:
    """Nodes hold the weight w = −G / (H + λ), and leaves hold it times the rate.

    A split gains w²(H + λ) of both children, less its own. That is linear in λ, 1/rate² and their
    product, so least squares finds them. If they do not explain every gain, they are left out.
    """
    some = trees[:: len(trees) // TREES + 1]
    found: dict[str, object] = {"max_depth": max(int(depths(each).max()) for each in some) or 1}
    joined, gain = grove.of(some), np.concatenate([each.gain for each in some])
    splits = np.flatnonzero(joined.feature != LEAF)
    family = np.array([splits, joined.left[splits], joined.left[splits] + 1])
    w, H, leaf = joined.value[family, 0], joined.cover[family], joined.feature[family] == LEAF
    sign = np.array([[-1], [1], [1]])
    own, scaled = sign * w**2 * ~leaf, w**2 * leaf
    terms = np.array([own.sum(axis=0), (scaled * H).sum(axis=0), scaled.sum(axis=0)])
    size = gain[splits] + w[0] ** 2 * H[0]
    solved = _solve(terms, gain[splits] - (own * H).sum(axis=0), size)
    if solved is None or solved[1] <= 0:
        return found
    reg_lambda, rate = _tidy(solved[2] / solved[1]), solved[1] ** -0.5
    found |= {"learning_rate": rounded(rate, 4), "reg_lambda": reg_lambda}
    # The children's G add up to their parent's, and −G = w(H + λ) + α·sign(w).
    pulls = np.where(leaf, w / rate, w) * (H + reg_lambda)
    signs, whole = (sign * np.sign(w)).sum(axis=0), np.abs(pulls).sum(axis=0)
    told = (w != 0).all(axis=0)
    alpha = _solve(signs[None, told], -(sign * pulls).sum(axis=0)[told], whole[told])
    return found if alpha is None else found | {"reg_alpha": _tidy(alpha[0])}


def _solve(terms: Floats, wanted: Floats, size: Floats) -> Floats | None:
    """The weights of the terms, if they give each wanted value to within a little of its size."""
    usable = size > 1e-30
    terms, wanted = terms[:, usable] / size[usable], wanted[usable] / size[usable]
    lengths = np.linalg.norm(terms, axis=1)
    if len(wanted) <= len(terms) or not lengths.all():
        return None
    solved, _squares, rank, _values = np.linalg.lstsq(terms.T / lengths, wanted, rcond=1e-6)
    agrees = np.quantile(np.abs(solved / lengths @ terms - wanted), 0.99) < AGREE
    return solved / lengths if agrees and rank == len(terms) else None


def _tidy(value: float) -> float:
    return max(rounded(round(value, 3), 4), 0.0) + 0.0
