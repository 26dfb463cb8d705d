"""Rows and a model in one picture: a curve over one column, or colours over two."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Bools, Floats
from algorithms.boosting.ensemble import Ensemble
from algorithms.trees.tree import Tree
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, held_out
from lab.stage import rows, scoring
from lab.stage.marks import (
    CLASS_COLOURS,
    ByStep,
    Field,
    Line,
    Mark,
    Numbers,
    Points,
    Segments,
    Words,
)
from lab.stage.scene import Axis, Plot
from lab.text import _

ACROSS, UP = 112, 84
SIGNS = ("low", "high")


@dataclass(frozen=True, eq=False)
class Canvas:
    train: Dataset
    test: Dataset | None
    x: Axis
    y: Axis
    curve: bool  # the y axis is the target, and not a second column
    cells: tuple[int, int] = (ACROSS, UP)  # of a field

    @cached_property
    def grid(self) -> Floats:
        """The places at which to ask the model."""
        if self.curve:
            return self.x.spread(400)[:, None]
        across, up = (
            axis.low + (np.arange(n) + 0.5) / n * (axis.high - axis.low)
            for axis, n in zip((self.x, self.y), self.cells, strict=True)
        )
        places = np.column_stack([np.tile(across, len(up)), up.repeat(len(across))])
        return places[:, : self.train.X.shape[1]]

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        """Where each training row is drawn."""
        X = rows.spread_out(self.train)
        if self.curve:
            return X[:, 0], self.train.y
        return X[:, 0], X[:, 1] if X.shape[1] > 1 else np.random.default_rng(1).random(len(X))

    @property
    def radius(self) -> float:
        return rows.radius(self.train)

    def rows(self, **changes: Any) -> Points:
        points = rows.points(self.train, *self.places, opacity=0.85)
        if not self.train.classes and not self.curve:
            away = (self.train.y - self.train.y.mean()) / (self.train.y.std() or 1)
            points = replace(
                points,
                colour=SIGNS,
                shape=("wedge", "triangle"),
                tone=away > 0,
                size=self.radius * np.abs(away).clip(0.3, 2.5) ** 0.5,
                key=(_("below the mean"), _("above")),
            )
        return replace(points, **changes)

    def rings(self, size: Numbers, shown: Numbers, **changes: Any) -> Points:
        """Rings around some of the rows."""
        return replace(
            Points(*self.places, size=size, opacity=shown, hollow=True, colour="error"), **changes
        )

    def cuts(self, tree: Tree, **changes: Any) -> Segments:
        """Each split as a line across its own region, in the order of `tree.splits()`."""
        boxes, lines = {0: np.array([[self.x.low, self.y.low], [self.x.high, self.y.high]])}, []
        for node in tree.splits():
            axis, (left, right) = tree.feature[node], tree.children(node)
            # A symmetric tree asks its question even of a region that lies to one side of it.
            at = np.clip(tree.threshold[node], *boxes[node][:, axis])
            line, boxes[left], boxes[right] = (boxes[node].copy() for _copy in range(3))
            line[:, axis] = boxes[left][1, axis] = boxes[right][0, axis] = at
            lines.append(line.ravel())
        return replace(Segments(*np.reshape(lines, (-1, 4)).T, dashed=self.curve), **changes)

    def model(self, answers: Sequence[Floats], at: ArrayLike | None = None, **changes: Any) -> Mark:
        """Answers on the grid: numbers, or a column of chances or shares for each class."""
        return self.show([self.picture(each) for each in answers], at, **changes)

    def picture(self, answers: Floats) -> ArrayLike:
        """A curve's heights or a field's cells: far smaller to keep than the answers."""
        if self.curve:
            return answers[:, 1] if answers.ndim == 2 else answers
        y = self.train.y
        return by_class(answers) if self.train.classes else by_sign(answers - y.mean(), 2 * y.std())

    def show(
        self, pictures: Sequence[ArrayLike], at: ArrayLike | None = None, **changes: Any
    ) -> Mark:
        if self.curve:
            return replace(
                Line(self.grid[:, 0], ByStep(pictures, at), colour="model", width=2.5), **changes
            )
        return self.field(pictures, CLASS_COLOURS if self.train.classes else SIGNS, at, **changes)

    @property
    def parts(self) -> list[Dataset]:
        """The training rows, and any that are held out."""
        return [part for part in (self.train, self.test) if part]

    def staged(self, stages: Callable[[Floats], Iterator[Floats]]) -> Iterator[list[Floats]]:
        """Each stage's scores for each part, and last for the grid. One walk serves them all."""
        ends = np.cumsum([len(part.y) for part in self.parts])
        for scores in stages(np.vstack([*(part.X for part in self.parts), self.grid])):
            yield np.split(scores, ends)

    def replay(self, model: Ensemble) -> tuple[list[ArrayLike], Floats]:
        """A booster's picture before each round and after the last, and its losses by part."""
        pictures, losses = [], []
        for *own, on_grid in self.staged(model.staged_scores):
            pictures.append(self.picture(scoring.answers(model, on_grid)))
            losses.append([scoring.loss(*each) for each in zip(self.parts, own, strict=True)])
        return pictures, np.array(losses).T

    def field(
        self,
        cells: Sequence[ArrayLike],
        colours: Sequence[str],
        at: ArrayLike | None,
        **changes: Any,
    ) -> Field:
        box = self.x.low, self.y.low, self.x.high, self.y.high
        return replace(Field(ByStep(cells, at), self.cells[0], *box, colour=colours), **changes)

    def plot(self, title: Words, marks: Sequence[Mark]) -> Plot:
        """Fields go under the rows, and lines over them."""
        return Plot(
            title,
            self.x,
            self.y,
            sorted(marks, key=lambda mark: (not isinstance(mark, Field)) + isinstance(mark, Line)),
        )


