"""The finished contenders of a comparison, for the scenes that look inside them."""

from collections.abc import Sequence

from lab.compare import contenders, scores
from lab.compare.scores import Entry
from lab.data.dataset import UnsuitableError
from lab.scenes.compare.asking import Standing
from lab.stage.scene import two_rows
from lab.text import _


def finished(standing: Standing) -> list[Entry]:
    """The recommended one and then the best first, without the baseline, which is the last job."""
    split, jobs = standing.split, standing.jobs
    every = scores.entries(split, jobs)
    if not (entries := [entry for entry in every if entry.place < len(jobs) - 1]):
        raise UnsuitableError(_("No contender has finished yet."))
    first = scores.recommended(every, split, standing.deciding)
    ranked = scores.ranked(entries, split.data, standing.deciding)
    return sorted(ranked, key=lambda entry: entry is not first)


def absent(standing: Standing) -> list[str]:
    """A note that names the contenders with nothing to show, if there are any."""
    jobs = standing.jobs[:-1]
    names = contenders.names([job.contender for job in jobs], bool(standing.split.data.classes))
    left = [name for name, job in zip(names, jobs, strict=True) if not job.results]
    return [_("Not finished, so not shown: {names}.").format(names=", ".join(left))] * bool(left)


def unseen(standing: Standing) -> list[str]:
    """The first notes of a scene that shows predictions."""
    return [*absent(standing), _("Every prediction is from a model that had not seen the row.")]


def grid(names: Sequence[str], beside: Sequence[str] = ()) -> list[str]:
    """A layout of small multiples in two rows, each of which may end in one more panel."""
    if len(names) <= 3 and len(set(beside)) < 2:
        return [" ".join([*names, *beside[:1]])]
    rows = two_rows(names if len(names) > 1 else [*names, *names])
    return [" ".join([*row, *beside[n : n + 1]]) for n, row in enumerate(rows)]
