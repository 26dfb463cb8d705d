"""A library's model to look inside, alone or bound to the visitor's tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from algorithms.arrays import Floats
from algorithms.boosting.ensemble import Ensemble
from algorithms.intake import Intake
from lab.compare.contenders import KINDS, contender
from lab.data.categories import among
from lab.data.dataset import Dataset, Feature
from lab.data.reading import read_table
from lab.data.table import Table, TableError
from lab.models import feeding, truth
from lab.models.brought import Brought
from lab.models.feeding import Inputs
from lab.models.hashing import code_of
from lab.models.inside import Inside, Measure
from lab.models.matching import Match, listed
from lab.models.saved import Built, Column, Saved
from lab.stage.reasons.models import Member
from lab.stage.reel import evenly
from lab.stage.trees.questions import Subject
from lab.text import _, language

GLANCE = 1_000, 30  # rows and rounds that are enough to tell the classes apart


@dataclass(frozen=True)
class Coded(Feature):
    """A category whose file may have codes that it has no names for."""

    def level(self, code: float) -> str:
        return f"#{code:.0f}" if len(self.levels) <= code < np.inf else super().level(code)


def alone(brought: Brought) -> Inside:
    saved, objective = brought.saved, brought.saved.objective
    names = {"absolute_error": _("MAE"), "quantile": _("pinball loss"), "poisson": _("deviance")}
    measure = _("log loss") if objective.classifies else names.get(objective.loss, _("RMSE"))
    switches = {
        name for name, own in KINDS[saved.library].knobs.items() if type(own.default) is bool
    }
    knobs = {
        name: own in ("1", True) if name in switches else own for name, own in saved.knobs.items()
    }
    note = _(
        "Early stopping chose round {best:,} of {rounds:,}, and the model predicts from there."
    )
    notes = [note.format(best=saved.best, rounds=len(saved.whole.rounds))] if saved.best else []
    if saved.parallel > 1:
        note = _("It grew {count:,} trees side by side. Each counts as a round here.")
        notes.append(note.format(count=saved.parallel))
    if any(each.kind == "statistic" for each in saved.built):
        notes.append(_("CatBoost scales a category's statistic, usually to run from 0 to 15."))
    categories = {place for place, each in enumerate(saved.columns) if each.is_category}
    hashed = {place for place in categories if saved.columns[place].hashes is not None}
    return Inside(
        f"{brought.token} {language.get()}",
        brought.file.name,
        saved.whole,
        (Member(saved.ensemble, objective.answers),),
        [_subject(saved.columns, each) for each in saved.built],
        objective,
        Measure(measure, objective.error),
        contender(saved.library, knobs),
        knobs,
        truth.unknown(saved).classes,
        best=saved.best,
        grouped=frozenset(categories - hashed),
        idle=frozenset(hashed),
        statistics=frozenset(
            n for n, each in enumerate(saved.built) if each.kind not in ("", "indicator")
        ),
        missing_high=frozenset(n for n, each in enumerate(saved.built) if each.missing_high),
        hessians=saved.hessians,
        folded=saved.library == "lightgbm",
        parallel=saved.parallel,
        notes=notes,
    )


def _together(columns: Sequence[Column], places: Sequence[int]) -> str:
    return " × ".join(columns[place].name for place in places)


def _subject(columns: Sequence[Column], built: Built, levels: Sequence[str] = ()) -> Subject:
    """`levels` are the table's, for a category that the file does not spell out."""
    column, name = columns[built.columns[0]], _together(columns, built.columns)
    if built.kind == "indicator":
        spelt = (each for each in levels if code_of(each) == built.code)
        return Subject(Feature(name, (next(spelt, f"#{built.code % 2**32:x}"),)), 0)
    if built.kind:
        words = (
            _("statistic of {column}") if built.kind == "statistic" else _("frequency of {column}")
        )
        whole = _together(columns, [*built.columns, *built.within])
        return Subject(Feature(words.format(column=whole), column=name))
    if column.is_category:
        return Subject(Coded(name, column.levels or tuple(levels) or ("#0",)))
    return Subject(Feature(name))


