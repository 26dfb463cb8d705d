"""Boosting that takes the smallest cosine at each level, beside boosting that takes the largest."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import catboost
from algorithms.boosting.ensemble import Ensemble
from algorithms.stepping import finish
from algorithms.trees import symmetric
from algorithms.trees.tree import Split
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.scenes.catboost.symmetric.run import ROWS, Shape, candidates, settings
from lab.stage import canvas as canvases
from lab.stage import scoring
from lab.stage.marks import RUN_COLOURS, ByStep, Line
from lab.stage.reel import round_label
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.stage.trees.offers import Offers
from lab.stage.trees.panels import Ranking, Ring
from lab.stage.trees.questions import ask, subjects
from lab.stage.trees.ranking import Ranker
from lab.text import _, number

ROUNDS = 20


def step(state: catboost.State) -> catboost.State:
    """A round of plain boosting with one fault: the minus sign before the cosine."""
    depth, rate = state.settings.depth, state.rate
    tree, leaves = symmetric.grow(
        state.bins, catboost.scorer(state), lambda terms: -terms.cosine(), depth
    )
    values = catboost.leaf_values(state, leaves, state.scores, len(tree.value))
    tree = replace(tree, value=rate * values)
    return replace(state, model=state.model.plus([tree]), scores=state.scores + tree.value[leaves])


def run(data: Dataset, depth: int) -> tuple[Ensemble, Ensemble, list[Offers]]:
    """The broken model, the sound one, and each broken round's candidates for the first level."""
    state = first = catboost.start(data.X, data.y, replace(settings(data, depth), rounds=ROUNDS))
    if not np.isfinite(first.bins.edges).any():
        raise UnsuitableError(_("No question tells these rows apart. Choose other columns."))
    root, offers = np.zeros(len(data.y), dtype=np.intp), []
    for _round in range(ROUNDS):
        offers.append(candidates(state, catboost.scorer(state)(root, 0)))
        state = step(state)
    return state.model, finish(first, catboost.step).model, offers


def build(data: Dataset, shape: Shape) -> Scene:
    canvas = canvases.of(sampled(data, ROWS), shape.columns, curve=False)
    broken, sound, offers = run(canvas.train, shape.depth)
    (bad, bad_losses), (good, good_losses) = canvas.replay(broken), canvas.replay(sound)
    curves = np.vstack([bad_losses, good_losses])
    ends = [_ends(own) for own in offers]
    return Scene(
        {
            "broken": canvas.plot(_("Smallest cosine"), [canvas.show(bad[1:]), canvas.rows()]),
            "sound": canvas.plot(_("Largest cosine"), [canvas.show(good[1:]), canvas.rows()]),
            "gains": _candidates(canvas.train, offers, ends),
            "losses": _losses(curves, cost_name(data)),
        },
        [
            _step(canvas.train, n, own.split(*worst[:2]), own.split(*best[:2]), curves[:, n])
            for n, (own, (best, worst)) in enumerate(zip(offers, ends, strict=True), 1)
        ],
        layout=["broken sound gains", "losses losses gains"],
        heights=(1.7, 1),
        opening=4,
        seconds=0.8,
        notes=canvas.train.notes,
        quiz=_quiz(curves),
    )


def _ends(offers: Offers) -> list[Ring]:
    """The candidates with the largest cosine and the smallest."""
    best, worst = (
        divmod(int(place), offers.gains.shape[1])
        for place in (offers.gains.argmax(), np.nan_to_num(offers.gains, neginf=np.inf).argmin())
    )
    return [Ring(best[0], best[1], _("passed over")), Ring(worst[0], worst[1], _("taken"), "error")]


def _candidates(data: Dataset, offers: list[Offers], ends: list[list[Ring]]) -> Ranking:
    ranker, rows = Ranker(subjects(data), data.X), np.arange(len(data.y))
    pages = [ranker.page(own, rows, rings) for own, rings in zip(offers, ends, strict=True)]
    title, steps = _("The first level's candidates"), ByStep(np.arange(ROUNDS))
    return Ranking(title, pages, steps, _("cosine"), from_zero=False)


def _losses(curves: Floats, name: str) -> Plot:
    rounds = np.arange(ROUNDS + 1)
    marks = [
        Line(rounds, own, upto=ByStep(rounds[1:]), colour=colour, key=kind)
        for own, colour, kind in zip(
            curves, ("error", RUN_COLOURS[1]), (_("smallest"), _("largest")), strict=True
        )
    ]
    return Plot(_("Loss"), Axis.counting(_("round"), rounds), Axis.around(name, curves, 0), marks)


def _step(data: Dataset, n: int, worst: Split, best: Split, losses: Floats) -> Step:
    caption = _(
        "The broken search takes “{question}”, with a cosine of {cosine}; the best on offer has "
        "{best}."
    )
    sums = _("training loss: {broken} with the smallest cosine, {sound} with the largest")
    return Step(
        round_label(n, ROUNDS),
        caption.format(
            question=ask(subjects(data), worst),
            cosine=number(round(worst.gain, 4)),
            best=number(round(best.gain, 4)),
        ),
        sums.format(broken=number(losses[0]), sound=number(losses[1])),
    )


def _quiz(curves: Floats) -> Quiz:
    start, first, end = curves[0, 0], curves[1, 1], curves[0, -1]
    question = _("Will {rounds} trees of the smallest cosine fit as well as one of the largest?")
    because = _(
        "The training loss starts at {start}. One sound tree brings it to {first}, and {rounds} "
        "broken ones to {end}: play to the end of the loss curves."
    )
    return Quiz(
        question.format(rounds=ROUNDS),
        [_("Yes, at least as well"), _("No, they will fit worse")],
        int(scoring.order(end, first, 1e-9) == 2),
        because.format(start=number(start), first=number(first), end=number(end), rounds=ROUNDS),
    )
