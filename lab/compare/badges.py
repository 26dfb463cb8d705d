"""Verify's check, run in the background for a badge beside a score."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lab.compare import verify, workers
from lab.compare.contenders import Contender
from lab.compare.work import Line, Work
from lab.data.axes import narrowed
from lab.data.dataset import Dataset, sampled
from lab.stage.trees import drill
from lab.text import _

ROWS = 2_000
WIDTH = 60  # encoded columns


def checked(data: Dataset) -> Dataset:
    """The part of a table on which the two sides are set against each other."""
    return drill.affordable(narrowed(data, WIDTH), ROWS)


def _finding(contender: Contender, data: Dataset) -> str:
    found = verify.check(contender, checked(data), share_bins=True)
    return "same" if found.matches else found.parting.cause if found.parting else "other"


class Badge(Work):
    quiet, finding = True, ""

    @property
    def finished(self) -> bool:
        return bool(self.finding)

    @property
    def words(self) -> str:
        known = {
            "same": _("✓ matched"),
            verify.Cause.TIE: _("✓ up to a tie"),
            verify.Cause.DRAWS: _("random draws"),
        }
        return known.get(self.finding, _("see Verify")) if self.done else "…"

    def run(self, hands: threading.Semaphore, wanted: Callable[[], bool], line: Line) -> None:
        line.leave(self)
        data = replace(sampled(self.split.data), markers=(), table=None)
        with hands:  # loading the libraries takes seconds, which is heavy work
            turn = workers.HEAVY.submit(partial(_finding, self.contender, data), 5e8, wanted)
            if not isinstance(error := turn.exception(), workers.CancelledError):
                self.finding = "other" if error else turn.result()
