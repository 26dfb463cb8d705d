"""What is said of each loss."""

import numpy as np

from algorithms.losses import Huber, sigmoid
from lab.arithmetic import denoised, worked
from lab.data.dataset import Dataset
from lab.scenes.gbm.losses.run import Fit
from lab.stage.reel import round_label
from lab.stage.scene import Quiz, Step
from lab.text import _, number


def names() -> dict[str, str]:
    return {
        "squared_error": _("Squared"),
        "absolute_error": _("Absolute"),
        "huber": _("Huber"),
        "quantile": _("Quantile"),
        "log_loss": _("Log loss"),
    }


def quiz(data: Dataset, code: str, fit: Fit, outlier: bool) -> Quiz:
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
        because.format(first=number(first), last=number(last), round=len(fit.losses)),
    )


def step(data: Dataset, code: str, fit: Fit, outlier: bool, n: int) -> Step:
    asked = fit.asked[n]
    row = len(asked) - 1 if outlier else int(np.abs(asked).argmax())
    loss, residual = fit.losses[n], denoised(data.y[row] - fit.scores[n, row], data.y.std())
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
            _("{row}: −gradient = y − p = {sum}"),
        ),
    }[code]
    up = -float(loss.gradient(np.ones(1), np.zeros(1))[0])
    typical = np.median(np.abs(asked)) or np.abs(asked).mean() or 1
    facts = {
        "row": _("the outlier") if outlier else _("row {number}").format(number=data.rows[row]),
        "times": number(abs(asked[row]) / typical, 2),
        "residual": number(residual),
        "asked": number(asked[row]),
        "delta": number(loss.delta) if isinstance(loss, Huber) else "",
        "up": number(up),
        "down": number(1 - up),
        "sum": worked("{} − {}", data.y[row], data.y[row] - asked[row], gives=asked[row]),
    }
    return Step(
        round_label(n + 1, len(fit.losses)),
        caption.format(**facts),
        sums.format(**facts),
    )
