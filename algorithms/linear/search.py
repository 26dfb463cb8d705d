"""Look for a good learning rate by trying some."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..stepping import Stop, randomness, walk
from . import descent


@dataclass(frozen=True)
class Trial:
    rate: float
    stop: Stop
    norms: Floats  # of the gradient, at the start and after each step
    value: float

    @property
    def steps(self) -> int:
        return len(self.norms) - 1


def grid_rates(low: float, high: float, count: int) -> Floats:
    """Evenly spaced on a log scale, since a rate matters by its order of magnitude."""
    return np.geomspace(low, high, count)


def random_rates(low: float, high: float, count: int, seed: int) -> Floats:
    return np.exp(randomness(seed, 0).uniform(np.log(low), np.log(high), count))


def trial(start: descent.State, rate: float) -> Trial:
    """Descend at this rate until the gradient is within tolerance, blows up, or steps run out."""
    state = first = replace(start, plan=replace(start.plan, rate=rate))
    norms, lowest = [descent.norm(first.gradient)], first.value
    rose = False
    for state, _ in walk(first, descent.step):
        norms.append(descent.norm(state.gradient))
        rose, lowest = rose or state.value > lowest * (1 + 1e-9), min(lowest, state.value)
    # Log loss has a bounded gradient: too large a rate shows as a cost that bounces.
    blew_up = state.stop is Stop.CAP and rose
    stop = Stop.DIVERGED if blew_up else state.stop or Stop.CAP
    return Trial(rate, stop, np.array(norms), state.value)


def best(trials: list[Trial]) -> Trial | None:
    """The quickest to converge; failing that, the lowest cost among those that did not blow up."""
    stable = [trial for trial in trials if trial.stop is not Stop.DIVERGED]
    return min(stable, key=lambda t: (t.stop is Stop.CAP, t.steps, t.value), default=None)
