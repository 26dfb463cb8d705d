"""The candidate splits of a node as a picture: one curve of gains for each column."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees.candidates import Candidates
from algorithms.trees.gain import Rule
from algorithms.trees.tree import Split
from lab.arithmetic import SINGLE, worked
from lab.stage.marks import ByStep, Mark, Points
from lab.stage.scene import Axis, Plot
from lab.stage.trees.questions import Subject, ask
from lab.text import _

MOST = 700  # candidates drawn for one node


class Cut(NamedTuple):
    split: Split
    share: float  # of the node that goes left
    sums: tuple[float, float, float, float] = (0, 0, 0, 0)  # G and H on the left, then the right
    rule: Rule = Rule()


def thinned(gains: Floats, most: int) -> Ints:
    """The slots that are allowed; if there are too many, the best of each stretch."""
    slots = np.flatnonzero(np.isfinite(gains))
    if len(slots) <= most:
        return slots
    return np.array([stretch[gains[stretch].argmax()] for stretch in np.array_split(slots, most)])


def read(
    table: Candidates,
    rule: Rule,
    gains: Floats | None = None,
    members: Callable[[int, int], Floats] | None = None,
) -> Iterator[Cut]:
    """The first node's candidates. `members` gives a category split's levels by column and slot."""
    gains = (table.gains(rule) if gains is None else gains)[0]
    shape = (1, len(gains), table.cuts)
    sums = np.concatenate(
        [
            [np.broadcast_to(part, shape)[0] for part in (*scan.left, *scan.right)]
            for scan in table.scans
        ],
        axis=2,
    )
    wide = np.isfinite(gains).sum(axis=1) > 4
    for column, own in enumerate(gains):
        # Empty bins repeat the split before them.
        own = np.where(np.abs(np.diff(sums[1, column], prepend=np.nan)) < 1e-11, -np.inf, own)
        for slot in thinned(own, max(MOST // max(int(wide.sum()), 1), 4)).tolist():
            scan, cut = table.locate(slot)
            threshold = table.threshold(column, cut)
            split = Split(
                int(table.features[column]),
                threshold,
                float(own[slot]),
                scan.missing_left,
                members and members(column, slot),
            )
            GL, HL, GR, HR = sums[:, column, slot].tolist()
            yield Cut(split, HL / (HL + HR), (GL, HL, GR, HR), rule)


def arithmetic(option: Cut, unsplit: Rule | None = None) -> str:
    """G²/(H + λ) for the left, plus the right, less the node whole."""

    def term(G: float, H: float, rule: Rule) -> tuple[str, list[float]]:
        top = float(rule.shrunk(np.asarray(G * (abs(G) > SINGLE * (abs(GL) + abs(GR)) + 1e-9 * H))))
        return (
            ("{}²/({} + {})", [top, H, rule.reg_lambda])
            if rule.reg_lambda
            else ("{}²/{}", [top, H])
        )

    GL, HL, GR, HR = option.sums
    (left, a), (right, b) = term(GL, HL, option.rule), term(GR, HR, option.rule)
    whole, c = term(GL + GR, HL + HR, unsplit or option.rule)
    gain = worked(f"{left} + {right} − {whole}", *a, *b, *c, gives=option.split.gain)
    extra = _(" (each side of a category split adds a penalty to H)") * (
        option.rule.reg_lambda != (unsplit or option.rule).reg_lambda
    )
    return _("gain = left + right − whole = {sum}").format(sum=gain) + extra


def plot(
    title: ByStep | str,
    subjects: Sequence[Subject],
    by_step: Sequence[Sequence[Cut]],
    marked: Sequence[Sequence[tuple[Cut, str]]],
    measure: str,
    across: str,
    from_worst: bool = False,
) -> Plot:
    """Heights are shares of each step's best, since deeper nodes gain far less.

    `marked` has up to two options a step to ring and label; the first one's column stands out.
    """
    size = max(max(map(len, by_step)), 1)
    x, y, gains = np.full((3, len(by_step), size), np.nan)
    tones, words = np.zeros(x.shape, dtype=int), np.full(x.shape, "", dtype=object)
    rings = np.full((2, len(by_step), 2), np.nan)
    labels = np.full((len(by_step), 2), "", dtype=object)
    for step, (options, picks) in enumerate(zip(by_step, marked, strict=True)):
        top = max((option.split.gain for option in options), default=0)
        low = min((option.split.gain for option in options), default=0) if from_worst else 0
        span = abs(top - low) or 1.0
        for item, option in enumerate(options):
            x[step, item], gains[step, item] = option.share, option.split.gain
            tones[step, item] = bool(picks) and option.split.feature == picks[0][0].split.feature
            words[step, item] = ask(subjects, option.split)
        y[step] = ((gains[step] - low) / span).clip(-0.04)
        for place, (option, label) in enumerate(picks):
            rings[:, step, place] = option.share, max((option.split.gain - low) / span, -0.04)
            labels[step, place] = label

    def jumps(values: Floats) -> ByStep:
        return ByStep(values, smooth=False)

    marks: list[Mark] = [
        Points(
            jumps(x),
            jumps(y),
            size=2.3,
            opacity=0.75,
            colour=("rows-of-data", "model"),
            tone=ByStep(tones),
            event="pick",
            key=("", _("best column")),
            hover={_("Question"): ByStep(words.astype(str)), measure: jumps(gains)},
        ),
        Points(
            *map(jumps, rings),
            size=6,
            hollow=True,
            colour=("model", "error"),
            tone=[0, 1],
            label=ByStep(labels.astype(str)),
        ),
    ]
    percents = {0: "0", 0.5: "50%", 1: "100%"}
    up = Axis(
        _("{measure}, as a share of the best").format(measure=measure), -0.06, 1.14, ticks=percents
    )
    if from_worst:
        up = Axis(measure, -0.06, 1.3, ticks={0: _("worst"), 1: _("best")})
    return Plot(title, Axis(across, -0.03, 1.03, ticks=percents), up, marks)
