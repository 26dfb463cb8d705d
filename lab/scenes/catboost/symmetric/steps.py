"""The tree grows level by level, and then one row answers its questions."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees.tree import Split
from lab.arithmetic import denoised, terms, worked
from lab.scenes.catboost.symmetric.run import SETTINGS, Grown
from lab.stage.reel import Reel
from lab.stage.scene import Step
from lab.stage.trees import drill
from lab.stage.trees.questions import ask
from lab.stage.trees.verdicts import Verdict
from lab.text import _, number


def timeline(seen: Grown, levels: list[Verdict], row: int, curves: Floats) -> Reel:
    reel = Reel(answered=0)
    for level, found in enumerate(levels):
        reel.set(reached=level + 1)
        reel.add(_level(seen, level, found))
    reel.open_here()
    _bits(reel, seen, row)
    reel.add(_comparison(seen, curves))
    return reel


def _level(seen: Grown, level: int, found: Verdict) -> Step:
    split, depth = (found.picked or found.made or found.best).split, len(seen.tree.features)
    leaves = 2 * (seen.tree.apply(seen.state.X) >> (depth - level)) + (
        seen.state.X[:, split.feature] > split.threshold
    )
    n = np.bincount(leaves)
    G = denoised(np.bincount(leaves, seen.residuals), np.bincount(leaves, np.abs(seen.residuals)))
    v = G / (n + SETTINGS.l2_leaf_reg)
    if found.picked:
        words = _("Your pick, “{question}”, has a cosine of {cosine}; the winner's is {best}.")
    elif found.yours:
        words = _("You chose “{question}”, with a cosine of {cosine}; the best has {best}.")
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
        question=ask(seen.about, split),
        nodes=2**level,
        cosine=number(split.gain),
        best=number(found.best.split.gain),
    )
    # Beyond two leaves, their terms are added up first.
    products = np.column_stack([v, G])[n > 0].ravel() if (n > 0).sum() == 2 else [v @ G]
    above = f"({terms('{} × {}', 2)})" if len(products) > 1 else "{}"
    lengths = np.sqrt(v**2 @ n), np.linalg.norm(seen.residuals)
    sums = (
        worked(above + " ÷ ({} × {})", *products, *lengths, gives=split.gain) if lengths[0] else "0"
    )
    line = _("with v = G ÷ (n + λ) in each leaf, cosine = Σ vG ÷ (√Σ v²n × ‖residuals‖) = {sum}")
    label = _("Level {number} of {count}").format(number=level + 1, count=depth)
    return Step(label, caption, line.format(sum=sums))


def _value(seen: Grown, row: int, feature: int) -> str:
    """As the table has it, unless the question is about a statistic."""
    part = seen.state.columns.parts[feature]
    if part.lookup is not None:
        return number(seen.state.X[row, feature], 4)
    return seen.data.features[part.source].show(seen.data.X[row, part.source])


def _bits(reel: Reel, seen: Grown, row: int) -> None:
    data, tree = seen.data, seen.tree
    leaf, depth = int(tree.apply(seen.state.X)[row]), len(tree.features)
    bits = format(leaf, f"0{depth}b")
    for level, (feature, threshold) in enumerate(zip(tree.features, tree.thresholds, strict=True)):
        words = (
            _("Row {row} answers no to “{question}”, which is a 1.")
            if bits[level] == "1"
            else _("Row {row} answers yes to “{question}”, which is a 0.")
        )
        caption = words.format(
            row=data.rows[row], question=ask(seen.about, Split(feature, threshold, 0))
        )
        sums = _("its value is {value}; the bits so far are {bits}").format(
            value=_value(seen, row, feature),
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
    a, b, c, d = map(number, curves[:2, :, -1].ravel())
    return Step(
        _("Compared"),
        words.format(depth=depth, splits=splits),
        line.format(rounds=SETTINGS.rounds, a=a, b=b, c=c, d=d),
    )
