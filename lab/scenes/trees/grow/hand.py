"""A tree made of clicks. The address holds each as shares of the axes, and none of the data."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.trees import cart
from algorithms.trees.given import Given
from algorithms.trees.tree import Sapling, Split, Tree
from lab.stage.canvas import Canvas

UPRIGHT, LEVEL, BETTER = range(3)  # the first two are also the columns that they ask about
GRAIN = 1_000


class Click(NamedTuple):
    way: int
    across: float
    up: float

    @property
    def code(self) -> int:
        across, up = (round(np.clip(share, 0, 1) * (GRAIN - 1)) for share in self[1:])
        return int((self.way * GRAIN + across) * GRAIN + up)

    @classmethod
    def read(cls, code: int) -> "Click":
        way, (across, up) = min(code // GRAIN**2, BETTER), divmod(code % GRAIN**2, GRAIN)
        return cls(way, across / (GRAIN - 1), up / (GRAIN - 1))


def grow(canvas: Canvas, clicks: Sequence[Click]) -> tuple[Tree, list[Click]]:
    """The tree, and the clicks that made a split: one with rows on both of its sides."""
    X, y, classes = canvas.train.X, canvas.train.y, len(canvas.train.classes)
    weights, sapling, made = np.ones(len(y)), Sapling(), []
    g, rule = cart.amounts(y, classes, weights)
    for click in clicks:
        point = np.array([[canvas.x.at(click.across), canvas.y.at(click.up)]])[:, : X.shape[1]]
        leaf = int((tree := sapling.tree()).apply(point)[0])
        rows = np.flatnonzero(tree.apply(X) == leaf)
        ways = [click.way] if click.way < X.shape[1] else range(X.shape[1])
        splits = [
            Given({"": Split(way, point[0, way])}, X, g, None).choice("", rows, rule).split
            for way in ways
            if X[rows, way].min() <= point[0, way] < X[rows, way].max()
        ]
        if splits:
            sapling.add(leaf, max(splits, key=lambda split: split.gain))
            made.append(click)
    tree = sapling.tree()
    return cart.answering(tree, tree.apply(X), y, classes, weights), made
