"""A symmetric tree grows beside an ordinary one; then a row's answers turn into bits."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees.tree import Split
from lab.data.dataset import Dataset, sampled
from lab.scenes.catboost.symmetric.panels import by_level, by_node, loss_plot, plane
from lab.scenes.catboost.symmetric.run import ROWS, SETTINGS, Grown, grow, losses
from lab.stage import canvas as canvases
from lab.stage.scene import Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.stage.trees import cuts, drill
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import ask, subjects
from lab.text import _, number, operand


def build(data: Dataset, columns: tuple[int, ...], depth: int, choices: drill.Choices) -> Scene:
    canvas = canvases.of(sampled(data, ROWS), columns, hold_out=True, curve=False)
    seen = grow(canvas, depth, choices.round)
    levels, unfolded = len(seen.tree.features), seen.tree.unfolded()
    row = (
        choices.row
        if choices.row is not None and choices.row < len(canvas.train.y)
        else int(seen.tree.apply(seen.state.X).argmax())
    )
    reached = np.append(np.arange(levels) + 1, [levels] * (levels + 2))
    answered = np.append([0] * levels, [*range(1, levels + 1), levels, levels])
    picks = _picks(seen, choices.pick)
    curves = losses(canvas, depth)
    steps = (
        [_level(seen, level, picks[level]) for level in range(levels)]
        + _bits(seen, row)
        + [_comparison(seen, curves)]
    )
    shown = reached - 1
    return Scene(
        {
            "plane": plane(_("Symmetric: click a row"), seen, unfolded, reached, row),
            "tree": by_level(seen, unfolded, reached, row, answered),
            "gains": cuts.plot(
                _("The level's candidates"),
                subjects(canvas.train),
                [seen.offers[n] for n in shown],
                [picks[n] for n in shown],
                _("cosine"),
                _("share of rows that go left"),
                from_worst=True,
            ),
            "other": plane(_("Ordinary"), seen, seen.ordinary, reached),
            "ordinary": by_node(seen, reached),
            "losses": loss_plot(curves, cost_name(data)),
        },
        steps,
        layout=["plane tree gains", "other ordinary losses"],
        widths=(0.95, 1.5, 0.95),
        opening=levels - 1,
        seconds=2.2,
        notes=[
            _("G is the sum of a leaf's n residuals, and λ = {penalty:g}.").format(
                penalty=SETTINGS.l2_leaf_reg
            ),
            *canvas.train.notes,
        ],
        quiz=_quiz(seen),
    )


def _quiz(seen: Grown) -> Quiz:
    leaves, used = len(seen.tree.value), len(np.unique(seen.tree.apply(seen.state.X)))
    question = _(
        "Every node on a level must ask the same question. How many of the tree's {leaves} leaves "
        "are left with no training row?"
    )
    because = _(
        "Training rows reach {used} of the {leaves} leaves. At the last level, count the cells of "
        "the symmetric map that hold rows."
    )
    return Quiz(
        question.format(leaves=leaves),
        [_("None of them"), _("Some, up to a quarter"), _("More than a quarter")],
        (used < leaves) + (used < 0.75 * leaves),
        because.format(used=used, leaves=leaves),
    )


def _picks(seen: Grown, pick: tuple[int, int] | None) -> list[list[tuple[Cut, str]]]:
    about, picks = subjects(seen.canvas.train), []
    for level, offers in enumerate(seen.offers):
        best = next(
            each
            for each in offers
            if each.split[:2] == (seen.tree.features[level], seen.tree.thresholds[level])
        )
        mine = (
            [(offers[pick[1]], _("your pick"))]
            if pick and pick[0] == level and pick[1] < len(offers)
            else []
        )
        picks.append([(best, ask(about, best.split)), *mine])
    return picks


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


def _bits(seen: Grown, row: int) -> list[Step]:
    data, tree, steps = seen.canvas.train, seen.tree, []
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
        steps.append(
            Step(_("Bit {number} of {count}").format(number=level + 1, count=depth), caption, sums)
        )
    caption = _(
        "The bits are the leaf's index in a list, and its value, {value}, is added to {what}."
    ).format(value=number(tree.value[leaf]), what=drill.meaning(data, 0))
    powers = " + ".join(
        f"{bit} × {2**n}" for n, bit in zip(range(depth - 1, -1, -1), bits, strict=True)
    )
    return [
        *steps,
        Step(_("The leaf"), caption, _("{powers} = leaf {leaf}").format(powers=powers, leaf=leaf)),
    ]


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
