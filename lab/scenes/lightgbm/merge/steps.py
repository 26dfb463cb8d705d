"""The rows are merged one by one, and then decoded one by one."""

import numpy as np

from lab.arithmetic import worked
from lab.scenes.lightgbm.merge.run import Costs, Example
from lab.stage.reel import Reel
from lab.stage.scene import Step
from lab.text import _, number


def timeline(seen: Example, before: Costs, after: Costs) -> Reel:
    rows, lost = np.arange(len(seen.rows))[:, None], seen.bins != seen.decoded
    merged = seen.merged.astype(str)[:, None]
    decoded = np.where(lost, _("lost"), seen.decoded.astype(str))
    reel = Reel(bin=-1, merged="·", decoded="·", bins_lit=False, merged_lit=False, decoded_lit=0)
    reel.add(_offsets(seen))
    for n, code in enumerate(seen.merged):
        reel.set(bin=code, merged=np.where(rows <= n, merged, "·"), merged_lit=rows == n)
        reel.set(bins_lit=(rows == n).repeat(len(seen.names) + 1))
        reel.add(_merging(seen, n))
        if n < 3:
            reel.open_here()
    reel.set(bins_lit=False)
    for n, code in enumerate(seen.merged):
        reel.set(bin=code, decoded=np.where(rows <= n, decoded, "·"), merged_lit=rows == n)
        reel.set(decoded_lit=np.where(lost & (rows <= n), 2, rows == n))
        reel.add(_decoding(seen, n))
    reel.set(bin=-1, merged_lit=False, decoded_lit=2 * lost)
    reel.add(_summary(before, after))
    return reel


def _offsets(seen: Example) -> Step:
    sums = ",  ".join(
        f"{name}: +{offset}" for name, offset in zip(seen.names, seen.offsets, strict=True)
    )
    caption = _("Each feature gets its own range of the bundle's bins, by adding an offset.")
    return Step(_("The offsets"), caption, sums)


def _merging(seen: Example, n: int) -> Step:
    busy = np.flatnonzero(seen.bins[n])
    label = _("Merging {number} of {count}").format(number=n + 1, count=len(seen.rows))
    if len(busy) == 0:
        words = _("In row {row} every feature is zero, which is the bundle's bin 0.")
        return Step(label, words.format(row=seen.rows[n]), "0")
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
    busy = np.flatnonzero(seen.decoded[n])
    label = _("Decoding {number} of {count}").format(number=n + 1, count=len(seen.rows))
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


def _summary(before: Costs, after: Costs) -> Step:
    if after.cells_lost:
        words = _(
            "Over all bundles, histograms take {times} times less work, at the price of {lost} "
            "lost cells."
        )
    else:
        words = _(
            "Over all bundles, histograms take {times} times less work, and with no cell lost the "
            "trees are the same."
        )
    times = before.cells_read / after.cells_read
    return Step(
        _("The gain"),
        words.format(times=number(times), lost=number(after.cells_lost)),
        worked("{} ÷ {}", before.cells_read, after.cells_read, gives=times),
    )
