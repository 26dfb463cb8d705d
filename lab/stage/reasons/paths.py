"""A row's way through a tree, in the words of the table's own columns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.intake import Intake
from algorithms.trees.tree import LEAF, Split, Tree
from lab.data.dataset import Dataset
from lab.stage.trees.questions import Subject
from lab.text import _


class Turn(NamedTuple):
    column: int  # of the table
    split: Split
    left: bool
    followed: float  # the share of the node's cover that went the same way


@dataclass(frozen=True, eq=False)
class Paths:
    data: Dataset
    prepare: Intake
    values: Floats
    tried: dict[int, tuple[Floats, Floats]] = field(default_factory=dict)

    @cached_property
    def built(self) -> Floats:
        return self.prepare(self.values[None])

    def asks(self, tree: Tree, column: int) -> bool:
        """On any branch."""
        return column in self.prepare.sources[tree.feature[tree.feature != LEAF]]

    def of(self, tree: Tree) -> list[Turn]:
        assert tree.cover is not None
        node, turns = 0, []
        while tree.feature[node] != LEAF:
            split = tree.split(node)
            left = bool(split.sends_left(self.built[:, split.feature])[0])
            child, column = tree.children(node)[not left], int(self.prepare.sources[split.feature])
            turns.append(Turn(column, split, left, tree.cover[child] / (tree.cover[node] or 1)))
            node = child
        return turns

    def worded(self, turn: Turn) -> tuple[str, str]:
        """The question, and the row's answer."""
        feature, yes = self.data.features[turn.column], turn.left
        if not feature.levels:
            return Subject(feature).question(turn.split), _("yes") if yes else _("no")
        codes, built = self._each_level(turn.column)
        lefts = turn.split.sends_left(built[:, turn.split.feature])
        if not lefts.any() or len(lefts) > lefts.sum() > len(lefts) / 2:  # name the smaller side
            lefts, yes = ~lefts, not yes
        question = (
            Subject(feature, codes[lefts][0]).name
            if lefts.sum() == 1
            else Subject(feature).question(turn.split._replace(members=codes[lefts]))
        )
        return question, _("yes") if yes else _("no")

    def _each_level(self, column: int) -> tuple[Floats, Floats]:
        """The row with each level in turn: however a learner encodes them, a split parts them."""
        if column not in self.tried:
            codes = np.unique(np.append(self.data.X[:, column], self.values[column]))
            codes = codes[~(codes < 0)]  # a level that the table lacks has no name
            rows = np.tile(self.values, (len(codes), 1))
            rows[:, column] = codes
            self.tried[column] = codes, self.prepare(rows)
        return self.tried[column]
