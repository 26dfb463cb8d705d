"""What to say of each step, chosen from what the run did."""

import numpy as np

from algorithms.linear import descent
from algorithms.stepping import Stop
from lab.arithmetic import denoised
from lab.stage import traces
from lab.stage.bowl import Bowl
from lab.stage.scene import Step
from lab.stage.traces import Trace
from lab.text import _, apart, number, vector


def step(bowl: Bowl, run: Trace, n: int) -> Step:
    state = run.states[n]
    gradient = denoised(state.gradient, descent.norm(run.states[0].gradient))
    facts = _("{cost}    gradient = {gradient}    its length = {norm}").format(
        cost=bowl.costing(state.theta),
        gradient=vector(gradient),
        norm=number(descent.norm(gradient)),
    )
    label = traces.label(n, run.end.updates)
    return Step(label, _caption(bowl, run, n), f"{run.arithmetic(n)}\n{facts}")


def _caption(bowl: Bowl, run: Trace, n: int) -> str:
    state, before = run.states[n], run.states[max(n - 1, 0)]
    rate, limit = state.plan.rate, bowl.cost.curvature.limit
    quadratic = not bowl.data.classes
    if n == 0:
        words = _(
            "Descent starts from a model whose cost is {now}. The slope of the map there is the "
            "gradient, and the arrow points against it: downhill."
        )
    elif state.stop is Stop.CONVERGED:
        words = _(
            "The gradient is shorter than the tolerance of {tolerance}, so descent stops: it has "
            "converged."
        )
    elif quadratic and rate == limit:
        words = _(
            "At exactly the limit of {limit}, each step lands as high on the far wall as it began, "
            "so it never settles."
        )
    elif quadratic and rate > limit and state.stop:
        words = _(
            "Descent has diverged: {rate} is above the limit of {limit}, and every step overshoots "
            "further."
        )
    elif quadratic and rate > limit:
        words = _(
            "The rate is above the limit of {limit}, so each swing across the valley is wider than "
            "the last."
        )
    elif state.stop and (np.diff(run.values[-3:]) > 0).any():
        words = _(
            "The steps have run out with descent still bouncing: {rate} is too large a rate to "
            "settle."
        )
    elif state.stop:
        words = _("The steps have run out at a cost of {now}, short of the minimum of {least}.")
    elif state.value > before.value:
        words = _(
            "The step overshoots the valley and lands higher: the cost rises from {was} to {now}."
        )
    elif state.gradient @ before.gradient < 0:
        words = _(
            "The step crosses the valley but lands lower: the cost falls from {was} to {now}."
        )
    else:
        words = _("A step against the gradient lowers the cost from {was} to {now}.")
    least = float(denoised(bowl.cost.value(bowl.best), run.values[0]))
    other, now = apart(least if state.stop or n == 0 else before.value, state.value)
    return words.format(
        was=other,
        least=other,
        now=now,
        rate=number(rate),
        limit=number(limit),
        tolerance=number(state.plan.tolerance),
    )
