"""One decision tree: split the rows where the error falls most, and then split each side again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from . import checks, memory
from .arrays import Floats
from .forest import LOSSES, Forest, Round
from .stepping import Stop, finish, randomness
from .trees import cart, exact
from .trees.given import NO_SPLITS, Splits


@dataclass(frozen=True)
class Settings:
    loss: str = "squared_error"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: cart.MaxFeatures = None
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(0, seed=self.seed)
        checks.one_of(LOSSES, loss=self.loss)
        cart.Limits.of(self)


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    X: Floats
    y: Floats
    weights: Floats
    columns: exact.Columns  # of the rows that weigh anything
    model: Forest  # of no tree, and then of one
    stop: Stop | None = None


def start(
    X: ArrayLike, y: ArrayLike, settings: Settings, weights: ArrayLike | None = None
) -> State:
    memory.reuse_freed_arrays()
    model, table, target, own = Forest.before(
        X, y, weights, settings.categorical, settings.loss == "log_loss"
    )
    return State(settings, table, target, own, exact.sort(table).only(own > 0), model)


def step(state: State, given: Splits = NO_SPLITS) -> tuple[State, Round]:
    """The only step grows the whole tree. Another grows it anew."""
    limits, classes = cart.Limits.of(state.settings), state.model.class_count
    draw = limits.draw(state.X.shape[1], randomness(state.settings.seed, 0))
    tree = cart.grow(state.columns, state.y, classes, state.weights, limits, given, draw)
    model = replace(state.model, trees=(tree,), says=(1.0,))
    return replace(state, model=model, stop=Stop.CONVERGED), Round(tree)


def fit(
    X: ArrayLike, y: ArrayLike, settings: Settings | None = None, weights: ArrayLike | None = None
) -> Forest:
    return finish(start(X, y, settings or Settings(), weights), step).model
