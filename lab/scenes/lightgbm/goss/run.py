"""Measure GOSS: its estimates of one column's gains, and the held-out loss that it ends with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints, Pairs, paired
from algorithms.boosting import goss, lightgbm
from algorithms.stepping import before_round, finish, randomness
from algorithms.trees import histograms, levelwise
from algorithms.trees.binning import Bins
from algorithms.trees.gain import Rule
from lab.data.axes import narrowed
from lab.data.dataset import Dataset, UnsuitableError, held_out, sampled
from lab.learners.lightgbm import for_table
from lab.memory import remembered
from lab.progress import counted
from lab.stage import scoring
from lab.stage.reel import evenly
from lab.text import _

ROWS, DOTS, DRAWS = 2_000, 250, 40
TOPS, OTHERS = (0.05, 0.1, 0.2, 0.4), (0.05, 0.1, 0.2)
SETTINGS = lightgbm.Settings(rounds=30, learning_rate=0.2, num_leaves=6, max_bin=32, lambda_l2=1.0)
WARM_UP = goss.warm_up(SETTINGS.learning_rate)


class Shares(NamedTuple):
    a: float  # of the rows, kept
    b: float  # and drawn


GRID = [Shares(a, b) for a, b in product(TOPS, OTHERS)]


@dataclass(frozen=True, eq=False)
class Truth:
    """The gradients after the warm-up, and the gains that every row gives for one column."""

    data: Dataset
    feature: int
    bins: Bins  # of that column alone
    pairs: Pairs
    sizes: Floats

    @cached_property
    def gains(self) -> Floats:
        return self.estimate(np.ones(len(self.sizes)))

    @cached_property
    def dots(self) -> tuple[Ints, Ints]:
        """Evenly spaced ranks by falling size, to draw, and the rows that hold them."""
        ranks = evenly(len(self.sizes), DOTS)
        return ranks, np.argsort(-self.sizes, kind="stable")[ranks]

    def estimate(self, weights: Floats) -> Floats:
        return _gains(self.bins, self.pairs * weights)[0, : np.isfinite(self.bins.edges).sum()]

    def error(self, estimates: Floats) -> float:
        """The typical miss, as a share of the best true gain."""
        return float(np.sqrt(np.mean((estimates - self.gains) ** 2)) / self.gains.max())

    def samples(self, a: float, b: float) -> list[goss.Sample]:
        return [goss.draw(self.sizes, a, b, randomness(0, n)) for n in range(DRAWS)]

    def by_goss(self, samples: Sequence[goss.Sample]) -> Floats:
        """By draw and cut."""
        return np.array([self.estimate(each.weights(len(self.sizes))) for each in samples])

    def by_uniform(self, kept: int) -> Floats:
        rows = len(self.sizes)
        chosen = (randomness(1, n).permutation(rows) < kept for n in range(DRAWS))
        return np.array([self.estimate(each * rows / kept) for each in chosen])


def without_multiplier(samples: Sequence[goss.Sample]) -> list[goss.Sample]:
    """The fault: a drawn row counts once, so nothing stands in for the rows left out."""
    return [replace(each, multiplier=1.0) for each in samples]


def _gains(bins: Bins, pairs: Pairs) -> Floats:
    """By column and cut."""
    sums = histograms.running(histograms.build(bins, pairs))
    table = levelwise.candidates(sums, bins, np.arange(len(bins.codes)))
    gains = table.gains(Rule(SETTINGS.lambda_l2, min_child_weight=0))
    return np.asarray(gains[0, :, : bins.cuts]).clip(0)


def affordable(data: Dataset) -> Dataset:
    return sampled(narrowed(data, 40), ROWS)


def settings(data: Dataset, shares: Shares | None) -> lightgbm.Settings:
    """With no shares, every row is used."""
    own = for_table(replace(SETTINGS, categorical=data.categorical), data)
    if shares is None:
        return own
    return replace(own, data_sample_strategy="goss", top_rate=shares.a, other_rate=shares.b)


def _warmed_up(data: Dataset, settings: lightgbm.Settings) -> lightgbm.State:
    return before_round(lightgbm.start(data.X, data.y, settings), lightgbm.step, WARM_UP + 1)


def truth(data: Dataset, shares: Shares) -> Truth:
    data = affordable(data)
    state = _warmed_up(data, settings(data, shares))
    (g,), (h,) = gradients, hessians = lightgbm.derivatives(state)
    bins, pairs = state.search.bins, paired(g, h)
    best = _gains(bins, pairs).max(axis=1)
    # A column with cuts enough to make a curve is preferred.
    feature = int((best * np.where(np.isfinite(bins.edges).sum(axis=1) > 3, 1, 1e-3)).argmax())
    if not best[feature] > 1e-12:
        raise UnsuitableError(
            _("After the warm-up no split gains anything, so there is nothing to estimate.")
        )
    own = bins.select(np.array([feature]))
    return Truth(data, feature, own, pairs, goss.sizes(gradients, hessians))


@remembered
def losses(data: Dataset) -> tuple[float, ...]:
    """Held-out loss for each a and b, and last with every row."""
    data = affordable(data)
    held = held_out(data)
    train, test = data.take(~held), data.take(held)
    warm = _warmed_up(train, settings(data, None))
    starts = [replace(warm, settings=settings(data, shares)) for shares in (*GRID, None)]
    models = (finish(each, lightgbm.step).model for each in counted(starts))
    return tuple(scoring.loss(test, model.scores(test.X)) for model in models)
