"""From a typical row's answer to this row's, a column at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.data.dataset import Dataset
from lab.stage.marks import Boxes, Mark, Points, Segments, Text
from lab.stage.reasons import words
from lab.stage.reasons.models import Named
from lab.stage.scene import Axis, Plot
from lab.text import _, ngettext, number, shorten

ABOVE, BELOW = 0.24, 0.2  # in lanes: a label is above its lane's middle, and its bar below
THICK = 0.15


@dataclass(frozen=True, eq=False)
class Fall:
    """One model's reasons for one row."""

    model: Named
    base: float
    shares: Floats
    before: float | None = None  # its answer until the row was changed

    @property
    def answer(self) -> float:
        return float(self.base + self.shares.sum())

    def amounts(self, shown: Ints) -> Floats:
        """Of these columns, and then of all the others together."""
        others = np.delete(self.shares, shown)
        return np.append(self.shares[shown], [others.sum()] * bool(len(others)))

    def stops(self, shown: Ints) -> Floats:
        return self.base + np.append(0, self.amounts(shown).cumsum())


def columns(falls: Sequence[Fall], most: int, wanted: Collection[int] = ()) -> Ints:
    """The same for all the models: those wanted, each one's main reason, and then the largest."""
    sizes = np.abs([fall.shares for fall in falls])
    places, weight = np.arange(sizes.shape[1]), sizes.mean(axis=0) + sizes[0]
    keys = weight, np.isin(places, sizes.argmax(axis=1)), np.isin(places, list(wanted))
    shown = np.lexsort(keys)[::-1][: most + (len(places) == most + 1)]
    return np.asarray(shown[np.argsort(-weight[shown], kind="stable")])


def axis(data: Dataset, falls: Sequence[Fall], shown: Ints, output: int) -> Axis:
    """With few ticks, since a waterfall is narrow, and none at a chance that cannot be."""
    former = [fall.before for fall in falls if fall.before is not None]
    stops = (fall.stops(shown) for fall in falls)
    wide = Axis.around(words.quantity(data, output), former, *stops, pad=0.08)
    low, high = wide.at(0.06), wide.at(0.94)
    low, high = (max(low, 0), min(high, 100)) if data.classes else (low, high)
    unit = 10 ** np.floor(np.log10((wide.high - wide.low) / 10))
    spreads = (
        step * np.arange(np.ceil(low / step), high // step + 1)
        for step in unit * np.array([1, 2, 2.5, 5, 10, 20, 25, 50, 100])
    )
    ticks = next(each for each in spreads if len(each) <= 3)
    return replace(wide, ticks={tick: number(tick, 7) + "%" * bool(data.classes) for tick in ticks})


def draw(
    data: Dataset,
    values: Floats,
    fall: Fall,
    shown: Ints,
    across: Axis,
    step: int | None = None,
    picked: int | None = None,
) -> Plot:
    """A click on a bar is the event `bar-<model>-<column>`. One on the answer goes to `step`."""
    amounts, stops, left = fall.amounts(shown), fall.stops(shown), len(values) - len(shown)
    lanes, last = -1.0 - np.arange(len(amounts)), -1.0 - len(amounts)
    names = [words.cell(data.features[column], values[column]) for column in shown]
    others = ngettext("{count} other column", "{count:,} other columns", left)
    names += [others.format(count=left)] * bool(left)
    ends = [words.answer(data, value) for value in (fall.base, fall.answer)]
    if fall.before is not None:
        ends[1] = f"{words.answer(data, fall.before)} → {ends[1]}"
    figures, span = [words.signed(data, amount) for amount in amounts], across.high - across.low
    heights, rims = np.append(0, lanes) - BELOW, np.array([0, last])
    label = Text(across.at(0.01), lanes + ABOVE, names, align="left", size=11.5, bold=False)
    label = replace(label, room=span * 0.76)
    figure = Text(across.at(0.99), lanes + ABOVE, figures, align="right", size=11.5)
    marks: list[Mark] = [
        Segments(stops, heights, stops, heights - 1, colour="muted", opacity=0.4),
        Boxes(
            stops[:-1],
            heights[1:] - THICK,
            stops[1:],
            heights[1:] + THICK,
            fill=0.9,
            outline=1,
            colour=("low", "high"),
            tone=amounts > 0,
        ),
        Points(stops[[0, -1]], rims - BELOW, size=[3.5, 5], colour=fall.model.colour),
        label,
        replace(figure, colour=("low", "high"), tone=amounts > 0),
        replace(label, y=0 + ABOVE, label=_("Typical row"), colour="muted"),
        replace(figure, y=0 + ABOVE, label=ends[0], colour="muted"),
        replace(figure, y=last + ABOVE, label=ends[1], size=14, colour=fall.model.colour),
    ]
    if fall.before is None:
        marks.append(replace(label, y=last + ABOVE, label=_("This row"), bold=True))
    else:
        marks.append(Points(fall.before, last - BELOW, size=5, colour="muted", hollow=True))
    if step is not None:
        marks.append(replace(_lane(across, last), goto=step))
    for lane, column, name, amount in zip(lanes, shown, names, figures, strict=False):
        event, hover = f"bar-{fall.model.code}-{column}", {name: amount}
        marks.append(replace(_lane(across, lane, column == picked), event=event, hover=hover))
    up = Axis.hidden(last - 0.5, 0.5)
    return Plot(shorten(fall.model.name, 26), across, up, marks, height=int(36 - 30 * (last - 1)))


def _lane(across: Axis, lane: float, lit: bool = False) -> Boxes:
    """Its whole width can be clicked, however short the bar."""
    return Boxes(across.low, lane - 0.5, across.high, lane + 0.5, fill=0.14 * lit, colour="model")
