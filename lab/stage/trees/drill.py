"""One tree, down to its arithmetic: a step for each split, each pruning and each leaf."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.trees.tree import LEAF
from lab.data.dataset import SCENE_ROWS, Dataset, sampled
from lab.stage.marks import ByStep, Numbers, Words
from lab.stage.scene import Panel, Plot, Scene, Step
from lab.stage.trees import cuts, diagram, verdicts
from lab.stage.trees.diagram import Diagram, count
from lab.stage.trees.inspection import Choices, Inspection, forgotten
from lab.stage.trees.panels import Page, Ranking
from lab.stage.trees.questions import ask, asked
from lab.stage.trees.ranking import Ranker
from lab.stage.trees.verdicts import Verdict
from lab.text import _, apart, number

CELLS = 600_000  # once encoded: a wider table keeps its columns, and gives up rows
FEWEST_ROWS = 300
DOWNLOADED = 80_000  # cells of the table


def affordable(data: Dataset, rows: int = SCENE_ROWS) -> Dataset:
    """Fewer rows when there are many columns, or each round grows many trees."""
    by_width = max(CELLS // data.encoded_width, FEWEST_ROWS)
    return sampled(data, min(rows * 3 // max(len(data.classes), 3), by_width))


@dataclass(frozen=True, eq=False)
class Parts:
    picture: Diagram
    gains: Ranking
    steps: list[Step]
    notes: list[str]
    rows: dict[str, ArrayLike]


def build(seen: Inspection, choices: Choices, losses: Mapping[str, Plot]) -> Scene:
    """`losses` has plots once the reader has overruled a split."""
    own = parts(seen, choices)
    title = _("Round {round}'s tree: click a node").format(round=choices.round)
    panels: dict[str, Panel] = {"tree": diagram.draw(title, own.picture), "gains": own.gains}
    return Scene(
        {**panels, **losses},
        own.steps,
        ["tree tree gains", *(["losses gap gains"] if losses else [])],
        widths=(1.1, 1.1, 1),
        heights=(2.1, 1),
        opening=min(2, len(seen.tree.splits())),
        seconds=1.8,
        notes=own.notes,
        rows=own.rows,
    )


def parts(seen: Inspection, choices: Choices, in_turn: str = "") -> Parts:
    """`in_turn` is the caption of the splits after the first, if their order is the point."""
    tree, rows, splits = seen.tree, seen.rows, seen.tree.splits()
    ranker = Ranker(seen.subjects, seen.X, sum(map(len, rows.values())))
    taken = {place.node: place for place in seen.taken}
    steps, pages = [], []
    for n, node in enumerate(splits):
        where = choices.node(seen.paths[node])
        offers, split = seen.search(rows[node]), tree.split(node)
        found = verdicts.of(
            ranker, offers, rows[node], where, split, choices.pick, taken.get(where)
        )
        label = _("Split {number} of {count}").format(number=n + 1, count=len(splits))
        steps.append(_split(seen, node, found, label, in_turn if n else ""))
        pages.append(found.page)
    at = [*range(len(splits)), *map(splits.index, seen.pruned)]
    steps += [_pruning(seen, node) for node in seen.pruned]
    for n, node in enumerate(seen.leaves):
        (why, offered), where = seen.why_a_leaf(node), choices.node(seen.paths[node])
        label = _("Leaf {number} of {count}").format(number=n + 1, count=len(seen.leaves))
        page, step = Page(why), _leaf(seen, node, choices.output, label)
        if offered:
            found = verdicts.of(ranker, offered, rows[node], where, None, choices.pick, None, why)
            page, step = found.page, _pick(seen, found, label) or step
        at.append(len(pages))
        pages.append(page)
        steps.append(step)

    titles = [_("Why this question?"), _("Why is it a leaf?")]
    title = ByStep(titles, (np.array(at) >= len(splits)).astype(int))
    path, notes = _followed(seen, choices.row)
    if len(seen.X) > 120:
        notes.append(_("Where candidates crowd, only the best of each stretch is drawn."))
    return Parts(
        _diagram(seen, choices, path),
        Ranking(title, pages, ByStep(at), _("gain"), "pick"),
        steps,
        [*seen.data.notes, *notes],
        _table(seen),
    )


def _diagram(seen: Inspection, choices: Choices, path: list[int]) -> Diagram:
    tree, rows, splits = seen.tree, seen.rows, seen.tree.splits()
    focus, nodes = [*splits, *seen.pruned, *seen.leaves], range(len(rows))
    asks = tree.feature != LEAF
    asking = diagram.growing(tree, np.arange(len(focus)) + 1)
    for step, node in enumerate(seen.pruned, len(splits)):
        asking[step:, node] = False
    questions, counts = asked(seen.subjects, tree), [len(rows[node]) for node in nodes]
    hover: dict[str, Numbers | Words] = {
        _("Question"): questions,
        _("Rows"): counts,
        _("Gain"): np.where(asks, tree.gain, np.nan),
        _("Value"): np.where(seen.final.feature == LEAF, tree.value, np.nan),
    }
    sizes = list(map(count, counts))
    if seen.covers:
        hover[_("Cover")] = covers = [seen.h[rows[node]].sum() for node in nodes]
        sizes = [_("cover {cover}").format(cover=number(cover)) for cover in covers]
    turns = {node: step for step, node in reversed(list(enumerate(focus)))}
    parents, yours = diagram.parents(tree), {place.node for place in seen.taken}
    gain = _("gain {gain}")
    return Diagram(
        tree,
        asking,
        questions,
        diagram.values(tree),
        [gain.format(gain=number(tree.gain[node])) if asks[node] else "" for node in nodes],
        focus,
        diagram.spreads(-seen.g, rows),
        path,
        gappy=seen.gappy,
        goto=np.array([turns[node if node in turns else parents[node]] for node in nodes]),
        hover=hover,
        sizes=sizes,
        rows=counts,
        signed=True,
        marked=[n for n in splits if choices.node(seen.paths[n]) in yours],
        waiting="?",
    )


def _table(seen: Inspection) -> dict[str, ArrayLike]:
    """The rows, with as many as will fit of the columns that are asked about."""
    used = dict.fromkeys(seen.tree.feature[seen.tree.splits()].tolist())
    own: dict[str, ArrayLike] = {
        _("Row"): seen.data.rows,
        _("gradient"): seen.g,
        _("Hessian"): seen.h,
        _("leaf"): seen.final.apply(seen.X) + 1,
    }
    shown = list(used)[: DOWNLOADED // len(seen.X)]
    return {**own, **{seen.subjects[n].name: seen.X[:, n] for n in shown}, **own}


def _split(seen: Inspection, node: int, found: Verdict, label: str, in_turn: str) -> Step:
    assert found.made
    gain, best = found.made.split.gain, found.best.split.gain
    if found.yours:
        caption = _("You chose “{question}”, which gains {gain}; the best gains {best}.")
    elif best > gain + 1e-4 * abs(gain) and seen.limits.leaves:
        caption = (
            _("Of the splits that were tried, “{question}” gains the most.") + " " + forgotten()
        )
    else:
        caption = in_turn or _(
            "Of all the ways to split these {rows}, “{question}” gains the most."
        )
    caption = caption.format(
        rows=count(len(seen.rows[node])),
        question=ask(seen.subjects, found.made.split),
        gain=number(gain),
        best=number(best),
    )
    return _pick(seen, found, label) or Step(label, caption, cuts.arithmetic(found.made, seen.rule))


def _pick(seen: Inspection, found: Verdict, label: str) -> Step | None:
    if not found.picked:
        return None
    caption = _("Your pick, “{question}”, gains {gain}; the best gains {best}.").format(
        question=ask(seen.subjects, found.picked.split),
        gain=number(found.picked.split.gain),
        best=number(found.best.split.gain),
    )
    return Step(label, caption, cuts.arithmetic(found.picked, seen.rule))


def _pruning(seen: Inspection, node: int) -> Step:
    caption = _("“{question}” gains less than γ and has only leaves below it, so it is pruned.")
    gain, gamma = apart(seen.tree.gain[node], seen.gamma)
    sums = _("gain {gain} < γ = {gamma}").format(gain=gain, gamma=gamma)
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


def _leaf(seen: Inspection, node: int, output: int, label: str) -> Step:
    rows, value = seen.rows[node], number(seen.tree.value[node])
    caption = _("This leaf holds {rows}, and adds {value} to {what} for any row that reaches it.")
    return Step(
        label,
        caption.format(rows=count(len(rows)), value=value, what=meaning(seen.data, output)),
        seen.leaf_sum(node, rows),
    )


def _followed(seen: Inspection, row: int | None) -> tuple[list[int], list[str]]:
    if row is None:
        return [], []
    if row not in seen.data.rows:
        return [], [_("Row {row} is not among the training rows.").format(row=row)]
    path = diagram.path_of(seen.final, seen.X[seen.data.rows == row][0])
    return path, [
        _("Row {row} ends in the leaf worth {value}.").format(
            row=row, value=number(seen.tree.value[path[-1]])
        )
    ]
