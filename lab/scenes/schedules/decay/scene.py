"""Learning-rate schedules race from one start, on the same batches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.linear import descent, schedules
from algorithms.linear.schedules import Schedule
from algorithms.stepping import Stop
from lab.data.dataset import Dataset
from lab.progress import counted
from lab.stage import bowl as bowls
from lab.stage.bowl import Bowl
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.surface import Surface, window
from lab.stage.traces import Trace, trace
from lab.text import _, number, rounded

POWER, FAST_POWER = 0.55, 1.5
RECENT = 25  # frames over which a run's behaviour is judged


@dataclass(frozen=True)
class Settings:
    chosen: Sequence[str] = ("constant", "power", "fast")
    power: float = POWER
    batch_size: int = 8
    boost: float = 1.0
    log_rates: bool = True
    start: Sequence[float] = bowls.START
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Runner:
    name: str
    schedule: Schedule
    formula: str  # its rate in symbols, with {rate} for η₀ and {t} for the step
    colour: str
    run: Trace
    rates: Floats
    excess: Floats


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


def _schedules(length: int, power: float) -> dict[str, tuple[Schedule, str]]:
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


def race(bowl: Bowl, settings: Settings) -> tuple[Ints, dict[str, Runner]]:
    """The timeline and each chosen schedule's run, with the constant rate's as a yardstick."""
    cost = bowl.cost
    size = min(settings.batch_size, max(cost.rows // 4, 1))
    # Log loss cannot run away, so its rate need not bow to the longest row.
    safe = min(np.inf if bowl.data.classes else cost.safe_rate(size), cost.curvature.limit / 2)
    # Long enough for rates that fall like 1/√t to add up to a walk along the valley's floor.
    flattest = np.linalg.eigvalsh(cost.hessian(bowl.best))[0]
    length = int(rounded(np.clip((4 / (safe * flattest)) ** 2, 1_000, 10_000), 1))
    rate = rounded(safe * settings.boost, 2)
    clock = np.union1d(
        np.geomspace(1, length / 20, 30).astype(int), np.linspace(0, length, 101).astype(int)
    )
    colours = dict(zip(settings.chosen, RUN_COLOURS, strict=False))
    field, titles = {}, names() | {"growing": _("Growing")}
    known = _schedules(length, settings.power)
    for code in counted([code for code in known if code in colours or code == "constant"]):
        schedule, formula = known[code]
        plan = descent.Plan(
            cost, rate, length, batch_size=size, schedule=schedule, seed=settings.seed
        )
        run = trace(descent.start_at(bowl.surface.at(settings.start), plan), clock.tolist())
        rates = np.array([rate * schedule(max(t, 1)) for t in clock.tolist()])
        excess = (run.values - cost.value(bowl.best)).clip(1e-12 * run.values[0])
        colour = colours.get(code, "muted")
        field[code] = Runner(titles[code], schedule, formula, colour, run, rates, excess)
    return clock, field


def behaviour(bowl: Bowl, runner: Runner, constant: Runner, frame: int) -> str:
    recent = slice(max(frame - RECENT, 0), frame + 1)
    thetas = runner.run.thetas[recent]
    if runner.run.states[frame].stop is Stop.DIVERGED:
        return "diverged"
    noise = np.median(constant.excess[-RECENT:])
    if runner.excess[recent].mean() < 0.1 * noise:
        return "settled"
    if runner.rates[frame] > 2 * constant.rates[0] and runner.excess[recent].mean() > 2 * noise:
        return "thrown"
    travelled = np.linalg.norm(np.diff(thetas, axis=0), axis=1).sum()
    if frame > RECENT and travelled < 0.05 * np.linalg.norm(thetas[-1] - bowl.best):
        return "stalled"
    return "hovering" if travelled > 4 * np.linalg.norm(thetas[-1] - thetas[0]) else "moving"


def build(data: Dataset, column: int, settings: Settings) -> Scene:
    bowl = bowls.of(data, column)
    clock, everyone = race(bowl, settings)
    constant, field = everyone["constant"], [everyone[code] for code in settings.chosen]
    frames = ByStep(np.arange(len(clock)))
    wide = bowl.surface
    reach = np.clip(
        2.25 * np.median(np.abs(constant.run.thetas[-RECENT * 2 :] - bowl.best).max(axis=1)),
        1e-6 * (wide.y.high - wide.y.low),
        (wide.y.high - wide.y.low) / 4,
    )
    close = Surface.of(
        bowl.cost.values,
        *window(["θ₀", "θ₁"], bowl.best, (reach, reach)),
        wide.name,
        bowl.best,
        grid=25,
    )
    paths = [
        Line(*each.run.thetas.T, upto=frames, colour=each.colour, width=1.3, label=each.name)
        for each in field
    ]
    frame = Boxes(
        close.x.low, close.y.low, close.x.high, close.y.high, fill=0, outline=1, colour="muted"
    )
    x_axis, cursor = Axis.counting(_("step"), clock), Rule(x=ByStep(clock), colour="muted")
    rates = [each.rates.clip(constant.rates[0] / 1e5) for each in field]
    excess = [each.excess.clip(None, 10 * each.excess[0]) for each in field]

    def curves(title: str, lines: list[Floats], log: bool) -> Plot:
        marks: list[Mark] = [
            Line(clock, y, upto=frames, colour=each.colour, width=1.5, label=each.name)
            for each, y in zip(field, lines, strict=True)
        ]
        return Plot(title, x_axis, Axis.around("", *lines, 0, log=log, pad=0.1), [cursor, *marks])

    note = _("All start at a rate of {rate}, and see the same batches of {size}.")
    return Scene(
        {
            "bowl": replace(
                wide.plot(_("Click to move the start"), [frame, *paths], "start"), aspect=None
            ),
            "close": replace(close.plot(_("Close-up of the minimum"), paths), aspect=None),
            "rates": curves(_("Learning rate"), rates, settings.log_rates),
            "excess": curves(_("Cost above the minimum"), excess, True),
        },
        [_step(bowl, field, constant, clock, n) for n in range(len(clock))],
        layout=["bowl close rates", "bowl close excess"],
        widths=(1, 1, 1.1),
        opening=len(clock) // 3,
        seconds=0.15,
        notes=[
            *bowl.data.notes,
            note.format(rate=number(constant.rates[0]), size=constant.run.end.plan.size),
        ],
        quiz=_quiz(field[-1]),
    )


def _quiz(runner: Runner) -> Quiz:
    plan = runner.run.end.plan
    sums = plan.rate * np.cumsum([runner.schedule(t) for t in range(1, plan.rounds + 1)])
    half = int(sums.searchsorted(sums[-1] / 2)) + 1
    question = _(
        "A run's rates are its budget for travel. Add up those that “{name}” sets for all "
        "{steps:,} steps: when is half of the sum reached?"
    )
    because = _(
        "They add up to {total}, against {constant} at a constant rate, and half comes by step "
        "{half:,}. Follow the learning-rate curve."
    )
    return Quiz(
        question.format(name=runner.name, steps=plan.rounds),
        [_("Within 10 steps"), _("Later, but in the first third of the run"), _("Later still")],
        (half > 10) + (3 * half > plan.rounds),
        because.format(total=number(sums[-1]), half=half, constant=number(plan.rate * plan.rounds)),
    )


def _step(bowl: Bowl, field: list[Runner], constant: Runner, clock: Ints, frame: int) -> Step:
    words = {
        "moving": _("“{name}” is on its way")
        if frame < len(clock) - 1
        else _("“{name}” needs a slower decay or more steps"),
        "hovering": _("“{name}” hovers around the minimum"),
        "settled": _("“{name}” has settled on the minimum"),
        "stalled": _("“{name}” has stalled short of the minimum"),
        "thrown": _("“{name}” is thrown about by its rising rate"),
        "diverged": _("“{name}” has diverged"),
    }
    clauses = [
        words[behaviour(bowl, each, constant, frame)].format(name=each.name) for each in field
    ]
    caption = (
        _("; ").join(clauses) + "."
        if frame
        else _("Every schedule starts from the same model; only the rate will differ.")
    )
    first, t = constant.rates[0], max(int(clock[frame]), 1)
    sums = []
    for each in field:
        rate = each.rates[frame]
        formula = each.formula.format(rate=number(first), t=t, share=number(rate / first))
        sums.append(
            f"{each.name}: η = {formula}" + ("" if each is constant else f" = {number(rate)}")
        )
    label = _("Step {number} of {count}").format(
        number=number(clock[frame]), count=number(clock[-1])
    )
    return Step(label, caption, "      ".join(sums))