def bound(brought: Brought, table: Table, found: Match, target: str | None) -> Inside:
    """The model then takes the table's own columns, as our learners' models do."""
    saved, plain = brought.saved, alone(brought)
    needed = [*dict.fromkeys(own.column for own in found.sources if own), *filter(None, [target])]
    frame, notes = _with_held(brought, table, needed, target)
    inputs = feeding.inputs(saved, frame, found, gaps=True)
    whole, X = _taking(saved, inputs), saved.padded(inputs.X)
    known = truth.unknown(saved, len(X))
    if target:
        rows = evenly(len(table.frame), GLANCE[0])
        scores = replace(whole, rounds=whole.rounds[: GLANCE[1]]).scores(X[rows])
        known = truth.of(saved, frame, target, saved.objective.answers(scores), rows)
    features = [Feature(name, levels) for name, levels in inputs.levels.items()]
    features += [
        Feature(_together(saved.columns, own), (_("together"),)) for own in saved.combinations
    ]
    places, count = np.arange(len(X)), len(table.frame)
    data = Dataset(
        table.name,
        X,
        known.y,
        tuple(features),
        target or _("target"),
        known.classes,
        np.where(places < count, places, places - count) + 1,
        table=table,
        target_column=target or "",
    )
    held = data.take((places >= count) & np.isfinite(data.y))
    predicting = replace(whole, rounds=whole.rounds[: saved.best])
    return replace(
        plain,
        key=f"{plain.key} {data.digest}",
        model=whole,
        members=(Member(predicting, saved.objective.answers),),
        subjects=_subjects(saved, found, inputs, plain),
        classes=known.classes,
        data=data.take(places < count),
        held=replace(held, name=brought.held.name, table=None)
        if brought.held and len(held.y)
        else None,
        notes=[*plain.notes, *notes, *known.notes, *_doubts(saved, inputs)],
    )


def _with_held(
    brought: Brought, table: Table, needed: Sequence[str], target: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """One frame, so that both tables share their codes. The held-out rows come last."""
    own = table.frame[list(needed)]
    if not (file := brought.held) or not target:
        return own, []
    try:
        more = read_table(file.content, file.name, file.asked, table).frame
    except TableError as error:
        return own, [_("{name} was not loaded. {reason}").format(name=file.name, reason=error)]
    if absent := [name for name in needed if name not in more]:
        note = _("The held-out table is not used, as it lacks these columns: {columns}.")
        return own, [note.format(columns=listed(absent))]

    def joined(name: str) -> pd.Series:
        if own[name].dtype != "category":
            return pd.concat([own[name], more[name]], ignore_index=True)
        levels, other = own[name].cat.categories, more[name].astype("category")
        places = pd.Series(among(other, list(levels)))  # YES here is the first table's Yes
        spelt = places.map(dict(enumerate(levels))).fillna(other.astype("str")).astype(levels.dtype)
        return pd.Series(union_categoricals([own[name], spelt.astype("category")]))

    return pd.DataFrame({name: joined(name) for name in needed}), []


def _taking(saved: Saved, inputs: Inputs) -> Ensemble:
    places = {name: place for place, name in enumerate(inputs.levels)}
    sources = [places[own.source] if own else 0 for own in inputs.feeds]
    sources += range(len(places), width := len(places) + len(saved.combinations))

    def build(X: Floats) -> Floats:
        return saved.whole.prepare.build(saved.padded(inputs.fed(X)))

    intake = Intake(build, np.array(sources)[saved.whole.prepare.sources], width, ())
    classes = np.arange(truth.count_classes(saved)) if saved.objective.classifies else None
    return replace(saved.whole, prepare=intake, classes=classes)


def _subjects(saved: Saved, found: Match, inputs: Inputs, plain: Inside) -> list[Subject]:
    """An indicator is asked about by its level, if all its splits do part 0 from 1."""
    splits, subjects = plain.splits, []
    columns = [  # under the table's names
        column._replace(name=own.column) if own and own.level is None else column
        for column, own in zip(saved.columns, found.sources, strict=True)
    ]
    odd = set(splits.feature[~((splits.threshold >= 0) & (splits.threshold < 1))].tolist())
    for place, built in enumerate(saved.built):
        source, feed = found.sources[built.columns[0]], inputs.feeds[built.columns[0]]
        if source and source.level is not None and not built.kind and place not in odd:
            subjects.append(Subject(Feature(source.column, (source.level,)), 0))
        else:
            levels = inputs.levels[feed.source] if feed and (feed.numbered or built.kind) else ()
            subjects.append(_subject(columns, built, levels))
    return subjects


def _doubts(saved: Saved, inputs: Inputs) -> list[str]:
    feeds, notes = [own for own in inputs.feeds if own], []
    if numbered := [own.source for own in feeds if own.numbered]:
        note = _(
            "The file has no names for the categories of {columns}, so they are numbered in "
            "alphabetical order. If training numbered them otherwise, the answers here are wrong."
        )
        notes.append(note.format(columns=listed(numbered)))
    if unseen := [f"{own.source} = {level}" for own in feeds for level in own.unseen]:
        note = _("The model never met {count:,} of the table's categories: {levels}.")
        notes.append(note.format(count=len(unseen), levels=listed(unseen, 3)))
    pairs = zip(saved.columns, inputs.feeds, strict=True)
    if absent := [column.name for column, own in pairs if own and own.absent]:
        note = _("No row of the table has the category of these indicators: {columns}.")
        notes.append(note.format(columns=listed(absent)))
    return notes
