"""Run a model's rounds again on a table, keeping the loss of each and the scores of a few."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import Ensemble, added
from algorithms.trees.routing import Rows
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import LEAF, Tree
from lab import progress
from lab.data.dataset import Dataset, sampled
from lab.memory import remembered
from lab.models.inside import Inside

# What a replay may cost: in rows, in rows × trees, and in cells once the columns are built.
FEWEST, MOST, WORK, CELLS = 2_000, 100_000, 10**8, 2 * 10**7
KEPT = 30  # rounds, evenly spaced, besides the first few
FEW = 5  # rows in a leaf


@dataclass(frozen=True, eq=False)
class Replay:
    data: Dataset  # the rows that were used
    errors: Floats  # from before the first round; NaN without the truth
    kept: dict[int, Floats]  # the scores after these rounds
    leaves: int
    small: int  # of those, that hold fewer than FEW rows
    sampled: bool  # for the replay's own sake


def affordable(data: Dataset, inside: Inside) -> Dataset:
    """Rows with no target are left out, unless none has one."""
    known = np.isfinite(data.y)
    trees = max(sum(map(len, inside.rounds)), 1)
    limit = min(MOST // data.outputs, WORK // trees, CELLS // max(len(inside.subjects), 1))
    data = data.take(known) if known.any() and not known.all() else data
    return data if len(data.y) <= max(limit, FEWEST) else sampled(data, max(limit, FEWEST))


def marks(inside: Inside) -> list[int]:
    """The rounds whose scores are kept. The early ones change most."""
    last = len(inside.rounds)
    early, even = np.geomspace(1, last, KEPT), np.linspace(0, last, KEPT + 1)
    every = range(last) if last <= 2 * KEPT else ()
    return sorted({*np.round([*early, *even]).astype(int).tolist(), *every, inside.best or last})


@remembered
def replayed(data: Dataset, inside: Inside) -> Replay:
    before = data.sampled_from
    data, wanted, sizes = affordable(data, inside), set(marks(inside)), list[Ints]()
    errors, kept, known = np.full(len(inside.rounds) + 1, np.nan), {}, np.isfinite(data.y).all()
    for number, scores in enumerate(staged(inside, data, sizes)):
        if known:
            errors[number] = inside.measure.of(data.y, scores)
        if number in wanted:
            kept[number] = scores
            progress.listener.get()(number / len(errors))
    held = np.concatenate(sizes)
    return Replay(
        data, errors, kept, len(held), int((held < FEW).sum()), data.sampled_from != before
    )


def staged(inside: Inside, data: Dataset, sizes: list[Ints]) -> Iterator[Floats]:
    """As `staged_scores`. On the way, the rows in each leaf are counted into `sizes`."""
    model = inside.model
    assert model
    rows = Rows(model.prepare(data.X), shared=True)

    def answers(tree: Tree | SymmetricTree) -> Floats:
        if isinstance(tree, SymmetricTree):
            ends, leaves = tree.apply(rows.X), np.arange(len(tree.value))
        else:
            ends, asks = rows.look_up(tree, np.arange(len(tree.left))), tree.feature != LEAF
            reached = np.concatenate([[0], tree.left[asks], tree.left[asks] + 1])
            leaves = reached[~asks[reached]]
        sizes.append(np.bincount(ends, minlength=len(tree.value))[leaves])
        return tree.value.take(ends, axis=0)

    if not isinstance(model, Ensemble):
        for tree in model.trees:
            answers(tree)
        yield from model.staged_scores(data.X)
        return
    yield (scores := model.first_scores(len(data.y)))
    for trees in inside.rounds:
        yield (scores := added(scores, [answers(tree) for tree in trees]))


def after(run: Replay, inside: Inside, number: int) -> Floats:
    """The scores after any round, from the last that were kept."""
    model = inside.model
    assert model
    if number in run.kept:
        return run.kept[number]
    if not isinstance(model, Ensemble):
        return replace(model, trees=model.trees[:number], says=model.says[:number]).scores(
            run.data.X
        )
    start = max(each for each in run.kept if each < number)
    more = replace(model, first=np.zeros_like(model.first), rounds=model.rounds[start:number])
    return run.kept[start] + more.scores(run.data.X)
