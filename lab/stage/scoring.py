"""How well a model does on some rows, round by round."""

import math
from collections.abc import Iterable

import numpy as np

from algorithms import losses, metrics
from algorithms.arrays import Floats
from algorithms.boosting.ensemble import Ensemble
from lab.arithmetic import denoised
from lab.data.dataset import Dataset
from lab.text import _


def cost_name(data: Dataset) -> str:
    return _("log loss") if data.classes else _("MSE")


def loss(data: Dataset, scores: Floats) -> float:
    """The MSE, or the mean log loss."""
    if not data.classes:
        return float(np.mean((scores - data.y) ** 2))
    if scores.ndim == 1:
        return float(losses.LogLoss().value(data.y, scores).mean())
    return float(
        losses.SoftmaxLoss().value(np.eye(len(data.classes))[data.y.astype(int)], scores).mean()
    )


def error_name(data: Dataset) -> str:
    return _("% of rows wrong") if data.classes else _("MSE")


def error(data: Dataset, answers: Floats) -> float:
    """The MSE, or the percentage of rows in a wrong class: for models that give no real chances."""
    if data.classes:
        return 100 * float(np.mean(answers.argmax(axis=1) != data.y))
    return float(np.mean(denoised(answers - data.y, np.abs(data.y).max()) ** 2))


def misses(data: Dataset, y: Floats, answers: Floats) -> Floats:
    """By row: its log loss, or how far off it is."""
    return metrics.surprise(y, answers) if data.classes else np.abs(y - answers)


def by_round(model: Ensemble, parts: Iterable[Dataset | None]) -> Floats:
    """A row of losses for each part of the data, starting before the first round."""
    return np.array(
        [[loss(part, scores) for scores in model.staged_scores(part.X)] for part in parts if part]
    )


def answers(model: Ensemble, scores: Floats) -> Floats:
    return scores if model.classes is None else losses.probabilities(scores)


def order(first: float, second: float, share: float = 0.0, margin: float = 1e-12) -> int:
    """0 if the first is smaller, 2 if it is larger, and 1 if they are too close to call."""
    if math.isclose(first, second, rel_tol=share, abs_tol=margin):
        return 1
    return 0 if first < second else 2
