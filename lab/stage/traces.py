"""Run descent and keep what scenes draw of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.linear import descent
from lab.arithmetic import denoised, worked
from lab.stage.marks import ByStep, Line
from lab.text import _, number, vector


@dataclass(frozen=True, eq=False)
class Trace:
    """A run at each of some moments. A run that has stopped stays where it is."""

    states: list[descent.State]
    updates: list[descent.Update | None]  # the last one before each moment
    thetas: Floats
    counts: Ints  # of the updates made so far

    @property
    def end(self) -> descent.State:
        return self.states[-1]

    @cached_property
    def values(self) -> Floats:
        """The cost over all rows, which a state knows only as of its last whole pass."""
        cost, whole = self.end.plan.cost, self.end.plan.batches == 1
        return np.array([each.value if whole else cost.value(each.theta) for each in self.states])

    def arithmetic(self, moment: int) -> str:
        update = self.updates[moment]
        if update is None:
            return f"θ = {vector(self.thetas[moment])}"
        reach = np.abs(self.thetas[:2]).max()
        before = denoised(update.before, reach)
        direction = denoised(update.direction, reach / (update.rate or 1))
        # Where rounding is printed as 0, the result must follow.
        after = np.where(before * direction == 0, before - update.rate * direction, update.after)
        share = Fraction(1 if update.rows is None else len(update.rows), self.end.plan.size)
        if update.rows is None or share >= 1:
            return "θ ← " + worked("{} − {} × {}", before, update.rate, direction, gives=after)
        rate = update.rate / float(share)
        change = worked("{} − {} × {} × {}", before, rate, share, direction, gives=after)
        return _("θ ← {change}, for a short batch").format(change=change)


@dataclass(frozen=True, eq=False)
class Runner:
    """One of several runs that share a timeline."""

    name: str
    colour: str
    run: Trace

    def line(self, x: Floats | Ints, y: Floats, width: float, pinned: bool = False) -> Line:
        """It grows by a vertex a step."""
        upto = ByStep(np.arange(len(x)))
        return Line(
            x, y, upto=upto, colour=self.colour, width=width, label=self.name, pinned=pinned
        )

    def path(self, width: float) -> Line:
        return self.line(self.run.thetas[:, 0], self.run.thetas[:, 1], width)


def label(step: int, last: int) -> str:
    return _("Step {number} of {count}").format(number=number(step), count=number(last))


def trace(state: descent.State, moments: Iterable[int]) -> Trace:
    """The run after each of these numbers of updates, or until it stops."""
    states, updates, update = [], [], None
    for moment in moments:
        while state.updates < moment and state.stop is None:
            state, update = descent.step(state, moment - state.updates)
        states.append(state)
        updates.append(update)
    thetas, counts = [each.theta for each in states], [each.updates for each in states]
    return Trace(states, updates, np.array(thetas), np.array(counts))
