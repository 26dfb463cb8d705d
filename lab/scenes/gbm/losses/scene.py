"""Five losses: their curves, their negative gradients, and what each asks of the next tree."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms import losses
from algorithms.arrays import Floats
from algorithms.boosting import gbm
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset, above_median, as_number, sampled
from lab.learners.gbm import FOR_NUMBERS, LEARNER
from lab.scenes.gbm.losses import words
from lab.scenes.gbm.losses.run import Fit, train, with_outlier
from lab.stage import pad, picks
from lab.stage.canvas import Canvas
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, ByStep, Line, Mark, Points, Rule
from lab.stage.scene import Axis, Plot, Scene
from lab.stage.topic import Code, Event, Script, Topic
from lab.text import _

ROWS = 400
OUTLIER = (0.55, 0.95)
SETTINGS = gbm.Settings(rounds=40, learning_rate=0.2, max_depth=2)
COLOURS = dict(zip(gbm.LOSSES, RUN_COLOURS, strict=False))


@dataclass(frozen=True)
class Options:
    column: int
    settings: gbm.Settings  # with the loss to look at
    outlier: tuple[float, ...] | None  # as shares of the axes


def controls(form: Form) -> Options:
    column, alpha = picks.column(form, edit=0), SETTINGS.alpha
    loss = form.choice("loss", _("Loss to look at"), words.names(), form.data.loss)
    form.data = sampled(form.data, ROWS)
    form.data = above_median(form.data) if loss == "log_loss" else form.data
    pad.offer(form, [column], ROWS)
    form.data = form.data if loss == "log_loss" else as_number(form.data)
    if loss in ("huber", "quantile"):
        label = _("Quantile to predict") if loss == "quantile" else _("Share of residuals within δ")
        alpha = form.ladder("alpha", label, (0.1, 0.25, 0.5, 0.75, 0.9), alpha)
    place = (
        form.numbers("at", OUTLIER) if form.switch("outlier", _("Add an outlier"), True) else None
    )
    return Options(column, replace(SETTINGS, loss=loss, alpha=alpha), place)


def clicked(options: Options, click: Event) -> Changes:
    """An outlier that was switched off comes back."""
    return {**at("at", click.shares), **({} if options.outlier else {"outlier": "1"})}


def contenders(_data: Dataset, options: Options) -> list[Contender]:
    """The thick curve's run. The others are only its backdrop."""
    return [running(LEARNER, options.settings)]


def code(data: Dataset, options: Options) -> Code:
    loss = type(losses.named(options.settings.loss, data.y, len(data.y))[0])
    leaves = gbm.line_search if issubclass(loss, losses.Robust) else gbm.newton_step
    return loss.value, loss.gradient, leaves


def topic() -> Topic:
    return Topic(
        _("Losses"),
        _(
            "Trees really fit the loss's negative gradient. Only for squared error is that the "
            "residual."
        ),
        "wave",
        Script(controls, build, code, clicked, contenders),
        rows=70,
    )


def build(data: Dataset, options: Options) -> Scene:
    canvas = with_outlier(data, options.column, options.outlier)
    loss, outlier = options.settings.loss, bool(options.outlier)
    fits = {
        each: train(canvas, options.settings if each == loss else replace(SETTINGS, loss=each))
        for each in ([loss] if data.classes else FOR_NUMBERS)
    }
    return Scene(
        {"fit": _curves(canvas, fits, options), **_shapes(canvas, fits[loss], options)},
        [words.step(canvas.train, loss, fits[loss], outlier, n) for n in range(SETTINGS.rounds)],
        layout=["fit loss slope", "fit asked asked"],
        widths=(2.1, 1, 1),
        opening=14,
        seconds=0.45,
        notes=canvas.train.notes,
        quiz=words.quiz(canvas.train, loss, fits[loss], outlier),
    )


def _curves(canvas: Canvas, fits: dict[str, Fit], options: Options) -> Plot:
    marks: list[Mark] = [canvas.rows(opacity=0.5)]
    if options.outlier:
        x, y = (along[-1] for along in canvas.places)
        marks.append(Points(x, y, size=6, shape="diamond", colour="error", label=_("outlier")))
    for loss, fit in fits.items():
        width, key = 3 if loss == options.settings.loss else 1.2, words.names()[loss]
        marks.append(
            Line(canvas.grid[:, 0], ByStep(fit.curve), colour=COLOURS[loss], width=width, key=key)
        )
    return replace(canvas.plot(_("Click to move the outlier"), marks), event="outlier")


def _shapes(canvas: Canvas, fit: Fit, options: Options) -> dict[str, Plot]:
    """The loss and its slope with the rows on them, and those slopes along the column."""
    (x, y), classes, loss = canvas.places, canvas.train.classes, options.settings.loss
    odd = np.arange(len(y)) == (len(y) - 1 if options.outlier else -1)
    # Log loss is drawn against the score that a row gives to its own class.
    sign = 2 * y - 1 if classes else 1.0
    misses = sign * fit.scores if classes else y - fit.scores
    reach = max(np.abs(misses).max() * 1.1, 3.0 if classes else 1e-9)
    sweep = np.linspace(-reach, reach, 161)
    swept = (np.ones_like(sweep), sweep) if classes else (sweep, 0 * sweep)  # targets and scores
    across = Axis(_("log-odds of the true class") if classes else _("residual"), -reach, reach)

    def dots(across: Floats | ByStep, up: Floats) -> Points:
        return Points(
            across,
            ByStep(up),
            size=np.where(odd, 5.5, 2.2),
            opacity=np.where(odd, 1, 0.6),
            colour=("rows-of-data", "error"),
            shape=("circle", "diamond"),
            tone=odd,
        )

    def shape(title: str, heights: list[Floats], of_rows: Floats) -> Plot:
        marks = [Line(sweep, ByStep(heights), colour=COLOURS[loss]), dots(ByStep(misses), of_rows)]
        return Plot(title, across, Axis.around("", *heights, 0), marks)

    values = np.array(
        [each.value(y, own) for each, own in zip(fit.losses, fit.scores, strict=True)]
    )
    title = _("{name}: the loss").format(name=words.names()[loss])
    slopes = [-each.gradient(*swept) for each in fit.losses]
    return {
        "loss": shape(title, [each.value(*swept) for each in fit.losses], values),
        "slope": shape(_("Its negative gradient"), slopes, sign * fit.asked),
        "asked": Plot(
            _("What the next tree is asked to fit"),
            canvas.x,
            Axis.around("", fit.asked, 0, pad=0.12),
            [Rule(y=0, colour="muted"), dots(x, fit.asked)],
        ),
    }
