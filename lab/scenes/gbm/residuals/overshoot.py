"""Broken on purpose: the residuals scene at a learning rate above 2."""

from dataclasses import replace

from algorithms.boosting import gbm
from lab.data.dataset import Dataset, as_number
from lab.scenes.gbm.residuals.panels import draw
from lab.scenes.gbm.residuals.story import ROWS, tell
from lab.stage import picks, scoring
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Broken, Script
from lab.text import _, number

SETTINGS = gbm.Settings(rounds=5, learning_rate=2.3, max_depth=2)


def preset() -> Broken:
    fault = _("the rate is {rate}, so each tree overshoots by more than it corrects.")
    script = Script(lambda form: picks.column(form, ROWS), build, (gbm.step, gbm.newton_step))
    return Broken(_("rate above 2"), fault.format(rate=SETTINGS.learning_rate), script)


def build(data: Dataset, column: int) -> Scene:
    story = tell(as_number(data), (column,), SETTINGS, 0)  # the limit of 2 is that of squared error
    scene = draw(story, _quiz(story.canvas.train))
    return replace(scene, opening=len(scene.steps) - 1)


def _quiz(data: Dataset) -> Quiz:
    model = gbm.fit(data.X, data.y, replace(SETTINGS, learning_rate=2.0))
    start, end = scoring.by_round(model, [data])[0, [0, -1]]
    because = _(
        "At a rate of 2 the MSE starts at {start}, and is {end} after {rounds} rounds. Each leaf "
        "moves by twice its mean residual, which only flips that mean's sign."
    )
    return Quiz(
        _("What would the training loss do at a learning rate of exactly 2?"),
        [_("It would fall"), _("It would stay the same"), _("It would rise")],
        scoring.order(end, start, 1e-6, margin=0),
        because.format(start=number(start), end=number(end), rounds=SETTINGS.rounds),
    )
