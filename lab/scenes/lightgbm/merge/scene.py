"""A bundle's features collapse into one column of bins, and are read back out of it."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting import efb
from lab.compare.contenders import Contender, running
from lab.data.axes import narrowed
from lab.data.dataset import Dataset
from lab.learners.lightgbm import LEARNER
from lab.scenes.lightgbm import sparse
from lab.scenes.lightgbm.merge import run
from lab.scenes.lightgbm.merge.run import FEATURES, Costs, Example
from lab.scenes.lightgbm.merge.steps import timeline
from lab.scenes.lightgbm.sparse import Rules, letter
from lab.stage import picks
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet
from lab.stage.scoring import cost_name
from lab.stage.topic import Script, Topic
from lab.text import _, number, shorten


@dataclass(frozen=True)
class Options:
    rules: Rules
    bundle: int


def controls(form: Form) -> Options:
    rules = sparse.controls(form)
    form.data = narrowed(form.data, sparse.WIDTH)  # by every class, as in Bundling
    data = picks.two_classes(form)
    return Options(rules, int(form.choice("bundle", _("Bundle"), run.mergeable(data, rules))))


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, each) for each in run.both_settings(data, options.rules)]


def topic() -> Topic:
    code = efb.merge, vars(efb.Bundles)["merged"].func, efb.Bundles.decode, efb.Bundles.histogram
    return Topic(
        _("Merging"),
        _("Offsets let one column hold several features, and still tell them apart."),
        "baskets",
        Script(controls, build, code, contenders=contenders),
        rows=sparse.ROWS,
    )


def build(data: Dataset, options: Options) -> Scene:
    table = sparse.of(data, options.rules)
    seen = run.example(table, options.bundle)
    before, after = run.costs(table, options.rules)
    reel = timeline(seen, before, after)
    names = [shorten(name.split(" = ")[-1], 10) for name in seen.names]
    bins = np.column_stack([seen.rows, seen.bins]).astype(str).ravel().tolist()
    notes = list(table.data.notes)
    if (members := len(table.bundles.members[options.bundle])) > FEATURES:
        note = _("The first {shown} of the bundle's {count} features are drawn.")
        notes.append(note.format(shown=FEATURES, count=members))
    return Scene(
        {
            "bins": Sheet(_("Each feature's bin"), [_("Row"), *names], bins, reel.bins_lit),
            "merged": Sheet(_("Merged"), [letter(options.bundle)], reel.merged, reel.merged_lit),
            "decoded": Sheet(_("Decoded again"), names, reel.decoded, reel.decoded_lit),
            "ranges": _ranges(seen, reel.each("bin")),
            "costs": _costs(before, after, cost_name(data), len(reel.steps)),
        },
        reel.steps,
        layout=["ranges ranges ranges", "bins merged decoded", "costs costs costs"],
        widths=(1.3, 0.4, 1.1),
        heights=(1, 0, 0),
        opening=reel.opening,
        seconds=1.5,
        notes=notes,
        quiz=_quiz(seen),
    )


def _quiz(seen: Example) -> Quiz:
    spoilt = seen.rows[(seen.bins != seen.decoded).any(axis=1)]
    if len(spoilt):
        because = _(
            "Rows with more than one feature in use: {rows}. A merged cell keeps only one, so the "
            "last step shows the others as lost."
        )
    else:
        because = _(
            "No row here has two features in use, so at the last step the decoded table matches "
            "the first."
        )
    return Quiz(
        _("How many of the rows shown will come back changed, once merged and decoded again?"),
        [_("None of them"), _("Exactly one"), _("More than one")],
        min(len(spoilt), 2),
        because.format(rows=", ".join(map(str, spoilt))),
    )


def _ranges(seen: Example, current: Ints) -> Plot:
    bins = np.arange(seen.widths.sum() + 1)
    owner = np.append(0, np.repeat(np.arange(len(seen.widths)) + 1, seen.widths))
    colours = ("rows-of-data", *RUN_COLOURS)
    marks = [
        Boxes(
            bins + 0.04,
            0,
            bins + 0.96,
            1,
            colour=colours,
            tone=owner,
            fill=ByStep(np.where(bins == current[:, None], 0.6, 0.14)),
            outline=1,
            label=[str(n) for n in bins],
        ),
        Text(
            np.append(0.5, 1 + seen.offsets + seen.widths / 2),
            1.4,
            [_("all zero"), *seen.names],
            colour=colours,
            tone=np.arange(len(seen.names) + 1),
            size=12,
            room=np.append(1.2, seen.widths),
        ),
    ]
    return Plot(
        _("The bundle's bins"),
        Axis.hidden(-0.1, len(bins) + 0.1),
        Axis.hidden(-0.1, 1.8),
        marks,
        height=70,
    )


def _costs(before: Costs, after: Costs, loss: str, steps: int) -> Sheet:
    header = ["", _("Columns"), _("Cells read for the root's histograms"), _("Cells lost")]
    cells = [
        cell
        for name, row in ((_("Before"), before), (_("After"), after))
        for cell in (name, *(number(value, 4) for value in row))
    ]
    unmerged = [*cells[: len(before) + 2], *"·" * len(after)]
    shown = ByStep([unmerged, cells], np.arange(steps).clip(0, 1))
    return Sheet("", [*header, _("Held-out {loss}").format(loss=loss)], shown)
