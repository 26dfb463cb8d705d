"""A run for each schedule, and how each of them behaves."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.linear import descent, schedules
from algorithms.linear.schedules import Schedule
from algorithms.stepping import Stop
from lab.arithmetic import denoised
from lab.progress import counted
from lab.stage import traces
from lab.stage.bowl import Bowl
from lab.stage.marks import RUN_COLOURS
from lab.stage.traces import trace
from lab.text import _, rounded

POWER, FAST_POWER = 0.55, 1.5
SHORTEST, LONGEST = 1_000, 10_000  # steps in a run
RECENT = 25  # frames over which a run's behaviour is judged


@dataclass(frozen=True)
class Options:
    column: int
    start: tuple[float, ...]
    chosen: tuple[str, ...] = ("constant", "power", "fast")
    power: float = POWER
    batch_size: int = 8
    boost: float = 1.0
    log_rates: bool = True
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Runner(traces.Runner):
    schedule: Schedule
    formula: str  # its rate in symbols, with {rate} for η₀ and {t} for the step
    rates: Floats
    excess: Floats

    @cached_property
    def noise(self) -> float:
        """How far above the minimum it stays in the end."""
        return float(np.median(self.excess[-RECENT:]))


def names() -> dict[str, str]:
    return {
        "constant": _("Constant"),
        "power": _("Power"),
        "fast": _("Too fast"),
        "step": _("Stepped"),
        "exponential": _("Exponential"),
        "cosine": _("Cosine"),
    }


def growing(t: int) -> float:
    """The power schedule with a slip of the sign: η₀ × tᵖ in place of η₀ ÷ tᵖ."""
    return 1 / schedules.Power(POWER)(t)


def known_schedules(length: int, power: float) -> dict[str, tuple[Schedule, str]]:
    stair, half_life, warm_up = length // 8, length // 8, length // 10
    return {
        "constant": (schedules.Constant(), "{rate}"),
        "power": (schedules.Power(power), f"{{rate}} ÷ {{t}}^{power:g}"),
        "fast": (schedules.Power(FAST_POWER), f"{{rate}} ÷ {{t}}^{FAST_POWER:g}"),
        "step": (schedules.Step(stair), f"{{rate}} × ½^⌊({{t}} − 1) ÷ {stair}⌋"),
        "exponential": (
            schedules.Exponential(half_life),
            f"{{rate}} × ½^(({{t}} − 1) ÷ {half_life})",
        ),
        "cosine": (schedules.Cosine(length, warm_up), "{rate} × {share}"),
        "growing": (growing, f"{{rate}} × {{t}}^{POWER:g}"),
    }


def constant_plan(bowl: Bowl, options: Options) -> descent.Plan:
    """What every run shares. Each then brings its own schedule."""
    cost = bowl.cost
    size = min(options.batch_size, max(cost.rows // 4, 1))
    # Log loss cannot run away, so its rate need not bow to the longest row.
    safe = min(np.inf if bowl.data.classes else cost.safe_rate(size), cost.curvature.limit / 2)
    # Long enough for rates that fall like 1/√t to add up to a walk along the valley's floor.
    flattest = np.linalg.eigvalsh(cost.hessian(bowl.best))[0]
    length = int(rounded(np.clip((4 / (safe * flattest)) ** 2, SHORTEST, LONGEST), 1))
    rate = rounded(safe * options.boost, 2)
    return descent.Plan(cost, rate, length, batch_size=size, seed=options.seed)


def race(bowl: Bowl, options: Options) -> tuple[Ints, dict[str, Runner]]:
    """The timeline and each chosen schedule's run, with the constant rate's as a yardstick."""
    plan, start = constant_plan(bowl, options), bowl.surface.at(options.start)
    length = plan.rounds
    clock = np.union1d(
        np.geomspace(1, length / 20, 30).astype(int), np.linspace(0, length, 101).astype(int)
    )
    colours = dict(zip(options.chosen, RUN_COLOURS, strict=False))
    field, titles = {}, names() | {"growing": _("Growing")}
    known = known_schedules(length, options.power)
    for code in counted([code for code in known if code in colours or code == "constant"]):
        schedule, formula = known[code]
        run = trace(descent.start_at(start, replace(plan, schedule=schedule)), clock.tolist())
        rates = np.array([plan.rate * schedule(max(t, 1)) for t in clock.tolist()])
        excess = denoised(run.values - bowl.cost.value(bowl.best), run.values[0])
        colour = colours.get(code, "muted")
        field[code] = Runner(titles[code], colour, run, schedule, formula, rates, excess)
    return clock, field


def behaviour(bowl: Bowl, runner: Runner, constant: Runner, frame: int) -> str:
    recent = slice(max(frame - RECENT, 0), frame + 1)
    thetas = runner.run.thetas[recent]
    if runner.run.states[frame].stop is Stop.DIVERGED:
        return "diverged"
    noise = constant.noise
    if runner.excess[recent].mean() < 0.1 * noise:
        return "settled"
    if runner.rates[frame] > 2 * constant.rates[0] and runner.excess[recent].mean() > 2 * noise:
        return "thrown"
    travelled = np.linalg.norm(np.diff(thetas, axis=0), axis=1).sum()
    if frame > RECENT and travelled < 0.05 * np.linalg.norm(thetas[-1] - bowl.best):
        return "stalled"
    return "hovering" if travelled > 4 * np.linalg.norm(thetas[-1] - thetas[0]) else "moving"
