"""Grid search against random search for the learning rate."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.linear import descent, search
from algorithms.linear.search import Trial
from algorithms.stepping import Stop
from lab.data.axes import narrowed
from lab.data.dataset import SCENE_ROWS, Dataset, UnsuitableError, sampled
from lab.progress import counted
from lab.stage import bowl, quizzes
from lab.stage.marks import RUN_COLOURS, ByStep, Line, Mark, Points, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number, rounded

LOW, HIGH = 0.003, 10.0
WIDTH = 100
OUTCOMES = (Stop.CONVERGED, Stop.CAP, Stop.DIVERGED)


@dataclass(frozen=True)
class Settings:
    trials: int = 10
    tolerance: float = 0.01  # as a share of the first gradient's length
    cap: int = 200
    seed: int = 0


def build(data: Dataset, settings: Settings) -> Scene:
    data = sampled(narrowed(data, WIDTH), SCENE_ROWS * 3 // max(len(data.classes), 3))
    chosen = descent.Settings(
        loss=data.loss, l2=bowl.penalty(data), categorical=data.categorical, rounds=settings.cap
    )
    start = descent.start(data.X, data.y, chosen)
    tolerance = rounded(settings.tolerance * descent.norm(start.gradient), 2)
    if tolerance == 0:
        raise UnsuitableError(
            _("The columns say nothing about the target, so there is no slope to descend.")
        )
    start = replace(start, plan=replace(start.plan, tolerance=tolerance))
    rates = [
        *search.grid_rates(LOW, HIGH, settings.trials),
        *search.random_rates(LOW, HIGH, settings.trials, settings.seed),
    ]
    tried = [search.trial(start, rounded(rate, 2)) for rate in counted(rates)]
    searches = {_("Grid"): tried[: settings.trials], _("Random"): tried[settings.trials :]}
    grid, random = (
        _outcomes(name, trials, colour, settings.cap)
        for (name, trials), colour in zip(searches.items(), RUN_COLOURS[3:5], strict=True)
    )
    steps = [_step(searches, n, tolerance) for n in range(settings.trials + 1)]
    return Scene(
        {"grid": grid, "random": random, "norms": _norms(searches, start.plan)},
        steps,
        layout=["grid norms", "random norms"],
        opening=settings.trials // 2,
        seconds=1.4,
        notes=[
            *bowl.with_penalty_noted(data).notes,
            _("Each trial is batch descent on standardised columns."),
        ],
        quiz=_quiz(searches, steps[-1]),
    )


def _quiz(searches: dict[str, list[Trial]], last: Step) -> Quiz | None:
    quickest = {
        name: min((each.steps for each in trials if each.stop is Stop.CONVERGED), default=np.inf)
        for name, trials in searches.items()
    }
    return quizzes.lowest(
        _("After all the trials, which search will have found the rate that converges soonest?"),
        quickest,
        _("{result} The last step shows both.").format(result=last.caption),
    )


def _outcome_words() -> list[str]:
    return [_("converged"), _("crawled"), _("unstable")]


def _outcomes(name: str, trials: list[Trial], colour: str, cap: int) -> Plot:
    rates = [trial.rate for trial in trials]
    outcome = [OUTCOMES.index(trial.stop) for trial in trials]
    heights = [1.3 * cap if trial.stop is Stop.DIVERGED else trial.steps for trial in trials]
    frames = np.arange(len(trials) + 1)[:, None]
    order = np.arange(len(trials))
    winners = [search.best(trials[: n + 1]) for n in frames.ravel()]
    marks = [
        Rule(y=cap, colour="muted"),
        Points(
            rates,
            heights,
            size=ByStep(np.where(order == frames, 8.0, 5.0)),
            opacity=ByStep(order <= frames),
            colour=(colour, "rows-of-data", "error"),
            shape=("circle", "square", "cross"),
            tone=outcome,
            key=_outcome_words(),
            label=ByStep(
                [
                    [_("best so far") if trial is winner else "" for trial in trials]
                    for winner in winners
                ]
            ),
            hover={
                _("Rate"): rates,
                _("Steps"): [trial.steps for trial in trials],
                _("Outcome"): [_outcome_words()[k] for k in outcome],
            },
        ),
    ]
    ticks = {
        0: "0",
        cap / 2: number(cap / 2),
        cap: _("cap {steps}").format(steps=cap),
        1.3 * cap: _("never"),
    }
    return Plot(
        name,
        Axis.around(_("learning rate"), [LOW, HIGH], log=True),
        Axis(_("steps needed"), -0.1 * cap, 1.5 * cap, ticks=ticks),
        marks,
    )


def _norms(searches: dict[str, list[Trial]], plan: descent.Plan) -> Plot:
    marks: list[Mark] = [Rule(y=plan.tolerance, colour="muted", key=_("tolerance"))]
    for (name, trials), colour in zip(searches.items(), RUN_COLOURS[3:5], strict=True):
        frames = np.arange(len(trials) + 1)
        for n, trial in enumerate(trials):
            current = (frames == n) | ((frames == len(trials)) & (trial is search.best(trials)))
            marks.append(
                Line(
                    np.arange(trial.steps + 1),
                    trial.norms,
                    upto=ByStep(np.where(frames >= n, trial.steps, 0)),
                    opacity=ByStep(np.where(current, 1, 0.16 * (frames > n))),
                    colour=colour,
                    label=ByStep(np.where(current, f"{name} {number(trial.rate)}", "")),
                )
            )
    first = trials[0].norms[0]
    return Plot(
        _("The gradient's length in each trial"),
        Axis.around(_("step"), [0, plan.rounds], pad=0.03),
        Axis("", plan.tolerance / 5, first * 100, log=True),
        marks,
    )


def _step(searches: dict[str, list[Trial]], n: int, tolerance: float) -> Step:
    count = len(next(iter(searches.values())))
    if n < count:
        grid, random = shown = [trials[n] for trials in searches.values()]
        label = _("Trial {number} of {count}").format(number=n + 1, count=count)
        caption = _(
            "The grid's rate of {grid} {grid_outcome}, and the random rate of {random} "
            "{random_outcome}."
        )
    else:
        winners = [search.best(trials) or trials[0] for trials in searches.values()]
        (grid, random), shown, label = winners, winners, _("The best of each")
        caption = _(
            "The grid's best rate, {grid}, {grid_outcome}; the best random rate, {random}, "
            "{random_outcome}."
        )
    caption = caption.format(
        grid=number(grid.rate),
        grid_outcome=_outcome(grid),
        random=number(random.rate),
        random_outcome=_outcome(random),
    )
    line = _(
        "{name}: the gradient's length went from {first} to {last} {relation} {tolerance} "
        "(tolerance) by step {steps}"
    )
    arithmetic = [
        line.format(
            name=name,
            first=number(trial.norms[0]),
            last=number(trial.norms[-1]),
            steps=trial.steps,
            relation="<" if trial.stop is Stop.CONVERGED else ">",
            tolerance=number(tolerance),
        )
        for name, trial in zip(searches, shown, strict=True)
    ]
    return Step(label, caption, "\n".join(arithmetic))


def _outcome(trial: Trial) -> str:
    if trial.stop is Stop.CONVERGED:
        return _("converges at step {steps}").format(steps=trial.steps)
    return (
        _("blows up or bounces")
        if trial.stop is Stop.DIVERGED
        else _("is still crawling at the cap")
    )
