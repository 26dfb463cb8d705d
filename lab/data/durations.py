"""Times of day and durations as numbers: 09:05, 3:15 PM, 2h 50m, 1 day, 2:03:04."""

import re

import numpy as np
import pandas as pd

SECONDS = {"d": 86_400.0, "h": 3_600.0, "min": 60.0, "s": 1.0}
N = r"(\d+(?:[.,]\d+)?)"
CLOCK = re.compile(
    r"(?i)(?:(\d+) days?,? )?(\d{1,3})(?::([0-5]\d(?:\.\d+)?))?"
    r"(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?"
)
WORDS = re.compile(
    rf"(?i)(?:PT?)?(?:{N} ?(?:d|days?|일)[,T ]*)?(?:{N} ?(?:h|hrs?|hours?|시간)[, ]*)?"
    rf"(?:{N} ?(?:m|mins?|minutes?|분|(?<=h\d\d)$)[, ]*)?(?:{N} ?(?:s|secs?|seconds?|초))?"
)


def look_like(cells: list[str]) -> bool:
    """Not if all have one and the same unit: 5 m is a quantity, and maybe a length."""
    clocks = [cell for cell in cells if not cell.isdecimal() and CLOCK.fullmatch(cell)]
    words = [found for cell in cells if (found := WORDS.fullmatch(cell)) and found.lastindex]
    used = {place for found in words for place, part in enumerate(found.groups()) if part}
    return len(clocks) + len(words) > len(cells) / 2 and (bool(clocks) or len(used) > 1)


def unit_of(cells: pd.Series) -> str:
    """What the figure before a lone colon counts. Nothing, if 45:10 could be hours or minutes."""
    spellings = cells.unique().tolist()
    clocks = [
        found for cell in spellings if (found := CLOCK.fullmatch(cell)) and (found[3] or found[5])
    ]
    if short := [found for found in clocks if not found[4]]:
        if any("." in (found[3] or "") for found in short):
            return "s"  # 1:23.456, beside which 59.871 is no number of minutes
        if max(int(found[2]) for found in short) > 24:
            return "min" if len(short) < len(clocks) else ""
        if not any(found[5] or found[4] or len(found[2]) > 1 for found in clocks):  # 3:45
            return ""
    return "h" if clocks else fitting(parse(pd.Series(spellings, dtype="str"), "s"))


def fitting(seconds: pd.Series) -> str:
    typical = seconds.abs().median()
    return next((unit for unit, size in SECONDS.items() if typical >= size), "s")


def parse(cells: pd.Series, unit: str) -> pd.Series:
    places, spellings = pd.factorize(cells)
    seconds = np.array([_seconds(cell, unit) for cell in spellings], dtype=float)
    return pd.Series(seconds[places] / SECONDS[unit or "h"], cells.index)


def _seconds(cell: str, unit: str) -> float:
    if re.fullmatch(r"\d+(\.\d+)?", cell):
        return float(cell) * SECONDS[unit or "h"]
    if found := CLOCK.fullmatch(cell):
        days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[:4])
        if found[5]:
            hours = hours % 12 + 12 * (found[5].lower() == "p")
        elif not found[4] and unit in ("min", "s"):
            hours, minutes, seconds = 0, hours, minutes
        amounts = [days, hours, minutes, seconds]
    elif (found := WORDS.fullmatch(cell)) and found.lastindex:
        amounts = [float((part or "0").replace(",", ".")) for part in found.groups()]
    else:
        return np.nan
    return float(np.dot(amounts, list(SECONDS.values())))
