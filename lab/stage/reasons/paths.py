"""A tree's questions and a row's answers, in the words of the table's own columns."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.intake import Intake
from algorithms.trees.tree import LEAF, Split, Tree
from lab.data.dataset import Dataset
from lab.stage.trees import diagram
from lab.stage.trees.questions import Subject
from lab.text import _


@dataclass(frozen=True, eq=False)
class Paths:
    data: Dataset
    prepare: Intake
    values: Floats
    tried: dict[int, tuple[Floats, Floats]] = field(default_factory=dict)

    @cached_property
    def built(self) -> Floats:
        """The row, in the columns that the trees ask about."""
        return np.asarray(self.prepare(self.values[None])[0])

    def asking(self, tree: Tree, column: int) -> Ints:
        """The nodes that ask about this column of the table."""
        return np.flatnonzero(
            (tree.feature != LEAF) & (self.prepare.sources[tree.feature] == column)
        )

    def questions(self, tree: Tree) -> list[str]:
        """By node, worded so that "yes" is the left branch."""
        return [
            "" if feature == LEAF else self._worded(tree.split(node), whole=True)[0]
            for node, feature in enumerate(tree.feature)
        ]

    def last_word(self, tree: Tree, column: int) -> tuple[str, str] | None:
        """The last question about this column on the row's path, and the row's answer."""
        own = set(self.asking(tree, column).tolist())
        for node, child in reversed(list(pairwise(diagram.path_of(tree, self.built)))):
            if node in own:
                left, right = self._worded(tree.split(node))
                yes = (child == tree.left[node]) != bool(right)
                return right or left, _("yes") if yes else _("no")
        return None

    def _worded(self, split: Split, whole: bool = False) -> tuple[str, str]:
        """The question for the left branch, and for the right if that one is simpler."""
        column = int(self.prepare.sources[split.feature])
        if not (feature := self.data.features[column]).levels:
            return Subject(feature).question(split, whole), ""
        codes, built = self._each_level(column)
        lefts = split.sends_left(built[:, split.feature])
        flip = not lefts.any() or len(lefts) > lefts.sum() > len(lefts) / 2  # name the smaller side
        if len(named := codes[lefts != flip]) == 1:
            one = Subject(feature, named[0])
            within, outside = one.name, one.question(split, whole)
        else:
            within = Subject(feature).question(split._replace(members=named), whole)
            outside = within.replace(" ∈ ", " ∉ ", 1)
        return (outside, within) if flip else (within, "")

    def _each_level(self, column: int) -> tuple[Floats, Floats]:
        """The row with each level in turn: however a learner encodes them, a split parts them."""
        if column not in self.tried:
            codes = np.unique(np.append(self.data.X[:, column], self.values[column]))
            codes = codes[~(codes < 0)]  # a level that the table lacks has no name
            rows = np.tile(self.values, (len(codes), 1))
            rows[:, column] = codes
            self.tried[column] = codes, self.prepare(rows)
        return self.tried[column]
