"""What to predict of a run, and which of its numbers to work out."""

from dataclasses import replace

from algorithms.stepping import Stop
from lab.stage import exercises
from lab.stage.scene import Exercise, Quiz
from lab.stage.traces import Trace, trace
from lab.text import _, number, subscript

SOON = 5  # steps
WORKED = 2  # steps; later ones move so little that the old value would pass for the new


def quiz(run: Trace) -> Quiz:
    """Of a run that already overshoots, nobody need ask what twice the rate would do."""
    overshoots = run.end.stop is not Stop.CONVERGED and (run.values[1:] > run.values[:-1]).any()
    return _overshot(run) if overshoots else _doubled(run)


def _overshot(run: Trace) -> Quiz:
    n = min(SOON, run.end.updates)
    start, cost = run.values[[0, n]]
    question = _("The cost starts at {start}. What will it be after {steps} steps?")
    because = _("It goes from {start} to {cost}.")
    return Quiz(
        question.format(start=number(start), steps=n),
        [_("No higher"), _("Higher, up to ten times"), _("More than ten times higher")],
        int(cost > start) + int(cost > 10 * start),
        because.format(start=number(start), cost=number(cost)),
        shown=n,
    )


def _doubled(run: Trace) -> Quiz:
    first = run.states[0]
    plan = first.plan
    twice = replace(first, plan=replace(plan, rate=2 * plan.rate))
    now, then = run.end, trace(twice, [plan.rounds]).end
    if then.stop is Stop.CONVERGED:
        answer = int(now.stop is Stop.CONVERGED and then.updates >= now.updates)
        because = _(
            "At a rate of {rate}, descent converges in {steps} steps. The run on screen makes "
            "{made}."
        )
    else:
        answer = 2
        because = _(
            "At a rate of {rate}, the cost is {cost} after {steps} steps; it began at {start}."
        )
    return Quiz(
        _("What would descent do at twice this rate?"),
        [
            _("Converge sooner"),
            _("Converge, but no sooner"),
            _("Not converge in the steps allowed"),
        ],
        answer,
        because.format(
            rate=number(then.plan.rate),
            steps=then.updates,
            made=now.updates,
            cost=number(then.value),
            start=number(first.value),
        ),
    )


def updates(run: Trace) -> list[Exercise]:
    question = _(
        "{name} is {old}, its part of the gradient is {slope}, and the rate is {rate}. What is "
        "{name} after the next step?"
    )
    return [
        exercises.pose(
            question.replace("{name}", name),
            _("{name} − rate × gradient").format(name=name),
            "{old} − {rate} × {slope}",
            update.after[place],
            n,
            old=update.before[place],
            rate=update.rate,
            slope=update.direction[place],
        )
        for n, update in enumerate(run.updates[: WORKED + 1])
        for place, name in enumerate(f"θ{subscript(k)}" for k in range(2))
        if update
    ]
