"""What a finished comparison says: scores by fold, and a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats, Ints
from lab.compare import contenders
from lab.compare.folds import Split
from lab.compare.jobs import Job
from lab.compare.training import Result
from lab.data.dataset import Dataset
from lab.text import _

LEVEL = 0.05
NEGLIGIBLE = 0.001  # a share of the score; a steady difference below this is still no reason


class Metric(NamedTuple):
    name: str
    measure: Callable[[Floats, Floats], float]
    lower_is_better: bool = False


def measures(data: Dataset) -> list[Metric]:
    """The first decides the verdict."""
    if not data.classes:
        return [
            Metric(_("RMSE"), metrics.rmse, True),
            Metric(_("MAE"), metrics.mae, True),
            Metric("R²", metrics.r_squared),
        ]
    return [
        Metric(_("Log loss"), metrics.log_loss, True),
        Metric(_("Accuracy"), metrics.accuracy),
        Metric(_("Balanced accuracy"), metrics.balanced_accuracy),
        Metric(_("AUC"), metrics.mean_auc),
    ]


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    place: int  # in the line-up, where the baseline comes last
    results: list[Result]
    scores: Floats  # by metric and fold

    @property
    def answers(self) -> Floats:
        """Out of fold, in the order of `scored_rows`."""
        return np.concatenate([result.answers for result in self.results])


def scored_rows(split: Split) -> Ints:
    return np.concatenate([fold.test for fold in split.folds])


def entries(data: Dataset, split: Split, jobs: Sequence[Job]) -> list[Entry]:
    """Those that have finished."""
    names, found = contenders.names([job.contender for job in jobs], bool(data.classes)), []
    for place, (name, job) in enumerate(zip(names, jobs, strict=True)):
        if results := job.results:
            pairs = [
                (data.y[fold.test], result.answers)
                for fold, result in zip(split.folds, results, strict=True)
            ]
            found.append(
                Entry(
                    name,
                    place,
                    results,
                    np.array(
                        [[metric.measure(*pair) for pair in pairs] for metric in measures(data)]
                    ),
                )
            )
    return found


def mean(scores: Floats) -> float:
    """Over the folds in which the score is defined."""
    known = scores[~np.isnan(scores)]
    return float(known.mean()) if len(known) else np.nan


def p_value(a: Entry, b: Entry, split: Split) -> float:
    ratio = np.mean([len(fold.test) / len(fold.train) for fold in split.folds])
    return metrics.corrected_t_test(a.scores[0] - b.scores[0], float(ratio))


class Verdict(NamedTuple):
    best: Entry
    rival: Entry  # the comparison that decided it
    level: list[Entry]  # those that the best does not clearly beat
    beats_baseline: bool


def verdict(field: Sequence[Entry], baseline: Entry, split: Split) -> Verdict:
    best, *others = sorted(field, key=lambda entry: entry.scores[0].mean())

    def clearly_beats(other: Entry) -> bool:
        lead = best.scores[0].mean() < (1 - NEGLIGIBLE) * other.scores[0].mean()
        return bool(lead and p_value(best, other, split) < LEVEL)

    beats, level = clearly_beats(baseline), [other for other in others if not clearly_beats(other)]
    return Verdict(best, (level or others)[0] if beats and others else baseline, level, bool(beats))
