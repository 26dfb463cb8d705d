"""Blocks on their disks, and a simulation of one pass over them."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees.blocks import Block
from lab.stage.marks import Boxes, ByStep
from lab.stage.scene import Axis, Plot
from lab.text import _

UNPACKING = 1_000  # MB a second, in the simulation


def timeline(stored: list[Block], speed: float, unpacking: float = UNPACKING) -> Floats:
    """Simulated milliseconds: each block's read on its own disk, then its turn on the processor."""
    disks: dict[int, float] = {}
    spans, processor = [], 0.0
    for block in stored:
        began = disks.get(block.shard, 0.0)
        disks[block.shard] = read = began + block.stored / speed / 1e3
        start = max(read, processor)
        processor = start + block.raw / unpacking / 1e3
        spans.append((began, read, start, processor))
    return np.array(spans)


def plain_time(stored: list[Block], speed: float) -> float:
    """The same pass from one disk, with no compression."""
    return sum(block.raw for block in stored) / speed / 1e3


def _bars(lane: Ints | int, start: Floats | float, end: Floats | float, colour: str) -> Boxes:
    return Boxes(start, -lane - 0.35, end, -lane + 0.35, colour=colour)


def _names(count: int) -> dict[float, str]:
    return {-float(n): _("disk {number}").format(number=n + 1) for n in range(count)}


def shards(stored: list[Block], current: Ints) -> Plot:
    shard, raw, packed = np.array([(block.shard, block.raw, block.stored) for block in stored]).T
    count, places = shard.max() + 1, np.arange(len(stored))
    x = places // count * 1.06
    whole = _bars(shard, x, x + raw / raw.max(), "rows-of-data")
    fill = ByStep(np.where(places == current[:, None], 0.4, 0.08))
    hover = {_("Bytes"): raw, _("Compressed"): packed}
    marks = [
        replace(whole, fill=fill, outline=0.8, key=_("raw"), hover=hover),
        replace(_bars(shard, x, x + packed / raw.max(), "model"), key=_("compressed")),
    ]
    across = Axis.hidden(-0.02, x.max() + 1.02)
    down = Axis("", 0.5 - count, 0.5, ticks=_names(count))
    return Plot(_("Blocks on disk, to scale"), across, down, marks, height=130)


def one_pass(stored: list[Block], speed: float, read: Ints) -> Plot:
    shard, plain = np.array([block.shard for block in stored]), plain_time(stored, speed)
    count, seen = shard.max() + 1, ByStep(np.arange(len(stored)) < read[:, None])
    asked, arrived, begun, unpacked = timeline(stored, speed).T
    label = _("one disk, no compression")
    marks = [
        replace(_bars(shard, asked, arrived, "model"), fill=0.5, outline=0.6, opacity=seen),
        replace(_bars(count, begun, unpacked, "held"), fill=0.7, outline=0.6, opacity=seen),
        replace(_bars(count + 1, 0, plain, "rows-of-data"), fill=0.25, label=label),
    ]
    across = Axis(_("milliseconds"), 0, 1.02 * max(plain, unpacked[-1]))
    down = Axis("", -count - 1.5, 0.5, ticks=_names(count) | {-float(count): _("unpacking")})
    return Plot(_("One pass, simulated"), across, down, marks, height=190)
