"""The controls of the tree drill-down."""

from lab.data.dataset import Dataset
from lab.player.component import Listeners
from lab.stage.trees.drill import Choices
from lab.text import _
from lab.widgets import controls

MOST_ROUNDS = 50


def pick_round(data: Dataset) -> tuple[int, int]:
    """A round, and which class's tree of that round."""
    number = controls.whole("round", _("Round"), 1, MOST_ROUNDS, 1)
    return number, pick_output(data)


def pick_output(data: Dataset) -> int:
    if len(data.classes) <= 2:
        return 0
    return int(
        controls.choice(
            "tree",
            _("Class to follow"),
            {str(code): name for code, name in enumerate(data.classes)},
        )
    )


def pick_choices(data: Dataset, by_number: bool = True) -> tuple[Choices, Listeners]:
    number, output = pick_round(data)
    row = (
        controls.entry("row", _("Light the path of row"), 1, int(data.rows.max()))
        if by_number
        else None
    )
    step, item = map(round, controls.numbers("pick", (-1, -1), -1, 1e6))
    choices = Choices(number, output, row, (step, item) if min(step, item) >= 0 else None)
    return choices, {
        "pick": lambda click: controls.keep(
            "pick",
            (-1, -1) if (click.step, click.item) == choices.pick else (click.step, click.item),
        )
    }
