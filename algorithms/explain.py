"""Why this row? Each column's share in a model's raw score: its Shapley value."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .arrays import Bools, Floats, Ints
from .boosting.ensemble import Ensemble
from .boosting.vote import Ballots, Vote
from .linear.model import LinearModel
from .stepping import randomness
from .trees import grove, shapley
from .trees.symmetric import SymmetricTree
from .trees.tree import LEAF, Tree

Model = Ensemble | Vote | LinearModel

ORDERS = 32  # of the columns, where values are sampled
STRIDES = 16  # from the base to a row's scores, where there are several


def contributions(model: Model, X: ArrayLike) -> Floats:
    """By row and column, with the base value last. Each row adds up to `model.scores`.

    A model with a score for each class gives (rows, classes, columns + 1).
    """
    if isinstance(model, LinearModel):
        return by_terms(model, X)
    if isinstance(model, Vote) and not is_exact(model):
        return sampled(model, X)
    columns, intake, first = model.prepare(X), model.prepare, _first(model)
    shares = np.zeros((first.size, intake.width + 1, len(columns)))
    shares[:, -1] = first.reshape(-1, 1)
    for scores, trees in summands(model):
        shares[scores] += shapley.of_trees(trees, columns, intake.sources, intake.width)
    return shares.transpose(2, 0, 1) if first.ndim else shares[0].T


def is_exact(model: Model) -> bool:
    """AdaBoost for numbers takes a median, and no sum, so its values are sampled."""
    return not _is_adaboost(model) or model.classes is not None


def _is_adaboost(model: Model) -> bool:
    return type(model) is Vote


def summands(model: Ensemble | Vote) -> list[tuple[slice, list[Tree | SymmetricTree]]]:
    """Each run of trees, one a round, with the scores that it adds to."""
    if isinstance(model, Ensemble):
        runs = [list(run) for run in zip(*model.rounds, strict=True)]
        return [(slice(k, k + 1 if len(runs) > 1 else None), run) for k, run in enumerate(runs)]
    trees, whole = list[Tree | SymmetricTree](), sum(model.says)
    for tree, say in zip(model.trees, model.says, strict=True):
        votes = _is_adaboost(model) and model.classes is not None
        value = tree.value[:, None] == np.arange(_first(model).size) if votes else tree.value
        trees.append(tree.with_values(value * (say / whole)))
    return [(slice(None), trees)] if trees else []


def _first(model: Ensemble | Vote) -> Floats:
    if isinstance(model, Ensemble):
        return np.asarray(model.first)
    return np.asarray(model.guesses(1)[0] * float(not model.trees))


def effort(model: Model, crowded: bool = False) -> int:
    """About how much work each row takes, in nodes: for a few rows, or for thousands."""
    if isinstance(model, LinearModel):
        return model.coefficients.size
    if isinstance(model, Vote) and not is_exact(model):
        return ORDERS * model.prepare.width * len(model.trees)
    return sum(_effort(tree, crowded) for _scores, trees in summands(model) for tree in trees)


def _effort(tree: Tree | SymmetricTree, crowded: bool) -> int:
    if crowded and isinstance(tree, SymmetricTree):
        return 2 * len(tree.features)
    nodes = len(tree.value)
    return int(nodes * max(math.log2(nodes) / 6, 1) ** 3)  # a long path asks about more columns


def slopes(shares: Floats, link: Callable[[Floats], Floats]) -> Floats:
    """By row and score: what one unit of it is worth, on the straight way from the base to the row.

    `link` turns raw scores into one answer a row, such as a chance. Times these slopes,
    `contributions` add up to the change in that answer.
    """
    by_score = shares.reshape(len(shares), -1, shares.shape[-1])
    at, way = by_score[..., -1].copy(), by_score[..., :-1].sum(axis=2)
    way[np.abs(way) < 1e-9] = 1e-9  # shares that cancel out still have a slope
    strides, gains = 1 if way.shape[1] == 1 else STRIDES, np.zeros_like(way)
    before = link(at.reshape(shares.shape[:-1]).copy())
    for stride in range(strides):  # a score at a time, to and fro so that none is always first
        for score in range(way.shape[1])[:: (-1) ** stride]:
            at[:, score] += way[:, score] / strides
            gains[:, score] += (after := link(at.reshape(shares.shape[:-1]).copy())) - before
            before = after
    return gains / way


def by_terms(model: LinearModel, X: ArrayLike) -> Floats:
    """Each term is measured from its mean, so the base is the training rows' mean score."""
    table, encoding = checks.features(X, len(model.encoding.fills), model.names), model.encoding
    usual = encoding.means
    shares = np.zeros((len(table), *np.shape(model.intercept), table.shape[1] + 1))
    terms = zip(encoding.terms, encoding.columns(table), usual, model.coefficients, strict=True)
    for term, values, centre, coefficient in terms:
        shares[..., term.column] += np.multiply.outer(values - centre, coefficient)
    shares[..., -1] = model.intercept + usual @ model.coefficients
    return shares


def sampled(model: Vote, X: ArrayLike) -> Floats:
    """Reveal the columns in a few random orders, and credit each with the change that it makes.

    Until its column is revealed, a split goes the way of a random training row.
    """
    columns, width = model.prepare(X), model.prepare.width
    shares = np.zeros((len(columns), width + 1))
    if not model.trees:
        shares[:, -1] = model.guess
        return shares
    size = shapley.MOST_CELLS // sum(len(tree.left) for tree in model.trees) + 1
    for first in range(0, len(columns), size):
        _sample(shares[first : first + size], model, columns[first : first + size])
    return shares / ORDERS


def _sample(shares: Floats, model: Vote, columns: Floats) -> None:
    trees, random, rows = grove.of(model.trees), randomness(0, 0), np.arange(len(columns))
    asks, answers = trees.feature != LEAF, trees.goes_left(columns)
    source = np.where(asks, model.prepare.sources[trees.feature], -1)
    tree_of = trees.roots.searchsorted(np.arange(len(asks)), "right") - 1
    order = trees.value[:, 0].argsort(kind="stable")
    rank, ranks = order.argsort(), np.empty((len(trees.roots), len(rows)), dtype=np.int32)
    ballots = Ballots(ranks, trees.value[order, 0], np.array(model.says)[tree_of[order]])

    def median(goes_left: Bools, changed: Ints) -> Floats:
        at = trees.roots[changed, None].repeat(len(rows), axis=1)
        while (going := asks[at]).any():
            at = np.where(going, trees.left[at] + ~goes_left[at, rows], at)
        ranks[changed] = rank[at]
        return ballots.weighted_median(len(ranks))

    for _order in range(ORDERS):
        drawn = random.random(len(asks)) * trees.cover < trees.cover[trees.left]
        goes_left = drawn[:, None].repeat(len(rows), axis=1)
        shares[:, -1] += (before := median(goes_left, np.arange(len(ranks))))
        for column in random.permutation(np.unique(source[asks])):
            goes_left[source == column] = answers[source == column]
            after = median(goes_left, np.unique(tree_of[source == column]))
            shares[:, column] += after - before
            before = after
