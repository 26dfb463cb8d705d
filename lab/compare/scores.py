"""What a finished comparison says: scores by fold, and a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats
from lab.compare import contenders
from lab.compare.contenders import MEAN
from lab.compare.folds import Split
from lab.compare.jobs import Status
from lab.compare.training import Result
from lab.data.dataset import Dataset
from lab.text import _

LEVEL = 0.05
NEGLIGIBLE = 0.001  # of the baseline's score; a steady lead below this is still no reason
CLOSE = 1.05  # times the best's loss, up to which the mean may be recommended
WIDE = 0.05  # a gap: as a share of an error, or in points of another score

# Student's t at that level, by degrees of freedom.
CRITICAL = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


class Metric(NamedTuple):
    code: str  # in addresses
    name: str
    measure: Callable[[Floats, Floats], float]
    lower_is_better: bool = False
    pooled: bool = False  # a fold may lack a class, so all scored rows are taken as one

    @property
    def noun(self) -> str:
        """Its name, for the middle of a sentence."""
        return self.name if self.name.isupper() else self.name.lower()


def measures(data: Dataset, spread: float = np.nan) -> list[Metric]:
    """The first chooses rounds and settings. R² takes the `spread` of all scored rows."""
    if not data.classes:
        return [
            Metric("rmse", _("RMSE"), metrics.rmse, True),
            Metric("mae", _("MAE"), metrics.mae, True),
            Metric("r2", "R²", lambda y, own: 1 - (metrics.rmse(y, own) / (spread or np.nan)) ** 2),
        ]
    return [
        Metric("log-loss", _("Log loss"), metrics.log_loss, True),
        Metric("accuracy", _("Accuracy"), metrics.accuracy),
        Metric("balanced-accuracy", _("Balanced accuracy"), metrics.balanced_accuracy, pooled=True),
        Metric("auc", _("AUC"), metrics.mean_auc),
    ]


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    place: int  # in the line-up, where the baseline comes last
    results: list[Result]
    final: Result  # trained on all the rows
    answers: Floats  # out of fold, in the order of the split's `scored`
    scores: Floats  # by metric and fold
    overall: Floats  # by metric
    colour: str

    @property
    def loss(self) -> float:
        return float(self.overall[0])


def entries(split: Split, jobs: Sequence[Status]) -> list[Entry]:
    """Those that have finished."""
    line_up = [job.contender for job in jobs]
    names = contenders.names(line_up, bool(split.data.classes))
    colours = contenders.colours(line_up)
    return [
        _entry(split, name, place, results, job.final, colours[place])
        for place, (name, job) in enumerate(zip(names, jobs, strict=True))
        if (results := job.results) and job.final
    ]


def _entry(
    split: Split, name: str, place: int, results: list[Result], final: Result, colour: str
) -> Entry:
    data, answers = split.data, np.concatenate([result.answers for result in results])
    truths, y = [data.y[fold.test] for fold in split.folds], data.y[split.scored]
    whole = [len(np.unique(own)) == len(np.unique(y)) for own in truths]
    scores, overall = [], []
    for metric in measures(data, float(y.std())):
        own = np.array([*map(metric.measure, truths, (result.answers for result in results))])
        scores.append(np.where(whole, own, np.nan) if metric.pooled else own)
        overall.append(metric.measure(y, answers) if metric.pooled else mean(own, split.weights))
    return Entry(name, place, results, final, answers, np.array(scores), np.array(overall), colour)


def mean(scores: Floats, weights: Floats) -> float:
    """Over the folds in which the score is defined."""
    known = ~np.isnan(scores)
    return float(np.average(scores[known], weights=weights[known])) if known.any() else np.nan


def ranked(field: Sequence[Entry], data: Dataset, deciding: int = 0) -> list[Entry]:
    """The best first, by this one of the `measures`. The loss settles a tie."""
    sign = 1 if measures(data)[deciding].lower_is_better else -1
    return sorted(field, key=lambda own: (np.nan_to_num(sign * own.overall[deciding]), own.loss))


class Gap(NamedTuple):
    """How far one is behind another: for an error, as a share of it; otherwise in points."""

    size: float
    low: float  # the interval is NaN if too few folds have this score
    high: float
    by_fold: Floats
    p: float
    clear: bool

    @property
    def wide(self) -> bool:
        """Behind in every fold, and by too much to be called close, however unevenly."""
        return bool(self.size > WIDE and (self.by_fold > 0).all())


def gap(own: Entry, best: Entry, baseline: Entry, split: Split, deciding: int = 0) -> Gap:
    mine, theirs = (np.append(e.scores[deciding], e.overall[deciding]) for e in (own, best))
    least = NEGLIGIBLE
    if relative := measures(split.data)[deciding].lower_is_better:
        # A hard fold widens every gap, but not their ratio. Rounding noise is drowned.
        least = NEGLIGIBLE * baseline.overall[deciding] or 1.0
        gaps = np.log(mine.clip(least) / theirs.clip(least))
    else:
        gaps = theirs - mine
    known = ~np.isnan(gaps[:-1])
    low, high, p = tested(gaps[:-1][known], split.weights[known], split)
    clear = bool(low > 0 and gaps[-1] > 0 and abs(mine[-1] - theirs[-1]) > least)
    *by_fold, size, low, high = (np.expm1 if relative else np.array)([*gaps, low, high])
    return Gap(size, low, high, np.array(by_fold), p, clear)


def tested(gaps: Floats, weights: Floats, split: Split) -> tuple[float, float, float]:
    """The least and most mean gap that the corrected t-test allows, and its p-value for none."""
    if (count := len(gaps)) < 2:
        return np.nan, np.nan, np.nan
    held_out = split.weights.sum() / sum(len(fold.train) for fold in split.folds)
    # By time, a fold's errors come after all that was known to the folds before: none is shared.
    shared, middle = 0 if split.by_time else held_out, np.average(gaps, weights=weights)
    variance = np.average((gaps - middle) ** 2, weights=weights) * count / (count - 1)
    reach = CRITICAL[count - 1] * np.sqrt(variance * (1 / count + shared))
    return middle - reach, middle + reach, metrics.corrected_t_test(gaps, shared, weights)


class Verdict(NamedTuple):
    best: Entry
    rival: Entry  # the comparison that decided it
    level: list[Entry]  # those that the best does not clearly beat
    beats_baseline: bool


def verdict(field: Sequence[Entry], baseline: Entry, split: Split, deciding: int = 0) -> Verdict:
    best, *others = ranked(field, split.data, deciding)
    beats = gap(baseline, best, baseline, split, deciding).clear
    level = [each for each in others if not gap(each, best, baseline, split, deciding).clear]
    return Verdict(best, (level or others)[0] if beats and others else baseline, level, beats)


def recommended(entries: Sequence[Entry], split: Split, deciding: int = 0) -> Entry:
    """The best or, if it is about as good, the mean. The baseline comes last, and wins a tie.

    The winner of a close race was partly lucky, and on new rows the mean usually overtakes it.
    """
    *field, baseline = entries
    best = ranked([baseline, *field], split.data, deciding)[0]
    for each in field if best is not baseline else ():
        close = each.final.contender == MEAN and each.loss < min(CLOSE * best.loss, baseline.loss)
        if close and not gap(each, best, baseline, split, deciding).clear:
            return each
    return best
