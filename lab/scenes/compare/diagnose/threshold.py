"""For a yes/no target: how high a chance should count as yes?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from lab.compare import decisions
from lab.compare.decisions import THRESHOLDS, Counts, Policy
from lab.compare.scores import Entry
from lab.data.dataset import Dataset
from lab.scenes.compare import field
from lab.scenes.compare.asking import Standing
from lab.stage.controls import Asked, Button, Changes, Choice, at, by_place
from lab.stage.form import Form
from lab.stage.marks import CLASS_COLOURS, Boxes, ByStep, Line, Mark, Points, Rule, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.topic import Code, Event
from lab.stage.typed import as_number, refusals, refuse
from lab.text import _, number, percent, shorten

BANDS = 25
UNIT = {0: "0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1"}


def ask(form: Form) -> Policy:
    policy = decisions.read(form.address)
    form.notices += refusals(form)

    def cost(key: str, label: str, value: float, help: str) -> Asked:
        def does(text: str) -> Changes:
            if not (typed := as_number(text)) > 0:
                return refuse(form, _("A cost is a number above 0, not “{text}”."), text)
            return {key: f"{typed:.12g}", "threshold": None}

        return Asked(key, label, f"{value:.12g}", does, help=help)

    form.controls += [
        # With no default, or going back to it would leave an address that says nothing.
        Choice("yes", _("Class to catch"), by_place(form.data.classes), str(policy.yes), None),
        cost("miss", _("Cost of a miss"), policy.miss, _("A yes that is called no.")),
        cost("alarm", _("Cost of a false alarm"), policy.alarm, _("A no that is called yes.")),
    ]
    if (running := form.comparison) and len(running.entries) > 1:
        split = running.split
        best = field.finished(Standing(split, running.standing, running.deciding))[0]
        counts = decisions.count(split.data.y[split.scored], best.answers, policy.yes)
        cheapest = policy.cheapest(counts)
        there, go = cheapest == policy.chosen(counts), at("threshold", [THRESHOLDS[cheapest]])
        form.controls.append(Button(_("Go to the cheapest"), go, "savings", disabled=there))
    return policy


def clicked(_policy: Policy, click: Event) -> Changes:
    return at("threshold", [THRESHOLDS[np.clip(click.step, 0, len(THRESHOLDS) - 1)]])


def code(_data: Dataset) -> Code:
    return decisions.count, Policy.cheapest


def build(data: Dataset, standing: Standing, policy: Policy) -> Scene:
    """A step for each threshold, so that dragging needs no server."""
    entries, y = field.finished(standing), data.y[standing.split.scored]
    every = [decisions.count(y, entry.answers, policy.yes) for entry in entries]
    best, counts, yes = entries[0], every[0], shorten(data.classes[policy.yes])
    across = Axis(_("threshold"), 0, 1, ticks=UNIT)
    rule = Rule(x=ByStep(THRESHOLDS), scrubs=True, event="threshold", colour="model")
    note = _(
        "The cheapest threshold was chosen on these same rows, so its cost is a little flattering. "
        "The predictions downloads decide at the threshold that is set here."
    )
    return Scene(
        {
            "chances": _chances(data, y, best, rule, policy.yes),
            "confusion": _confusion(data, counts, policy.yes),
            "rates": _rates(counts, across, rule),
            "cost": _cost(entries, every, policy, across, rule),
            "all": _all(entries, every, policy),
        },
        [_step(best.name, yes, counts, policy, step) for step in range(len(THRESHOLDS))],
        ["chances chances confusion", "rates cost all"],
        widths=[5, 5, 6],
        opening=policy.chosen(counts),
        notes=[*field.unseen(standing), note],
        quiz=_quiz(best.name, counts),
        timeline=False,
    )


def _share(value: float) -> str:
    return "–" if np.isnan(value) else percent(value)


def _step(name: str, yes: str, counts: Counts, policy: Policy, step: int) -> Step:
    caught, missed, alarms, _cleared = (int(each[step]) for each in counts)
    costs, cheapest = policy.costs(counts), policy.cheapest(counts)
    caption = _(
        "Calling a chance of {threshold} or more “{yes}”, {name} catches {caught:,} of "
        "{real:,}. False alarms: {alarms:,}. The cheapest threshold is {cheapest}."
    )
    sums = [
        _("precision = {part:,} ÷ {whole:,} = {share}").format(
            part=caught, whole=caught + alarms, share=_share(counts.precision[step])
        )
        * bool(caught + alarms),
        _("recall = {part:,} ÷ {whole:,} = {share}").format(
            part=caught, whole=caught + missed, share=_share(counts.recall[step])
        )
        * bool(caught + missed),
        _("cost = {missed:,} × {miss} + {alarms:,} × {alarm} = {cost}").format(
            missed=missed,
            miss=number(policy.miss, 12),
            alarms=alarms,
            alarm=number(policy.alarm, 12),
            cost=number(costs[step], 12),
        ),
    ]
    facts = {"threshold": number(THRESHOLDS[step]), "cheapest": number(THRESHOLDS[cheapest])}
    return Step(
        _("Threshold {threshold}").format(**facts),
        caption.format(
            yes=yes, name=name, caught=caught, real=caught + missed, alarms=alarms, **facts
        ),
        "      ".join(filter(None, sums)),
    )


def _chances(data: Dataset, y: Floats, best: Entry, rule: Rule, yes: int) -> Plot:
    """Each class has its own scale, or a rare one would not show."""
    edges, marks = np.linspace(0, 1, BANDS + 1), list[Mark]()
    for code, side in ((yes, 1), (1 - yes, -1)):
        rows = np.histogram(best.answers[y == code, yes].clip(0, 1), edges)[0]
        heights = side * np.maximum(rows / max(rows.max(), 1), 0.03 * (rows > 0))
        key = _("really {name}").format(name=shorten(data.classes[code]))
        bars = Boxes(edges[:-1] + 0.002, 0, edges[1:] - 0.002, heights, hover={key: rows})
        marks.append(replace(bars, colour=CLASS_COLOURS[code], key=key))
    called = Boxes(ByStep(THRESHOLDS), -1.1, 1, 1.1, colour="model", fill=0.08)
    return Plot(
        _("{name}'s chances: drag the threshold").format(name=best.name),
        Axis(_("chance of {name}").format(name=data.classes[yes]), -0.015, 1.015, ticks=UNIT),
        Axis.hidden(-1.1, 1.1),
        [*marks, called, rule],
        height=200,
    )


def _confusion(data: Dataset, counts: Counts, yes: int) -> Plot:
    """Its sides are as in the picture of the chances: yes is up, and called yes is to the right."""
    x, y, cells = np.array([1, 0, 1, 0]), np.array([1, 1, 0, 0]), np.column_stack(counts)
    sizes = (cells + cells[:, [1, 0, 3, 2]]).clip(1)
    names = [_("caught"), _("misses"), _("false alarms"), _("cleared")]
    figures = [[f"{count:,}" for count in own] for own in cells.tolist()]
    box = Boxes(x - 0.49, y - 0.47, x + 0.49, y + 0.47, colour=("error", "held"), tone=x == y)
    marks = [
        replace(box, fill=ByStep(0.04 + 0.3 * cells / sizes)),
        Text(x, y + 0.15, ByStep(figures), size=18, rim=False),
        Text(x, y - 0.22, names, size=12, bold=False, rim=False),
    ]
    ticks = {0.0: data.classes[1 - yes], 1.0: data.classes[yes]}
    axes = (Axis(title, -0.5, 1.5, ticks=ticks) for title in (_("predicted"), _("actual")))
    titles = [_("Confusion at {threshold}").format(threshold=number(each)) for each in THRESHOLDS]
    return Plot(ByStep(titles), next(axes), next(axes), marks, height=180)


def _rates(counts: Counts, across: Axis, rule: Rule) -> Plot:
    lines = [
        Line(THRESHOLDS[known], own[known], colour=colour, key=name, dashed=dashed)
        for own, name, colour, dashed in (
            (counts.precision, _("precision"), "ink", False),
            (counts.recall, _("recall"), "held", True),
        )
        if (known := ~np.isnan(own)).any()
    ]
    now = np.column_stack([counts.precision, counts.recall])
    dots = Points(ByStep(THRESHOLDS), ByStep(now), colour=("ink", "held"), tone=[0, 1], size=4)
    up = Axis("", -0.04, 1.04, ticks={0: "0%", 0.5: "50%", 1: "100%"})
    return Plot(_("The trade-off"), across, up, [*lines, rule, dots], height=180)


def _cost(
    entries: Sequence[Entry], every: Sequence[Counts], policy: Policy, across: Axis, rule: Rule
) -> Plot:
    costs, cheapest = [policy.costs(counts) for counts in every], policy.cheapest(every[0])
    marks: list[Mark] = [
        Line(THRESHOLDS, own, colour=entry.colour, width=1 if n else 2.5, opacity=0.5 if n else 1)
        for n, (entry, own) in enumerate(zip(entries, costs, strict=True))
    ]
    least = Points(THRESHOLDS[cheapest], costs[0][cheapest], size=5, shape="diamond")
    # The dear end of the curve would flatten the part that matters.
    dearest = min(np.max(costs), max(3 * costs[0][cheapest], 1.2 * np.median(costs[0])))
    return Plot(
        _("Cost"),
        across,
        Axis.around("", 0, dearest),
        [*marks[::-1], rule, replace(least, key=_("cheapest"))],
        height=180,
    )


def _all(entries: Sequence[Entry], every: Sequence[Counts], policy: Policy) -> Sheet:
    by_entry = [
        [
            (entry.name, _share(precision), _share(recall), number(cost))
            for precision, recall, cost in zip(
                own.precision, own.recall, policy.costs(own), strict=True
            )
        ]
        for entry, own in zip(entries, every, strict=True)
    ]
    return Sheet(
        _("Every contender at this threshold"),
        ["", _("precision"), _("recall"), _("Cost")],
        ByStep(np.swapaxes(by_entry, 0, 1)),
        colours=[entry.colour for entry in entries],
    )


def _quiz(name: str, counts: Counts) -> Quiz:
    half, quarter = decisions.nearest(0.5), decisions.nearest(0.25)
    gained, wrong = (int(own[quarter] - own[half]) for own in (counts.caught, counts.alarms))
    question = _("Lower {name}'s threshold from 0.5 to 0.25. Which grows by more rows?")
    because = _("Rows caught grow by {gained:,}, and false alarms by {wrong:,}.")
    return Quiz(
        question.format(name=name),
        [_("False alarms"), _("Neither"), _("Rows caught")],
        1 + int(np.sign(gained - wrong)),
        because.format(gained=gained, wrong=wrong),
        before=half,
        shown=quarter,
    )
