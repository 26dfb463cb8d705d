"""Who takes part in a comparison, and how a line-up is written in an address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lab.data.dataset import Dataset
from lab.learners import LEARNERS, exact
from lab.learners.learner import BOOSTERS, Knob, Learner, Pace, Value
from lab.learners.search import SPACES
from lab.stage.marks import RUN_COLOURS
from lab.text import _

LEAST, MOST = 2, 8
NAMED = 2  # settings, at most, in a name
TRIALS = Knob(0, (0, 200))
KINDS = {**LEARNERS, exact.MEAN.kind: exact.MEAN}
Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Contender:
    kind: str
    changes: tuple[tuple[str, Value], ...] = ()  # from the knobs' defaults
    # The length of the search that found the changes. It is then scored as that search, in which
    # each fold gets the settings that are best on the others.
    trials: int = 0

    @property
    def learner(self) -> Learner[Any]:
        return exact.BASELINE if self == BASELINE else KINDS[self.kind]

    @property
    def boosts(self) -> bool:
        return self.learner.pace is Pace.BY_ROUNDS

    @property
    def knobs(self) -> dict[str, Any]:
        return {name: knob.default for name, knob in self.learner.knobs.items()} | dict(
            self.changes
        )

    def settings(self, data: Dataset, rounds: int) -> Any:
        return self.learner.settings(self.knobs, data, rounds)

    @property
    def code(self) -> str:
        parts = [*self.changes, *[("trials", self.trials)] * bool(self.trials)]
        return "~".join([self.kind, *(f"{name}:{value}" for name, value in parts)])


BASELINE, MEAN = Contender(exact.BASELINE.kind), Contender(exact.MEAN.kind)
USUAL = tuple(map(Contender, ("least-squares", *BOOSTERS)))


def contender(kind: str, knobs: Mapping[str, object] | None = None) -> Contender:
    """Each value is held within its knob's ends."""
    known = KINDS[kind].knobs
    values = {
        name: own.read(str((knobs or {}).get(name, own.default))) for name, own in known.items()
    }
    changes = tuple(each for each in values.items() if each[1] != known[each[0]].default)
    trials = TRIALS.read(str((knobs or {}).get("trials"))) if kind in SPACES else 0
    return Contender(kind, changes, int(trials))


def running(learner: Learner[Settings], settings: Settings) -> Contender:
    """With every setting of a run, but for its rounds, which Compare chooses."""
    return contender(learner.kind, learner.knobs_of(settings))


def named(text: str) -> list[Contender]:
    """From `gbm,xgboost~max_depth:3`, even more than a comparison takes."""
    return [
        contender(kind, dict(change.partition(":")[::2] for change in changes))
        for kind, *changes in (part.split("~") for part in text.split(",")[: 3 * MOST])
        if kind in KINDS
    ]


def read(text: str) -> tuple[Contender, ...]:
    """Too short a line-up is filled from the usual one."""
    found = named(text)[:MOST]
    own, spare = trained(found), [each for each in USUAL if each not in found]
    filled = (*own, *spare[: max(LEAST - len(own), 0)]) if own else USUAL
    return (*filled, *[MEAN] * (MEAN in found))


def trained(line_up: Sequence[Contender]) -> tuple[Contender, ...]:
    """Without the mean, which is made of the others and comes last."""
    return tuple(each for each in line_up if each != MEAN)


def write(line_up: Sequence[Contender]) -> str:
    return ",".join(each.code for each in line_up)


def joined(last: str, new: Sequence[Contender]) -> str:
    """A line-up with these in it. Those that have to make room come last, to be named."""
    kept, room = [each for each in read(last) if each not in new], max(MOST - len(new), 0)
    return write([*kept[:room], *new, *kept[room:]])


def promoted(line_up: Sequence[Contender], tuned: Sequence[Contender]) -> list[Contender]:
    """Each takes the place of its learner as last tuned, or else of its usual settings."""
    found = list(line_up)
    for new in tuned:
        same = [each for each in found if each.kind == new.kind]
        old = [each for each in same if each.trials] or [each for each in same if not each.changes]
        place = found.index(old[0]) if old else 0
        found[place : place + bool(old)] = [new]
    return found


def colours(line_up: Sequence[Contender]) -> list[str]:
    """Each has its learner's. A further variant of a learner takes one that nobody is using."""
    found: dict[int, str] = {}
    for place in sorted(range(len(line_up)), key=lambda n: bool(line_up[n].changes)):
        if (own := line_up[place].learner.colour) not in found.values():
            found[place] = own
    spare = [each for each in RUN_COLOURS if each not in found.values()]
    spare = [*RUN_COLOURS * len(line_up), *spare]  # a program may line up more than a page does
    return [found.get(place) or spare.pop() for place in range(len(line_up))]


def names(line_up: Sequence[Contender], classes: bool) -> list[str]:
    """By what differs, as in "XGBoost, depth 2". Any that still read the same are numbered."""
    found = [", ".join([each.learner.title(classes), *_marks(each, line_up)]) for each in line_up]
    return [
        name + f" ({found[: n + 1].count(name)})" * (found.count(name) > 1)
        for n, name in enumerate(found)
    ]


def _marks(own: Contender, line_up: Sequence[Contender]) -> list[str]:
    """Its changes, without those that all its learner's variants share."""
    if own.trials:
        return [_("tuned")]
    others = [each for each in line_up if each.kind == own.kind and each != own]
    telling = [
        change
        for change in own.changes
        if not (others and all(change in each.changes for each in others))
    ]
    words = [_setting(*change) for change in telling]
    return words if len(words) <= NAMED else [words[0] + "…"]


def _setting(name: str, value: Value) -> str:
    short = {
        "learning_rate": _("rate {value}"),
        "max_depth": _("depth {value}"),
        "depth": _("depth {value}"),
        "num_leaves": _("{value} leaves"),
    }
    shown = f"{value:g}" if isinstance(value, float) else value
    return short[name].format(value=shown) if name in short else f"{name} {shown}"


def spelt(own: Contender) -> str:
    return ", ".join(f"{knob} = {value}" for knob, value in own.changes)


def described(line_up: Sequence[Contender], classes: bool) -> list[str]:
    """A note for each contender whose settings are not the usual ones."""
    return [
        f"{name}: {spelt(each)}."
        for name, each in zip(names(line_up, classes), line_up, strict=True)
        if each.changes
    ]
