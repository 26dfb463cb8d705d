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


def rmse(y: Floats, predicted: Floats) -> float:
    return float(np.sqrt(np.mean((y - predicted) ** 2)))


def mae(y: Floats, predicted: Floats) -> float:
    return float(np.mean(np.abs(y - predicted)))


def surprise(y: Floats, chances: Floats) -> Floats:
    """Each row's log loss. y holds class codes, and `chances` has a column for each class."""
    return -np.log(chances[np.arange(len(y)), y.astype(int)].clip(1e-15))


def log_loss(y: Floats, chances: Floats) -> float:
    return float(surprise(y, chances).mean())


def accuracy(y: Floats, chances: Floats) -> float:
    return float(np.mean(chances.argmax(axis=1) == y))


def balanced_accuracy(y: Floats, chances: Floats) -> float:
    """The mean, over the classes that occur, of the share of their rows that is right."""
    return float(np.mean([accuracy(y[y == code], chances[y == code]) for code in np.unique(y)]))


def mean_auc(y: Floats, chances: Floats) -> float:
    """Each class that occurs against the rest."""
    return float(np.mean([auc(y == code, chances[:, int(code)]) for code in np.unique(y)]))


def corrected_t_test(
    differences: Floats, test_over_train: float, sizes: Floats | None = None
) -> float:
    """The two-sided p-value that paired differences by fold have a mean of 0.

    Folds share training rows, so their differences vary less than they seem to. Nadeau and
    Bengio (2003) add the ratio of test to training rows to the usual 1/k. Folds count by
    their `sizes`.
    """
    k, mean = len(differences), np.average(differences, weights=sizes)
    variance = np.average((differences - mean) ** 2, weights=sizes) * k / (k - 1)
    if variance == 0:
        return float(mean == 0)
    t = abs(mean) / np.sqrt(variance * (1 / k + test_over_train))
    # With t = √ν·tan θ, Student's density is proportional to cos θ to the power ν − 1.
    nodes, weights = np.polynomial.legendre.leggauss(48)

    def area(start: float) -> float:
        half = (np.pi / 2 - start) / 2
        return float(half * weights @ np.cos(start + half * (nodes + 1)) ** (k - 2))

    return area(np.arctan(t / np.sqrt(k - 1))) / area(0)
