"""Our own learners' models to look inside: a contender from Compare, and the example."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms import metrics
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.stepping import finish
from lab.compare import fitted, reasons
from lab.compare.contenders import Contender, contender
from lab.compare.fitted import Fitted
from lab.data.dataset import Dataset, Feature, held_out, sampled
from lab.memory import remembered
from lab.models.inside import Inside, Measure
from lab.models.objectives import Objective
from lab.stage.trees.questions import Subject
from lab.text import _, language

EAGER = contender("xgboost", {"learning_rate": 0.5, "max_depth": 4})
ROUNDS, ROWS = 40, 600


def of(own: Contender, found: Fitted, data: Dataset, name: str, key: str) -> Inside:
    model = found.model if isinstance(found.model, Ensemble | Vote) else None
    subjects, grouped = _subjects(model, data) if model else ([], [])
    link = {0: "identity", 2: "logit"}.get(len(data.classes), "softmax")
    loss = metrics.log_loss if data.classes else metrics.rmse
    return Inside(
        f"{key} {data.digest} {language.get()}",
        name,
        model,
        reasons.members(found),
        subjects,
        Objective(data.loss, data.loss, link),
        Measure(
            _("log loss") if data.classes else _("RMSE"),
            lambda y, scores: loss(y, found.from_scores(scores)),
        ),
        own,
        vars(own.settings(data, 1)) if model else {},
        data.classes,
        data,
        grouped=frozenset(grouped),
        statistics=frozenset(
            n for n, each in enumerate(subjects) if each.feature not in data.features
        ),
        trained_here=True,
    )


def _subjects(model: Ensemble | Vote, data: Dataset) -> tuple[list[Subject], list[int]]:
    """Each level in turn shows what became of a category: codes, indicators or statistics."""
    sources, grouped = model.prepare.sources, []
    found = [Subject(data.features[source]) for source in sources]
    for column in data.categorical:
        feature = data.features[column]
        codes = np.append(np.arange(min(len(feature.levels), 5_000)), np.nan)
        rows = np.tile(data.X[0], (len(codes), 1))
        rows[:, column] = codes
        built = model.prepare(rows)
        for place in np.flatnonzero(sources == column).tolist():
            own = built[:, place]
            if np.array_equal(own, codes, equal_nan=True):
                grouped.append(place)
            elif np.isin(own, (0, 1)).all() and own.sum() == 1:
                found[place] = Subject(feature, float(codes[own.argmax()]))
            else:
                name = _("statistic of {column}").format(column=feature.name)
                found[place] = Subject(Feature(name, column=feature.name))
    return found, grouped


@remembered
def _trained(data: Dataset) -> tuple[Fitted, Dataset, Dataset]:
    data = sampled(data, ROWS)
    train, held = data.take(~(out := held_out(data))), data.take(out)
    first, step, model = fitted.begin(EAGER, train, ROUNDS)
    return replace(fitted.baseline(train), model=model(finish(first, step))), train, held


def example(data: Dataset, judged_on: Callable[[Dataset], Dataset] | None = None) -> Inside:
    """It learns fast and never stops. `judged_on` may pass training rows off as held out."""
    found, train, held = _trained(data)
    own = of(EAGER, found, train, _("Example"), f"example {bool(judged_on)}")
    note = _(
        "The example is our own XGBoost, trained here for {rounds} rounds on three quarters of "
        "the rows."
    )
    held = judged_on(train) if judged_on else held
    return replace(own, held=held, notes=[note.format(rounds=ROUNDS), *train.notes])
