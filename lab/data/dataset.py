"""A table as learners take it: gaps stay NaN, categories become codes, rows keep their numbers."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.encoding import MAX_LEVELS, Term
from lab.data import names
from lab.data.rescaling import NONE, Rescaling
from lab.text import _, number

if TYPE_CHECKING:  # workers take datasets, and do without pandas
    from lab.data.table import Table

SCENE_ROWS = 5_000
SCENE_CELLS = 20_000_000  # once encoded
YEAR = 365.2425


class UnsuitableError(Exception):
    """This data cannot show that. The message tells the user why, in plain text."""


@dataclass(frozen=True)
class Feature:
    name: str
    levels: tuple[str, ...] = ()  # the category that each code stands for; none for numbers
    column: str = ""  # its name in the table, if that differs
    part: str = ""  # of a date: an attribute of pandas' `.dt`
    is_date: bool = False  # in years, or else rescaled from seconds since 1970
    rescaling: Rescaling = NONE  # from the table's values to those in X; `name` says so

    @property
    def source(self) -> str:
        return self.column or self.name

    @property
    def shown_name(self) -> str:
        """The name that goes with `show`."""
        return self.source if self.is_date or self.rescaling != NONE else self.name

    def show(self, value: float) -> str:
        """A value as the table had it, with digits enough to tell thresholds apart."""
        if self.levels or np.isnan(value):
            return self.level(value)
        if self.part == "day_of_week" and value in range(7):
            days = _("Mon Tue Wed Thu Fri Sat Sun").split()
            return f"{value:.0f} ({days[int(value)]})"
        origin, unit = self.rescaling
        if self.is_date and self.rescaling != NONE:
            return moment(origin, value * unit, "us" if unit == 1 else "s")
        if self.is_date:
            return str(np.datetime64(round((value - 1970) * YEAR), "D"))
        if self.rescaling == NONE and 1_000 <= value < 3_000 and names.says(names.YEAR, self.name):
            return f"{value:g}"
        digits = 4 if abs(value) < 100 else 6
        if origin:
            digits += math.ceil(math.log10(abs(origin) / (abs(value * unit) or unit)))
        return number(value * unit + origin, min(max(digits, 4), 16))

    def level(self, code: float) -> str:
        return self.levels[int(code)] if np.isfinite(code) else _("(missing)")


def moment(second: float, later: float = 0, finest: str = "s") -> str:
    """So many seconds after a whole second since 1970."""
    time = np.datetime64(int(second), "s") + np.timedelta64(round(later * 1e6), "us")
    return str(time.astype(f"datetime64[{finest}]")).replace("T", " ").removesuffix(".000000")


@dataclass(frozen=True, eq=False)
class Marker:
    """A column by which rows could be split into folds, whether or not it is a feature."""

    name: str
    values: Floats
    is_time: bool
    suspect: bool  # rows that share or neighbour a value are probably not independent


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    name: str
    X: Floats
    y: Floats
    features: tuple[Feature, ...]
    target: str
    classes: tuple[str, ...]  # the class that each code in y stands for; none for numbers
    rows: Ints  # places in the table, counted from 1
    notes: tuple[str, ...] = ()
    private: bool = True
    markers: tuple[Marker, ...] = ()
    sampled_from: int = 0  # rows, if these are a sample
    table: "Table | None" = None  # that it was made from
    target_column: str = ""  # its name there
    leaks: tuple[str, ...] = ()  # columns that give the target away, and were switched back on
    unit: float = 1.0  # what one of y is worth in the table
    unedited: "Dataset | None" = None  # if points were edited: what rows are still picked by

    def __repr__(self) -> str:
        """It shows none of the contents in a log."""
        return f"Dataset({self.digest})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        words = repr(
            (self.name, self.features, self.target, self.classes, self.notes, self.leaks)
        ).encode()
        digest = hashlib.sha256(words)
        for part in (self.X, self.y, self.rows, *(each.values for each in self.markers)):
            digest.update(part.tobytes())
        if self.unedited:
            digest.update(self.unedited.digest.encode())
        return digest.hexdigest()

    @property
    def stamp(self) -> str:
        """Tells this kind of table from another in an address, and gives nothing of it away."""
        return "".join("gt"[each.is_time] for each in self.markers) + "-"

    @property
    def categorical(self) -> tuple[int, ...]:
        return tuple(place for place, feature in enumerate(self.features) if feature.levels)

    @property
    def encoded_width(self) -> int:
        """At most, once each category has its indicators."""
        return sum(min(len(each.levels) + 1, MAX_LEVELS) for each in self.features)

    @property
    def outputs(self) -> int:
        """Scores for each row: two classes need only one."""
        return len(self.classes) if len(self.classes) > 2 else 1

    @property
    def loss(self) -> str:
        return "log_loss" if self.classes else "squared_error"

    def term_name(self, term: Term) -> str:
        feature = self.features[term.column]
        if term.level is None:
            return feature.name
        return f"{feature.name} = {feature.level(term.level)}"

    def take(self, chosen: Ints | Bools) -> "Dataset":
        markers = tuple(replace(each, values=each.values[chosen]) for each in self.markers)
        return replace(
            self, X=self.X[chosen], y=self.y[chosen], rows=self.rows[chosen], markers=markers
        )

    def select(self, columns: Sequence[int]) -> "Dataset":
        features = tuple(self.features[column] for column in columns)
        return replace(self, X=self.X[:, list(columns)], features=features)

    def noting(self, note: str) -> "Dataset":
        return replace(self, notes=(*self.notes, note))


def yes_and_no(name: str) -> tuple[str, str]:
    return _("not {name}").format(name=name), name


def one_against_rest(data: Dataset, positive: int) -> Dataset:
    if len(data.classes) <= 2:
        return data
    name = data.classes[positive]
    binary = replace(data, y=(data.y == positive).astype(float), classes=yes_and_no(name))
    return binary.noting(_("One class, {name}, is set against the rest.").format(name=name))


def as_number(data: Dataset) -> Dataset:
    """Two classes as 0 and 1, for a scene that can only fit numbers."""
    if not data.classes:
        return data
    note = _("This scene fits numbers, so {yes} counts as 1 and {no} as 0.")
    return replace(data, classes=()).noting(note.format(no=data.classes[0], yes=data.classes[1]))


def above_median(data: Dataset) -> Dataset:
    """A number as two classes, for a scene that needs them."""
    if data.classes:
        return data
    y, classes = cut_at_median(data.y)
    return replace(data, y=y, classes=classes).noting(
        _("The target is cut at its median into two classes.")
    )


def cut_at_median(values: Floats) -> tuple[Floats, tuple[str, str]]:
    cut = min(np.median(values), values[values < values.max()].max())
    return np.where(values > cut, 1.0, 0.0), (f"≤ {number(cut, 6)}", f"> {number(cut, 6)}")


def _spread_evenly(data: Dataset, count: int, seed: int) -> tuple[Ints, Ints]:
    """One row from each of `count` equal runs of the sorted target, and one row of each class."""
    random = np.random.default_rng(seed)
    order = np.lexsort((random.random(len(data.y)), data.y))
    edges = np.linspace(0, len(order), count + 1).astype(int)
    firsts = np.unique(data.y[order], return_index=True)[1] if data.classes else np.array([], int)
    return order[random.integers(edges[:-1], edges[1:])], order[firsts]


def sampled(data: Dataset, limit: int = SCENE_ROWS, seed: int = 0) -> Dataset:
    if data.unedited:  # the same rows as before the edits, and those that were added
        before = sampled(data.unedited, limit, seed)
        dropped = np.setdiff1d(data.unedited.rows, before.rows)
        return replace(data.take(~np.isin(data.rows, dropped)), unedited=before)
    limit = min(limit, SCENE_CELLS // data.encoded_width)
    if len(data.y) <= limit:
        return data
    spread, one_of_each = _spread_evenly(data, limit, seed)
    absent = one_of_each[~np.isin(data.y[one_of_each], data.y[spread])]
    repeated = np.flatnonzero(np.diff(data.y[spread]) == 0)[: len(absent)]  # these make room
    chosen = np.union1d(np.delete(spread, repeated), absent)
    note = _("Uses a random {count:,} of the {total:,} rows, drawn evenly across the target.")
    total = data.sampled_from or len(data.y)
    others = tuple(
        each for each in data.notes if each != note.format(count=len(data.y), total=total)
    )
    return replace(data.take(chosen), notes=others, sampled_from=total).noting(
        note.format(count=len(chosen), total=total)
    )


def held_out(data: Dataset, share: float = 0.25, seed: int = 0) -> Bools:
    """Which rows to keep from training. Every class keeps a row to train on."""
    held = np.zeros(len(data.y), dtype=bool)
    chosen, one_of_each = _spread_evenly(data, max(round(share * len(held)), 1), seed)
    if before := data.unedited:  # an edit must not deal the rows afresh
        held = np.isin(data.rows, before.rows[held_out(before, share, seed)])
        one_of_each = one_of_each[~np.isin(data.y[one_of_each], data.y[~held])]
    else:
        held[chosen] = True
    held[one_of_each] = False
    if not held.any() or len(held) < 4:
        raise UnsuitableError(
            _("This scene holds some rows out of training, and there are too few.")
        )
    return held
