"""Questions that many scenes ask: which columns, which class, and which part of a tree."""

from collections.abc import Collection, Sequence

import numpy as np

from lab.data import axes
from lab.data.dataset import Dataset, one_against_rest
from lab.memory import remembered
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.topic import Event
from lab.stage.trees.drill import Choices
from lab.text import _

MOST_ROUNDS = 50

_ranked = remembered(axes.ranked)


def _classes(data: Dataset) -> dict[str, str]:
    return {str(code): name for code, name in enumerate(data.classes)}


def two_classes(form: Form) -> Dataset:
    """For a scene that can draw only two. It is then built on the table that this returns."""
    if len(form.data.classes) > 2:
        commonest = str(np.bincount(form.data.y.astype(int)).argmax())
        code = form.choice("class", _("Class against the rest"), _classes(form.data), commonest)
        form.data = one_against_rest(form.data, int(code))
    return form.data


def columns(
    form: Form,
    count: int,
    prefer: Collection[int] = (),
    labels: Sequence[str] = (),
    by: Dataset | None = None,
) -> tuple[int, ...]:
    """Up to `count` to draw, ranked on the rows of `by`. The address holds places, never names."""
    features = form.data.features
    free = sorted(_ranked(by or form.data), key=lambda place: place not in prefer)
    labels = labels or ([_("Column")] if count == 1 else [_("Column across"), _("Column up")])
    if len(features) == 2 == count:
        free = sorted(free)  # the table's own order, when there is nothing to choose
    chosen: list[int] = []
    for key, label in zip(("x", "y"), labels[: len(free)], strict=False):
        options = {str(place): features[place].name for place in free if place not in chosen}
        chosen.append(int(form.choice(key, label, options)))
    return tuple(chosen)


def column(form: Form) -> int:
    """One column, and no more than two classes."""
    two_classes(form)
    return columns(form, 1)[0]


def canvas(form: Form) -> tuple[int, ...]:
    """Two columns for a map of classes, or one for a curve."""
    return columns(form, 2 if form.data.classes else 1)


def output(form: Form) -> int:
    """Whose tree of a round to follow."""
    many = len(form.data.classes) > 2
    return int(form.choice("tree", _("Class to follow"), _classes(form.data))) if many else 0


def tree(form: Form, by_number: bool = True) -> Choices:
    number, own = form.whole("round", _("Round"), 1, MOST_ROUNDS, 1), output(form)
    last = int(form.data.rows.max())
    row = form.entry("row", _("Light the path of row"), 1, last) if by_number else None
    step, item = map(round, form.numbers("pick", (-1, -1), -1, 1e6))
    return Choices(number, own, row, (step, item) if min(step, item) >= 0 else None)


def candidate(choices: Choices, click: Event) -> Changes:
    """A click on one of a node's candidates picks it, and a second lets it go."""
    place = click.step, click.item
    return at("pick", (-1, -1) if place == choices.pick else place)
