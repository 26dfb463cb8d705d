"""Scores of predictions against the truth."""

import numpy as np

from .arrays import Bools, Floats


def auc(positive: Bools, scores: Floats) -> float:
    """The chance that a positive row scores above a negative one. Ties count half."""
    negatives = np.sort(scores[~positive])
    if len(negatives) in (0, len(scores)):
        return np.nan
    below, up_to = (negatives.searchsorted(scores[positive], side) for side in ("left", "right"))
    return float((below + up_to).mean() / 2 / len(negatives))
