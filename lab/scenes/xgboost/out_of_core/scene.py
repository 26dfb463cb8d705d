"""A table compressed into blocks on disk, streamed back, and the tree that comes of it."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import xgboost
from algorithms.trees import blocks, histograms
from algorithms.trees.blocks import Block
from algorithms.trees.tree import LEAF, Tree
from lab.data.dataset import Dataset
from lab.stage.marks import Boxes, ByStep, Mark
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.trees import diagram
from lab.stage.trees.questions import ask, subjects
from lab.text import _, number

ROWS, DEPTH = 49_000, 3
UNPACKING = 1_000  # MB a second, in the simulation


@dataclass(frozen=True, eq=False)
class Outcome:
    blocks: list[Block]
    streamed: Tree
    in_memory: Tree


def stream(data: Dataset, shards: int, budget: int) -> Outcome:
    if data.private:
        raise PermissionError("an upload must never be written to disk")
    state = xgboost.start(data.X, data.y, xgboost.Settings(max_depth=DEPTH))
    (task,) = xgboost.derivatives(state)
    with tempfile.TemporaryDirectory(prefix="gradient-lens-") as folder:
        folders = [Path(folder, f"shard-{n}") for n in range(shards)]
        for each in folders:
            each.mkdir()
        store = blocks.write(xgboost.bins_for(state, task), folders, budget)
        tree = blocks.grow(store, histograms.paired(task.g, task.h), state.settings.rule, DEPTH)
    return Outcome(store.blocks, tree, xgboost.step(state)[1].trees[0])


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


def build(data: Dataset, shards: int, budget: int, speed: int) -> Scene:
    outcome = stream(data, shards, budget)
    stored, tree, count = outcome.blocks, outcome.streamed, len(outcome.blocks)
    spans, plain = timeline(stored, speed), sum(block.raw for block in stored) / speed / 1e3
    levels = diagram.layout(tree)[2]
    read = np.array([0, *range(1, count + 1), *[count] * (DEPTH + 1)])
    made = [0] * (count + 1) + [
        sum(levels[node] <= level for node in tree.splits()) for level in range(DEPTH + 1)
    ]
    questions = [
        "" if tree.feature[n] == LEAF else ask(subjects(data), tree.split(n))
        for n in range(len(levels))
    ]
    note = _(
        "Bytes and the tree are measured, on a built-in sample in a temporary folder. The timeline "
        "is a simulation, with unpacking at {speed:,} MB a second."
    )
    return Scene(
        {
            "shards": _shards(stored, read),
            "time": _time(stored, spans, plain, read),
            "tree": diagram.draw(
                _("The streamed tree"),
                diagram.Diagram(tree, diagram.growing(tree, made), questions, _("leaf")),
            ),
        },
        _steps(outcome, spans, plain, budget),
        layout=["shards tree", "time tree"],
        opening=count + 2,
        seconds=0.9,
        notes=[note.format(speed=UNPACKING)],
        quiz=_quiz(stored, speed),
    )


def _quiz(stored: list[Block], speed: int) -> Quiz:
    now, disks, processor = (
        timeline(stored, *speeds).max()
        for speeds in ((speed, UNPACKING), (2 * speed, UNPACKING), (speed, 2 * UNPACKING))
    )
    because = _(
        "A pass takes {now} ms on the timeline. It would take {disks} ms with faster disks, and "
        "{processor} ms with faster unpacking."
    )
    return Quiz(
        _("Which would shorten a pass more?"),
        [_("Disks twice as fast"), _("Unpacking twice as fast"), _("They tie")],
        2 if np.isclose(disks, processor) else int(processor < disks),
        because.format(now=number(now), disks=number(disks), processor=number(processor)),
    )


def _shards(stored: list[Block], read: np.ndarray) -> Plot:
    shard, raw, packed = np.array([(block.shard, block.raw, block.stored) for block in stored]).T
    count = shard.max() + 1
    x = np.arange(len(stored)) // count * 1.06
    hover = {_("Bytes"): raw, _("Compressed"): packed}
    current = np.arange(1, len(stored) + 1) == read[:, None]
    marks = [
        Boxes(
            x,
            -shard - 0.35,
            x + raw / raw.max(),
            -shard + 0.35,
            fill=ByStep(np.where(current & (np.diff(read, prepend=0) > 0)[:, None], 0.4, 0.08)),
            outline=0.8,
            colour="rows-of-data",
            key=_("raw"),
            hover=hover,
        ),
        Boxes(
            x,
            -shard - 0.35,
            x + packed / raw.max(),
            -shard + 0.35,
            colour="model",
            key=_("compressed"),
        ),
    ]
    ticks = {-float(n): _("disk {number}").format(number=n + 1) for n in range(count)}
    return Plot(
        _("Blocks on disk, to scale"),
        Axis.hidden(-0.02, x.max() + 1.02),
        Axis("", 0.5 - count, 0.5, ticks=ticks),
        marks,
        height=130,
    )


def _time(stored: list[Block], spans: Floats, plain: float, read: np.ndarray) -> Plot:
    shard = np.array([block.shard for block in stored])
    count, seen = shard.max() + 1, ByStep(np.arange(len(stored)) < read[:, None])
    marks: list[Mark] = [
        Boxes(
            spans[:, 0],
            -shard - 0.35,
            spans[:, 1],
            -shard + 0.35,
            colour="model",
            fill=0.5,
            outline=0.6,
            opacity=seen,
        ),
        Boxes(
            spans[:, 2],
            -count - 0.35,
            spans[:, 3],
            -count + 0.35,
            colour="held",
            fill=0.7,
            outline=0.6,
            opacity=seen,
        ),
        Boxes(
            0,
            -count - 1.35,
            plain,
            -count - 0.65,
            colour="rows-of-data",
            fill=0.25,
            label=_("one disk, no compression"),
        ),
    ]
    ticks = {-float(n): _("disk {number}").format(number=n + 1) for n in range(count)} | {
        -float(count): _("unpacking")
    }
    return Plot(
        _("One pass, simulated"),
        Axis(_("milliseconds"), 0, 1.02 * max(plain, spans.max())),
        Axis("", -count - 1.5, 0.5, ticks=ticks),
        marks,
        height=190,
    )


def same(a: Tree, b: Tree) -> bool:
    return np.array_equal(a.feature, b.feature) and np.array_equal(
        a.threshold, b.threshold, equal_nan=True
    )


def _steps(outcome: Outcome, spans: Floats, plain: float, budget: int) -> list[Step]:
    stored, count = outcome.blocks, len(outcome.blocks)
    raw, packed = sum(block.raw for block in stored), sum(block.stored for block in stored)
    caption = _(
        "The binned table does not fit in {budget:,} bytes, so it is cut into {count} blocks, "
        "compressed and dealt out to the disks."
    )
    sums = _("{raw:,} bytes ÷ {packed:,} on disk = {ratio} times smaller").format(
        raw=raw, packed=packed, ratio=number(raw / packed)
    )
    steps = [Step(_("Writing"), caption.format(budget=budget, count=count), sums)]
    for n, block in enumerate(stored, 1):
        caption = _(
            "Block {number} is read and unpacked, its rows are added to the histograms, and it is "
            "dropped."
        ).format(number=n)
        sums = _(
            "in memory: {packed:,} + {raw:,} = {held:,} bytes of the {budget:,} allowed"
        ).format(packed=block.stored, raw=block.raw, held=block.stored + block.raw, budget=budget)
        steps.append(
            Step(_("Block {number} of {count}").format(number=n, count=count), caption, sums)
        )
    for level in range(1, DEPTH + 1):
        caption = _(
            "After pass {number} over the blocks, the histograms are whole, and this level's "
            "splits are read off them."
        ).format(number=level)
        sums = _(
            "simulated: {level} × {time} ms, against {level} × {plain} ms from one disk with no "
            "compression"
        ).format(level=level, time=number(spans.max()), plain=number(plain))
        steps.append(
            Step(_("Level {number} of {count}").format(number=level, count=DEPTH), caption, sums)
        )
    if same(outcome.streamed, outcome.in_memory):
        verdict = _(
            "Compared split by split, this is the very tree that XGBoost grows with the whole "
            "table in memory."
        )
    else:
        verdict = _(
            "This tree differs from the one grown in memory, where rounding broke a tie another "
            "way."
        )
    sums = _("splits: {streamed} streamed, {in_memory} in memory").format(
        streamed=len(outcome.streamed.splits()), in_memory=len(outcome.in_memory.splits())
    )
    return [*steps, Step(_("The check"), verdict, sums)]
