"""A table compressed into blocks on disk, streamed back, and the tree that comes of it."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from algorithms.arrays import paired
from algorithms.boosting import xgboost
from algorithms.trees import blocks
from algorithms.trees.blocks import Block
from algorithms.trees.tree import Tree
from lab.data.dataset import Dataset
from lab.scenes.xgboost import runs
from lab.scenes.xgboost.out_of_core import disks
from lab.scenes.xgboost.out_of_core.disks import UNPACKING, timeline
from lab.stage.form import Form
from lab.stage.reel import Reel
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Script, Topic
from lab.stage.trees import diagram
from lab.stage.trees.questions import asked, subjects
from lab.text import _, number

ROWS, DEPTH = 49_000, 3
SETTINGS = xgboost.Settings(max_depth=DEPTH)


@dataclass(frozen=True)
class Options:
    budget: int  # bytes
    shards: int
    speed: int


def controls(form: Form) -> Options:
    speeds = 20, 50, 100, 200, 500, 2_000
    return Options(
        1_000 * form.ladder("budget", _("Memory for blocks (kB)"), (50, 100, 200, 400), 100),
        form.whole("shards", _("Disks"), 1, 4, 2),
        form.ladder("speed", _("Each disk's speed (MB a second)"), speeds, 100),
    )


def topic() -> Topic:
    code = blocks.write, blocks.grow
    return Topic(
        _("Out of core"),
        _("A table too large for memory can be streamed from disk, and gives the same tree."),
        "baskets",
        Script(controls, build, code, contenders=lambda data, _options: runs.sent(data, SETTINGS)),
        rows=ROWS,
        any_table=False,
    )


@dataclass(frozen=True, eq=False)
class Outcome:
    blocks: list[Block]
    streamed: Tree
    in_memory: Tree


def stream(data: Dataset, shards: int, budget: int) -> Outcome:
    if data.private:
        raise PermissionError("an upload must never be written to disk")
    state = runs.start(data, SETTINGS)
    (drawn,) = xgboost.derivatives(state)
    with tempfile.TemporaryDirectory(prefix="gradient-lens-") as folder:
        folders = [Path(folder, f"shard-{n}") for n in range(shards)]
        for each in folders:
            each.mkdir()
        store = blocks.write(xgboost.search_for(state, drawn).bins, folders, budget)
        tree = blocks.grow(store, paired(drawn.g, drawn.h), SETTINGS.rule, DEPTH)
    return Outcome(store.blocks, tree, xgboost.step(state)[1].trees[0])


def same(a: Tree, b: Tree) -> bool:
    return np.array_equal(a.feature, b.feature) and np.array_equal(
        a.threshold, b.threshold, equal_nan=True
    )


def build(data: Dataset, options: Options) -> Scene:
    outcome = stream(data, options.shards, options.budget)
    stored, tree = outcome.blocks, outcome.streamed
    reel = Reel(current=-1, read=0, splits=0)
    _write(reel, stored, options.budget)
    _read(reel, stored, options.budget)
    _grow(reel, outcome, options.speed)
    _check(reel, outcome)

    asking = diagram.growing(tree, reel.each("splits"))
    picture = diagram.Diagram(tree, asking, asked(subjects(data), tree), _("leaf"))
    note = _(
        "Bytes and the tree are measured, on a built-in sample in a temporary folder. The timeline "
        "is a simulation, with unpacking at {speed:,} MB a second."
    )
    return Scene(
        {
            "shards": disks.shards(stored, reel.each("current")),
            "time": disks.one_pass(stored, options.speed, reel.each("read")),
            "tree": diagram.draw(_("The streamed tree"), picture),
        },
        reel.steps,
        layout=["shards tree", "time tree"],
        opening=reel.opening,
        seconds=0.9,
        notes=[note.format(speed=UNPACKING)],
        quiz=_quiz(stored, options.speed),
    )


def _write(reel: Reel, stored: list[Block], budget: int) -> None:
    raw, packed = sum(block.raw for block in stored), sum(block.stored for block in stored)
    caption = _(
        "To stay within {budget:,} bytes of memory, the binned table is cut into {count} blocks, "
        "compressed and dealt out to the disks."
    )
    sums = _("{raw:,} bytes ÷ {packed:,} on disk = {ratio} times smaller").format(
        raw=raw, packed=packed, ratio=number(raw / packed)
    )
    reel.say(_("Writing"), caption.format(budget=budget, count=len(stored)), sums)


def _read(reel: Reel, stored: list[Block], budget: int) -> None:
    caption = _(
        "Block {number} is read and unpacked, its rows are added to the histograms, and it is "
        "dropped."
    )
    sums = _("in memory: {packed:,} + {raw:,} = {held:,} bytes of the {budget:,} allowed")
    for n, block in enumerate(stored):
        held = block.stored + block.raw
        reel.set(current=n, read=n + 1)
        reel.say(
            _("Block {number} of {count}").format(number=n + 1, count=len(stored)),
            caption.format(number=n + 1),
            sums.format(packed=block.stored, raw=block.raw, held=held, budget=budget),
        )
    reel.set(current=-1)


def _grow(reel: Reel, outcome: Outcome, speed: int) -> None:
    levels = diagram.levels(outcome.streamed)[outcome.streamed.splits()]
    time, plain = timeline(outcome.blocks, speed).max(), disks.plain_time(outcome.blocks, speed)
    caption = _(
        "After pass {number} over the blocks, the histograms are whole, and this level's splits "
        "are read off them."
    )
    sums = _(
        "simulated: {level} × {time} ms, against {level} × {plain} ms from one disk with no "
        "compression"
    )
    for level in range(1, DEPTH + 1):
        reel.set(splits=(levels < level).sum())
        reel.say(
            _("Level {number} of {count}").format(number=level, count=DEPTH),
            caption.format(number=level),
            sums.format(level=level, time=number(time), plain=number(plain)),
        )
        if level == 2:
            reel.open_here()


def _check(reel: Reel, outcome: Outcome) -> None:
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
    reel.say(_("The check"), verdict, sums)


def _quiz(stored: list[Block], speed: int) -> Quiz:
    now, reading, unpacking = (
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
        2 if np.isclose(reading, unpacking) else int(unpacking < reading),
        because.format(now=number(now), disks=number(reading), processor=number(unpacking)),
        shown=len(stored),
    )
