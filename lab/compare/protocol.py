"""How far each fold must train, and which round it keeps. No fold has a say in its own round."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from lab.compare.contenders import Contender
from lab.compare.folds import Split
from lab.compare.training import CHOOSING, PASSES, Fold, Goal, Progress

CAP = 1_000
PATIENCE = 50
SLACK = 1e-4  # of the baseline's loss; a smaller gain does not renew the patience
STRIDE = 10  # rounds; folds go on by whole strides, so that no turn is spent on a few
GLANCE = 10  # rounds, for a first ranking; twice as many at a low learning rate
UNADVISED = 100  # rounds, for a fold with too few earlier rows to choose on


def parts(split: Split) -> list[Fold]:
    """What is trained: the scored folds, the pilot if one is needed, and last all the rows."""
    return [*split.judged, Fold(np.arange(len(split.data.y)), np.arange(0))]


def kept(split: Split) -> list[int]:
    """The places in `parts` whose models are kept: all but the pilot's."""
    return [*range(len(split.folds)), len(split.judged)]


def advisers(split: Split, place: int) -> list[int]:
    """The parts whose held-out losses choose the round for this one."""
    count = len(split.folds)
    if place >= count:
        return list(range(count))
    if split.by_time:
        return [*range(place), *[count] * bool(split.pilot)]
    return [other for other in range(count) if other != place]


def advising(
    split: Split, progress: Sequence[Progress], place: int
) -> tuple[list[Progress], list[int]]:
    """The advisers' runs, and how many rows each is scored on."""
    others, own = advisers(split, place), split.judged
    return [progress[n] for n in others], [len(own[n].test) for n in others]


def advice(split: Split, progress: Sequence[Progress], place: int, goal: Goal) -> float:
    """The advisers' loss at this round, by which trials and contenders are picked for a place."""
    runs, weights = advising(split, progress, place)
    losses = [run.at(goal)[CHOOSING] for run in runs]
    return float(np.average(losses, weights=weights)) if runs else 0.0


def goals(
    split: Split, contender: Contender, cap: int, progress: Sequence[Progress]
) -> dict[int, Goal]:
    """What to do next, by place in `parts`. Nothing, once every model is kept."""
    if not contender.boosts:
        return {n: Goal(PASSES, final=True) for n, each in enumerate(progress) if not each.result}
    # A first short look at every fold, so that a whole line-up can soon be ranked.
    if new := [n for n in range(len(split.folds)) if progress[n].rounds < 0]:
        slow = contender.knobs.get("learning_rate", 1) < 0.1
        return dict.fromkeys(new, Goal(min(GLANCE * (1 + slow), cap)))
    further, chosen = dict[int, Goal](), {}
    for place in (n for n in kept(split) if not progress[n].result):
        goal = chosen[place] = choose(*advising(split, progress, place), cap)
        for other in () if goal.final else advisers(split, place):
            if not progress[other].has(goal.rounds):
                further[other] = max(further.get(other, goal), goal)
    # A fold that is kept cannot go on, so none is kept while any may still need its advice.
    return further or chosen


def choose(runs: Sequence[Progress], weights: Sequence[int], cap: int) -> Goal:
    """The best round on these runs together, or how far they must go before that is known."""
    if not runs:
        return Goal(min(UNADVISED, cap), final=True)
    mark = 1  # patience starts after round 0, which CatBoost's first rounds are worse than
    if (last := known(runs, cap)) > 0:
        losses = together(runs, weights, last)[:, CHOOSING]
        least = losses.min(axis=1).tolist()
        for end in range(1, last + 1):
            mark = end if least[end] < least[mark] - SLACK * least[0] else mark
            if end == min(mark + PATIENCE, cap):
                best = int(np.argmin(least[: end + 1]))
                return Goal(best, True, int(losses[best].argmin()))
    return Goal(min(-(-(mark + PATIENCE) // STRIDE) * STRIDE, cap))


def known(runs: Sequence[Progress], cap: int) -> int:
    """The last round whose loss is known on all of these runs."""
    return min((cap if run.stop else run.rounds for run in runs), default=0)


def together(runs: Sequence[Progress], weights: Sequence[float], rounds: int) -> Floats:
    """The mean of their losses, up to this round."""
    total = sum(weight * run.curve(rounds) for run, weight in zip(runs, weights, strict=True))
    return np.asarray(total) / sum(weights)
