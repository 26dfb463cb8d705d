"""Every booster's loss by round, on held-out rows and on training rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lab.compare.curves import Curve
from lab.stage.marks import Line, Mark, Points
from lab.stage.reel import thinning
from lab.stage.scene import Axis, Plot
from lab.text import _


class Run(NamedTuple):
    name: str
    colour: str
    curve: Curve
    chosen: int | None  # the final model's round


def plots(runs: Sequence[Run], metric: str) -> dict[str, Plot]:
    held, trained = list[Mark](), list[Mark]()
    for name, colour, curve, chosen in runs:
        shown = thinning(30, len(curve.rounds) - 1, 90)[1:]
        for marks, losses in ((held, curve.held), (trained, curve.trained)):
            x, y = curve.rounds[shown], losses[shown]
            hover: dict[str, Any] = {_("Contender"): name, _("Round"): x, metric: y}
            marks.append(Line(x, y, colour=colour, width=1.6, hover=hover))
            if chosen:
                marks.append(
                    Points(
                        chosen,
                        np.interp(chosen, curve.rounds, losses),
                        size=5,
                        colour=colour,
                        hollow=True,
                    )
                )
    last = max([20, *(run.curve.rounds[-1] for run in runs)])
    across = Axis(_("round"), 0.9, 1.15 * last, log=True)
    # Not from far above the scores, or the differences between them would not show.
    top = max(
        (min(1.04 * run.curve.held[0], 1.6 * run.curve.held.min()) for run in runs), default=1
    )
    up = Axis.around(metric, [], *(run.curve.held.clip(max=top) for run in runs))
    down = Axis.around(metric, [], *(run.curve.trained.clip(max=top) for run in runs))
    if any(run.chosen for run in runs):
        held.append(Points([], [], hollow=True, key=_("chosen round")))
    return {
        "held": Plot(_("Held out"), across, up, held, gutter=5, height=190),
        "trained": Plot(
            _("Training"),
            across,
            replace(down, low=max(down.low, 0)),
            trained,
            gutter=5,
            height=160,
        ),
    }
