"""Searches side by side: a lane of gains for each, and a table of how they stand."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Ints
from lab.scenes.xgboost.column import Column, axis
from lab.stage import rows
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Mark, Points, Text
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Sheet
from lab.text import _, number, percent


@dataclass(frozen=True)
class Timetable:
    """When one search scores each of its candidates."""

    name: str
    turns: dict[int, int]  # by the number of rows on the candidate's left

    @property
    def steps(self) -> int:
        return max(self.turns.values(), default=0)

    def done(self, turn: int) -> list[int]:
        return [left for left, own in self.turns.items() if own <= turn]

    def best(self, seen: Column, turn: int) -> int | None:
        return max(self.done(turn), key=seen.gain, default=None)


def lost(seen: Column, left: int | None) -> float:
    """The share of the best gain that is given up by taking this candidate, or none."""
    best = seen.gain(seen.best)
    return 1 - (seen.gain(left) if left else 0) / best if best > 0 else 0.0


def lanes(seen: Column, three: list[Timetable], edges: Ints, even: Ints, reel: Reel) -> Plot:
    count, size = len(seen.x), 1.5 + 5 * seen.h / seen.h.max()
    walls = np.concatenate([[0], edges, [count]]) + 0.5
    hover = {**rows.hover(seen.data), "g": seen.g, "h": seen.h}
    marks: list[Mark] = [
        Boxes(walls[:-1:2], 0, walls[1::2], 3.7, fill=0.1, colour="muted", opacity=reel.divided),
        rows.points(seen.data, np.arange(1, count + 1), 3.35, size=size, opacity=0.9, hover=hover),
    ]
    if not np.array_equal(edges, even):
        wedges = Points(even + 0.5, 3.63, shape="wedge", size=3, colour="muted")
        marks.append(replace(wedges, opacity=reel.divided, key=_("equal counts would cut here")))
    for floor, search, colour in zip((2, 1, 0), three, RUN_COLOURS, strict=False):
        marks += _lane(seen, search, floor, colour, reel.each("turn"))
    title = _("A row's size is its Hessian, and a bar is a candidate's gain")
    return Plot(title, axis(seen.data, 0.3, count + 0.7), Axis.hidden(0, 3.72), marks, height=340)


def _lane(seen: Column, search: Timetable, floor: int, colour: str, clock: Ints) -> list[Mark]:
    places, turns = np.array(list(search.turns.items()), dtype=int).reshape(-1, 2).T
    gains = np.array([seen.gain(left) for left in places])
    heights = floor + 0.09 + 0.62 * (gains / max(seen.gain(seen.best), 1e-9)).clip(0)
    best = np.array([places == search.best(seen, turn) for turn in clock])
    empty = _("{name}: nothing to try")
    name = search.name if search.turns else empty.format(name=search.name)
    starred = ByStep(best, smooth=False)
    return [
        Boxes(
            places + 0.25,
            floor + 0.05,
            places + 0.75,
            ByStep(np.where(turns <= clock[:, None], heights, floor + 0.08)),
            colour=colour,
            fill=ByStep(np.where(best, 1, 0.4)),
            hover={_("Question"): [seen.question(left) for left in places], _("Gain"): gains},
        ),
        Points(places + 0.5, heights + 0.1, shape="star", size=5, colour=colour, opacity=starred),
        Text(0.7, floor + 0.88, name, align="left", colour=colour, size=12),
    ]


def table(seen: Column, three: list[Timetable], clock: Ints) -> Sheet:
    def row(search: Timetable, turn: int) -> list[str]:
        tried = f"{len(search.done(turn))} / {len(search.turns)}"
        progress = [search.name, tried, f"{min(turn, search.steps)} / {search.steps}"]
        if (best := search.best(seen, turn)) is None:
            return [*progress, "", "", ""]
        given_up = percent(lost(seen, best)) if turn == clock[-1] else ""  # unknown until the end
        return [*progress, seen.question(best), number(seen.gain(best)), given_up]

    header = ["", _("Candidates"), _("Steps"), _("Best so far"), _("Its gain"), _("Gain given up")]
    cells = [[row(search, turn) for search in three] for turn in clock]
    return Sheet("", header, ByStep(cells), colours=RUN_COLOURS)
