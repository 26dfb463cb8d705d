"""Train trees on a tiny, huge or far-off target at a handy size, and answer in its own units."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from lab.data import rescaling
from lab.data.dataset import Dataset
from lab.data.rescaling import Rescaling
from lab.learners.learner import Learner, Model, Pairing, Stepper

# Settings that are in the target's units, or in their square, keep their meaning.
POWERS = {"reg_alpha": 1, "lambda_l1": 1, "gamma": 2, "min_gain_to_split": 2}


def in_units(settings: Any, factor: float) -> Any:
    """For the same model on a target that is this many times as large."""
    own = {name: value for name in POWERS if (value := getattr(settings, name, 0))}
    return replace(settings, **{name: own[name] * factor ** POWERS[name] for name in own})


def handy(settings: Any, data: Dataset) -> tuple[Any, Dataset, Rescaling]:
    by = rescaling.NONE if data.classes else rescaling.of(data.y, rescaling.FOR_TARGETS)
    if by == rescaling.NONE:
        return settings, data, by
    return in_units(settings, 1 / by.unit), replace(data, y=by.apply(data.y)), by


def undoing(by: Rescaling) -> Callable[[Model], Model]:
    @cache  # a model is asked for after every round
    def restored(tree: Any, origin: float = 0) -> Any:
        return replace(tree, value=tree.value * by.unit + origin)

    def undo(model: Any) -> Model:
        if isinstance(model, Vote):
            trees = tuple(restored(tree, by.origin) for tree in model.trees)
            return replace(model, guess=model.guess * by.unit + by.origin, trees=trees)
        rounds = tuple([restored(tree)] for (tree,) in model.rounds)
        return Ensemble(by.undo(model.first), model.prepare, None, rounds)

    return undo


def rescaled(learner: Learner[Any]) -> Learner[Any]:
    def begin(settings: Any, data: Dataset) -> Stepper:
        settings, data, by = handy(settings, data)
        stepper, undo = learner.begin(settings, data), undoing(by)
        if by == rescaling.NONE:
            return stepper
        return stepper._replace(model=lambda state: undo(stepper.model(state)))

    def twin(settings: Any, data: Dataset, share_bins: bool) -> Pairing:
        settings, data, by = handy(settings, data)
        pair = learner.twin(settings, data, share_bins)
        return replace(
            pair, theirs=by.undo(pair.theirs), scores=lambda state: by.undo(pair.scores(state))
        )

    def script(settings: Any, data: Dataset) -> tuple[str, dict[str, Any]]:
        settings, data, by = handy(settings, data)
        name, options = learner.script(settings, data)
        return name, options if by == rescaling.NONE else options | {"target": by}

    return replace(learner, begin=begin, twin=twin, script=script)
