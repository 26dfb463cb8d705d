"""A scene is plain data: panels of marks, and the words for each step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from lab.stage.marks import Mark, Numbers, Words
from lab.stage.trees.panels import Branches, Ranking


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    ticks: Mapping[float, str] | None = None  # None lets the player choose; {} hides the axis
    levels: tuple[str, ...] = ()  # the category at 0, 1, 2…, if it is an axis of categories

    @classmethod
    def around(cls, title: str, *values: ArrayLike, log: bool = False, pad: float = 0.06) -> "Axis":
        """An axis that holds all these values, with a little room at each end."""
        flat = np.concatenate([np.ravel(part) for part in values]).astype(float)
        flat = flat[np.isfinite(flat) & ((flat > 0) | (not log))]
        flat = np.log10(flat) if log else flat
        low, high = (flat.min(), flat.max()) if len(flat) else (0.0, 1.0)
        room = pad * (high - low) or 0.1 * abs(low) or 1.0
        low, high = float(low - room), float(high + room)
        return cls(title, 10**low, 10**high, log=True) if log else cls(title, low, high)

    @classmethod
    def counting(cls, title: str, counts: ArrayLike) -> "Axis":
        """For whole numbers, which get no ticks between them."""
        values = np.asarray(counts)
        few = range(int(values.min()), int(values.max()) + 1) if np.ptp(values) < 6 else None
        ticks = None if few is None else {float(n): str(n) for n in few}
        return replace(cls.around(title, values, pad=0.03), ticks=ticks)

    @classmethod
    def hidden(cls, low: float = 0.0, high: float = 1.0) -> "Axis":
        return cls("", low, high, ticks={})

    def spread(self, count: int) -> Floats:
        return np.linspace(self.low, self.high, count)

    def at(self, share: float) -> float:
        return self.low + share * (self.high - self.low)


@dataclass(frozen=True)
class Plot:
    title: Words
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    contours: Floats | None = None  # heights on an even grid over the axes, a row for each y
    aspect: float | None = None  # the plot's width over its height, if that must not change
    event: str | None = None  # what Python hears when the background is clicked
    gutter: int | None = None  # letters of room for y ticks, to line up plots above one another
    height: int = 240  # in pixels, on a phone


@dataclass(frozen=True)
class Trail:
    """A path over a 3-D surface, as rows of (x, y, height)."""

    points: Floats
    upto: Numbers
    colour: str
    key: str = ""


@dataclass(frozen=True)
class Solid:
    title: Words
    x: Axis
    y: Axis
    z: Axis
    heights: Floats
    trails: Sequence[Trail]


@dataclass(frozen=True)
class Sheet:
    """A table of text. `cells` and `lit` run row by row; lit is 0 plain, 1 source, 2 result."""

    title: Words
    header: Sequence[str] | None  # None if it changes, and is the first `width` cells
    cells: Words
    lit: Numbers = 0
    colours: Sequence[str] = ()  # of each row's first cell
    matrix: bool = False
    roomy: bool = False  # spread the rows over the panel's height
    width: int = 0
    event: str | None = None  # what Python hears when a row is clicked
    prose: bool = False  # the cells are sentences, which wrap
    long_names: bool = False  # the first column wraps


Panel = Plot | Solid | Sheet | Branches | Ranking


@dataclass(frozen=True)
class Step:
    label: str
    caption: str
    arithmetic: str


@dataclass(frozen=True)
class Quiz:
    """A prediction to make before watching. The run decides which option is right."""

    question: str
    options: Sequence[str]
    answer: int
    because: str  # the run's own numbers, and where to see them
    before: int = 0  # the step to ask at, which must not give the answer away
    shown: int = -1  # the step that Reveal plays to; negative counts from the end


@dataclass(frozen=True)
class Exercise:
    """A number of the step `shown`, to be worked out at the step `before`."""

    question: str
    rule: str  # the formula, in words
    answer: float
    because: str  # the working
    before: int
    shown: int


@dataclass(frozen=True)
class Scene:
    """`layout` names the panel in each cell, a string a row. On a phone the panels stack."""

    panels: Mapping[str, Panel]
    steps: Sequence[Step]
    layout: Sequence[str]
    widths: Sequence[float] = ()
    heights: Sequence[float] = ()  # 0 fits a row to its sheet
    least: int = 0  # pixels of height that it needs, even if the page must then scroll
    opening: int = 0
    seconds: float = 0.3  # a step's length at normal speed
    exercises: Sequence[Exercise] = ()
    notes: Sequence[str] = ()
    quiz: Quiz | None = None
    gives_way: str = ""  # a panel whose place the points take while edited, if none draws them
    ringed: Sequence[int] = ()  # rows, by number, that the pad then picks out
    plays_from: int = 0  # the steps before this one are for a dragged rule, and Play skips them
    timeline: bool = True  # or the steps are choices: no transport, and each run shows `opening`
    subject: int = 0  # a run on another subject than the last also shows `opening`
    # For the CSV download, by column: what the steps were worked from, if no mark shows it.
    rows: Mapping[str, ArrayLike] = field(default_factory=dict)


def two_rows(names: Sequence[str]) -> list[list[str]]:
    """The cells of a layout of small multiples. An odd number leaves the last cell empty."""
    across = -(-len(names) // 2)
    return [[*names[:across]], [*names[across:], "."][:across]]
