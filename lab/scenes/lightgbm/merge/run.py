"""Merge a table's bundles, decode them again, and measure what that cost."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting import efb, lightgbm
from algorithms.stepping import finish
from lab.data.dataset import Dataset, UnsuitableError, held_out
from lab.memory import remembered
from lab.scenes.lightgbm import sparse
from lab.scenes.lightgbm.sparse import Rules, Sparse, letter
from lab.stage import scoring

ROWS, FEATURES = 7, 4


@dataclass(frozen=True, eq=False)
class Example:
    """A few rows of a few of one bundle's features. A bin counts from 1, and 0 is zero."""

    names: list[str]
    rows: Ints
    offsets: Ints
    widths: Ints
    bins: Ints  # by row and feature
    merged: Ints
    decoded: Ints


class Costs(NamedTuple):
    columns: int
    cells_read: int  # for the root's histograms
    cells_lost: int
    loss: float  # held out


@remembered
def mergeable(data: Dataset, rules: Rules) -> dict[str, str]:
    """The bundles of more than one feature, the largest first."""
    table = sparse.of(data, rules)
    members = sorted(enumerate(table.bundles.members), key=lambda each: -len(each[1]))
    found = {
        str(n): f"{letter(n)}: {', '.join(table.sources(own))}"
        for n, own in members
        if len(own) > 1
    }
    if not found:
        raise UnsuitableError(table.why_nothing(rules))
    return found


def example(table: Sparse, bundle: int) -> Example:
    bundles = table.bundles
    members, merged = bundles.members[bundle], bundles.merged.codes[bundle].astype(int)
    shown, hidden = members[:FEATURES], members[FEATURES:]
    widths = (bundles.places[shown] > 0).sum(axis=1)
    offsets = widths.cumsum() - widths

    def own(codes: Ints) -> Ints:
        places = np.take_along_axis(bundles.places[shown], codes[shown].astype(int), axis=1)
        return np.where(places > 0, places - offsets[:, None], 0).T

    bins, decoded = own(table.bins.codes.astype(int)), own(bundles.decode().astype(int))
    usable = np.flatnonzero(~table.busy[hidden].any(axis=0))
    # Rows of each kind first: conflicts, then one for each feature in use, then the rest.
    kinds = np.unique((bins[usable] > 0) @ (2 ** np.arange(len(shown))), return_index=True)[1][::-1]
    rows = np.sort(np.array(list(dict.fromkeys([*usable[kinds], *usable]))[:ROWS], dtype=int))
    return Example(
        [table.names[feature] for feature in shown],
        table.data.rows[rows],
        offsets,
        widths,
        bins[rows],
        merged[rows],
        decoded[rows],
    )


def both_settings(data: Dataset, rules: Rules) -> list[lightgbm.Settings]:
    """Before bundling, and after."""
    return [
        replace(sparse.settings(data, Rules()), enable_bundle=False),
        sparse.settings(data, rules),
    ]


def costs(table: Sparse, rules: Rules) -> tuple[Costs, Costs]:
    """Before bundling, and after."""
    data, bundles, held = table.data, table.bundles, held_out(table.data)
    train, test = data.take(~held), data.take(held)

    def figures(state: lightgbm.State, columns: int, lost: int) -> Costs:
        scores = finish(state, lightgbm.step).model.scores(table.columns(test))
        return Costs(columns, columns * len(data.y), lost, scoring.loss(test, scores))

    X, lost = table.columns(train), (bundles.decode() != table.bins.codes).sum()
    before, after = (lightgbm.start(X, train.y, each) for each in both_settings(data, rules))
    # The learner is handed the bundles on screen: on its fewer rows it might find others.
    after = replace(after, bundles=efb.merge(after.search.bins, table.attempts))
    return figures(before, len(table.names), 0), figures(after, len(bundles.members), lost)
