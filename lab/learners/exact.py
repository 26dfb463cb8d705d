"""The exact linear model: least squares for numbers, and logistic for classes. And stand-ins."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any

from algorithms.linear import descent, lbfgs, least_squares
from algorithms.stepping import Stop
from lab.data.dataset import Dataset
from lab.learners.learner import Footprint, Knob, Learner, Pace, Pairing, Solved, Stepper
from lab.text import _


def _settings(knobs: Mapping[str, Any], data: Dataset, _rounds: int) -> descent.Settings:
    l2 = knobs.get("l2") or descent.CLASS_PENALTY * bool(data.classes)
    return descent.Settings(l2=l2, loss=data.loss, categorical=data.categorical)


def _solve(settings: descent.Settings, data: Dataset) -> Solved:
    if not data.classes:
        own = least_squares.Settings(settings.l2 or 0, categorical=data.categorical)
        return Solved(least_squares.fit(data.X, data.y, own), Stop.CONVERGED)
    problem = descent.prepare(data.X, data.y, settings)
    theta, stop = lbfgs.minimum(problem.cost)
    return Solved(problem.model(theta), stop)


def _begin(settings: descent.Settings, data: Dataset) -> Stepper:
    return Stepper(Solved(), lambda _state: (_solve(settings, data), None))


def _footprint(_settings: descent.Settings, data: Dataset) -> Footprint:
    rows, width = len(data.y), data.encoded_width
    if data.classes:
        return Footprint(rows * width * data.outputs, 3 * rows * width + 60 * width * data.outputs)
    return Footprint(rows * width * max(width / 30, 1), 16 * width * min(width, rows))


def twin(ours: Stepper, settings: descent.Settings, data: Dataset) -> Pairing:
    models, penalty = import_module("sklearn.linear_model"), (settings.l2 or 0) * len(data.y)
    X, answer = descent.prepare(data.X, data.y, settings).cost.X[:, 1:], "predict"
    if data.classes:
        oracle = models.LogisticRegression(C=1 / penalty, tol=1e-10, max_iter=5_000)
        answer = "predict_proba"
    else:
        oracle = models.Ridge(penalty / 2) if penalty else models.LinearRegression()
    theirs = getattr(oracle.fit(X, data.y), answer)(X)
    return Pairing(ours, theirs, scores=lambda state: getattr(ours.model(state), answer)(data.X))


def script(settings: descent.Settings, _data: Dataset) -> tuple[str, dict[str, Any]]:
    return "linear", {"l2": settings.l2}


LEARNER = Learner(
    "least-squares",
    lambda classes: _("Logistic") if classes else _("Least squares"),
    Pace.AT_ONCE,
    {"l2": Knob(0.0, (0, 1e3))},
    _settings,
    _begin,
    _footprint,
    lambda settings, data, _share_bins: twin(_begin(settings, data), settings, data),
    script,
)

NO_MODEL = Stepper(Solved(), lambda _state: (Solved(None, Stop.CONVERGED), None))
BASELINE = replace(
    LEARNER,
    kind="baseline",
    title=lambda _classes: _("Baseline"),
    begin=lambda _settings, _data: NO_MODEL,
    footprint=lambda _settings, _data: Footprint(0, 0),
)
# It trains nothing: Compare makes it of the other contenders' models.
MEAN = replace(BASELINE, kind="mean", title=lambda _classes: _("Mean of the best"), knobs={})
