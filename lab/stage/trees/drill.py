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
from lab.stage.scene import Plot, Scene, Step
from lab.stage.trees import cuts, diagram
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import Subject, ask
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
    tree, rows, splits = seen.tree, seen.tree.route(seen.X), seen.tree.splits()
    final = tree.without(seen.pruned)
    leaves = sorted(final.leaves(), key=diagram.layout(tree)[0].__getitem__)
    focus = [*splits, *seen.pruned, *leaves]
    offered = {node: seen.options(rows[node]) for node in set(focus)}
    asking = diagram.growing(tree, np.minimum(np.arange(len(focus)) + 1, len(splits)))
    steps, marked = [], []
    for step, node in enumerate(focus):
        best = _winner(seen, node, offered[node])
        if step < len(splits):
            told = _split(seen, node, rows[node], best, step)
        elif step < len(splits) + len(seen.pruned):
            asking[step:, node] = False
            told = _pruning(seen, node)
        else:
            told = _leaf(seen, node, rows[node], choices.output, leaves)
        picks = (
            [(best, ask(seen.subjects, best.split) if step < len(splits) else _("not taken"))]
            if best
            else []
        )
        if choices.pick and choices.pick[0] == step and choices.pick[1] < len(offered[node]):
            picked = offered[node][choices.pick[1]]
            told, picks = (
                _pick(seen, picked, picks[0][0], told.label),
                [*picks, (picked, _("your pick"))],
            )
        steps.append(told)
        marked.append(picks)
    path, notes = _followed(seen, final, choices.row)
    title = _("Round {round}'s tree: click a node").format(round=choices.round)
    across = (
        _("share of the node's cover that goes left")
        if seen.covers
        else _("share of the node that goes left")
    )
    panels = {
        "tree": diagram.draw(title, _diagram(seen, rows, asking, focus, path)),
        "gains": cuts.plot(
            _("Candidates: click one"),
            seen.subjects,
            [offered[node] for node in focus],
            marked,
            _("gain"),
            across,
        ),
    }
    if len(seen.X) * seen.X.shape[1] > cuts.MOST:
        notes.append(_("Where candidates crowd, only the best of each stretch is drawn."))
    return panels, steps, [*seen.data.notes, *notes]


def _winner(seen: Inspection, node: int, offered: list[Cut]) -> Cut | None:
    """Among ties, the one that the tree took."""
    own = [option for option in offered if option.split.feature == seen.tree.feature[node]]
    best = max(own or offered, key=lambda option: option.split.gain, default=None)
    return best._replace(split=seen.tree.split(node)) if best and own else best


def _diagram(
    seen: Inspection, rows: dict[int, Ints], asking: np.ndarray, focus: list[int], path: list[int]
) -> diagram.Diagram:
    tree, nodes = seen.tree, range(len(rows))
    questions = [
        "" if tree.feature[n] == LEAF else ask(seen.subjects, tree.split(n)) for n in nodes
    ]
    values = [f"{'+' * bool(value > 0)}{number(value, 2)}" for value in tree.value]
    done = np.array(
        [
            [n in focus[: step + 1] or tree.feature[n] == LEAF for n in nodes]
            for step in range(len(focus))
        ]
    )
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
        _("Cover"): covers,
    }
    if not seen.covers:
        del hover[_("Cover")]
    return diagram.Diagram(
        tree,
        asking,
        questions,
        idle=ByStep(np.where(done, values, "?")),
        details=ByStep(np.where(asking, gains, sizes)),
        focus=focus,
        spreads=diagram.spreads(-seen.g, rows) if diagram.layout(tree)[2].max() < 5 else None,
        path=path,
        defaults=seen.covers,
        goto=np.array(
            [
                focus.index(n) if n in focus else focus.index(diagram.layout(tree)[3][n])
                for n in nodes
            ]
        ),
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
