"""A symmetric tree grows beside an ordinary one; then a row's answers turn into bits."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import catboost, xgboost
from algorithms.stepping import before_round
from algorithms.trees import histograms, levelwise
from algorithms.trees.gain import Rule
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import LEAF, Split, Tree
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.scenes import canvas as canvases
from lab.scenes import scoring
from lab.scenes.bowl import cost_name
from lab.scenes.canvas import SIGNS, Canvas
from lab.scenes.marks import RUN_COLOURS, ByStep, Line, Segments
from lab.scenes.scene import Axis, Plot, Scene, Step
from lab.scenes.trees import diagram, drill, options
from lab.scenes.trees.options import Option
from lab.scenes.trees.questions import ask, subjects
from lab.text import _, number, operand

ROWS = 1_500
SETTINGS = catboost.Settings(rounds=60, learning_rate=0.3, border_count=64, has_time=True)


@dataclass(frozen=True, eq=False)
class Grown:
    canvas: Canvas
    state: catboost.State
    residuals: Floats
    tree: SymmetricTree
    ordinary: Tree
    offers: list[list[Option]]  # by level


def grow(canvas: Canvas, depth: int, number_of_round: int) -> Grown:
    data = canvas.train
    state = before_round(
        catboost.start(data.X, data.y, replace(SETTINGS, depth=depth, loss=data.loss)),
        catboost.step,
        number_of_round,
    )
    residuals, bins, (tree,) = (
        -state.loss.gradient(state.y, state.scores),
        state.bins,
        catboost.step(state)[1].trees,
    )
    if not len(tree.features) or not residuals.any():
        raise UnsuitableError(_("No question tells these rows apart. Choose other columns."))
    ordinary, _ends = levelwise.grow(
        bins,
        np.arange(len(bins.codes)),
        histograms.paired(residuals, 1.0),
        Rule(SETTINGS.l2_leaf_reg, min_child_weight=0.5, min_gain=0),
        depth,
    )
    offers, score = [], catboost.scorer(state)
    for level in range(len(tree.features)):
        cosines = score(
            tree.apply(state.X) >> (len(tree.features) - level), level
        ).cosine() / np.linalg.norm(residuals)
        offers.append(
            [
                Option(
                    Split(int(f), bins.edges[f, cut], cosines[f, cut]),
                    float(np.mean(bins.codes[f] <= cut)),
                )
                for f, cut in np.argwhere(np.isfinite(bins.edges))
            ]
        )
    return Grown(canvas, state, residuals, tree, ordinary, offers)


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
    curves = _losses(canvas, depth)
    steps = (
        [_level(seen, level, picks[level]) for level in range(levels)]
        + _bits(seen, row)
        + [_comparison(seen, curves)]
    )
    shown = reached - 1
    return Scene(
        {
            "plane": _plane(
                _("Symmetric: click a row"), seen, unfolded, reached, row, answered >= 0
            ),
            "tree": _symmetric(seen, unfolded, reached, row, answered),
            "gains": options.plot(
                _("The level's candidates"),
                subjects(canvas.train),
                [seen.offers[n] for n in shown],
                [picks[n] for n in shown],
                _("cosine"),
                _("share of rows that go left"),
                from_worst=True,
            ),
            "other": _plane(_("Ordinary"), seen, seen.ordinary, reached, row, answered < 0),
            "ordinary": _ordinary(seen, reached),
            "losses": _loss_plot(curves, cost_name(data)),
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
    )


def _picks(seen: Grown, pick: tuple[int, int] | None) -> list[list[tuple[Option, str]]]:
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


def _plane(
    title: str, seen: Grown, tree: Tree, reached: Ints, row: int, followed: np.ndarray
) -> Plot:
    canvas, levels = seen.canvas, diagram.layout(tree)[2]
    boxes, cuts = {0: np.array([[canvas.x.low, canvas.y.low], [canvas.x.high, canvas.y.high]])}, []
    for node in tree.splits():
        feature, (left, right) = tree.feature[node], tree.children(node)
        at = np.clip(tree.threshold[node], *boxes[node][:, feature])
        line, boxes[left], boxes[right] = (boxes[node].copy() for _copy in range(3))
        line[:, feature] = boxes[left][1, feature] = boxes[right][0, feature] = at
        cuts.append(line.ravel())
    ends, tints = tree.route(seen.state.X), []
    for level in range(1, reached.max() + 1):
        stub = tree.without([node for node in tree.splits() if levels[node] >= level])
        means = np.array(
            [
                seen.residuals[ends[node]].sum() / (len(ends[node]) + SETTINGS.l2_leaf_reg)
                for node in sorted(ends)
            ]
        )
        tints.append(
            canvases.by_sign(
                stub.with_values(means).predict(canvas.grid), 2.5 * seen.residuals.std()
            )
        )
    x, y = canvas.places
    marks = [
        canvas.field(tints, SIGNS, reached - 1),
        canvas.rows(size=min(canvas.radius, 2.4), key=(), event="row"),
        Segments(
            *np.reshape(cuts, (-1, 4)).T,
            width=1.5,
            opacity=ByStep(levels[tree.splits()] < reached[:, None]),
        ),
        canvas.rings(8, ByStep(followed), x=x[row], y=y[row]),
    ]
    return canvas.plot(title, marks)


def _questions(seen: Grown, tree: Tree) -> list[str]:
    return [
        "" if tree.feature[n] == LEAF else ask(subjects(seen.canvas.train), tree.split(n))
        for n in range(len(tree.feature))
    ]


def _symmetric(seen: Grown, tree: Tree, reached: Ints, row: int, answered: Ints) -> Plot:
    levels, depth = diagram.layout(tree)[2], len(seen.tree.features)
    bits = [
        format(n - len(seen.tree.value) + 1, f"0{depth}b") if tree.feature[n] == LEAF else "?"
        for n in range(len(levels))
    ]
    path = diagram.path_of(tree, seen.state.X[row])
    picture = diagram.Diagram(
        tree,
        levels < reached[:, None],
        _questions(seen, tree),
        bits,
        focus=[path[n] if n else -1 for n in answered],
        goto=np.where(levels < depth, levels, 2 * depth),
        hover={_("Value"): tree.value},
    )
    return diagram.draw(_("One question for each level"), picture)


def _ordinary(seen: Grown, reached: Ints) -> Plot:
    tree = seen.ordinary
    asking = (diagram.layout(tree)[2] < reached[:, None]) & (tree.feature != LEAF)
    return diagram.draw(
        _("A question for each node"),
        diagram.Diagram(tree, asking, _questions(seen, tree), _("leaf"), depth=int(reached.max())),
    )


def _losses(canvas: Canvas, depth: int) -> Floats:
    data = canvas.train
    rival = xgboost.Settings(
        SETTINGS.rounds,
        SETTINGS.learning_rate,
        data.loss,
        depth,
        SETTINGS.l2_leaf_reg,
        min_child_weight=0,
        max_bin=SETTINGS.border_count + 1,
    )
    models = (
        catboost.fit(data.X, data.y, replace(SETTINGS, depth=depth, loss=data.loss)),
        xgboost.fit(data.X, data.y, rival),
    )
    return np.array([scoring.by_round(model, [data, canvas.test]) for model in models])


def _loss_plot(curves: Floats, name: str) -> Plot:
    rounds = np.arange(curves.shape[2])
    marks = [
        Line(rounds, own, colour=colour, dashed=bool(part), width=1.6, key="" if part else kind)
        for both, colour, kind in zip(
            curves, RUN_COLOURS[1:], (_("symmetric"), _("ordinary")), strict=False
        )
        for part, own in enumerate(both)
    ]
    return Plot(
        _("Loss"),
        Axis.counting(_("round (dashed: held out)"), rounds),
        Axis.around(name, curves.clip(curves.max() / 1e3), log=True),
        marks,
    )


def _level(seen: Grown, level: int, picks: list[tuple[Option, str]]) -> Step:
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
