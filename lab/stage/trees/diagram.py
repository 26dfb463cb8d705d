"""A tree as boxes and branches, appearing split by split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.trees.tree import LEAF, Tree
from lab.stage.marks import Boxes, ByStep, Mark, Numbers, Segments, Text, Words
from lab.stage.scene import Axis, Plot
from lab.text import _

BARS = 9
HEIGHT = 0.66  # of a box, in levels
WIDEST = 0.4  # of a box, as a share of the diagram


@dataclass(frozen=True, eq=False)
class Diagram:
    """Everything is by node. `asking` is by step and node: whether it shows its question yet."""

    tree: Tree
    asking: Bools
    questions: Sequence[str]
    idle: Words  # what a node says while it asks nothing
    details: Words = ""
    focus: Sequence[int] = ()  # the node that each step is about, or −1
    spreads: Floats | None = None  # a small histogram for each node
    path: Sequence[int] = ()  # of the row being followed
    defaults: bool = False  # mark the branch that missing values take
    goto: Ints | None = None
    hover: Mapping[str, Numbers | Words] = field(default_factory=dict)
    depth: int = 0  # levels to leave room for, at least


def layout(tree: Tree) -> tuple[Floats, Floats, Ints, Ints]:
    """Each node's centre and span across, its level and its parent. Leaves share the width."""
    size = len(tree.feature)
    leaves, first = np.ones(size), np.zeros(size)
    levels, parents = np.zeros(size, dtype=np.intp), np.zeros(size, dtype=np.intp)
    for node in reversed(tree.splits()):
        leaves[node] = leaves[list(tree.children(node))].sum()
    for node in tree.splits():
        left, right = tree.children(node)
        first[left], first[right] = first[node], first[node] + leaves[left]
        levels[[left, right]], parents[[left, right]] = levels[node] + 1, node
    return (first + leaves / 2) / leaves[0], leaves / leaves[0], levels, parents


def draw(title: Words, diagram: Diagram) -> Plot:
    tree, asking = diagram.tree, diagram.asking
    x, span, level, parent = layout(tree)
    nodes, top, width = np.arange(len(x)), -level.astype(float), np.minimum(span * 0.94, WIDEST)
    visible = asking[:, parent] | (nodes == 0)
    seen = ByStep(visible)
    focused = nodes == np.array(diagram.focus or [-1] * len(asking))[:, None]
    followed = np.isin(nodes, diagram.path)
    idle = np.asarray(diagram.idle.values if isinstance(diagram.idle, ByStep) else diagram.idle)
    branch, drawn = nodes > 0, ByStep(visible & (nodes > 0))
    ends = x[parent], top[parent] - HEIGHT, x, top
    marks: list[Mark] = [
        Segments(
            *ends,
            opacity=drawn,
            colour=("muted", "error"),
            tone=followed,
            width=np.where(followed, 3, 1),
            key=("", _("the row's path") if diagram.path else ""),
        ),
        Boxes(
            x - width / 2,
            top - HEIGHT,
            x + width / 2,
            top,
            opacity=seen,
            fill=ByStep(np.where(focused, 0.2, 0.05)),
            outline=ByStep(np.where(focused, 2.5, 0.8)),
            colour="model",
            goto=diagram.goto,
            hover=diagram.hover,
        ),
    ]
    if diagram.defaults:
        takes = branch & ((tree.left[parent] == nodes) == tree.missing_left[parent])
        marks.append(
            Segments(
                *ends,
                opacity=ByStep(visible & takes),
                colour="held",
                width=1.8,
                arrow=True,
                key=_("missing values go this way"),
            )
        )
    detailed = isinstance(diagram.details, ByStep) or len(diagram.details)
    lines = [0.3, 0.7] if detailed else [0.5]
    if diagram.spreads is not None:
        marks.append(_spreads(diagram.spreads, x, top, width, visible))
        lines = [0.17, 0.43]
    words = ByStep(np.where(asking, diagram.questions, idle))
    first = Text(x, top - HEIGHT * lines[0], words, opacity=seen, size=12, rim=False, room=width)
    marks.append(first)
    if len(lines) > 1:
        second = replace(first, y=top - HEIGHT * lines[1], label=diagram.details)
        marks.append(replace(second, size=11, bold=False, colour="muted"))
    if tree.feature[0] != LEAF:
        answers = Text((x[1:3] + x[0]) / 2, -(1 + HEIGHT) / 2, [_("yes"), _("no")], size=11)
        marks.append(replace(answers, opacity=ByStep(asking[:, 0]), colour="muted"))
    bottom = max(level.max(), diagram.depth, 2) + HEIGHT
    return Plot(
        title, Axis.hidden(), Axis.hidden(-bottom - 0.03, 0.03), marks, height=int(60 + 70 * bottom)
    )


def _spreads(counts: Floats, x: Floats, top: Floats, width: Floats, visible: Bools) -> Boxes:
    step = width[:, None] * 0.9 / BARS
    left = x[:, None] + step * (np.arange(BARS) - BARS / 2)
    base = np.repeat(top - HEIGHT * 0.97, BARS)
    tall = 0.36 * HEIGHT * counts / counts.max(axis=1, keepdims=True).clip(1)
    return Boxes(
        left.ravel(),
        base,
        (left + step * 0.85).ravel(),
        base + tall.ravel(),
        opacity=ByStep(visible.repeat(BARS, axis=1)),
        colour=("low", "rows-of-data", "high"),
        tone=np.tile(np.sign(np.arange(BARS) - BARS // 2) + 1, len(x)),
        key=(_("residuals below 0"), "", _("above 0")),
    )


def spreads(residuals: Floats, rows: Mapping[int, Ints]) -> Floats:
    """Each node's residuals in the same few bins, centred on 0."""
    reach = np.quantile(np.abs(residuals), 0.95) or 1.0
    bins = (BARS * (residuals / reach + 1) / 2).clip(0, BARS - 1).astype(int)
    return np.array(
        [np.bincount(bins[rows[node]], minlength=BARS) for node in sorted(rows)], dtype=float
    )


def growing(tree: Tree, made: Sequence[int] | Ints) -> Bools:
    """`asking` for steps by which these numbers of splits have been made."""
    order = np.full(len(tree.feature), np.inf)
    order[tree.splits()] = np.arange(len(tree.splits()))
    return np.asarray(order < np.array(made)[:, None])


def path_of(tree: Tree, row: Floats) -> list[int]:
    return [node for node, rows in tree.route(row[None]).items() if len(rows)]
