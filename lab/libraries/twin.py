"""A real library's model in our terms, and where its trees first differ from ours."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import adaboost
from algorithms.trees.tree import LEAF, Sapling, Split, Tree

Node = TypeVar("Node")


@dataclass(frozen=True, eq=False)
class Twin:
    """`scores` takes the columns that the library was trained on."""

    scores: Callable[[Floats], Floats]
    rounds: Sequence[Sequence[Tree]]


def converted(root: Node, read: Callable[[Node], tuple[Split, Node, Node] | float]) -> Tree:
    """`read` gives a library's node as its split and children, or as a leaf's value."""
    sapling, nodes, values = Sapling(), [root], []
    for number, node in enumerate(nodes):
        found = read(node)
        values.append(0.0 if isinstance(found, tuple) else found)
        if isinstance(found, tuple):
            sapling.add(number, found[0])
            nodes += found[1:]
    return sapling.tree().with_values(np.array(values))


class Difference(NamedTuple):
    ours: int  # node numbers
    theirs: int
    rows: Ints


def first_difference(ours: Tree, theirs: Tree, X: Floats) -> Difference | None:
    return next(differences(ours, theirs, X), None)


def differences(ours: Tree, theirs: Tree, X: Floats) -> Iterator[Difference]:
    """The highest nodes whose rows the two trees divide differently. Mirror images agree."""
    our_rows, their_rows, pairs = ours.route(X), theirs.route(X), [(0, 0)]
    for a, b in pairs:
        leaves = ours.feature[a] == LEAF, theirs.feature[b] == LEAF
        if all(leaves):
            continue
        if not any(leaves):
            left = our_rows[ours.children(a)[0]]
            orders = theirs.children(b), theirs.children(b)[::-1]
            if match := next((o for o in orders if np.array_equal(left, their_rows[o[0]])), None):
                pairs += zip(ours.children(a), match, strict=True)
                continue
        yield Difference(a, b, our_rows[a])


OURS_ALONE = (
    "rounds",
    "loss",
    "categorical",
    "seed",
    "proposal",
    "level_wise",
    "max_conflict_rate",
    "resample",
)


def shared(settings: Any) -> dict[str, Any]:
    """Most of our settings have the library's own names."""
    own = {name: value for name, value in asdict(settings).items() if name not in OURS_ALONE}
    if own.get("scale_pos_weight") == 1:  # or XGBoost warns that many classes have no use for it
        del own["scale_pos_weight"]
    return own


def count_classes(settings: Any, y: Floats) -> int:
    return len(np.unique(y)) if settings.loss in adaboost.FOR_CLASSES else 0
