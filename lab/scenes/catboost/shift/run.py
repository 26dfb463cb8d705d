"""Boost on a few rows, and follow their residuals and those of new rows."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import catboost
from algorithms.stepping import walk
from lab.data.axes import as_axes, ranked
from lab.data.dataset import Dataset, UnsuitableError
from lab.memory import remembered
from lab.progress import counted
from lab.text import _

SIZES, SEEDS, NEW_ROWS = (16, 32, 64, 128, 256), 8, 400
SETTINGS = replace(
    catboost.TEXTBOOK,
    rounds=20,
    learning_rate=0.4,
    depth=4,
    l2_leaf_reg=1,
    border_count=12,
    has_time=True,
)
MODES = ("Plain", "Ordered")


@dataclass(frozen=True, eq=False)
class Residuals:
    """By round. Ordered boosting has several models, so new rows go through each, in its share."""

    trained_on: Floats
    new: Floats
    weights: Floats

    @property
    def sizes(self) -> Floats:
        """Root mean squares: of the residuals trained on, then of new rows'."""
        return np.sqrt(
            [
                np.mean(self.trained_on**2, axis=1),
                np.average(self.new**2, axis=1, weights=self.weights),
            ]
        )

    @property
    def gap(self) -> Floats:
        trained_on, new = self.sizes
        return np.asarray(1 - trained_on / new.clip(1e-300)) * (new > 0)


def sizes(data: Dataset) -> list[int]:
    return [size for size in SIZES if 1.5 * size <= len(data.y)] or [len(data.y) // 2]


def as_numbers(data: Dataset) -> Dataset:
    return as_axes(data, ranked(data)[:4])


def settings(data: Dataset, mode: str) -> catboost.Settings:
    return replace(SETTINGS, boosting_type=mode, loss=data.loss)


def residuals(data: Dataset, size: int, mode: str, seed: int) -> Residuals:
    order = np.random.default_rng(seed).permutation(len(data.y))
    if data.classes:  # both classes must be among the training rows
        firsts = order[np.unique(data.y[order], return_index=True)[1]]
        order = np.append(firsts, order[~np.isin(order, firsts)])
    train = data.take(np.random.default_rng(seed).permutation(order[:size]))
    new = data.take(order[size:][:NEW_ROWS])
    first = catboost.start(train.X, train.y, settings(data, mode))
    columns = first.model.prepare(new.X)
    served = [each.served - each.length for each in first.prefixes] or [size]
    scores = np.tile(first.model.first_scores(len(new.y)), (len(served), 1))

    def both(state: catboost.State) -> tuple[Floats, Floats]:
        tails = [each.residuals(state.loss, state.y)[each.length :] for each in state.prefixes]
        trained_on = np.concatenate(tails or [-state.loss.gradient(state.y, state.scores)])
        return trained_on, -state.loss.gradient(new.y, scores).ravel()

    found = [both(first)]
    for state, done in walk(first, catboost.step):
        (tree,) = done.trees
        scores = scores + np.array(done.prefix_values or [tree.value])[:, tree.apply(columns)]
        found.append(both(state))
    trained_on, fresh = map(np.array, zip(*found, strict=True))
    return Residuals(trained_on, fresh, np.repeat(served, len(new.y)).astype(float))


@remembered
def gaps(data: Dataset) -> Floats:
    """After the last round, by mode, size and seed."""
    if len(data.y) < 8:
        raise UnsuitableError(
            _("This scene needs rows to train on and new rows to compare, and there are too few.")
        )
    numbers, runs = as_numbers(data), list(product(MODES, sizes(data), range(SEEDS)))
    found = [residuals(numbers, size, mode, seed).gap[-1] for mode, size, seed in counted(runs)]
    return np.reshape(found, (len(MODES), -1, SEEDS)).round(4)
