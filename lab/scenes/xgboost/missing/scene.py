"""Rows with a missing value try each side of a split, and the better side becomes the default."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import xgboost
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.scenes.xgboost.column import SETTINGS, SIDES
from lab.scenes.xgboost.missing import sparsity
from lab.stage import rows
from lab.stage.marks import Boxes, ByStep, Line, Mark, Points, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.trees import cuts
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import ask, subjects
from lab.text import _, number, percent

ROWS, SWEEP = 200, 10
ASIDE, LEFT, RIGHT = range(3)


def blanked(data: Dataset, column: int, share: float) -> Dataset:
    data = sampled(data, ROWS)
    gaps = np.isnan(data.X[:, column])
    extra = np.random.default_rng(0).permutation(len(gaps)) < round(share * len(gaps))
    shown = as_axes(
        replace(data, X=np.where(gaps[:, None], np.nanmin(data.X[:, column], initial=0), data.X)),
        [column],
    )
    if extra.any():
        shown = shown.noting(
            _("A random {share} of the column is blanked for this scene.").format(
                share=percent(share)
            )
        )
    return replace(shown, X=np.where((gaps | extra)[:, None], np.nan, shown.X))


def build(data: Dataset, column: int, share: float) -> Scene:
    data = blanked(data, column, share)
    state = xgboost.start(data.X, data.y, replace(SETTINGS, loss=data.loss))
    (task,), gaps = xgboost.derivatives(state), np.isnan(data.X[:, 0])
    if not gaps.any():
        raise UnsuitableError(_("This column has no missing cells. Blank some in the settings."))
    found = sorted(
        cuts.read(xgboost.candidates(state, task, np.arange(len(gaps))), SETTINGS.rule),
        key=lambda each: each.split.threshold,
    )
    tries = [[each for each in found if each.split.missing_left == side] for side in (True, False)]
    if not all(tries):
        raise UnsuitableError(
            _("Too few values are left in this column to split it. Blank fewer, or choose another.")
        )
    bests = [max(own, key=lambda each: each.split.gain) for own in tries]
    winner = int(bests[1].split.gain >= bests[0].split.gain)
    sweeps = [np.unique(np.linspace(0, len(own) - 1, SWEEP).astype(int)) for own in tries]
    shown = [
        None,
        *(tries[side][n] for side in (0, 1) for n in sweeps[side]),
        *[bests[winner]] * (1 + len(sparsity.SHARES)),
    ]
    verdict = len(shown) - len(sparsity.SHARES) - 1
    reached = [
        np.concatenate([[-1] * (1 + side * len(sweeps[0])), own, [own[-1]] * len(shown)])[
            : len(shown)
        ]
        for side, own in enumerate(sweeps)
    ]
    across = (
        Axis.around(data.features[0].name, data.X[:, 0])
        if not data.features[0].levels
        else rows.column_axis(data, 0)
    )
    across = replace(across, low=across.at(-0.16), high=across.at(1.16))
    steps = [
        _waiting(int(gaps.sum()), task.g[gaps].sum(), task.h[gaps].sum()),
        *(_trying(data, each) for each in shown[1:verdict] if each),
    ]
    steps += [
        _default(data, bests, winner),
        *sparsity.steps(len(gaps)),
    ]
    return Scene(
        {
            "rows": _rows(data, task.g, across, shown),
            "gains": _gains(across, tries, reached),
            "work": sparsity.plot(len(gaps), (np.arange(len(shown)) - verdict - 1).clip(-1)),
        },
        steps,
        layout=["rows work", "gains work"],
        widths=(2, 1),
        heights=(1.35, 1),
        opening=verdict,
        seconds=0.8,
        notes=data.notes,
        quiz=_quiz(data, bests[winner].split.gain),
    )


def _quiz(data: Dataset, learnt: float) -> Quiz:
    X = np.where(np.isnan(data.X), np.nanmean(data.X), data.X)
    stump = replace(SETTINGS, loss=data.loss, max_depth=1)
    filled = xgboost.step(xgboost.start(X, data.y, stump))[1].grown[0].gain[0]
    because = _(
        "With the mean filled in, the best split gains {filled}. With a default direction it gains "
        "{learnt}, the peak of the two curves."
    )
    return Quiz(
        _("Suppose that the gaps were filled with the mean. What would the best split gain?"),
        [_("Less than now"), _("The same as now"), _("More than now")],
        1 if np.isclose(filled, learnt, rtol=1e-5) else 2 * int(filled > learnt),
        because.format(filled=number(filled, 4), learnt=number(learnt, 4)),
    )


def _edge(across: Axis, threshold: float) -> float:
    return min(threshold, across.at(0.87))


def _rows(data: Dataset, g: Floats, across: Axis, shown: list[Cut | None]) -> Plot:
    x, gaps = data.X[:, 0], np.isnan(data.X[:, 0])
    height, scatter = (
        Axis.around(_("gradient g"), g, pad=0.1),
        np.random.default_rng(0).random((2, int(gaps.sum()))),
    )
    place = np.array(
        [ASIDE if each is None else LEFT if each.split.missing_left else RIGHT for each in shown]
    )
    shares = np.array(
        [0.3 + 0.4 * scatter[0], 0.015 + 0.085 * scatter[0], 0.9 + 0.085 * scatter[0]]
    )
    heights = np.array([[height.at(1.05 + 0.08 * s) for s in scatter[1]], g[gaps], g[gaps]])
    thresholds = np.array(
        [np.nan if each is None else _edge(across, each.split.threshold) for each in shown]
    )
    size, colours = rows.radius(data), ("rows-of-data", *SIDES)
    marks = [
        Boxes(
            [across.at(0), across.at(0.885)],
            height.low,
            [across.at(0.115), across.at(1)],
            height.high,
            fill=0.08,
            colour=SIDES,
            tone=[0, 1],
        ),
        Points(
            x[~gaps],
            g[~gaps],
            size=size,
            opacity=0.7,
            colour=colours,
            tone=ByStep(np.where(place[:, None] == ASIDE, 0, 1 + (x[~gaps] > thresholds[:, None]))),
            key=("", _("left"), _("right")),
        ),
        Points(
            ByStep(across.low + shares * (across.high - across.low), place),
            ByStep(heights, place),
            size=size + 0.5,
            hollow=True,
            colour=colours,
            tone=ByStep(place),
            key=_("missing"),
        ),
        Rule(x=ByStep(thresholds), opacity=ByStep(place > ASIDE)),
    ]
    return Plot(
        _("Missing rows have no place in the order"),
        replace(across, title=""),
        replace(height, high=height.at(1.18)),
        marks,
        gutter=7,
    )


def _gains(across: Axis, tries: list[list[Cut]], reached: list[Ints]) -> Plot:
    gains = [[each.split.gain for each in own] for own in tries]
    marks: list[Mark] = [
        Line(
            [_edge(across, each.split.threshold) for each in own],
            heights,
            upto=ByStep(upto),
            colour=colour,
            key=name,
        )
        for own, heights, upto, colour, name in zip(
            tries, gains, reached, SIDES, (_("missing go left"), _("missing go right")), strict=True
        )
    ]
    return Plot("", across, Axis.around(_("gain"), *gains, 0, pad=0.1), marks, gutter=7, height=170)


def _waiting(count: int, G: float, H: float) -> Step:
    caption = _(
        "The rows with no value wait aside; their sums are the node's totals less those of the "
        "rest."
    )
    return Step(
        _("The missing rows"),
        caption,
        _("missing rows: {count}, with G = {G} and H = {H}").format(
            count=count, G=number(G), H=number(H)
        ),
    )


def _trying(data: Dataset, option: Cut) -> Step:
    if option.split.missing_left:
        label, caption = (
            _("Trying left"),
            _("With every missing row on the left, “{question}” gains {gain}."),
        )
    else:
        label, caption = (
            _("Trying right"),
            _("With every missing row on the right, “{question}” gains {gain}."),
        )
    return Step(
        label,
        caption.format(question=ask(subjects(data), option.split), gain=number(option.split.gain)),
        cuts.arithmetic(option),
    )


def _default(data: Dataset, bests: list[Cut], winner: int) -> Step:
    if winner:
        caption = _(
            "“{question}” with the missing rows on the right gains most, so right becomes this "
            "node's default."
        )
    else:
        caption = _(
            "“{question}” with the missing rows on the left gains most, so left becomes this "
            "node's default."
        )
    sums = _("best gain with them on the left: {left}; on the right: {right}").format(
        left=number(bests[0].split.gain), right=number(bests[1].split.gain)
    )
    return Step(
        _("The default"), caption.format(question=ask(subjects(data), bests[winner].split)), sums
    )
