"""A visitor's table with the roles that they gave it, and what follows from the two."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, Protocol

import pandas as pd
from cachetools import cachedmethod

from lab.data import roles, summary
from lab.data.dataset import Dataset, sampled
from lab.data.features import from_table
from lab.data.magnitude import in_round_unit
from lab.data.roles import Roles
from lab.data.table import Reading, Table, TableError
from lab.text import language


@dataclass(frozen=True, repr=False)
class Upload:
    name: str
    content: bytes
    asked: Reading = field(default_factory=Reading)


@dataclass(frozen=True, repr=False)
class Problem:
    """Why an upload was not read."""

    upload: Upload
    error: TableError


class Origin(Protocol):
    """Where a table comes from that anyone may see, so that a link can name it."""

    def load(self) -> tuple[Table, Roles]: ...

    def write(self, table: Table, roles: Roles) -> str: ...


@dataclass(frozen=True, repr=False)
class Loaded:
    table: Table
    roles: Roles
    origin: Origin | None = None
    upload: Upload | None = None  # the file, be it the visitor's own or a served one
    # Facts about the table, which outlast a change of roles.
    known: dict[Hashable, Any] = field(default_factory=dict)
    language: str = field(default_factory=language.get)  # of the table's notes

    @cachedmethod(attrgetter("known"), lambda _self: "summary")
    def summary(self) -> pd.DataFrame:
        return summary.describe(self.table)

    @cachedmethod(attrgetter("known"))
    def advice(self, target: str) -> dict[str, tuple[bool, str]]:
        return summary.advice(self.table, target)

    @property
    def code(self) -> str:
        """For the address. It names a sample, a drawing or a served file, and never an upload."""
        return self.origin.write(self.table, self.roles) if self.origin else "mine"

    @property
    def key(self) -> str:
        """The same however the table is read, and whatever its roles."""
        return self.table.name if self.origin else "mine"

    @cached_property
    def dataset(self) -> Dataset:
        data = from_table(self.table, self.roles, private=self.origin is None)
        target = self.roles.target
        off = {name for name, (off, _why) in self.advice(target).items() if off}
        if not (back_on := off - self.roles.left_out):
            return data
        return replace(
            data,
            leaks=tuple(name for name in roles.giveaways(self.table, target) if name in back_on),
        )

    @cached_property
    def for_scenes(self) -> Dataset:
        return in_round_unit(sampled(self.dataset))
