"""A threshold sweeps one sorted column, and each row's g and h cross from right to left."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting import xgboost
from lab.data.dataset import Dataset
from lab.scenes.xgboost import column as columns
from lab.scenes.xgboost.column import SETTINGS, SIDES, Column
from lab.stage.marks import Boxes, ByStep, Line, Points, Rule, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.trees import cuts
from lab.text import _, number, operand

ROWS = 24


def top_gain(data: Dataset, column: int, number: int) -> float:
    return max(
        option.split.gain for option in columns.of(data, column, ROWS, number).options.values()
    )


def build(
    data: Dataset, column: int, number_of_round: int, reg_lambda: float, gamma: float
) -> Scene:
    settings = replace(SETTINGS, reg_lambda=reg_lambda)
    seen = columns.of(data, column, ROWS, number_of_round, settings)
    places, best = list(seen.options), seen.best() or 0
    lefts = np.array([0, *places, best, best])
    gains = [option.split.gain for option in seen.options.values()]
    across = Axis(seen.data.features[0].name, 0.3, len(seen.x) + 0.7, ticks=_ticks(seen))
    traced = np.minimum(np.arange(len(lefts)) - 1, len(places) - 1)
    decided = ByStep(np.arange(len(lefts)) > len(places))
    curve = [
        Rule(y=gamma, colour="error", label="γ", opacity=gamma > 0),
        Line(
            np.add(places, 0.5),
            gains,
            upto=ByStep(traced),
            dots=True,
            colour="model",
            hover={_("Gain"): gains},
        ),
        Points(
            best + 0.5,
            max(gains),
            size=9,
            hollow=True,
            colour="model",
            opacity=decided,
            label=ByStep(np.where(decided.values, _("best"), "")),
        ),
    ]
    note = _("This is the library's gain. The paper halves it and subtracts γ.")
    return Scene(
        {
            "rows": _rows(seen, across, lefts),
            "curve": Plot(
                "",
                across,
                Axis.around(_("gain"), gains, 0, gamma, pad=0.14),
                curve,
                gutter=6,
                height=170,
            ),
            "sums": _sums(seen, lefts),
        },
        [
            _opening(seen),
            *(_candidate(seen, left) for left in places),
            *_verdict(seen, best, gamma, settings),
        ],
        layout=["rows sums", "curve sums"],
        widths=(1.9, 1),
        heights=(1.3, 1),
        opening=places.index(best) + 1,
        seconds=1.8 if len(places) < 8 else 0.7,
        notes=[*seen.data.notes, note],
        quiz=_quiz(seen, best, settings),
    )


def _quiz(seen: Column, best: int, settings: xgboost.Settings) -> Quiz:
    other = 10.0 if settings.reg_lambda < 10 else 1.0
    GL, HL, GR, HR = seen.options[best].sums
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
        question.format(other=number(other), question=seen.question(best)),
        [_("More than now"), _("Half to all of its gain"), _("Less than half")],
        0 if then > now else 1 + int(then < now / 2),
        because.format(
            now=number(now),
            penalty=number(settings.reg_lambda),
            then=number(then),
            other=number(other),
        ),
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
    return Plot(
        _("Rows in order: height is g, width is h"),
        replace(across, title=""),
        Axis.around("g", seen.g, 0, pad=0.12),
        marks,
        gutter=6,
    )


def _sums(seen: Column, lefts: Ints) -> Plot:
    G, H = (np.append(0, each.cumsum())[lefts] for each in (seen.g, seen.h))
    sums = np.column_stack([G, H, seen.g.sum() - G, seen.h.sum() - H]).round(9)
    heights = sums / np.tile([np.abs(sums[:, ::2]).max() or 1, seen.h.sum()], 2)
    x, names = np.array([0, 1, 2.4, 3.4]), ["G", "H"] * 2
    labels = [
        [f"{name} = {number(value)}" for name, value in zip(names, row, strict=True)]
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
        Text(
            x,
            ByStep(heights + np.where(heights < 0, -0.09, 0.09)),
            ByStep(labels),
            size=12,
            room=1.2,
        ),
        Text([0.5, 2.9], 1.33, [_("Left"), _("Right")], colour=SIDES, tone=[0, 1], size=15),
    ]
    return Plot(
        _("The sums on each side"), Axis.hidden(-0.65, 4.05), Axis.hidden(-1.2, 1.45), marks
    )


def _opening(seen: Column) -> Step:
    if seen.data.classes:
        sums = _("row {row}: g = p − y = {g}, and h = p(1 − p) = {h}")
    else:
        sums = _("row {row}: g = prediction − y = {g}, and h = {h}")
    caption = _("Each row brings two numbers: the loss's slope g, and its curvature h.")
    return Step(
        _("The rows"),
        caption,
        sums.format(row=seen.data.rows[0], g=number(seen.g[0]), h=number(seen.h[0])),
    )


def _candidate(seen: Column, left: int) -> Step:
    option = seen.options[left]
    caption = _("“{question}” puts {left} of the {rows} rows on the left, and gains {gain}.")
    label = _("Candidate {number} of {count}").format(
        number=list(seen.options).index(left) + 1, count=len(seen.options)
    )
    words = caption.format(
        question=seen.question(left), left=left, rows=len(seen.x), gain=number(option.split.gain, 5)
    )
    return Step(label, words, cuts.arithmetic(option))


def _verdict(seen: Column, best: int, gamma: float, settings: xgboost.Settings) -> list[Step]:
    GL, HL, GR, HR = seen.options[best].sums
    gain = seen.options[best].split.gain
    kept = gain >= gamma and gain > xgboost.LEAST_GAIN

    def leaf(G: float, H: float) -> str:
        value = number(
            settings.learning_rate * settings.rule.leaf(np.asarray(G).round(9), np.asarray(H))
        )
        below = f"({number(H)} + {number(settings.reg_lambda)})"
        return f"−{settings.learning_rate} × {operand(round(G, 9))} ÷ {below} = {value}"

    if kept:
        verdict = _("“{question}” gains the most, and no less than γ, so the split is made.")
        leaves = _("Each leaf is −rate × G ÷ (H + λ), so a larger λ shrinks it towards 0.")
        sums = _("left: {left}      right: {right}").format(left=leaf(GL, HL), right=leaf(GR, HR))
    else:
        verdict = _("Even the best split, “{question}”, gains too little, so it is rejected.")
        leaves, sums = (
            _("The node stays a single leaf, worth −rate × G ÷ (H + λ)."),
            leaf(GL + GR, HL + HR),
        )
    against = _("gain {gain} against γ = {gamma}").format(gain=number(gain), gamma=number(gamma))
    return [
        Step(_("The verdict"), verdict.format(question=seen.question(best)), against),
        Step(_("The leaves"), leaves, sums),
    ]
