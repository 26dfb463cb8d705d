"""A scene as one thing: a folder whose `scene.py` has a `topic()`, with `en.md` and `ko.md`."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

from lab.compare.contenders import Contender
from lab.data import samples
from lab.data.dataset import Dataset
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.scene import Scene
from lab.text import _, language

Options = TypeVar("Options", bound=Hashable)
Code = Sequence[Callable[..., object]]

SCENES = Path(__file__).parent.parent / "scenes"


@dataclass(frozen=True)
class Event:
    """A click or drag in the player. `shares` are places along the axes, from 0 to 1."""

    name: str  # the `event` of the mark or panel
    item: int
    step: int
    shares: tuple[float, ...]
    code: str = ""  # a candidate split, a list of edits, or a slide's label


@dataclass(frozen=True)
class Script(Generic[Options]):
    """Pure functions of a table and of one frozen value, which is also the key in the cache."""

    controls: Callable[[Form], Options]
    build: Callable[[Dataset, Options], Scene]
    code: Code | Callable[[Dataset, Options], Code]  # to show: functions that did run
    clicked: Callable[[Options, Event], Changes] = lambda _options, _event: {}
    # For Compare: the runs that are on screen.
    contenders: Callable[[Dataset, Options], Sequence[Contender]] = lambda _data, _options: ()

    def shown(self, data: Dataset, options: Options) -> Code:
        return self.code(data, options) if callable(self.code) else self.code


@dataclass(frozen=True)
class Broken:
    """A scene with a fault put in on purpose."""

    name: str  # on the button, in two to four words
    fault: str  # what is wrong, and what to look for
    script: Script[Any]
    sample: str = ""  # if the scene's own would not show it

    @property
    def warning(self) -> str:
        return _("Broken on purpose: {fault}").format(fault=self.fault)


@dataclass(frozen=True)
class Topic:
    title: str
    lead: str
    sample: str
    script: Script[Any]
    rows: int = samples.ROWS  # of a made-up sample
    any_table: bool = True
    every_row: bool = False
    opens_on_formula: bool = False  # until a table is chosen, even if that is its sample
    broken: Broken | None = None

    def broken_by(self, address: Mapping[str, str]) -> Broken | None:
        return self.broken if address.get("broken") == "1" else None

    def sample_for(self, address: Mapping[str, str]) -> str:
        broken = self.broken_by(address)
        return (broken and broken.sample) or self.sample


def folder(page: str, scene: str) -> Path:
    """Both are named as in the address."""
    return SCENES / page.replace("-", "_") / scene.replace("-", "_")


def exists(page: str, scene: str) -> bool:
    named = all(re.fullmatch("[a-z0-9-]{1,40}", each) for each in (page, scene))
    return named and (folder(page, scene) / "scene.py").exists()


def sections(folder: Path) -> list[list[str]]:
    """The title and the Markdown of the idea, and of the maths."""
    lesson = (folder / f"{language.get()}.md").read_text(encoding="utf-8")
    return [section.split("\n", 1) for section in lesson.split("## ")[1:]]


def load(page: str, scene: str) -> Topic:
    """In the visitor's language."""
    place = ".".join(folder(page, scene).parts[-2:])
    return import_module(f"lab.scenes.{place}.scene").topic()
