"""Contenders as models to explain, and the decision and main reasons beside each prediction."""

import numpy as np

from algorithms.arrays import Floats
from lab.compare import contenders, decisions
from lab.compare.decisions import Policy
from lab.compare.fitted import Fitted, Mean
from lab.compare.folds import Split
from lab.compare.outcome import Outcome
from lab.compare.scores import Entry
from lab.data.dataset import Dataset
from lab.data.second import NewRows
from lab.stage.reasons import listing
from lab.stage.reasons.listing import Column
from lab.stage.reasons.models import Member, Members, Named
from lab.text import _


def members(fitted: Fitted, name: str = "") -> Members:
    if not isinstance(model := fitted.model, Mean):
        return (Member(model, fitted.from_scores if model else fitted.answers, name),)
    line_up = [each.contender for each in model.members]
    names = contenders.names(line_up, bool(fitted.baseline.ndim))
    return tuple(
        members(each.fitted, own)[0] for each, own in zip(model.members, names, strict=True)
    )


def scored(split: Split) -> Dataset:
    """In the table's order."""
    return split.data.take(np.sort(split.scored))


def named(split: Split, entry: Entry) -> Named:
    """For the `scored` rows: each is answered by the model of the fold that held it out."""
    order = split.scored.argsort()
    versions = tuple(members(result.fitted) for result in entry.results)
    answers, folds = entry.answers[order], split.scoring[order]
    return Named(entry.name, entry.colour, answers, versions, folds, str(entry.place))


def out_of_fold(outcome: Outcome, policy: Policy) -> list[Column]:
    """The recommended contender's, for the `scored` rows."""
    data, model = scored(outcome.split), named(outcome.split, outcome.recommended)
    why = listing.columns(data, model, data.X, yes=policy.yes)
    return [*_decision(outcome, model.answers, policy), *why]


def for_new_rows(outcome: Outcome, new: NewRows, answers: Floats, policy: Policy) -> list[Column]:
    """`answers` are the recommended contender's."""
    best = outcome.recommended
    model = Named(best.name, best.colour, answers, (members(best.final.fitted),))
    why = listing.columns(outcome.data, model, new.X, new.table, policy.yes)
    return [*_decision(outcome, answers, policy), *why]


def threshold(outcome: Outcome, policy: Policy) -> float:
    y, answers = outcome.data.y[outcome.split.scored], outcome.recommended.answers
    return float(decisions.THRESHOLDS[policy.chosen(decisions.count(y, answers, policy.yes))])


def _decision(outcome: Outcome, answers: Floats, policy: Policy) -> list[Column]:
    if len(classes := outcome.data.classes) != 2:
        return []
    cut, yes = threshold(outcome, policy), policy.yes
    title = _("Decision at {threshold}").format(threshold=f"{cut:g}")
    return [(title, np.where(answers[:, yes] >= cut, classes[yes], classes[1 - yes]))]
