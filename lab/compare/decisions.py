"""From a chance of yes to a decision: the threshold, what it gets wrong, and what that costs."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats

# Every hundredth, and every thousandth at the ends, where a rare class is decided.
THRESHOLDS = np.array([*range(1, 20), *range(20, 990, 10), *range(990, 1_000)]) / 1_000
COSTS = 1e-6, 1e12
KEYS = "miss", "alarm", "threshold", "yes"  # in an address


class Counts(NamedTuple):
    """Rows, at each of the THRESHOLDS. A chance that reaches the threshold is a yes."""

    caught: Floats
    missed: Floats
    alarms: Floats  # false ones
    cleared: Floats

    @property
    def precision(self) -> Floats:
        """NaN where no row is called yes."""
        return _share(self.caught, self.caught + self.alarms)

    @property
    def recall(self) -> Floats:
        return _share(self.caught, self.caught + self.missed)


def _share(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)


def count(y: Floats, answers: Floats, yes: int) -> Counts:
    """`answers` has a column of chances for each class, and `yes` is the class to catch."""
    chances, real = answers[:, yes], y == yes
    missed, cleared = (np.sort(chances[own]).searchsorted(THRESHOLDS) for own in (real, ~real))
    return Counts(real.sum() - missed, missed, (~real).sum() - cleared, cleared)


@dataclass(frozen=True)
class Policy:
    miss: float = 1.0  # the cost of calling a yes no
    alarm: float = 1.0  # and of calling a no yes
    threshold: float | None = None  # if one was set by hand
    yes: int = 1  # the class to catch

    @property
    def break_even(self) -> float:
        """The chance at which both decisions cost the same, if chances can be trusted."""
        return self.alarm / (self.alarm + self.miss)

    def costs(self, counts: Counts) -> Floats:
        return self.miss * counts.missed + self.alarm * counts.alarms

    def cheapest(self, counts: Counts) -> int:
        """A place in THRESHOLDS. Among ties, the nearest to breaking even."""
        costs = self.costs(counts)
        tied = np.flatnonzero(costs <= costs.min() * (1 + 1e-12))
        return int(tied[np.abs(THRESHOLDS[tied] - self.break_even).argmin()])

    def chosen(self, counts: Counts) -> int:
        """The one set by hand, or else the cheapest. With equal costs that is left at a half."""
        if self.threshold is None and self.miss != self.alarm:
            return self.cheapest(counts)
        return nearest(0.5 if self.threshold is None else self.threshold)


EVEN = Policy()


def nearest(threshold: float) -> int:
    return int(np.abs(THRESHOLDS - threshold).argmin())


def read(address: Mapping[str, str]) -> Policy:
    """Each number is held within its ends."""
    found: dict[str, float] = {}
    for key, (low, high) in {"miss": COSTS, "alarm": COSTS, "threshold": (0, 1)}.items():
        with suppress(KeyError, ValueError):
            if not np.isnan(value := float(address[key])):
                found[key] = min(max(value, low), high)
    yes = int(address.get("yes") != "0")
    return Policy(found.get("miss", 1.0), found.get("alarm", 1.0), found.get("threshold"), yes)


def write(policy: Policy) -> dict[str, str]:
    """For an address: what differs from the usual."""
    own = {key: getattr(policy, key) for key in KEYS}
    return {key: f"{value:.12g}" for key, value in own.items() if value != getattr(EVEN, key)}
