"""Curves by round, drawn the same way wherever they appear."""

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints
from lab.stage.marks import ByStep, Line, Mark, Points
from lab.stage.scene import Axis, Plot
from lab.text import _


def learning(
    title: str,
    across: str,
    up: str,
    x: Ints,
    errors: Floats,
    upto: ArrayLike,
    lowest: str | None = None,
    *,
    shown: Floats | None = None,
) -> Plot:
    """`errors` has a row for training and, if any rows are held out, one for those.

    With `shown`, the axis is logarithmic and holds just those values.
    """
    now = ByStep(upto)
    styles = ((_("training"), "model"), (_("held out"), "held"))
    marks: list[Mark] = [
        Line(
            x,
            error,
            upto=now,
            colour=colour,
            dashed=colour == "held",
            key=name if len(errors) > 1 else "",
            hover={across: x, up: error},
        )
        for error, (name, colour) in zip(errors, styles, strict=False)
    ]
    if len(errors) > 1:
        best = int(errors[1].argmin())
        reached = np.asarray(upto) >= best
        marks.append(
            Points(
                x[best],
                errors[1, best],
                size=8,
                hollow=True,
                colour="held",
                opacity=ByStep(reached),
                label=ByStep(np.where(reached, lowest or _("lowest"), "")),
            )
        )
    height = (
        Axis.around(up, errors, 0, pad=0.08)
        if shown is None
        else Axis.around(up, shown, log=True, pad=0.1)
    )
    return Plot(title, Axis.counting(across, x), height, marks)


def against_sound(title: str, up: str, broken: Floats, sound: Floats, first: int = 0) -> Plot:
    """A broken run beside the sound one, a step for each round from `first`."""
    rounds = first + np.arange(max(len(broken), len(sound)))
    lines = [
        Line(
            rounds[: len(values)],
            values,
            upto=ByStep(rounds - first),
            colour=colour,
            dashed=colour == "model",
            key=name,
            hover={_("Round"): rounds[: len(values)], name: values},
        )
        for values, colour, name in ((broken, "error", _("broken")), (sound, "model", _("sound")))
    ]
    height = Axis.around(up, broken, sound, 0)
    return Plot(title, Axis.counting(_("round"), rounds), height, lines, height=190)
