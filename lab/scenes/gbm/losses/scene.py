"""Five losses: their curves, their negative gradients, and what each asks of the next tree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import gbm
from algorithms.losses import Huber, Loss, sigmoid
from algorithms.stepping import walk
from lab.data.dataset import Dataset, above_median, as_number, sampled
from lab.stage import canvas as canvases
from lab.stage import scoring
from lab.stage.canvas import Canvas
from lab.stage.marks import RUN_COLOURS, ByStep, Line, Mark, Points, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number, operand

ROWS = 400
OUTLIER = (0.55, 0.95)
SETTINGS = gbm.Settings(rounds=40, learning_rate=0.2, max_depth=2)


@dataclass(frozen=True, eq=False)
class Fit:
    losses: list[Loss]  # as each round saw it
    scores: Floats  # of the rows, before each round
    curve: Floats


def names() -> dict[str, str]:
    return {
        "squared_error": _("Squared"),
        "absolute_error": _("Absolute"),
        "huber": _("Huber"),
        "quantile": _("Quantile"),
        "log_loss": _("Log loss"),
    }


def with_outlier(data: Dataset, column: int, loss: str, place: Sequence[float] | None) -> Canvas:
    """The outlier is the last row."""
    data = sampled(data, ROWS)
    canvas = canvases.of(
        above_median(data) if loss == "log_loss" else as_number(data), [column], curve=True
    )
    train = canvas.train
    if not train.classes:
        canvas = replace(canvas, y=Axis(train.target, canvas.y.at(-0.15), canvas.y.at(1.7)))
    if place is None:
        return canvas
    x, y = canvas.x.at(place[0]), round(place[1]) if train.classes else canvas.y.at(place[1])
    x = np.clip(round(x), 0, len(levels) - 1) if (levels := train.features[0].levels) else x
    return replace(
        canvas,
        train=replace(
            train,
            X=np.vstack([train.X, [x]]),
            y=np.append(train.y, y),
            rows=np.append(train.rows, 0),
        ),
    )


def train(canvas: Canvas, settings: gbm.Settings) -> Fit:
    first = gbm.start(canvas.train.X, canvas.train.y, settings)
    states, rounds = zip(*walk(first, gbm.step), strict=True)
    model = states[-1].model
    curve = [
        canvas.picture(scoring.answers(model, scores))
        for scores in model.staged_scores(canvas.grid)
    ]
    scores = [state.scores for state in (first, *states[:-1])]
    return Fit([each.loss for each in rounds], np.array(scores), np.array(curve[:-1]))


def build(
    data: Dataset, column: int, loss: str, alpha: float, place: Sequence[float] | None
) -> Scene:
    canvas = with_outlier(data, column, loss, place)
    codes = [loss] if loss == "log_loss" else list(gbm.LOSSES[:4])
    fits = {
        code: train(
            canvas, replace(SETTINGS, loss=code, alpha=alpha if code == loss else SETTINGS.alpha)
        )
        for code in codes
    }
    colours = dict(zip(names(), RUN_COLOURS, strict=False))
    (x, y), fit = canvas.places, fits[loss]
    asked = np.array(
        [-each.gradient(y, scores) for each, scores in zip(fit.losses, fit.scores, strict=True)]
    )
    odd = np.arange(len(y)) == (len(y) - 1 if place else -1)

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

    marks: list[Mark] = [canvas.rows(opacity=0.5)]
    if place:
        marks.append(
            Points(x[-1], y[-1], size=6, shape="diamond", colour="error", label=_("outlier"))
        )
    for code, each in fits.items():
        marks.append(
            Line(
                canvas.grid[:, 0],
                ByStep(each.curve),
                colour=colours[code],
                width=3 if code == loss else 1.2,
                key=names()[code],
            )
        )
    # Log loss is drawn against the score that a row gives to its own class.
    sign = 2 * y - 1 if canvas.train.classes else 1.0
    misses = sign * fit.scores if canvas.train.classes else y - fit.scores
    reach = max(np.abs(misses).max() * 1.1, 3.0 if canvas.train.classes else 1e-9)
    sweep = np.linspace(-reach, reach, 161)
    target, scores = (np.ones_like(sweep), sweep) if canvas.train.classes else (sweep, 0 * sweep)
    across = Axis(
        _("log-odds of the true class") if canvas.train.classes else _("residual"), -reach, reach
    )

    def shape(title: str, heights: Floats, of_rows: Floats) -> Plot:
        return Plot(
            title,
            across,
            Axis.around("", heights, 0),
            [Line(sweep, ByStep(heights), colour=colours[loss]), dots(ByStep(misses), of_rows)],
        )

    values = np.array(
        [each.value(y, scores) for each, scores in zip(fit.losses, fit.scores, strict=True)]
    )
    return Scene(
        {
            "fit": replace(canvas.plot(_("Click to move the outlier"), marks), event="outlier"),
            "loss": shape(
                _("{name}: the loss").format(name=names()[loss]),
                np.array([each.value(target, scores) for each in fit.losses]),
                values,
            ),
            "slope": shape(
                _("Its negative gradient"),
                np.array([-each.gradient(target, scores) for each in fit.losses]),
                sign * asked,
            ),
            "asked": Plot(
                _("What the next tree is asked to fit"),
                canvas.x,
                Axis.around("", asked, 0, pad=0.12),
                [Rule(y=0, colour="muted"), dots(x, asked)],
            ),
        },
        [_step(canvas.train, loss, fit, asked[n], n, bool(place)) for n in range(SETTINGS.rounds)],
        layout=["fit loss slope", "fit asked asked"],
        widths=(2.1, 1, 1),
        opening=14,
        seconds=0.45,
        notes=canvas.train.notes,
        quiz=_quiz(canvas.train, loss, fit, bool(place)),
    )


def _quiz(data: Dataset, code: str, fit: Fit, outlier: bool) -> Quiz:
    scores = fit.scores[[0, -1]]
    gaps = np.abs(data.y - (sigmoid(scores) if data.classes else scores))
    row = -1 if outlier else int(gaps[0].argmax())
    first, last = gaps[:, row]
    if outlier:
        question = _("Under “{loss}”, how much of its gap to the outlier will the curve close?")
    else:
        question = _(
            "Under “{loss}”, how much of its gap to the furthest row will the curve close?"
        )
    because = _("The thick curve is {first} from that row in round 1, and {last} in round {round}.")
    return Quiz(
        question.format(loss=names()[code]),
        [_("Less than a quarter"), _("A quarter to three quarters"), _("More than three quarters")],
        int(last <= 0.75 * first) + int(last < 0.25 * first),
        because.format(first=number(first), last=number(last), round=SETTINGS.rounds),
    )


def _step(data: Dataset, code: str, fit: Fit, asked: Floats, n: int, outlier: bool) -> Step:
    row = len(asked) - 1 if outlier else int(np.abs(asked).argmax())
    loss, residual = fit.losses[n], data.y[row] - fit.scores[n, row]
    caption, sums = {
        "squared_error": (
            _(
                "Under squared error the tree fits the residuals themselves, so this row pulls "
                "{times} times as hard as a typical one."
            ),
            _("{row}: −gradient = residual = {asked}"),
        ),
        "absolute_error": (
            _(
                "Under absolute error the tree sees only each residual's sign, so a far row pulls "
                "no harder than a near one."
            ),
            _("{row}: −gradient = sign({residual}) = {asked}"),
        ),
        "huber": (
            _(
                "Huber's loss passes small residuals on as they are, and cuts large ones off at δ "
                "= {delta}."
            ),
            _("{row}: −gradient = {residual} held within ±{delta} = {asked}"),
        ),
        "quantile": (
            _(
                "Rows above the curve pull with {up} and rows below with {down}, so it moves until "
                "that share of rows lies below it."
            ),
            _("{row}: the residual is {residual}, so −gradient = {asked}"),
        ),
        "log_loss": (
            _(
                "Under log loss the tree fits y − p, the label less its predicted chance, which "
                "never passes ±1."
            ),
            _("{row}: −gradient = y − p = {y} − {p} = {asked}"),
        ),
    }[code]
    up = -float(loss.gradient(np.ones(1), np.zeros(1))[0])
    facts = {
        "row": _("the outlier") if outlier else _("row {number}").format(number=data.rows[row]),
        "times": number(
            abs(asked[row]) / (np.median(np.abs(asked)) or np.abs(asked).mean() or 1), 2
        ),
        "residual": number(residual),
        "asked": number(asked[row]),
        "delta": number(loss.delta) if isinstance(loss, Huber) else "",
        "up": number(up),
        "down": number(1 - up),
        "y": number(data.y[row]),
        "p": operand(data.y[row] - asked[row]),
    }
    return Step(
        _("Round {number} of {count}").format(number=n + 1, count=SETTINGS.rounds),
        caption.format(**facts),
        sums.format(**facts),
    )
