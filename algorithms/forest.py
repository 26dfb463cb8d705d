"""A random forest (Breiman, 2001): deep trees, each on its own draw of the rows, averaged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from . import checks, memory
from .arrays import Floats
from .boosting import vote
from .stepping import Stop, capped, finish, randomness
from .trees import cart, deep
from .trees.routing import Rows
from .trees.tree import Tree

LOSSES = ("squared_error", "log_loss")  # the second means classes, which are split by Gini


@dataclass(frozen=True)
class Settings:
    rounds: int = 100  # trees
    loss: str = "squared_error"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: cart.MaxFeatures = "auto"  # "sqrt" for classes, and all for numbers
    bootstrap: bool = True
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(1, rounds=self.rounds)
        checks.whole(0, seed=self.seed)
        checks.one_of(LOSSES, loss=self.loss)
        _checked = self.limits

    @property
    def limits(self) -> cart.Limits:
        if self.max_features != "auto":
            return cart.Limits.of(self)
        return cart.Limits.of(self, max_features="sqrt" if self.loss == "log_loss" else None)


class Forest(vote.Vote):
    """A vote by averaging. Each tree gives a number, or shares its say among the classes."""

    def staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        """Before the first tree and after each: the mean of their numbers or of their chances."""
        rows = Rows(self.prepare(X), shared=len(self.trees) > 1)
        yield (guesses := self.guesses(len(rows.X)))
        total = np.zeros_like(guesses)
        for count, tree in enumerate(self.trees, 1):
            total += rows.look_up(tree, tree.value)
            yield total / count

    def scores(self, X: ArrayLike) -> Floats:
        for scores in self.staged_scores(X):  # noqa: B007
            pass
        return scores

    def predict_proba(self, X: ArrayLike) -> Floats:
        checks.setting(self.classes is not None, "loss", "for numbers", "log_loss")
        return self.scores(X)


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    X: Floats
    y: Floats
    weights: Floats
    ranked: deep.Ranked
    model: Forest
    stop: Stop | None = None


@dataclass(frozen=True, eq=False)
class Round:
    tree: Tree  # a node's value is its rows' mean, or a row of each class's share


def start(
    X: ArrayLike, y: ArrayLike, settings: Settings, weights: ArrayLike | None = None
) -> State:
    memory.reuse_freed_arrays()
    model, table, target, own = Forest.before(
        X, y, weights, settings.categorical, settings.loss == "log_loss"
    )
    return State(settings, table, target, own, deep.rank(table), model)


def step(state: State) -> tuple[State, Round]:
    """Draw rows, grow a tree on them with a few columns drawn for each node, and add it."""
    settings, classes = state.settings, state.model.class_count
    random = randomness(settings.seed, len(state.model.trees))
    counts = bootstrap(state.weights, random) if settings.bootstrap else state.weights
    tree = deep.grow(state.ranked, state.y, classes, counts, settings.limits, random)
    model = state.model.plus(tree, say=1.0)
    return replace(state, model=model, stop=capped(len(model.trees), settings.rounds)), Round(tree)


def bootstrap(weights: Floats, random: np.random.Generator) -> Floats:
    """How often each row comes up in as many draws as there are rows, each drawn by weight."""
    drawn = random.choice(len(weights), len(weights), p=weights / weights.sum())
    return np.bincount(drawn, minlength=len(weights)).astype(np.float64)


def fit(
    X: ArrayLike, y: ArrayLike, settings: Settings | None = None, weights: ArrayLike | None = None
) -> Forest:
    return finish(start(X, y, settings or Settings(), weights), step).model
