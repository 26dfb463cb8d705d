"""Words as categories: which spellings are one, within a table and between two."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from algorithms.arrays import Floats

UNSEEN = -1.0


def read(cells: pd.Series, gaps: Collection[str], as_written: bool) -> pd.Series:
    """Yes, yes and YES are one category, under its commonest spelling, unless `as_written`."""
    places, distinct = pd.factorize(cells)
    spellings = pd.Series(
        np.asarray(distinct, object) if cells.dtype == "category" else distinct, dtype="str"
    )
    counts = np.bincount(places + 1, minlength=len(spellings) + 1)[1:]
    usual = spellings.str.normalize("NFC").iloc[np.argsort(-counts, kind="stable")]
    if not as_written and (keys := _keys(usual, _ignores_case(usual))).duplicated().any():
        usual = usual.groupby(keys).transform("first")
    codes, levels = pd.factorize(usual.mask(usual.str.lower().isin(gaps)).sort_index(), sort=True)
    return pd.Series(pd.Categorical.from_codes(np.append(codes, -1)[places], levels), cells.index)


def _ignores_case(spellings: pd.Series) -> bool:
    """Single letters are codes, and their case often is the difference (g and G)."""
    return bool(spellings.str.len().max() > 1 or spellings.str.lower().nunique() <= 2)


def _keys(spellings: pd.Series, ignore_case: bool) -> pd.Series:
    keys = spellings.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True)
    return keys.str.lower() if ignore_case else keys


def among(column: pd.Series, levels: Sequence[str]) -> Floats:
    """Each cell's place among another table's levels, whatever else its own column holds."""
    theirs, own = pd.Series(levels, dtype="str"), pd.Series(column.cat.categories, dtype="str")
    ignore_case, found = _ignores_case(theirs), pd.Series(np.nan, own.index)
    for key in (
        lambda words: words,
        lambda words: _keys(words, ignore_case),
        lambda words: words.map(_as_number),
    ):
        places = pd.Series(theirs.index, key(theirs))
        found = found.fillna(key(own).map(places[~places.index.duplicated(keep=False)]))
    return np.append(found.fillna(UNSEEN), np.nan)[column.cat.codes]


def _as_number(word: str) -> str:
    """A spreadsheet turns the code 01 into 1, and pandas turns 1 into 1.0."""
    return found[1] if (found := re.fullmatch(r"0*(\d+)(\.0)?", word)) else word
