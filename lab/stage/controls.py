"""Controls as data. Each value lives in the address, under a key and a code in no language."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from lab.compare.contenders import Contender
from lab.data.dataset import UnsuitableError

Changes = Mapping[str, str | None]  # to the address; None removes a key
Look = Literal["list", "buttons", "steps"]


def at(key: str, values: Sequence[float]) -> Changes:
    """Numbers in the address, such as a clicked point's shares of the axes."""
    return {key: ",".join(f"{round(value, 4):.10g}" for value in values)}


def toggled(key: str, item: int, now: int | None) -> Changes:
    """A second click on an item lets it go."""
    return at(key, [-1 if item == now else item])


def by_place(names: Iterable[str]) -> dict[str, str]:
    """Options whose codes are their places, so that the address holds none of a user's words."""
    return {str(place): name for place, name in enumerate(names)}


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    options: Mapping[str, str] | Mapping[float, str]  # words for each code
    value: str | float
    default: str | float | None  # which stays out of the address
    look: Look = "list"
    gauge: Mapping[str, str] = field(default_factory=dict)  # words under two of the steps


@dataclass(frozen=True)
class Several:
    key: str
    label: str
    options: Mapping[str, str]
    value: Sequence[str]
    most: int


@dataclass(frozen=True)
class Whole:
    key: str
    label: str
    low: int
    high: int
    value: int | None
    default: int | None  # None is typed in, and may be left empty
    help: str | None = None


@dataclass(frozen=True)
class Switch:
    key: str
    label: str
    value: bool
    default: bool
    help: str | None = None


@dataclass(frozen=True)
class Button:
    label: str
    does: Changes | Callable[[], None]  # or work to do, which may report its progress
    icon: str | None = None
    primary: bool = False
    disabled: bool = False


@dataclass(frozen=True)
class Asked:
    """A box to type in, or a list if there are `options`.

    `does` may keep the answer on the visit, and returns the changes that the address may show.
    """

    key: str
    label: str
    value: str
    does: Callable[[str], Changes]
    options: Mapping[str, str] = field(default_factory=dict)
    help: str | None = None


class UndecidedError(UnsuitableError):
    """The scene waits for one of these answers."""

    def __init__(self, question: str, answers: Sequence[Button]) -> None:
        super().__init__(question)
        self.answers = answers


@dataclass(frozen=True)
class LineUp:
    value: Sequence[Contender]
    classes: bool


@dataclass(frozen=True)
class Snippet:
    code: str  # Python, to copy


@dataclass(frozen=True)
class Group:
    title: str
    controls: list["Control"]
    tab: bool = False  # neighbouring tabs share one row; any other group folds away


Control = Choice | Several | Whole | Switch | Button | LineUp | Snippet | Asked | Group
