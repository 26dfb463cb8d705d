"""Start XGBoost on a scene's table, look into its search, and send its settings to Compare."""

from dataclasses import replace

from algorithms.arrays import Ints
from algorithms.boosting import xgboost
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.rescaled import in_units
from lab.learners.xgboost import LEARNER
from lab.stage.trees import cuts
from lab.stage.trees.cuts import Cut


def start(data: Dataset, settings: xgboost.Settings) -> xgboost.State:
    """A category counts as a number, as it does on an axis, unless the settings name it."""
    return xgboost.start(data.X, data.y, replace(settings, loss=data.loss))


def offered(state: xgboost.State, drawn: xgboost.Derivatives, rows: Ints) -> list[Cut]:
    """The candidates of a node with these rows."""
    if len(rows) < 2:
        return []
    return list(cuts.read(xgboost.candidates(state, drawn, rows), state.settings.rule))


def sent(data: Dataset, *runs: xgboost.Settings) -> list[Contender]:
    """Compare takes the target as the table has it."""
    return [running(LEARNER, in_units(own, data.unit)) for own in runs]
