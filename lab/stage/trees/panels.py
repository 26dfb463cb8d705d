"""The two panels that show trees, as plain data. `diagram` and `ranking` fill them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from algorithms.arrays import Bools, Floats, Ints
from lab.stage.marks import Mark, Numbers, Words


@dataclass(frozen=True, eq=False, kw_only=True)
class Branches:
    """A tree of any size, which the browser lays out. Arrays are by node."""

    title: Words
    left: Ints  # 0 at a leaf
    asks_from: Ints  # the step at which a node is split
    asks_until: Ints  # and at which it is pruned
    focus: Numbers  # the node that each step is about, plus 1
    questions: Words
    idle: Words
    waiting: str
    details: Words
    sizes: Words
    cover: Floats
    tones: Numbers  # 0 plain, 1 below zero, 2 above it, 3 stands out
    spreads: Ints | None  # bars, out of 255
    defaults: Bools | None  # missing values come this way
    path: Sequence[int]
    goto: Ints | None
    event: str | None
    hover: Mapping[str, Numbers | Words]
    keys: Sequence[Mark]  # only for the legend
    levels: int
    height: int  # in pixels, on a phone


class Ring(NamedTuple):
    """A candidate that is pointed out."""

    feature: int
    slot: int
    label: str
    colour: str = "model"


class Candidate(NamedTuple):
    feature: int
    slot: int
    gain: float
    place: float  # along its column
    words: str  # for a category, which has no place


class Column(NamedTuple):
    name: str
    candidates: Sequence[Candidate]
    low: float
    high: float
    dated: bool  # places are years
    bars: Ints  # the node's rows along the column, out of 255


class Action(NamedTuple):
    label: str
    event: str
    code: str


class Page(NamedTuple):
    """One node's columns, the best first. A click on a candidate sends `code`.feature.slot."""

    says: str
    columns: Sequence[Column] = ()
    rings: Sequence[Ring] = ()
    code: str = ""
    action: Action | None = None


@dataclass(frozen=True, eq=False)
class Ranking:
    """Why this question? `page` is each step's place in `pages`."""

    title: Words
    pages: Sequence[Page]
    page: Numbers
    measure: str
    event: str | None = None
    from_zero: bool = True  # or bars start at the worst candidate
