"""From a library's saved file to a model that scores and explains a DataFrame."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import ubjson

from algorithms import explain
from algorithms.arrays import Floats
from lab.models import catboost, feeding, formats, lightgbm, xgboost
from lab.models.saved import MAX_BYTES, ModelError, Saved, damaged
from lab.text import _

__all__ = ["Model", "ModelError", "is_model", "read_model"]

# What a missing key, a wrong type or a wild number raises, wherever in the file it is.
FAULTS = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    MemoryError,
    ubjson.DecoderException,
)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    saved: Saved

    @property
    def columns(self) -> list[str]:
        """In the order of `contributions`."""
        return [each.name for each in self.saved.columns]

    def scores(self, frame: pd.DataFrame) -> Floats:
        """Raw scores: one a row, or one a row and class."""
        return self.saved.ensemble.scores(self._table(frame))

    def contributions(self, frame: pd.DataFrame) -> Floats:
        """SHAP values, with the base value last. Columns that are asked about at once share."""
        shares = explain.contributions(self.saved.ensemble, self._table(frame))
        width = len(self.columns)
        for place, group in enumerate(self.saved.combinations, width):
            shares[..., list(group)] += shares[..., place, None] / len(group)
        return np.concatenate([shares[..., :width], shares[..., -1:]], axis=-1)

    def _table(self, frame: pd.DataFrame) -> Floats:
        return self.saved.padded(feeding.values(self.saved, frame))


def is_model(content: bytes, filename: str) -> bool:
    """From its first bytes. It is true for a pickle too, whose refusal says what to do."""
    return formats.format_of(content, filename) is not None


def read_model(content: bytes, filename: str) -> Model:
    """Raises `ModelError`, with a message for the user."""
    if len(content) > MAX_BYTES:
        message = _("The file is larger than {limit} MB, which is the limit.")
        raise ModelError(message.format(limit=MAX_BYTES // 2**20))
    kind = formats.format_of(content, filename)
    try:
        with np.errstate(all="raise", under="ignore"):
            return Model(_read(content.removeprefix(formats.BOM), kind))
    except FAULTS:
        raise damaged() from None


def _read(content: bytes, kind: str | None) -> Saved:
    if kind == "lightgbm":
        return lightgbm.read(content.decode())
    if kind in ("json", "ubjson", "cbm") or (not kind and re.match(rb"\s*\{", content)):
        document = formats.document(content, kind)
        if "learner" in document:
            return xgboost.read(document)
        if "features_info" in document:
            return catboost.read(document)
    raise formats.refusal(kind)
