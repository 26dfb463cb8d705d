"""Grid search against random search for the learning rate."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.linear import descent, search
from algorithms.linear.search import Trial
from algorithms.stepping import Stop
from lab.arithmetic import denoised
from lab.compare.contenders import Contender, contender
from lab.data.axes import narrowed
from lab.data.dataset import SCENE_ROWS, Dataset, UnsuitableError, sampled
from lab.memory import remembered
from lab.progress import counted
from lab.stage import bowl, quizzes
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, ByStep, Line, Mark, Points, Rule
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Script, Topic
from lab.text import _, apart, number, rounded

LOW, HIGH = 0.003, 10.0
WIDTH = 100
OUTCOMES = (Stop.CONVERGED, Stop.CAP, Stop.DIVERGED)
COLOURS = RUN_COLOURS[3:5]
Searches = dict[str, list[Trial]]


@dataclass(frozen=True)
class Options:
    trials: int
    tolerance: float  # as a share of the first gradient's length
    cap: int
    seed: int


def controls(form: Form) -> Options:
    shares = (0.0001, 0.001, 0.01, 0.1)
    return Options(
        form.whole("trials", _("Trials for each search"), 3, 20, 10),
        form.ladder("tolerance", _("Tolerance, as a share of the first gradient"), shares, 0.01),
        form.ladder("steps", _("Cap on steps"), (20, 50, 100, 200, 500), 200),
        form.seed(),
    )


def contenders(data: Dataset, options: Options) -> list[Contender]:
    """The best rate that either search found."""
    try:
        _tolerance, searches = _searches(_trimmed(data), options)
    except UnsuitableError:
        return []
    best = search.best([trial for trials in searches.values() for trial in trials])
    return [contender("batch", {"learning_rate": best.rate})] if best else []


def topic() -> Topic:
    code = search.grid_rates, search.random_rates, search.trial, descent.review
    return Topic(
        _("Finding a rate"),
        _(
            "Too small a rate crawls, and too large a rate blows up. A search tries several "
            "and keeps the quickest."
        ),
        "tips",
        Script(controls, build, code, contenders=contenders),
    )


def _trimmed(data: Dataset) -> Dataset:
    return sampled(narrowed(data, WIDTH), SCENE_ROWS * 3 // max(len(data.classes), 3))


@remembered
def _searches(data: Dataset, options: Options) -> tuple[float, Searches]:
    """The tolerance, and each search's trials."""
    chosen = descent.Settings(
        loss=data.loss, l2=bowl.penalty(data), categorical=data.categorical, rounds=options.cap
    )
    start = descent.start(data.X, data.y, chosen)
    tolerance = rounded(options.tolerance * descent.norm(start.gradient), 2)
    if tolerance == 0:
        raise UnsuitableError(
            _("The columns say nothing about the target, so there is no slope to descend.")
        )
    start = replace(start, plan=replace(start.plan, tolerance=tolerance))
    rates = [
        *search.grid_rates(LOW, HIGH, options.trials),
        *search.random_rates(LOW, HIGH, options.trials, options.seed),
    ]
    tried = [search.trial(start, rounded(rate, 2)) for rate in counted(rates)]
    return tolerance, {_("Grid"): tried[: options.trials], _("Random"): tried[options.trials :]}


def build(data: Dataset, options: Options) -> Scene:
    data = _trimmed(data)
    tolerance, searches = _searches(data, options)
    reel = _play(searches, tolerance, options.trials)
    grid, random = (
        _outcomes(reel, lane, name, trials, options.cap)
        for lane, (name, trials) in enumerate(searches.items())
    )
    return Scene(
        {"grid": grid, "random": random, "norms": _norms(reel, searches, tolerance, options.cap)},
        reel.steps,
        layout=["grid norms", "random norms"],
        opening=options.trials // 2,
        seconds=1.4,
        notes=[
            *bowl.with_penalty_noted(data).notes,
            _("Each trial is batch descent on standardised columns."),
        ],
        quiz=_quiz(searches, reel.steps[-1]),
    )


