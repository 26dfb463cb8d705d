"""Which column a saved model predicts, and which of its values is which of the model's classes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Ints
from lab.data import categories, names
from lab.data.table import Kind, kind_of
from lab.models import matching
from lab.models.saved import Saved
from lab.text import _


class Truth(NamedTuple):
    y: Floats
    classes: tuple[str, ...]
    notes: tuple[str, ...] = ()


def count_classes(saved: Saved) -> int:
    return max(saved.whole.first.size, 2) * saved.objective.classifies


def unknown(saved: Saved, rows: int = 0) -> Truth:
    count = count_classes(saved)
    numbered = tuple(_("class {number}").format(number=n) for n in range(count))
    return Truth(np.full(rows, np.nan), saved.classes if len(saved.classes) == count else numbered)


def candidates(saved: Saved, frame: pd.DataFrame, used: Collection[str], first: str) -> list[str]:
    """The columns that could be the target, the likeliest first."""

    def suits(column: pd.Series) -> bool:
        if count := count_classes(saved):
            return 0 < column.nunique() <= count
        return kind_of(column) is Kind.NUMBER and (
            saved.objective.link != "log" or column.min() >= 0
        )

    free = [str(name) for name in frame.columns[::-1] if name not in used and suits(frame[name])]
    return sorted(free, key=lambda name: (name != first, not names.says(names.TARGETS[0], name)))


def of(saved: Saved, frame: pd.DataFrame, target: str, chances: Floats, rows: Ints) -> Truth:
    """`chances` are the model's for a few `rows`. They tell the classes if no names do."""
    if not (count := count_classes(saved)):
        return Truth(frame[target].to_numpy(np.float64), ())
    levels, codes = matching.words(frame, target)
    classes, notes = list(unknown(saved).classes), []
    places = categories.among(pd.Series(levels, dtype="category"), saved.classes or ["\0"])
    if places.min() < 0 or places.max() >= count:
        places = _places(levels, codes[rows], chances)
        for level, place in zip(levels, places.tolist(), strict=True):
            classes[int(place)] = level if place >= 0 else classes[int(place)]
        if classes != [str(n) for n in range(count)]:
            note = _("The file does not name its classes. They are taken to be, from 0: {classes}.")
            notes.append(note.format(classes=matching.listed(classes, 12)))
    y = np.append(np.where(places < 0, np.nan, places), np.nan)
    return Truth(y[np.nan_to_num(codes, nan=-1).astype(np.intp)], tuple(classes), tuple(notes))


def _places(levels: Sequence[str], codes: Floats, chances: Floats) -> Floats:
    """In sorted order, as the libraries take them, unless the model plainly means another."""
    count, own = chances.shape[1], np.arange(len(levels))
    if all(each.isdecimal() and int(each) < count for each in levels):
        return np.array(levels, dtype=np.float64)
    lift = (codes == own[:, None]) @ (chances - chances.mean(axis=0))  # by level and class
    left, found = lift.copy(), np.full(len(levels), -1)
    for _turn in range(min(len(levels), count)):
        level, place = np.unravel_index(left.argmax(), left.shape)
        found[level], left[level], left[:, place] = place, -np.inf, -np.inf
    plain = len(levels) == count and lift.trace() >= 0.8 * lift[own, found].sum()
    return (own if plain else found).astype(np.float64)
