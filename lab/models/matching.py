"""Which of a table's columns feeds each of a model's."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from algorithms.arrays import Bools, Floats
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import LEAF, Tree
from lab.models.saved import Saved
from lab.text import _, shorten

TRUTHS = {"false": 0.0, "true": 1.0}


class Source(NamedTuple):
    column: str  # in the table
    level: str | None = None  # if the model's column is the indicator of this


@dataclass(frozen=True)
class Match:
    """By the model's columns. One that no tree asks about needs no source."""

    sources: tuple[Source | None, ...]
    lacking: tuple[int, ...]  # nothing in the table has its name
    uncoded: tuple[int, ...]  # it takes numbers, and the table's column of that name holds words

    @property
    def complete(self) -> bool:
        return not (self.lacking or self.uncoded)


def asked(saved: Saved) -> tuple[Bools, Bools]:
    """By the model's column: does any tree ask about it, and only as it would of 0s and 1s?"""
    pairs = [
        (tree.features, tree.thresholds)
        if isinstance(tree, SymmetricTree)
        else (tree.feature, tree.threshold)
        for trees in saved.whole.rounds
        for tree in trees
        if isinstance(tree, SymmetricTree | Tree)
    ]
    feature, threshold = map(np.concatenate, zip(*pairs, strict=True))
    used, plain = np.zeros(len(saved.columns), dtype=bool), np.ones(len(saved.columns), dtype=bool)
    for place in np.unique(feature[feature != LEAF]):
        used[[*saved.built[place].columns, *saved.built[place].within]] = True
    for place in np.unique(feature[(feature != LEAF) & ~((threshold > -1) & (threshold < 2.1))]):
        plain[list(saved.built[place].columns)] = False
    return used, plain


def match(saved: Saved, frame: pd.DataFrame, chosen: Mapping[str, str] | None = None) -> Match:
    """What is `chosen` stands, and its words are numbered in their order if they have to be."""
    names, (used, plain) = [str(name) for name in frame.columns], asked(saved)
    worded = {str(name) for name, own in frame.items() if holds_words(own)}
    chosen = {own: name for own, name in (chosen or {}).items() if name in names}
    find = _finder(names)
    sources, lacking, uncoded = list[Source | None](), [], []
    for place, column in enumerate(saved.columns):
        name = chosen.get(column.name) or find(column.name)
        source = Source(name) if name is not None else None
        sure = column.name in chosen or name == column.name or (name and name not in worded)
        if not sure and plain[place] and not column.is_category:  # job_? is no spelling of job
            source = _indicator(column.name, find, worded) or source
            name = name if source and source.level is None else None
        speaks = bool(column.levels) or column.hashes is not None or column.name in chosen
        if name in worded and not speaks and as_numbers(words(frame, name)[0]) is None:
            uncoded += [place] * bool(used[place])
            source = source if used[place] else None
        lacking += [place] * bool(used[place] and not source)
        sources.append(source)
    return Match(tuple(sources), tuple(lacking), tuple(uncoded))


def loose(name: str) -> str:
    """LightGBM writes a space as _, and people strip what the libraries refuse."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_") or name


def _finder(names: Sequence[str]) -> Callable[[str], str | None]:
    exact, alike = set(names), dict[str, str | None]()
    for name in names:
        alike[loose(name)] = None if loose(name) in alike else name

    def find(wanted: str) -> str | None:
        bare = wanted.partition("__")[2]  # scikit-learn puts a transformer's name in front
        return wanted if wanted in exact else alike.get(loose(wanted)) or alike.get(loose(bare))

    return find


def _indicator(
    name: str, find: Callable[[str], str | None], worded: Collection[str]
) -> Source | None:
    """`pandas.get_dummies` joins a column's name to a level. The longest such name wins."""
    for joint in reversed([each.start() for each in re.finditer("[_=]", name[:300])]):
        column, level = find(name[:joint]), name[joint + 1 :]
        if column and not name[:joint].endswith(("_", "=")):  # which belongs to the level
            return Source(column, level) if column in worded or _is_number(level) else None
    return None


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?|nan", word))


def holds_words(column: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column)


def column_named(frame: pd.DataFrame, name: str) -> pd.Series:
    return frame.iloc[:, [str(each) for each in frame.columns].index(name)]


def words(frame: pd.DataFrame, name: str) -> tuple[tuple[str, ...], Floats]:
    """A column's levels, and each cell's code. A whole number is spelt as one."""
    column = column_named(frame, name).astype("category")
    levels, codes = column.cat.categories, column.cat.codes.to_numpy()
    spelt = [
        each.removesuffix(".0") if levels.dtype.kind == "f" else each for each in levels.astype(str)
    ]
    return tuple(spelt), np.where(codes < 0, np.nan, codes)


def as_numbers(levels: Sequence[str]) -> Floats | None:
    try:
        return np.array([TRUTHS.get(each.lower(), each) for each in levels], dtype=np.float64)
    except ValueError:
        return None


def by_position(saved: Saved, names: Sequence[str]) -> dict[str, str]:
    """Nothing, unless there are as many names as the model has columns."""
    own = [each.name for each in saved.columns]
    return dict(zip(own, names, strict=True)) if len(own) == len(names) else {}


def listed(names: Sequence[str], most: int = 6) -> str:
    return ", ".join(shorten(name, 40) for name in names[:most]) + ", …" * (len(names) > most)


def lacks(saved: Saved, places: Sequence[int]) -> str:
    message = _("The table lacks these columns of the model: {columns}.")
    return message.format(columns=listed([saved.columns[place].name for place in places]))
