"""The mean of the best few contenders. A fold has no say in who is in its mean."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lab.compare.contenders import MEAN
from lab.compare.fitted import Mean, Member
from lab.compare.jobs import Status
from lab.compare.training import Result
from lab.text import _

FEW = 4  # at most, and about two thirds of the field


def status(field: Sequence[Status]) -> Status:
    """From the other contenders, once none of them is still at work."""
    name, finished = "".join(each.job for each in field), [each for each in field if each.final]
    if not all(each.done for each in field):
        return Status(name, False, None, MEAN, [], None)
    if len(finished) < 2:
        return Status(name, True, _("it needs two others that have finished"), MEAN, [], None)
    models = [[*each.results, each.final] for each in finished if each.final]
    count = min(max(round(2 * len(finished) / 3), 2), FEW)
    best = np.argsort([each.advice for each in finished], axis=0, kind="stable")[:count]
    *results, final = (_of([models[n][place] for n in own]) for place, own in enumerate(best.T))
    return Status(name + str(len(finished)), True, None, MEAN, results, final)


def _of(members: Sequence[Result]) -> Result:
    model = Mean(tuple(Member(each.contender, each.fitted) for each in members))
    return Result(
        replace(members[0].fitted, model=model),
        np.mean([each.answers for each in members], axis=0),
        0,
        False,
        sum(each.seconds for each in members),
        MEAN,
    )
