"""Broken on purpose: AdaBoost that never scales its weights back to a total of 1."""

from dataclasses import replace

import numpy as np

from algorithms.boosting import adaboost
from algorithms.stepping import Stop
from lab.data.dataset import Dataset
from lab.scenes.adaboost.run import Boosting, boost, notes
from lab.stage import canvas as canvases
from lab.stage import curves, picks, scoring
from lab.stage.reel import round_label
from lab.stage.scene import Plot, Quiz, Scene, Step
from lab.stage.scoring import error_name
from lab.stage.topic import Broken, Script
from lab.text import _, number

SETTINGS = adaboost.Settings(rounds=30, resample=False)


def careless_step(state: adaboost.State) -> tuple[adaboost.State, adaboost.Round]:
    """The missed rows' weights grow, and nothing divides them by their new total."""
    after, done = adaboost.step(state)
    if after.stop in (Stop.PERFECT, Stop.CHANCE):
        return after, done
    grown = state.log_weights + done.say * adaboost.miss_sizes(state, done.tree)
    return replace(after, log_weights=grown), done


def preset() -> Broken:
    return Broken(
        _("unnormalised weights"),
        _("the weights are never rescaled to add up to 1, so errors read too high."),
        Script(picks.canvas, build, (careless_step, adaboost.step)),
    )


def build(data: Dataset, columns: tuple[int, ...]) -> Scene:
    canvas = canvases.of(data, columns)
    broken, sound = boost(canvas, SETTINGS, careless_step), boost(canvas, SETTINGS)
    rounds = np.arange(1, max(len(broken.rounds), len(sound.rounds)) + 1)
    totals = [run.weights[:-1].sum(axis=1) for run in (broken, sound)]
    errors = [run.errors(canvas.train)[0, 1:] for run in (broken, sound)]

    def vote(title: str, run: Boosting) -> Plot:
        model = canvas.show(run.votes, rounds.clip(1, len(run.rounds)))
        return canvas.plot(title, [model, canvas.rows()])

    return Scene(
        {
            "broken": vote(_("Broken: never rescaled"), broken),
            "sound": vote(_("Sound: rescaled every round"), sound),
            "totals": curves.against_sound(_("Sum of the weights"), "", totals[0], totals[1], 1),
            "errors": curves.against_sound(
                _("Training error"), error_name(data), errors[0], errors[1], 1
            ),
        },
        [_step(broken, n, len(rounds)) for n in range(len(rounds))],
        layout=["broken sound totals", "broken sound errors"],
        opening=len(rounds) - 1,
        seconds=0.9,
        notes=notes(canvas.train),
        quiz=_quiz(broken, sound),
    )


def _quiz(broken: Boosting, sound: Boosting) -> Quiz:
    # The runs part only after this round, since no tree depends on the scale of the weights.
    n = min(len(broken.rounds), len(sound.rounds), 2) - 1
    got, due = broken.rounds[n], sound.rounds[n]
    question = _("How much say will tree {number} get, compared with the sound run?")
    because = _(
        "In round {number} the error reads {read} and α is {got}. With rescaled weights, the "
        "error is {error} and α is {due}."
    )
    return Quiz(
        question.format(number=n + 1),
        [_("Less say"), _("The same say"), _("More say")],
        scoring.order(got.say, due.say, margin=5e-10),
        because.format(
            number=n + 1,
            read=number(got.error),
            got=number(got.say),
            error=number(due.error),
            due=number(due.say),
        ),
        shown=n,
    )


def _step(run: Boosting, step: int, count: int) -> Step:
    n = min(step, len(run.rounds) - 1)
    total, read = run.weights[n].sum(), run.rounds[n].error
    guessing = 1 - 1 / max(len(run.canvas.train.classes), 2)
    ending = run.ending(n)
    if ending and read / total < guessing <= read + 1e-12:
        words = _(
            "The broken run gives up in round {round}: its weights add up to {total}, so an error "
            "of {error} reads as {read}, too high to earn any say."
        )
    elif ending:
        words = ending
    elif n == 0:
        words = _("The first weights add up to 1, so the first round is the same in both runs.")
    else:
        words = _(
            "The weights add up to {total} in round {round}, so an error of {error} reads as "
            "{read}, and the tree gets too little say."
        )
    return Step(
        round_label(step + 1, count),
        words.format(
            round=n + 1, total=number(total), error=number(read / total), read=number(read)
        ),
        run.term(n),
    )
