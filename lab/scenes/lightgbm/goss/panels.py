"""The pictures of GOSS: the rows that it takes, its estimates, and the map of a and b."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from lab.scenes.lightgbm.goss.run import GRID, OTHERS, TOPS, Shares, Truth
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Points
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot
from lab.text import _, number, percent


def rows_taken(truth: Truth, reel: Reel) -> Plot:
    ranks, shown = truth.dots
    points = Points(
        100 * ranks / len(truth.sizes),
        truth.sizes[shown],
        size=reel.size,
        opacity=reel.opacity,
        colour=("rows-of-data", "model", RUN_COLOURS[1]),
        tone=reel.tone,
        key=(_("left out"), _("kept"), _("drawn")),
    )
    return Plot(
        _("Rows by gradient size"),
        Axis(_("% of the rows"), -2, 102),
        Axis.around("|g × h|", truth.sizes, 0, pad=0.14),
        [points],
        height=170,
    )


def gain_axis(truth: Truth, *estimates: Floats) -> Axis:
    return Axis.around(_("gain"), 0, truth.gains, np.quantile(estimates, 0.98))


def curves(
    title: str, truth: Truth, estimates: Floats, height: Axis, colour: str, reel: Reel
) -> Plot:
    x, draw = np.arange(len(truth.gains)) + 1, reel.each("draw")
    past = [
        Line(x, each, colour=colour, width=1, opacity=ByStep(0.14 * (n < draw)))
        for n, each in enumerate(estimates)
    ]
    marks: list[Mark] = [
        *past,
        Line(x, truth.gains, width=2.2, dots=len(x) < 4, key=_("true")),
        Line(
            x,
            ByStep(estimates, draw),
            colour=colour,
            dots=len(x) < 4,
            opacity=reel.estimating,
            key=_("estimate"),
        ),
    ]
    across = _("bin of {column}").format(column=truth.data.features[truth.feature].name)
    return Plot(title, Axis.counting(across, x), height, marks, height=190)


def loss_map(measured: Sequence[float], chosen: Shares, name: str) -> Plot:
    values = np.array(measured[:-1])
    up, across = np.indices((len(TOPS), len(OTHERS))).reshape(2, -1)
    worse = (values / (measured[-1] or 1) - 1).clip(0)
    cells = Boxes(
        across - 0.47,
        up - 0.47,
        across + 0.47,
        up + 0.47,
        colour="error",
        fill=0.04 + 0.4 * worse / max(worse.max(), 0.2),
        outline=[3 * (each == chosen) for each in GRID],
        label=[number(value) for value in values],
        event="rates",
    )
    x, y = (
        Axis(title, -0.5, len(shares) - 0.5, ticks=dict(enumerate(map(percent, shares))))
        for title, shares in ((_("b: drawn"), OTHERS), (_("a: kept"), TOPS))
    )
    title = _("Held-out {loss} ({full} with every row)")
    return Plot(title.format(loss=name, full=number(measured[-1])), x, y, [cells])
