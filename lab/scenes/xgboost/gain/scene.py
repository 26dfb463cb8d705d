"""A threshold sweeps one sorted column, and each row's g and h cross from right to left."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting import xgboost
from algorithms.boosting.xgboost_settings import LEAST_GAIN
from algorithms.trees import gain as formulas
from lab.arithmetic import denoised, worked
from lab.data.dataset import Dataset
from lab.memory import remembered
from lab.scenes.xgboost import column as columns
from lab.scenes.xgboost import penalties, runs
from lab.scenes.xgboost.column import SETTINGS, SIDES, Column
from lab.stage import fresh, picks
from lab.stage.form import Form
from lab.stage.marks import Boxes, ByStep, Line, Points, Rule, Text
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene
from lab.stage.topic import Script, Topic
from lab.stage.trees import cuts
from lab.text import _, number

ROWS, BY_HAND = 24, 6


@dataclass(frozen=True)
class Options:
    column: int
    round: int
    settings: xgboost.Settings


def controls(form: Form) -> Options:
    fresh.rows(form, BY_HAND)
    column, reg_lambda = picks.column(form, ROWS), penalties.reg_lambda(form)
    which = form.whole("round", _("Round"), 1, 6, 1)
    gamma = penalties.gamma(form, _top_gain(form.data, column, which), (0, 0.3, 0.6, 0.9, 1.2), 0)
    return Options(column, which, replace(SETTINGS, reg_lambda=reg_lambda, gamma=gamma))


def topic() -> Topic:
    code = xgboost.derivatives, formulas.Rule.score, formulas.Rule.leaf
    return Topic(
        _("The gain"),
        _("Add up g and h on each side. Those four sums score a split, and set its leaves."),
        "four",
        Script(controls, build, code, contenders=lambda data, own: runs.sent(data, own.settings)),
    )


@remembered
def _top_gain(data: Dataset, column: int, which: int) -> float:
    seen = columns.of(data, column, ROWS, which, SETTINGS)
    return seen.gain(seen.best)


def build(data: Dataset, options: Options) -> Scene:
    seen = columns.of(data, options.column, ROWS, options.round, options.settings)
    reel = Reel(left=0, traced=-1, decided=False)
    _introduce(reel, seen)
    _sweep(reel, seen)
    _decide(reel, seen, options.settings)

    across = Axis(seen.data.features[0].name, 0.3, len(seen.x) + 0.7, ticks=_ticks(seen))
    note = _("The XGBoost library reports this gain. Its authors' paper halves it and subtracts γ.")
    return Scene(
        {
            "rows": _rows(seen, across, reel.each("left")),
            "curve": _curve(seen, across, reel, options.settings.gamma),
            "sums": _sums(seen, reel.each("left")),
        },
        reel.steps,
        layout=["rows sums", "curve sums"],
        widths=(1.9, 1),
        heights=(1.3, 1),
        opening=reel.opening,
        seconds=1.8 if len(seen.cuts) < 8 else 0.7,
        notes=[*seen.data.notes, note],
        quiz=_quiz(seen, options.settings, reel.opening),
        exercises=reel.exercises,
    )


def _introduce(reel: Reel, seen: Column) -> None:
    if seen.data.classes:
        sums = _("row {row}: g = p − y = {g}, and h = p(1 − p) = {h}")
    else:
        sums = _("row {row}: g = prediction − y = {g}, and h = {h}")
    reel.say(
        _("The rows"),
        _("Each row brings two numbers: the loss's slope g, and its curvature h."),
        sums.format(row=seen.data.rows[0], g=number(seen.g[0]), h=number(seen.h[0])),
    )


def _sweep(reel: Reel, seen: Column) -> None:
    caption = _("“{question}” puts {left} of the {rows} rows on the left, and gains {gain}.")
    for n, (left, cut) in enumerate(seen.cuts.items()):
        gain = number(seen.gain(left))
        reel.set(left=left, traced=n)
        _pose_gain(reel, seen, left)
        reel.say(
            _("Candidate {number} of {count}").format(number=n + 1, count=len(seen.cuts)),
            caption.format(question=seen.question(left), left=left, rows=len(seen.x), gain=gain),
            cuts.arithmetic(cut),
        )
        if left == seen.best:
            reel.open_here()


def _pose_gain(reel: Reel, seen: Column, left: int) -> None:
    cut = seen.cuts[left]
    GL, HL, GR, HR = denoised(cut.sums, np.abs(seen.g).sum() * np.array([1, 0, 1, 0]))
    question = _(
        "The next candidate has G = {GL} and H = {HL} on its left, and G = {GR} and H = {HR} on "
        "its right. With λ = {penalty}, what does it gain?"
    )
    reel.pose(
        question,
        _("G²/(H + λ) of the left + that of the right − that of the whole"),
        "{GL}²/({HL} + {penalty}) + {GR}²/({HR} + {penalty})"
        " − ({GL} + {GR})²/({HL} + {HR} + {penalty})",
        seen.gain(left),
        GL=GL,
        HL=HL,
        GR=GR,
        HR=HR,
        penalty=cut.rule.reg_lambda,
    )


def _decide(reel: Reel, seen: Column, settings: xgboost.Settings) -> None:
    GL, HL, GR, HR = seen.cuts[seen.best].sums
    gain, gamma, rate = seen.gain(seen.best), settings.gamma, settings.learning_rate

    def leaf(G: float, H: float) -> str:
        total = denoised(G, np.abs(seen.g).sum())
        value = rate * settings.rule.leaf(total, np.asarray(H))
        return worked("−{} × {} ÷ ({} + {})", rate, total, H, settings.reg_lambda, gives=value)

    if gain >= gamma and gain > LEAST_GAIN:
        verdict = _(
            "“{question}” gains the most, and no less than γ, the fee for a split, so the split is "
            "made."
        )
        leaves = _("Each leaf is −rate × G ÷ (H + λ), so a larger λ shrinks it towards 0.")
        sums = _("left: {left}      right: {right}").format(left=leaf(GL, HL), right=leaf(GR, HR))
    else:
        verdict = _("Even the best split, “{question}”, gains too little, so it is rejected.")
        leaves = _("The node stays a single leaf, worth −rate × G ÷ (H + λ).")
        sums = leaf(GL + GR, HL + HR)
    against = _("gain {gain} against γ = {gamma}").format(gain=number(gain), gamma=number(gamma))
    reel.set(left=seen.best, decided=True)
    reel.say(_("The verdict"), verdict.format(question=seen.question(seen.best)), against)
    reel.say(_("The leaves"), leaves, sums)


def _quiz(seen: Column, settings: xgboost.Settings, frame: int) -> Quiz:
    other = 10.0 if settings.reg_lambda < 10 else 1.0
    GL, HL, GR, HR = seen.cuts[seen.best].sums
    G, H = np.array([[GL, GR, GL + GR], [HL, HR, HL + HR]])
    now, then = (
        float(replace(settings.rule, reg_lambda=penalty).score(G, H) @ [1, 1, -1])
        for penalty in (settings.reg_lambda, other)
    )
    question = _("With the same four sums and λ = {other}, what would “{question}” gain?")
    because = _(
        "It gains {now} with λ = {penalty}, and {then} with λ = {other}: λ is added to every H in "
        "the line of arithmetic."
    )
    return Quiz(
        question.format(other=number(other), question=seen.question(seen.best)),
        [_("More than now"), _("Half to all of its gain"), _("Less than half")],
        0 if then > now else 1 + int(then < now / 2),
        because.format(
            now=number(now),
            penalty=number(settings.reg_lambda),
            then=number(then),
            other=number(other),
        ),
        before=frame,
        shown=frame,
    )


def _ticks(seen: Column) -> dict[float, str]:
    feature = seen.data.features[0]
    places = range(0, len(seen.x), len(seen.x) // 8 + 1)
    return {
        n + 1: feature.level(seen.x[n]) if feature.levels else number(seen.x[n]) for n in places
    }


def _rows(seen: Column, across: Axis, lefts: Ints) -> Plot:
    place = np.arange(1, len(seen.x) + 1)
    half = 0.4 * seen.h / seen.h.max()
    hover = {_("Row"): seen.data.rows, across.title: seen.x, "g": seen.g, "h": seen.h}
    marks = [
        Boxes(
            place - half,
            0,
            place + half,
            seen.g,
            colour=SIDES,
            tone=ByStep(place > lefts[:, None]),
            outline=1,
            key=(_("left"), _("right")),
            hover=hover,
        ),
        Rule(x=ByStep(lefts + 0.5), label=_("threshold")),
    ]
    title, up = _("Rows in order: height is g, width is h"), Axis.around("g", seen.g, 0, pad=0.12)
    return Plot(title, replace(across, title=""), up, marks, gutter=6)


def _curve(seen: Column, across: Axis, reel: Reel, gamma: float) -> Plot:
    x, gains = np.add(list(seen.cuts), 0.5), [seen.gain(left) for left in seen.cuts]
    peak = Points(seen.best + 0.5, max(gains), size=9, hollow=True, colour="model")
    label = ByStep(np.where(reel.each("decided"), _("best"), ""))
    marks = [
        Rule(y=gamma, colour="error", label="γ", opacity=gamma > 0),
        Line(x, gains, upto=reel.traced, dots=True, colour="model", hover={_("Gain"): gains}),
        replace(peak, opacity=reel.decided, label=label),
    ]
    up = Axis.around(_("gain"), gains, 0, gamma, pad=0.14)
    return Plot("", across, up, marks, gutter=6, height=170)


def _sums(seen: Column, lefts: Ints) -> Plot:
    G, H = (np.append(0, each.cumsum())[lefts] for each in (seen.g, seen.h))
    sums = np.column_stack([G, H, seen.g.sum() - G, seen.h.sum() - H]).round(9)
    heights = sums / np.tile([np.abs(sums[:, ::2]).max() or 1, seen.h.sum()], 2)
    x, beyond = np.array([0, 1, 2.4, 3.4]), heights + np.where(heights < 0, -0.09, 0.09)
    labels = [
        [f"{name} = {number(value)}" for name, value in zip("GHGH", row, strict=True)]
        for row in sums
    ]
    marks = [
        Boxes(
            x - 0.36,
            0,
            x + 0.36,
            ByStep(heights),
            colour=SIDES,
            tone=[0, 0, 1, 1],
            fill=[0.8, 0.3] * 2,
            outline=1,
        ),
        Text(x, ByStep(beyond), ByStep(labels), size=12, room=1.2),
        Text([0.5, 2.9], 1.33, [_("Left"), _("Right")], colour=SIDES, tone=[0, 1], size=15),
    ]
    return Plot(
        _("The sums on each side"), Axis.hidden(-0.65, 4.05), Axis.hidden(-1.2, 1.45), marks
    )
