"""A bundle's features collapse into one column of bins, and are read back out of it."""

import numpy as np

from algorithms.arrays import Ints
from lab.data.dataset import Dataset
from lab.scenes.lightgbm.merge.run import FEATURES, Example, compare, example, split
from lab.scenes.lightgbm.sparse import Rules, letter
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.scoring import cost_name
from lab.text import _, number, shorten


def build(data: Dataset, rules: Rules, bundle: int) -> Scene:
    table, test = split(data, rules)
    seen, (before, after) = example(table, bundle), compare(table, test)
    count = len(seen.rows)
    merging, decoding = (
        np.arange(2 * count + 2)[:, None] - first - np.arange(count) for first in (1, 1 + count)
    )
    names, now = (
        [shorten(name.split(" = ")[-1], 10) for name in seen.names],
        (merging == 0) | (decoding == 0),
    )
    lost = (seen.bins != seen.decoded) & (decoding >= 0)[..., None]
    decoded = np.where(
        lost, _("lost"), np.where((decoding >= 0)[..., None], seen.decoded.astype(str), "")
    )
    header = [
        "",
        _("Columns"),
        _("Cells read for the root's histograms"),
        _("Cells lost"),
        _("Held-out {loss}").format(loss=cost_name(data)),
    ]
    notes = list(table.data.notes)
    if (members := len(table.bundles.members[bundle])) > FEATURES:
        notes.append(
            _("The first {shown} of the bundle's {count} features are drawn.").format(
                shown=FEATURES, count=members
            )
        )
    return Scene(
        {
            "bins": Sheet(
                _("Each feature's bin"),
                [_("Row"), *names],
                np.column_stack([seen.rows, seen.bins]).astype(str).ravel().tolist(),
                ByStep((merging == 0).repeat(len(names) + 1, axis=1)),
            ),
            "merged": Sheet(
                _("Merged"),
                [letter(bundle)],
                ByStep(np.where(merging >= 0, seen.merged.astype(str), "·")),
                ByStep(now),
            ),
            "decoded": Sheet(
                _("Decoded again"),
                names,
                ByStep(np.where(decoded == "", "·", decoded)),
                ByStep(np.where(lost, 2, (decoding == 0)[..., None])),
            ),
            "ranges": _ranges(seen, np.where(now.any(axis=1), seen.merged[now.argmax(axis=1)], -1)),
            "costs": Sheet(
                "",
                header,
                [
                    cell
                    for name, row in ((_("Before"), before), (_("After"), after))
                    for cell in (name, *(number(value, 4) for value in row))
                ],
            ),
        },
        [
            _offsets(seen),
            *(_merging(seen, n) for n in range(count)),
            *(_decoding(seen, n) for n in range(count)),
            _summary(before, after),
        ],
        layout=["ranges ranges ranges", "bins merged decoded", "costs costs costs"],
        widths=(1.3, 0.4, 1.1),
        heights=(1, 0, 0),
        opening=min(3, count),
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


def _offsets(seen: Example) -> Step:
    sums = ",  ".join(
        f"{name}: +{offset}" for name, offset in zip(seen.names, seen.offsets, strict=True)
    )
    return Step(
        _("The offsets"),
        _("Each feature gets its own range of the bundle's bins, by adding an offset."),
        sums,
    )


def _merging(seen: Example, n: int) -> Step:
    busy, label = (
        np.flatnonzero(seen.bins[n]),
        _("Merging {number} of {count}").format(number=n + 1, count=len(seen.rows)),
    )
    if len(busy) == 0:
        return Step(
            label,
            _("In row {row} every feature is zero, which is the bundle's bin 0.").format(
                row=seen.rows[n]
            ),
            "0",
        )
    if len(busy) == 1:
        words = _(
            "In row {row} only {name} is in use, so its bin, plus its offset, says everything."
        )
    else:
        words = _(
            "Row {row} is a conflict: one cell cannot hold two features, so only {name} is kept."
        )
    kept = busy[-1]
    sums = _("bin {own} + offset {offset} = {merged}").format(
        own=seen.bins[n, kept], offset=seen.offsets[kept], merged=seen.merged[n]
    )
    return Step(label, words.format(row=seen.rows[n], name=seen.names[kept]), sums)


def _decoding(seen: Example, n: int) -> Step:
    busy, label = (
        np.flatnonzero(seen.decoded[n]),
        _("Decoding {number} of {count}").format(number=n + 1, count=len(seen.rows)),
    )
    if len(busy) == 0:
        return Step(label, _("Bin 0 decodes to zero for every feature."), "0")
    if (seen.bins[n] == seen.decoded[n]).all():
        words = _(
            "Bin {merged} lies in the range of {name}, and the other features must be zero: "
            "nothing is lost."
        )
    else:
        words = _(
            "Bin {merged} gives back {name}, but the feature that it overwrote now reads as zero."
        )
    sums = _("{merged} − offset {offset} = bin {own}").format(
        own=seen.decoded[n, busy[0]], offset=seen.offsets[busy[0]], merged=seen.merged[n]
    )
    return Step(label, words.format(merged=seen.merged[n], name=seen.names[busy[0]]), sums)


def _summary(before: list[float], after: list[float]) -> Step:
    if after[2]:
        words = _(
            "Over all bundles, histograms take {times} times less work, at the price of {lost} "
            "lost cells."
        )
    else:
        words = _(
            "Over all bundles, histograms take {times} times less work, and with no cell lost the "
            "trees are the same."
        )
    times = number(before[1] / after[1], 2)
    return Step(
        _("The gain"),
        words.format(times=times, lost=number(after[2])),
        f"{number(before[1])} ÷ {number(after[1])} = {times}",
    )
