"""Every kind of contender behind one face: its model after each round, and that model's answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats
from algorithms.boosting import lightgbm
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.linear import descent, least_squares, newton
from algorithms.linear.model import LinearModel
from algorithms.losses import probabilities, softmax
from algorithms.stepping import Stop, walk
from lab.compare.contenders import BOOSTERS, Contender
from lab.data.dataset import Dataset, UnsuitableError
from lab.text import _

MOST_UPDATES = 300_000  # of SGD, a few seconds' worth
MOST_NEWTON = 1_000  # parameters; beyond this, batch descent finds the exact fit sooner

Model = LinearModel | Ensemble | Vote | None  # None is the baseline


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model
    baseline: Floats  # the training mean, or each class's share
    rows: int
    calibration: tuple[float, float] = (4.0, 0.0)  # AdaBoost's: weights of the vote and the prior

    def answers(self, X: Floats) -> Floats:
        """Numbers, or a column of chances for every class of the table."""
        if self.model is None:
            return (
                np.tile(self.baseline, (len(X), 1))
                if self.baseline.ndim
                else np.full(len(X), self.baseline)
            )
        return self.from_scores(self.model.scores(X))

    def staged(self, X: Floats) -> Iterator[Floats]:
        if isinstance(self.model, Ensemble | Vote):
            return map(self.from_scores, self.model.staged_scores(X))
        return iter([self.answers(X)])

    def from_scores(self, scores: Floats) -> Floats:
        if self.model is None or self.model.classes is None:
            return scores
        seen = self.model.classes.astype(int)
        if isinstance(self.model, Vote):
            known = softmax(
                self.calibration[0] * scores + self.calibration[1] * np.log(self.baseline[seen])
            )
        else:
            known = probabilities(scores)
        chances = np.tile(
            self.baseline, (len(scores), 1)
        )  # a class that training lacked keeps a sliver
        chances[:, seen] = known * self.baseline[seen].sum()
        return chances

    def calibrated(self, data: Dataset) -> "Fitted":
        """A vote's shares are not chances. Choose how sharp to make them, on these rows."""
        if not (isinstance(self.model, Vote) and data.classes and len(data.y)):
            return self
        shares = self.model.scores(data.X)
        trials = (
            replace(self, calibration=each)
            for each in product(np.geomspace(0.05, 100, 24).tolist(), (0.0, 0.5, 1.0))
        )
        # As Platt does, doubt every label a little, or a clean split would mean certainty.
        doubt = 1 / (len(data.y) + 2)
        return min(
            trials,
            key=lambda each: (
                metrics.log_loss(data.y, p := each.from_scores(shares))
                - doubt * np.log(p.clip(1e-15)).mean()
            ),
        )


def baseline(data: Dataset) -> Fitted:
    if not data.classes:
        return Fitted(None, np.asarray(data.y.mean()), len(data.y))
    counts = np.bincount(data.y.astype(int), minlength=len(data.classes)).clip(0.5)
    return Fitted(None, counts / counts.sum(), len(data.y))


def loss(data: Dataset, answers: Floats) -> float:
    return (metrics.log_loss if data.classes else metrics.rmse)(data.y, answers)


def for_small_tables(settings: lightgbm.Settings, rows: int) -> lightgbm.Settings:
    """The library's 20 rows a leaf would leave a small table unsplit."""
    least = int(np.clip(rows // 20, 1, settings.min_data_in_leaf))
    return replace(
        settings,
        min_data_in_leaf=least,
        min_data_in_bin=min(least, settings.min_data_in_bin),
        min_data_per_group=5 * least,
        cat_smooth=least / 2,
    )


def booster_settings(contender: Contender, data: Dataset, rounds: int) -> Any:
    name = "absolute_error" if contender.kind == "adaboost" and not data.classes else data.loss
    settings = BOOSTERS[contender.kind].Settings(
        rounds=rounds, loss=name, categorical=data.categorical, **contender.settings
    )
    return for_small_tables(settings, len(data.y)) if contender.kind == "lightgbm" else settings


def learn(contender: Contender, data: Dataset, rounds: int) -> Iterator[tuple[Fitted, Stop | None]]:
    """The fit after each round, or each pass of descent, and with the last one why it ended."""
    fitted = baseline(data)
    if contender.kind == "baseline" or np.ptp(data.y) == 0:
        yield fitted, Stop.CONVERGED
    elif module := BOOSTERS.get(contender.kind):
        for state, _record in walk(
            module.start(data.X, data.y, booster_settings(contender, data, rounds)), module.step
        ):
            yield replace(fitted, model=state.model), state.stop
    else:
        for model, stop in _linear(contender, data, rounds):
            yield replace(fitted, model=model), stop


def _linear(
    contender: Contender, data: Dataset, passes: int
) -> Iterator[tuple[LinearModel, Stop | None]]:
    own, exact = contender.settings, contender.kind == "least-squares"
    if exact and not data.classes:
        yield (
            least_squares.fit(
                data.X, data.y, least_squares.Settings(own["l2"], categorical=data.categorical)
            ),
            Stop.CONVERGED,
        )
        return
    size = 1 if contender.kind == "sgd" else own.get("batch_size")
    passes = min(passes, max(MOST_UPDATES * size // len(data.y), 2)) if size else passes
    settings = descent.Settings(
        own.get("learning_rate") or None,
        passes,
        l2=own.get("l2") or None,
        batch_size=size,
        optimiser=own.get("optimiser", "plain"),
        loss=data.loss,
        categorical=data.categorical,
    )
    problem = descent.prepare(data.X, data.y, settings)
    if exact and problem.cost.zeros().size <= MOST_NEWTON:
        yield problem.model(newton.minimum(problem.cost)), Stop.CONVERGED
        return
    for state, _update in walk(descent.start_on(problem, settings), descent.step):
        if state.stop is Stop.DIVERGED:
            raise UnsuitableError(_("it diverged; lower its learning rate"))
        yield problem.model(state.theta), state.stop
