"""Learning-rate schedules race from one start, on the same batches."""

from dataclasses import replace
from inspect import isfunction

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.arithmetic import denoised, digits_for
from lab.compare.contenders import Contender, contender
from lab.data.dataset import Dataset
from lab.scenes.schedules import BOOSTS
from lab.scenes.schedules.decay import runs
from lab.scenes.schedules.decay.runs import RECENT, Options, Runner
from lab.stage import bowl as bowls
from lab.stage import picks, traces
from lab.stage.bowl import Bowl
from lab.stage.form import Form
from lab.stage.marks import Boxes, ByStep, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.surface import Surface, window
from lab.stage.topic import Broken, Code, Script, Topic
from lab.text import _, number


def controls(form: Form) -> Options:
    column, start = picks.column(form), form.numbers("start", bowls.START)
    usual = Options(column, start)
    powers, sizes = (0.1, 0.3, 0.55, 0.75, 1.0, 1.25), (1, 2, 4, 8, 16, 32)
    chosen = form.several("race", _("Schedules, up to four"), runs.names(), usual.chosen, most=4)
    power = form.ladder("p", _("Power: p in η₀ ÷ tᵖ"), powers, usual.power)
    size = form.ladder("batch", _("Rows in a batch (1 is SGD)"), sizes, usual.batch_size)
    with form.group(_("More")):
        boost = form.ladder("boost", _("Multiply the starting rate by"), BOOSTS, usual.boost)
        log_rates = form.switch("log", _("Draw rates on a log scale"), usual.log_rates)
        return Options(column, start, chosen, power, size, boost, log_rates, form.seed())


def _growing(form: Form) -> Options:
    return Options(picks.column(form), form.numbers("start", bowls.START), ("power", "growing"))


def code(_data: Dataset, options: Options) -> Code:
    known = runs.known_schedules(runs.SHORTEST, options.power)
    chosen = [known[name][0] for name in options.chosen]
    return list(dict.fromkeys(each if isfunction(each) else type(each).__call__ for each in chosen))


def contenders(data: Dataset, options: Options) -> list[Contender]:
    plan = runs.constant_plan(bowls.of(data, options.column), options)
    kind = "sgd" if plan.size == 1 else "mini-batch"
    return [contender(kind, {"learning_rate": plan.rate, "batch_size": plan.size})]


def topic() -> Topic:
    return Topic(
        _("Decay"),
        _(
            "A constant rate never lets noisy steps rest. A shrinking one does, unless it "
            "shrinks too soon."
        ),
        "tips",
        Script(controls, build, code, bowls.clicked, contenders),
        broken=Broken(
            _("a growing rate"),
            _("“Growing” multiplies its rate by tᵖ, where “Power” divides it."),
            Script(_growing, build, code, bowls.clicked),
        ),
    )


def build(data: Dataset, options: Options) -> Scene:
    bowl = bowls.of(data, options.column)
    clock, everyone = runs.race(bowl, options)
    constant, field = everyone["constant"], [everyone[name] for name in options.chosen]
    wide, close = bowl.surface, _close_up(bowl, constant)
    paths = [each.path(1.3) for each in field]
    frame = Boxes(
        close.x.low, close.y.low, close.x.high, close.y.high, fill=0, outline=1, colour="muted"
    )
    x_axis, cursor = Axis.counting(_("step"), clock), Rule(x=ByStep(clock), colour="muted")
    rates, excess = [each.rates for each in field], [each.excess for each in field]

    def curves(title: str, lines: list[Floats], shown: Floats, log: bool) -> Plot:
        marks = [
            each.line(clock, y, 1.5, pinned=True) for each, y in zip(field, lines, strict=True)
        ]
        return Plot(title, x_axis, Axis.around("", shown, 0, log=log, pad=0.1), [cursor, *marks])

    note = _("All start at a rate of {rate}, and see the same batches of {size}.")
    return Scene(
        {
            "bowl": replace(
                wide.plot(_("Click to move the start"), [frame, *paths], "start"), aspect=None
            ),
            "close": replace(close.plot(_("Close-up of the minimum"), paths), aspect=None),
            "rates": curves(
                _("Learning rate"),
                rates,
                np.maximum(rates, constant.rates[0] / 1e5),
                options.log_rates,
            ),
            "excess": curves(
                _("Cost above the minimum"), excess, np.minimum(excess, 10 * excess[0][0]), True
            ),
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
        quiz=_quiz(field[-1], clock),
    )


def _close_up(bowl: Bowl, constant: Runner) -> Surface:
    """Wide enough for the constant rate's hovering."""
    span = bowl.surface.y.high - bowl.surface.y.low
    noise = np.median(np.abs(constant.run.thetas[-RECENT * 2 :] - bowl.best).max(axis=1))
    reach = np.clip(2.25 * noise, 1e-6 * span, span / 4)
    axes = window(["θ₀", "θ₁"], bowl.best, (reach, reach))
    return Surface.of(bowl.cost.values, *axes, bowl.surface.name, bowl.best, grid=25)


def _quiz(runner: Runner, clock: Ints) -> Quiz:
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
        shown=int(clock.searchsorted(half)),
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
        words[runs.behaviour(bowl, each, constant, frame)].format(name=each.name) for each in field
    ]
    caption = (
        _("; ").join(clauses) + "."
        if frame
        else _("Every schedule starts from the same model; only the rate will differ.")
    )
    first, t = constant.rates[0], max(int(clock[frame]), 1)
    sums = []
    for each in field:
        rate = denoised(each.rates[frame], first)
        share = number(rate / first, digits_for("{} × {}", first, rate / first, gives=rate))
        formula = each.formula.format(rate=number(first), t=t, share=share)
        sums.append(
            f"{each.name}: η = {formula}" + ("" if each is constant else f" = {number(rate)}")
        )
    return Step(traces.label(clock[frame], clock[-1]), caption, "      ".join(sums))