def _play(searches: Searches, tolerance: float, count: int) -> Reel:
    """`best` and `lit` have a row for each search, and a place in it for each trial."""
    reel, order = Reel(), np.arange(count)
    caption = _(
        "The grid's rate of {grid} {grid_outcome}, and the random rate of {random} "
        "{random_outcome}."
    )
    for n in range(count):
        best = [[each is search.best(own[: n + 1]) for each in own] for own in searches.values()]
        reel.set(tried=order <= n, size=np.where(order == n, 8.0, 5.0), best=best, lit=order == n)
        label = _("Trial {number} of {count}").format(number=n + 1, count=count)
        reel.add(_step(label, caption, {name: own[n] for name, own in searches.items()}, tolerance))
    caption = _(
        "The grid's best rate, {grid}, {grid_outcome}; the best random rate, {random}, "
        "{random_outcome}."
    )
    winners = {name: search.best(own) or own[0] for name, own in searches.items()}
    reel.set(size=5.0, lit=best)
    reel.add(_step(_("The best of each"), caption, winners, tolerance))
    return reel


def _quiz(searches: Searches, last: Step) -> Quiz | None:
    quickest = {
        name: min((each.steps for each in trials if each.stop is Stop.CONVERGED), default=np.inf)
        for name, trials in searches.items()
    }
    return quizzes.lowest(
        _("After all the trials, which search will have found the rate that converges soonest?"),
        quickest,
        last.caption,
    )


def _outcomes(reel: Reel, lane: int, name: str, trials: list[Trial], cap: int) -> Plot:
    words = [_("converged"), _("crawled"), _("unstable")]
    rates = [trial.rate for trial in trials]
    outcome = [OUTCOMES.index(trial.stop) for trial in trials]
    heights = [1.3 * cap if trial.stop is Stop.DIVERGED else trial.steps for trial in trials]
    marks = [
        Rule(y=cap, colour="muted"),
        Points(
            rates,
            heights,
            size=reel.size,
            opacity=reel.tried,
            colour=(COLOURS[lane], "rows-of-data", "error"),
            shape=("circle", "square", "cross"),
            tone=outcome,
            key=words,
            label=ByStep(np.where(reel.each("best")[:, lane], _("best so far"), "")),
            hover={
                _("Rate"): rates,
                _("Steps"): [trial.steps for trial in trials],
                _("Outcome"): [words[k] for k in outcome],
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


def _norms(reel: Reel, searches: Searches, tolerance: float, cap: int) -> Plot:
    marks: list[Mark] = [Rule(y=tolerance, colour="muted", key=_("tolerance"))]
    for lane, (name, trials) in enumerate(searches.items()):
        for trial, tried, lit in zip(
            trials, reel.each("tried").T, reel.each("lit")[:, lane].T, strict=True
        ):
            marks.append(
                Line(
                    np.arange(trial.steps + 1),
                    trial.norms,
                    upto=ByStep(tried * trial.steps),
                    opacity=ByStep(np.where(lit, 1, 0.16 * tried)),
                    colour=COLOURS[lane],
                    label=ByStep(np.where(lit, f"{name} {number(trial.rate)}", "")),
                )
            )
    first = trials[0].norms[0]
    return Plot(
        _("The gradient's length in each trial"),
        Axis.around(_("step"), [0, cap], pad=0.03),
        Axis("", tolerance / 5, first * 100, log=True),
        marks,
    )


def _step(label: str, caption: str, shown: dict[str, Trial], tolerance: float) -> Step:
    grid, random = shown.values()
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
            last=apart(denoised(trial.norms[-1], trial.norms[0]), tolerance)[0],
            steps=trial.steps,
            relation="<" if trial.stop is Stop.CONVERGED else ">",
            tolerance=number(tolerance),
        )
        for name, trial in shown.items()
    ]
    return Step(label, caption, "\n".join(arithmetic))


def _outcome(trial: Trial) -> str:
    if trial.stop is Stop.CONVERGED:
        return _("converges at step {steps}").format(steps=trial.steps)
    if trial.stop is Stop.DIVERGED:
        return _("blows up or bounces")
    return _("is still crawling at the cap")
