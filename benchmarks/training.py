"""Ours ÷ the real libraries: CPU time on one thread, and held-out loss.

Name parts, learners, tables or sizes to run only those, as in
`python -m benchmarks.training fit folds xgboost bank.csv`, or `… large gbm 10000`.
"""

import sys
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache, partial
from itertools import product
from statistics import geometric_mean
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from algorithms import forest
from algorithms.arrays import Floats
from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from benchmarks import tables
from benchmarks.libraries import LIBRARIES, Answers, Job
from benchmarks.report import head, line, timed
from lab.compare import folds, training, work
from lab.compare.contenders import Contender
from lab.compare.fitted import loss_of
from lab.data.dataset import Dataset
from lab.learners import LEARNERS as IN_COMPARE

ROUNDS, SIZES, NEW_ROWS = 100, (10_000, 100_000), 20_000
REPEATS, ENOUGH = 5, 3.0  # a time is the best of this many, or of those begun in these seconds
FEW_ROWS = 2_000  # below this, one fold's loss is too noisy
LEARNERS: dict[str, tuple[ModuleType, Any]] = {
    "xgboost": (xgboost, xgboost.Settings(ROUNDS, 0.1)),
    "lightgbm": (lightgbm, lightgbm.Settings(ROUNDS, 0.1)),
    "catboost": (catboost, catboost.Settings(ROUNDS, 0.1)),
    "catboost-ordered": (catboost, catboost.Settings(ROUNDS, 0.1, boosting_type="Ordered")),
    "gbm": (gbm, gbm.Settings(ROUNDS, 0.1)),
    "adaboost": (adaboost, adaboost.Settings(ROUNDS, max_depth=1)),
}
MODULES = {name: own for name, (own, _settings) in LEARNERS.items()} | {"forest": forest}


class Race(NamedTuple):
    ours: float
    theirs: float
    our_result: Any = None
    their_result: Any = None

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs


def race(ours: Callable[[], Any], theirs: Callable[[], Any]) -> Race:
    """In turns, so that a busy moment falls on both."""
    runs = list[Race]()
    while len(runs) < REPEATS and (len(runs) < 2 or sum(a + b for a, b, *_rest in runs) < ENOUGH):
        (a, our_time), (b, their_time) = timed(ours), timed(theirs)
        runs.append(Race(our_time, their_time, a, b))
        if their_time > 5 * ENOUGH:
            break
    return Race(min(run.ours for run in runs), min(run.theirs for run in runs), a, b)


class Pair:
    """One of our learners and its library, ready to train on the same rows."""

    def __init__(self, name: str, data: Dataset, settings: Any, **how: Any) -> None:
        self.module, self.data = MODULES[name], data
        self.library = LIBRARIES[name.removesuffix("-ordered")]
        self.convert = self.library.converter(data)
        # A library wants the classes that it sees numbered from 0.
        self.seen, codes = np.unique(data.y, return_inverse=True)
        y, classes = (codes, len(self.seen)) if data.classes else (data.y, 0)
        self.job = Job(self.convert(data.X), y, data.categorical, classes, settings, **how)

    def ours(self) -> Answers:
        model = self.module.fit(self.data.X, self.data.y, self.job.settings)
        return partial(model.predict_proba if self.data.classes else model.predict)

    def theirs(self, **changes: Any) -> Answers:
        return self.library.train(replace(self.job, **changes))

    def known(self, test: Dataset) -> Dataset:
        """The rows of the classes that were trained on, numbered alike."""
        if not test.classes:
            return test
        test = test.take(np.isin(test.y, self.seen))
        return replace(test, y=self.seen.searchsorted(test.y).astype(float))

    def losses(self, ours: Answers, theirs: Answers, test: Dataset) -> Floats:
        test = self.known(test)
        a, b = ours(test.X), np.asarray(theirs(self.convert(test.X)), dtype=np.float64)
        return np.array(
            [loss_of(test, a), loss_of(test, b if b.ndim == a.ndim else np.c_[1 - b, b])]
        )


def usual(name: str, data: Dataset) -> Any:
    """The learner's defaults, for this table. AdaBoost's for numbers is linear loss."""
    loss = "absolute_error" if name == "adaboost" and not data.classes else data.loss
    return MODULES[name].Settings(loss=loss, categorical=data.categorical)


@cache
def fitted(name: str, data: Dataset) -> tuple[Pair, Race]:
    pair = Pair(name, data, replace(usual(name, data), rounds=ROUNDS))
    return pair, race(pair.ours, pair.theirs)


def one_fit(name: str, data: Dataset) -> Race:
    """One fit of 100 rounds, otherwise at our defaults: seconds."""
    return fitted(name, data)[1]


def prediction(name: str, data: Dataset) -> Race:
    """That model's answers for 20,000 rows drawn from the table: seconds."""
    (pair, fit), random = fitted(name, data), np.random.default_rng(0)
    X = data.X[random.integers(len(data.y), size=NEW_ROWS)]
    return race(partial(fit.our_result, X), partial(fit.their_result, pair.convert(X)))


