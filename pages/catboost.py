"""CatBoost: symmetric trees, target statistics and their leaks, and ordered boosting."""

from dataclasses import replace

import streamlit as st

from algorithms import metrics
from algorithms.boosting import catboost, target_statistics
from algorithms.boosting import ordered as prefixes
from algorithms.trees import symmetric as oblivious
from lab.compare.contenders import contender
from lab.data.dataset import Dataset
from lab.scenes.catboost.leakage import ids
from lab.scenes.catboost.leakage import scene as leakage
from lab.scenes.catboost.ordered import scene as ordered
from lab.scenes.catboost.shift import scene as shift
from lab.scenes.catboost.statistics import scene as statistics
from lab.scenes.catboost.symmetric import scene as symmetric
from lab.scenes.catboost.symmetric import smallest
from lab.text import _
from lab.widgets import controls
from lab.widgets.drill import pick_choices
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.memory import remember
from lab.widgets.source import pick_class, pick_columns
from pages import catalogue


def _symmetric(data: Dataset) -> Run:
    data = pick_class(data)
    columns, depth = pick_columns(data, 2), controls.whole("depth", _("Depth"), 1, 4, 3)
    choices, listeners = pick_choices(data, by_number=False)
    row, clicks = controls.clicked_item("row")
    return Run(
        symmetric.build,
        data,
        (columns, depth, replace(choices, row=row)),
        {**listeners, **clicks},
        contenders=[contender("catboost", {"depth": depth})],
    )


def _smallest(data: Dataset) -> Run:
    data = pick_class(data)
    columns, depth = pick_columns(data, 2), controls.whole("depth", _("Depth"), 1, 4, 3)
    return Run(smallest.build, data, (columns, depth))


def _category(data: Dataset, label: str) -> int:
    several = [column for column in data.categorical if len(data.features[column].levels) > 2]
    return pick_columns(data, 1, prefer=several or data.categorical, labels=[label])[0]


def _shuffle() -> int:
    seed = round(controls.numbers("seed", (0,), 0, 1e6)[0])
    st.button(
        _("Shuffle the rows"),
        icon=":material/shuffle:",
        on_click=controls.keep,
        args=("seed", [seed + 1]),
    )
    return seed


def _statistics(data: Dataset) -> Run:
    data = pick_class(data)
    column = _category(data, _("Column"))
    value = controls.ladder("p", _("p: the prior"), (0.0, 0.05, 0.25, 0.5, 0.75, 1.0), 0.5)
    weight = controls.ladder("a", _("a: the prior's weight"), (0.1, 0.5, 1.0, 2.0, 5.0, 10.0), 1.0)
    return Run(statistics.build, data, (column, target_statistics.Prior(value, weight), _shuffle()))


def _leakage(data: Dataset) -> Run:
    data = pick_class(data)
    return Run(
        leakage.build, data, (_category(data, _("Real column, tried last")), controls.seed())
    )


def _greedy_ids(data: Dataset) -> Run:
    return Run(ids.build, pick_class(data), (controls.seed(),))


def _shift(data: Dataset) -> Run:
    data = pick_class(data)
    measured, sizes = remember(shift.gaps, data), shift.sizes(data)
    size = controls.ladder("rows", _("Training rows"), sizes, sizes[:3][-1])
    return Run(
        shift.build,
        data,
        (size, controls.seed(), measured),
        contenders=[contender("catboost", {"boosting_type": mode}) for mode in shift.MODES],
    )


def _ordered(data: Dataset) -> Run:
    data = pick_class(data)
    columns, number = pick_columns(data, 2), controls.whole("round", _("Round"), 1, 5, 2)
    kinds = {
        "every": _("Every length (the paper)"),
        "doubling": _("Doubling lengths (the library)"),
    }
    doubling = controls.choice("prefixes", _("Prefix models"), kinds) == "doubling"
    return Run(
        ordered.build,
        data,
        (columns, number, doubling, _shuffle()),
        contenders=[contender("catboost", {"boosting_type": mode}) for mode in shift.MODES],
    )


def topics() -> dict[str, Topic]:
    return {
        "symmetric": Topic(
            _("Symmetric trees"),
            _(
                "Every node on a level asks the same question, so the tree cuts the map into a "
                "grid."
            ),
            "moons",
            _symmetric,
            (oblivious.levels, oblivious.terms, oblivious.SymmetricTree.apply),
            broken=Broken(
                _("smallest cosine"),
                _("each level takes the question with the smallest cosine, which explains least."),
                _smallest,
                (smallest.step,),
            ),
        ),
        "statistics": Topic(
            _("Target statistics"),
            _("Replace a category by the mean target of its rows. But which rows should count?"),
            "penguins",
            _statistics,
            (
                target_statistics.Prior,
                target_statistics.greedy,
                target_statistics.holdout,
                target_statistics.leave_one_out,
                target_statistics.ordered,
            ),
        ),
        "leakage": Topic(
            _("Leakage"),
            _(
                "A column that says nothing should predict nothing. If it seems to, the target has "
                "leaked into it."
            ),
            "gapminder",
            _leakage,
            (leakage.trials, metrics.auc),
            broken=Broken(
                _("leaking statistic"),
                _(
                    "a column of IDs is encoded greedily, so each training row gives away its own "
                    "target."
                ),
                _greedy_ids,
                (target_statistics.greedy, ids.boost),
            ),
        ),
        "shift": Topic(
            _("Prediction shift"),
            _(
                "A model flatters the rows that it was trained on, so their residuals mislead the "
                "next tree."
            ),
            "flats",
            _shift,
            (catboost.step, prefixes.prefixes),
            rows=800,
        ),
        "ordered": Topic(
            _("Ordered boosting"),
            _(
                "The cure: take each row's residual from a model that has seen only the rows "
                "before it."
            ),
            "flats",
            _ordered,
            (prefixes.scorer, oblivious.terms, catboost.step),
        ),
    }


def page() -> None:
    catalogue.teach("catboost", topics(), "catboost")
