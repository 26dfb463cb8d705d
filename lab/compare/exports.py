"""A comparison as files: scores, predictions, and a script that repeats it with real libraries."""

import io
import json
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.boosting.vote import Vote
from lab.compare import reasons, scores
from lab.compare.decisions import EVEN, Policy
from lab.compare.fitted import Mean
from lab.compare.outcome import Outcome
from lab.compare.scores import Entry
from lab.compare.training import Result
from lab.data import idle, numbers
from lab.data.dataset import Dataset
from lab.data.layout import unique_names
from lab.data.second import NewRows
from lab.stage.reasons.listing import Column
from lab.text import _

SCRIPT = Path(__file__).with_name("script") / "compare.py"


def as_text(cell: object) -> object:
    """A spreadsheet would run a cell that begins like a formula. An apostrophe keeps it text."""
    if not isinstance(cell, str) or re.fullmatch(numbers.PLAIN, cell):
        return cell
    return f"'{cell}" if re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def csv(columns: Sequence[Column]) -> bytes:
    frame = pd.DataFrame({place: values for place, (_name, values) in enumerate(columns)})
    for place in frame.select_dtypes(exclude="number"):
        frame[place] = pd.Series(map(as_text, frame[place]), frame.index, dtype=object)
    header = [str(as_text(name)) for name in unique_names(name for name, _values in columns)]
    return frame.to_csv(index=False, header=header).encode("utf-8-sig")  # the mark is for Excel


def _unfinished(name: str) -> str:
    return _("{name} (not finished)").format(name=name)


def score_table(outcome: Outcome) -> bytes:
    rows = [
        (
            entry.name,
            n + 1,
            *entry.scores[:, n],
            own.seconds,
            own.rounds,
            own.capped,
            len(own.answers),
        )
        for entry in outcome.entries
        for n, own in enumerate(entry.results)
    ]
    names = [
        _("Contender"),
        _("Fold"),
        *(metric.name for metric in scores.measures(outcome.data)),
        _("Seconds"),
        _("Rounds"),
        _("Hit the cap"),
        _("Scored rows"),
    ]
    rows += [(_unfinished(name), *[None] * (len(names) - 1)) for name in outcome.unfinished]
    return csv(
        [
            (name, pd.Series(own, dtype=object))
            for name, own in zip(names, zip(*rows, strict=True), strict=True)
        ]
    )


def _truth(data: Dataset) -> Any:
    return np.array(data.classes, dtype=object)[data.y.astype(int)] if data.classes else data.y


def _ids(frame: pd.DataFrame) -> list[Column]:
    def spelt(column: pd.Series) -> pd.Series:
        return column.map(lambda x: f"{x:.16g}", "ignore") if column.dtype.kind == "f" else column

    return [(str(name), spelt(column).to_numpy(object)) for name, column in frame.items()]


def _answers(outcome: Outcome, answers: Sequence[Floats]) -> list[Column]:
    """Each entry's prediction and chances, the best first, and blanks for the unfinished."""
    columns, classes = list[Column](), outcome.data.classes
    pairs = zip(outcome.entries, answers, strict=True)
    for entry, own in sorted(pairs, key=lambda pair: pair[0] is not outcome.recommended):
        columns.append((entry.name, outcome.labels(own)))
        columns += [(f"{entry.name}: {label}", own[:, n]) for n, label in enumerate(classes)]
    return columns + [(_unfinished(name), np.nan) for name in outcome.unfinished]


def out_of_fold(outcome: Outcome, policy: Policy = EVEN) -> bytes:
    data, split = outcome.data, outcome.split
    order = split.scored.argsort()
    rows = split.scored[order]
    ids = (
        data.table.frame[idle.identifiers(data.table)].iloc[data.rows[rows] - 1]
        if data.table
        else pd.DataFrame()
    )
    return csv(
        [
            (_("Row"), data.rows[rows]),
            *_ids(ids),
            (_("Fold"), split.scoring[order] + 1),
            (data.target, _truth(data)[rows]),
            *_answers(outcome, [entry.answers[order] for entry in outcome.entries]),
            *reasons.out_of_fold(outcome, policy),
        ]
    )


def predictions(outcome: Outcome, new: NewRows, policy: Policy = EVEN) -> bytes:
    answers = [entry.final.fitted.answers(new.X) for entry in outcome.entries]
    best = answers[outcome.entries.index(outcome.recommended)]
    return csv(
        [
            (_("Row"), np.arange(1, len(new.X) + 1)),
            *_ids(new.ids),
            *_answers(outcome, answers),
            *reasons.for_new_rows(outcome, new, best, policy),
        ]
    )


def cleaned_table(outcome: Outcome) -> bytes:
    """The features, the target, and then for each fold the part that each row plays in it."""
    data, columns = outcome.data, list[Column]()
    for feature, values in zip(data.features, data.X.T, strict=True):
        levels = np.array([*feature.levels, None], dtype=object)
        words = levels[np.nan_to_num(values, nan=-1).astype(int)] if feature.levels else values
        columns.append((feature.name, words))
    columns.append((data.target, _truth(data)))
    for number, fold in enumerate(outcome.split.folds, 1):
        parts = np.full(len(data.y), "unused", dtype=object)
        parts[fold.train], parts[fold.test] = "train", "test"
        columns.append((f"fold_{number}", parts))
    return csv(columns)


def _fold(train: Dataset, result: Result) -> dict[str, Any]:
    contender = result.contender
    name, options = contender.learner.script(
        contender.settings(train, max(result.rounds, 1)), train
    )
    if isinstance(result.fitted.model, Vote):
        options["calibration"] = result.fitted.calibration
    rounds = 0 if result.fitted.model is None else result.rounds
    return {"learner": name, "options": options, "rounds": rounds}


def _contender(outcome: Outcome, entry: Entry) -> dict[str, Any]:
    return {
        "settings": entry.final.contender.knobs,
        "on_screen": entry.loss,
        "rounds_on_all_rows": entry.final.rounds,
        "folds": [
            _fold(outcome.data.take(fold.train), result)
            for fold, result in zip(outcome.split.folds, entry.results, strict=True)
        ],
    }


def _members(outcome: Outcome, mean: Entry) -> list[list[str]]:
    """The contenders in the mean: for each fold, and last for the final model."""
    names = {
        id(own.fitted): entry.name
        for entry in outcome.entries
        for own in (*entry.results, entry.final)
    }
    models = (own.fitted.model for own in (*mean.results, mean.final))
    return [
        [names[id(each.fitted)] for each in own.members] for own in models if isinstance(own, Mean)
    ]


def bundle(outcome: Outcome) -> bytes:
    """The script is the same for every table: no word of the user's is ever part of its code."""
    means = [entry for entry in outcome.entries if isinstance(entry.final.fitted.model, Mean)]
    plan = {
        "features": len(outcome.data.features),
        "categories": outcome.data.categorical,
        "classes": list(map(as_text, outcome.data.classes)),  # as table.csv spells them
        "contenders": {
            entry.name: _contender(outcome, entry)
            for entry in outcome.entries
            if entry not in means
        },
        "means": {
            entry.name: {"on_screen": entry.loss, "members": _members(outcome, entry)}
            for entry in means
        },
        "unfinished": outcome.unfinished,
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("compare.py", SCRIPT.read_bytes())
        archive.writestr("comparison.json", json.dumps(plan, ensure_ascii=False, indent=1))
        archive.writestr("table.csv", cleaned_table(outcome))
    return file.getvalue()
