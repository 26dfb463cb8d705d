"""Every tree at once: which columns are asked about in which rounds, and at which thresholds."""

from typing import Any

import numpy as np

from lab.arithmetic import denoised, worked
from lab.data.dataset import Dataset, Feature, UnsuitableError
from lab.models.inside import Inside
from lab.scenes.model import asking, shares
from lab.scenes.model.forest.lanes import LANES, PLACES, Lanes
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.marks import Boxes, ByStep, Mark, Numbers, Segments, Text, Words
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees.questions import ask
from lab.text import _, ngettext, percent, shorten

MARGIN = 0.2  # beside the thresholds, for the lowest and the highest


def controls(form: Form) -> Lanes:
    inside = asking.model(form)
    count = len(shares.of(inside).names)
    pages = {str(n): f"{n + 1}–{min(n + LANES, count)}" for n in range(0, count, LANES)}
    return Lanes(
        inside, int(form.choice("from", _("Columns by rank"), pages)) if count > LANES else 0
    )


def clicked(lanes: Lanes, click: Event) -> Changes:
    cells, splits = (
        lanes.by_round if click.name == "round" else lanes.by_threshold,
        lanes.inside.splits,
    )
    if click.item not in range(len(cells.strongest)):
        return {}
    own = cells.strongest[click.item]
    place = {"round": splits.round[own], "tree": splits.output[own], "node": splits.node[own]}
    return {"scene": "tree", "from": None, "step": None} | {key: str(n) for key, n in place.items()}


def topic() -> Topic:
    return Topic(
        _("All trees"),
        _("Every tree at once: what it asks about, when and where. Click through to a tree."),
        asking.SAMPLE,
        Script(controls, build, (shares.of, Lanes.gathered), clicked, asking.sent),
        every_row=True,
    )


def build(_data: Dataset, lanes: Lanes) -> Scene:
    inside = lanes.inside
    if not lanes.names:
        raise UnsuitableError(_("No tree of this model asks a question."))
    trees, asked = sum(map(len, inside.rounds)), len(lanes.ranked.names)
    size = _("Trees: {trees:,}. Splits: {splits:,}. Columns that they ask about: {columns:,}.")
    notes = [size.format(trees=trees, splits=len(lanes.lane), columns=asked)]
    if lanes.block > 1:
        notes.append(_("A cell stands for {count:,} rounds.").format(count=lanes.block))
    return Scene(
        {"rounds": _rounds(lanes), "cuts": _thresholds(lanes)},
        [_step(lanes, lane) for lane in range(len(lanes.names))],
        ["rounds cuts"],
        widths=(1.25, 1),
        seconds=2.5,
        notes=[*notes, *shares.notes(inside), *inside.notes],
        quiz=_quiz(lanes),
    )


def _up(lanes: Lanes, with_shares: bool) -> Axis:
    own = lanes.ranked.shares[lanes.first :]
    ticks = {
        -float(lane): f"{shorten(name, 12)} {own[lane]:.0%}" if with_shares else shorten(name, 16)
        for lane, name in enumerate(lanes.names)
    }
    return Axis("", 0.4 - len(ticks), 0.6, ticks=ticks)


def _lit(lanes: Lanes, across: Axis) -> Boxes:
    y = -np.arange(len(lanes.names))
    low, high = ByStep(y - 0.48), ByStep(y + 0.48)
    return Boxes(across.low, low, across.high, high, fill=0, outline=1.2, colour="muted")


def _question(inside: Inside, split: int) -> str:
    own = inside.splits
    tree = inside.tree(int(own.round[split]), int(own.output[split]))
    return ask(inside.subjects, tree.split(int(own.node[split])))


def _height(lanes: Lanes) -> int:
    return 90 + 22 * len(lanes.names)


