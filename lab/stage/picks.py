"""Questions that many scenes ask: which columns, which class, and which part of a tree."""

from collections.abc import Collection, Sequence

import numpy as np

from lab.data import axes
from lab.data.dataset import SCENE_ROWS, Dataset, one_against_rest, sampled
from lab.memory import remembered
from lab.stage import pad
from lab.stage.controls import Button, Changes, by_place
from lab.stage.form import Form
from lab.stage.topic import Event
from lab.stage.trees import overrules
from lab.stage.trees.inspection import Choices
from lab.text import _

MOST_ROUNDS = 50
LATER_ROUNDS = (60, 70, 80, 90, 100, 150, 200, 300, 400, 500, 750, 1_000)
LEAVES = 32_000  # in all the rounds up to the latest on offer
DEEPEST = 10


@remembered
def ranked(data: Dataset, to_draw: bool = True) -> list[int]:
    return axes.ranked(sampled(data), to_draw)


def two_classes(form: Form) -> Dataset:
    """For a scene that can draw only two. It is then built on the table that this returns."""
    if len(form.data.classes) > 2:
        commonest = str(np.bincount(form.data.y.astype(int)).argmax())
        classes = by_place(form.data.classes)
        code = form.choice("class", _("Class against the rest"), classes, commonest)
        form.data = one_against_rest(form.data, int(code))
    return form.data


def columns(
    form: Form,
    count: int,
    prefer: Collection[int] = (),
    labels: Sequence[str] = (),
    by: Dataset | None = None,
    edit: int = SCENE_ROWS,
) -> tuple[int, ...]:
    """Up to `count` to draw, ranked on the rows of `by`. The address holds places, never names.

    Their points can be edited. `edit` is the most rows that the scene takes, or 0 for no editing.
    """
    features = form.data.features
    free = sorted(ranked(by or form.data), key=lambda place: place not in prefer)
    labels = labels or ([_("Column")] if count == 1 else [_("Column across"), _("Column up")])
    if len(features) == 2 == count:
        free = sorted(free)  # the table's own order, when there is nothing to choose
    chosen: list[int] = []
    for key, label in zip(("x", "y"), labels[: len(free)], strict=False):
        options = {str(place): features[place].name for place in free if place not in chosen}
        chosen.append(int(form.choice(key, label, options)))
    if edit and not by:
        pad.offer(form, chosen, edit)
    return tuple(chosen)


def column(form: Form, edit: int = SCENE_ROWS) -> int:
    """One column, and no more than two classes."""
    two_classes(form)
    return columns(form, 1, edit=edit)[0]


def canvas(form: Form, edit: int = SCENE_ROWS) -> tuple[int, ...]:
    """Two columns for a map of classes, or one for a curve."""
    return columns(form, 2 if form.data.classes else 1, edit=edit)


def output(form: Form) -> int:
    """Whose tree of a round to follow. A rare class would have little to show."""
    if len(form.data.classes) <= 2:
        return 0
    sizes = np.bincount((form.data.unedited or form.data).y.astype(int))
    first = str((2 * sizes >= sizes.max()).argmax())
    return int(form.choice("tree", _("Class to follow"), by_place(form.data.classes), first))


def tree(form: Form, leaves: int = LEAVES, by_number: bool = True) -> Choices:
    """Trees with few `leaves` can be followed into later rounds."""
    later = [own for own in LATER_ROUNDS if own * leaves * form.data.outputs <= LEAVES]
    number = form.ladder("round", _("Round"), [*range(1, MOST_ROUNDS + 1), *later], 1)
    own, last = output(form), int(form.data.rows.max())
    row = form.entry("row", _("Light the path of row"), 1, last) if by_number else None
    picked = overrules.read(form.address.get("pick", ""))
    pick = next((each for each in picked if each[:2] == (number, own)), None)
    if picked and not pick:
        form.address["pick"] = ""
    latest = max(later, default=MOST_ROUNDS)
    yours = tuple(
        each for each in overrules.read(form.address.get("own", "")) if each.round <= latest
    )
    if yours:
        form.controls.append(Button(_("Undo my splits"), {"own": None}, icon="undo"))
    return Choices(number, own, row, pick, yours)


def candidate(choices: Choices, click: Event) -> Changes:
    """A click on a candidate picks it, and a second lets it go. A pick can then be made a split."""
    for place in overrules.read(click.code)[:1]:
        if click.name == "pick":
            return {"pick": None if place == choices.pick else click.code}
        kept = overrules.undone(choices.overrules, place)
        return {"own": overrules.write(kept + [place] * (click.name == "overrule")), "pick": None}
    return {}
