"""One setting swept from too little to too much, or two as a map."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from lab.compare import contenders, scores
from lab.compare.curves import Curve
from lab.data.dataset import Dataset, UnsuitableError
from lab.learners import search
from lab.learners.learner import Value
from lab.scenes.compare import asking
from lab.stage.controls import Button, by_place
from lab.stage.form import Form
from lab.stage.marks import Boxes, Line, Mark, Points
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number

ALONG, ACROSS = 8, 5  # values of one setting, and of each of two
UNSTEADY = 1.1  # a training loss that ends this many times its lowest
WORSE = 1.01  # a held-out loss this many times the lowest is worth remarking on


class End(NamedTuple):
    """Where a run ended."""

    trained: float
    held: float
    unsteady: bool  # its training loss had been much lower, so it is not merely too simple


@dataclass(frozen=True)
class Sweep:
    name: str
    rounds: int
    settings: tuple[tuple[str, tuple[Value, ...]], ...]  # one or two, each with its values
    ends: tuple[End | None, ...]  # for each combination
    notes: tuple[str, ...]


def ask(form: Form, setup: asking.Setup) -> Sweep:
    line_up, split, cap = setup
    field = asking.tunable(line_up)
    names = contenders.names(field, bool(form.data.classes))
    usual = next((n for n, each in enumerate(field) if each.kind == "xgboost"), 0)
    who = form.choice("who", _("Contender"), by_place(names), str(usual))
    own = field[place := int(who)]
    knobs = {name: name for name in own.learner.knobs}
    chosen = [form.choice("along", _("Setting"), knobs, search.SPACES[own.kind].size)]
    others = {"none": _("None")} | {name: name for name in knobs if name not in chosen}
    if (second := form.choice("against", _("Second setting"), others)) != "none":
        chosen.append(second)
    lengths = [each for each in asking.CAPS if each <= cap]
    rounds = form.ladder("length", _("Rounds, with no stopping"), lengths, min(100, cap))
    count, fixed = ACROSS if chosen[1:] else ALONG, own.knobs | search.needed(chosen)
    values = {name: tuple(search.sweep(name, own.learner.knobs[name], count)) for name in chosen}
    tried = [
        contenders.contender(own.kind, fixed | dict(zip(chosen, each, strict=True)))
        for each in product(*values.values())
    ]
    probes = [form.visit.desk.probe(each, split, rounds) for each in tried]
    asking.start(form, setup, besides=probes, live=True)
    curves = [each.curve if each.finished else None for each in probes]
    ends = tuple(_end(each) if each else None for each in curves)
    if scored := {each: end.held for each, end in zip(tried, ends, strict=True) if end}:
        lowest = min(scored, key=scored.__getitem__)
        joined = {"with": contenders.joined(contenders.write(line_up), [lowest])}
        label = _("Put the lowest in the line-up")
        form.afterwards.append(Button(label, joined, "add", disabled=lowest in line_up))
    failed = [
        _("{name} is left out: {reason}.").format(
            name=contenders.spelt(each.contender), reason=each.problem
        )
        for each in probes
        if each.error
    ]
    also = [
        _("{setting} is set to {value}, or this would do nothing.").format(
            setting=name, value=value
        )
        for name, value in search.needed(chosen).items()
        if name not in chosen and own.knobs[name] != value
    ]
    longest = max((int(each.rounds[-1]) for each in curves if each), default=rounds)
    notes = (*failed[:3], *also, split.note)
    return Sweep(names[place], longest, tuple(values.items()), ends, notes)


def _end(curve: Curve) -> End:
    last = float(curve.trained[-1])
    return End(last, float(curve.held[-1]), not last <= UNSTEADY * curve.trained[1:].min())


def _word(value: Value) -> str:
    return str(value) if isinstance(value, bool | str) else number(value)


def _axis(name: str, values: tuple[Value, ...]) -> Axis:
    return Axis(
        name, -0.5, len(values) - 0.5, ticks={n: _word(own) for n, own in enumerate(values)}
    )


def build(data: Dataset, sweep: Sweep) -> Scene:
    if not any(sweep.ends):
        raise UnsuitableError(" ".join([_("No setting has been scored yet."), *sweep.notes[:-1]]))
    trained, held, unsteady = np.array([each or (np.nan,) * 3 for each in sweep.ends]).T
    metric, best = scores.measures(data)[0].name, int(np.nanargmin(held))
    axes = [_axis(*each) for each in sweep.settings]
    words = [
        ", ".join(
            f"{name} {_word(value)}"
            for (name, _values), value in zip(sweep.settings, each, strict=True)
        )
        for each in product(*(values for _name, values in sweep.settings))
    ]
    if len(axes) == 1:
        panels = {"sweep": _lines(sweep.name, axes[0], trained, held, metric)}
    else:
        noun = scores.measures(data)[0].noun
        panels = {
            "trained": _map(_("Training {metric}").format(metric=noun), axes, trained, "model"),
            "held": _map(_("Held-out {metric}").format(metric=noun), axes, held, "held"),
        }
    closest, loosest = int(np.nanargmin(trained)), np.where(unsteady == 0, trained, 0).argmax()
    caption = [_("Held-out loss is lowest at {best}.").format(best=words[best])]
    if not held[~np.isnan(held)].max() > held[best]:
        caption = [_("On this table, the values tried all score the same.")]
    if held[closest] > WORSE * held[best] and trained[closest] < trained[best]:
        over = _("At {setting} it overfits: better on training rows, worse on held-out ones.")
        caption.append(over.format(setting=words[closest]))
    poor = held[loosest] > WORSE * held[best] and trained[loosest] > trained[best]
    if poor and unsteady[loosest] == 0:
        caption.append(
            _("At {setting} it underfits: worse on both.").format(setting=words[loosest])
        )
    if not all(sweep.ends):
        caption = [_("Of those that finished: {verdict}").format(verdict=" ".join(caption))]
    sums = _("{metric} at {setting}: training {trained}, held out {held}")
    said = [
        sums.format(
            metric=metric, setting=words[n], trained=number(trained[n]), held=number(held[n])
        )
        for n in (best, closest)
    ]
    note = _("The other settings of {name} stay as they are. Rounds on each fold: {rounds:,}.")
    question = _("Are the settings that fit the training rows best also best on held-out rows?")
    return Scene(
        panels,
        [Step(_("Sweep"), " ".join(caption), said[0])],
        [" ".join(panels)],
        notes=[note.format(name=sweep.name, rounds=sweep.rounds), *sweep.notes],
        quiz=Quiz(
            question,
            [_("Yes"), _("No")],
            int(held[closest] > held[best]),
            "; ".join(dict.fromkeys(said)),
        ),
    )


def _lines(title: str, across: Axis, trained: Floats, held: Floats, metric: str) -> Plot:
    x, best = np.flatnonzero(~np.isnan(held)), np.nanargmin(held)
    marks: list[Mark] = [
        Line(
            x,
            own[x],
            colour=colour,
            key=key,
            dots=True,
            dashed=colour == "held",
            hover={metric: own[x]},
            pinned=True,
        )
        for own, colour, key in ((trained, "model", _("training")), (held, "held", _("held out")))
    ]
    marks.append(Points(best, held[best], size=8, hollow=True, colour="held", label=_("lowest")))
    top = 3 * np.nanmedian(held)  # a run that blew up would flatten the rest
    return Plot(
        title, across, Axis.around(metric, trained.clip(max=top), held.clip(max=top)), marks
    )


def _map(title: str, axes: list[Axis], losses: Floats, colour: str) -> Plot:
    """The lower the loss, the deeper the colour."""
    known = np.flatnonzero(~np.isnan(losses))
    (x, y), own = np.divmod(known, len(axes[1].ticks or ())), losses[known]
    rank = np.sort(own).searchsorted(own) / len(own)
    box = x - 0.5, y - 0.5, x + 0.5, y + 0.5
    cells = Boxes(
        *box,
        colour=colour,
        fill=0.04 + 0.5 * (1 - rank) ** 2,
        outline=2.5 * (rank == 0),
        label=[*map(number, own)],
        hover={title: own},
    )
    return Plot(title, axes[0], axes[1], [Boxes(*box, colour="paper", fill=1), cells])
