"""Wrong labels, and the weight that piles onto them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.boosting.adaboost import Settings
from lab.data.dataset import Dataset, sampled
from lab.scenes.adaboost.run import Boosting, boost, error_name, notes
from lab.stage import canvas as canvases
from lab.stage.marks import ByStep, Line, Rule
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number, percent

ROWS = 1_000
SUSPECTS = 10  # rows that the quiz checks
FIRST_FLIPS = (0.15, 0.45, 0.8)  # far apart, as shares of the way across


def easiest(data: Dataset, columns: tuple[int, ...]) -> tuple[int, ...]:
    """A few training rows that are plainly right, and so most plainly wrong once flipped."""
    run = boost(
        canvases.of(sampled(data, ROWS), columns, hold_out=True),
        Settings(rounds=20, resample=False),
    )
    light = run.weights.sum(axis=0).argsort(kind="stable")[: max(len(run.weights[0]) // 2, 1)]
    across = light[run.canvas.train.X[light, 0].argsort()]
    return tuple({int(across[int(share * len(across))]) for share in FIRST_FLIPS})


def flip(data: Dataset, flipped: Bools) -> Dataset:
    """The next class or, for a number, the far end of the range."""
    y = data.y
    wrong = (
        (y + 1) % len(data.classes)
        if data.classes
        else np.where(y > (y.min() + y.max()) / 2, y.min(), y.max())
    )
    if data.classes:  # a class's last rows keep their label, or it would vanish
        flipped = flipped & np.isin(y, y[~flipped])
    return replace(data, y=np.where(flipped, wrong, y))


def build(
    data: Dataset, columns: tuple[int, ...], settings: Settings, rows: Sequence[int]
) -> Scene:
    settings, honest = (
        replace(settings, resample=False),
        canvases.of(sampled(data, ROWS), columns, hold_out=True),
    )
    canvas = replace(
        honest, train=flip(honest.train, np.isin(np.arange(len(honest.train.y)), rows))
    )
    flipped = canvas.train.y != honest.train.y
    run, clean = boost(canvas, settings), boost(honest, settings)
    rounds, sizes = np.arange(len(run.states)), run.sizes(run.weights)
    shares = run.weights[:, flipped].sum(axis=1)
    marks = [
        canvas.model(run.staged(canvas.grid), opacity=ByStep(rounds > 0)),
        canvas.rows(size=ByStep(sizes), event="flip"),
        canvas.rings(ByStep(sizes * 1.3 + 3), flipped, key=_("flipped")),
    ]
    pile = [
        Rule(y=100 * flipped.mean(), colour="muted", key=_("their share of the rows")),
        Line(rounds, 100 * shares, upto=ByStep(rounds), colour="error"),
    ]
    errors = [each.errors(canvas.test)[0] for each in (run, clean)]
    costs = [
        Line(
            np.arange(len(error)),
            error,
            upto=ByStep(rounds),
            colour=colour,
            dashed=colour == "held",
            label=name,
        )
        for error, colour, name in zip(
            errors, ("error", "held"), (_("with the flips"), _("without")), strict=True
        )
    ]
    across = Axis.counting(_("round"), rounds)
    adapted = [] if data.classes else [_("Flipping a number moves it to the far end of its range.")]
    return Scene(
        {
            "rows": canvas.plot(_("Click a row to flip its label"), marks),
            "pile": Plot(
                _("Weight on the flipped rows"), across, Axis.around("%", 100 * shares, 0, 10), pile
            ),
            "errors": Plot(
                _("Held-out error"), across, Axis.around(error_name(data), *errors, 0), costs
            ),
        },
        [_step(run, flipped, shares, n) for n in range(len(rounds))],
        layout=["rows pile", "rows errors"],
        widths=(1.4, 1),
        opening=30,
        seconds=0.45,
        notes=[*notes(canvas.train), *adapted],
        quiz=_quiz(run.weights[-1], flipped),
    )


def _quiz(weights: Floats, flipped: Bools) -> Quiz:
    heaviest = weights >= np.sort(weights)[-SUSPECTS:][0] * (1 - 1e-9)
    found = int(flipped[heaviest].sum())
    question = _(
        "To find wrong labels, you check the {count} heaviest rows after the last round. How many "
        "of the flipped rows do you find?"
    )
    because = _(
        "Counting ties, you check {checked} of the {rows:,} rows, and find {found} of the {flips} "
        "flipped. In the last step, look for rings on the largest marks."
    )
    return Quiz(
        question.format(count=min(SUSPECTS, len(weights))),
        [_("None of them"), _("Some of them"), _("All of them")],
        0 if found == 0 else 1 + int(found == flipped.sum()),
        because.format(checked=heaviest.sum(), rows=len(weights), found=found, flips=flipped.sum()),
    )


def _step(run: Boosting, flipped: Bools, shares: Floats, n: int) -> Step:
    count = int(flipped.sum())
    if count == 0:
        caption, sums = (
            _("No label is flipped: click a row to make it wrong."),
            _("the heaviest row weighs {weight}").format(weight=number(run.weights[n].max())),
        )
    else:
        words = (
            _(
                "The flipped rows are {rows} of the rows, and after this round they hold {weight} "
                "of the weight."
            )
            if n
            else _("The flipped rows start with their fair share of the weight, {rows}.")
        )
        caption = words.format(rows=percent(flipped.mean()), weight=percent(shares[n]))
        terms = " + ".join(map(number, run.weights[n, flipped][:5])) + " + …" * (count > 5)
        sums = _("{terms} = {total}, which is {times} times their fair share").format(
            terms=terms, total=number(shares[n]), times=number(shares[n] / flipped.mean(), 2)
        )
    label = _("Round {number} of {count}").format(number=n, count=len(run.rounds))
    return Step(label, (run.ending(n - 1) if n else None) or caption, sums)
