"""Fresh rows for an exercise, from a seed in the address."""

from dataclasses import replace

import numpy as np

from lab.data.dataset import Dataset, sampled
from lab.stage.form import Form
from lab.text import _

SEED, SEEDS = "draw", 100  # in the address; 0 leaves the table as it is


def rows(form: Form, count: int) -> None:
    """With a seed, the scene is built on a draw of this many rows: few enough to work by hand."""
    label, hint = _("Fresh rows: seed"), _("0 is the table as it is.")
    # The first seed comes from the exercise's button; until then the slider would be clutter.
    if SEED in form.address and (seed := form.whole(SEED, label, 0, SEEDS - 1, 0, hint)):
        form.data = _drawn(form.data, count, seed)


def _drawn(data: Dataset, count: int, seed: int) -> Dataset:
    if len(data.y) > count:
        return sampled(data, count, seed)
    random, y = np.random.default_rng(seed), data.y
    if not data.classes:  # a mere shuffle of four numbers would often ask the same
        y = np.append(random.choice(y, len(y) - 2), [y.min(), y.max()])
    note = _("The table has no rows to spare, so its targets are dealt out afresh at random.")
    return replace(data, y=random.permutation(y)).noting(note)
