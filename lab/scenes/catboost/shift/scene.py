"""The residuals that boosting trains on, against those that new rows would give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import catboost
from algorithms.boosting.ordered import prefixes
from lab.arithmetic import worked
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.catboost import LEARNER
from lab.scenes.catboost.shift import run
from lab.scenes.catboost.shift.run import MODES, SEEDS, SETTINGS, Residuals
from lab.stage import picks, scoring
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Points
from lab.stage.reel import round_label
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Script, Topic
from lab.text import _, number, percent

OPENING, BARS = 12, 17


@dataclass(frozen=True)
class Options:
    size: int
    seed: int


def controls(form: Form) -> Options:
    sizes = run.sizes(picks.two_classes(form))
    return Options(form.ladder("rows", _("Training rows"), sizes, sizes[:3][-1]), form.seed())


def contenders(data: Dataset, _options: Options) -> list[Contender]:
    return [running(LEARNER, run.settings(data, mode)) for mode in MODES]


def topic() -> Topic:
    return Topic(
        _("Prediction shift"),
        _(
            "A model flatters the rows that it was trained on, so their residuals mislead the "
            "next tree."
        ),
        "flats",
        Script(controls, build, (catboost.step, prefixes), contenders=contenders),
        rows=800,
    )


def build(data: Dataset, options: Options) -> Scene:
    measured = run.gaps(data)
    data = run.as_numbers(data)
    both = [run.residuals(data, options.size, mode, options.seed) for mode in MODES]
    names, rounds = (_("Plain"), _("Ordered")), np.arange(SETTINGS.rounds + 1)
    edges = np.linspace(-1, 1, BARS + 1) * (np.quantile(np.abs(both[0].new[0]), 0.98) * 1.2 or 1)
    now = ByStep(rounds)
    lines = [
        Line(rounds, own, upto=now, colour=colour, dashed=bool(part), label="" if part else name)
        for each, colour, name in zip(both, RUN_COLOURS[2:], names, strict=False)
        for part, own in enumerate(each.sizes)
    ]
    height = Axis.around(_("root mean square"), *(each.sizes for each in both), 0)
    notes = [
        _("Trained on {size} rows. Compare each solid line with its dashed one.").format(
            size=options.size
        )
    ]
    if (both[1].sizes[:, -1] > both[0].sizes[:, -1]).all():
        notes.append(
            _(
                "Ordered boosting's are higher because they come from its helper models, which see "
                "fewer rows; its final model sees all."
            )
        )
    return Scene(
        {
            "plain": _spread(_("Plain boosting's residuals"), both[0], edges),
            "ordered": _spread(_("Ordered boosting's residuals"), both[1], edges),
            "rounds": Plot(
                _("Their size (dashed: new rows)"), Axis.counting(_("round"), rounds), height, lines
            ),
            "sizes": _by_size(measured, run.sizes(data), names),
        },
        [_step(both, int(n)) for n in rounds],
        layout=["plain rounds sizes", "ordered rounds sizes"],
        widths=(1.2, 1, 1),
        opening=OPENING,
        seconds=0.6,
        notes=[*notes, *data.notes],
        quiz=_quiz(both[0]),
    )


def _quiz(plain: Residuals) -> Quiz:
    (trained, trained_end), (new, new_end) = plain.sizes[:, [OPENING, -1]]
    question = _(
        "From round {first} to round {last} of plain boosting, whose residuals will shrink by the "
        "larger share?"
    )
    because = _("The training rows' residuals go from {a} to {b}, and new rows' from {c} to {d}.")
    return Quiz(
        question.format(first=OPENING, last=SETTINGS.rounds),
        [_("Those of the training rows"), _("Both by about as much"), _("Those of new rows")],
        scoring.order(trained_end * new, new_end * trained, 0.02, margin=0),
        because.format(a=number(trained), b=number(trained_end), c=number(new), d=number(new_end)),
        before=OPENING,
    )


def _spread(title: str, found: Residuals, edges: Floats) -> Plot:
    def shares(residuals: Floats, weights: Floats) -> Floats:
        inside = residuals.clip(edges[0], edges[-1])
        counts = [np.histogram(each, edges, weights=weights)[0] for each in inside]
        return np.asarray(counts / weights.sum())

    trained_on = shares(found.trained_on, np.ones(found.trained_on.shape[1]))
    new = shares(found.new, found.weights)
    top = np.maximum(trained_on, new).max(axis=1, keepdims=True)
    marks = [
        Boxes(
            edges[:-1],
            0,
            edges[1:] - 0.08 * np.diff(edges),
            ByStep(trained_on / top),
            colour="model",
            fill=0.55,
            key=_("trained on"),
        ),
        Line(
            edges.repeat(2)[1:-1],
            ByStep((new / top).repeat(2, axis=1)),
            colour="held",
            dashed=True,
            key=_("new rows"),
        ),
    ]
    return Plot(title, Axis.around("", edges), Axis.hidden(0, 1.05), marks, height=150)


def _by_size(measured: Floats, counts: list[int], names: Sequence[str]) -> Plot:
    marks: list[Mark] = []
    for own, colour, name in zip(100 * measured, RUN_COLOURS[2:], names, strict=False):
        marks += [
            Points(np.repeat(counts, SEEDS), own, size=2, opacity=0.4, colour=colour),
            Line(counts, own.mean(axis=1), dots=True, colour=colour, label=name),
        ]
    across = replace(
        Axis.around(_("training rows"), counts, log=True, pad=0.1),
        ticks={n: str(n) for n in counts},
    )
    return Plot(
        _("The last round's gap, over {seeds} seeds").format(seeds=SEEDS),
        across,
        Axis.around(_("% smaller than new rows'"), (100 * measured).clip(-50), 0),
        marks,
    )


def _step(both: list[Residuals], n: int) -> Step:
    if n == 0:
        words = _(
            "Before any tree, the model is a constant, and the training rows' residuals are "
            "{plain} of the size of new rows'."
        )
    else:
        words = _(
            "The residuals that plain boosting trains on are {plain} of the size of new rows'; "
            "ordered boosting's are {ordered}."
        )
    plain, ordered = (percent(1 - each.gap[n]) for each in both)
    ratios = [
        worked("{} ÷ {}", *each.sizes[:, n], gives=1 - each.gap[n], as_percent=True)
        for each in both
    ]
    sums = _("trained on ÷ new, plain: {plain}      ordered: {ordered}").format(
        plain=ratios[0], ordered=ratios[1]
    )
    return Step(
        round_label(n, SETTINGS.rounds),
        words.format(plain=plain, ordered=ordered),
        sums,
    )
