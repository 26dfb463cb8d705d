"""A round of gradient boosting: the residuals, a tree through them, shrunk and added."""

from dataclasses import dataclass

from algorithms.arrays import Floats
from algorithms.boosting import gbm
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.gbm import LEARNER
from lab.scenes.gbm import rates
from lab.scenes.gbm.residuals import overshoot
from lab.scenes.gbm.residuals.panels import draw
from lab.scenes.gbm.residuals.story import ROWS, tell
from lab.stage import fresh, pad, picks
from lab.stage.form import Form
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Script, Topic
from lab.text import _, number

BY_HAND = 12  # rows


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    output: int  # the class whose trees are followed
    settings: gbm.Settings


def controls(form: Form) -> Options:
    fresh.rows(form, BY_HAND)
    count, counts = "1", {"1": _("One"), "2": _("Two")}
    if len(form.data.features) > 1:
        usual = "2" if form.data.classes else "1"
        count = form.buttons("columns", _("How many columns"), counts, usual)
    columns = picks.columns(form, int(count), edit=0)
    if len(columns) == 1:
        picks.two_classes(form)
    pad.offer(form, columns, ROWS)
    output, rate = picks.output(form), rates.ask(form, 0.5)
    with form.group(_("More")):
        depth = form.whole("depth", _("Tree depth"), 1, 4, 2)
        rounds = form.whole("rounds", _("Rounds"), 1, 30, 10)
    return Options(columns, output, gbm.Settings(rounds, rate, form.data.loss, depth))


def contenders(_data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, options.settings)]


def topic() -> Topic:
    return Topic(
        _("Residuals"),
        _("Each small tree is trained on what the model still gets wrong, and then added to it."),
        "wave",
        Script(controls, build, (gbm.step, gbm.newton_step), contenders=contenders),
        rows=70,
        broken=overshoot.preset(),
    )


def build(data: Dataset, options: Options) -> Scene:
    story = tell(data, options.columns, options.settings, options.output)
    return draw(story, _quiz(story.losses[0]))


def _quiz(losses: Floats) -> Quiz:
    first, rest = losses[0] - losses[1], losses[1] - losses[-1]
    because = _(
        "The training loss starts at {start}. It is {one} after the first tree, and {end} after "
        "the last."
    )
    return Quiz(
        _("Which will remove more of the training loss?"),
        [_("The first tree alone"), _("All the later trees together"), _("They remove the same")],
        2 if abs(first - rest) <= 1e-9 * losses[0] else int(rest > first),
        because.format(start=number(losses[0]), one=number(losses[1]), end=number(losses[-1])),
    )