def of(
    data: Dataset, columns: Sequence[int], *, hold_out: bool = False, curve: bool | None = None
) -> Canvas:
    held = held_out(data) if hold_out else np.zeros(len(data.y), dtype=bool)
    data = as_axes(data, columns, ~held)
    curve = len(columns) == 1 and not data.classes if curve is None else curve
    if curve:
        up = rows.target_axis(data)
    elif len(columns) > 1:
        up = rows.column_axis(data, 1)
    else:
        up = Axis(_("rows spread out at random"), -0.05, 1.05, ticks={})
    if any(feature.levels for feature in data.features):
        data = data.noting(_("Rows are scattered around their category, so that all show."))
    train, test = parted(data, held) if hold_out else (data.take(~held), None)
    return Canvas(train, test, rows.column_axis(data, 0), up, curve)


def parted(data: Dataset, held: Bools) -> tuple[Dataset, Dataset]:
    """The training rows and those held out, with a note that says so."""
    note = _("{held:,} of {rows:,} rows are held out.")
    data = data.noting(note.format(held=held.sum(), rows=len(held)))
    return data.take(~held), data.take(held)


def by_class(shares: Floats) -> ArrayLike:
    """The leading class, the stronger the further it leads."""
    even, shares = 1 / shares.shape[1], np.asfortranarray(shares)  # short rows reduce slowly
    lead = (shares.max(axis=1) - even) / (1 - even)
    strength = np.where(lead > 1e-9, 6 + 12 * lead**0.7, 0)
    colours = (np.arange(shares.shape[1]) % len(CLASS_COLOURS) * 32).astype(np.uint8)
    return colours.take(shares.argmax(axis=1)) + strength.astype(np.uint8)


def by_sign(values: Floats, full: float) -> ArrayLike:
    return ((values > 0) * 32 + 31 * np.minimum(np.abs(values) / (full or 1), 1)).astype(np.uint8)
