"""Gradient descent: the path, scaling, the race and the search for a rate."""

import streamlit as st

from algorithms.linear import descent
from algorithms.linear import search as rate_search
from algorithms.linear.cost import Curvature, LinearCost
from algorithms.linear.scaling import standardise
from lab.compare.contenders import contender
from lab.data.dataset import Dataset
from lab.scenes.gradient_descent.path import scene as path
from lab.scenes.gradient_descent.race import scene as race
from lab.scenes.gradient_descent.scaling import scene as scaling
from lab.scenes.gradient_descent.search import scene as search
from lab.stage import bowl
from lab.text import _
from lab.widgets import controls
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.rate import pick_rate
from lab.widgets.source import pick_class, pick_columns
from pages import catalogue


def _path(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    rate = pick_rate(bowl.of(data, column).cost.curvature, quadratic=not data.classes)
    cap = controls.ladder("steps", _("Most steps"), (10, 20, 40, 80, 150, 300), 80)
    solid = controls.switch("3d", _("Show the bowl in 3-D"))
    start, listeners = controls.clicked_point("start", bowl.START)
    return Run(
        path.build,
        data,
        (column, rate, start, cap, solid),
        listeners,
        contenders=[contender("batch", {"learning_rate": rate})],
    )


def _too_fast(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    rate = path.too_fast(bowl.of(data, column))
    start, listeners = controls.clicked_point("start", bowl.START)
    return Run(path.build, data, (column, rate, start, 40, False), listeners)


def _scaling(data: Dataset) -> Run:
    data = pick_class(data)
    columns = pick_columns(data, 2)
    share = controls.ladder(
        "rate", _("Rate, as a share of each run's fastest"), (0.1, 0.25, 0.5, 0.75, 0.9, 1.0), 1.0
    )
    return Run(scaling.build, data, (columns, share))


def _race(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    clock = controls.buttons(
        "count", _("Count time in"), {"steps": _("Steps"), "rows": _("Rows read")}
    )
    size = controls.ladder("batch", _("Rows in a mini-batch"), (2, 4, 8, 16, 32, 64, 128), 16)
    with st.expander(_("More")):
        boost = controls.ladder(
            "boost", _("Multiply all three rates by"), (0.1, 0.25, 0.5, 1.0, 1.5, 2.5), 1.0
        )
        seed = controls.seed()
    start, listeners = controls.clicked_point("start", bowl.START)
    return Run(
        race.build,
        data,
        (column, race.Settings(clock == "rows", size, boost, start, seed)),
        listeners,
        contenders=[
            contender("batch"),
            contender("mini-batch", {"batch_size": size}),
            contender("sgd"),
        ],
    )


def _search(data: Dataset) -> Run:
    settings = search.Settings(
        trials=controls.whole("trials", _("Trials for each search"), 3, 20, 10),
        tolerance=controls.ladder(
            "tolerance",
            _("Tolerance, as a share of the first gradient"),
            (0.0001, 0.001, 0.01, 0.1),
            0.01,
        ),
        cap=controls.ladder("steps", _("Cap on steps"), (20, 50, 100, 200, 500), 200),
        seed=controls.seed(),
    )
    return Run(search.build, data, (settings,))


def topics() -> dict[str, Topic]:
    return {
        "path": Topic(
            _("The path"),
            _(
                "Each point on the map is one line through the data. Descent walks downhill to the "
                "best one."
            ),
            "tips",
            _path,
            (LinearCost.gradient, descent.step),
            broken=Broken(
                _("too large a rate"),
                _("the rate is above the limit, so the steps overshoot the valley."),
                _too_fast,
                (path.too_fast,),
            ),
        ),
        "scaling": Topic(
            _("Scaling"),
            _(
                "Columns of different sizes make a thin valley, and descent zigzags. Standardising "
                "rounds it out."
            ),
            "flats",
            _scaling,
            (standardise, Curvature),
        ),
        "race": Topic(
            _("The race"),
            _(
                "Read every row before each step, a handful, or just one (SGD)? Fewer rows make "
                "cheaper, noisier steps."
            ),
            "tips",
            _race,
            (descent.next_batches, descent.step, LinearCost.safe_rate),
        ),
        "search": Topic(
            _("Finding a rate"),
            _(
                "Too small a rate crawls, and too large a rate blows up. A search tries several "
                "and keeps the quickest."
            ),
            "tips",
            _search,
            (rate_search.grid_rates, rate_search.random_rates, rate_search.trial, descent.review),
        ),
    }


def page() -> None:
    catalogue.teach("gradient-descent", topics(), "batch")
