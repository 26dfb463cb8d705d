"""Controls that several of these scenes share."""

from lab.stage import picks
from lab.stage.controls import Button, at
from lab.stage.form import Form
from lab.text import _


def category(form: Form, label: str) -> int:
    """By default, a column with more than two categories."""
    data = picks.two_classes(form)
    several = [column for column in data.categorical if len(data.features[column].levels) > 2]
    return picks.columns(form, 1, prefer=several or data.categorical, labels=[label], edit=0)[0]


def shuffle(form: Form) -> int:
    """A seed, which the button moves on by one."""
    seed = round(form.numbers("seed", (0,), 0, 1e6)[0])
    form.controls.append(Button(_("Shuffle the rows"), at("seed", [seed + 1]), icon="shuffle"))
    return seed
