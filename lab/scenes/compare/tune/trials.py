"""Each booster's search: its trials as they finish, and what tuning has gained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lab.compare import contenders, scores, tuning
from lab.compare.contenders import MEAN, TRIALS, Contender
from lab.compare.folds import Split
from lab.compare.tuning import Trial
from lab.data.dataset import Dataset, UnsuitableError
from lab.learners.calls import call
from lab.scenes.compare import asking
from lab.stage import quizzes
from lab.stage.controls import Button, Changes, Group, Snippet
from lab.stage.form import Form
from lab.stage.marks import Line, Mark, Points, Rule
from lab.stage.scene import Axis, Panel, Plot, Scene, Sheet, Step
from lab.text import _, ngettext, number, percent, rounded

BUDGETS = (3, 5, 10, 20, 50)

History = tuple[Trial, ...]  # the first has the usual settings


@dataclass(frozen=True)
class Trials:
    split: Split
    line_up: tuple[Contender, ...]
    searches: tuple[History, ...]
    length: int  # the trials asked for, or about to be
    problems: tuple[str, ...]


def ask(form: Form, setup: asking.Setup) -> Trials:
    visit, (line_up, split, cap) = form.visit, setup
    budget = form.ladder("budget", _("Trials for each booster"), BUDGETS, 10)
    kinds = dict.fromkeys(each.kind for each in asking.tunable(line_up))
    works, key = [visit.desk.search(kind, split, cap) for kind in kinds], f"{split.digest}-{cap}"
    for kind, work in zip(kinds, works, strict=True):
        # A link may bring a contender that was tuned on another visit.
        brought = (each.trials for each in line_up if each.kind == kind)
        work.budget = max([visit.trials.get(key, 0), *brought])
    asked = min(each.budget for each in works)
    asking.start(form, setup, besides=works, live=True)
    searches = tuple(history for each in works if (history := tuple(each.trials)))
    tuned = [history for history in searches if len(history) > 1]
    visit.tuned |= {own[0].contender.kind: tuning.winner(own).code for own in tuned}

    def more() -> None:
        visit.trials[key] = min(asked + budget, int(TRIALS.ends[1]))
        visit.desk.resume()

    if not asked or (asked < TRIALS.ends[1] and all(each.finished or each.error for each in works)):
        label = _("Try {count} more").format(count=budget) if asked else _("Tune")
        form.actions.append(Button(label, more, "tune", primary=True))
    if tuned:
        _offer(form, line_up, tuned)
    elif earlier := contenders.named(",".join(visit.tuned.values())):  # as from saved work
        changes = {"with": contenders.write(contenders.promoted(line_up, earlier))}
        form.afterwards.append(Button(_("Put those tuned earlier in the line-up"), changes, "add"))
    problems = (
        _("{name} is left out: {reason}.").format(
            name=_title(each.contender, form.data), reason=each.problem
        )
        for each in works
        if each.error
    )
    return Trials(split, line_up, searches, asked or budget, tuple(problems))


def _offer(form: Form, line_up: Sequence[Contender], tuned: Sequence[History]) -> None:
    changes = joining(line_up, tuned)
    there = changes["with"] == contenders.write(line_up)
    mean = {"with": contenders.joined(contenders.write(line_up), [MEAN])}
    form.afterwards += [
        Button(_("Put the tuned boosters in the line-up"), changes, "add", disabled=there),
        Button(_("Add the mean of the best few"), mean, "add", disabled=MEAN in line_up),
    ]
    for history in tuned:
        best, goal, *_losses = history[-1].leaders[max(history[-1].leaders)]
        text = call(best.learner, best.settings(form.data, max(goal.rounds, 1)), form.data)
        form.afterwards.append(Group(_title(best, form.data), [Snippet(text)], tab=True))


def joining(line_up: Sequence[Contender], searches: Sequence[History]) -> Changes:
    winners = [tuning.winner(history) for history in searches if len(history) > 1]
    return {"with": contenders.write(contenders.promoted(line_up, winners))}


def _title(contender: Contender, data: Dataset) -> str:
    return contender.learner.title(bool(data.classes))


def build(data: Dataset, options: Trials) -> Scene:
    if not (searches := options.searches):
        raise UnsuitableError(" ".join(options.problems) or _("No contender has finished yet."))
    metric = scores.measures(data)[0].name
    names = [_title(own[0].contender, data) for own in searches]
    dots = [
        np.array([each.curve.held[1:].min() if each.curve else np.nan for each in own])
        for own in searches
    ]
    # One very poor trial would flatten the rest, so it sits at the top.
    top = max(np.nanquantile(np.concatenate(dots), 0.9), *(own[0] for own in dots))
    up = Axis.around(metric, *(own.clip(max=top) for own in dots), pad=0.1)
    ends = [0, max(options.length, *(len(own) - 1 for own in dots))]
    across = replace(Axis.around(_("trial"), ends, pad=0.09), ticks=Axis.counting("", ends).ticks)
    panels: dict[str, Panel] = {
        f"trials{n}": Plot(
            name,
            across,
            up if n == 0 or len(names) <= 5 else replace(up, title=""),
            _marks(own, losses, metric),
            height=150,
        )
        for n, (name, own, losses) in enumerate(zip(names, searches, dots, strict=True))
    }
    usual, tuned = (
        {
            name: scores.mean(own[end].losses(), options.split.weights)
            for name, own in zip(names, searches, strict=True)
        }
        for end in (0, -1)
    )
    layout = [" ".join(panels), " ".join(["table"] * len(panels))]
    panels["table"] = _table(options, usual, tuned, metric)
    because = _("{metric} as it stands: {losses}.").format(
        metric=metric, losses=quizzes.listed(tuned)
    )
    return Scene(
        panels,
        [_step(options, usual, tuned, scores.measures(data)[0].noun)],
        layout,
        heights=(1, 0),
        notes=[
            *options.problems,
            _(
                "A dot is a trial at its best round on all folds, so the lowest flatters. In the "
                "table, each fold gets the trial and round that are best on other rows."
            ),
            _("The dashed line is the usual settings. A hollow trial was dropped early."),
            options.split.note,
        ],
        quiz=quizzes.lowest(_("Which booster has the lowest loss in the table?"), tuned, because),
    )


def _marks(history: History, losses: np.ndarray, metric: str) -> list[Mark]:
    colour, count = history[0].contender.learner.colour, np.arange(len(history))
    marks: list[Mark] = [
        Rule(y=losses[0], colour="muted"),
        Line(
            count.repeat(2)[1:], np.fmin.accumulate(losses).repeat(2)[:-1], colour=colour, width=1.2
        ),
    ]
    for dropped in (True, False):
        if own := [n for n, each in enumerate(history) if each.dropped == dropped and each.curve]:
            settings = [contenders.spelt(history[n].contender) or _("usual") for n in own]
            hover: dict[str, Any] = {_("Trial"): own, metric: losses[own], _("Settings"): settings}
            marks.append(
                Points(own, losses[own], colour=colour, hollow=dropped, hover=hover, pinned=True)
            )
    return marks


def _table(options: Trials, usual: dict[str, float], tuned: dict[str, float], metric: str) -> Sheet:
    cells = []
    for name, history in zip(usual, options.searches, strict=True):
        change = rounded(tuned[name] / usual[name] - 1, 2) if usual[name] else 0
        found = [
            number(tuned[name], 4),
            "+" * (change > 0) + percent(change),
            str(len(history) - 1),
            str(sum(each.dropped for each in history)),
            "✓" if tuning.winner(history) in options.line_up else _("click to add"),
        ]
        cells += [name, number(usual[name], 4), *(each * (len(history) > 1) for each in found)]
    return Sheet(
        "",
        [
            metric,
            _("Usual"),
            _("Tuned"),
            _("Change"),
            _("Trials"),
            _("Dropped"),
            _("In the line-up"),
        ],
        cells,
        colours=[own[0].contender.learner.colour for own in options.searches],
        event="join",
    )


def _step(options: Trials, usual: dict[str, float], tuned: dict[str, float], metric: str) -> Step:
    before, after = min(usual, key=usual.__getitem__), min(tuned, key=tuned.__getitem__)
    if not (count := sum(len(own) - 1 for own in options.searches)):
        caption = _(
            "With the usual settings, {before} leads those shown. Press Tune to try others."
        )
    elif tuned[after] < usual[before]:
        caption = _(
            "Tuned, {after} scores {new} in {metric}, against {old} for {before}, the best of "
            "these with its usual settings."
        )
    else:
        caption = _("Tuning has not beaten {before} with its usual settings.")
    facts = {"new": number(tuned[after], 4), "old": number(usual[before], 4), "metric": metric}
    return Step(
        _("Search"),
        caption.format(before=before, after=after, **facts),
        ngettext("{count} trial has finished", "{count} trials have finished", count).format(
            count=count
        ),
    )
