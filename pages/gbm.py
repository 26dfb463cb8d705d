"""GBM: fitting residuals, other losses, shrinkage, and one tree in detail."""

import streamlit as st

from algorithms import losses as loss_functions
from algorithms.boosting import gbm
from algorithms.trees import exact
from algorithms.trees.gain import Rule
from lab.compare.contenders import contender
from lab.data.dataset import Dataset
from lab.scenes.gbm.losses import scene as losses
from lab.scenes.gbm.residuals import overshoot
from lab.scenes.gbm.residuals import scene as residuals
from lab.scenes.gbm.shrinkage import scene as shrinkage
from lab.scenes.gbm.tree import scene as tree
from lab.text import _
from lab.widgets import controls
from lab.widgets.drill import pick_choices, pick_output
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.memory import remember
from lab.widgets.source import pick_canvas, pick_class, pick_columns
from pages import catalogue

RATES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1.0)


def _residuals(data: Dataset) -> Run:
    count, counts = "1", {"1": _("One"), "2": _("Two")}
    if len(data.features) > 1:
        count = controls.buttons(
            "columns", _("How many columns"), counts, "2" if data.classes else "1"
        )
    columns = pick_columns(data, int(count))
    data = pick_class(data) if len(columns) == 1 else data
    output = pick_output(data)
    rate = controls.ladder("rate", _("Learning rate"), RATES, 0.5)
    with st.expander(_("More")):
        depth = controls.whole("depth", _("Tree depth"), 1, 4, 2)
        rounds = controls.whole("rounds", _("Rounds"), 1, 30, 10)
    return Run(
        residuals.build,
        data,
        (columns, gbm.Settings(rounds, rate, max_depth=depth), output),
        contenders=[contender("gbm", {"learning_rate": rate, "max_depth": depth})],
    )


def _overshoot(data: Dataset) -> Run:
    data = pick_class(data)
    return Run(overshoot.build, data, pick_columns(data, 1))


def _losses(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    loss = controls.choice("loss", _("Loss to look at"), losses.names(), data.loss)
    alpha = 0.9
    if loss in ("huber", "quantile"):
        label = _("Quantile to predict") if loss == "quantile" else _("Share of residuals within δ")
        alpha = controls.ladder("alpha", label, (0.1, 0.25, 0.5, 0.75, 0.9), 0.9)
    place, listeners = controls.clicked_point("at", losses.OUTLIER, event="outlier")
    outlier = controls.switch("outlier", _("Add an outlier"), True)
    return Run(losses.build, data, (column, loss, alpha, place if outlier else None), listeners)


def _side(side: str, rate: float, depth: int) -> gbm.Settings:
    return gbm.Settings(
        learning_rate=controls.ladder(f"rate-{side}", _("Learning rate"), RATES, rate),
        max_depth=controls.whole(f"depth-{side}", _("Tree depth"), 1, 6, depth),
        subsample=controls.ladder(
            f"rows-{side}", _("Share of rows for each tree"), (0.25, 0.5, 0.75, 1.0), 1.0
        ),
    )


def _shrinkage(data: Dataset) -> Run:
    columns = pick_canvas(data)
    first, second = st.tabs([_("Setting A"), _("Setting B")])
    with first:
        a = _side("a", 0.8, 2)
    with second:
        b = _side("b", 0.05, 2)
    return Run(
        shrinkage.build,
        data,
        ([remember(shrinkage.train, data, columns, each) for each in (a, b)],),
        contenders=[contender("gbm", vars(each)) for each in (a, b)],
    )


def _tree(data: Dataset) -> Run:
    choices, listeners = pick_choices(data)
    depth = controls.whole("depth", _("Tree depth"), 1, 4, 3)
    rate = controls.ladder("rate", _("Learning rate"), RATES, 0.1)
    return Run(
        tree.build,
        data,
        (gbm.Settings(learning_rate=rate, max_depth=depth), choices),
        listeners,
        contenders=[contender("gbm", {"learning_rate": rate, "max_depth": depth})],
    )


def topics() -> dict[str, Topic]:
    return {
        "residuals": Topic(
            _("Residuals"),
            _(
                "Each small tree is trained on what the model still gets wrong, and then added to "
                "it."
            ),
            "wave",
            _residuals,
            (gbm.step, gbm.newton_step),
            rows=70,
            broken=Broken(
                _("rate above 2"),
                _("the rate is {rate}, so each tree overshoots by more than it corrects.").format(
                    rate=overshoot.SETTINGS.learning_rate
                ),
                _overshoot,
            ),
        ),
        "losses": Topic(
            _("Losses"),
            _(
                "Trees really fit the loss's negative gradient. Only for squared error is that the "
                "residual."
            ),
            "wave",
            _losses,
            (
                loss_functions.SquaredError,
                loss_functions.AbsoluteError,
                loss_functions.Huber,
                loss_functions.Quantile,
                loss_functions.LogLoss,
            ),
            rows=70,
        ),
        "shrinkage": Topic(
            _("Shrinkage"),
            _(
                "Large steps learn fast and soon fit noise. Small steps take longer, and usually "
                "end lower."
            ),
            "wave",
            _shrinkage,
            (gbm.step, gbm.rows_used),
        ),
        "tree": Topic(
            _("One tree"),
            _(
                "At each node, a tree tries every threshold of every column and keeps the one that "
                "gains most."
            ),
            "tips",
            _tree,
            (exact.grow, Rule, gbm.newton_step),
        ),
    }


def page() -> None:
    catalogue.teach("gbm", topics(), "gbm")
