"""A wave's bumpy cost, and three kinds of descent over it with many seeds at once."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.linear import descent, landscapes
from algorithms.linear.landscapes import Wave
from algorithms.linear.schedules import Cosine
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, as_number, sampled
from lab.memory import remembered
from lab.progress import counted
from lab.stage import traces
from lab.stage.marks import RUN_COLOURS
from lab.stage.scene import Axis
from lab.stage.traces import trace
from lab.text import _

SEEDS = 200
ROWS = 120
STEPS = 600
CLOCK = np.union1d(np.arange(20), np.arange(20, STEPS + 1, 5))
OMEGA = np.linspace(-60, 60, 4_801)


@dataclass(frozen=True)
class Settings:
    column: int
    batch_size: int
    rate: float
    start: float | None  # a share of the axis; None is the valley next to the deepest


@dataclass(frozen=True, eq=False)
class Terrain:
    wave: Wave
    heights: Floats
    deepest: Bools  # for each of OMEGA, whether downhill from it lies the global minimum
    axis: Axis
    trap: float


@dataclass(frozen=True, eq=False)
class Method(traces.Runner):
    """Its θ has a frequency for each seed."""

    arrived: Bools  # by frame and seed


def survey(data: Dataset) -> Terrain:
    """Ranks stand in for the column: evenly spread rows are what make the cost's bumps."""
    ranks = data.X[:, 0].argsort(kind="stable").argsort()
    wave = landscapes.wave(
        2 * ranks / ranks.max() - 1, (data.y - data.y.mean()) / (data.y.std() or 1), SEEDS
    )
    heights = wave.values(OMEGA)
    floors = landscapes.basins(heights)
    best = OMEGA[np.where(OMEGA >= 0, heights, np.inf).argmin()]
    deepest = heights[floors] < heights.min() + 0.01  # a symmetric wave has two
    traps = OMEGA[floors[~deepest & (best + 4 < OMEGA)]]
    trap = float(traps[traps > best].min(initial=best + 14))
    return Terrain(wave, heights, deepest, Axis(_("frequency ω"), best - 12, best + 20), trap)


def race(terrain: Terrain, settings: Settings) -> list[Method]:
    start = terrain.trap + 1.2 if settings.start is None else terrain.axis.at(settings.start)
    sizes = {_("Batch"): None, _("Mini-batch"): settings.batch_size, _("SGD"): 1}
    methods = []
    for (name, size), colour in zip(counted(list(sizes.items())), RUN_COLOURS, strict=False):
        # Batch descent is the same for every seed, so one run stands for them all.
        count, wave = SEEDS if size else 1, terrain.wave
        cost = replace(wave, u=wave.u[:, :count], y=wave.y[:, :count])
        plan = descent.Plan(cost, settings.rate, STEPS, batch_size=size, schedule=Cosine(STEPS))
        run = trace(descent.start_at(np.full(count, start), plan), CLOCK.tolist())
        run = replace(run, thetas=np.broadcast_to(run.thetas, (len(CLOCK), SEEDS)))
        places = np.searchsorted(OMEGA[:-1], run.thetas)
        methods.append(Method(name, colour, run, terrain.deepest[places]))
    return methods


@remembered
def experiment(data: Dataset, settings: Settings) -> tuple[Dataset, Terrain, list[Method]]:
    """Every seed's runs, kept while the seed on show changes."""
    data = as_axes(sampled(as_number(data), ROWS), [settings.column])
    terrain = survey(data)
    return data, terrain, race(terrain, settings)
