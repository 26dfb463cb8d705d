"""Who takes part in a comparison, and how a line-up is written in an address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lab.data.dataset import Dataset
from lab.learners import LEARNERS, exact
from lab.learners.learner import Learner, Pace, Value

LEAST, MOST = 2, 6
Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Contender:
    kind: str
    changes: tuple[tuple[str, Value], ...] = ()  # from the knobs' defaults

    @property
    def learner(self) -> Learner[Any]:
        return exact.BASELINE if self == BASELINE else LEARNERS[self.kind]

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
        return "~".join([self.kind, *(f"{name}:{value}" for name, value in self.changes)])


BASELINE = Contender(exact.BASELINE.kind)
USUAL = tuple(map(Contender, ("least-squares", "gbm", "xgboost", "lightgbm")))


def contender(kind: str, knobs: Mapping[str, object] | None = None) -> Contender:
    """Each value is held within its knob's ends."""
    known = LEARNERS[kind].knobs
    values = {
        name: own.read(str((knobs or {}).get(name, own.default))) for name, own in known.items()
    }
    return Contender(
        kind, tuple(each for each in values.items() if each[1] != known[each[0]].default)
    )


def running(learner: Learner[Settings], settings: Settings) -> Contender:
    """With every setting of a run, but for its rounds, which Compare chooses."""
    return contender(learner.kind, learner.knobs_of(settings))


def named(text: str) -> list[Contender]:
    """From `gbm,xgboost~max_depth:3`, even more than a comparison takes."""
    return [
        contender(kind, dict(change.partition(":")[::2] for change in changes))
        for kind, *changes in (part.split("~") for part in text.split(",")[: 3 * MOST])
        if kind in LEARNERS
    ]


def read(text: str) -> tuple[Contender, ...]:
    """Too short a line-up is filled from the usual one."""
    found = named(text)[:MOST]
    spare = [each for each in USUAL if each not in found]
    return (*found, *spare[: max(LEAST - len(found), 0)]) if found else USUAL


def write(line_up: Sequence[Contender]) -> str:
    return ",".join(each.code for each in line_up)


def joined(last: str, new: Sequence[Contender]) -> str:
    """A line-up with these in it. Those that have to make room come last, to be named."""
    kept, room = [each for each in read(last) if each not in new], max(MOST - len(new), 0)
    return write([*kept[:room], *new, *kept[room:]])


def names(line_up: Sequence[Contender], classes: bool) -> list[str]:
    """Contenders of one kind are numbered."""
    kinds = [each.kind for each in line_up]
    return [
        each.learner.title(classes)
        + (f" {kinds[: n + 1].count(each.kind)}" if kinds.count(each.kind) > 1 else "")
        for n, each in enumerate(line_up)
    ]


def described(line_up: Sequence[Contender], classes: bool) -> list[str]:
    """A note for each contender whose settings are not the usual ones."""
    return [
        f"{name}: {', '.join(f'{knob} = {value}' for knob, value in each.changes)}."
        for name, each in zip(names(line_up, classes), line_up, strict=True)
        if each.changes
    ]
