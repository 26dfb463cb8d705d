"""A comparison as files: scores, predictions, and a script that repeats it with real libraries."""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from pprint import pformat
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.linear import descent
from lab.compare import contenders, learners, scores
from lab.compare.contenders import BOOSTERS, Contender
from lab.compare.folds import Split
from lab.compare.scores import Entry
from lab.data.dataset import Dataset
from lab.data.layout import unique_names
from lab.libraries import real
from lab.text import _

SCRIPT = Path(__file__).with_name("repeat.py.txt")


def as_text(cell: object) -> object:
    """A spreadsheet would run a cell that begins like a formula. An apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def csv(columns: Sequence[tuple[str, Any]]) -> bytes:
    frame = pd.DataFrame({place: values for place, (_name, values) in enumerate(columns)})
    for place in frame.select_dtypes(exclude="number"):
        frame[place] = frame[place].map(as_text)
    header = [str(as_text(name)) for name in unique_names(name for name, _values in columns)]
    return frame.to_csv(index=False, header=header).encode("utf-8-sig")  # the mark is for Excel


def score_table(data: Dataset, entries: Sequence[Entry]) -> bytes:
    rows = [
        (entry.name, fold + 1, *entry.scores[:, fold], result.seconds, result.rounds, result.capped)
        for entry in entries
        for fold, result in enumerate(entry.results)
    ]
    names = [
        _("Contender"),
        _("Fold"),
        *(metric.name for metric in scores.measures(data)),
        _("Seconds"),
        _("Rounds"),
        _("Hit the cap"),
    ]
    return csv(list(zip(names, map(list, zip(*rows, strict=True)), strict=True)))


def _labelled(data: Dataset, codes: Floats) -> Any:
    return np.array(data.classes, dtype=object)[codes.astype(int)] if data.classes else codes


def _answers(data: Dataset, name: str, answers: Floats) -> list[tuple[str, Any]]:
    if not data.classes:
        return [(name, answers)]
    chances = [
        (f"{name}: {label}", own) for label, own in zip(data.classes, answers.T, strict=True)
    ]
    return [(name, _labelled(data, answers.argmax(axis=1))), *chances]


def out_of_fold(data: Dataset, split: Split, entries: Sequence[Entry]) -> bytes:
    rows = scores.scored_rows(split)
    order = rows.argsort()
    folds = np.arange(1, len(split.folds) + 1).repeat([len(fold.test) for fold in split.folds])
    known = [
        (_("Row"), data.rows[rows[order]]),
        (_("Fold"), folds[order]),
        (data.target, _labelled(data, data.y[rows[order]])),
    ]
    return csv(
        known
        + [
            column
            for entry in entries
            for column in _answers(data, entry.name, entry.answers[order])
        ]
    )


def predictions(data: Dataset, entries: Sequence[Entry], X: Floats) -> bytes:
    """For new rows, the mean of each contender's models from the folds."""
    columns = [(_("Row"), np.arange(1, len(X) + 1))]
    for entry in entries:
        columns += _answers(
            data,
            entry.name,
            np.mean([result.fitted.answers(X) for result in entry.results], axis=0),
        )
    return csv(columns)


def cleaned_table(data: Dataset, split: Split) -> bytes:
    """The features, the target, and then for each fold the part that each row plays in it."""
    columns: list[tuple[str, Any]] = []
    for feature, values in zip(data.features, data.X.T, strict=True):
        levels = np.array([*feature.levels, None], dtype=object)
        columns.append(
            (
                feature.name,
                levels[np.nan_to_num(values, nan=-1).astype(int)] if feature.levels else values,
            )
        )
    columns.append((data.target, _labelled(data, data.y)))
    for number, fold in enumerate(split.folds, 1):
        parts = np.full(len(data.y), "unused", dtype=object)
        parts[fold.train], parts[fold.stop], parts[fold.test] = "train", "stop", "test"
        columns.append((f"fold_{number}", parts))
    return csv(columns)


def _options(contender: Contender, data: Dataset, rounds: int) -> tuple[str, dict[str, Any]]:
    if contender.kind not in BOOSTERS:
        return "linear", {
            "l2": contender.settings.get("l2") or descent.CLASS_PENALTY * bool(data.classes)
        }
    settings = learners.booster_settings(contender, data, rounds)
    if contender.kind == "catboost":
        return "catboost", real.catboost_options(settings, len(data.classes))
    small = ("min_data_in_leaf", "min_data_in_bin", "min_data_per_group", "cat_smooth") * (
        contender.kind == "lightgbm"
    )
    return contender.kind, {
        name: value
        for name, value in real.shared(settings).items()
        if name in (*contender.settings, *small)
    }


def script(data: Dataset, split: Split, line_up: Sequence[Contender], rounds: int) -> str:
    """It holds only our own words and numbers. It finds the table's columns by position."""
    inner = data.take(np.setdiff1d(split.folds[0].train, split.folds[0].stop))
    names = contenders.names(line_up, bool(data.classes))
    settings = {
        "FEATURES": len(data.features),
        "CATEGORIES": list(data.categorical),
        "CLASSIFY": bool(data.classes),
        "ROUNDS": rounds,
        "CONTENDERS": {
            name: _options(each, inner, rounds) for name, each in zip(names, line_up, strict=True)
        },
    }
    lines = "".join(
        f"{name} = {pformat(value, sort_dicts=False)}\n" for name, value in settings.items()
    )
    return re.sub(
        r"(?s)FEATURES = .*?\n\n",
        lambda _old: lines + "\n",
        SCRIPT.read_text(encoding="utf-8"),
        count=1,
    )


def bundle(data: Dataset, split: Split, line_up: Sequence[Contender], rounds: int) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("compare.py", script(data, split, line_up, rounds))
        archive.writestr("table.csv", cleaned_table(data, split))
    return file.getvalue()
