"""Which of a table's columns feeds each of a model's, and in which codes."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from algorithms.arrays import Bools, Floats
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import LEAF, Tree
from lab.data import categories
from lab.data.categories import UNSEEN
from lab.models.hashing import code_of
from lab.models.saved import Column, ModelError, Saved
from lab.text import _, shorten

GAP_WORDS = ("nan", "<NA>", "None", "NaN", "NA", "N/A", "?", "", "null", "missing")
TRUTHS = {"false": 0.0, "true": 1.0}
HUGE = float(np.finfo(np.float64).max)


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


class Feed(NamedTuple):
    """From a table's column, as numbers or as codes of its `levels`, to one of the model's."""

    source: str
    by_code: Floats | None = None  # with the value for a gap last
    unseen: tuple[str, ...] = ()  # levels that the model never met
    absent: bool = False  # it is the indicator of a level that the table lacks
    numbered: bool = False  # the model has no names for the words, so they go by their order

    def __call__(self, values: Floats) -> Floats:
        if self.by_code is None:
            return values
        return self.by_code[np.nan_to_num(values, nan=-1).astype(np.intp)]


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
        if name in worded and not speaks and _as_numbers(words(frame, name)[0]) is None:
            uncoded += [place] * bool(used[place])
            source = source if used[place] else None
        lacking += [place] * bool(used[place] and not source)
        sources.append(source)
    return Match(tuple(sources), tuple(lacking), tuple(uncoded))


def _key(name: str) -> str:
    """LightGBM writes a space as _, and people strip what the libraries refuse."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_") or name


def _finder(names: Sequence[str]) -> Callable[[str], str | None]:
    exact, alike = set(names), dict[str, str | None]()
    for name in names:
        alike[_key(name)] = None if _key(name) in alike else name

    def find(wanted: str) -> str | None:
        bare = wanted.partition("__")[2]  # scikit-learn puts a transformer's name in front
        return wanted if wanted in exact else alike.get(_key(wanted)) or alike.get(_key(bare))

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


def _named(frame: pd.DataFrame, name: str) -> pd.Series:
    return frame.iloc[:, [str(each) for each in frame.columns].index(name)]


def words(frame: pd.DataFrame, name: str) -> tuple[tuple[str, ...], Floats]:
    """A column's levels, and each cell's code. A whole number is spelt as one."""
    column = _named(frame, name).astype("category")
    levels, codes = column.cat.categories, column.cat.codes.to_numpy()
    spelt = [
        each.removesuffix(".0") if levels.dtype.kind == "f" else each for each in levels.astype(str)
    ]
    return tuple(spelt), np.where(codes < 0, np.nan, codes)


def _as_numbers(levels: Sequence[str]) -> Floats | None:
    try:
        return np.array([TRUTHS.get(each.lower(), each) for each in levels], dtype=np.float64)
    except ValueError:
        return None


class Inputs(NamedTuple):
    """The table's columns that a model uses, and how each of its own is made from them."""

    levels: dict[str, tuple[str, ...]]  # none for numbers
    X: Floats
    feeds: tuple[Feed | None, ...]

    def fed(self, X: Floats) -> Floats:
        places = {name: place for place, name in enumerate(self.levels)}
        blank = np.full(len(X), np.nan)
        return np.array([own(X[:, places[own.source]]) if own else blank for own in self.feeds]).T


def inputs(saved: Saved, frame: pd.DataFrame, found: Match, gaps: bool = False) -> Inputs:
    """With `gaps`, the table was read by us, and "?" or "NA" in the file has become a gap."""
    pairs = list(zip(saved.columns, found.sources, strict=True))
    named = {own.column for column, own in pairs if own and (column.is_category or own.level)}
    levels, cells = {}, []
    for name in dict.fromkeys(own.column for own in found.sources if own):
        if name in named or holds_words(_named(frame, name)):
            levels[name], values = words(frame, name)
        else:
            levels[name], values = (), _named(frame, name).to_numpy(np.float64, na_value=np.nan)
        cells.append(values.clip(-HUGE, HUGE))
    feeds = [own and _feed(column, own, levels[own.column], gaps) for column, own in pairs]
    return Inputs(levels, np.array(cells).reshape(len(cells), len(frame)).T, tuple(feeds))


