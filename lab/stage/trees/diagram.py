"""A tree of any size as cards and branches, whole or appearing split by split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Bools, Floats, Ints
from algorithms.trees.tree import LEAF, Tree
from lab.stage.marks import Boxes, ByStep, Line, Mark, Numbers, Points, Words
from lab.stage.trees.panels import Branches
from lab.text import _, ngettext, number

BARS = 9
NEVER = 2**16 - 1  # a step


@dataclass(frozen=True, eq=False)
class Diagram:
    """All but `gappy` is by node. `asking` is by step too: whether it shows its question yet."""

    tree: Tree
    asking: Bools
    questions: Sequence[str]
    idle: str | Sequence[str]  # what a node says while it asks nothing
    details: str | Sequence[str] = ""  # under a question
    focus: Sequence[int] = ()  # the node that each step is about, or −1
    spreads: Floats | None = None  # a small histogram for each node
    path: Sequence[int] = ()  # of the row being followed
    gappy: Bools | None = None  # by column: mark the branch that its missing values take
    goto: Ints | None = None  # the step that a click jumps to
    hover: Mapping[str, Numbers | Words] = field(default_factory=dict)
    depth: int = 0  # levels to leave room for, at least
    sizes: str | Sequence[str] = ""  # under any label
    rows: ArrayLike | None = None  # the widths of branches; by default the tree's cover
    signed: bool = False  # colour each leaf by the sign of its value
    marked: Sequence[int] = ()  # nodes that stand out
    waiting: str = ""  # in place of `idle`, for a node that is yet to be split
    event: str | None = None  # what Python hears when a node is clicked

    @property
    def routes_gaps(self) -> Bools:
        asks = self.tree.feature != LEAF
        return np.asarray(asks & (self.gappy is not None and self.gappy[self.tree.feature]))


def whole(
    tree: Tree, questions: Sequence[str], leaves: Sequence[str] = (), rows: ArrayLike | None = None
) -> Diagram:
    """A finished tree. Leaves say their values, unless given other words."""
    asks, said = tree.feature != LEAF, list(leaves) or values(tree)
    hover: dict[str, Numbers | Words] = {
        _("Question"): list(questions),
        _("Value"): np.where(asks, "", said).tolist() if leaves else _at_leaves(tree),
    }
    if rows is not None:
        hover[_("Rows")] = rows
    elif tree.cover is not None:
        hover[_("Cover")] = tree.cover
    sizes = "" if rows is None else [count(int(own)) for own in np.asarray(rows)]
    return Diagram(
        tree, asks[None], questions, said, hover=hover, sizes=sizes, rows=rows, signed=not leaves
    )


def _at_leaves(tree: Tree) -> Floats:
    return np.where(tree.feature == LEAF, tree.value, np.nan)


def values(tree: Tree) -> list[str]:
    return [f"{'+' * bool(value > 0)}{number(value)}" for value in tree.value]


def count(rows: int) -> str:
    return ngettext("{count} row", "{count:,} rows", rows).format(count=rows)


def levels(tree: Tree) -> Ints:
    """By node. The root's is 0."""
    found = np.zeros(len(tree.feature), dtype=np.intp)
    for node in tree.splits():
        found[list(tree.children(node))] = found[node] + 1
    return found


def parents(tree: Tree) -> Ints:
    """By node. The root is its own."""
    found, splits = np.zeros(len(tree.feature), dtype=np.intp), tree.splits()
    found[tree.left[splits]] = found[tree.left[splits] + 1] = splits
    return found


def draw(title: Words, diagram: Diagram) -> Branches:
    tree, asking, spreads = diagram.tree, diagram.asking, diagram.spreads
    nodes, above, ever = np.arange(len(tree.feature)), parents(tree), asking.any(axis=0)
    tones = np.zeros(len(nodes), dtype=np.intp)
    if diagram.signed:
        tones += (tree.value < 0) + 2 * (tree.value > 0)
    tones[list(diagram.marked)] = 3
    cover = tree.cover if diagram.rows is None else np.asarray(diagram.rows, dtype=float)
    takes = (nodes > 0) & ((tree.left[above] == nodes) == tree.missing_left[above])
    gappy = diagram.routes_gaps
    deepest = max(int(levels(tree).max()), diagram.depth, 2) + 1
    return Branches(
        title=title,
        left=np.where(tree.feature == LEAF, 0, tree.left),
        asks_from=np.where(ever, asking.argmax(axis=0), NEVER),
        asks_until=np.where(ever & ~asking[-1], len(asking) - asking[::-1].argmax(axis=0), NEVER),
        focus=ByStep(np.array(list(diagram.focus) or [-1]) + 1),
        questions=diagram.questions,
        idle=diagram.idle,
        waiting=diagram.waiting,
        details=diagram.details,
        sizes=diagram.sizes,
        cover=np.zeros(len(nodes)) if cover is None else cover,
        tones=tones,
        spreads=None if spreads is None else heights(spreads),
        defaults=takes & gappy[above] if gappy.any() else None,
        path=[int(node) for node in diagram.path],
        goto=diagram.goto,
        event=diagram.event,
        hover=diagram.hover or {_("Question"): diagram.questions},
        keys=_keys(diagram),
        levels=deepest,
        height=min(40 + 62 * deepest, 400),
    )


def heights(counts: Floats | Ints) -> Ints:
    """Bars out of 255, on which a single row still shows."""
    tallest = counts.max(axis=-1, keepdims=True).clip(1)
    return np.asarray(np.where(counts > 0, 12 + 243 * counts // tallest, 0), dtype=np.intp)


def _keys(diagram: Diagram) -> list[Mark]:
    keys: list[Mark] = []
    if diagram.path:
        keys.append(Line(0, 0, colour="error", key=_("the row's path")))
    if diagram.routes_gaps.any():
        keys.append(Points(0, 0, colour="held", key=_("missing values go this way")))
    if diagram.spreads is not None:
        words = _("residuals below 0"), _("above 0")
        keys.append(Boxes(0, 0, 0, 0, colour=("low", "high"), key=words))
    return keys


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
    path = [0]
    while tree.feature[node := path[-1]] != LEAF:
        split = tree.split(node)
        path.append(tree.children(node)[not split.sends_left(row[[split.feature]])[0]])
    return path
