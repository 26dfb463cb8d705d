"""What every reader gives, and what it may refuse. Workers load this, so it imports no pandas."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting.ensemble import Ensemble
from algorithms.checks import MAX_CLASSES
from algorithms.trees.tree import Tree
from lab.models.objectives import Objective
from lab.text import _, shorten

MAX_BYTES = 200 * 2**20
MAX_TREES = 100_000
MAX_NODES = 10_000_000
MAX_DEPTH = 256
MAX_COLUMNS = 20_000
MAX_VALUE = 1e100  # past this, sums and squares of leaves would overflow

GAP = np.inf  # a missing category's code, where a split has to list it among its members


class ModelError(Exception):
    """The message is for the user, in plain text."""


class Column(NamedTuple):
    """A column that the model was trained on. A category's values are codes."""

    name: str
    is_category: bool = False
    levels: tuple[str, ...] = ()  # what each code stands for, if the file says
    hashes: frozenset[int] | None = None  # CatBoost's codes are hashes, and it knows these


class Built(NamedTuple):
    """A column that the trees ask about: one of the model's, or one that CatBoost makes of them."""

    columns: tuple[int, ...]  # that get the credit for it
    kind: str = ""  # "statistic", "frequency", or "indicator" of the category with this `code`
    code: int = 0
    missing_high: bool = False  # a gap counts as greater than every number
    within: tuple[int, ...] = ()  # a statistic's rows are also parted by questions about these


@dataclass(frozen=True, eq=False, repr=False)
class Saved:
    """`whole` takes the model's `columns`, and after them a blank for each of `combinations`."""

    library: str  # the kind of our learner that is its twin
    columns: tuple[Column, ...]
    named: bool  # or it was trained on a plain array
    whole: Ensemble
    built: tuple[Built, ...]
    objective: Objective
    classes: tuple[str, ...] = ()  # their names, if the file says
    best: int | None = None  # rounds, from early stopping
    parallel: int = 1  # "rounds" that were grown from the same gradients
    knobs: Mapping[str, object] = field(default_factory=dict)  # by our learner's names
    hessians: tuple[Floats, ...] = ()  # by tree and node, where the trees' covers count rows
    combinations: tuple[tuple[int, ...], ...] = ()  # of columns, that CatBoost asks about at once

    def __post_init__(self) -> None:
        sound(self.whole.rounds and (np.abs(self.whole.first) < MAX_VALUE).all())
        sound(len({each.name for each in self.columns}) == len(self.columns))
        sound((self.whole.first.size > 1) == (self.objective.link == "softmax"))
        sound(self.best is None or 0 < self.best <= len(self.whole.rounds))

    @property
    def ensemble(self) -> Ensemble:
        """The model as it predicts: up to its best round, if it has one."""
        return replace(self.whole, rounds=self.whole.rounds[: self.best])

    @property
    def trees(self) -> list[list[Tree]]:
        """By round. CatBoost's symmetric ones are not among them."""
        return [[own for own in trees if isinstance(own, Tree)] for trees in self.whole.rounds]

    def padded(self, X: Floats) -> Floats:
        return np.pad(X, ((0, 0), (0, len(self.combinations)))) if self.combinations else X


def damaged() -> ModelError:
    return ModelError(_("The file is damaged or cut short. Save the model again."))


def sound(holds: object) -> None:
    if not holds:
        raise damaged()


def inexact(what: str) -> ModelError:
    message = _("This model has {what}, which cannot be computed exactly here.")
    return ModelError(message.format(what=what))


def unknown_objective(name: str) -> ModelError:
    if any(word in name.lower() for word in ("rank", "pair", "query", "lambdamart")):
        return inexact(_("the ranking objective “{name}”").format(name=shorten(name, 40)))
    return inexact(_("the objective “{name}”").format(name=shorten(name, 40)))


def check_size(
    trees: int = 0, nodes: int = 0, depth: int = 0, columns: int = 0, classes: int = 0
) -> None:
    for count, limit, message in (
        (trees, MAX_TREES, _("The model has more than {limit:,} trees, which is the limit.")),
        (nodes, MAX_NODES, _("The model has more than {limit:,} nodes, which is the limit.")),
        (depth, MAX_DEPTH, _("A tree is more than {limit:,} levels deep, which is the limit.")),
        (columns, MAX_COLUMNS, _("The model has more than {limit:,} columns, which is the limit.")),
        (classes, MAX_CLASSES, _("The model has more than {limit:,} classes, which is the limit.")),
    ):
        if count > limit:
            raise ModelError(message.format(limit=limit))


@np.errstate(over="ignore")
def single(values: Floats) -> Floats:
    """XGBoost and CatBoost hold numbers in float32, which decides a value at a threshold."""
    return np.asarray(values, dtype=np.float32, order="F").astype(np.float64)
