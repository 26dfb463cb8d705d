"""From the table's columns that were matched to the numbers and codes that a model takes."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from algorithms.arrays import Bools, Floats
from lab.data import categories
from lab.data.categories import UNSEEN
from lab.models import matching
from lab.models.hashing import code_of
from lab.models.matching import Match, Source, column_named
from lab.models.saved import Column, ModelError, Saved
from lab.text import _, shorten

GAP_WORDS = ("nan", "<NA>", "None", "NaN", "NA", "N/A", "?", "", "null", "missing")
HUGE = float(np.finfo(np.float64).max)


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
        if name in named or matching.holds_words(column_named(frame, name)):
            levels[name], values = matching.words(frame, name)
        else:
            levels[name], values = (
                (),
                column_named(frame, name).to_numpy(np.float64, na_value=np.nan),
            )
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
        numbers = matching.as_numbers(levels)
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
    found = np.array([matching.loose(each) == matching.loose(wanted) for each in levels], bool)
    return found & (found.sum() == 1 and len(wanted) > 1)


def _hashed(name: str, levels: Sequence[str], known: Collection[int], gaps: Sequence[str]) -> Feed:
    """Of the ways in which a cell may have been spelt in training, the first that the model met."""
    ways: list[tuple[str, ...]] = [(each, f" {each}", f"{each}.0") for each in levels]
    ways.append((*gaps, *(f" {each}" for each in gaps)))
    codes = [next((code for code in map(code_of, own) if code in known), None) for own in ways]
    unseen = tuple(
        each for each, code in zip(levels, codes, strict=False) if known and code is None
    )
    spelt = [
        code_of(own[0]) if code is None else code for own, code in zip(ways, codes, strict=True)
    ]
    return Feed(name, np.array(spelt, dtype=np.float64), unseen=unseen)


def values(saved: Saved, frame: pd.DataFrame) -> Floats:
    """The model's columns, for a program. As in the libraries, a model with no names goes by
    position, and pandas' own codes serve where it has no names for its categories.
    """
    names = [str(name) for name in frame.columns]
    found = matching.match(saved, frame)
    if found.lacking and not saved.named and (chosen := matching.by_position(saved, names)):
        return values(saved, frame.set_axis(list(chosen), axis=1))
    for place in found.uncoded:
        column, source = saved.columns[place], found.sources[place]
        if not (
            source and column_named(frame, source.column).dtype == "category" and column.is_category
        ):
            message = _("The model takes numbers for “{column}”, and the table has words there.")
            raise ModelError(message.format(column=shorten(column.name, 40)))
    if found.lacking:
        raise ModelError(matching.lacks(saved, found.lacking))
    own = inputs(saved, frame, found)
    return own.fed(own.X)
