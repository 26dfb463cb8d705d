"""The chance in CatBoost's choice of questions: a bootstrap, noisy scores, and some columns only.

None of it touches the leaves' values, which always come from every row.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from ..trees.symmetric import SymmetricTree, best
from ..trees.tally import Questions
from .catboost_settings import Settings
from .ensemble import Predictor

FADED = 1e-6  # of its first size; weaker noise is not worth drawing


def lengths(values: Floats) -> Floats:
    """Of each row, which is a number or has one for each class."""
    return np.abs(values) if values.ndim == 1 else np.sqrt(np.einsum("ij,ij->i", values, values))


def bootstrap(
    settings: Settings, pulls: Floats, last: Sequence[Predictor], random: Generator
) -> Floats | float:
    """How much each row counts in this round. `last` is the round before, if there was one."""
    if settings.bootstrap_type == "Bayesian":
        return np.asarray(random.standard_exponential(len(pulls)) ** settings.bagging_temperature)
    if settings.subsample is None or settings.subsample == 1:
        return 1.0
    if settings.bootstrap_type == "Bernoulli":
        return np.where(random.random(len(pulls)) < settings.subsample, 1.0, 0.0)
    # Minimal variance sampling: rows that pull hard are likelier, and the rest stand for more.
    usual = lengths(last[0].value) if last and isinstance(last[0], SymmetricTree) else pulls
    chance = chances(np.sqrt(pulls**2 + usual.mean() ** 2), settings.subsample)
    return (random.random(len(pulls)) < chance) / np.maximum(chance, 1e-300)


def chances(sizes: Floats, share: float) -> Floats:
    """In proportion to the sizes, but at most 1, and `share` on average."""
    wanted, certain = share * len(sizes), 0
    limit = float(np.add.reduce(sizes)) / wanted
    # Rows above the limit are certain. It falls until that makes no more of them so.
    while limit > 0 and certain < (count := int(np.count_nonzero(sizes > limit))) < wanted:
        rest = float(np.add.reduce(np.minimum(sizes, limit))) - count * limit
        certain, limit = count, rest / (wanted - count)
    return np.asarray(np.minimum(sizes, limit) / limit if limit > 0 else sizes > 0, np.float64)


def spread(pulls: Floats, progress: float) -> float:
    """The noise is as large as a residual, and fades once rounds × rate passes log(rows)."""
    left = len(pulls) * np.exp(-progress)
    return float(np.sqrt(pulls @ pulls / len(pulls)) * left / (1 + left)) if left > FADED else 0


def picker(
    questions: Questions, sources: Ints, noise: float, rsm: float, random: Generator
) -> Callable[[Floats], int | None]:
    """Picks a level's question. Each of the caller's columns takes part with a chance of `rsm`."""

    # One row of noise serves the whole tree, turned round by a random amount for each level.
    count = len(questions.feature)
    pool = np.concatenate([noise * random.standard_normal(count if noise else 0)] * 2)

    def pick(scores: Floats) -> int | None:
        if rsm < 1:
            taken = random.random(sources.max() + 1) < rsm
            scores = np.where(taken[sources].take(questions.feature), scores, -np.inf)
        if not noise:
            return best(scores)
        # Each feature puts one cut forward, and those meet with fresh noise, so that a feature
        # gains nothing by having many cuts.
        noisy = scores + pool[int(random.random() * count) :][:count]
        tops = np.maximum.reduceat(noisy, questions.firsts).repeat(questions.counts)
        finalists = (noisy == tops).nonzero()[0]
        final = random.standard_normal(len(finalists)) * noise + scores[finalists]
        winner = finalists.item(final.argmax())
        return winner if scores.item(winner) > -np.inf else None

    return pick
