"""The model round by round: both losses, the predictions as they form, and plain findings."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from algorithms.arrays import Floats
from lab.arithmetic import worked
from lab.data.dataset import Dataset, UnsuitableError, held_out
from lab.models import ours, replay
from lab.models.inside import Inside
from lab.models.replay import Replay
from lab.scenes.model import asking, shares
from lab.scenes.model.rounds import findings
from lab.stage import curves
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Mark, Numbers, Points, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.topic import Broken, Script, Topic
from lab.text import _, number, percent, shorten

DRAWN = 400  # rows of each table


@dataclass(frozen=True)
class Options:
    inside: Inside


def controls(form: Form) -> Options:
    return Options(asking.model(form, needs_table=True))


def _on_its_own_rows(form: Form) -> Options:
    return Options(ours.example(form.data, lambda train: train.take(held_out(train))))


def topic() -> Topic:
    code = (replay.staged, findings.overfits)
    return Topic(
        _("Rounds"),
        _("Open a model that you trained elsewhere, and replay it round by round on your table."),
        asking.SAMPLE,
        Script(controls, build, code, contenders=asking.sent),
        every_row=True,
        broken=Broken(
            _("judge it on seen rows"),
            _("the example's “held-out” rows are training rows, so its overfitting cannot show."),
            Script(_on_its_own_rows, build, code),
            asking.SAMPLE,
        ),
    )


def build(_data: Dataset, options: Options) -> Scene:
    inside = options.inside
    data = asking.table_of(inside)
    if not np.isfinite(data.y).any():
        raise UnsuitableError(
            _("A loss needs the truth. Choose the column that the model predicts.")
        )
    runs = [replay.replayed(each, inside) for each in (data, inside.held) if each]
    errors, held = np.array([run.errors for run in runs]), runs[1] if inside.held else None
    best = int(errors[1].argmin()) if held else None
    shown = sorted(each for each in {*runs[0].kept, best or 0} if each >= _first(inside))
    found = findings.of(inside, runs[0], held)
    sampled = [each for run in runs for each in run.data.notes if run.sampled]
    return Scene(
        {
            "losses": _losses(inside, errors, shown),
            "truth": _against_truth(inside, runs, shown),
            "findings": Sheet(
                _("Findings, and their evidence"), ["", ""], [*chain(*found)], prose=True
            ),
        },
        [_step(inside, errors, each, best) for each in shown],
        ["losses truth", "findings findings"],
        heights=(1, 0),
        opening=len(shown) - 1,
        seconds=0.25,
        subject=hash(inside),
        notes=list(dict.fromkeys([*inside.notes, *sampled, *shares.notes(inside)])),
        quiz=_quiz(inside, errors) if held else None,
    )


def _first(inside: Inside) -> int:
    """A vote and LightGBM's file have no first score, so a loss at round 0 would mean nothing."""
    return int(inside.folded or not inside.adds)


def _losses(inside: Inside, errors: Floats, shown: list[int]) -> Plot:
    first = _first(inside)
    plot = curves.learning(
        _("The loss after each round"),
        _("round"),
        inside.measure.name,
        np.arange(first, errors.shape[1]),
        errors[:, first:],
        np.array(shown) - first,
    )
    if not inside.best:
        return plot
    stop = Rule(x=inside.best, colour="muted", label=_("early stopping"))
    return replace(plot, marks=[stop, *plot.marks])


def _against_truth(inside: Inside, runs: list[Replay], shown: list[int]) -> Plot:
    marks: list[Mark] = []
    data, random, every = runs[0].data, np.random.default_rng(0), []
    styles = (_("training"), "model", "circle"), (_("held out"), "held", "triangle")
    for side, (run, (name, colour, shape)) in enumerate(zip(runs, styles, strict=False)):
        rows = random.permutation(len(run.data.y))[:DRAWN]
        x = y = run.data.y[rows]
        said = np.array([inside.member.link(replay.after(run, inside, n)[rows]) for n in shown])
        if data.classes:
            said = said[:, np.arange(len(rows)), y.astype(int) if data.outputs > 1 else 1]
            x = y + 0.72 * ((side + random.uniform(0.06, 0.94, len(rows))) / len(runs) - 0.5)
        every += [x, said]
        hover: dict[str, Numbers] = {_("Row"): run.data.rows[rows], _("Prediction"): ByStep(said)}
        key = name if len(runs) > 1 else ""
        dots = Points(x, ByStep(said), size=2.6, opacity=0.6, shape=shape, colour=colour, key=key)
        marks.append(replace(dots, hover=hover, pinned=True))
    title, truth = (
        _("Predictions against the truth"),
        _("true {target}").format(target=shorten(data.target)),
    )
    if not data.classes:
        across = Axis.around(truth, *every)
        ends = [across.low, across.high]
        same = Line(ends, ends, colour="muted", dashed=True, tip=False, width=1)
        return Plot(title, across, replace(across, title=_("predicted")), [same, *marks])
    room = max(48 // len(data.classes), 3)
    names = {float(code): shorten(name, room) for code, name in enumerate(data.classes)}
    chance = _("chance of “{name}”").format(name=shorten(data.classes[1]))
    up = _("chance of the true class") if data.outputs > 1 else chance
    return Plot(
        title,
        Axis(truth, -0.5, len(names) - 0.5, ticks=names),
        Axis(up, -0.03, 1.03, ticks={share: percent(share) for share in (0, 0.5, 1)}),
        marks,
    )


def _step(inside: Inside, errors: Floats, done: int, best: int | None) -> Step:
    label = _("Round {number:,} of {count:,}").format(number=done, count=errors.shape[1] - 1)
    facts = {"measure": inside.measure.name, "training": number(errors[0, done], 4), "best": best}
    if best is None:
        caption = _("The {measure} on this table is {training}.").format(**facts)
        if done == _first(inside):
            return Step(label, caption, f"{inside.measure.name} = {facts['training']}")
        before, now = errors[0, done - 1 : done + 1]
        change = worked("{} − {}", now, before, gives=now - before)
        return Step(label, caption, _("this round's change = {sum}").format(sum=change))
    caption = _("The {measure} is {training} on training rows and {held} on held-out rows.")
    if done == best:
        caption += " " + _("No round does better on held-out rows.")
    elif done > best:
        caption += " " + _("Round {best:,} did best on those.")
    training, held = errors[:, done]
    gap = worked("{} − {}", held, training, gives=held - training)
    return Step(
        label,
        caption.format(held=number(held, 4), **facts),
        _("held out − training = {sum}").format(sum=gap),
    )


def _quiz(inside: Inside, errors: Floats) -> Quiz:
    return Quiz(
        _("By the last round, will the held-out loss have turned and risen by over 1%?"),
        [_("Yes"), _("No")],
        int(errors[1, -1] <= errors[1].min() * (1 + findings.WORSE)),
        findings.fit(inside, *errors).evidence,
    )
