"""The contenders in order, each with an interval for its gap to the best."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lab.compare.scores import Gap, Metric
from lab.stage.marks import Mark, Points, Rule, Segments, Text
from lab.stage.scene import Axis, Plot
from lab.text import _, number, percent, rounded

MARGIN = 0.5  # for the names, as a share of the width that the marks have
ROOMY = 7  # lines; more than this need smaller type, and the room of the axis's title


class Lane(NamedTuple):
    name: str
    colour: str
    gap: Gap | None = None


def lanes(title: str, across: Axis, rows: Sequence[Lane], marks: Sequence[Mark]) -> Plot:
    """A line for each, from the top. Names are marks, as a tick has no room for a long one."""
    room = MARGIN * (across.high - across.low)
    names = Text(
        across.low - room,
        -np.arange(len(rows)),
        [each.name for each in rows],
        align="left",
        room=room,
        size=13 if len(rows) <= ROOMY else 11,
        colour=[each.colour for each in rows],
        tone=np.arange(len(rows)),
    )
    if len(rows) > ROOMY:
        title, across = f"{title}: {across.title}", replace(across, title="")
    x = Axis(across.title, across.low - room, across.high, ticks=across.ticks)
    return Plot(
        title, x, Axis.hidden(0.4 - len(rows), 0.6), [*marks, names], height=60 + 22 * len(rows)
    )


def ticks(low: float, high: float) -> list[float]:
    """A few round numbers between these two."""
    unit = 10 ** np.floor(np.log10((high - low) / 4))
    step = next(each * unit for each in (1, 2, 5, 10, 20) if (high - low) / (each * unit) < 5)
    return [
        rounded(n * step, 6) + 0.0 for n in np.arange(np.ceil(low / step), high / step).tolist()
    ]


def plot(title: str, rows: Sequence[Lane], metric: Metric, settled: bool) -> Plot:
    """The baseline, often far behind, does not set the scale. Hollow dots are provisional."""

    def words(value: float) -> str:
        return "+" * (value > 0) + (percent if metric.lower_is_better else number)(
            rounded(value, 2)
        )

    gaps = np.array([each.gap[:3] if each.gap else [np.nan] * 3 for each in rows], dtype=float)
    near = np.nan_to_num(gaps[[each.colour != "muted" for each in rows]])
    far = max(min(near.max(), 3 * near[:, 0].max() + 0.1), 0.01)
    high, low = 1.3 * far, max(min(near.min(), 0), -far) - 0.05 * far
    edge = 1.1 * far  # the gaps are written beyond it
    (sizes, starts, ends), y = gaps.T, -np.arange(len(rows))
    look: dict[str, Any] = {"colour": [each.colour for each in rows], "tone": np.arange(len(rows))}
    known, beyond = ~np.isnan(sizes), sizes > edge
    labels = [words(size) if size else "" for size in np.nan_to_num(sizes).tolist()]
    marks: list[Mark] = [
        Rule(x=0, colour="muted"),
        Segments(
            starts.clip(low), y, ends.clip(low, edge), y, width=3, opacity=0.45 * ~beyond, **look
        ),
        Points(
            sizes,
            y,
            size=4.5,
            hollow=not settled,
            opacity=known & ~beyond,
            hover={
                _("Contender"): [each.name for each in rows],
                _("Gap"): sizes,
                _("Interval from"): starts,
                _("Interval to"): ends,
            },
            **look,
        ),
        Text(
            high,
            y,
            [label + " →" * bool(out) for label, out in zip(labels, beyond, strict=True)],
            align="right",
            size=12 if len(rows) <= ROOMY else 11,
            bold=False,
        ),
    ]
    across = (
        _("gap in {metric} to the best, with its 95% interval")
        if settled
        else _("gap in {metric} to the best so far")
    )
    places = {place: words(place) for place in ticks(low, far)}
    return lanes(
        title, Axis(across.format(metric=metric.noun), low, high, ticks=places), rows, marks
    )
