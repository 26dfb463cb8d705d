"""Training and held-out loss by round, over all the folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.compare import protocol
from lab.compare.folds import Split
from lab.compare.training import CHOOSING, HELD, TRAINED, Goal, Progress
from lab.compare.work import Take, Work, alike


@dataclass(frozen=True, eq=False)
class Curve:
    rounds: Ints
    held: Floats
    trained: Floats


def over_folds(split: Split, progress: Sequence[Progress]) -> Curve | None:
    """As far as every fold has got."""
    runs = progress[: len(split.folds)]
    last = min((run.rounds for run in runs if not run.stop), default=max(r.rounds for r in runs))
    if last < 1:
        return None
    mean = protocol.together(runs, split.weights.tolist(), last)
    losses = mean[np.arange(last + 1), :, mean[:, CHOOSING].argmin(axis=1)]
    seen = np.flatnonzero(np.isfinite(losses).all(axis=1))
    return Curve(seen, losses[seen, HELD], losses[seen, TRAINED])


class Probe(Work):
    """A booster run to the cap on every fold, with no stopping. Only its curve is kept."""

    @property
    def finished(self) -> bool:
        return not self._goals()

    @property
    def curve(self) -> Curve | None:
        return over_folds(self.split, self.progress)

    def _goals(self) -> dict[int, Goal]:
        folds = range(len(self.split.folds))
        return {n: Goal(self.cap) for n in folds if not self.progress[n].has(self.cap)}

    def step(self, take: Take) -> None:
        take(self.progress, alike(self.contender, self._goals()))
        self.progress = [each.bare() if each.has(self.cap) else each for each in self.progress]
