"""Wrong labels, and the weight that piles onto them."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.boosting import adaboost
from lab.arithmetic import added, worked
from lab.data.dataset import Dataset, sampled
from lab.memory import remembered
from lab.scenes.adaboost import asking
from lab.scenes.adaboost.run import Boosting, boost, notes
from lab.stage import canvas as canvases
from lab.stage.canvas import Canvas
from lab.stage.controls import Button, Changes, at
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Rule
from lab.stage.reel import round_label
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.scoring import error_name
from lab.stage.topic import Code, Event, Script, Topic
from lab.text import _, number, percent

ROWS = 1_000
MOST_FLIPS = 100
SUSPECTS = 10  # rows that the quiz checks
FIRST_FLIPS = (0.15, 0.45, 0.8)  # far apart, as shares of the way across


@dataclass(frozen=True)
class Options(asking.Setup):
    flips: tuple[int, ...]  # places among the training rows, before any point was edited
    places: tuple[int, ...]  # those of the training rows now

    @property
    def flipped(self) -> Bools:
        return np.isin(self.places, self.flips)


def controls(form: Form) -> Options:
    setup, flips = asking.setup(form, 40, 80, ROWS), form.items("flip", MOST_FLIPS)
    flips = easiest(form.data.unedited or form.data, setup.columns) if flips is None else flips
    form.controls.append(Button(_("Undo all flips"), at("flip", [-1]), disabled=not flips))
    return Options(setup.columns, setup.settings, flips, _places(form.data, setup.columns))


def _places(data: Dataset, columns: tuple[int, ...]) -> tuple[int, ...]:
    """A row keeps its place when another is deleted. Rows that join come after the rest."""
    before, now = (_canvas(each, columns).train.rows for each in (data.unedited or data, data))
    places = {row: n for n, row in enumerate(dict.fromkeys([*before, *now]))}
    return tuple(places[row] for row in now)


def clicked(options: Options, click: Event) -> Changes:
    """-1 stands for no flips, since an address without any gets the first ones."""
    chosen = options.places[click.item : click.item + 1]
    return at("flip", sorted(set(options.flips) ^ set(chosen)) or [-1])


def code(data: Dataset, options: Options) -> Code:
    canvas = flip(_canvas(data, options.columns), options.flipped)
    return asking.code(canvas, options, adaboost.step, adaboost.normalise)


def topic() -> Topic:
    return Topic(
        _("Noisy labels"),
        _(
            "AdaBoost cannot tell a hard row from a wrong one, so it keeps turning to the "
            "wrong ones."
        ),
        "moons",
        Script(controls, build, code, clicked, asking.contenders),
        rows=120,
    )


def _canvas(data: Dataset, columns: tuple[int, ...]) -> Canvas:
    return canvases.of(sampled(data, ROWS), columns, hold_out=True)


@remembered
def easiest(data: Dataset, columns: tuple[int, ...]) -> tuple[int, ...]:
    """A few training rows that are plainly right, and so most plainly wrong once flipped."""
    run = boost(_canvas(data, columns), adaboost.Settings(rounds=20, resample=False))
    light = run.weights.sum(axis=0).argsort(kind="stable")[: max(len(run.weights[0]) // 2, 1)]
    across = light[run.canvas.train.X[light, 0].argsort()]
    return tuple({int(across[int(share * len(across))]) for share in FIRST_FLIPS})


def flip(canvas: Canvas, flipped: Bools) -> Canvas:
    """To the next class or, for a number, the far end of the range."""
    y, classes = canvas.train.y, canvas.train.classes
    if classes:
        wrong = (y + 1) % len(classes)
        # A class's last rows keep their label, or it would go.
        flipped = flipped & np.isin(y, y[~flipped])
    else:
        wrong = np.where(y > (y.min() + y.max()) / 2, y.min(), y.max())
    return replace(canvas, train=replace(canvas.train, y=np.where(flipped, wrong, y)))


def build(data: Dataset, options: Options) -> Scene:
    canvas = flip(honest := _canvas(data, options.columns), options.flipped)
    flipped = canvas.train.y != honest.train.y
    run, clean = boost(canvas, options.settings), boost(honest, options.settings)
    rounds, sizes = np.arange(len(run.states)), run.sizes(run.weights)
    shares, now = run.weights[:, flipped].sum(axis=1), ByStep(rounds)
    marks = [
        canvas.show(run.votes, opacity=ByStep(rounds > 0)),
        canvas.rows(size=ByStep(sizes), event="flip"),
        canvas.rings(ByStep(sizes * 1.3 + 3), flipped, key=_("flipped")),
    ]
    pile = [
        Rule(y=100 * flipped.mean(), colour="muted", key=_("their share of the rows")),
        Line(rounds, 100 * shares, upto=now, colour="error"),
    ]
    noisy, sound = (each.errors(canvas.test)[0] for each in (run, clean))
    costs = [
        Line(rounds, noisy, upto=now, colour="error", label=_("with the flips")),
        Line(range(len(sound)), sound, upto=now, colour="held", dashed=True, label=_("without")),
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
                _("Held-out error"), across, Axis.around(error_name(data), noisy, sound, 0), costs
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


def _quiz(weights: Floats, flipped: Bools) -> Quiz | None:
    if not flipped.any() or len(weights) <= SUSPECTS:
        return None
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
        question.format(count=SUSPECTS),
        [_("None of them"), _("Some of them"), _("All of them")],
        0 if found == 0 else 1 + int(found == flipped.sum()),
        because.format(checked=heaviest.sum(), rows=len(weights), found=found, flips=flipped.sum()),
    )


def _step(run: Boosting, flipped: Bools, shares: Floats, n: int) -> Step:
    count = int(flipped.sum())
    if count == 0:
        caption = _("No label is flipped: click a row to make it wrong.")
        sums = _("the heaviest row weighs {weight}").format(weight=number(run.weights[n].max()))
    else:
        words = _(
            "The flipped rows are {rows} of the rows, and after this round they hold {weight} "
            "of the weight."
        )
        if n == 0:
            words = _("The flipped rows start with their fair share of the weight, {rows}.")
        caption = words.format(rows=percent(flipped.mean()), weight=percent(shares[n]))
        times = worked("{} ÷ {}", shares[n], flipped.mean(), gives=shares[n] / flipped.mean())
        sums = _("their weight: {total}      against their fair share: {times}").format(
            total=added(run.weights[n, flipped], shares[n]), times=times
        )
    label = round_label(n, len(run.rounds))
    return Step(label, (run.ending(n - 1) if n else None) or caption, sums)
