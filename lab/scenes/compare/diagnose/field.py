"""The finished contenders of a comparison, for the scenes that look inside them."""

from collections.abc import Sequence

from lab.compare import contenders, scores
from lab.compare.folds import Split
from lab.compare.jobs import Status
from lab.compare.scores import Entry
from lab.data.dataset import Dataset, UnsuitableError
from lab.text import _


def finished(split: Split, jobs: Sequence[Status]) -> list[Entry]:
    """Without the baseline, which is the last job."""
    entries = [entry for entry in scores.entries(split, jobs) if entry.place < len(jobs) - 1]
    if not entries:
        raise UnsuitableError(_("No contender has finished yet."))
    return entries


def absent(data: Dataset, jobs: Sequence[Status], entries: Sequence[Entry]) -> list[str]:
    """A note that names the contenders with nothing to show, if there are any."""
    names = contenders.names([job.contender for job in jobs[:-1]], bool(data.classes))
    left = [name for name in names if all(name != entry.name for entry in entries)]
    return [_("Not finished, so not shown: {names}.").format(names=", ".join(left))] * bool(left)


def colours(entries: Sequence[Entry]) -> list[str]:
    return [entry.colour for entry in entries]
