"""What a finished comparison says: scores by fold, and a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats
from lab.compare import contenders
from lab.compare.folds import Split
from lab.compare.jobs import Status
from lab.compare.training import Result
from lab.data.dataset import Dataset
from lab.text import _

LEVEL = 0.05
NEGLIGIBLE = 0.001  # of the baseline's score; a steady lead below this is still no reason


class Metric(NamedTuple):
    name: str
    measure: Callable[[Floats, Floats], float]
    lower_is_better: bool = False
    pooled: bool = False  # a fold may lack a class, so all scored rows are taken as one


def measures(data: Dataset, spread: float = np.nan) -> list[Metric]:
    """The first decides the verdict. R² takes the `spread` of all scored rows, not one fold's."""
    if not data.classes:
        return [
            Metric(_("RMSE"), metrics.rmse, True),
            Metric(_("MAE"), metrics.mae, True),
            Metric("R²", lambda y, own: 1 - (metrics.rmse(y, own) / (spread or np.nan)) ** 2),
        ]
    return [
        Metric(_("Log loss"), metrics.log_loss, True),
        Metric(_("Accuracy"), metrics.accuracy),
        Metric(_("Balanced accuracy"), metrics.balanced_accuracy, pooled=True),
        Metric(_("AUC"), metrics.mean_auc),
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
    names, colours = (
        contenders.names(line_up, bool(split.data.classes)),
        contenders.colours(line_up),
    )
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


def ratios(a: Entry, b: Entry, baseline: Entry) -> Floats:
    """By fold. A hard fold widens every gap, but not their ratio. Rounding noise is drowned."""
    floor = NEGLIGIBLE * baseline.loss or 1.0
    return (a.scores[0] + floor) / (b.scores[0] + floor)


def p_value(a: Entry, b: Entry, baseline: Entry, split: Split) -> float:
    held_out = split.weights.sum() / sum(len(fold.train) for fold in split.folds)
    # By time, a fold's errors come after all that was known to the folds before: none is shared.
    shared = 0 if split.by_time else held_out
    return metrics.corrected_t_test(np.log(ratios(a, b, baseline)), shared, split.weights)


class Verdict(NamedTuple):
    best: Entry
    rival: Entry  # the comparison that decided it
    level: list[Entry]  # those that the best does not clearly beat
    beats_baseline: bool


def verdict(field: Sequence[Entry], baseline: Entry, split: Split) -> Verdict:
    best, *others = sorted(field, key=lambda entry: entry.loss)

    def clearly_beats(other: Entry) -> bool:
        lead = best.loss < other.loss - NEGLIGIBLE * baseline.loss
        steady = np.log(ratios(best, other, baseline)) @ split.weights < 0
        return bool(lead and steady and p_value(best, other, baseline, split) < LEVEL)

    beats, level = clearly_beats(baseline), [other for other in others if not clearly_beats(other)]
    return Verdict(best, (level or others)[0] if beats and others else baseline, level, beats)
