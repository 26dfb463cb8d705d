"""Costs that are not bowls, for descent to get into trouble on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..stepping import randomness

Formula = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Landscape:
    """A formula in two parameters. It has no rows to sample, so it counts as one."""

    height: Formula
    slopes: tuple[Formula, Formula]
    minima: tuple[tuple[float, float], ...]
    rows: int = 1

    def values(self, thetas: Floats) -> Floats:
        return self.height(thetas[..., 0], thetas[..., 1])

    def value(self, theta: Floats) -> float:
        return float(self.values(theta))

    def gradient(self, theta: Floats, rows: Ints | None = None) -> Floats:
        return np.array([slope(theta[0], theta[1]) for slope in self.slopes])


def _dip(a: Floats, b: Floats) -> Floats:
    return np.exp(-(a**2) - 2 * b**2)


RAVINE = Landscape(
    lambda a, b: (a**2 + 40 * b**2) / 2,
    (lambda a, b: a, lambda a, b: 40 * b),
    minima=((0, 0),),
)
SADDLE = Landscape(
    lambda a, b: a**2 / 2 + (b**2 - 1) ** 2 / 4,
    (lambda a, b: a, lambda a, b: b * (b**2 - 1)),
    minima=((0, -1), (0, 1)),
)
PLATEAU = Landscape(
    lambda a, b: 1 - _dip(a, b),
    (lambda a, b: 2 * a * _dip(a, b), lambda a, b: 4 * b * _dip(a, b)),
    minima=((0, 0),),
)
ROSENBROCK = Landscape(
    lambda a, b: (1 - a) ** 2 + 100 * (b - a**2) ** 2,
    (lambda a, b: -2 * (1 - a) - 400 * a * (b - a**2), lambda a, b: 200 * (b - a**2)),
    minima=((1, 1),),
)

AMPLITUDE = 2**0.5  # of a sine wave whose spread is 1
WAVE_PENALTY = 0.003  # keeps a noisy run from wandering off to ever higher frequencies


@dataclass(frozen=True)
class Wave:
    """The MSE of √2·sin(ωu + phase) as a function of the frequency ω, plus a small penalty.

    θ holds one ω for each of several separate runs. `u` and `y` have a column for each run: the
    same rows, in that run's own order.
    """

    u: Floats
    y: Floats
    phase: float

    @property
    def rows(self) -> int:
        return len(self.y)

    def predict(self, u: Floats, omega: Floats) -> Floats:
        return AMPLITUDE * sine_and_cosine(u * omega + self.phase)[0]

    def values(self, omega: Floats) -> Floats:
        errors = self.predict(self.u[:, :1], omega) - self.y[:, :1]
        return np.asarray((errors**2).mean(axis=0) + WAVE_PENALTY * omega**2)

    def value(self, theta: Floats) -> float:
        return float(self.values(theta).mean())

    def gradient(self, theta: Floats, rows: Ints | None = None) -> Floats:
        u, y = (self.u, self.y) if rows is None else (self.u[rows], self.y[rows])
        sine, cosine = sine_and_cosine(u * theta + self.phase)
        slopes = 2 * (AMPLITUDE * sine - y) * (AMPLITUDE * u * cosine)
        return np.asarray(slopes.mean(axis=0) + 2 * WAVE_PENALTY * theta)


def sine_and_cosine(angles: Floats) -> tuple[Floats, Floats]:
    """From the tangent of the half angle, which takes numpy far less time than the two."""
    tangent = np.tan(angles / 2)
    doubled = 2 / (1 + tangent * tangent)
    return tangent * doubled, doubled - 1


def wave(u: Floats, y: Floats, runs: int) -> Wave:
    """The cost at the phase that allows the best fit, with run k's rows shuffled by seed k."""
    orders = np.column_stack([randomness(seed, 0).permutation(len(y)) for seed in range(runs)])
    phases = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    u, y = u[orders], y[orders]
    waves = [Wave(u, y, phase) for phase in phases]
    return min(waves, key=lambda each: each.values(np.linspace(0, 10, 101)).min())


def basins(heights: Floats) -> Ints:
    """For each place on a line, the place at which rolling downhill from it ends."""
    padded = np.pad(heights, 1, constant_values=np.inf)
    lower = np.arange(len(heights)) + np.argmin([padded[:-2], heights, padded[2:]], axis=0) - 1
    while (lower[lower] != lower).any():
        lower = lower[lower]
    return np.asarray(lower)
