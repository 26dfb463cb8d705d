"""A comparison and what comes of it. The page, the tests and the benchmarks all go through here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Labels
from lab.compare import contenders, folds, jobs, mean, protocol, scores
from lab.compare.contenders import BASELINE, MEAN, TRIALS, USUAL, Contender
from lab.compare.folds import Split
from lab.compare.jobs import Desk, Job, Status
from lab.compare.scores import Entry
from lab.compare.work import Work
from lab.data import features, roles, second
from lab.data.dataset import Dataset, UnsuitableError
from lab.data.reading import read_table
from lab.text import _


class Pulse(NamedTuple):
    done: bool
    can_rank: bool
    share: float


@dataclass(frozen=True, eq=False)
class Outcome:
    """What is known when it is first looked at. Ask again for what has finished since."""

    split: Split
    jobs: list[Job]  # the baseline comes last
    deciding: int = 0  # the score, as a place in `scores.measures`
    besides: Sequence[Work] = ()  # searches and probes that run beside the jobs
    live: bool = False  # the page shows work in progress, and not only what has finished
    seen: list[Pulse] = field(default_factory=list)  # at the last look

    @property
    def data(self) -> Dataset:
        return self.split.data

    @property
    def works(self) -> list[Work]:
        return [*self.jobs, *self.besides]

    def pulse(self) -> list[Pulse]:
        """It changes when there is something new to show."""
        return [
            Pulse(each.done, each.can_rank and self.live, (each.began + each.share) * self.live)
            for each in self.works
        ]

    def look(self) -> None:
        """Call this before drawing, so that nothing that ends meanwhile is missed."""
        self.seen[:] = self.pulse()

    @property
    def growing(self) -> bool:
        """As of the last look."""
        return not all(each.done for each in self.seen)

    @cached_property
    def standing(self) -> tuple[Status, ...]:
        found = [job.status() for job in self.jobs]
        others = [each for each in found[:-1] if each.contender != MEAN]
        return tuple(mean.status(others) if each.contender == MEAN else each for each in found)

    @cached_property
    def entries(self) -> list[Entry]:
        return scores.entries(self.split, self.standing)

    @property
    def unfinished(self) -> list[str]:
        names = contenders.names([job.contender for job in self.jobs], bool(self.data.classes))
        return [name for name in names if all(name != entry.name for entry in self.entries)]

    @property
    def recommended(self) -> Entry:
        return scores.recommended(self.entries, self.split, self.deciding)

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each contender and for the baseline, with the deciding score first."""
        table = pd.DataFrame(
            [entry.overall for entry in self.entries],
            [entry.name for entry in self.entries],
            [metric.name for metric in scores.measures(self.data)],
        )
        order = list(dict.fromkeys([table.columns[self.deciding], *table.columns]))
        return table[order].reindex([*table.index, *self.unfinished])

    def predict(self, content: bytes, filename: str) -> pd.DataFrame:
        """The recommended model's answers for a second file."""
        answers = self.recommended.final.fitted.answers(second.read(self.data, content, filename).X)
        chances = pd.DataFrame(answers, columns=self.data.classes) if self.data.classes else None
        return pd.concat([pd.DataFrame({"prediction": self.labels(answers)}), chances], axis=1)

    def labels(self, answers: Floats) -> Labels:
        classes = np.array(self.data.classes, dtype=object)
        return classes[answers.argmax(axis=1)] if len(classes) else answers


def start(
    desk: Desk,
    split: Split,
    line_up: Sequence[Contender],
    cap: int,
    page: str = "",
    is_open: Callable[[], bool] = lambda: True,
    besides: Sequence[Work] = (),
) -> Outcome:
    # The baseline goes first, as it is quickest, and is listed last.
    baseline, *others = desk.ask([BASELINE, *line_up], split, cap, page, is_open, besides)
    return Outcome(split, [*others, baseline], besides=besides)


def run(split: Split, line_up: Sequence[Contender] = USUAL, cap: int = protocol.CAP) -> Outcome:
    """Wait for the end."""
    desk = Desk()
    try:
        jobs.progress((outcome := start(desk, split, line_up, cap)).jobs, patience=None)
    finally:
        desk.clear()  # or an interrupted run would go on
    return outcome


def compare(
    content: bytes, filename: str, target: str, split_by: str | None = None, trials: int = 0
) -> Outcome:
    """The usual line-up on a file, with the columns that the data page would switch on.

    `split_by` names a column of dates or of groups. Without it, the folds are shuffled.
    With `trials`, each booster is tuned, and the mean of the best few takes part too.
    """
    if TRIALS.read(str(trials)) != trials:
        raise ValueError(f"trials must be a whole number from 0 to {TRIALS.ends[1]}")
    table = read_table(content, filename)
    for name in filter(None, (target, split_by)):
        if name not in table.frame:
            raise UnsuitableError(_("The table has no column “{column}”.").format(column=name))
    data = features.from_table(table, roles.for_target(table, target))
    by = features.marker(table.frame[split_by].iloc[data.rows - 1]) if split_by else None
    line_up = [replace(each, trials=int(trials) * each.boosts) for each in USUAL]
    return run(folds.make(data, by), [*line_up, *[MEAN] * bool(trials)])
