"""A scene asks for each of its options once. That gives the control, the address and the value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from lab.compare.outcome import Outcome
from lab.data.dataset import Dataset
from lab.data.edits import Editing
from lab.stage.controls import Choice, Control, Group, Look, Several, Switch, Whole
from lab.text import _, number, shorten
from lab.visit import Visit

Value = TypeVar("Value", int, float)


class Tab(NamedTuple):
    """The browser's page that is asking. With none, long work is waited for."""

    name: str
    is_open: Callable[[], bool]


@dataclass
class Form:
    """Each method notes a control, and returns its value: the address's, held within its range."""

    data: Dataset  # the scene is built on this, as it stands after the last question
    address: dict[str, str] = field(default_factory=dict)  # what is added here shows in the browser
    visit: Visit = field(default_factory=Visit)
    tab: Tab | None = None
    controls: list[Control] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # shown above the scene
    about: str | None = None  # for the header, when the scene does not use the table
    comparison: Outcome | None = None  # whose progress and downloads to show
    actions: list[Control] = field(default_factory=list)  # in the header
    afterwards: list[Control] = field(default_factory=list)  # under the scene
    editable: bool = False  # the table is a sample or a drawing
    editing: Editing | None = None  # if the scene lets its points be edited

    @property
    def subject(self) -> str:
        """What the scene runs on, in words."""
        return self.about or _("{table} · predicting {target}").format(
            table=shorten(self.data.name, 40), target=shorten(self.data.target, 40)
        )

    def choice(
        self,
        key: str,
        label: str,
        options: Mapping[str, str],
        default: str | None = None,
        look: Look = "list",
        gauge: Mapping[str, str] | None = None,
    ) -> str:
        """With no `default`, it is the first."""
        default = next(iter(options)) if default is None else default
        code = wanted if (wanted := self.address.get(key, default)) in options else default
        self.controls.append(Choice(key, label, options, code, default, look, gauge or {}))
        return code

    def buttons(
        self, key: str, label: str, options: Mapping[str, str], default: str | None = None
    ) -> str:
        return self.choice(key, label, options, default, "buttons")

    def ladder(self, key: str, label: str, values: Sequence[Value], default: Value) -> Value:
        """A slider over a few numbers. Any other number in the address goes to the nearest."""
        (wanted,) = self.numbers(key, (default,), min(values), max(values))
        nearest = min(values, key=lambda value: abs(value - wanted))
        if len(values) > 1:
            words: dict[float, str] = {value: number(value) for value in values}
            self.controls.append(Choice(key, label, words, nearest, default, "steps"))
        return nearest

    def whole(
        self, key: str, label: str, low: int, high: int, default: int, help: str | None = None
    ) -> int:
        default = min(max(default, low), high)
        value = round(self.numbers(key, (default,), low, high)[0])
        if low < high:
            self.controls.append(Whole(key, label, low, high, value, default, help))
        return value

    def entry(self, key: str, label: str, low: int, high: int) -> int | None:
        """A whole number to type in, or none."""
        value = round(self.numbers(key, (low,), low, high)[0]) if key in self.address else None
        self.controls.append(Whole(key, label, low, high, value, None))
        return value

    def switch(self, key: str, label: str, default: bool = False, help: str | None = None) -> bool:
        value = {"1": True, "0": False}.get(self.address.get(key, ""), default)
        self.controls.append(Switch(key, label, value, default, help))
        return value

    def several(
        self, key: str, label: str, options: Mapping[str, str], default: Sequence[str], most: int
    ) -> tuple[str, ...]:
        """One to `most` of the options, in their own order."""
        wanted = self.address.get(key, "").split(",")
        codes = tuple(code for code in options if code in wanted)[:most] or tuple(default)
        self.controls.append(Several(key, label, options, codes, most))
        return codes

    def seed(self) -> int:
        return self.whole("seed", _("Random seed"), 0, 99, 0)

    @contextmanager
    def group(self, title: str, tab: bool = False) -> Iterator[None]:
        outer, self.controls = self.controls, []
        outer.append(Group(title, self.controls, tab))
        try:
            yield
        finally:
            self.controls = outer

    @contextmanager
    def ahead_of(self, place: int) -> Iterator[None]:
        """What is asked here is shown before the controls from this place on."""
        later, self.controls = self.controls[place:], self.controls[:place]
        try:
            yield
        finally:
            self.controls += later

    # The rest have no control: a click in the player sets them.

    def numbers(
        self, key: str, default: Sequence[float], low: float = 0.0, high: float = 1.0
    ) -> tuple[float, ...]:
        """By default a point, as shares of the axes so that a link holds none of the data."""
        return numbers(self.address.get(key, ""), default, low, high)

    def item(self, key: str) -> int | None:
        item = round(self.numbers(key, (-1,), -1, 1e9)[0])
        return None if item < 0 else item

    def items(self, key: str, most: int) -> tuple[int, ...] | None:
        """None if the address has no such list."""
        if key not in self.address:
            return None
        parts = self.address[key].split(",")[:most]
        return tuple(int(part) for part in parts if part.isdecimal() and len(part) < 9)


def numbers(text: str, default: Sequence[float], low: float, high: float) -> tuple[float, ...]:
    try:
        values = [float(part) for part in text.split(",")]
    except ValueError:
        return tuple(default)
    fits = len(values) == len(default)
    return tuple(min(high, max(low, value)) for value in values) if fits else tuple(default)
