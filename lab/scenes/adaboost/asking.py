"""The options that AdaBoost's scenes share, and what follows from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from algorithms.boosting import adaboost
from lab.compare.contenders import Contender, running
from lab.data.dataset import SCENE_ROWS, Dataset
from lab.learners.adaboost import LEARNER
from lab.scenes.adaboost.run import boost
from lab.stage import picks
from lab.stage.canvas import Canvas
from lab.stage.form import Form
from lab.stage.topic import Code
from lab.text import _

RATES = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0)


@dataclass(frozen=True)
class Setup:
    columns: tuple[int, ...]
    settings: adaboost.Settings


def setup(
    form: Form, rounds: int, most: int, rows: int = SCENE_ROWS, *, seeded: bool = False
) -> Setup:
    columns = picks.canvas(form, rows)
    rounds = form.whole("rounds", _("Rounds"), 1, most, rounds)
    depth = form.whole("depth", _("Tree depth (1 is a stump)"), 1, 4, 1 if form.data.classes else 2)
    with form.group(_("More")):
        rate = form.ladder("rate", _("Learning rate"), RATES, 1.0)
        seed = form.seed() if seeded else 0
    settings = adaboost.Settings(rounds, rate, max_depth=depth, resample=False, seed=seed)
    return Setup(columns, settings)


def contenders(_data: Dataset, options: Setup) -> list[Contender]:
    return [running(LEARNER, options.settings)]


def code(canvas: Canvas, options: Setup, *usual: Callable[..., object]) -> Code:
    """A first tree that is perfect or useless ends the run before the usual code is reached."""
    ended = boost(canvas, replace(options.settings, rounds=1)).ending(0)
    return (adaboost.step, adaboost.last_round) if ended else usual
