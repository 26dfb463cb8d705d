"""The tree grows level by level, and then one row answers its questions."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees.tree import Split
from lab.scenes.catboost.symmetric.run import SETTINGS, Grown
from lab.stage.reel import Reel
from lab.stage.scene import Step
from lab.stage.trees import drill
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import ask, subjects
from lab.text import _, number, operand


def timeline(seen: Grown, marked: list[list[tuple[Cut, str]]], row: int, curves: Floats) -> Reel:
    reel = Reel(answered=0)
    for level, picks in enumerate(marked):
        reel.set(reached=level + 1)
        reel.add(_level(seen, level, picks))
    reel.open_here()
    _bits(reel, seen, row)
    reel.add(_comparison(seen, curves))
    return reel


def _level(seen: Grown, level: int, picks: list[tuple[Cut, str]]) -> Step:
    split, depth = picks[-1][0].split, len(seen.tree.features)
    leaves = 2 * (seen.tree.apply(seen.state.X) >> (depth - level)) + (
        seen.state.X[:, split.feature] > split.threshold
    )
    G, n = np.bincount(leaves, seen.residuals), np.bincount(leaves)
    v = G / (n + SETTINGS.l2_leaf_reg)
    if len(picks) > 1:
        words = _("Your pick, “{question}”, has a cosine of {cosine}; the winner's is {best}.")
    elif level:
        words = _(
            "Each candidate is scored across all {nodes} nodes at once, and “{question}” wins the "
            "whole level."
        )
    else:
        words = _(
            "“{question}” has the largest cosine: its leaf values point most nearly the way of the "
            "residuals."
        )
    caption = words.format(
        question=ask(subjects(seen.canvas.train), split),
        nodes=2**level,
        cosine=number(split.gain),
        best=number(picks[0][0].split.gain),
    )
    terms = " + ".join(
        f"{operand(a, 2)} × {operand(b)}" for a, b in zip(v[n > 0][:2], G[n > 0], strict=False)
    ) + " + …" * bool((n > 0).sum() > 2)
    sums = _(
        "with v = G ÷ (n + λ) in each leaf, cosine = Σ vG ÷ (√Σ v²n × ‖residuals‖) = ({terms}) ÷ "
        "({length} × {norm}) = {cosine}"
    )
    return Step(
        _("Level {number} of {count}").format(number=level + 1, count=depth),
        caption,
        sums.format(
            terms=terms,
            length=number(np.sqrt(v**2 @ n)),
            norm=number(np.linalg.norm(seen.residuals)),
            cosine=number(split.gain),
        ),
    )


def _bits(reel: Reel, seen: Grown, row: int) -> None:
    data, tree = seen.canvas.train, seen.tree
    leaf, depth = int(tree.apply(seen.state.X)[row]), len(tree.features)
    bits = format(leaf, f"0{depth}b")
    for level, (feature, threshold) in enumerate(zip(tree.features, tree.thresholds, strict=True)):
        words = (
            _("Row {row} answers no to “{question}”, which is a 1.")
            if bits[level] == "1"
            else _("Row {row} answers yes to “{question}”, which is a 0.")
        )
        caption = words.format(
            row=data.rows[row], question=ask(subjects(data), Split(feature, threshold, 0))
        )
        sums = _("its value is {value}; the bits so far are {bits}").format(
            value=number(data.X[row, feature], 4),
            bits=bits[: level + 1] + "_" * (depth - level - 1),
        )
        reel.set(answered=level + 1)
        reel.say(_("Bit {number} of {count}").format(number=level + 1, count=depth), caption, sums)
    caption = _(
        "The bits are the leaf's index in a list, and its value, {value}, is added to {what}."
    ).format(value=number(tree.value[leaf]), what=drill.meaning(data, 0))
    powers = " + ".join(
        f"{bit} × {2**n}" for n, bit in zip(range(depth - 1, -1, -1), bits, strict=True)
    )
    reel.say(_("The leaf"), caption, _("{powers} = leaf {leaf}").format(powers=powers, leaf=leaf))


def _comparison(seen: Grown, curves: Floats) -> Step:
    depth, splits = len(seen.tree.features), len(seen.ordinary.splits())
    words = _(
        "To predict, the symmetric tree asks every row the same {depth} questions, with no "
        "branching; the ordinary one must choose among {splits}."
    )
    line = _(
        "after {rounds} rounds, training and held-out loss: symmetric {a} and {b}; ordinary {c} "
        "and {d}"
    )
    a, b, c, d = map(number, curves[..., -1].ravel())
    return Step(
        _("Compared"),
        words.format(depth=depth, splits=splits),
        line.format(rounds=SETTINGS.rounds, a=a, b=b, c=c, d=d),
    )
