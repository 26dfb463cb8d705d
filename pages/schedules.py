"""Schedules: decaying rates, escaping local minima, and update rules that adapt."""

import streamlit as st

from algorithms.linear import optimisers as rules
from algorithms.linear import schedules
from algorithms.linear.landscapes import Wave
from lab.compare.contenders import contender
from lab.data.dataset import Dataset
from lab.scenes.schedules.decay import scene as decay
from lab.scenes.schedules.local_minima import scene as local_minima
from lab.scenes.schedules.optimisers import scene as optimisers
from lab.stage import bowl
from lab.text import _
from lab.widgets import controls, source
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.memory import remember
from lab.widgets.source import pick_class, pick_columns
from pages import catalogue

BOOSTS = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0)


def _decay(data: Dataset) -> Run:
    data, usual = pick_class(data), decay.Settings()
    (column,) = pick_columns(data, 1)
    chosen = controls.several(
        "race", _("Schedules, up to four"), decay.names(), usual.chosen, most=4
    )
    power = controls.ladder(
        "p", _("Power: p in η₀ ÷ tᵖ"), (0.1, 0.3, 0.55, 0.75, 1.0, 1.25), usual.power
    )
    size = controls.ladder(
        "batch", _("Rows in a batch (1 is SGD)"), (1, 2, 4, 8, 16, 32), usual.batch_size
    )
    with st.expander(_("More")):
        boost = controls.ladder("boost", _("Multiply the starting rate by"), BOOSTS, 1.0)
        log_rates = controls.switch("log", _("Draw rates on a log scale"), True)
        seed = controls.seed()
    start, listeners = controls.clicked_point("start", bowl.START)
    return Run(
        decay.build,
        data,
        (column, decay.Settings(chosen, power, size, boost, log_rates, start, seed)),
        listeners,
        contenders=[
            contender("sgd") if size == 1 else contender("mini-batch", {"batch_size": size})
        ],
    )


def _growing(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    start, listeners = controls.clicked_point("start", bowl.START)
    settings = decay.Settings(("power", "growing"), start=start)
    return Run(decay.build, data, (column, settings), listeners)


def _local_minima(data: Dataset) -> Run:
    data, usual = pick_class(data), local_minima.Settings()
    (column,) = pick_columns(data, 1)
    size = controls.ladder(
        "batch", _("Rows in a mini-batch"), (2, 3, 4, 6, 10, 20, 40), usual.batch_size
    )
    rate = controls.ladder(
        "rate", _("Starting rate"), (0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0), usual.rate
    )
    seed = controls.seed()
    (start, _height), listeners = controls.clicked_point("start", (-1, -1))
    settings = local_minima.Settings(size, rate, start if start >= 0 else None)
    return Run(
        local_minima.build,
        data,
        (remember(local_minima.experiment, data, column, settings), seed),
        listeners,
        contenders=[contender("mini-batch", {"batch_size": size})],
    )


def _optimisers(data: Dataset) -> Run:
    chose_a_table = source.loaded() or "data" in st.query_params
    place = controls.choice(
        "on", _("Landscape"), optimisers.titles(), "table" if chose_a_table else "ravine"
    )
    layout, column = optimisers.LAYOUTS.get(place), 0
    if layout is None:
        data = pick_class(data)
        (column,) = pick_columns(data, 1)
    boost = controls.ladder("boost", _("Multiply every rate by"), BOOSTS, 1.0)
    followed = controls.choice(
        "follow", _("Show the arithmetic of"), optimisers.names(), "momentum"
    )
    solid = controls.switch("3d", _("Show it in 3-D"))
    start, listeners = controls.clicked_point(
        f"start-{place}", layout.start if layout else bowl.START, event="start"
    )
    about = _("A formula, with no table behind it") if layout else None
    return Run(
        optimisers.build,
        data,
        (place, column, start, boost, followed, solid),
        listeners,
        about,
        contenders=[contender("batch", {"optimiser": followed})],
    )


def topics() -> dict[str, Topic]:
    return {
        "decay": Topic(
            _("Decay"),
            _(
                "A constant rate never lets noisy steps rest. A shrinking one does, unless it "
                "shrinks too soon."
            ),
            "tips",
            _decay,
            (schedules.Power, schedules.Step, schedules.Exponential, schedules.Cosine),
            broken=Broken(
                _("a growing rate"),
                _("“Growing” multiplies its rate by tᵖ, where “Power” divides it."),
                _growing,
                (decay.growing,),
            ),
        ),
        "local-minima": Topic(
            _("Local minima"),
            _(
                "Fit a wave's frequency, and the cost has many valleys. Noise can shake a run out "
                "of a shallow one."
            ),
            "ripple",
            _local_minima,
            (Wave, schedules.Cosine),
            rows=local_minima.ROWS,
        ),
        "optimisers": Topic(
            _("Optimisers"),
            _(
                "Remember earlier gradients, and a step can gather speed or set its own size in "
                "each direction."
            ),
            "tips",
            _optimisers,
            tuple(rules.RULES.values()),
        ),
    }


def page() -> None:
    catalogue.teach("schedules", topics(), "mini-batch")
