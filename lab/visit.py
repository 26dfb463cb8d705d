"""What one browser has brought and computed. It outlasts a reload, and all its tabs share it."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lab.compare.decisions import Policy
from lab.compare.jobs import Desk
from lab.data.loaded import Loaded, Upload
from lab.deck.slide import Slide
from lab.memory import Memory
from lab.models.brought import Brought
from lab.timing import Timing

MEGABYTES = 100  # of results


class Answer(NamedTuple):
    """How the visitor wants the rows split, and the columns that they had been asked about."""

    column: str | None
    suspects: frozenset[str]


@dataclass(eq=False, repr=False)
class Visit:
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    table: Loaded | None = None
    lost: bool = False  # this browser had a table
    second: Upload | None = None  # to predict for
    model: Brought | None = None  # trained elsewhere
    line_up: str = ""  # as in an address, with each contender's settings
    deciding: str = ""  # the code of the score that ranks them
    tuned: dict[str, str] = field(default_factory=dict)  # by kind, the best contender's code
    trials: dict[str, int] = field(default_factory=dict)  # asked for, by folds and cap on rounds
    typed: dict[str, Any] = field(default_factory=dict)  # what must stay out of the address
    splits: dict[str, Answer] = field(default_factory=dict)  # by table
    policies: dict[tuple[str, str], Policy] = field(default_factory=dict)  # by table and target
    timings: dict[tuple[int, int], Timing] = field(default_factory=dict)  # by rows and columns
    deck: tuple[Slide, ...] = ()
    results: Memory = field(default_factory=lambda: Memory(MEGABYTES))
    desk: Desk = field(default_factory=Desk)

    def open(self, model: Brought | None) -> None:
        """Results keep their model alive, so they go with it. A held-out table stays."""
        if self.model:
            self.results = Memory(MEGABYTES)
            model = model and replace(model, held=model.held or self.model.held)
        self.model = model

    def load(self, table: Loaded | None) -> None:
        """What came of another file goes with it."""
        old, new = (each.upload if each else None for each in (self.table, table))
        if not table or (old and not (new and new.content is old.content)):
            self.second, self.splits, self.results = None, {}, Memory(MEGABYTES)
            self.tuned, self.trials, self.typed, self.policies = {}, {}, {}, {}
            self.desk.clear()
            self.model = self.model and replace(self.model)  # without what it knew of that table
        self.table, self.lost = table, False
