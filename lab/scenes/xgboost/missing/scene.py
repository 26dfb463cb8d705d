"""Rows with a missing value try each side of a split, and the better side becomes the default."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints
from algorithms.boosting import xgboost
from algorithms.trees import exact
from lab.arithmetic import denoised
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.scenes.xgboost import runs
from lab.scenes.xgboost.column import SETTINGS, SIDES
from lab.scenes.xgboost.missing import sparsity
from lab.stage import picks, rows, scoring
from lab.stage.form import Form
from lab.stage.marks import Boxes, ByStep, Line, Points, Rule
from lab.stage.reel import Reel, evenly
from lab.stage.scene import Axis, Plot, Quiz, Scene
from lab.stage.topic import Script, Topic
from lab.stage.trees import cuts
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import ask, subjects
from lab.text import _, number, percent

ROWS, SWEEP = 200, 10
ASIDE, LEFT, RIGHT = range(3)


@dataclass(frozen=True)
class Options:
    column: int
    blank: float  # the share of its cells


def controls(form: Form) -> Options:
    gaps = np.isnan(picks.two_classes(form).X).mean(axis=0)
    (column,) = picks.columns(
        form, 1, np.flatnonzero((gaps > 0.05) & (gaps < 0.9)).tolist(), edit=ROWS
    )
    shares, usual = (0.0, 0.1, 0.25, 0.5, 0.75), 0.0 if gaps[column] > 0.05 else 0.25
    return Options(column, form.ladder("blank", _("Share of its cells to blank"), shares, usual))


def topic() -> Topic:
    code = exact.both_ways, sparsity.visits
    return Topic(
        _("Missing values"),
        _("XGBoost fills in nothing. Each split learns which way its missing rows should go."),
        "gappy",
        Script(controls, build, code, contenders=lambda data, _options: runs.sent(data, SETTINGS)),
    )


def _blanked(data: Dataset, options: Options) -> Dataset:
    data = sampled(data, ROWS)
    x = data.X[:, options.column]
    extra = np.random.default_rng(0).permutation(len(x)) < round(options.blank * len(x))
    # With a stand-in for each gap, `as_axes` does not say that it has filled them.
    whole = replace(data, X=np.where(np.isnan(x)[:, None], np.nanmin(x, initial=0), data.X))
    shown = as_axes(whole, [options.column], training=~np.isnan(x))
    if extra.any():
        note = _("A random {share} of the column is blanked for this scene.")
        shown = shown.noting(note.format(share=percent(options.blank)))
    return replace(shown, X=np.where((np.isnan(x) | extra)[:, None], np.nan, shown.X))


def build(data: Dataset, options: Options) -> Scene:
    data = _blanked(data, options)
    state, gaps = runs.start(data, SETTINGS), np.isnan(data.X[:, 0])
    if not gaps.any():
        raise UnsuitableError(_("This column has no missing cells. Blank some in the settings."))
    (drawn,) = xgboost.derivatives(state)
    found = runs.offered(state, drawn, np.arange(len(gaps)))
    found.sort(key=lambda cut: cut.split.threshold)
    tries = [[cut for cut in found if _side(cut) == side] for side in (LEFT, RIGHT)]
    if not all(tries):
        raise UnsuitableError(
            _("Too few values are left in this column to split it. Blank fewer, or choose another.")
        )

    reel = Reel(side=ASIDE, cut=np.nan, traced=(-1, -1), sparser=-1)
    _wait(reel, drawn.g[gaps], drawn.h[gaps])
    _sweep(reel, data, tries)
    best = _choose(reel, data, tries)
    sparsity.tell(reel, len(gaps))

    feature = data.features[0]
    across = rows.column_axis(data, 0) if feature.levels else Axis.around(feature.name, data.X)
    across = replace(across, low=across.at(-0.16), high=across.at(1.16))
    return Scene(
        {
            "rows": _rows(data, drawn.g, across, reel),
            "gains": _gains(across, tries, reel.each("traced")),
            "work": sparsity.plot(reel, len(gaps)),
        },
        reel.steps,
        layout=["rows work", "gains work"],
        widths=(2, 1),
        heights=(1.35, 1),
        opening=reel.opening,
        seconds=0.8,
        notes=data.notes,
        quiz=_quiz(data, best.split.gain, reel.opening),
    )


def _side(cut: Cut) -> int:
    return LEFT if cut.split.missing_left else RIGHT


def _wait(reel: Reel, g: Floats, h: Floats) -> None:
    caption = _(
        "The rows with no value wait aside; their sums are the node's totals less those of the "
        "rest."
    )
    sums = _("missing rows: {count}, with G = {G} and H = {H}").format(
        count=len(g), G=number(denoised(g.sum(), np.abs(g).sum())), H=number(h.sum())
    )
    reel.say(_("The missing rows"), caption, sums)


def _sweep(reel: Reel, data: Dataset, tries: list[list[Cut]]) -> None:
    words = [
        (_("Trying left"), _("With every missing row on the left, “{question}” gains {gain}.")),
        (_("Trying right"), _("With every missing row on the right, “{question}” gains {gain}.")),
    ]
    traced = [-1, -1]
    for curve, (label, caption) in enumerate(words):
        for n in evenly(len(tries[curve]), SWEEP):
            cut, traced[curve] = tries[curve][n], n
            question, gain = ask(subjects(data), cut.split), number(cut.split.gain)
            reel.set(side=_side(cut), cut=cut.split.threshold, traced=traced)
            reel.say(label, caption.format(question=question, gain=gain), cuts.arithmetic(cut))


def _choose(reel: Reel, data: Dataset, tries: list[list[Cut]]) -> Cut:
    left, right = (max(own, key=lambda cut: cut.split.gain) for own in tries)
    best = left if left.split.gain > right.split.gain else right
    if np.isclose(left.split.gain, right.split.gain, rtol=1e-9, atol=0):
        caption = _(
            "Both directions reach the same best gain, so either will do as this node's default. "
            "The picture shows “{question}”."
        )
    elif best is left:
        caption = _(
            "“{question}” with the missing rows on the left gains most, so left becomes this "
            "node's default."
        )
    else:
        caption = _(
            "“{question}” with the missing rows on the right gains most, so right becomes this "
            "node's default."
        )
    sums = _("best gain with them on the left: {left}; on the right: {right}").format(
        left=number(left.split.gain), right=number(right.split.gain)
    )
    reel.set(side=_side(best), cut=best.split.threshold)
    reel.say(_("The default"), caption.format(question=ask(subjects(data), best.split)), sums)
    reel.open_here()
    return best


def _quiz(data: Dataset, learnt: float, frame: int) -> Quiz:
    X = np.where(np.isnan(data.X), np.nanmean(data.X), data.X)
    state = runs.start(replace(data, X=X), replace(SETTINGS, max_depth=1))
    filled = xgboost.step(state)[1].grown[0].gain[0]
    because = _(
        "With the mean filled in, the best split gains {filled}. With a default direction it gains "
        "{learnt}, the peak of the two curves."
    )
    return Quiz(
        _("Suppose that the gaps were filled with the mean. What would the best split gain?"),
        [_("Less than now"), _("The same as now"), _("More than now")],
        scoring.order(filled, learnt, 1e-5, margin=1e-8),
        because.format(filled=number(filled, 4), learnt=number(learnt, 4)),
        shown=frame,
    )


def _edge(across: Axis, thresholds: ArrayLike) -> Floats:
    """“Present against missing” has its threshold far beyond the values."""
    return np.minimum(thresholds, across.at(0.87))


def _rows(data: Dataset, g: Floats, across: Axis, reel: Reel) -> Plot:
    x, gaps = data.X[:, 0], np.isnan(data.X[:, 0])
    place, thresholds = reel.each("side"), _edge(across, reel.each("cut"))
    up = Axis.around(_("gradient g"), g, pad=0.1)
    # Where the missing rows stand: aside, on the left, and on the right.
    wide, high = np.random.default_rng(0).random((2, int(gaps.sum())))
    shares = np.array([0.3 + 0.4 * wide, 0.015 + 0.085 * wide, 0.9 + 0.085 * wide])
    heights = np.array([[up.at(1.05 + 0.08 * share) for share in high], g[gaps], g[gaps]])
    size, colours = rows.radius(data), ("rows-of-data", *SIDES)
    starts, ends = [across.at(0), across.at(0.885)], [across.at(0.115), across.at(1)]
    marks = [
        Boxes(starts, up.low, ends, up.high, fill=0.08, colour=SIDES, tone=[0, 1]),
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
    title = _("Missing rows have no place in the order")
    return Plot(title, replace(across, title=""), replace(up, high=up.at(1.18)), marks, gutter=7)


def _gains(across: Axis, tries: list[list[Cut]], traced: Ints) -> Plot:
    places = [_edge(across, [cut.split.threshold for cut in own]) for own in tries]
    gains = [[cut.split.gain for cut in own] for own in tries]
    marks = [
        Line(places[n], gains[n], upto=ByStep(traced[:, n]), colour=SIDES[n], key=name)
        for n, name in enumerate((_("missing go left"), _("missing go right")))
    ]
    return Plot("", across, Axis.around(_("gain"), *gains, 0, pad=0.1), marks, gutter=7, height=170)
