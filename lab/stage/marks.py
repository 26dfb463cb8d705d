"""What can be drawn. Any number or text of a mark may be fixed, or change `ByStep`.

Colours are named by role, and `lab/player/web/colours.css` gives each role a colour in each theme.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from numpy.typing import ArrayLike

from algorithms.arrays import Floats

CLASS_COLOURS = tuple(f"class{n}" for n in range(8))
CLASS_SHAPES = ("circle", "triangle", "square", "diamond", "wedge")
RUN_COLOURS = tuple(f"run{n}" for n in range(8))


@dataclass(frozen=True)
class ByStep:
    """One entry of `values` a step, or the entry that `at` names for each step.

    While the panel's two handles are dragged to heights a and b, the browser shows
    `live` @ (1, a, b, a², ab, b²) in their place. With a `bend`, the heights are chances, a and b
    are their log-odds, and each sum is bent. Several rows of `live` for one value are averaged.
    """

    values: Sequence[Any] | Floats | ArrayLike
    at: ArrayLike | None = None
    live: Floats | None = None
    smooth: bool = True
    bend: str = ""  # "straight", "sigmoid" or "softplus"
    hovered: bool = False  # go by the `spotlight` item under the pointer, plus 1, not by step


Numbers = ArrayLike | ByStep
Words = str | Sequence[str] | ByStep


@dataclass(frozen=True, kw_only=True)
class Mark:
    colour: str | Sequence[str] = "ink"
    tone: Numbers = 0  # each item's place in `colour`, when that is a list
    opacity: Numbers = 1.0
    key: str | Sequence[str] = ()  # the legend's words for each colour
    hover: Mapping[str, Numbers | Words] = field(default_factory=dict)
    event: str | None = None  # what Python hears when an item is clicked
    spotlight: bool = False  # hovering on an item drives the scene's `hovered` values
    goto: Numbers | None = None  # or the step that a click on it jumps to
    pinned: bool = False  # draw a place beyond an axis at its end; downloads keep the true value


@dataclass(frozen=True)
class Points(Mark):
    x: Numbers
    y: Numbers
    _: KW_ONLY
    size: Numbers = 3.5  # radius in pixels
    shape: str | Sequence[str] = "circle"
    hollow: bool = False
    label: Words = ""
    handle: bool = False  # can be dragged up and down


@dataclass(frozen=True)
class Line(Mark):
    x: Numbers
    y: Numbers
    _: KW_ONLY
    upto: Numbers | None = None  # the last vertex to draw
    tip: bool = True  # a dot on that vertex
    width: float = 2.0
    dashed: bool = False
    dots: bool = False
    label: Words = ""


@dataclass(frozen=True)
class Segments(Mark):
    x0: Numbers
    y0: Numbers
    x1: Numbers
    y1: Numbers
    _: KW_ONLY
    width: Numbers = 1.0
    dashed: bool = False
    arrow: bool = False
    square: bool = False  # draw the square that has this upright segment as a side
    label: Words = ""


@dataclass(frozen=True, kw_only=True)
class Rule(Mark):
    """A dashed line right across the panel, at x or at y.

    One that `scrubs` is dragged, and the scene goes to the step that puts it nearest the pointer.
    A number there keeps it to so many first steps. On release, Python hears `event` with the step.
    """

    x: Numbers | None = None
    y: Numbers | None = None
    label: Words = ""
    scrubs: bool | int = False


@dataclass(frozen=True)
class Boxes(Mark):
    x0: Numbers
    y0: Numbers
    x1: Numbers
    y1: Numbers
    _: KW_ONLY
    fill: Numbers = 0.8
    outline: Numbers = 0.0
    label: Words = ""  # written inside, when there is room


@dataclass(frozen=True)
class Text(Mark):
    x: Numbers
    y: Numbers
    label: Words
    _: KW_ONLY
    value: Numbers | None = None  # fills the "{value}" in the label
    align: str = "center"
    size: float = 13.0
    bold: bool = True
    rim: bool = True  # of the background's colour, to stand out from lines
    room: Numbers | None = None  # in x units; a longer label loses its middle


@dataclass(frozen=True)
class Field(Mark):
    """A grid of colour over a box, bottom row first. A cell is 32 × its tone + a strength to 31."""

    cells: Numbers
    across: int
    x0: float
    y0: float
    x1: float
    y1: float


@dataclass(frozen=True)
class Wedges(Mark):
    """Slices of the circle of radius 1, between shares of a turn clockwise from the top."""

    start: Numbers
    end: Numbers
