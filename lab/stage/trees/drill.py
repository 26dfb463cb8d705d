"""One tree, down to its arithmetic: a step for each split, each pruning and each leaf."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees.gain import Rule
from algorithms.trees.tree import LEAF, Tree
from lab.data.axes import narrowed
from lab.data.dataset import SCENE_ROWS, Dataset, sampled
from lab.stage.marks import ByStep, Numbers, Words
from lab.stage.reel import Reel
from lab.stage.scene import Plot, Scene, Step
from lab.stage.trees import cuts, diagram
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import Subject, ask, asked
from lab.text import _, ngettext, number

WIDTH = 60  # encoded columns; the drill-down uses the most informative that fit


@dataclass(frozen=True)
class Choices:
    """What the reader has asked to see."""

    round: int = 1
    output: int = 0  # the class whose tree it is
    row: int | None = None  # by its number in the table
    pick: tuple[int, int] | None = None  # a step, and a candidate of that step


@dataclass(frozen=True, eq=False)
class Inspection:
    """A grown tree, and what it was grown from."""

    data: Dataset
    X: Floats
    subjects: Sequence[Subject]
    tree: Tree  # before pruning
    g: Floats
    h: Floats
    rule: Rule
    options: Callable[[Ints], list[Cut]]  # for a node with these rows
    leaf_sum: Callable[[Ints], str]  # a leaf's arithmetic, up to its last equals sign
    pruned: Sequence[int] = ()
    gamma: float = 0.0
    covers: bool = False  # show each node's Hessian sum, and where missing values go


def affordable(data: Dataset, rows: int = SCENE_ROWS) -> Dataset:
    """Few enough columns to draw, and fewer rows when each round grows many trees."""
    return sampled(narrowed(data, WIDTH), rows * 3 // max(len(data.classes), 3))


def build(seen: Inspection, choices: Choices) -> Scene:
    panels, steps, notes = parts(seen, choices)
    return Scene(
        panels,
        steps,
        ["tree gains"],
        widths=(1.9, 1),
        opening=min(2, len(seen.tree.splits())),
        seconds=1.8,
        notes=notes,
    )


def parts(seen: Inspection, choices: Choices) -> tuple[dict[str, Plot], list[Step], list[str]]:
    tree, rows, final = seen.tree, seen.tree.route(seen.X), seen.tree.without(seen.pruned)
    leaves = sorted(final.leaves(), key=diagram.layout(tree)[0].__getitem__)
    offered = {node: seen.options(rows[node]) for node in {*tree.splits(), *leaves}}
    best = {node: _winner(seen, node, own) for node, own in offered.items()}
    asking, settled = np.zeros(len(rows), dtype=bool), tree.feature == LEAF
    reel, marked = Reel(), []

    def visit(node: int, told: Step) -> None:
        rings = []
        if top := best[node]:
            rings.append((top, ask(seen.subjects, top.split) if asking[node] else _("not taken")))
            step, item = choices.pick or (-1, -1)
            if step == len(reel.steps) and item < len(offered[node]):
                told = _pick(seen, offered[node][item], top, told.label)
                rings.append((offered[node][item], _("your pick")))
        settled[node] = True
        marked.append(rings)
        reel.set(focus=node, asking=asking, settled=settled)
        reel.add(told)

    for n, node in enumerate(tree.splits()):
        asking[node] = True
        visit(node, _split(seen, node, rows[node], best[node], n))
    for node in seen.pruned:
        asking[node] = False
        visit(node, _pruning(seen, node))
    for node in leaves:
        visit(node, _leaf(seen, node, rows[node], choices.output, leaves))

    path, notes = _followed(seen, final, choices.row)
    title = _("Round {round}'s tree: click a node").format(round=choices.round)
    across = _("share of the node that goes left")
    if seen.covers:
        across = _("share of the node's cover that goes left")
    shown = [offered[node] for node in reel.each("focus")]
    gains = cuts.plot(_("Candidates: click one"), seen.subjects, shown, marked, _("gain"), across)
    panels = {"tree": diagram.draw(title, _diagram(seen, rows, reel, path)), "gains": gains}
    if len(seen.X) * seen.X.shape[1] > cuts.MOST:
        notes.append(_("Where candidates crowd, only the best of each stretch is drawn."))
    return panels, reel.steps, [*seen.data.notes, *notes]


def _winner(seen: Inspection, node: int, offered: list[Cut]) -> Cut | None:
    """Among ties, the one that the tree took."""
    own = [option for option in offered if option.split.feature == seen.tree.feature[node]]
    best = max(own or offered, key=lambda option: option.split.gain, default=None)
    return best._replace(split=seen.tree.split(node)) if best and own else best


def _diagram(
    seen: Inspection, rows: dict[int, Ints], reel: Reel, path: list[int]
) -> diagram.Diagram:
    tree, nodes, questions = seen.tree, range(len(rows)), asked(seen.subjects, seen.tree)
    asking, focus = reel.each("asking"), reel.each("focus").tolist()
    levels, parents = diagram.layout(tree)[2:]
    values = [f"{'+' * bool(value > 0)}{number(value, 2)}" for value in tree.value]
    covers = [seen.h[rows[n]].sum() for n in nodes]
    sizes = [
        _("cover {cover}").format(cover=number(covers[n])) if seen.covers else _count(rows[n])
        for n in nodes
    ]
    gains = [
        _("gain {gain} · {size}").format(gain=number(tree.gain[n]), size=sizes[n]) for n in nodes
    ]
    hover: dict[str, Numbers | Words] = {
        _("Question"): [question or "–" for question in questions],
        _("Rows"): [len(rows[n]) for n in nodes],
    }
    if seen.covers:
        hover[_("Cover")] = covers
    return diagram.Diagram(
        tree,
        asking,
        questions,
        idle=ByStep(np.where(reel.each("settled"), values, "?")),
        details=ByStep(np.where(asking, gains, sizes)),
        focus=focus,
        spreads=diagram.spreads(-seen.g, rows) if levels.max() < 5 else None,
        path=path,
        defaults=seen.covers,
        goto=np.array([focus.index(n if n in focus else parents[n]) for n in nodes]),
        hover=hover,
    )


def _count(rows: Ints) -> str:
    return ngettext("{count} row", "{count:,} rows", len(rows)).format(count=len(rows))


def _split(seen: Inspection, node: int, rows: Ints, best: Cut | None, step: int) -> Step:
    caption = _("Of all the ways to split these {rows}, “{question}” gains the most.")
    label = _("Split {number} of {count}").format(number=step + 1, count=len(seen.tree.splits()))
    sums = cuts.arithmetic(best, seen.rule) if best else f"{number(seen.tree.gain[node])}"
    return Step(
        label,
        caption.format(rows=_count(rows), question=ask(seen.subjects, seen.tree.split(node))),
        sums,
    )


def _pick(seen: Inspection, picked: Cut, best: Cut, label: str) -> Step:
    caption = _("Your pick, “{question}”, gains {gain}; the best gains {best}.")
    words = caption.format(
        question=ask(seen.subjects, picked.split),
        gain=number(picked.split.gain),
        best=number(best.split.gain),
    )
    return Step(label, words, cuts.arithmetic(picked, seen.rule))


def _pruning(seen: Inspection, node: int) -> Step:
    caption = _("“{question}” gains less than γ and has only leaves below it, so it is pruned.")
    sums = _("gain {gain} < γ = {gamma}").format(
        gain=number(seen.tree.gain[node]), gamma=number(seen.gamma)
    )
    return Step(
        _("Pruning"), caption.format(question=ask(seen.subjects, seen.tree.split(node))), sums
    )


def meaning(data: Dataset, output: int) -> str:
    """What a leaf's value is added to."""
    if not data.classes:
        return _("the predicted {target}").format(target=data.target)
    if len(data.classes) == 2:
        return _("the log-odds of “{name}”").format(name=data.classes[1])
    return _("the score of “{name}”").format(name=data.classes[output])


def _leaf(seen: Inspection, node: int, rows: Ints, output: int, leaves: list[int]) -> Step:
    value = number(seen.tree.value[node])
    caption = _("This leaf holds {rows}, and adds {value} to {what} for any row that reaches it.")
    label = _("Leaf {number} of {count}").format(number=leaves.index(node) + 1, count=len(leaves))
    return Step(
        label,
        caption.format(rows=_count(rows), value=value, what=meaning(seen.data, output)),
        f"{seen.leaf_sum(rows)} = {value}",
    )


def _followed(seen: Inspection, tree: Tree, row: int | None) -> tuple[list[int], list[str]]:
    if row is None:
        return [], []
    if row not in seen.data.rows:
        return [], [_("Row {row} is not among the training rows.").format(row=row)]
    path = diagram.path_of(tree, seen.X[seen.data.rows == row][0])
    return path, [
        _("Row {row} ends in the leaf worth {value}.").format(
            row=row, value=number(tree.value[path[-1]])
        )
    ]