def _feed(column: Column, source: Source, levels: Sequence[str], gaps: bool) -> Feed:
    name, spellings = source.column, GAP_WORDS if gaps else GAP_WORDS[:3]
    if source.level is not None:
        own = _is_level(levels, source.level)
        own = np.append(own, not own.any() and source.level.strip("_ ") in spellings)
        return Feed(name, own.astype(np.float64), absent=not own.any())
    if column.hashes is not None:
        return _hashed(name, levels, column.hashes, spellings)
    if not levels:  # numbers, or nothing but gaps
        return Feed(name)
    if not column.levels:
        numbers = _as_numbers(levels)
        codes = np.arange(len(levels)) if numbers is None else numbers.clip(-HUGE, HUGE)
        return Feed(name, np.append(codes, np.nan), numbered=numbers is None)
    known = [each.strip() for each in column.levels] if gaps else list(column.levels)
    codes = categories.among(pd.Series(levels, dtype="category"), known)
    gap = [n for n, each in enumerate(known) if gaps and each in spellings and each not in levels]
    unseen = tuple(each for each, code in zip(levels, codes, strict=True) if code == UNSEEN)
    return Feed(name, np.append(codes, gap[0] if gap else np.nan), unseen=unseen)


def _is_level(levels: Sequence[str], wanted: str) -> Bools:
    """As it is written, or failing that as a library or a reader may have rewritten it."""
    for key in (str, lambda word: re.sub(r"[\s_]+", "_", word).strip("_").removesuffix(".0")):
        if (found := np.array([key(each) == key(wanted) for each in levels], bool)).any():
            return found
    found = np.array([_key(each) == _key(wanted) for each in levels], bool)
    return found & (found.sum() == 1 and len(wanted) > 1)


def _hashed(name: str, levels: Sequence[str], known: Collection[int], gaps: Sequence[str]) -> Feed:
    """Of the ways in which a cell may have been spelt in training, the first that the model met."""
    ways = [(each, f" {each}", f"{each}.0") for each in levels]
    ways.append((*gaps, *(f" {each}" for each in gaps)))  # type: ignore[arg-type]
    codes = [next((code for code in map(code_of, own) if code in known), None) for own in ways]
    unseen = tuple(
        each for each, code in zip(levels, codes, strict=False) if known and code is None
    )
    spelt = [
        code_of(own[0]) if code is None else code for own, code in zip(ways, codes, strict=True)
    ]
    return Feed(name, np.array(spelt, dtype=np.float64), unseen=unseen)


def by_position(saved: Saved, names: Sequence[str]) -> dict[str, str]:
    """Nothing, unless there are as many names as the model has columns."""
    own = [each.name for each in saved.columns]
    return dict(zip(own, names, strict=True)) if len(own) == len(names) else {}


def values(saved: Saved, frame: pd.DataFrame) -> Floats:
    """The model's columns, for a program. As in the libraries, a model with no names goes by
    position, and pandas' own codes serve where it has no names for its categories.
    """
    names = [str(name) for name in frame.columns]
    found = match(saved, frame)
    if found.lacking and not saved.named and (chosen := by_position(saved, names)):
        return values(saved, frame.set_axis(list(chosen), axis=1))
    for place in found.uncoded:
        column, source = saved.columns[place], found.sources[place]
        if not (source and _named(frame, source.column).dtype == "category" and column.is_category):
            message = _("The model takes numbers for “{column}”, and the table has words there.")
            raise ModelError(message.format(column=shorten(column.name, 40)))
    if found.lacking:
        raise ModelError(lacks(saved, found.lacking))
    own = inputs(saved, frame, found)
    return own.fed(own.X)


def listed(names: Sequence[str], most: int = 6) -> str:
    return ", ".join(shorten(name, 40) for name in names[:most]) + ", …" * (len(names) > most)


def lacks(saved: Saved, places: Sequence[int]) -> str:
    message = _("The table lacks these columns of the model: {columns}.")
    return message.format(columns=listed([saved.columns[place].name for place in places]))
