"""The pictures of GOSS: the rows that it takes, its estimates, and the map of a and b."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import goss
from lab.scenes.lightgbm.goss.run import DRAWS, OTHERS, TOPS, Truth
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Points
from lab.stage.scene import Axis, Plot
from lab.text import _, number, percent

DOTS = 250
SORT, KEEP, DRAW, GROW = range(4)  # frames; from GROW on, each is a new draw
FRAMES = np.arange(GROW + DRAWS)
DRAW_AT = (FRAMES - GROW).clip(0)


def rows_taken(sizes: Floats, samples: Sequence[goss.Sample]) -> Plot:
    rows, frames = len(sizes), FRAMES[:, None]
    ranks = np.unique(np.linspace(0, rows - 1, DOTS).astype(int))
    shown = np.argsort(-sizes, kind="stable")[ranks]
    top = np.isin(shown, samples[0].top) & (frames >= KEEP)
    drawn = np.array([np.isin(shown, each.drawn) for each in samples])[DRAW_AT] & (frames >= DRAW)
    grown = np.sqrt(samples[0].multiplier)
    points = Points(
        100 * ranks / rows,
        sizes[shown],
        size=ByStep(2.2 * np.where(drawn & (frames >= GROW), grown, 1)),
        opacity=ByStep(np.where(top | drawn, 0.7, np.where(frames >= DRAW, 0.12, 0.6))),
        colour=("rows-of-data", "model", RUN_COLOURS[1]),
        tone=ByStep(top + 2 * drawn),
        key=(_("left out"), _("kept"), _("drawn")),
    )
    return Plot(
        _("Rows by gradient size"),
        Axis(_("% of the rows"), -2, 102),
        Axis.around("|g × h|", sizes, 0, pad=0.14),
        [points],
        height=170,
    )


def gain_axis(truth: Truth, *estimates: Floats) -> Axis:
    return Axis.around(_("gain"), 0, truth.gains, np.quantile(estimates, 0.98))


def curves(title: str, truth: Truth, estimates: Floats, height: Axis, colour: str) -> Plot:
    x = np.arange(len(truth.gains)) + 1
    past = [
        Line(x, each, colour=colour, width=1, opacity=ByStep(0.14 * (GROW + n < FRAMES)))
        for n, each in enumerate(estimates)
    ]
    marks: list[Mark] = [
        *past,
        Line(x, truth.gains, width=2.2, dots=len(x) < 4, key=_("true")),
        Line(
            x,
            ByStep(estimates, DRAW_AT),
            colour=colour,
            dots=len(x) < 4,
            opacity=ByStep(FRAMES >= GROW),
            key=_("estimate"),
        ),
    ]
    across = _("bin of {column}").format(column=truth.data.features[truth.feature].name)
    return Plot(title, Axis.counting(across, x), height, marks, height=190)


def loss_map(measured: Sequence[float], a: float, b: float, name: str) -> Plot:
    values, (up, across) = (
        np.array(measured[:-1]),
        np.indices((len(TOPS), len(OTHERS))).reshape(2, -1),
    )
    chosen = [(top, other) == (a, b) for top, other in product(TOPS, OTHERS)]
    worse = (values / (measured[-1] or 1) - 1).clip(0)
    cells = Boxes(
        across - 0.47,
        up - 0.47,
        across + 0.47,
        up + 0.47,
        colour="error",
        fill=0.04 + 0.4 * worse / max(worse.max(), 0.2),
        outline=np.where(chosen, 3, 0),
        label=[number(value) for value in values],
        event="rates",
    )
    x, y = (
        Axis(title, -0.5, len(shares) - 0.5, ticks=dict(enumerate(map(percent, shares))))
        for title, shares in ((_("b: drawn"), OTHERS), (_("a: kept"), TOPS))
    )
    return Plot(
        _("Held-out {loss} ({full} with every row)").format(loss=name, full=number(measured[-1])),
        x,
        y,
        [cells],
    )
