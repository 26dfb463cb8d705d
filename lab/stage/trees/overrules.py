"""Splits that the reader puts in place of the algorithm's, and the boosting that goes on after."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees.given import Splits
from algorithms.trees.tree import Tree
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.progress import counted
from lab.stage import scoring
from lab.stage.marks import Line, Points, Rule
from lab.stage.scene import Axis, Plot
from lab.stage.trees.offers import Search
from lab.text import _, apart

MOST = 20
AFTER = 10  # rounds for which both models go on
STRIDE = 20  # rounds between reports of progress
CODE = re.compile(r"(\d{1,4})\.(\d{1,3})\.([LR]{0,255})\.(\d{1,6})\.(\d{1,6})", re.ASCII)


class Place(NamedTuple):
    """One candidate of one node. It holds no value from the table, so a link may carry it."""

    round: int
    output: int
    path: str
    feature: int
    slot: int

    @property
    def node(self) -> tuple[int, int, str]:
        return self.round, self.output, self.path


def code(parts: Sequence[object]) -> str:
    """Of a place or a node."""
    return ".".join(map(str, parts))


def read(text: str) -> tuple[Place, ...]:
    found = filter(None, map(CODE.fullmatch, text.split("_")[:MOST]))
    return tuple(Place(int(own[1]), int(own[2]), own[3], int(own[4]), int(own[5])) for own in found)


def write(places: Sequence[Place]) -> str | None:
    return "_".join(map(code, places[-MOST:])) or None


def undone(places: Sequence[Place], at: Place) -> list[Place]:
    """Without this node's, and those that were chosen in what grew from it."""
    return [
        each
        for each in places
        if each.round <= at.round and not (each[:2] == at[:2] and each.path.startswith(at.path))
    ]


@dataclass(frozen=True)
class Booster:
    """`take` adds a place to a round's given splits, or gives None if it names no candidate."""

    start: Callable[[Dataset, Any], Any]
    step: Callable[[Any, Any], tuple[Any, Any]]
    take: Callable[[Any, Any, Place], Any]


def node_by_node(
    start: Callable[[Dataset, Any], Any],
    step: Callable[[Any, Any], tuple[Any, Any]],
    search: Callable[[Any, int], Search],
    grown: Callable[[Any], list[Tree]] = lambda record: record.trees,
) -> Booster:
    def take(state: Any, given: Sequence[Splits], place: Place) -> list[Splits] | None:
        trees = grown(step(state, given)[1])
        if place.output >= len(trees) or place.path not in trees[place.output].paths():
            return None
        tree = trees[place.output]
        offers = search(state, place.output)(tree.route(state.X)[tree.paths()[place.path]])
        if not offers.has(place.feature, place.slot):
            return None
        own = list(given) or [{} for _tree in trees]
        own[place.output] = {**own[place.output], place.path: offers.split(*place[3:])}
        return own

    return Booster(start, step, take)


class Turn(NamedTuple):
    """A round that is about to be played."""

    state: Any
    given: Any
    taken: tuple[Place, ...]  # up to and with this round


@remembered
def turn(
    data: Dataset, booster: Booster, settings: Hashable, places: tuple[Place, ...], number: int
) -> Turn:
    """Rounds are counted from 1."""

    def prepared(state: Any, taken: tuple[Place, ...], now: int) -> Turn:
        given: Any = ()
        for place in places:
            if place.round == now and place.node not in [each.node for each in taken]:
                more = booster.take(state, given, place)
                given, taken = (more, (*taken, place)) if more else (given, taken)
        return Turn(state, given, taken)

    here = prepared(booster.start(data, settings), (), 1)
    for first in counted(range(2, number + 1, STRIDE)):
        for now in range(first, min(first + STRIDE, number + 1)):
            here = prepared(booster.step(here.state, here.given)[0], here.taken, now)
    return here


def notes(places: Sequence[Place], taken: Sequence[Place]) -> list[str]:
    lost = _("Some of your splits have no place in these trees, and are left out.")
    return [lost] if set(places) - set(taken) else []


def losses(
    data: Dataset, booster: Booster, settings: Hashable, places: tuple[Place, ...], shown: int
) -> tuple[dict[str, Plot], list[str]]:
    """The reader's model against the algorithm's, if they differ, and the notes for it."""
    if not places:
        return {}, []
    last = max(shown, *(place.round for place in places)) + AFTER
    ends = [turn(data, booster, settings, own, last + 1) for own in (places, ())]
    taken = ends[0].taken
    if not taken:
        return {}, notes(places, taken)
    curves = np.vstack([scoring.by_round(end.state.model, [data]) for end in ends])
    name, (yours, theirs) = scoring.cost_name(data), apart(*curves[:, -1])
    end = _(
        "After round {round}, your model's training loss is {yours}; the algorithm's is {theirs}."
    )
    said = end.format(round=last, yours=yours, theirs=theirs)
    return _plots(curves, taken, name), [said, *notes(places, taken)]


def _plots(curves: Floats, taken: Sequence[Place], name: str) -> dict[str, Plot]:
    """One split seldom parts the curves by more than their width, so the gap has its own plot."""
    changed = np.unique([place.round for place in taken])
    rounds = np.arange(changed[0] - 1, curves.shape[1])
    (yours, theirs), gaps = curves[:, rounds], curves[0] - curves[1]
    words, across = (_("yours"), _("the algorithm's")), Axis.counting(_("round"), rounds)
    hover = {_("Round"): rounds, words[0]: yours, words[1]: theirs}
    both = [
        Line(rounds, yours, colour="error", key=words[0], hover=hover),
        Line(rounds, theirs, colour="model", dashed=True, key=words[1], hover=hover),
    ]
    gap = [
        Rule(y=0, colour="model"),
        Line(rounds, gaps[rounds], colour="error", hover=hover),
        Points(changed, gaps[changed], size=5, hollow=True, colour="error"),
    ]
    up = Axis.around(name, yours, theirs), Axis.around("", gaps, pad=0.2)
    return {
        "losses": Plot(_("Loss"), across, up[0], both, height=150),
        "gap": Plot(_("Yours − the algorithm's"), across, up[1], gap, height=150),
    }
