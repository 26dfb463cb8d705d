"""Choose the columns worth drawing, and turn them into gap-free axes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.encoding import MAX_LEVELS
from lab.data.dataset import Dataset, Feature, UnsuitableError
from lab.text import _, ngettext

BINS = 8


def ranked(data: Dataset, to_draw: bool = True) -> list[int]:
    """The columns that vary, the most informative first. The second adds most to the first."""
    targets = np.eye(len(data.classes))[data.y.astype(int)] if data.classes else data.y[:, None]
    groups = {
        place: _groups(values, bool(data.features[place].levels))
        for place, values in enumerate(data.X.T)
        if len(np.unique(values[~np.isnan(values)])) > 1
    }
    if not groups:
        raise UnsuitableError(
            _("No column varies from row to row, so there is nothing to learn from.")
        )

    def worth(place: int, targets: Floats) -> float:
        left = (_unexplained(groups[place], targets) ** 2).sum()
        # Adjusted for the number of groups, or a column of IDs would explain everything.
        spare = max(len(targets) - len(np.unique(groups[place])), 0.5)
        explained = 1 - left / spare / max(targets.var(axis=0, ddof=1).sum(), 1e-300)
        return float(max(explained, 1e-3) * (_fills_an_axis(data, place) if to_draw else 1))

    first = max(groups, key=lambda place: worth(place, targets))
    rest = _unexplained(groups[first], targets)
    return [first, *sorted(set(groups) - {first}, key=lambda place: -worth(place, rest))]


def _fills_an_axis(data: Dataset, place: int) -> float:
    """Curves, bins and deep trees have little to show on a few values."""
    values = len(np.unique(data.X[:, place]))
    if data.features[place].levels or values <= 3:
        return 0.1
    return 0.6 if values <= BINS else 1.0


def _groups(values: Floats, is_category: bool) -> Ints:
    if is_category:
        return np.unique(values, return_inverse=True)[1]
    bins = min(BINS, max(len(values) // 3, 4))
    cuts = np.unique(np.nanquantile(values, np.linspace(0, 1, bins + 1)[:-1]))
    return np.where(np.isnan(values), 0, np.searchsorted(cuts, values) + 1)


def _unexplained(groups: Ints, targets: Floats) -> Floats:
    sums = np.column_stack([np.bincount(groups, column) for column in targets.T])
    return np.asarray(targets - sums[groups] / np.bincount(groups)[groups, None])


def narrowed(data: Dataset, width: int) -> Dataset:
    """Informative columns that fit in this width, of which a category takes one for each level."""
    widths = np.array([min(max(len(feature.levels), 1), MAX_LEVELS) for feature in data.features])
    if widths.sum() <= width:
        return data
    order = np.array(ranked(data))
    kept = sorted(order[: max((widths[order].cumsum() <= width).sum(), 1)].tolist())
    note = _("Uses {count} of the {total} columns: informative ones, with numbers preferred.")
    return data.select(kept).noting(note.format(count=len(kept), total=len(widths)))


def as_axes(data: Dataset, columns: Sequence[int], training: Bools | None = None) -> Dataset:
    """These columns as plain numbers, with what it took named in the notes."""
    axes = data.select(columns)
    X, features, filled = axes.X.copy(), list(axes.features), {}
    learn = np.ones(len(X), dtype=bool) if training is None else training
    if len(columns) < len(data.features):
        note = _("Trained on {columns} only.")
        axes = axes.noting(note.format(columns=", ".join(feature.name for feature in features)))
    for place, feature in enumerate(axes.features):
        values, gaps = X[:, place], np.isnan(X[:, place])
        if feature.levels:
            X[:, place], features[place] = _in_order(values, feature, data.y, learn)
            note = _(
                "{column} is a category: its values are set one unit apart, in order of mean "
                "target."
            )
            axes = axes.noting(note.format(column=feature.name))
        elif gaps.any():
            values[gaps] = values[learn & ~gaps].mean() if (learn & ~gaps).any() else 0.0
            filled[feature.name] = int(gaps.sum())
    if count := sum(filled.values()):
        note = ngettext(
            "{count} gap in {column} is filled with the column's mean.",
            "{count:,} gaps in {column} are filled with the column's mean.",
            count,
        )
        axes = axes.noting(note.format(count=count, column=", ".join(filled)))
    return replace(axes, X=X, features=tuple(features))


def _in_order(codes: Floats, feature: Feature, y: Floats, learn: Bools) -> tuple[Floats, Feature]:
    levels, groups = np.unique(codes, return_inverse=True)
    counts = np.bincount(groups, learn)
    means = np.where(
        counts, np.bincount(groups, y * learn) / np.maximum(counts, 1), y[learn].mean()
    )
    order = np.argsort(means, kind="stable")
    names = [feature.level(code) for code in levels[order]]
    return np.argsort(order)[groups].astype(float), Feature(feature.name, tuple(names))
