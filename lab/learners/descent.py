"""Batch, mini-batch and stochastic gradient descent."""

from collections.abc import Callable, Mapping
from typing import Any

from algorithms.linear import descent, optimisers
from algorithms.stepping import Stop
from lab.data.dataset import Dataset, UnsuitableError
from lab.learners import exact
from lab.learners.learner import Footprint, Knob, Learner, Pace, Stepper
from lab.text import _

MOST_UPDATES = 300_000  # a few seconds' worth
KNOBS = {
    "learning_rate": Knob(0.0, (0, 100), help=lambda: _("0 lets descent work out a safe rate.")),
    "optimiser": Knob("plain", words=tuple(optimisers.RULES)),
}


class DivergedError(UnsuitableError):
    def __str__(self) -> str:
        """Worded where it is read: a worker does not know the visitor's language."""
        return _("it diverged; lower its learning rate")


def _step(state: descent.State) -> tuple[descent.State, descent.Update]:
    state, update = descent.step(state)
    if state.stop is Stop.DIVERGED:
        raise DivergedError
    return state, update


def _begin(settings: descent.Settings, data: Dataset) -> Stepper:
    problem = descent.prepare(data.X, data.y, settings)
    first = descent.start_on(problem, settings)
    return Stepper(first, _step, lambda state: problem.model(state.theta))


def _footprint(_settings: descent.Settings, data: Dataset) -> Footprint:
    cells = len(data.y) * data.encoded_width
    return Footprint(cells * data.outputs, 5 * cells + 4 * data.encoded_width**2)  # for an SVD


def _learner(
    kind: str, title: Callable[[], str], size: int | None = None, **knobs: Knob
) -> Learner[descent.Settings]:
    def settings(own: Mapping[str, Any], data: Dataset, passes: int) -> descent.Settings:
        batch = own.get("batch_size", size)
        return descent.Settings(
            own["learning_rate"] or None,
            min(passes, max(MOST_UPDATES * batch // len(data.y), 2)) if batch else passes,
            l2=descent.CLASS_PENALTY * bool(data.classes),
            batch_size=batch,
            optimiser=own["optimiser"],
            loss=data.loss,
            categorical=data.categorical,
        )

    return Learner(
        kind,
        lambda _classes: title(),
        Pace.UNTIL_CONVERGED,
        knobs | KNOBS,
        settings,
        _begin,
        _footprint,
        lambda own, data, _share_bins: exact.twin(_begin(own, data), own, data),
        exact.script,
    )


LEARNERS = (
    _learner("batch", lambda: _("Batch descent")),
    _learner("mini-batch", lambda: _("Mini-batch"), batch_size=Knob(32, (2, 4_096))),
    _learner("sgd", lambda: _("SGD"), size=1),
)