def _rounds(lanes: Lanes) -> Plot:
    """Shares are of each round's own gain, or all but the first rounds would look empty."""
    inside, cells, block = lanes.inside, lanes.by_round, lanes.block
    last = len(inside.rounds)
    whole = np.bincount((inside.splits.round - 1) // block, lanes.ranked.gains)
    share = cells.gain / whole[cells.place].clip(1e-300)
    across = Axis(_("round"), 0.5, last + 0.5, ticks=Axis.counting("", [1, last]).ticks)
    measure = shares.measure(inside)
    boxes = Boxes(
        cells.place * block + 0.5,
        -cells.lane - 0.42,
        np.minimum((cells.place + 1) * block, last) + 0.5,
        -cells.lane + 0.42,
        colour="model",
        fill=0.06 + 0.94 * share / (share.max() or 1),
        event="round",
        hover={
            _("Column"): np.array(lanes.names)[cells.lane],
            _("Round"): inside.splits.round[cells.strongest],
            _("Share, in %"): 100 * share,
        },
    )
    title = _("Each round's {gain} by column: a stronger colour is more").format(gain=measure)
    return Plot(
        title, across, _up(lanes, True), [boxes, _lit(lanes, across)], height=_height(lanes)
    )


def _shown(feature: Feature, value: float) -> str:
    return feature.show(value * (abs(value) > 1e-30))  # LightGBM's zero is a hair above it


def _thresholds(lanes: Lanes) -> Plot:
    inside, cells, y = lanes.inside, lanes.by_threshold, -np.arange(len(lanes.names))
    tops = np.zeros(LANES)
    np.maximum.at(tops, cells.lane, cells.gain)
    tall, x = 0.12 + 0.68 * cells.gain / tops[cells.lane].clip(1e-300), cells.place / (PLACES - 1)
    features = [inside.subjects[own].feature for own in inside.splits.feature[cells.strongest]]
    of_lane = dict(zip(cells.lane.tolist(), features, strict=True))
    scaled = np.array([lane in of_lane for lane in range(len(y))])

    low, high = (
        [_shown(of_lane[lane], end[lane]) if lane in of_lane else "" for lane in range(len(y))]
        for end in lanes.ends
    )
    values = inside.splits.threshold[cells.strongest]
    across = Axis(_("threshold"), -MARGIN, 1 + MARGIN, ticks={0: _("lowest"), 1: _("highest")})
    words: dict[str, Any] = {"size": 11, "bold": False, "colour": "muted"}
    marks: list[Mark] = [
        Segments(0, y - 0.4, 1, y - 0.4, colour="muted", opacity=0.4 * scaled),
        Text(-0.02, y, low, align="right", room=MARGIN, **words),
        Text(1.02, y, high, align="left", room=MARGIN, **words),
        Text(0.5, y, np.where(scaled, "", _("categories or gaps: no scale")).tolist(), **words),
    ]
    if len(x):
        hover: dict[str, Numbers | Words] = {
            _("Threshold"): list(map(_shown, features, values)),
            _("Round"): inside.splits.round[cells.strongest],
            shares.measure(inside): cells.gain,
        }
        base = -cells.lane - 0.4
        bars = Boxes(
            x - 0.005, base, x + 0.005, base + tall, colour="model", event="cut", hover=hover
        )
        marks.append(bars)
    title = _("Its thresholds: a taller bar has more {gain}").format(gain=shares.measure(inside))
    return Plot(
        title, across, _up(lanes, False), [*marks, _lit(lanes, across)], height=_height(lanes)
    )


def _step(lanes: Lanes, lane: int) -> Step:
    inside, own, gains = lanes.inside, np.flatnonzero(lanes.lane == lane), lanes.ranked.gains
    strongest, rounds = int(own[gains[own].argmax()]), len(np.unique(inside.splits.round[own]))
    caption = ngettext(
        "“{column}” is asked about in {count:,} round of {rounds:,}.",
        "“{column}” is asked about in {count:,} rounds of {rounds:,}.",
        rounds,
    ).format(column=shorten(lanes.names[lane], 40), count=rounds, rounds=len(inside.rounds))
    best = _("Its strongest split is “{question}”, in round {round:,}.").format(
        question=_question(inside, strongest), round=inside.splits.round[strongest]
    )
    whole = gains.sum() or 1
    part = denoised(gains[own].sum(), whole)
    share = worked("{} ÷ {}", part, whole, gives=part / whole, as_percent=True)
    label = _("Column {number} of {count}").format(
        number=lanes.first + lane + 1, count=len(lanes.ranked.names)
    )
    said = _("its share of all {gain} = {sum}").format(gain=shares.measure(inside), sum=share)
    return Step(label, f"{caption} {best}", said)


def _quiz(lanes: Lanes) -> Quiz | None:
    if len(lanes.names) < 2 or lanes.first:
        return None
    counts = np.bincount(lanes.ranked.rank)
    because = _(
        "It has {own} of the splits. The most that any column has is {most}, for “{column}”."
    )
    return Quiz(
        _("Is the top column, “{column}”, also the one that is asked about most often?").format(
            column=shorten(lanes.names[0])
        ),
        [_("Yes"), _("No")],
        int(counts[0] < counts.max()),
        because.format(
            own=percent(counts[0] / counts.sum()),
            most=percent(counts.max() / counts.sum()),
            column=shorten(lanes.ranked.names[counts.argmax()]),
        ),
        shown=0,
    )
