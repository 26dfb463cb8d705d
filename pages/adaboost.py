"""AdaBoost: reweighting, the vote, resampling and noisy labels."""

import streamlit as st

from algorithms.boosting import adaboost
from algorithms.boosting.vote import Vote
from lab.compare.contenders import contender
from lab.data.dataset import Dataset
from lab.player.component import Event
from lab.scenes.adaboost.noise import scene as noise
from lab.scenes.adaboost.resampling import scene as resampling
from lab.scenes.adaboost.reweighting import scene as reweighting
from lab.scenes.adaboost.vote import scene as vote
from lab.scenes.adaboost.vote import unnormalised
from lab.text import _
from lab.widgets import controls
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.memory import remember
from lab.widgets.source import pick_canvas
from pages import catalogue

MOST_FLIPS = 100


def _settings(data: Dataset, rounds: int, most: int, *, seeded: bool = False) -> adaboost.Settings:
    rounds = controls.whole("rounds", _("Rounds"), 1, most, rounds)
    depth = controls.whole("depth", _("Tree depth (1 is a stump)"), 1, 4, 1 if data.classes else 2)
    with st.expander(_("More")):
        rate = controls.ladder(
            "rate", _("Learning rate"), (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0), 1.0
        )
        seed = controls.seed() if seeded else 0
    return adaboost.Settings(rounds, rate, max_depth=depth, resample=False, seed=seed)


def _reweighting(data: Dataset) -> Run:
    columns = pick_canvas(data)
    settings = _settings(data, 3 if len(data.y) <= reweighting.BY_HAND else 10, 15)
    row, listeners = controls.clicked_item("row")
    return Run(
        reweighting.build,
        data,
        (columns, settings, row),
        listeners,
        contenders=[contender("adaboost", vars(settings))],
    )


def _vote(data: Dataset) -> Run:
    columns, settings = pick_canvas(data), _settings(data, 30, 80)
    return Run(
        vote.build, data, (columns, settings), contenders=[contender("adaboost", vars(settings))]
    )


def _unnormalised(data: Dataset) -> Run:
    return Run(unnormalised.build, data, (pick_canvas(data),))


def _resampling(data: Dataset) -> Run:
    columns, settings = pick_canvas(data), _settings(data, 10, 20, seeded=True)
    return Run(
        resampling.build,
        data,
        (columns, settings),
        contenders=[contender("adaboost", vars(settings))],
    )


def _noise(data: Dataset) -> Run:
    columns, settings = pick_canvas(data), _settings(data, 40, 80)
    flipped = controls.whole_numbers("flip", MOST_FLIPS)
    rows = remember(noise.easiest, data, columns) if flipped is None else flipped
    st.button(_("Undo all flips"), on_click=controls.keep, args=("flip", [-1]), disabled=not rows)

    def flip(click: Event) -> None:
        controls.keep("flip", sorted(set(rows) ^ {click.item}) or [-1])

    return Run(
        noise.build,
        data,
        (columns, settings, rows),
        {"flip": flip},
        contenders=[contender("adaboost", vars(settings))],
    )


def topics() -> dict[str, Topic]:
    return {
        "reweighting": Topic(
            _("Reweighting"),
            _(
                "A stump is a tree with one question. Each new one concentrates on the rows that "
                "the last got wrong."
            ),
            "ten",
            _reweighting,
            (adaboost.step, adaboost.amount_of_say),
        ),
        "vote": Topic(
            _("The vote"),
            _(
                "This is boosting: weak learners, trained one after another, add up to a strong "
                "one."
            ),
            "moons",
            _vote,
            (Vote.staged_scores, adaboost.amount_of_say),
            broken=Broken(
                _("unnormalised weights"),
                _("the weights are never rescaled to add up to 1, so errors read too high."),
                _unnormalised,
                (unnormalised.careless_step, adaboost.step),
            ),
        ),
        "resampling": Topic(
            _("Resampling"),
            _("A learner that cannot take weights can be given rows drawn by weight instead."),
            "moons",
            _resampling,
            (adaboost.spins, adaboost.training_weights, adaboost.weak_learner),
            rows=60,
        ),
        "noise": Topic(
            _("Noisy labels"),
            _(
                "AdaBoost cannot tell a hard row from a wrong one, so it keeps turning to the "
                "wrong ones."
            ),
            "moons",
            _noise,
            (adaboost.step, adaboost.normalise),
            rows=120,
        ),
    }


def page() -> None:
    catalogue.teach("adaboost", topics(), "adaboost")
