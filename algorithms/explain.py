"""Why this row? Each column's share in a model's raw score: its Shapley value."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .arrays import Floats
from .boosting.ensemble import Ensemble, Predictor
from .boosting.vote import Vote, weighted_median
from .linear.model import LinearModel
from .stepping import randomness
from .trees import grove, shapley
from .trees.symmetric import SymmetricTree
from .trees.tree import LEAF, Tree

Model = Ensemble | Vote | LinearModel

ORDERS = 32  # of the columns, where values are sampled


def contributions(model: Model, X: ArrayLike, output: int | None = None) -> Floats:
    """By row and column, with the base value last. Each row adds up to `model.scores`.

    A model with a score for each class gives (rows, classes, columns + 1), or only that `output`.
    """
    if isinstance(model, LinearModel):
        terms = by_terms(model, X)
        return terms if output is None or terms.ndim == 2 else terms[:, output]
    if isinstance(model, Vote) and not is_exact(model):
        return sampled(model, X)
    columns, intake = model.prepare(X), model.prepare
    firsts = np.atleast_1d(_first(model))
    outputs = range(len(firsts)) if output is None or len(firsts) == 1 else [output]
    shares = np.array(
        [
            shapley.of_trees(summands(model, k), columns, intake.sources, intake.width)
            for k in outputs
        ]
    )
    shares[:, -1] += firsts[list(outputs), None]
    return shares[0].T if len(shares) == 1 else shares.transpose(2, 0, 1)


def is_exact(model: Model) -> bool:
    """AdaBoost for numbers takes a median, and no sum, so its values are sampled."""
    return not isinstance(model, Vote) or model.classes is not None


def summands(model: Ensemble | Vote, output: int = 0) -> list[Tree]:
    """The trees that add up to one of the model's scores."""
    if isinstance(model, Ensemble):
        return [_of_round(trees, output) for trees in model.rounds]
    shares = np.array(model.says) / sum(model.says) if model.says else ()
    return [
        tree.with_values(share * (tree.value == output))
        for tree, share in zip(model.trees, shares, strict=True)
    ]


def _of_round(trees: Sequence[Predictor], output: int) -> Tree:
    if isinstance(trees[0], SymmetricTree):
        return trees[0].unfolded(output)
    tree = trees[output]
    assert isinstance(tree, Tree)
    return tree


def _first(model: Ensemble | Vote) -> Floats:
    if isinstance(model, Ensemble):
        return model.first
    assert model.classes is not None
    return np.where(np.arange(len(model.classes)) == model.guess, float(not model.trees), 0)


def by_terms(model: LinearModel, X: ArrayLike) -> Floats:
    """The base is the score of a row with every number at its mean and each commonest category."""
    table, encoding = checks.features(X, len(model.encoding.fills), model.names), model.encoding
    usual = np.array([encoding.fills[own] if level is None else 0 for own, level in encoding.terms])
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
    trees, random, rows = grove.of(model.trees), randomness(0, 0), np.arange(len(columns))
    asks, answers = trees.feature != LEAF, trees.goes_left(columns)
    source = np.where(asks, model.prepare.sources[trees.feature], -1)

    def median(goes_left: np.ndarray) -> Floats:
        at = trees.roots[:, None].repeat(len(rows), axis=1)
        while (going := asks[at]).any():
            at = np.where(going, trees.left[at] + ~goes_left[at, rows], at)
        return weighted_median(trees.value[at], model.says)

    for _order in range(ORDERS):
        drawn = random.random(len(asks)) * trees.cover < trees.cover[trees.left]
        goes_left = drawn[:, None].repeat(len(rows), axis=1)
        shares[:, -1] += (before := median(goes_left))
        for column in random.permutation(np.unique(source[asks])):
            goes_left[source == column] = answers[source == column]
            shares[:, column] += (after := median(goes_left)) - before
            before = after
    return shares / ORDERS
