"""A sample or a drawing with its roles, as one code for the address.

`moons~500~0.3~7~2~binary~~0.1` is 500 rows at noise 0.3 from seed 7, predicting column 2 as yes/no
with no class named as the yes, and leaving out columns 0 and 1. A drawing's own code is followed by
its roles in the same way.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from lab.data import drawing, samples
from lab.data.drawing import Drawing
from lab.data.loaded import Loaded
from lab.data.roles import Roles, Task, tasks
from lab.data.table import Table
from lab.text import language

ROLES = 4  # parts of a code, at its end


@dataclass(frozen=True)
class Sample:
    code: str
    rows: int = samples.ROWS
    noise: float = samples.NOISE
    seed: int = 0

    def load(self) -> tuple[Table, Roles]:
        return _load(self, language.get())

    def write(self, table: Table, roles: Roles) -> str:
        return "~".join([*map(str, vars(self).values()), write_roles(table, roles)])


@lru_cache(maxsize=8)
def _load(sample: Sample, _language: str) -> tuple[Table, Roles]:
    return samples.load(sample.code, sample.rows, sample.noise, sample.seed)


@dataclass(frozen=True)
class Drawn:
    drawing: Drawing

    def load(self) -> tuple[Table, Roles]:
        return self.drawing.load()

    def write(self, table: Table, roles: Roles) -> str:
        return f"{self.drawing.code}~{write_roles(table, roles)}"


def read(recipe: str) -> Loaded | None:
    """None if it is no recipe. Its numbers are held to the ranges of the data page's controls."""
    code, *parts = recipe.rsplit("~", ROLES)
    if (drawn := drawing.read(code)) and not drawn.lack:
        table, _usual = drawn.load()
        return Loaded(table, roles, Drawn(drawn)) if (roles := read_roles(table, parts)) else None
    try:
        code, rows, noise, seed, *parts = recipe.split("~")
        size = min(samples.SIZES, key=lambda each: abs(each - int(rows)))
        sample = Sample(code, size, min(1.0, max(0.0, float(noise))), min(99, max(0, int(seed))))
        table, _usual = sample.load()
    except (ValueError, LookupError):
        return None
    return Loaded(table, roles, sample) if (roles := read_roles(table, parts)) else None


def write_roles(table: Table, roles: Roles) -> str:
    names = list(table.frame)
    yes = table.frame[roles.target].cat.categories.get_loc(roles.positive) if roles.positive else ""
    without = ".".join(str(place) for place, name in enumerate(names) if name in roles.left_out)
    return "~".join(map(str, (names.index(roles.target), roles.task, yes, without)))


def read_roles(table: Table, parts: Sequence[str]) -> Roles | None:
    try:
        target, task, yes, without = parts
        names = list(table.frame)
        column = table.frame[names[int(target)]]
        positive = str(column.cat.categories[int(yes)]) if yes else None
        left_out = frozenset(str(names[int(place)]) for place in without.split(".") if place)
        roles = Roles(str(column.name), Task(task), left_out, positive)
    except (ValueError, LookupError, AttributeError):
        return None
    return roles if roles.task in tasks(column) else None
