"""The work of a search that skips missing cells, as more and more of a column is missing."""

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.stage.marks import Line, Rule
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Step
from lab.text import _, percent

SHARES = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.95])


def visits(X: Floats) -> int:
    """The entries that the sparsity-aware search reads: the present ones, twice if any is not."""
    present = (~np.isnan(X)).sum(axis=0)
    return int((present * np.where(present < len(X), 2, 1)).sum())


def counts(rows: int) -> Ints:
    """The visits to a column of this length, at each of the shares."""
    gaps = np.arange(rows)[:, None] < np.round(SHARES * rows)
    return np.array([visits(column[:, None]) for column in np.where(gaps, np.nan, 0.0).T])


def plot(reel: Reel, rows: int) -> Plot:
    x, read = 100 * SHARES, counts(rows)
    marks = [
        Rule(y=rows, colour="muted", key=_("dense scan")),
        Line(x, read, colour="model", opacity=0.25),
        Line(x, read, upto=reel.sparser, dots=True, colour="model", key=_("sparsity-aware")),
    ]
    across = Axis(_("% of cells missing"), -4, 100)
    return Plot(_("Entries visited"), across, Axis.around("", read, 0), marks)


def tell(reel: Reel, rows: int) -> None:
    for n, count in enumerate(counts(rows)):
        reel.set(sparser=n)
        reel.add(_step(SHARES[n], count, rows))


def _step(share: float, count: int, rows: int) -> Step:
    if share == 0:
        caption = _(
            "With nothing missing there is no second direction to try, so both scans read every "
            "entry once."
        )
    elif count > rows:
        caption = _(
            "If {share} were missing, reading the present entries twice would be more work than "
            "one dense scan, and buy the default."
        )
    elif count == rows:
        caption = _(
            "If {share} were missing, skipping the gaps would save just what the second direction "
            "costs."
        )
    else:
        caption = _(
            "If {share} were missing, skipping the gaps would save more than the second direction "
            "costs."
        )
    passes = 2 if share else 1
    sums = _("{present} present × {passes} = {count} entries, against {rows}").format(
        present=count // passes, passes=passes, count=count, rows=rows
    )
    label = _("{share} missing").format(share=percent(share))
    return Step(label, caption.format(share=percent(share)), sums)
