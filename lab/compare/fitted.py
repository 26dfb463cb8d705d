"""Every kind of contender behind one face: its model after each round, and that model's answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats
from algorithms.boosting import lightgbm
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.linear import descent, lbfgs, least_squares
from algorithms.linear.model import LinearModel
from algorithms.losses import probabilities, softmax
from algorithms.stepping import Stop
from lab.compare.contenders import BOOSTERS, Contender
from lab.data.dataset import Dataset, UnsuitableError
from lab.text import _

MOST_UPDATES = 300_000  # of SGD, a few seconds' worth
BLOCK = 200_000  # cells answered at a time, as a model may encode each into 32
# AdaBoost's weights of the vote and of the classes' shares. The first serves if none is chosen.
CALIBRATIONS = [(4.0, 0.0), *product(np.geomspace(0.05, 100, 24).tolist(), (0.0, 0.5, 1.0))]

Model = LinearModel | Ensemble | Vote | None  # None is the baseline


class DivergedError(UnsuitableError):
    def __str__(self) -> str:
        """Worded where it is read: a worker does not know the visitor's language."""
        return _("it diverged; lower its learning rate")


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model
    baseline: Floats  # the training mean, or each class's share
    calibration: tuple[float, float] = CALIBRATIONS[0]

    def answers(self, X: Floats) -> Floats:
        """Numbers, or a column of chances for every class of the table."""
        if self.model is None or not len(X):
            return (
                np.tile(self.baseline, (len(X), 1))
                if self.baseline.ndim
                else np.full(len(X), self.baseline)
            )
        size = min(BLOCK // X.shape[1] + 1, 20_000)  # a vote holds every tree's answers at once
        blocks = np.split(X, range(size, len(X), size))
        return np.concatenate([self.from_scores(self.model.scores(block)) for block in blocks])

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

    def until(self, rounds: int) -> "Fitted":
        """A booster as it was after this many rounds. With none, it is the baseline."""
        if rounds and isinstance(model := self.model, Ensemble):
            return replace(self, model=replace(model, rounds=model.rounds[:rounds]))
        if rounds and isinstance(model := self.model, Vote):
            vote = replace(model, trees=model.trees[:rounds], says=model.says[:rounds])
            return replace(self, model=vote)
        return replace(self, model=None)

    def calibration_losses(self, data: Dataset, doubt: float) -> Floats:
        """A vote's shares are not chances. The log loss, for each way of making them so.

        As Platt does, doubt every label a little, or a clean split would mean certainty.
        """
        assert isinstance(self.model, Vote)
        shares = self.model.scores(data.X)
        chances = (replace(self, calibration=each).from_scores(shares) for each in CALIBRATIONS)
        return np.array(
            [metrics.log_loss(data.y, p) - doubt * np.log(p.clip(1e-15)).mean() for p in chances]
        )

    def calibrated(self, data: Dataset) -> "Fitted":
        if not (isinstance(self.model, Vote) and data.classes):
            return self
        best = self.calibration_losses(data, 1 / (len(data.y) + 2)).argmin()
        return replace(self, calibration=CALIBRATIONS[best])


def baseline(data: Dataset) -> Fitted:
    if not data.classes:
        return Fitted(None, np.asarray(data.y.mean()))
    counts = np.bincount(data.y.astype(int), minlength=len(data.classes)).clip(0.5)
    return Fitted(None, counts / counts.sum())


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


class Learner(NamedTuple):
    first: Any  # a frozen state, with a `stop`
    step: Callable[[Any], Any]
    model: Callable[[Any], Model]


@dataclass(frozen=True)
class Solved:
    """The state of a learner that is done in one step."""

    model: Model = None
    stop: Stop | None = None


def begin(contender: Contender, data: Dataset, rounds: int) -> Learner:
    if contender.kind == "baseline" or np.ptp(data.y) == 0:
        return Learner(Solved(), lambda _state: Solved(None, Stop.CONVERGED), attrgetter("model"))
    if contender.kind == "least-squares":
        return Learner(Solved(), lambda _state: _exact(contender, data), attrgetter("model"))
    if module := BOOSTERS.get(contender.kind):
        first = module.start(data.X, data.y, booster_settings(contender, data, rounds))
        return Learner(first, lambda state: module.step(state)[0], attrgetter("model"))
    return _descent(contender, data, rounds)


def learn(contender: Contender, data: Dataset, rounds: int) -> Iterator[Fitted]:
    """The fit after each round, or each pass of descent."""
    fitted, (state, step, model) = baseline(data), begin(contender, data, rounds)
    while state.stop is None:
        state = step(state)
        yield replace(fitted, model=model(state))


def _exact(contender: Contender, data: Dataset) -> Solved:
    l2 = contender.settings["l2"]
    if not data.classes:
        settings = least_squares.Settings(l2, categorical=data.categorical)
        return Solved(least_squares.fit(data.X, data.y, settings), Stop.CONVERGED)
    problem = descent.prepare(
        data.X,
        data.y,
        descent.Settings(l2=l2 or None, loss=data.loss, categorical=data.categorical),
    )
    theta, stop = lbfgs.minimum(problem.cost)
    return Solved(problem.model(theta), stop)


def _descent(contender: Contender, data: Dataset, passes: int) -> Learner:
    own = contender.settings
    size = 1 if contender.kind == "sgd" else own.get("batch_size")
    settings = descent.Settings(
        own["learning_rate"] or None,
        min(passes, max(MOST_UPDATES * size // len(data.y), 2)) if size else passes,
        batch_size=size,
        optimiser=own["optimiser"],
        loss=data.loss,
        categorical=data.categorical,
    )
    problem = descent.prepare(data.X, data.y, settings)

    def step(state: descent.State) -> descent.State:
        if (state := descent.step(state)[0]).stop is Stop.DIVERGED:
            raise DivergedError
        return state

    return Learner(
        descent.start_on(problem, settings), step, lambda state: problem.model(state.theta)
    )