def five_folds(name: str, data: Dataset) -> Race:
    """Five folds of 100 rounds as Compare trains them, scored after each round: seconds."""
    contender, parts, libraries = Contender(name), folds.make(data).folds, []
    for fold in parts:
        pair = Pair(name, train := data.take(fold.train), contender.settings(train, ROUNDS))
        test = pair.known(data.take(fold.test))
        libraries.append(partial(pair.theirs, watched=(pair.convert(test.X), test.y)))

    def ours() -> None:
        goal = training.Goal(ROUNDS, final=True)
        orders = work.alike(contender, dict.fromkeys(range(len(parts)), goal))
        for places in work.companies(orders, data, ROUNDS):
            own = [training.Order(parts[n], training.Progress(), goal) for n in places]
            while own:
                after = zip(own, training.turn(contender, data, ROUNDS, *own), strict=True)
                own = [order._replace(before=now) for order, now in after if not now.result]

    return race(ours, lambda: [train() for train in libraries])


def held_out_loss(name: str, data: Dataset) -> Race:
    """Each side at its own defaults: held-out RMSE or log loss."""
    losses = []
    for fold in folds.make(data).folds[: None if len(data.y) < FEW_ROWS else 1]:
        pair = Pair(name, data.take(fold.train), usual(name, data), defaults=True)
        losses.append(pair.losses(pair.ours(), pair.theirs(), data.take(fold.test)))
    return Race(*np.mean(losses, axis=0))


PARTS = {"fit": one_fit, "folds": five_folds, "predict": prediction, "loss": held_out_loss}


def report(part: str, names: list[str], real: list[str], shapes: list[str]) -> None:
    names = [name for name in names if part != "folds" or name in IN_COMPARE]
    head("Table", *names, title=f"{PARTS[part].__doc__} Ours ÷ the library's, and both.")

    def row(table: str) -> list[float]:
        data = (tables.REAL | tables.SHAPES)[table]()
        found = [PARTS[part](name, data) for name in names]
        line(table, *(f"{own.ratio:.3f} ({own.ours:.3g} / {own.theirs:.3g})" for own in found))
        return [own.ratio for own in found]

    if ratios := [row(table) for table in real]:
        means = map(geometric_mean, zip(*ratios, strict=True))
        line(f"**Geometric mean of {len(real)} real**", *(f"**{own:.3f}**" for own in means))
    for table in shapes:
        row(table)


def large(name: str, rows: int, table: str) -> None:
    data = tables.large(rows + NEW_ROWS, table)
    train, test = data.take(np.arange(rows)), data.take(np.arange(rows, rows + NEW_ROWS))
    settings = replace(LEARNERS[name][1], loss=data.loss, categorical=data.categorical)
    pair, all_cores = Pair(name, train, settings), "–"
    ours, theirs, *models = fit = race(pair.ours, pair.theirs)
    if pair.module not in (gbm, adaboost):
        all_cores = f"{timed(partial(pair.theirs, threads=-1), time.perf_counter)[1]:.2f}"
    answering = race(partial(models[0], test.X), partial(models[1], pair.convert(test.X)))
    loss = Race(*pair.losses(models[0], models[1], test))
    times = f"{ours:.2f}", f"{theirs:.2f}", f"**{fit.ratio:.2f}**", all_cores
    line(name, f"{rows:,}", table, *times, f"{loss.ratio:.3f}", f"{answering.ratio:.1f}")


def main(wanted: list[str]) -> None:
    def among(names: Collection[str]) -> list[str]:
        return [name for name in names if name in wanted] or list(names)

    every_table, sizes = [*tables.REAL, *tables.SHAPES], [int(n) for n in wanted if n.isdigit()]
    known = [*PARTS, "large", *MODULES, *every_table]
    if unknown := [word for word in wanted if word not in known and not word.isdigit()]:
        sys.exit(f"Unknown: {' '.join(unknown)}. Choose from: {' '.join(known)}")
    wanted = [*wanted, *["large"] * bool(sizes)]
    real, shapes = (
        [n for n in among(every_table) if n in own] for own in (tables.REAL, tables.SHAPES)
    )
    if not tables.SHARED.exists():
        print(f"SKIPPED, as they need ../shared/tables: {', '.join(real) or 'none'}")
        real = []
    for part in among([*PARTS, "large"]):
        if part in PARTS:
            report(part, [name for name in among(MODULES) if name in LIBRARIES], real, shapes)
        elif not set(wanted) & set(every_table):
            times = "Ours (s)", "Library (s)", "Ratio", "Library, all cores (s)"
            ratios = "Loss ratio", "Prediction ratio"
            head("Learner", "Rows", "Table", *times, *ratios, title="Friedman's first problem.")
            names = [name for name in among(MODULES) if name in LEARNERS]
            for each in product(names, sizes or SIZES, tables.TABLES):
                large(*each)


if __name__ == "__main__":
    main(sys.argv[1:])
