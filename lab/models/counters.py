"""The target statistics in a CatBoost file: counts, in tables whose keys are hashed categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats
from lab.models.saved import inexact, sound
from lab.text import _, shorten

FACTOR, EMPTY = 0x4906BA494954CB65, 2**64 - 1
Keys = NDArray[np.uint64]


class Part(NamedTuple):
    """Of a key: a category, whether it is the one with this `code`, or if a number is `above`."""

    column: int
    above: float | None = None
    code: int | None = None

    def of(self, X: Floats) -> Keys:
        values = X[:, self.column]
        if self.above is not None:
            return (values > self.above).astype(np.uint64)
        codes = np.nan_to_num(values).astype(np.int64)
        return (codes if self.code is None else codes == self.code).astype(np.uint64)


@dataclass(frozen=True, eq=False)
class Counts:
    parts: tuple[Part, ...]
    keys: Keys  # sorted, and ending in EMPTY, which stands for every key that training lacked
    counts: Floats  # by key
    rows: float  # that a frequency is out of

    def places(self, X: Floats) -> NDArray[np.intp]:
        keys, factor = np.zeros(len(X), dtype=np.uint64), np.uint64(FACTOR)
        for part in self.parts:
            keys = factor * (keys + factor * part.of(X))
        places = self.keys.searchsorted(keys)
        return np.where(self.keys[places] == keys, places, len(self.keys) - 1)

    def codes(self) -> list[int]:
        """The categories that were seen, for a table of one column: its keys can be undone."""
        codes = self.keys[:-1] * np.uint64(pow(FACTOR, -2, 2**64))
        return list(codes.astype(np.int64).tolist()) if len(self.parts) == 1 else []


def counts(parts: Sequence[Part], saved: Mapping[str, Any]) -> Counts:
    stride, cells = saved["hash_stride"], saved["hash_map"]
    sound(parts and 1 < stride <= len(cells) and len(cells) % stride == 0)
    keys = np.array([int(each) for each in cells[::stride]], dtype=np.uint64)
    found = np.array([cells[place::stride] for place in range(1, stride)], dtype=np.float64).T
    order = keys.argsort()[: np.count_nonzero(keys != EMPTY)]
    return Counts(
        tuple(parts),
        np.append(keys[order], np.uint64(EMPTY)),
        np.pad(found[order], ((0, 1), (0, 0))),
        float(saved["counter_denominator"]),
    )


def is_frequency(saved: Mapping[str, Any]) -> bool:
    return saved["ctr_type"] in ("Counter", "FeatureFreq")


def statistic(table: Counts, saved: Mapping[str, Any]) -> Floats:
    """For each of the table's keys, in float32 as the library works it out."""
    kind, place, own = saved["ctr_type"], int(saved["target_border_idx"]), table.counts
    if is_frequency(saved):
        good, whole = own[:, 0], table.rows * (table.keys != EMPTY)
    elif kind in ("Borders", "Buckets"):
        good = own[:, place + 1 :].sum(axis=1) if kind == "Borders" else own[:, place]
        whole = own.sum(axis=1)
    else:
        raise inexact(_("category statistics of the kind “{name}”").format(name=shorten(kind)))
    prior, weight, shift, scale = (
        np.float32(saved[name])
        for name in ("prior_numerator", "prior_denomerator", "shift", "scale")
    )
    share = (good.astype(np.float32) + prior) / (whole.astype(np.float32) + weight)
    return ((share + shift) * scale).astype(np.float64)
