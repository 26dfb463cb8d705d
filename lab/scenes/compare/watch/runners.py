"""Train every contender on the columns that are drawn, keeping each round and its time."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from lab.compare import contenders
from lab.compare.contenders import Contender
from lab.compare.fitted import Fitted, baseline, learn, loss_of
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.memory import remembered
from lab.progress import counted
from lab.stage import canvas as canvases
from lab.stage.canvas import Canvas
from lab.text import _

ROWS = 1_200
COARSE = (64, 48)  # cells enough for a panel among many

Learned = tuple[list[Fitted], list[float]]  # each round's fit, and the seconds up to it


@dataclass(frozen=True, eq=False)
class Runner:
    name: str
    colour: str
    fits: list[Fitted]  # before the first round, and after each
    seconds: Floats
    losses: Floats  # on the held-out rows
    training_loss: float  # at the end
    on_grid: list[Floats]

    def at(self, clock: Floats, by_seconds: bool) -> Ints:
        """Its round at each moment."""
        return (self.seconds if by_seconds else np.arange(len(self.fits))).searchsorted(
            clock, side="right"
        ) - 1


def _canvas(data: Dataset, columns: tuple[int, ...]) -> Canvas:
    return canvases.of(sampled(data, ROWS), columns, hold_out=True)


@remembered
def _learn(data: Dataset, columns: tuple[int, ...], contender: Contender, rounds: int) -> Learned:
    train = _canvas(data, columns).train
    train = replace(train, features=tuple(replace(each, levels=()) for each in train.features))
    fits, seconds, began = [baseline(train)], [0.0], time.thread_time()
    for fitted in learn(contender, train, rounds):
        fits.append(fitted)
        seconds.append(max(time.thread_time() - began, seconds[-1] + 1e-5))
    return fits, seconds


def _run(learned: Learned, name: str, colour: str, canvas: Canvas) -> Runner:
    (fits, seconds), train, test = learned, canvas.train, canvas.test or canvas.train
    last = fits[-1].calibrated(train)

    def staged(X: Floats) -> list[Floats]:
        answers = (
            list(last.staged(X))[1:]
            if isinstance(last.model, Ensemble | Vote)
            else [each.answers(X) for each in fits[1:]]
        )
        if len(answers) < len(fits) - 1:  # the last round added no tree
            answers.append(last.answers(X))
        return [fits[0].answers(X), *answers]

    losses = np.array([loss_of(test, each) for each in staged(test.X)])
    trained = loss_of(train, last.answers(train.X))
    return Runner(name, colour, fits, np.array(seconds), losses, trained, staged(canvas.grid))


def race(
    data: Dataset,
    columns: tuple[int, ...],
    line_up: Sequence[Contender],
    places: Sequence[int],
    rounds: int,
) -> tuple[Canvas, list[Runner], list[str]]:
    """The runners at these places in the line-up, and a note for each that could not run."""
    canvas, field, notes = _canvas(data, columns), [], []
    canvas = replace(canvas, cells=COARSE) if len(places) > 4 else canvas
    names = contenders.names(line_up, bool(data.classes))
    if (fewer := max(rounds * 3 // max(len(data.classes), 3), 5)) < rounds:
        note = _("With {classes} classes a round is more work, so {rounds} rounds are trained.")
        notes.append(note.format(classes=len(data.classes), rounds=fewer))
    for place in counted(places):
        name = names[place]
        try:
            learned = _learn(data, columns, line_up[place], fewer)
            field.append(_run(learned, name, contenders.colours(line_up)[place], canvas))
        except UnsuitableError as reason:
            notes.append(_("{name} is left out: {reason}.").format(name=name, reason=reason))
    if not field:
        raise UnsuitableError(" ".join(notes))
    return (
        canvas,
        field,
        [*contenders.described(line_up, bool(data.classes)), *canvas.train.notes, *notes],
    )
