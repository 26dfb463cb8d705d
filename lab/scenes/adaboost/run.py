"""An AdaBoost run on a canvas, and the words and marks that its scenes share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from algorithms.boosting import adaboost
from algorithms.boosting.vote import Vote
from algorithms.stepping import Stop, walk
from lab.arithmetic import denoised, worked
from lab.data.dataset import Dataset
from lab.stage import scoring
from lab.stage.canvas import Canvas
from lab.stage.trees.questions import ask, subjects
from lab.text import _, number


@dataclass(frozen=True, eq=False)
class Boosting:
    canvas: Canvas
    states: list[adaboost.State]  # before each round, and after the last
    rounds: list[adaboost.Round]

    @property
    def model(self) -> Vote:
        return self.states[-1].model

    @cached_property
    def weights(self) -> Floats:
        return np.array([state.weights for state in self.states])

    @cached_property
    def misses(self) -> Floats:
        return denoised([adaboost.miss_sizes(self.states[0], each.tree) for each in self.rounds], 1)

    # With many classes a round's answers are large, so only their pictures are kept.
    @cached_property
    def trees(self) -> list[ArrayLike]:
        """A picture of each round's tree."""
        classes = np.eye(len(self.canvas.train.classes))
        answers = (each.tree.predict(self.canvas.grid) for each in self.rounds)
        return [
            self.canvas.picture(classes[each.astype(int)] if len(classes) else each)
            for each in answers
        ]

    @cached_property
    def votes(self) -> list[ArrayLike]:
        """A picture of the vote before each round and after the last."""
        return list(map(self.canvas.picture, self._staged(self.canvas.grid)))

    def _staged(self, X: Floats) -> Iterator[Floats]:
        for scores in self.model.staged_scores(X):
            yield scores
        if len(self.model.trees) < len(self.rounds):  # a dropped tree changes nothing
            yield scores

    @cached_property
    def _medians(self) -> list[Floats]:
        """Kept, since a weighted median for every round is slow."""
        return list(self._staged(self.canvas.train.X))

    def scores(self, part: Dataset) -> Iterable[Floats]:
        """The vote on these rows, before each round and after the last."""
        kept = part is self.canvas.train and not part.classes
        return self._medians if kept else self._staged(part.X)

    def errors(self, *parts: Dataset | None) -> Floats:
        """By round, the percentage of rows misclassified, or the MSE."""
        return np.array(
            [[scoring.error(part, own) for own in self.scores(part)] for part in parts if part]
        )

    def sizes(self, weights: Floats) -> Floats:
        """Areas in proportion to the weights, as far as they can be drawn."""
        return np.asarray(self.canvas.radius * np.sqrt(weights * weights.shape[-1])).clip(1.2, 26)

    def name(self, n: int) -> str:
        tree = self.rounds[n].tree
        if len(tree.splits()) != 1:
            return _("a tree with {leaves} leaves").format(leaves=len(tree.leaves()))
        return _("the stump “{question}”").format(
            question=ask(subjects(self.canvas.train), tree.split(0))
        )

    def ending(self, n: int) -> str | None:
        """Why the run stops at this round, if it is not for want of rounds."""
        stop = self.states[n + 1].stop
        if stop is Stop.PERFECT:
            return _(
                "This tree misses nothing, so there is no weight to move: it gets α = 1, and "
                "boosting stops."
            )
        if stop is Stop.CHANCE and self.canvas.train.classes:
            return _(
                "No tree of this depth beats guessing on these weights, so boosting stops; try a "
                "deeper tree."
            )
        if stop is Stop.CHANCE:
            return _(
                "The weighted error has reached one half, so another tree would earn no say, and "
                "boosting stops."
            )
        if stop is Stop.DIVERGED:
            return _("The learning rate has made α too large to compute with, so boosting stops.")
        return None

    def term(self, n: int) -> str:
        """A tree, and the arithmetic of its say."""
        return _("Tree {number} is {tree}: {say}").format(
            number=n + 1, tree=self.name(n), say=self.say_arithmetic(n)
        )

    def say_formula(self, error: str) -> str:
        classes, rate = self.states[0].classes, self.states[0].settings.learning_rate
        formula = f"ln((1 − {error}) ÷ {error})" + (f" + ln({classes} − 1)" if classes > 2 else "")
        return formula if rate == 1 else f"{rate:g} × ({formula})"

    def say_arithmetic(self, n: int) -> str:
        done, error = self.rounds[n], exactly(self.rounds[n].error)
        if self.states[n + 1].stop in (Stop.PERFECT, Stop.CHANCE):
            return f"e = {fraction(done.error)},  α = {number(done.say)}"
        return "α = " + worked(self.say_formula("{}"), error, error, gives=done.say)


def boost(
    canvas: Canvas,
    settings: adaboost.Settings,
    step: Callable[[adaboost.State], tuple[adaboost.State, adaboost.Round]] = adaboost.step,
) -> Boosting:
    data = canvas.train
    loss = data.loss if data.classes else "absolute_error"
    first = adaboost.start(data.X, data.y, replace(settings, loss=loss))
    states, rounds = zip(*walk(first, step), strict=True)
    return Boosting(canvas, [first, *states], list(rounds))


def notes(data: Dataset) -> list[str]:
    if data.classes:
        return list(data.notes)
    return [
        *data.notes,
        _(
            "The target is a number, so this is AdaBoost.R2: a miss counts by its size, and the "
            "vote is a weighted median."
        ),
    ]


def exactly(value: float) -> Fraction | float:
    """3/14 if the value is exactly that, for checking by hand."""
    near = Fraction(value).limit_denominator(99)
    return near if near and abs(near - Fraction(value)) < 1e-12 else value


def fraction(value: float) -> str:
    return str(near) if isinstance(near := exactly(value), Fraction) else number(value)
