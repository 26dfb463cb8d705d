"""A timeline, written once and in playing order."""

from fractions import Fraction
from typing import Any

import numpy as np

from algorithms.arrays import Ints
from lab.stage.exercises import pose
from lab.stage.marks import ByStep
from lab.stage.scene import Exercise, Step
from lab.text import _


class Reel:
    """`set` changes what is on stage, and `say` ends a step with the words for it.

    Afterwards each name is a value for a mark: `Points(reel.x, reel.y)`. A value holds until it
    is set again, and its first also stands for the steps before.
    """

    def __init__(self, **first: Any) -> None:
        self.steps: list[Step] = []
        self.opening = 0
        self.exercises: list[Exercise] = []
        self._values: dict[str, list[Any]] = {}
        self._places: list[dict[str, int]] = []
        self.set(**first)

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            self._values.setdefault(name, []).append(np.array(value))  # a copy, so it may be reused

    def say(self, label: str, caption: str, arithmetic: str) -> None:
        self.add(Step(label, caption, arithmetic))

    def add(self, step: Step) -> None:
        self.steps.append(step)
        self._places.append({name: len(own) - 1 for name, own in self._values.items()})

    def pose(
        self, question: str, rule: str, formula: str, gives: float, **given: float | Fraction
    ) -> None:
        """An exercise, whose answer is in the step that is said next."""
        self.exercises.append(pose(question, rule, formula, gives, len(self.steps), **given))

    def open_here(self) -> None:
        """The scene opens on the step that was last said."""
        self.opening = len(self.steps) - 1

    def each(self, name: str) -> np.ndarray:
        """The value at every step, to compute with."""
        moving = getattr(self, name)
        return np.asarray(moving.values)[moving.at]

    def __getattr__(self, name: str) -> ByStep:
        if name.startswith("_") or name not in self._values:
            raise AttributeError(name)
        frames = np.array(np.broadcast_arrays(*self._values[name]))
        return ByStep(frames, np.array([places.get(name, 0) for places in self._places]))


def thinning(dense: int, last: int, count: int) -> Ints:
    """Every moment up to `dense`, then `count` ever wider apart up to `last`."""
    if last <= dense:
        return np.arange(last + 1)
    return np.union1d(np.arange(dense), np.geomspace(dense, last, count).round().astype(int))


def evenly(count: int, most: int) -> Ints:
    """At most so many of `count` places, evenly spread from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)


def round_label(number: int, count: int) -> str:
    return _("Round {number} of {count}").format(number=number, count=count)
