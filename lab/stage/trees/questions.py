"""A split in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.encoding import Term
from algorithms.trees.tree import LEAF, Split, Tree
from lab.data.dataset import Dataset, Feature
from lab.text import _, shorten

LISTED = 4  # levels in a question


@dataclass(frozen=True)
class Subject:
    """A column that trees ask about: a feature itself, or the indicator of one of its levels."""

    feature: Feature
    level: float | None = None

    @property
    def name(self) -> str:
        name = shorten(self.feature.name)
        return (
            name
            if self.level is None
            else f"{name} = {shorten(self.feature.level(self.level), 16)}"
        )

    def question(self, split: Split, whole: bool = False) -> str:
        """Worded so that "yes" is the left branch. `whole` is for places that can wrap it."""
        feature, room = self.feature, 3 if whole else 1
        name = shorten(feature.shown_name, 24 * room)
        if self.level is not None:
            return f"{name} ≠ {shorten(feature.level(self.level), 16 * room)}"
        if split.members is not None:
            named, signs = split.members, "=∈"
            if len(named) > max(LISTED, len(feature.levels) / 2):  # the other side is shorter
                rest = np.setdiff1d(np.arange(len(feature.levels)), named)
                named, signs = (rest, "≠∉") if len(rest) else (named, signs)
            levels = [shorten(feature.level(code), 12 * room) for code in named]
            more = f" +{len(levels) - LISTED + 1}" if len(levels) > LISTED else ""
            sign = signs[len(levels) > 1]
            return f"{name} {sign} {'/'.join(levels[: LISTED - bool(more)])}{more}"
        if not -1e37 < split.threshold < 1e37:
            words = _("{column} is present") if split.threshold > 0 else _("{column} is missing")
            return words.format(column=name)
        if feature.levels:
            last = np.clip(split.threshold, 0, len(feature.levels) - 1)
            return _("{column} up to {level}").format(
                column=name, level=shorten(feature.level(last), 12 * room)
            )
        above = np.nextafter(split.threshold, np.inf)
        if np.float32(above) == above:  # XGBoost's edges lie just below a value of the data
            return f"{name} < {feature.show(above)}"
        return f"{name} ≤ {feature.show(split.threshold if abs(split.threshold) > 1e-30 else 0)}"


def subjects(data: Dataset, terms: Sequence[Term] | None = None) -> list[Subject]:
    if terms is None:
        return [Subject(feature) for feature in data.features]
    return [Subject(data.features[column], level) for column, level in terms]


def ask(subjects: Sequence[Subject], split: Split) -> str:
    return subjects[split.feature].question(split)


def asked(subjects: Sequence[Subject], tree: Tree) -> list[str]:
    """By node. A leaf asks nothing."""
    return [
        "" if feature == LEAF else subjects[feature].question(tree.split(node), whole=True)
        for node, feature in enumerate(tree.feature)
    ]
