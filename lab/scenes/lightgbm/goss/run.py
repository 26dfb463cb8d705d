"""Measure GOSS: its estimates of one column's gains, and the held-out loss that it ends with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import goss, lightgbm
from algorithms.stepping import before_round, finish, randomness
from algorithms.trees import histograms, levelwise
from algorithms.trees.binning import Bins
from algorithms.trees.gain import Rule
from lab.data.axes import narrowed
from lab.data.dataset import Dataset, UnsuitableError, held_out, sampled
from lab.progress import counted
from lab.scenes.lightgbm.sparse import scaled
from lab.stage import scoring
from lab.text import _

ROWS, DRAWS = 2_000, 40
TOPS, OTHERS = (0.05, 0.1, 0.2, 0.4), (0.05, 0.1, 0.2)
SETTINGS = lightgbm.Settings(rounds=30, learning_rate=0.2, num_leaves=6, max_bin=32, lambda_l2=1.0)
WARM_UP = goss.warm_up(SETTINGS.learning_rate)


@dataclass(frozen=True, eq=False)
class Truth:
    """The gradients after the warm-up, and the gains that every row gives for one column."""

    data: Dataset
    feature: int
    bins: Bins  # of that column alone
    pairs: histograms.Pairs
    sizes: Floats

    @cached_property
    def gains(self) -> Floats:
        return self.estimate(np.ones(len(self.sizes)))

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


def _gains(bins: Bins, pairs: histograms.Pairs) -> Floats:
    """By column and cut."""
    sums = histograms.running(histograms.build(bins, pairs))
    table = levelwise.candidates(sums, bins, np.arange(len(bins.codes)))
    gains = table.gains(Rule(SETTINGS.lambda_l2, min_child_weight=0))
    return np.asarray(gains[0, :, : bins.cuts]).clip(0)


def _prepared(data: Dataset) -> tuple[Dataset, lightgbm.Settings]:
    data = sampled(narrowed(data, 40), ROWS)
    return data, replace(scaled(SETTINGS, data), categorical=data.categorical)


def _warmed_up(data: Dataset, settings: lightgbm.Settings) -> lightgbm.State:
    return before_round(lightgbm.start(data.X, data.y, settings), lightgbm.step, WARM_UP + 1)


def truth(data: Dataset) -> Truth:
    data, settings = _prepared(data)
    state = _warmed_up(data, settings)
    (g,), (h,) = gradients, hessians = lightgbm.derivatives(state)
    bins, pairs = state.search.bins, histograms.paired(g, h)
    best = _gains(bins, pairs).max(axis=1)
    # A column with cuts enough to make a curve is preferred.
    feature = int((best * np.where(np.isfinite(bins.edges).sum(axis=1) > 3, 1, 1e-3)).argmax())
    if not best[feature] > 1e-12:
        raise UnsuitableError(
            _("After the warm-up no split gains anything, so there is nothing to estimate.")
        )
    own = bins.select(np.array([feature]))
    return Truth(data, feature, own, pairs, goss.sizes(gradients, hessians))


def losses(data: Dataset) -> tuple[float, ...]:
    """Held-out loss for each a and b, and last with every row."""
    data, settings = _prepared(data)
    held = held_out(data)
    train, test = data.take(~held), data.take(held)
    warm = _warmed_up(train, settings)
    runs = [
        replace(settings, data_sample_strategy="goss", top_rate=a, other_rate=b)
        for a, b in product(TOPS, OTHERS)
    ]
    models = (
        finish(replace(warm, settings=each), lightgbm.step).model
        for each in counted([*runs, settings])
    )
    return tuple(scoring.loss(test, model.scores(test.X)) for model in models)
