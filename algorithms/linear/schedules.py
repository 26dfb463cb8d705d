"""A schedule gives the share of the starting rate to use at update t, counted from 1."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from .. import checks

Schedule = Callable[[int], float]


@dataclass(frozen=True)
class Constant:
    def __call__(self, t: int) -> float:
        return 1.0


@dataclass(frozen=True)
class Power:
    """1 / tᵖ. SGD settles for ½ < p ≤ 1; above 1 the rates have a finite sum, and it can stall."""

    power: float = 0.6

    def __post_init__(self) -> None:
        checks.not_negative(power=self.power)

    def __call__(self, t: int) -> float:
        return math.pow(t, -self.power)


@dataclass(frozen=True)
class Step:
    """Multiply by `factor` after every `every` updates."""

    every: int = 100
    factor: float = 0.5

    def __post_init__(self) -> None:
        checks.whole(1, every=self.every)
        checks.share(factor=self.factor)

    def __call__(self, t: int) -> float:
        return self.factor ** ((t - 1) // self.every)


@dataclass(frozen=True)
class Exponential:
    """Halve smoothly, once in every `half_life` updates."""

    half_life: float = 100

    def __post_init__(self) -> None:
        checks.positive(half_life=self.half_life)

    def __call__(self, t: int) -> float:
        return math.pow(0.5, (t - 1) / self.half_life)


@dataclass(frozen=True)
class Cosine:
    """Climb for `warm_up` updates, then fall along half a cosine to 0 just after `length`."""

    length: int = 1000
    warm_up: int = 0

    def __post_init__(self) -> None:
        checks.whole(0, warm_up=self.warm_up)
        checks.whole(self.warm_up + 1, length=self.length)

    def __call__(self, t: int) -> float:
        if t <= self.warm_up:
            return t / self.warm_up
        progress = min((t - 1 - self.warm_up) / (self.length - self.warm_up), 1)
        return (1 + math.cos(math.pi * progress)) / 2
