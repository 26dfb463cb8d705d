"""How far each fold must train, and which round it keeps. No fold has a say in its own round."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from lab.compare.contenders import Contender
from lab.compare.folds import Split
from lab.compare.training import PASSES, Fold, Goal, Progress

CAP = 1_000
PATIENCE = 80
SLACK = 1e-4  # of the baseline's loss; a smaller gain does not renew the patience
STRIDE = 20  # rounds; folds go on by whole strides, so that no turn is spent on a few
UNADVISED = 100  # rounds, for a fold with no earlier rows to choose on


def parts(split: Split, contender: Contender) -> list[Fold]:
    """What is trained: the scored folds, the pilot if one is needed, and last all the rows."""
    pilot = [split.pilot] if split.pilot and contender.boosts else []
    return [*split.folds, *pilot, Fold(np.arange(len(split.data.y)), np.arange(0))]


def advisers(split: Split, place: int) -> list[int]:
    """The parts whose held-out losses choose the round for this one."""
    count = len(split.folds)
    if place >= count:
        return list(range(count))
    if split.by_time:
        return [*range(place), *[count] * bool(split.pilot)]
    return [other for other in range(count) if other != place]


def goals(
    split: Split, contender: Contender, cap: int, progress: Sequence[Progress]
) -> dict[int, Goal]:
    """What to do next, by place in `parts`. Nothing, once every model is kept."""
    unkept = [n for n in (*range(len(split.folds)), len(progress) - 1) if not progress[n].result]
    if not contender.boosts:
        return dict.fromkeys(unkept, Goal(PASSES, final=True))
    sizes, further = [len(part.test) for part in parts(split, contender)], dict[int, Goal]()
    chosen = {}
    for place in unkept:
        others = advisers(split, place)
        goal = chosen[place] = choose(
            [progress[n] for n in others], [sizes[n] for n in others], cap
        )
        for other in () if goal.final else others:
            if not progress[other].has(goal.rounds):
                further[other] = max(further.get(other, goal), goal)
    # A fold that is kept cannot go on, so none is kept while any may still need its advice.
    return further or chosen


def choose(runs: Sequence[Progress], weights: Sequence[int], cap: int) -> Goal:
    """The best round on these runs together, or how far they must go before that is known."""
    if not runs:
        return Goal(min(UNADVISED, cap), final=True)
    known = min(cap if run.stop else run.rounds for run in runs)
    mark = 1  # patience starts after round 0, which CatBoost's first rounds are worse than
    if known > 0:
        losses = sum(w * _curve(run, known) for run, w in zip(runs, weights, strict=True))
        least = np.min(losses, axis=1)
        for end in range(1, known + 1):
            mark = end if least[end] < least[mark] - SLACK * least[0] else mark
            if end == min(mark + PATIENCE, cap):
                best = int(least[: end + 1].argmin())
                return Goal(best, True, int(np.asarray(losses)[best].argmin()))
    return Goal(min(-(-(mark + PATIENCE) // STRIDE) * STRIDE, cap))


def _curve(run: Progress, rounds: int) -> Floats:
    """A row for each round. A run that ended sooner keeps its last model."""
    losses = np.array(np.broadcast_arrays(*run.losses[: rounds + 1]))
    losses[np.isnan(losses)] = np.inf
    return np.pad(losses, ((0, rounds + 1 - len(losses)), (0, 0)), "edge")
