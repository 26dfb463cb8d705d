"""Merge the training rows' bundles, decode them again, and measure what that cost."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting import lightgbm
from algorithms.stepping import finish
from lab.data.axes import narrowed
from lab.data.dataset import Dataset, UnsuitableError, held_out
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


def split(data: Dataset, rules: Rules) -> tuple[Sparse, Dataset]:
    data = narrowed(data, sparse.WIDTH)
    held = held_out(data)
    return sparse.of(data.take(~held), rules), data.take(held)


def mergeable(data: Dataset, rules: Rules) -> dict[str, str]:
    """The bundles of more than one feature, the largest first."""
    table = split(data, rules)[0]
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


def compare(table: Sparse, test: Dataset) -> list[list[float]]:
    """Before and after: columns, cells read for the root, cells lost and held-out loss."""
    train, lost = table.data, (table.bundles.decode() != table.bins.codes).sum()
    first = lightgbm.start(table.columns(train), train.y, sparse.scaled(sparse.SETTINGS, train))
    figures = []
    for bundles, columns in ((None, len(table.names)), (table.bundles, len(table.bundles.members))):
        model = finish(replace(first, bundles=bundles), lightgbm.step).model
        figures.append(
            [
                columns,
                columns * len(train.y),
                lost if bundles else 0,
                scoring.loss(test, model.scores(table.columns(test))),
            ]
        )
    return figures
