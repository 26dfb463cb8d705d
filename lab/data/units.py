"""Take a quantity apart: its digits, its unit, and any sign that it is only a bound."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from lab.data import numbers

BOUND = r"^([<>≤≥~≈]=?) ?|\+$"
UNIT = r"[\pL°/](?:[\pL°/·. ]|/100)*[23]?"
LONGEST = 16  # letters of a unit; as a count in the pattern, it would be slow to compile
# Units that can be turned into one another, by their size in the first of each family.
FAMILIES: tuple[dict[str, float], ...] = (
    {"g": 1, "mg": 1e-3, "kg": 1e3, "oz": 28.349523125, "lb": 453.59237},
    {"m": 1, "mm": 1e-3, "cm": 1e-2, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi": 1609.344},
    {"l": 1, "ml": 1e-3, "cl": 1e-2, "cc": 1e-3},
    {"s": 1, "ms": 1e-3, "min": 60, "h": 3_600, "d": 86_400},
    {"day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25},
)
THOUSANDS = {"": 1.0, "k": 1e3, "m": 1e6}  # only where there is a k: m alone is for metres
SIGNS = {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "KRW": "₩", "원": "₩"}


class Parts(NamedTuple):
    digits: pd.Series
    unit: pd.Series
    currency: pd.Series
    bounded: pd.Series


def parts(cells: pd.Series) -> Parts:
    nothing = pd.Series("", cells.index, dtype="str")
    if cells.str.fullmatch(rf"[-+]?[0-9.,]+|{numbers.PLAIN}").all():
        return Parts(cells, nothing, nothing, nothing.ne(""))
    text = cells.str.normalize("NFKC")
    currency = text.str.replace(rf"^.*?({numbers.CURRENCY}).*$|^.*$", r"\1", regex=True)
    text = text.str.replace(numbers.CURRENCY, "", regex=True).str.strip()
    with_unit = rf"^(.*?\d[.+]?) ?({UNIT})$"
    has = text.str.match(with_unit) & ~text.str.contains(r"\d[eE]\d$")
    unit = text.str.replace(with_unit, r"\2", regex=True)
    has &= unit.str.len() <= LONGEST
    unit = unit.where(has, "")
    text = text.mask(has, text.str.replace(with_unit, r"\1", regex=True))
    unbound = text.str.replace(BOUND, "", regex=True)
    return Parts(numbers.bare(unbound), unit, currency.replace(SIGNS), unbound != text)


def key(unit: str) -> str:
    """Kg, kg and kgs are one unit. mW and MW are not."""
    if re.fullmatch(r"[mM]([WVAJΩ]|Wh|Hz|Pa)", unit):
        return unit
    word = re.sub(r"[ .]", "", unit).lower()
    return word.removesuffix("s") if len(word) > 2 and "/" not in word else word


def usual(units: pd.Series) -> str:
    """The commonest unit, in its commonest spelling; none if k stands for thousands."""
    counts = units.value_counts()
    keys = counts.index.map(key)
    if "k" in keys and len(set(keys) & set(THOUSANDS)) > 1:
        return ""
    return str(counts.index[keys == counts.groupby(keys).sum().idxmax()][0]) if len(counts) else ""


def sizes(units: pd.Series, target: str, bare_counts: bool) -> pd.Series:
    """Each cell's unit in terms of the target unit, or NaN where there is no telling."""
    own, spellings = key(target), units.unique()
    family = next((each for each in FAMILIES if own in each), {own: 1.0})
    if not own and "k" in map(key, spellings):
        family = THOUSANDS
    known = {name: size / family[own] for name, size in family.items()} | (
        {"": 1.0} if bare_counts else {}
    )
    return units.map({each: known.get(key(each), np.nan) for each in spellings}).astype(float)
